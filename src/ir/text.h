// The IR as text, for people and for tests. Printing, parsing and printing again changes nothing.
//
//   label "a"
//   wrong within $12
//   %7 total = add %5, 0.5 : real @2
//   %8 = check.within %6, true [overflow] "cause" @2 $14
//   %9 = loop %3, true [written] @1 {
//     %11 = read %1, %10 after %8, %9 : real
//   }
//
// The function's labels and wrong guesses come first. Then a line has the node's number, the user's
// name for it, the op and its `which`, the operands, and tokens, schedule, flags, text,
// representation or R type, origin and site, each only if there is one. A range that does not
// follow from the operands is written `: int from 0 to 9`.
//
// Text written by hand may number its nodes freely, leave out a representation that the op implies,
// and have comments after a #.
#ifndef GPUCOMPILE_TEXT_H
#define GPUCOMPILE_TEXT_H

#include "ir/verify.h"

// A name with any other character is put in backquotes.
#define WORD_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._"

const char *print_func(Func *fn);
// A verified function. Otherwise raises an R error that names the line.
Func *parse_func(Arena *arena, const char *text);

#endif
