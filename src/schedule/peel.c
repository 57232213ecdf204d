// Splits off the first and last iterations of a loop where they alone are special.
//
//   for i < n: f(x[(i - 1) %% n])   =>   f(x[n - 1]); for i in 1..n: f(x[i - 1])
//
// That covers subscripts which wrap round, are clamped, or are tested against the edge. `simplify`
// then finds from the index's range that the interior needs none of it, and lanes read neighbours.
// An inner loop that changes course at any other point, as one over `c(x, y)` does, is cut there.
#include "analysis/access.h"
#include "analysis/cost.h"
#include "passes/nest.h"
#include "passes/pass.h"

typedef struct {
  const Node *loop;
  int64_t head, tail;
} Edges;

// Notes where `form >= 0` changes, if that is a known few iterations from an end.
static void note_change(Edges *edges, Affine form) {
  enum { WIDEST_EDGE = 8 };
  Node *index = index_of(edges->loop);
  const int64_t slope = affine_factor(&form, index);
  if (!affine_follows_index(&form, edges->loop) || (slope != 1 && slope != -1)) return;
  Affine first = affine_of(index), count = affine_of(arg(edges->loop, 0));
  affine_add(&first, &form, -slope);
  first.constant += slope < 0; // the first iteration after the change
  affine_add(&count, &first, -1);
  if (!first.overflowed && !first.count && first.constant <= WIDEST_EDGE)
    edges->head = most(edges->head, first.constant);
  else if (!count.overflowed && !count.count && count.constant <= WIDEST_EDGE)
    edges->tail = most(edges->tail, count.constant);
}

static Affine less_one(Affine form) {
  form.constant--;
  return form;
}

static void note_changes(Edges *edges, const Node *node) {
  if (!is_scalar_op(node->op) || node->args.count != 2 || arg(node, 0)->rep != REP_INT) return;
  Affine excess = affine_difference(arg(node, 0), arg(node, 1));
  Op op = node->op;
  if (op == OP_LT || op == OP_EQ || op == OP_MOD) note_change(edges, excess);
  if (op == OP_LE || op == OP_EQ) note_change(edges, less_one(excess));
  if (op == OP_MOD) note_change(edges, affine_of(arg(node, 0)));
  if (op != OP_MIN && op != OP_MAX) return;
  Edges either[2] = {{edges->loop, 0, 0}, {edges->loop, 0, 0}}; // as a tie may go to either side
  note_change(&either[0], excess);
  note_change(&either[1], less_one(excess));
  edges->head = most(edges->head, least(either[0].head, either[1].head));
  edges->tail = most(edges->tail, least(either[0].tail, either[1].tail));
}

static void mark_addressing(Func *fn, const Node *loop) {
  const int mark = new_mark(fn);
  EACH_NODE_WITHIN (node, loop) {
    if (!has(node, ACCESSES)) continue;
    mark_slice(arg(node, 1), loop, mark);
    mark_slice(owner_of(node), loop, mark);
  }
}

static Edges find_edges(Func *fn, Node *loop) {
  enum { MOST_NODES = 400 };
  Edges edges = {loop, 0, 0};
  if (size_within(loop) > MOST_NODES || contains_op(loop, OP_ACCUMULATE)) return edges;
  mark_addressing(fn, loop);
  EACH_NODE_WITHIN (node, loop)
    if (node->mark == fn->last_mark) note_changes(&edges, node);
  return edges;
}

// Runs some iterations in a copy of the loop, which comes before it and hands on its carries.
static Node *run_first(Func *fn, Node *loop, Node *first, Node *count) {
  Builder b = build_before(fn, loop);
  Node *copy = clone_node(&b, loop, new_mark(fn));
  EACH_CARRY (carry, loop) carry->args.at[0] = build_exit(fn, carry->copy);
  restrict_loop(fn, copy, first, count);
  return copy;
}

// An edge is too short for lanes or a grid of its own.
static void make_serial(Node *edge) {
  reschedule(edge, (Schedule){0});
  EACH_NODE_WITHIN (node, edge) node->schedule.runner = RUNS_INLINE;
}

static bool has_interior(const Context *context, const Node *node) {
  return !is_for_gpu(context) && is_independent(node) && can_be_long(node);
}

// A test of `index < point` that chooses between reads, or NULL.
static Node *change_of_course(const Node *loop) {
  enum { MOST_NODES = 60 };
  if (is_kernel(loop) || contains_op(loop, OP_LOOP) || contains_op(loop, OP_ACCUMULATE) ||
      size_within(loop) > MOST_NODES)
    return NULL;
  EACH_NODE (node, loop->blocks[0]) {
    Node *test = node->op == OP_IF && contains_op(node, OP_READ) ? arg(node, 0) : NULL;
    if (test && test->op == OP_LT && arg(test, 0) == index_of(loop) &&
        !is_within(arg(test, 1), loop))
      return test;
  }
  return NULL;
}

static bool cut_at_change(Func *fn, Node *loop) {
  Node *test = change_of_course(loop), *zero = const_int(fn, 0), *count = arg(loop, 0);
  if (!test) return false;
  Builder b = build_before(fn, loop);
  Node *point = BUILD(&b, OP_MAX, BUILD(&b, OP_MIN, arg(test, 1), count), zero),
       *rest = BUILD(&b, OP_SUB, count, point);
  run_first(fn, loop, zero, point);
  if (!is_const(resolve(test->copy))) replace(resolve(test->copy), const_bool(fn, true));
  replace(test, const_bool(fn, false));
  restrict_loop(fn, loop, point, rest);
  return note_case(fn, "index-set-splitting");
}

static bool peel(const Context *context, Node *loop) {
  Func *fn = context->fn;
  if (!has_interior(context, loop)) return false;
  Edges edges = find_edges(fn, loop);
  if (!edges.head && !edges.tail) return cut_at_change(fn, loop);
  if (!count_unit_strides(loop, loop)) return false;
  Builder b = build_before(fn, loop);
  Node *count = arg(loop, 0), *head = const_int(fn, edges.head);
  Node *interior = build_plus(&b, count, -edges.head - edges.tail);
  Node *end = BUILD(&b, OP_MAX, build_plus(&b, count, -edges.tail), head);
  Node *left = BUILD(&b, OP_MIN, BUILD(&b, OP_SUB, count, end), const_int(fn, edges.tail));
  if (edges.head)
    make_serial(run_first(fn, loop, const_int(fn, 0), BUILD(&b, OP_MIN, count, head)));
  if (edges.tail) run_first(fn, loop, head, interior);
  restrict_loop(fn, loop, edges.tail ? end : head, edges.tail ? left : interior);
  if (edges.tail) make_serial(loop);
  return true;
}

const Pass pass_peel = {.name = "peel", .forms = FORM_BUFFERS, .update = peel};
