// Finds the integer that equals a whole double, by repeating its arithmetic in integers.
//
// The integer is built right after the double, which stays for whatever else uses it. Each is built
// once, and remembered in the double's `copy` until the next new_mark().
#ifndef GPUCOMPILE_INTEGERS_H
#define GPUCOMPILE_INTEGERS_H

#include "ir/build.h"

// Guesses at this site whatever cannot be proved. A carry of doubles becomes a carry of integers.
Node *guess_integer(Func *fn, Node *real, int site);
// NULL if that would take a new guess.
Node *known_integer(Func *fn, Node *real);

#endif
