// The words, numbers, strings and types of the IR's text. Each function skips the spaces before
// what it reads, never passes the end of a line, and raises an R error that names the line.
#ifndef GPUCOMPILE_SCAN_H
#define GPUCOMPILE_SCAN_H

#include "ir/type.h"

typedef struct {
  Arena *arena;
  const char *at;
  int line;
} Scanner;

_Noreturn void scan_error(const Scanner *s, const char *format, ...) PRINTF_LIKE(2);

// The next character, which is left unread.
char scan_peek(Scanner *s);
// Reads a mark or a whole word, if it comes next.
bool scan_accept(Scanner *s, const char *token);
void scan_expect(Scanner *s, const char *token);
// Wants the end of a line, and moves to the next one that has more than a comment.
void scan_end_of_line(Scanner *s);

// Letters, digits, dots and underscores: "" if there are none.
const char *scan_word(Scanner *s);
// The position of a word in a null-terminated list of `what`.
int scan_choice(Scanner *s, const char *const *words, const char *what);
// A word, or any text in backquotes.
const char *scan_name(Scanner *s);
const char *scan_string(Scanner *s);

bool scan_is_at_number(Scanner *s);
// True if the next number has only digits and a sign.
bool scan_is_at_integer(Scanner *s);
int64_t scan_integer(Scanner *s, int64_t low, int64_t high);
double scan_real(Scanner *s);

Type scan_type(Scanner *s);

#endif
