// Finds the sizes that are worth fixing, and fixes them.
#include "ir/sizes.h"

static uint64_t mixed(uint64_t key, int64_t number) { return key * 1000003 + (uint64_t)number + 1; }

static uint64_t object_key(const Node *object) {
  if (object->op == OP_INPUT) {
    uint64_t key = mixed(0, object->which);
    for (const char *letter = object->name; letter && *letter; letter++) key = mixed(key, *letter);
    return key;
  }
  const bool is_field = object->op == OP_ELEMENT && is_const(arg(object, 1));
  const uint64_t holder = is_field ? object_key(arg(object, 0)) : 0;
  return holder ? mixed(holder, arg(object, 1)->value.integer) : 0;
}

uint64_t size_key(const Node *node) {
  if (node->op != OP_PART || is_array(node->rep) || node->which == PART_TAG ||
      node->which == PART_RANK || node->which >= PART_LABELS)
    return 0;
  const uint64_t object = object_key(arg(node, 0));
  return object ? mixed(object, node->which) : 0;
}

bool may_be_short(const Node *loop) {
  return loop->op == OP_LOOP && enclosing_loop(loop) && is_counted(loop) &&
         !is_const(arg(loop, 0)) && !contains_op(loop, OP_LOOP);
}

// A carried length is taken to stay as it starts.
static void collect_sizes(Func *fn, Node *value, int seen, Nodes *sizes) {
  if (value->mark == seen || is_const(value)) return;
  value->mark = seen;
  if (size_key(value)) PUSH(fn->arena, *sizes, value);
  if (value->op == OP_CARRY) collect_sizes(fn, arg(value, 0), seen, sizes);
  if (!is_scalar_op(value->op) && value->op != OP_PHI && value->op != OP_EXIT) return;
  for (int i = value->op == OP_SELECT || is_join(value); i < value->args.count; i++)
    collect_sizes(fn, arg(value, i), seen, sizes);
}

Nodes sizes_behind_short_loops(Func *fn) {
  const int seen = new_mark(fn);
  Nodes sizes = {0};
  EACH_NODE_OF (loop, fn)
    if (may_be_short(loop)) collect_sizes(fn, arg(loop, 0), seen, &sizes);
  return sizes;
}

Node *fixed_or_not(Builder *b, Node *part) {
  const FixedSizes *fixed = &b->fn->fixed_sizes;
  for (int i = 0; i < fixed->count; i++) {
    if (fixed->at[i].key != size_key(part)) continue;
    const int value = fixed->at[i].value;
    Node *constant = part->rep == REP_REAL ? const_real(b->fn, value) : const_int(b->fn, value);
    build_check(b, BUILD(b, OP_EQ, part, constant), "a size has changed");
    return constant;
  }
  return part;
}
