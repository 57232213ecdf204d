// Lowers the calls that R makes for a region. One of its linear algebra fills an array of known
// length from one or two matrices. Any other is given objects and gives one.
#include "lower/lower.h"

static void add_matrix(Builder *b, Nodes *operands, Parts *x) {
  Type type = type_of(KIND_DOUBLE, x->type.shapes | SHAPE_VECTOR);
  Node *is_flat = build_equals(b, x->of[PART_RANK], 1);
  Node *data = coerce(b, x, type)->of[PART_DATA], *length = length_of(x),
       *rows = BUILD(b, OP_SELECT, is_flat, length, x->of[PART_EXTENT]);
  PUSH(b->fn->arena, *operands, data);
  PUSH(b->fn->arena, *operands, length);
  PUSH(b->fn->arena, *operands, rows);
}

Parts *lower_call(Builder *b, const Node *node) {
  Arena *arena = b->fn->arena;
  Node *length = count_from(b, parts_of(b, arg(node, 1)));
  Node *result = build_allocate(b, REP_REALS, length);
  Nodes operands = {0};
  PUSH(arena, operands, result);
  PUSH(arena, operands, length);
  for (int i = 2; i < 4; i++) add_matrix(b, &operands, parts_of(b, arg(node, i)));
  PUSH(arena, operands, NULL);
  Node *call = build_op(b, OP_CALL, 0, operands.at);
  call->text = arg(node, 0)->type->text;
  return new_parts(b, *node->type, call, length);
}

static bool is_conditional(const Node *node) {
  for (const Node *owner = owner_of(node); owner; owner = owner_of(owner))
    if (owner->op == OP_IF && enclosing_loop(owner) && !(owner->flags & FLAG_LIKELY) &&
        !arg(owner, 0)->type->constant)
      return true;
  return false;
}

static void mark_argument(Node *boxed) {
  if (!has(boxed, BOXES)) return;
  boxed->flags |= FLAG_ARGUMENT;
  for (int i = 0; i < boxed->args.count; i++) mark_argument(arg(boxed, i));
}

// A call keeps its loop on the host, so one that may be for odd data is first taken not to be made.
Parts *lower_evaluate(Builder *b, const Node *node) {
  const bool is_known = !is_unreached(*node->type);
  if (!is_known && is_conditional(node) && trusts(b->fn, node->site, GUESS_UNCALLED)) {
    build_guess(b, const_bool(b->fn, false), GUESS_UNCALLED);
    return NULL;
  }
  Node *arguments = box(b, parts_of(b, arg(node, 0)));
  mark_argument(arguments);
  Node *call = BUILD(b, OP_EVALUATE, arguments);
  call->text = node->text;
  return is_known ? take_apart(b, call, *node->type) : NULL;
}
