// What the two halves of the gauging of work share: the walk through code (workload.c), and the
// sizes that R's functions give (results.c).
#ifndef GPUCOMPILE_GAUGING_H
#define GPUCOMPILE_GAUGING_H

#include "runtime/habits.h"
#include "runtime/workload.h"

// Microseconds, about as R 4.2 takes them on a processor of 3 GHz.
static const double PER_OPERATION = 0.03, PER_CALL = 0.5, PER_UNKNOWN_CALL = 1, PER_ELEMENT = 0.002,
                    PER_COSTLY_ELEMENT = 0.015, PER_DRAW = 0.03;
static const double GUESSED_COUNT = 100, GUESSED_ARGUMENT = 1e4, LARGEST_COUNT = 1e15;

enum { MAX_CALL_DEPTH = 8, MAX_LOCALS = 48, MAX_ARGUMENTS = 8, MAX_CALLEES = 32 };

typedef struct Scope Scope;

// How a value goes as a loop goes round, which tells that `if (i %% 100 == 0)` will be taken.
typedef enum {
  COURSE_UNKNOWN,
  COURSE_INDEX,
  COURSE_CYCLE,
  COURSE_COMES_TRUE,
  COURSE_ALWAYS,
  COURSE_NEVER
} Course;

typedef struct {
  Size size;
  int sighting;       // that it is, or -1
  double part;        // if it is a loop's value, the work up to the end of one iteration
  SEXP formals, body; // of a function of the user's, or NULL
  Scope *maker;       // where that function's literal stands, or NULL if it is a sighting
  Course course;
} Item;

// One function's variables.
struct Scope {
  const Scope *parent; // or NULL, and then the rest are in the holder of a sighting:
  int from;
  int forks, loops; // the ifs and loops that are open, and the loops alone
  int count;
  struct {
    SEXP symbol;
    Item item;
  } locals[MAX_LOCALS];
};

typedef struct {
  Arena *arena;
  Sightings *seen;
  SEXP frame;
  Workload total;
  double limit; // it stops at this much work, or if that is finite at a guess
  int nesting, depth, callee_count;
  int periodic_ifs;    // that are open, directly within the outermost loop
  int recursive_calls; // on the way here
  int loop_depth;      // the `depth` at which the innermost open loop stands
  int loop_count;      // around this point, in any call
  int doubts;          // reasons why R may not get to this code
  bool is_new_callee;
  bool has_stranger; // a call of a function that is neither the user's nor known to the compiler
  bool has_gap;      // an obstacle, which R may or may not get to
  SEXP open[MAX_CALL_DEPTH], callees[MAX_CALLEES]; // bodies of functions, and promises
  double counts[MAX_CALL_DEPTH]; // what the arguments of each open function add up to
} Walk;

typedef struct {
  Item at[MAX_ARGUMENTS];
  SEXP code[MAX_ARGUMENTS], tag[MAX_ARGUMENTS];
  int count;
} Operands;

// results.c

Item sized(Size size);
Item vector_of(double length, bool is_guess);
Item number(double value, uint64_t basis);
double elements_of(Size size);
Size larger(Size a, Size b);
Item largest(const Operands *x);
Item without_value(Item item);
// A vector with as many elements as `size` says. A step such as 0.001 says 1000.
Item counted(Walk *w, Size size);
// An amount that is no guess.
void add_known_work(Walk *w, double work);
Item worked(Walk *w, Item item, double per_element);
// An index is taken halfway, which suits both `1:i` and `i:n`.
Item element_of(Size sequence);
bool has_function(const Operands *x);
// The size of the result, for a function that evaluates all its arguments.
Item call_known(Walk *w, Habit habit, SEXP name, const Operands *x);

// workload.c

// Calls each function among the operands `trips` times, with arguments like `argument`.
Item apply_functions(Walk *w, const Operands *x, Size trips, Item argument);
Item walk_unknown(Walk *w, const Operands *x);

#endif
