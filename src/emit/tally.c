// Tallies: tables of integers that all the work-items of a GPU's grid add into, with atomics.
//
// Each work-group counts the first bins in its local memory, and adds them to the table once, at
// the end of the kernel. Integer sums are the same in any order.
#include "emit/emitter.h"

bool is_tally(const Emitter *e, const Node *buffer) {
  const Node *loop = e->kernel->loop;
  for (int i = 0; i < buffer->users.count; i++)
    if (buffer->users.at[i]->op != OP_ACCUMULATE && is_within(buffer->users.at[i], loop))
      return false;
  return is_gpu_grid(e) && buffer->rep == REP_INTS;
}

int count_tallies(const Emitter *e) {
  int count = 0;
  for (int i = 0; i < e->kernel->shared.count; i++) count += is_tally(e, e->kernel->shared.at[i]);
  return count;
}

static int local_bins(const Emitter *e) { return (int)most(LOCAL_BINS / e->tallies, 1); }

static void emit_for_each_tally(Emitter *e, const char *macro) {
  const Nodes *shared = &e->kernel->shared;
  for (int i = 0; i < shared->count; i++)
    if (is_tally(e, shared->at[i]))
      LINE(e, "%s(%s, %d);", macro, variable_of(e, shared->at[i]), local_bins(e));
}

void open_tallies(Emitter *e) {
  if (!e->tallies) return;
  emit_for_each_tally(e, "OPEN_BINS");
  LINE(e, "barrier(CLK_LOCAL_MEM_FENCE);");
}

void emit_tally(Emitter *e, const Node *node) {
  LINE(e, "TALLY(%s, %d, %s, %s);", variable_of(e, arg(node, 0)), local_bins(e),
       value_of(e, arg(node, 1)), value_of(e, arg(node, 2)));
}

void close_tallies(Emitter *e) {
  if (!e->tallies) return;
  LINE(e, "barrier(CLK_LOCAL_MEM_FENCE);");
  emit_for_each_tally(e, "FLUSH_BINS");
}
