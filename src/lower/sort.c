// Lowers a sort. It is one operation, so that the host has it in machine code as the kernels do.
#include "lower/lower.h"

Parts *lower_sort(Builder *b, const Node *node) {
  Parts *x = coerce(b, parts_of(b, arg(node, 0)), type_of(KIND_DOUBLE, SHAPES_FLAT));
  Node *length = length_of(x), *room = BUILD(b, OP_ADD, length, length);
  build_check(b, BUILD(b, OP_LE, room, const_int(b->fn, MAX_LENGTH)), "a vector is too long");
  Node *numbers = BUILD(b, OP_RESIZE, x->of[PART_DATA], room);
  Node *width = only_element(b, parts_of(b, arg(node, 1)), REP_INT);
  Node *rank = only_element(b, parts_of(b, arg(node, 2)), REP_INT);
  // Selection gives two numbers, whatever the length.
  return new_parts(b, *node->type, BUILD(b, OP_SORT, numbers, length, width, rank, length),
                   is_int(rank, 0) ? length : BUILD(b, OP_MIN, room, const_int(b->fn, 2)));
}
