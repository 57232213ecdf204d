// Turns subscripts into positions.
//
// Numbers are first guessed to be positive and in range, which makes a subscript a plain index.
// Masks, and numbers for which that proved false, are first turned into a list of positions.
#include "lower/subscripts.h"

// Positions that are kept in an array with room for all.
typedef struct {
  Fill loop;
  Node *count;
} Filter;

static Filter begin_filter(Builder *b, Node *candidates) {
  Fill loop = begin_fill(b, REP_INTS, candidates);
  return (Filter){loop, build_carry(b->fn, owner_of(loop.index), const_int(b->fn, 0))};
}

static Parts *end_filter(Filter *filter, Node *is_kept, Node *position) {
  Builder *b = &filter->loop.body;
  Node *array = filter->loop.carry, *branch = build_if(b, is_kept);
  Builder kept = build_in(b, branch->blocks[0]);
  Node *longer =
      build_phi(b->fn, branch, BUILD(&kept, OP_STORE, array, filter->count, position), array);
  Node *count = build_phi(b->fn, branch, build_plus(&kept, filter->count, 1), filter->count);
  Type type = type_of(KIND_INTEGER, SHAPE_VECTOR);
  return new_parts(b, type, close_carry(b->fn, array, longer),
                   close_carry(b->fn, filter->count, count));
}

static bool is_recycled_mask(const Builder *b, const Parts *mask) {
  return is_scalar(mask->type) || !trusts(b->fn, b->site, GUESS_SAME_LENGTH);
}

static Parts *positions_of_mask(Builder *b, const Parts *mask, Node *extent) {
  Node *length = length_of(mask), *candidates = length;
  bool is_recycled = is_recycled_mask(b, mask);
  if (is_recycled)
    candidates =
        BUILD(b, OP_SELECT, build_equals(b, length, 0), length, BUILD(b, OP_MAX, length, extent));
  else
    build_guess(b, BUILD(b, OP_EQ, extent, length), GUESS_SAME_LENGTH);
  Filter filter = begin_filter(b, candidates);
  Builder *body = &filter.loop.body;
  Truth truth = truth_of(
      body, index_at(body, mask, recycled_index(body, mask, filter.loop.index, is_recycled)),
      mask->type);
  if (trusts(b->fn, b->site, GUESS_NOT_NA)) {
    build_guess(body, BUILD(body, OP_NOT, truth.is_na), GUESS_NOT_NA);
    truth.is_na = const_bool(b->fn, false);
  }
  Node *position = BUILD(body, OP_SELECT, truth.is_na, const_int(b->fn, INT_NA),
                         build_plus(body, filter.loop.index, 1));
  return end_filter(&filter, BUILD(body, OP_NOT, truth.is_zero), position);
}

static Parts *positions_included(Builder *b, const Parts *numbers) {
  Filter filter = begin_filter(b, length_of(numbers));
  Node *number = index_at(&filter.loop.body, numbers, filter.loop.index);
  return end_filter(&filter, build_differs(&filter.loop.body, number, 0), number);
}

// A mask with one slot too many, which takes the zeros and the numbers past the end.
static Parts *positions_not_excluded(Builder *b, const Parts *numbers, Node *extent) {
  Func *fn = b->fn;
  Fill all = begin_fill(b, REP_LOGICALS, build_plus(b, extent, 1));
  Fill each = begin_update(b, end_fill(&all, const_int(fn, 1)), length_of(numbers));
  Builder *body = &each.body;
  Node *zero = const_int(fn, 0),
       *excluded = BUILD(body, OP_SUB, zero, index_at(body, numbers, each.index));
  build_check(body,
              BUILD(body, OP_AND, BUILD(body, OP_LE, zero, excluded),
                    BUILD(body, OP_LT, excluded, const_int(fn, INT_MAX))),
              "negative subscripts are mixed with others");
  Node *slot = BUILD(body, OP_SELECT, BUILD(body, OP_LE, excluded, extent), excluded, zero);
  Node *mask = close_carry(fn, each.carry, BUILD(body, OP_STORE, each.carry, slot, zero));
  Filter filter = begin_filter(b, extent);
  Node *position = build_plus(&filter.loop.body, filter.loop.index, 1);
  return end_filter(
      &filter,
      build_differs(&filter.loop.body, BUILD(&filter.loop.body, OP_LOAD, mask, position), 0),
      position);
}

static Parts *positions_of_numbers(Builder *b, const Parts *numbers, Node *extent) {
  Node *zero = const_int(b->fn, 0);
  Fill loop = begin_update(b, zero, length_of(numbers));
  if (rep_of_element(numbers->type) == REP_REAL) { // R rounds these toward zero in its own way
    Node *real = element(&loop.body, numbers, loop.index, REP_REAL);
    Node *is_odd = BUILD(&loop.body, OP_AND, BUILD(&loop.body, OP_LT, real, const_real(b->fn, 0)),
                         BUILD(&loop.body, OP_NOT, BUILD(&loop.body, OP_IS_WHOLE, real)));
    build_check(&loop.body, BUILD(&loop.body, OP_NOT, is_odd),
                "a negative subscript is not a whole number");
  }
  Node *number = index_at(&loop.body, numbers, loop.index);
  number = BUILD(&loop.body, OP_SELECT, build_equals(&loop.body, number, INT_NA), zero, number);
  Node *lowest = close_carry(b->fn, loop.carry, BUILD(&loop.body, OP_MIN, loop.carry, number));
  Node *branch = build_if(b, BUILD(b, OP_LT, lowest, zero));
  Builder arms[2] = {build_in(b, branch->blocks[0]), build_in(b, branch->blocks[1])};
  const Parts *excluding = positions_not_excluded(&arms[0], numbers, extent),
              *including = positions_included(&arms[1], numbers);
  Node *data = build_phi(b->fn, branch, excluding->of[PART_DATA], including->of[PART_DATA]);
  return new_parts(b, including->type, data,
                   build_phi(b->fn, branch, length_of(excluding), length_of(including)));
}

static void check_subscript(Builder *b, Node *condition, Guess guess) {
  if (guess)
    build_guess(b, condition, guess);
  else
    build_check(b, condition, "a subscript is out of bounds");
}

static Node *checked_position(Builder *b, const Subscript *s, Node *number) {
  if (!s->may_be_na) check_subscript(b, BUILD(b, OP_LE, const_int(b->fn, 1), number), s->sign);
  if (!s->may_overrun) check_subscript(b, BUILD(b, OP_LE, number, s->extent), s->bound);
  return build_plus(b, number, -1);
}

static void leave_one_out(Builder *b, Subscript *s, Node *number) {
  Node *zero = const_int(b->fn, 0);
  build_guess(b, BUILD(b, OP_LT, number, zero), GUESS_POSITIVE);
  build_guess(b, BUILD(b, OP_LT, const_int(b->fn, -INT_MAX), number), GUESS_POSITIVE);
  s->position = BUILD(b, OP_SUB, const_int(b->fn, -1), number);
  s->count = BUILD(b, OP_SELECT, BUILD(b, OP_LT, s->position, s->extent),
                   build_plus(b, s->extent, -1), s->extent);
}

static Subscript lower_subscript(Builder *b, const Node *node, const Parts *given, Node *extent) {
  bool is_alone = has_one_subscript(node), is_exact = node->flags & FLAG_EXACT;
  Subscript s = {.selection = selection_of(b->fn, node, given->type),
                 .extent = extent,
                 .count = extent,
                 .numbers = given};
  if (s.selection == SELECTS_ALL) return s;
  bool is_listed = s.selection == SELECTS_BY_MASK || s.selection == SELECTS_ANYHOW;
  s.sign = is_exact || is_listed ? GUESS_NONE : GUESS_POSITIVE;
  s.may_be_na = is_listed && is_alone;
  s.may_overrun = !stays_within(b->fn, node) && s.selection != SELECTS_ALL_BUT_ONE;
  if (s.selection == SELECTS_BY_MASK && node->op == OP_R_SUBSET && !is_recycled_mask(b, given) &&
      trusts(b->fn, b->site, GUESS_NOT_NA))
    s.may_be_na = s.may_overrun = false;
  s.bound = is_alone && !(is_exact && node->op == OP_R_SUBSET) ? GUESS_WITHIN : GUESS_NONE;
  if (s.selection != SELECTS_BY_MASK)
    build_check(b, build_differs(b, given->of[PART_TAG], KIND_LOGICAL),
                "a subscript is sometimes logical");
  if (s.selection == SELECTS_BY_MASK && !is_alone)
    check_subscript(b, BUILD(b, OP_LE, length_of(given), extent), GUESS_NONE);
  if (s.selection == SELECTS_BY_MASK) s.numbers = positions_of_mask(b, given, extent);
  if (s.selection == SELECTS_ANYHOW) s.numbers = positions_of_numbers(b, given, extent);
  s.count = length_of(s.numbers);
  if (s.selection == SELECTS_ALL_BUT_ONE) leave_one_out(b, &s, only_element(b, given, REP_INT));
  if (s.selection == SELECTS_ONE) {
    s.position = checked_position(b, &s, only_element(b, given, REP_INT));
    s.count = const_int(b->fn, 1);
  }
  return s;
}

Subscript named_subscript(Builder *b, const Parts *x, int dimension, int rank, Type name) {
  Node *extent = rank == 1 ? length_of(x) : x->of[PART_EXTENT + dimension];
  Node *handle = BUILD(b, OP_SELECT, build_equals(b, x->of[PART_RANK], rank),
                       x->of[PART_LABELS + dimension], const_int(b->fn, 0));
  Node *number = BUILD(b, OP_FIND_LABEL, handle, extent, string_object(b->fn, name));
  const char *cause = name.input ? arena_format(b->fn->arena, "nothing has the name in `%s`",
                                                name.input->node->name)
                                 : arena_format(b->fn->arena, "nothing is named \"%s\"", name.text);
  build_check(b, BUILD(b, OP_LE, const_int(b->fn, 1), number), cause);
  return (Subscript){.selection = SELECTS_ONE,
                     .extent = extent,
                     .count = const_int(b->fn, 1),
                     .position = build_plus(b, number, -1)};
}

// R checks the bounds of every subscript even when another selects nothing.
static void check_even_if_unused(Builder *b, const Subscript *s, Node *total) {
  bool is_checked = s->selection == SELECTS_ALL || s->position;
  if (is_checked || total == resolve(s->count)) return;
  Builder arm = build_in(b, build_if(b, build_equals(b, total, 0))->blocks[0]);
  Node *loop = build_loop(&arm, s->count);
  Builder body = build_in(b, loop->blocks[0]);
  position_at(&body, s, index_of(loop));
}

Subscripts lower_subscripts(Builder *b, const Node *node, const Parts *x) {
  Subscripts all = {.count = node->args.count - FIRST_SUBSCRIPT, .total = const_int(b->fn, 1)};
  if (all.count > 1) {
    build_check(b, build_equals(b, x->of[PART_RANK], all.count),
                "the number of subscripts is wrong");
    check_cells(b, x, all.count); // which `simplify` traces to the check that gave x its shape
  }
  for (int d = 0; d < all.count; d++) {
    const Parts *given = parts_of(b, arg(node, FIRST_SUBSCRIPT + d));
    Node *extent = all.count == 1 ? length_of(x) : x->of[PART_EXTENT + d];
    all.of[d] = given->type.text ? named_subscript(b, x, d, all.count, given->type)
                                 : lower_subscript(b, node, given, extent);
    all.total = BUILD(b, OP_MUL, all.total, all.of[d].count);
    if (d > 0) check_length(b, all.total);
  }
  for (int d = 0; d < all.count; d++) check_even_if_unused(b, &all.of[d], all.total);
  return all;
}

Node *position_at(Builder *b, const Subscript *s, Node *k) {
  switch (s->selection) {
  case SELECTS_ALL: return k;
  case SELECTS_ONE: return s->position;
  case SELECTS_ALL_BUT_ONE:
    if (is_int(BUILD(b, OP_SUB, s->extent, s->position), 1)) return k;
    return BUILD(b, OP_SELECT, BUILD(b, OP_LT, k, s->position), k, build_plus(b, k, 1));
  default: return checked_position(b, s, index_at(b, s->numbers, k));
  }
}

Node *offset_of(Builder *b, Node *const *positions, Node *const *extents, int rank) {
  if (rank == 1) return positions[0];
  return BUILD(b, OP_OFFSET, positions[0], extents[0],
               offset_of(b, positions + 1, extents + 1, rank - 1));
}
