// Arenas, and the lists and text that grow in them.
#include "ir/arena.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ir/pages.h"

// Chunks start small, and double up to the size of a huge page.
enum { FIRST_CHUNK_BYTES = 1024, ALIGNMENT = 8 };

// Under AddressSanitizer a gap that may not be touched follows each block.
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
enum { GAP_BYTES = 32 };
#else
#define ASAN_POISON_MEMORY_REGION(start, bytes) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, bytes) ((void)0)
enum { GAP_BYTES = 0 };
#endif

Arena *arena_new(void) {
  SEXP header = PROTECT(Rf_allocVector(RAWSXP, sizeof(Arena)));
  Arena *arena = (Arena *)RAW(header);
  *arena = (Arena){.owner = Rf_cons(header, R_NilValue)};
  UNPROTECT(1);
  return arena;
}

// A list of one.
static SEXP spare_chunk(void) {
  static SEXP holder;
  if (!holder) R_PreserveObject(holder = Rf_allocVector(VECSXP, 1));
  return holder;
}

// Fresh memory from R would be a third of the cost of entering a region.
Arena *arena_new_brief(void) {
  enum { BYTES = 1 << 14 };
  Arena *arena = arena_new();
  PROTECT(arena->owner);
  SEXP spare = VECTOR_ELT(spare_chunk(), 0);
  arena->borrowed = arena_keep(arena, spare == R_NilValue ? Rf_allocVector(RAWSXP, BYTES) : spare);
  SET_VECTOR_ELT(spare_chunk(), 0, R_NilValue);
  arena->free = (char *)RAW(arena->borrowed);
  arena->room = arena->chunk = BYTES;
  ASAN_UNPOISON_MEMORY_REGION(arena->free, BYTES);
  UNPROTECT(1);
  return arena;
}

void arena_give_back(Arena *arena) { SET_VECTOR_ELT(spare_chunk(), 0, arena->borrowed); }

SEXP arena_keep(Arena *arena, SEXP object) {
  SETCDR(arena->owner, Rf_cons(object, CDR(arena->owner)));
  return object;
}

void arena_release(Arena *arena) {
  for (SEXP cell = CDR(arena->owner); cell != R_NilValue; cell = CDR(cell))
    if (TYPEOF(CAR(cell)) != RAWSXP && TYPEOF(CAR(cell)) != EXTPTRSXP) SETCAR(cell, R_NilValue);
}

// R does not count what malloc() gives. A large region would otherwise outgrow R's heap several
// times, and each full collection takes longer than compiling does. Past a limit chunks are R's
// again, so that those of dead arenas are sure to be collected.
enum { MOST_UNCOUNTED_BYTES = 256 << 20, LEAST_UNCOUNTED_CHUNK = 1 << 15 };
static size_t uncounted_bytes;

// The memory starts with its size.
static void free_chunk(SEXP handle) {
  size_t *memory = R_ExternalPtrAddr(handle);
  if (memory) uncounted_bytes -= *memory;
  free(memory);
}

// NULL if there is no memory. A huge page must be aligned, and what comes before it is not touched.
static char *new_uncounted_chunk(Arena *arena, size_t bytes) {
  const size_t alignment = bytes == HUGE_PAGE_BYTES ? HUGE_PAGE_BYTES : ALIGNMENT;
  SEXP handle = arena_keep(arena, R_MakeExternalPtr(NULL, R_NilValue, R_NilValue));
  R_RegisterCFinalizer(handle, free_chunk);
  size_t *memory = malloc(bytes + alignment + sizeof *memory);
  if (!memory) return NULL;
  R_SetExternalPtrAddr(handle, memory);
  uncounted_bytes += *memory = bytes;
  char *chunk = (char *)(memory + 1) + -(uintptr_t)(memory + 1) % alignment;
  ask_for_huge_pages(chunk, bytes);
  return chunk;
}

static char *new_chunk(Arena *arena, size_t bytes) {
  const bool is_uncounted = bytes >= LEAST_UNCOUNTED_CHUNK && bytes <= HUGE_PAGE_BYTES &&
                            uncounted_bytes < MOST_UNCOUNTED_BYTES;
  char *chunk = is_uncounted ? new_uncounted_chunk(arena, bytes) : NULL;
  return chunk ? chunk : (char *)RAW(arena_keep(arena, Rf_allocVector(RAWSXP, (R_xlen_t)bytes)));
}

static size_t next_chunk_size(size_t last) {
  return !last ? FIRST_CHUNK_BYTES : last < HUGE_PAGE_BYTES ? 2 * last : last;
}

void *arena_alloc(Arena *arena, size_t wanted) {
  size_t bytes =
      (wanted / ALIGNMENT + (wanted % ALIGNMENT != 0 || wanted == 0)) * ALIGNMENT + GAP_BYTES;
  if (bytes > arena->room) {
    arena->chunk = next_chunk_size(arena->chunk);
    size_t size = bytes > arena->chunk ? bytes : arena->chunk;
    arena->free = new_chunk(arena, size);
    arena->room = size;
  }
  char *memory = arena->free;
  arena->free += bytes;
  arena->room -= bytes;
  memset(memory, 0, bytes);
  ASAN_POISON_MEMORY_REGION(memory + wanted, bytes - wanted);
  return memory;
}

void *arena_make_room(Arena *arena, void *items, int count, int *capacity, size_t item_bytes) {
  if (count < *capacity) return items;
  *capacity = 2 * count + 2;
  void *larger = arena_alloc(arena, (size_t)*capacity * item_bytes);
  return count ? memcpy(larger, items, (size_t)count * item_bytes) : larger;
}

Text text_new(Arena *arena) { return (Text){.arena = arena, .chars = NEW(arena, char, 1)}; }

__attribute__((format(printf, 2, 0))) static void text_add_list(Text *text, const char *format,
                                                                va_list values) {
  va_list copy;
  va_copy(copy, values);
  size_t added = (size_t)vsnprintf(NULL, 0, format, copy);
  va_end(copy);
  if (text->length + added >= text->capacity) {
    text->capacity = 2 * text->length + added + 1;
    text->chars = memcpy(NEW(text->arena, char, text->capacity), text->chars, text->length);
  }
  text->length += (size_t)vsnprintf(text->chars + text->length, added + 1, format, values);
}

void text_add(Text *text, const char *format, ...) {
  va_list values;
  va_start(values, format);
  text_add_list(text, format, values);
  va_end(values);
}

const char *arena_format(Arena *arena, const char *format, ...) {
  Text text = text_new(arena);
  va_list values;
  va_start(values, format);
  text_add_list(&text, format, values);
  va_end(values);
  return text.chars;
}
