// The IR as text, for people and for tests. Printing, parsing and printing again changes nothing.
//
//   %7 total = add %5, 0.5 : real @2
//   %8 = check.within %6, true [overflow] "cause" @2 $14
//   %9 = loop %3, true [written] @1 {
//     ...
//   }
//
// A line has the node's number, the user's name for it, the op and its `which`, the operands, then
// flags, text, representation or R type, origin and site, each only if there is one.
#ifndef GPUCOMPILE_TEXT_H
#define GPUCOMPILE_TEXT_H

#include "ir/ir.h"

const char *print_func(Func *fn);

// Raises an R error, naming the stage, if the function is not well formed.
void verify(Func *fn, const char *stage);

#endif
