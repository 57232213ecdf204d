// Splits a cheap recurrence from the costly work that uses it, so that the work can have lanes.
//
//   for i: h = a + b * h; s += log(h)   =>   for each strip of iterations:
//                                              for i: saved[i] = h; h = a + b * h
//                                              for i: s += log(saved[i])
//
// The first loop makes no checks. The second makes them all.
#include "analysis/recurrence.h"
#include "ir/tokens.h"
#include "passes/dependence.h"
#include "passes/nest.h"

enum { STRIP = 512, LEAST_COST = 25, MOST_SAVED = 8 };

typedef struct {
  Func *fn;
  Node *loop;
  Nodes recurrences;
} Split;

static Node *strip_size(Func *fn) { return const_int(fn, block_size(fn, STRIP, 18)); }

static bool is_worth_splitting(const Split *s) {
  int in_slice = mark_recurrences(s->fn, s->loop, s->recurrences), serial_cost = 0, other_cost = 0;
  EACH_NODE_WITHIN (node, s->loop)
    *(node->mark == in_slice ? &serial_cost : &other_cost) += node_cost(node);
  return s->recurrences.count <= MOST_SAVED && other_cost >= LEAST_COST + 2 * serial_cost;
}

// The recurrence is left to its copy in the serial loop.
static void read_instead(Node *carry, Builder *serial, Builder *parallel) {
  Func *fn = serial->fn;
  Node *around = arg(carry, 0), *exit = exit_of(carry);
  around->args.at[1] = build_exit(fn, carry->copy);
  if (exit) remove_node(exit);
  replace(carry, pass_between(serial, parallel, carry->copy, strip_size(fn)));
}

static void split(const Split *s) {
  Func *fn = s->fn;
  Builder b = build_before(fn, s->loop);
  Node *total = arg(s->loop, 0), *size = strip_size(fn);
  Node *strips = nest_loop(fn, s->loop, build_ceiling_quotient(&b, total, size));
  strips->text = s->loop->text;
  b = build_before(fn, s->loop);
  Strip strip = build_strip(&b, index_of(strips), size, total);
  restrict_loop(fn, s->loop, strip.first, strip.count);
  Node *ahead = clone_node(&b, s->loop, new_mark(fn));
  keep_only_recurrences(ahead, s->loop);
  s->loop->flags = FLAG_INDEPENDENT;
  s->loop->text = NULL;
  Builder serial = build_at_start(fn, ahead), parallel = build_at_start(fn, s->loop);
  for (int i = 0; i < s->recurrences.count; i++)
    read_instead(s->recurrences.at[i], &serial, &parallel);
}

static bool distribute(const Context *context, Node *loop) {
  Split s = {.fn = context->fn, .loop = loop};
  refresh_users(s.fn);
  s.recurrences = find_recurrences(s.fn, loop);
  if (!s.recurrences.count || !is_worth_splitting(&s)) return false;
  split(&s);
  return true;
}

const Pass pass_distribute = {.name = "distribute",
                              .forms = FORM_BUFFERS,
                              .check = is_long_plain_recurrence,
                              .rewrite = distribute,
                              .finish = speculate};
