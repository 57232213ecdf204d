// Tabulates what an inner loop works out alike in every iteration of the loop around it.
//
//   for i: for j: s += exp(x[j]) * m[k, j] * y[j, i]   =>   for j: t[j] = exp(x[j]) * m[k, j]
//                                                           for i: for j: s += t[j] * y[j, i]
//
// That saves costly arithmetic, and packs a row of a matrix for lanes to read. Each table follows
// from an array that the inner loop goes along, so it is no longer than that. Checks stay behind.
#include "analysis/access.h"
#include "ir/tokens.h"
#include "schedule/plan.h"

enum { LEAST_COST = 6, MOST_TABLES = 8 };

typedef struct {
  Func *fn;
  Node *outer, *inner;
  int common;   // the mark of the nodes that the outer loop does not affect
  Nodes values; // to be tabulated
  double saving;
} Tables;

static bool is_common(const Tables *t, const Node *node) {
  return !is_within(node, t->outer) || node->mark == t->common;
}

static bool may_be_changed(const Tables *t, const Node *read) {
  const Access source = describe_access(arg(read, 1), t->outer);
  const Nodes *users = &arg(read, 0)->users;
  for (int i = 0; i < users->count; i++) {
    const Node *user = users->at[i];
    if (user->op == OP_READ || !is_within(user, t->outer)) continue;
    if (user->op != OP_WRITE) return true;
    const Access written = describe_access(arg(user, 1), t->outer);
    if (!are_disjoint(t->fn, &written, &source, NULL)) return true;
  }
  return false;
}

static bool can_be_common(const Tables *t, const Node *node) {
  if (node == index_of(t->inner)) return true;
  for (int i = 0; i < node->args.count; i++)
    if (!is_common(t, arg(node, i))) return false;
  return node->op == OP_READ ? !may_be_changed(t, node) : is_scalar_op(node->op);
}

// Of a value and all that it comes from in the inner loop, or 0 if that goes along no array.
static double cost_of_slice(const Tables *t, Node *value) {
  const int in_slice = new_mark(t->fn);
  double cost = 0;
  bool goes_along_array = false;
  mark_slice(value, t->inner, in_slice);
  EACH_NODE (node, t->inner->blocks[0]) {
    if (node->mark != in_slice) continue;
    cost += node_cost(node) + cost_of_stride(node, t->inner);
    if (node->op != OP_READ) continue;
    const Access access = describe_access(arg(node, 1), t->inner);
    const Step step = step_along(&access, t->inner);
    goes_along_array |= step != STEP_NONE && step != STEP_IRREGULAR;
  }
  return goes_along_array ? cost : 0;
}

static bool leaves_common_work(const Tables *t, const Node *node) {
  for (int i = 0; i < node->users.count; i++)
    if (!is_common(t, node->users.at[i])) return true;
  return false;
}

static Tables find_tables(Func *fn, Node *outer, Node *inner) {
  Tables t = {fn, outer, inner, .common = new_mark(fn)};
  if (inner->op != OP_LOOP || !is_counted(inner) || is_within(arg(inner, 0), outer)) return t;
  Nodes ends = {0};
  EACH_NODE (node, inner->blocks[0])
    if (can_be_common(&t, node)) node->mark = t.common;
  EACH_NODE (node, inner->blocks[0])
    if (node->rep == REP_REAL && is_common(&t, node) && leaves_common_work(&t, node))
      PUSH(fn->arena, ends, node);
  for (int i = 0; i < ends.count && t.values.count < MOST_TABLES; i++) {
    const double cost = cost_of_slice(&t, ends.at[i]);
    if (cost < LEAST_COST) continue;
    PUSH(fn->arena, t.values, ends.at[i]);
    t.saving += (cost - 1) * assumed_trips(inner);
  }
  return t;
}

static double estimate(const Graph *graph) {
  const double cost = cost_of_iteration(graph->loop);
  double with_strides = cost, saving = 0;
  if (!is_counted(graph->loop) || has_host_step(graph->loop)) return NO_PLAN;
  EACH_NODE (inner, graph->loop->blocks[0]) {
    saving += find_tables(graph->fn, graph->loop, inner).saving;
    if (inner->op == OP_LOOP) with_strides += cost_of_strides(inner, inner);
  }
  return saving ? cost * fmax(1 - saving / with_strides, 0) : NO_PLAN;
}

static void tabulate(const Tables *t) {
  Builder b = build_before(t->fn, t->outer);
  Node *zero = const_int(t->fn, 0);
  Node *count = BUILD(&b, OP_SELECT, BUILD(&b, OP_LT, zero, arg(t->outer, 0)),
                      BUILD(&b, OP_MAX, arg(t->inner, 0), zero), zero);
  Node *filling = build_loop(&b, count);
  filling->flags = FLAG_HOISTED;
  filling->schedule.is_independent = true;
  Builder early = build_in(&b, filling->blocks[0]), late = build_at_start(t->fn, t->inner);
  const int copied = new_mark(t->fn);
  set_copy(t->inner, filling, copied);
  set_copy(t->outer, filling, copied);
  set_copy(index_of(t->inner), index_of(filling), copied);
  Node *reads[MOST_TABLES];
  for (int i = 0; i < t->values.count; i++)
    reads[i] =
        pass_between(&early, &late, copy_slice(&early, t->values.at[i], t->inner, copied), count);
  for (int i = 0; i < t->values.count; i++) replace(t->values.at[i], reads[i]);
}

static Node *precompute(const Graph *graph) {
  EACH_NODE (inner, graph->loop->blocks[0]) {
    const Tables t = find_tables(graph->fn, graph->loop, inner);
    if (t.values.count) tabulate(&t);
  }
  return graph->loop;
}

const Plan plan_precompute = {"precompute", estimate, precompute};
