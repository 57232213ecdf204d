// Lowers a call of R's linear algebra, which fills an array from one or two matrices.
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
