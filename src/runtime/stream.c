// Draws from R's own stream, with R's own generators, and the tapes that keep them for a kernel.
//
// `.Random.seed` moves on only when the run commits, so a trap leaves it as it was.
#include <math.h>
#include <string.h>

#include <R_ext/Random.h>
#include <Rmath.h>

#include "bytecode/callback.h"
#include "runtime/run.h"

int64_t draw_key(void) {
  GetRNGstate();
  uint64_t low = (uint64_t)(unif_rand() * 0x1p32), high = (uint64_t)(unif_rand() * 0x1p32);
  return (int64_t)(high << 32 | low);
}

static double variate(Distribution distribution, double a, double b) {
#define AS_CASE(id, name, expression)                                                              \
  case DISTRIBUTION_##id: return expression;
  switch (distribution) { DISTRIBUTIONS(AS_CASE) }
  return R_NaN;
}

static bool open_stream(Run *run, const Node *draw) {
  if (run->has_drawn) return true;
  if (!Rf_asLogical(call_package("can_rewind_stream", (const SEXP[]){NULL}))) {
    trap_at(run, draw, "this `RNGkind()` keeps some of its state outside `.Random.seed`");
    return false;
  }
  GetRNGstate();
  return run->has_drawn = true;
}

// Gives the last. A draw may run ahead of the checks on its parameters, so it makes its own.
static double draw_many(Run *run, const Node *draw, double *to, int64_t count) {
  enum { DRAWS_BETWEEN_INTERRUPTS = 1 << 20 };
  double a = scalar_of(run, arg(draw, 0)).real, b = scalar_of(run, arg(draw, 1)).real;
  double value = isfinite(a) && isfinite(b) ? 0 : R_NaN;
  if (!open_stream(run, draw)) return 0;
  for (int64_t i = 0; i < count && !isnan(value); i++) {
    if ((i + 1) % DRAWS_BETWEEN_INTERRUPTS == 0) R_CheckUserInterrupt();
    to[i] = value = variate(draw->which, a, b);
  }
  if (isnan(value)) trap_at(run, draw, "a parameter of a random draw is invalid");
  return value;
}

static Tape *tape_named(Run *run, const Node *name) {
  for (int i = 0; i < run->tapes.count; i++)
    if (run->tapes.at[i].name == name) return &run->tapes.at[i];
  Buffer *cells = buffer_new(run, REP_REALS);
  PUSH(run->arena, run->tapes, (Tape){name, cells, 0});
  return &run->tapes.at[run->tapes.count - 1];
}

// NULL if there is no room. A cell that no draw fills is zero.
static double *cells_for(Run *run, const Node *node, Buffer *cells, int64_t at, int64_t count) {
  int64_t old_size = cells->data->size;
  if (at + count > MAX_TAPE)
    trap_at(run, node, TOO_MANY_DRAWS);
  else if (at + count > old_size)
    buffer_reserve(run, cells, at + count);
  if (run->state != RUN_GOING) return NULL;
  double *all = (double *)cells->data->host;
  if (cells->data->size > old_size)
    memset(all + old_size, 0, (size_t)(cells->data->size - old_size) * sizeof *all);
  cells->data->device_is_stale = true;
  return all + at;
}

static double record(Run *run, const Node *node) {
  int64_t count = integer_of(run, arg(node, 4));
  if (count <= 0) return 0;
  double *to = cells_for(run, node, tape_named(run, arg(node, 2))->cells,
                         integer_of(run, arg(node, 3)), count);
  return to ? draw_many(run, node, to, count) : 0;
}

// Sets so many cells aside, and notes the first of them in a cell of its own.
static int64_t claim(Run *run, const Node *node) {
  Tape *tape = tape_named(run, arg(node, 0));
  int64_t at = integer_of(run, arg(node, 1)), first = tape->claimed;
  double *cell = at < 0 ? NULL : cells_for(run, node, tape->cells, at, 1);
  if (cell) *cell = (double)first;
  tape->claimed += least(most(integer_of(run, arg(node, 2)), 0), MAX_TAPE + 1);
  if (tape->claimed > MAX_TAPE) trap_at(run, node, TOO_MANY_DRAWS);
  return first;
}

SEXP tape_vector(Run *run, const Node *node) {
  Buffer *cells = tape_named(run, arg(node, 0))->cells;
  cells_for(run, node, cells, 0, 1);
  return cells->vector;
}

Scalar run_stream_op(Run *run, const Node *node) {
  if (node->op == OP_CLAIM) return (Scalar){claim(run, node)};
  if (node->op == OP_RECORD) return (Scalar){.real = record(run, node)};
  double drawn;
  return (Scalar){.real = draw_many(run, node, &drawn, 1)};
}
