// The pass framework: one walk over the loops and ifs of a function, with callbacks.
//
// A pass says which nodes it is about (check), changes one (rewrite), and may act on a loop or an
// if once its contents are done (update). To insert code it uses build_before() or build_after(),
// to move code hoist_out_of(), and to rename a value replace().
#ifndef GPUCOMPILE_PASS_H
#define GPUCOMPILE_PASS_H

#include "ir/build.h"
#include "ir/verify.h"

typedef struct {
  int lanes; // 1 on a GPU
  bool is_single;
} Target;

typedef enum { AT_TOP, IN_LOOP_BODY, IN_BRANCH } Place;

typedef struct {
  Func *fn;
  const Target *target;
  Place place;
  Node *loop; // the innermost around the node, or NULL
} Context;

// False until the device is known.
static inline bool is_for_gpu(const Context *context) {
  return context->target && context->target->lanes == 1;
}

typedef struct {
  const char *name;
  unsigned forms; // of IR that it takes (ir/verify.h), or 0 for any that is lowered
  bool backward;  // visits the last node of a block first
  bool repeats;   // until it changes nothing
  void (*prepare)(Func *fn);
  bool (*check)(const Context *context, const Node *node); // NULL for every node
  // These two report whether they changed anything. Going forward, a rewrite may remove the node
  // and those after it, and what it put in the node's place is visited next.
  bool (*rewrite)(const Context *context, Node *node);
  bool (*update)(const Context *context, Node *owner);
  void (*finish)(Func *fn);
} Pass;

void run_pass(Func *fn, const Target *target, const Pass *pass);
// Moves a node to just before a loop or an if that contains it.
void hoist_out_of(Node *node, Node *owner);
bool is_loop(const Context *context, const Node *node);

extern const Pass pass_lower, pass_simplify, pass_dead_code, pass_tape, pass_batch, pass_fuse,
    pass_share_filters, pass_filter, pass_update, pass_double_buffer, pass_scatter_to_gather,
    pass_privatise, pass_unflatten, pass_narrow, pass_logic, pass_hoist, pass_hoist_work,
    pass_recompute, pass_merge_reductions, pass_merge, pass_bufferize, pass_reserve, pass_labels,
    pass_distribute, pass_dependence, pass_extract_kernels, pass_lanes, pass_blocking,
    pass_float_filter, pass_offset_sum, pass_reassociate, pass_single, pass_decide, pass_tally,
    pass_collapse, pass_spread, pass_keep_on_device, pass_prefix, pass_forward, pass_warm_up,
    pass_mirror, pass_fission, pass_promote, pass_interchange;

// Called after each pass.
typedef void Observer(Func *fn, const char *stage);

// Takes a typed function to loops over buffers, cut into kernels.
void optimise(Func *fn, Observer *observer);
bool can_be_single(const Func *fn);
// The rest, which is put off until a device is needed.
void specialise(Func *fn, const Target *target, Observer *observer);
// After that: whether twice the lanes would keep a processor busier.
bool wants_more_lanes(const Func *fn);
// NULL if there is no pass of that name.
const Pass *find_pass(const char *name);

#endif
