// The arithmetic of forecasts: what is measured of each node, times a guess at the trips of the
// loops around it.
#ifndef GPUCOMPILE_AMOUNTS_H
#define GPUCOMPILE_AMOUNTS_H

#include "host/forecast.h"
#include "host/guess.h"

// Most of a sum is known beforehand, and that part needs no nodes.
typedef struct {
  double known;
  Node *rest; // or NULL
} Amount;

typedef struct {
  Guesser guesser;
  const Target *target; // NULL until the function is specialised
  const Node *array;    // whose accesses of this kind are being counted
  Op access;
  bool is_wary; // takes a loop that may end early to do so
} Forecaster;

static inline Builder *builder(Forecaster *f) { return &f->guesser.builder; }
static inline Amount known(double value) { return (Amount){value, NULL}; }
static inline Amount amount_of(Node *real) {
  return is_const(real) ? known(real->value.real) : (Amount){0, real};
}

static inline Node *node_of(Forecaster *f, Amount x) {
  Node *known = const_real(builder(f)->fn, x.known);
  return !x.rest ? known : x.known == 0 ? x.rest : BUILD(builder(f), OP_ADD, x.rest, known);
}

static inline Amount plus(Forecaster *f, Amount x, Amount y) {
  Node *rest = !x.rest ? y.rest : !y.rest ? x.rest : BUILD(builder(f), OP_ADD, x.rest, y.rest);
  return (Amount){x.known + y.known, rest};
}

static inline Amount apply(Forecaster *f, Op op, Amount x, Amount y) {
  return amount_of(BUILD(builder(f), op, node_of(f, x), node_of(f, y)));
}

static inline Amount times(Forecaster *f, Amount x, Amount y) {
  if (!y.rest && y.known == 0) return y;
  return x.rest || y.rest ? apply(f, OP_MUL, x, y) : known(x.known * y.known);
}

static inline Amount guess_count(Forecaster *f, Node *integer) {
  return amount_of(build_as_real(builder(f), guess_length(&f->guesser, integer)));
}

static inline Amount trips(Forecaster *f, const Node *loop) {
  enum { WARY_TRIPS = 1000 };
  Node *count = guess_trips(&f->guesser, loop);
  if (f->is_wary && can_end_early(loop))
    count = BUILD(builder(f), OP_MIN, count, const_int(builder(f)->fn, WARY_TRIPS));
  return amount_of(build_as_real(builder(f), count));
}

typedef Amount Measure(Forecaster *f, const Node *node);

static inline Amount block_total(Forecaster *f, const Block *block, Measure *measure) {
  Amount total = {0};
  EACH_NODE (node, block) total = plus(f, total, measure(f, node));
  return total;
}

static inline bool is_even(const Node *node) {
  return node->op == OP_IF && enclosing_loop(node) && !(node->flags & (FLAG_RARE | FLAG_LIKELY));
}

// Of what a loop or an if holds, over all its trips. The arms of an if in a loop share the trips. A
// function counts where it is invoked.
static inline Amount contents(Forecaster *f, const Node *node, Measure *measure) {
  Amount total = {0};
  if (!node->blocks[0] || node->op == OP_FUNCTION) return total;
  for (int i = node->flags & FLAG_RARE ? 1 : 0; i < 2 && node->blocks[i]; i++)
    total = plus(f, total, block_total(f, node->blocks[i], measure));
  if (node->op == OP_LOOP) return times(f, trips(f, node), total);
  return is_even(node) ? times(f, total, known(0.5)) : total;
}

#endif
