// Lowers x[...] <- value and x[[...]] <- value.
#include "lower/subscripts.h"

typedef struct {
  const Parts *target, *value;
  const Subscripts *all;
  bool is_recycled;
  Node *start; // of the target within the array, or NULL
  Node *positions[MAX_RANK], *indices[MAX_RANK];
} Assignment;

// An r.assign to an element of a series.
struct Edit {
  const Node *node;
  const Parts *target;
  const Edit *earlier;
};

static Node *store_if(Builder *b, Node *condition, Node *array, Node *offset, Node *value) {
  if (is_bool(condition, true)) return BUILD(b, OP_STORE, array, offset, value);
  Node *branch = build_if(b, condition);
  Builder arm = build_in(b, branch->blocks[0]);
  return build_phi(b->fn, branch, BUILD(&arm, OP_STORE, array, offset, value), array);
}

// An NA subscript is skipped if there is a single value, and is an error otherwise.
static Node *store_element(Builder *b, const Assignment *a, Node *array) {
  Node *indices[MAX_RANK] = {const_int(b->fn, 0)}, *counts[MAX_RANK] = {0};
  int wide = 0;
  for (int d = 0; d < a->all->count; d++) {
    if (a->all->of[d].selection == SELECTS_ONE) continue;
    indices[wide] = a->indices[d];
    counts[wide++] = a->all->of[d].count;
  }
  Node *k =
      recycled_index(b, a->value, offset_of(b, indices, counts, wide ? wide : 1), a->is_recycled);
  Node *is_known = a->all->of[0].may_be_na ? BUILD(b, OP_LE, const_int(b->fn, 0), a->positions[0])
                                           : const_bool(b->fn, true);
  build_check(b, BUILD(b, OP_OR, is_known, build_equals(b, length_of(a->value), 1)),
              "a subscript in an assignment is NA");
  Node *offset = offset_of(b, a->positions, &a->target->of[PART_EXTENT], a->all->count);
  if (a->start) offset = BUILD(b, OP_ADD, offset, a->start);
  return store_if(b, is_known, array, offset, element(b, a->value, k, element_rep(array->rep)));
}

// One loop for each subscript that selects several, the last outermost.
static Node *store_along(Builder *b, Assignment *a, Node *array, int d) {
  if (d < 0) return store_element(b, a, array);
  const Subscript *s = &a->all->of[d];
  a->positions[d] = s->position;
  if (s->selection == SELECTS_ONE) return store_along(b, a, array, d - 1);
  Fill loop = begin_update(b, array, s->count);
  a->indices[d] = loop.index;
  a->positions[d] = position_at(&loop.body, s, loop.index);
  return close_carry(b->fn, loop.carry, store_along(&loop.body, a, loop.carry, d - 1));
}

// The checks are made again, for the stores to rest on.
static Node *repeat_edits(Builder b, const Edit *last, Home home) {
  if (!last) return home.cells;
  Node *cells = repeat_edits(b, last->earlier, home);
  b.site = last->node->site;
  const Parts *value = parts_of(&b, arg(last->node, 1));
  Subscripts all = lower_subscripts(&b, last->node, last->target);
  Assignment assignment = {last->target, value, &all, check_recycling(&b, value, all.total, true),
                           .start = home.start};
  return store_along(&b, &assignment, cells, all.count - 1);
}

Node *assign_at_home(Builder *b, Home home) { return repeat_edits(*b, home.last, home); }

static void note_edit(Builder *b, const Node *node, Parts *x) {
  Edit *edit = NEW(b->fn->arena, Edit, 1);
  *edit = (Edit){node, x, x->home.last};
  x->home.data = x->of[PART_DATA];
  x->home.last = edit;
}

static Node *furthest_position(Builder *b, const Subscript *s) {
  if (s->selection == SELECTS_ONE) return s->position;
  Fill loop = begin_update(b, const_int(b->fn, -1), s->count);
  return close_carry(b->fn, loop.carry,
                     BUILD(&loop.body, OP_MAX, loop.carry, position_at(&loop.body, s, loop.index)));
}

// Assigning past the end pads the vector with NA. So does a mask that is too long.
static void grow(Builder *b, Parts *x, const Subscript *s, const Parts *given) {
  Node *old = length_of(x),
       *length = BUILD(b, OP_MAX, old, build_plus(b, furthest_position(b, s), 1));
  if (s->selection == SELECTS_BY_MASK) length = BUILD(b, OP_MAX, length, length_of(given));
  check_length(b, length);
  Node *is_plain = BUILD(b, OP_AND, build_equals(b, x->of[PART_RANK], 1),
                         build_equals(b, x->of[PART_LABELS], 0));
  build_check(b, BUILD(b, OP_OR, is_plain, BUILD(b, OP_EQ, length, old)),
              "a matrix or a named vector grows");
  bool leaves_no_gap = s->selection == SELECTS_ONE && trusts(b->fn, b->site, GUESS_USUAL);
  if (leaves_no_gap) build_guess(b, BUILD(b, OP_LE, s->position, old), GUESS_USUAL);
  Node *data = x->of[PART_DATA], *na = na_constant(b->fn, rep_of_element(x->type));
  x->of[PART_DATA] =
      leaves_no_gap ? BUILD(b, OP_RESIZE, data, length) : padded(b, data, old, length, na);
  x->of[PART_LENGTH] = length;
}

// x[mask] <- one value needs no list of positions, so its elements are independent.
static Node *store_under_mask(Builder *b, const Parts *x, const Parts *mask, const Parts *value) {
  build_guess(b, BUILD(b, OP_EQ, length_of(x), length_of(mask)), GUESS_SAME_LENGTH);
  Fill loop = begin_update(b, x->of[PART_DATA], length_of(x));
  Node *is_selected = build_equals(&loop.body, index_at(&loop.body, mask, loop.index), 1);
  Node *one = only_element(&loop.body, value, rep_of_element(x->type));
  return close_carry(b->fn, loop.carry,
                     store_if(&loop.body, is_selected, loop.carry, loop.index, one));
}

static bool is_masked_scalar(const Builder *b, const Node *node) {
  Type mask = *arg(node, FIRST_SUBSCRIPT)->type;
  return has_one_subscript(node) && selection_of(b->fn, node, mask) == SELECTS_BY_MASK &&
         !(mask.shapes & SHAPE_SCALAR) && is_scalar(*arg(node, 1)->type) &&
         trusts(b->fn, b->site, GUESS_SAME_LENGTH);
}

Parts *lower_assign(Builder *b, const Node *node) {
  if (node->type->kinds & KINDS_LISTS) return lower_set_field(b, node);
  const Parts *value = parts_of(b, arg(node, 1)), *first = parts_of(b, arg(node, FIRST_SUBSCRIPT));
  Parts *x = coerce(b, parts_of(b, arg(node, 0)), *node->type);
  check_not_null(b, value);
  Node *tag = promoted_tag(b, x->of[PART_TAG], value);
  x->of[PART_TAG] = has_several(x->type.kinds) ? tag : const_int(b->fn, x->type.kinds);
  if (is_masked_scalar(b, node)) {
    x->of[PART_DATA] = store_under_mask(b, x, first, value);
    return x;
  }
  Subscripts all = lower_subscripts(b, node, x);
  if (all.of[0].selection == SELECTS_BY_MASK && all.count == 1 && !all.of[0].may_overrun)
    build_guess(b, BUILD(b, OP_LE, length_of(first), length_of(x)), GUESS_WITHIN);
  // R leaves an empty vector as it is, kind and all, if the value is empty too.
  if (!is_scalar(value->type))
    build_check(b, build_differs(b, BUILD(b, OP_MAX, length_of(x), length_of(value)), 0),
                "nothing is assigned to nothing");
  Assignment assignment = {x, value, &all,
                           .is_recycled = check_recycling(b, value, all.total, true)};
  if (all.of[0].may_overrun) grow(b, x, &all.of[0], first);
  bool has_home = !all.of[0].may_overrun && x->home.data == x->of[PART_DATA];
  x->of[PART_DATA] = store_along(b, &assignment, resolve(x->of[PART_DATA]), all.count - 1);
  if (has_home) note_edit(b, node, x);
  return x;
}
