// Works a variable that takes equal steps out from its loop's index.
//
//   for i: k = k + 2; y[k] = ...        =>   for i: y[k0 + 2 (i + 1)] = ...
//   while (i <= n) { ...; i = i + 1 }   =>   a loop that is counted
//   for t: use x[idx]; idx = idx + 1    =>   for t: use x[idx0 + t]
//   for i: y = c(y, v)                  =>   y gets its room; for i: y[n0 + i] = v
//
// It no longer links the iterations, and subscripts that are made of it are affine. Nor does one
// that the loop only leaves behind (last_values.c).
#include "passes/induction.h"
#include "analysis/carries.h"
#include "analysis/fills.h"
#include "ir/tokens.h"
#include "passes/nest.h"
#include "passes/producer.h"

static void hoist_value(Node *value, Node *loop) {
  if (!is_within(value, loop)) return;
  for (int i = 0; i < value->args.count; i++) hoist_value(arg(value, i), loop);
  hoist_out_of(value, loop);
}

// Before the loop. NULL if the form changes within it.
static Node *build_invariant(Func *fn, const Affine *form, Node *loop) {
  for (int i = 0; i < form->count; i++)
    if (!is_invariant(form->terms[i].atom, loop)) return NULL;
  for (int i = 0; i < form->count; i++) hoist_value(form->terms[i].atom, loop);
  Builder b = build_before(fn, loop);
  return form->overflowed ? NULL : build_affine(&b, form);
}

static Node *step_of(Func *fn, Node *carry) {
  const Affine step = induction_step(carry);
  return step.overflowed ? NULL : build_invariant(fn, &step, owner_of(carry));
}

static void guess_for_loop(Builder *b, Node *loop, Node *low, Node *high) {
  add_token_within(b->fn, loop, build_guess(b, BUILD(b, OP_LE, low, high), GUESS_WHOLE));
}

// Iterations may now run ahead of the overflow that would have stopped them.
static Node *guess_fits(Builder *b, Node *loop, Node *integer) {
  guess_for_loop(b, loop, const_int(b->fn, -INT_MAX), integer);
  guess_for_loop(b, loop, integer, const_int(b->fn, INT_MAX));
  return integer;
}

// An amount that is not negative just if the loop goes on after this iteration.
static Affine slack_of(const Node *loop) {
  bool is_negated = arg(loop, 1)->op == OP_NOT;
  const Node *test = is_negated ? arg(arg(loop, 1), 0) : arg(loop, 1);
  if ((test->op != OP_LT && test->op != OP_LE) || arg(test, 0)->rep != REP_INT)
    return (Affine){.overflowed = true};
  Affine slack = affine_difference(arg(test, !is_negated), arg(test, is_negated));
  slack.constant -= (test->op == OP_LT) != is_negated;
  return slack;
}

static bool count_iterations(Func *fn, Node *loop) {
  const Affine slack = slack_of(loop);
  Affine at_first = slack;
  int64_t fall = 0;
  EACH_CARRY (carry, loop) {
    int64_t factor = affine_factor(&slack, carry);
    if (!factor) continue;
    const Node *step = step_of(fn, carry);
    if (!step || !is_const(step)) return false;
    Affine back = affine_difference(arg(carry, 0), carry);
    affine_add(&at_first, &back, factor);
    fall -= factor * step->value.integer;
  }
  Node *room = fall > 0 ? build_invariant(fn, &at_first, loop) : NULL;
  if (!room) return false;
  Builder b = build_before(fn, loop);
  if (fall > 1) room = BUILD(&b, OP_QUOTIENT, room, const_int(fn, fall));
  Node *count = build_plus(&b, room, 2);
  guess_for_loop(&b, loop, const_int(fn, 1), count);
  guess_for_loop(&b, loop, count, const_int(fn, MAX_LENGTH));
  loop->args.at[0] = count;
  loop->args.at[1] = const_bool(fn, true);
  index_of(loop)->range = find_range(index_of(loop));
  return true;
}

static Node *after_steps(Builder *b, Node *first, Node *step, Node *count) {
  return BUILD(b, OP_ADD, first, BUILD(b, OP_MUL, count, step));
}

static Node *guess_last(Func *fn, Node *loop, Node *first, Node *step) {
  Builder b = build_before(fn, loop);
  Node *trips = BUILD(&b, OP_MAX, arg(loop, 0), const_int(fn, 0));
  return guess_fits(&b, loop, after_steps(&b, first, guess_fits(&b, loop, step), trips));
}

// What an array was before some stores and loops of stores. `first` is left as the earliest loop's
// carry.
static Node *before_stores(Node *array, Node **first) {
  for (;;) {
    Node *carry = array->op == OP_EXIT ? arg(array, 1) : NULL, *inner;
    if (carry && before_stores(arg(carry, 1), &inner) != carry) return array;
    if (!carry && array->op != OP_STORE) return array;
    *first = carry;
    array = arg(carry ? carry : array, 0);
  }
}

// The constant with which a loop fills the elements that `length` gains in an iteration, or NULL.
static Node *padding_of(const Node *carry, Node *length) {
  if (!carry) return NULL;
  const Node *store = arg(carry, 1), *loop = owner_of(carry), *count = arg(loop, 0);
  const bool pads = store->op == OP_STORE && arg(store, 0) == carry && is_const(arg(store, 2)) &&
                    is_counted(loop) && count->op == OP_SUB && arg(count, 0) == arg(length, 1) &&
                    arg(count, 1) == length && arg(store, 1)->op == OP_ADD &&
                    arg(arg(store, 1), 0) == index_of(loop) && arg(arg(store, 1), 1) == length;
  return pads ? arg(store, 2) : NULL;
}

// Nothing reads past the length, so all the padding can come first.
static void pad_ahead(Func *fn, Node *array, Node *carry, Node *length, Node *last) {
  Node *loop = owner_of(array), *padding = owner_of(carry);
  Builder b = build_before(fn, loop);
  const int mark = new_mark(fn);
  set_copy(arg(padding, 0), BUILD(&b, OP_SUB, last, arg(length, 0)), mark);
  set_copy(arg(carry, 0), arg(array, 0), mark);
  set_copy(length, arg(length, 0), mark);
  clone_node(&b, padding, mark);
  Node *store = arg(carry->copy, 1);
  store->tokens.count = 0;
  add_token(fn, store, NULL);
  array->args.at[0] = build_exit(fn, carry->copy);
  padding->args.at[0] = const_int(fn, 0);
}

// How many elements a resize wants for each that `next` counts, or NULL.
static Node *room_for_each(Func *fn, const Node *resize, const Node *next, Node *loop) {
  const Node *room = arg(resize, 1);
  if (room == next) return const_int(fn, 1);
  if (room->op != OP_MUL || arg(room, 0) != next) return NULL;
  const Affine size = affine_of(arg(room, 1));
  return build_invariant(fn, &size, loop);
}

// A vector or a list that each iteration extends to a growing length gets all its room before the
// loop.
static void resize_ahead(Func *fn, Node *length, Node *last) {
  Node *loop = owner_of(length);
  EACH_CARRY (array, loop) {
    Node *first = NULL, *resize = before_stores(arg(array, 1), &first);
    if (resize->op != OP_RESIZE || arg(resize, 0) != array) continue;
    Node *size = room_for_each(fn, resize, arg(length, 1), loop);
    if (!size) continue;
    Builder b = build_before(fn, loop);
    guess_for_loop(&b, loop, arg(length, 0), last);
    Node *room = BUILD(&b, OP_MUL, last, size);
    if (room != last) { // the elements that are there already may be longer
      guess_for_loop(&b, loop, const_int(fn, 1), arg(loop, 0));
      guess_for_loop(&b, loop, const_int(fn, 0), size);
      guess_for_loop(&b, loop, room, const_int(fn, MAX_LENGTH));
    }
    array->args.at[0] = BUILD(&b, OP_RESIZE, arg(array, 0), room);
    if (padding_of(first, length)) pad_ahead(fn, array, first, length, last);
    replace(resize, array);
  }
}

static void replace_carry(Func *fn, Node *carry, Node *value, Node *last) {
  resize_ahead(fn, carry, last);
  for (Node *exit; (exit = exit_of(carry));) replace(exit, last);
  replace(carry, value);
}

// As `y[i] <- v` leaves the length of y the greater of what it was and i.
static bool follow_rising_bound(Func *fn, Node *carry) {
  Node *loop = owner_of(carry), *next = arg(carry, 1), *first = arg(carry, 0);
  if (carry->rep != REP_INT || next->op != OP_MAX || arg(next, 0) != carry) return false;
  Affine lead = affine_difference(arg(next, 1), index_of(loop));
  lead.constant--;
  Node *start = build_invariant(fn, &lead, loop), *zero = const_int(fn, 0);
  if (!start) return false;
  Builder before = build_before(fn, loop), within = build_at_start(fn, loop);
  Node *values[2];
  for (int i = 0; i < 2; i++) {
    Builder *b = i ? &before : &within;
    Node *done = i ? arg(loop, 0) : index_of(loop);
    values[i] = BUILD(b, OP_SELECT, BUILD(b, OP_LT, zero, done),
                      BUILD(b, OP_MAX, first, BUILD(b, OP_ADD, start, done)), first);
  }
  replace_carry(fn, carry, values[0], guess_fits(&before, loop, values[1]));
  return true;
}

static bool follow_index(Func *fn, Node *carry) {
  Node *loop = owner_of(carry), *step = step_of(fn, carry);
  if (!step) return follow_rising_bound(fn, carry);
  Node *last = guess_last(fn, loop, arg(carry, 0), step);
  Builder b = build_at_start(fn, loop);
  replace_carry(fn, carry, after_steps(&b, arg(carry, 0), step, index_of(loop)), last);
  return true;
}

// What each iteration adds to all the elements of an array, or NULL.
static Node *step_of_elements(Func *fn, const Node *carry) {
  const Node *next = arg(carry, 1), *length = allocated_length(arg(carry, 0));
  if (!length || next->op != OP_EXIT || allocated_length(next) != length ||
      arg(arg(next, 0), 0) != length)
    return NULL;
  const Node *store = filling_store(arg(next, 1));
  EACH_NODE (old, store->parent) {
    if (old->op != OP_LOAD || arg(old, 0) != carry || arg(old, 1) != arg(store, 1)) continue;
    Affine step = affine_difference(arg(store, 2), old);
    return build_invariant(fn, &step, owner_of(carry));
  }
  return NULL;
}

static bool elements_follow_index(Func *fn, Node *carry) {
  refresh_users(fn);
  Node *loop = owner_of(carry), *step = step_of_elements(fn, carry);
  if (!step) return false;
  guess_last(fn, loop, const_int(fn, 0), step);
  for (int i = 0; i < carry->users.count; i++) {
    Node *load = carry->users.at[i];
    if (load->op != OP_LOAD) continue;
    Builder b = build_before(fn, load);
    Node *first = inherit_tokens(fn, BUILD(&b, OP_LOAD, arg(carry, 0), arg(load, 1)), load);
    replace(load, after_steps(&b, first, step, index_of(loop)));
  }
  return true;
}

static bool find_inductions(Func *fn, Node *loop) {
  if (fn->has_long_vectors || !trusts(fn, loop->site, GUESS_WHOLE)) return false;
  bool changed = is_int(arg(loop, 0), UNBOUNDED) && count_iterations(fn, loop);
  Nodes carries = {0};
  EACH_CARRY (carry, loop) PUSH(fn->arena, carries, carry);
  for (int i = 0; is_counted(loop) && i < carries.count; i++) {
    fn->has_fresh_users &= !changed;
    changed |=
        (carries.at[i]->rep == REP_INTS ? elements_follow_index : follow_index)(fn, carries.at[i]);
  }
  return changed;
}

static bool drop_links(const Context *context, Node *loop) {
  if (loop->op != OP_LOOP) return false;
  const bool changed = find_inductions(context->fn, loop);
  context->fn->has_fresh_users &= !changed;
  return drop_last_values(context, loop) || changed;
}

const Pass pass_induction = {
    .name = "induction", .forms = FORM_ARRAYS, .update = drop_links, .finish = speculate};
