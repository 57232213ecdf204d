// Guesses how long loops will take, from the sizes at hand.
//
// A forecast is a few more nodes, which the host runs like any others. It depends on the inputs
// alone, so a choice that changes the last bits may rest on it.
#ifndef GPUCOMPILE_FORECAST_H
#define GPUCOMPILE_FORECAST_H

#include "passes/pass.h"

// Seconds, for one addition or the like unless the name says otherwise. They are from bench/sweep.R
// on one machine, and only their rough proportions matter.
static const double ON_HOST = 1e-9, ON_CPU = 0.3e-9, ON_GPU = 3e-9, PER_LAUNCH = 25e-6,
                    PER_SHARING = 1e-6;
// Additions, for each number of a thousand or so.
static inline int sorting_cost(const Node *sort) { return is_whole_sort(sort) ? 50 : 15; }
// Counting the real cores would make a sum's order depend on them.
enum { ASSUMED_CORES = 2 };

typedef struct {
  uint64_t key;
  Node *value;
} ForeseenSize;

// A function of its own, which has the region's inputs. It traps if they are sure to lead to code
// that cannot be compiled.
typedef struct {
  Func *fn;
  Node *in_r;         // seconds
  Node *surely_in_r;  // the same, if the loops that may end early do
  Node *compiled;     // seconds, once any kernels are built
  Node *on_host;      // seconds, until then
  Node *copying;      // further seconds, which whole inputs take however little is done with them
  Node *work, *span;  // additions: in all, and those that have to follow one another
  Node *elements;     // of the arrays that it makes
  Node *short_excess; // positive if loops of a few trips are a good part of the work
  LIST_OF(ForeseenSize) sizes; // behind such loops (ir/sizes.h)
  double entry;                // further seconds, whatever the inputs
  bool is_rough;               // some loop's trips are a mere guess
} RegionForecast;

RegionForecast forecast_region(Func *fn);

typedef struct {
  const Node *buffer, *length;
} Room;

// These nodes stand before the loop.
typedef struct {
  Node *work;          // additions in one iteration
  Node *stepping_gain; // seconds, if the host could launch the loops inside instead; or NULL
  Nodes sharing_gains; // seconds, for each grid that it can share among threads
  LIST_OF(Room) rooms; // that the loop will ask for
} LoopForecast;

LoopForecast forecast_loop(Func *fn, const Target *target, Node *loop);

#endif
