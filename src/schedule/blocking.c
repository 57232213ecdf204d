// Runs a time loop on one block of elements after another, if its elements never meet.
//
//   for t: x = x + f(x, t)   =>   for each block of x, in parallel:
//                                   for t: for the block's i: x[i] = x[i] + f(x[i], t)
//
// A block stays in a cache, and one launch does all the steps. Each element still changes in the
// order of t, so the result is R's to the bit. Every block works the loop's scalars out for itself.
#include "ir/tokens.h"
#include "schedule/plan.h"

typedef struct {
  Func *fn;
  Node *steps;  // the time loop
  Node *length; // of every loop within it
} Nest;

static bool is_map(const Nest *nest, const Node *loop) {
  return is_independent(loop) && arg(loop, 0) == nest->length && !has_carries(loop) &&
         enclosing_loop(loop) == nest->steps;
}

// The rows of the matrix that an access takes its buffer for, or NULL for a vector.
static const Node *rows_seen_by(const Node *access) {
  return access->op != OP_MOVE && arg(access, 1)->op == OP_OFFSET ? arg(arg(access, 1), 1) : NULL;
}

// Whether a map's iteration reaches its own element or row of the buffer.
static bool keeps_to_itself(const Nest *nest, const Node *access) {
  const Node *map = enclosing_loop(access), *rows = rows_seen_by(access), *at = arg(access, 1);
  const Nodes *others = &arg(access, 0)->users;
  for (int i = 0; i < others->count; i++)
    if (is_within(others->at[i], nest->steps) && others->at[i]->op != OP_RESERVE &&
        rows_seen_by(others->at[i]) != rows)
      return false;
  return map != nest->steps && (rows ? arg(at, 0) : at) == index_of(map) &&
         !(rows && is_within(rows, nest->steps));
}

static bool suits_blocks(const Nest *nest, const Node *node) {
  bool is_in_map = enclosing_loop(node) != nest->steps;
  switch (node->op) {
  case OP_LOOP: return is_map(nest, node);
  case OP_READ: return !is_changed_in(nest->steps, arg(node, 0)) || keeps_to_itself(nest, node);
  case OP_WRITE: return keeps_to_itself(nest, node);
  case OP_BUFFER: return !is_in_map;
  case OP_RESERVE: return !is_in_map && arg(node, 1) == nest->length;
  case OP_MOVE: return !is_in_map && arg(node, 2) == nest->length;
  default: return node->op == OP_CHECK || !has(node, EFFECT);
  }
}

static bool find_nest(Nest *nest) {
  EACH_NODE_WITHIN (node, nest->steps)
    if (node->op == OP_LOOP && can_be_long(node)) nest->length = arg(node, 0);
  if (!nest->length || is_within(nest->length, nest->steps)) return false;
  EACH_NODE_WITHIN (node, nest->steps)
    if (!suits_blocks(nest, node)) return false;
  return true;
}

// Whether the old contents are done with by the time that the new ones are first written.
static bool can_be_in_place(const Node *move) {
  const Node *old = arg(move, 0), *fresh = arg(move, 1);
  int first_use = move->position;
  for (int i = 0; i < fresh->users.count; i++)
    if (fresh->users.at[i]->op != OP_RESERVE)
      first_use = (int)least(first_use, fresh->users.at[i]->position);
  for (int i = 0; i < old->users.count; i++)
    if (old->users.at[i]->op != OP_RESERVE && old->users.at[i]->position >= first_use &&
        old->users.at[i]->position < move->position)
      return false;
  return fresh->parent == move->parent;
}

// A block cannot swap buffers while others are at work.
static void remove_move(const Nest *nest, Node *move) {
  Builder b = build_before(nest->fn, move);
  Node *to = arg(move, 0), *from = arg(move, 1);
  bool is_in_place = can_be_in_place(move);
  BUILD(&b, OP_RESERVE, to, nest->length);
  if (is_in_place) {
    replace(from, to);
  } else {
    Node *copying = build_loop(&b, nest->length);
    copying->schedule.is_independent = true;
    b = build_in(&b, copying->blocks[0]);
    build_write(&b, to, index_of(copying), build_read(&b, from, index_of(copying)));
  }
  remove_node(move);
  find_users(nest->fn);
}

static Nodes nodes_within(Func *fn, const Node *loop, Op op) {
  Nodes found = {0};
  EACH_NODE_WITHIN (node, loop)
    if (node->op == op) PUSH(fn->arena, found, node);
  return found;
}

static void share_buffers(const Nest *nest, Node *room) {
  Nodes moves = nodes_within(nest->fn, nest->steps, OP_MOVE);
  for (int i = 0; i < moves.count; i++) remove_move(nest, moves.at[i]);
  Nodes buffers = nodes_within(nest->fn, nest->steps, OP_BUFFER);
  Nodes reserves = nodes_within(nest->fn, nest->steps, OP_RESERVE);
  for (int i = 0; i < buffers.count; i++) hoist_out_of(buffers.at[i], nest->steps);
  for (int i = 0; i < reserves.count; i++) {
    reserves.at[i]->args.at[1] = room;
    hoist_out_of(reserves.at[i], nest->steps);
  }
}

// What is left of the loop gives the scalars that are used after it, if there are any.
static void keep_only_scalars(const Nest *nest) {
  Nodes maps = nodes_within(nest->fn, nest->steps, OP_LOOP);
  for (int i = 0; i < maps.count; i++) remove_node(maps.at[i]);
  remove_within(nest->steps, OP_CHECK);
}

static void run_in_blocks(const Nest *nest, Node *elements) {
  enum { CPU_BLOCK = 256 };
  Func *fn = nest->fn;
  Node *size = build_by_device(fn, block_size(fn, CPU_BLOCK, 18), 1);
  Builder b = build_before(fn, nest->steps);
  // Even with no elements, each step has its checks to make.
  Node *length = BUILD(&b, OP_MAX, elements, const_int(fn, 1));
  Node *blocks = build_loop(&b, build_ceiling_quotient(&b, length, size));
  blocks->flags = nest->steps->flags & FLAG_WRITTEN;
  blocks->schedule.is_independent = true;
  b = build_in(&b, blocks->blocks[0]);
  Strip block = build_strip(&b, index_of(blocks), size, nest->length);
  Nodes maps = nodes_within(fn, clone_node(&b, nest->steps, new_mark(fn)), OP_LOOP);
  for (int i = 0; i < maps.count; i++) restrict_loop(fn, maps.at[i], block.first, block.count);
}

// The maps may be too short to make several blocks, so a plan that shares out the steps is better.
static double estimate(const Graph *graph) {
  Nest nest = {.fn = graph->fn, .steps = graph->loop};
  return find_nest(&nest) ? 2 * cost_in_parallel(cost_of_iteration(nest.steps)) : NO_PLAN;
}

static Node *block_time_loop(const Graph *graph) {
  Nest nest = {.fn = graph->fn, .steps = graph->loop};
  find_nest(&nest);
  Builder b = build_before(nest.fn, nest.steps);
  Node *zero = const_int(nest.fn, 0), *has_steps = BUILD(&b, OP_LT, zero, arg(nest.steps, 0));
  Node *elements = BUILD(&b, OP_SELECT, has_steps, nest.length, zero);
  share_buffers(&nest, elements);
  run_in_blocks(&nest, elements);
  keep_only_scalars(&nest);
  return NULL;
}

const Plan plan_blocking = {"blocking", estimate, block_time_loop};
