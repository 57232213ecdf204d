// Lowers c(), and the names that it gives its result.
#include "lower/lower.h"

typedef LIST_OF(Parts *) Pieces;

// As a choice among the values, so that it fuses like any other vector.
static Node *join_scalars(Builder *b, const Pieces *pieces, Rep storage) {
  Nodes values = {0};
  for (int i = 0; i < pieces->count; i++)
    PUSH(b->fn->arena, values, only_element(b, pieces->at[i], element_rep(storage)));
  Fill fill = begin_fill(b, storage, const_int(b->fn, values.count));
  Node *value = values.at[values.count - 1];
  for (int i = values.count - 2; i >= 0; i--)
    value =
        BUILD(&fill.body, OP_SELECT, build_equals(&fill.body, fill.index, i), values.at[i], value);
  return end_fill(&fill, value);
}

static Node *put_piece(Builder *b, Node *array, Node *at, const Parts *piece) {
  Rep rep = element_rep(array->rep);
  if (is_scalar(piece->type)) return BUILD(b, OP_STORE, array, at, only_element(b, piece, rep));
  Fill loop = begin_update(b, array, length_of(piece));
  Node *value = element(&loop.body, piece, loop.index, rep),
       *position = BUILD(&loop.body, OP_ADD, loop.index, at);
  return close_carry(b->fn, loop.carry, BUILD(&loop.body, OP_STORE, loop.carry, position, value));
}

// Element `k` of the pieces from `first` on.
static Node *element_among(Builder *b, const Pieces *pieces, int first, Node *k, Rep rep) {
  const Parts *piece = pieces->at[first];
  if (first + 1 == pieces->count) return element(b, piece, k, rep);
  Node *branch = build_if(b, BUILD(b, OP_LT, k, length_of(piece)));
  Builder here = build_in(b, branch->blocks[0]), later = build_in(b, branch->blocks[1]);
  Node *rest = BUILD(&later, OP_SUB, k, length_of(piece));
  return build_phi(b->fn, branch, element(&here, piece, k, rep),
                   element_among(&later, pieces, first + 1, rest, rep));
}

// As in `x - c(0, x[-n])`, where the vector need never exist.
static bool is_for_arithmetic(const Node *node, const Pieces *pieces) {
  enum { MOST_PIECES = 3 };
  bool is = pieces->count > 1 && pieces->count <= MOST_PIECES, has_vector = false;
  for (int i = 0; i < pieces->count; i++) {
    is &= is_only(pieces->at[i]->type.kinds, KINDS_NUMERIC);
    has_vector |= !is_scalar(pieces->at[i]->type);
  }
  for (int i = 0; i < node->users.count; i++) is &= is_elementwise(node->users.at[i]);
  return is && has_vector;
}

static Node *choose_among(Builder *b, const Pieces *pieces, Type type, Node *length) {
  Fill fill = begin_fill(b, storage_of(type), length);
  return end_fill(&fill, element_among(&fill.body, pieces, 0, fill.index, rep_of_element(type)));
}

// The first piece is extended, so that `x <- c(x, v)` can happen in place.
static Node *join_pieces(Builder *b, const Pieces *pieces, Type type, Node *length) {
  enum { MAX_CHOICES = 16 };
  bool all_scalar = pieces->count <= MAX_CHOICES;
  for (int i = 0; i < pieces->count; i++) all_scalar &= is_scalar(pieces->at[i]->type);
  if (all_scalar) return join_scalars(b, pieces, storage_of(type));
  bool extends =
      !is_scalar(pieces->at[0]->type) && storage_of(pieces->at[0]->type) == storage_of(type);
  Node *array = extends ? BUILD(b, OP_RESIZE, pieces->at[0]->of[PART_DATA], length)
                        : build_allocate(b, storage_of(type), length);
  Node *at = const_int(b->fn, 0);
  for (int i = 0; i < pieces->count; i++) {
    if (i > 0 || !extends) array = put_piece(b, array, at, pieces->at[i]);
    at = BUILD(b, OP_ADD, at, length_of(pieces->at[i]));
  }
  return array;
}

// The handle of each of a piece's names. R would paste a given name to those.
static Parts *label_piece(Builder *b, const Parts *piece, const char *name, Node **has_names) {
  Type type = type_of(KIND_INTEGER, is_scalar(piece->type) ? SHAPE_SCALAR : SHAPE_VECTOR);
  Node *handle = BUILD(b, OP_SELECT, build_equals(b, piece->of[PART_RANK], 1),
                       piece->of[PART_LABELS], const_int(b->fn, 0));
  if (*name) {
    build_check(b,
                BUILD(b, OP_AND, build_equals(b, handle, 0), build_equals(b, length_of(piece), 1)),
                "`c()` makes up new names");
    handle = constant_label(b->fn, name);
  }
  *has_names = BUILD(b, OP_OR, *has_names, build_differs(b, handle, 0));
  if (is_scalar(type)) return new_parts(b, type, handle, NULL);
  Fill fill = begin_fill(b, REP_INTS, length_of(piece));
  return new_parts(b, type, end_fill(&fill, label_at(&fill.body, handle, fill.index)),
                   length_of(piece));
}

static Node *joined_labels(Builder *b, const Node *node, const Pieces *pieces, Node *length) {
  bool is_constant = true;
  for (int i = 0; i < pieces->count; i++) {
    Type type = pieces->at[i]->type;
    is_constant &= is_scalar(type) && !type.labelled;
  }
  Node *has_names = const_bool(b->fn, false), *first = const_int(b->fn, b->fn->labels.count + 1);
  Pieces labels = {0};
  for (int i = 0; i < pieces->count; i++) {
    const char *name = arg(node, 2 * i)->type->text;
    if (is_constant && !*name)
      constant_label(b->fn, name);
    else
      PUSH(b->fn->arena, labels, label_piece(b, pieces->at[i], name, &has_names));
  }
  if (is_constant) return first;
  if (is_scalar(*node->type)) return labels.at[0]->of[PART_DATA];
  Node *handle =
      BUILD(b, OP_NEW_LABELS, join_pieces(b, &labels, type_of(KIND_INTEGER, SHAPE_VECTOR), length),
            length);
  return BUILD(b, OP_SELECT, BUILD(b, OP_AND, has_names, build_differs(b, length, 0)), handle,
               const_int(b->fn, 0));
}

Parts *lower_combine(Builder *b, const Node *node) {
  Type type = *node->type;
  if (!node->args.count) return placeholder(b, type);
  Pieces pieces = {0};
  Node *length = const_int(b->fn, 0), *tag = const_int(b->fn, KIND_NULL);
  for (int i = 1; i < node->args.count; i += 2) {
    Parts *piece = parts_of(b, arg(node, i));
    PUSH(b->fn->arena, pieces, piece);
    length = BUILD(b, OP_ADD, length, length_of(piece));
    tag = promoted_tag(b, tag, piece);
  }
  check_length(b, length);
  Node *data = is_scalar(type) ? only_element(b, pieces.at[0], rep_of_element(type))
               : is_for_arithmetic(node, &pieces) ? choose_among(b, &pieces, type, length)
                                                  : join_pieces(b, &pieces, type, length);
  Parts *result = new_parts(b, type, data, length);
  if (has_several(type.kinds)) result->of[PART_TAG] = tag;
  if (wants_labels(node)) result->of[PART_LABELS] = joined_labels(b, node, &pieces, length);
  return result;
}
