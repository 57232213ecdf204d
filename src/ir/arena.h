// Memory that lives as long as one R object does, and the lists and text that grow in it.
//
// An arena's chunks belong to R objects, so R's collector frees them and an error may unwind
// anywhere.
#ifndef GPUCOMPILE_ARENA_H
#define GPUCOMPILE_ARENA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <Rinternals.h>

#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

typedef struct {
  SEXP owner; // protect this, and all the rest lives
  char *free;
  size_t room, chunk;
  SEXP borrowed; // its first chunk, if that is to be given back
} Arena;

// The caller protects `owner` before anything else allocates.
Arena *arena_new(void);
// The same for a short life. It starts with a chunk that an earlier one has given back.
Arena *arena_new_brief(void);
// Nothing in the arena may be used afterwards. One that is never given back is collected.
void arena_give_back(Arena *arena);
// Zeroed memory.
void *arena_alloc(Arena *arena, size_t wanted);
// Keeps an R object alive with the arena, and returns it.
SEXP arena_keep(Arena *arena, SEXP object);
// Lets go of the kept objects at once, so that R need not copy them to change them.
void arena_release(Arena *arena);
const char *arena_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2);

#define NEW(arena, type, count) ((type *)arena_alloc(arena, sizeof(type) * (size_t)(count)))

#define LIST_OF(type)                                                                              \
  struct {                                                                                         \
    type *at;                                                                                      \
    int count, capacity;                                                                           \
  }

void *arena_make_room(Arena *arena, void *items, int count, int *capacity, size_t item_bytes);

// `item` must not itself push to the list.
#define PUSH(arena, list, ...)                                                                     \
  ((list).at =                                                                                     \
       arena_make_room(arena, (list).at, (list).count, &(list).capacity, sizeof *(list).at),       \
   (list).at[(list).count] = (__VA_ARGS__), (void)(list).count++)

typedef struct {
  Arena *arena;
  char *chars;
  size_t length, capacity;
} Text;

Text text_new(Arena *arena);
void text_add(Text *text, const char *format, ...) PRINTF_LIKE(2);

#endif
