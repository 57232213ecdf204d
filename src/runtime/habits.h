// How R's common functions turn the sizes of their arguments into work and a result (workload.h).
#ifndef GPUCOMPILE_HABITS_H
#define GPUCOMPILE_HABITS_H

#include <Rinternals.h>

typedef enum {
  HABIT_UNKNOWN,
  // Syntax
  HABIT_IDLE,   // does no work, or none that comes back
  HABIT_PASSES, // gives its last argument
  HABIT_JUMPS,
  HABIT_ASSIGNS,
  HABIT_CHOOSES,
  HABIT_AND,
  HABIT_FOR,
  HABIT_WHILE,
  HABIT_REPLICATE,
  HABIT_FOREACH,
  HABIT_PIPE,
  HABIT_FIELD,
  HABIT_FUNCTION,
  // As long as the longest argument
  HABIT_ARITHMETIC,
  HABIT_KEEPS_VALUE, // a number comes out about as large as it went in
  HABIT_REMAINDER,
  HABIT_EQUALS,
  HABIT_ELEMENTWISE,
  HABIT_COSTLY,
  // One number
  HABIT_SUMMARY,
  HABIT_LENGTH,
  HABIT_ROWS,
  HABIT_COLUMNS,
  HABIT_EXTENTS, // the largest stands for them all
  HABIT_ELEMENT,
  // Other lengths
  HABIT_WRAPS, // looks at no element
  HABIT_ALONG,
  HABIT_COLON,
  HABIT_COUNTED, // the first argument is the length
  HABIT_DRAWS,
  HABIT_SHAPED, // the other arguments are counts
  HABIT_JOINS,
  HABIT_SUBSET,
  HABIT_PAIRS,
  HABIT_PRODUCT,
  HABIT_MODEL, // a fit or a test, of which most is overhead
  HABIT_APPLY,
  HABIT_APPLY_MARGIN,
  HABIT_COUNT
} Habit;

// Of the function with this name. Any object may be given.
Habit habit_of(SEXP name);
// The work of a call of it, however short its arguments are.
double overhead_of(SEXP name);

#endif
