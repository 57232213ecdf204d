// Random draws, as the vocabulary asks for them.
//
// A parallel stream gives a draw the same value whenever it is made. R's own stream does not, so an
// argument that draws from it cannot be read early, or twice, as others are (promises.c). Where
// that comes up, the region is read again with that argument *timed*: a variable, its cell, holds
// its value, and each use evaluates it if the cell is still unset, just as R does.
#include <string.h>

#include "bytecode/reader.h"

// .uniform(): one draw from (0, 1).
Value draw_uniform(Reader *r, const Call *call) {
  (void)call;
  if (!r->source->may_draw) return refuse(r, "it draws in a way that needs `rng = \"parallel\"`");
  for (const Displacement *d = r->displacement; d; d = d->outer)
    if (d->is_repeat) return refuse(r, "a lazy argument that draws is not certain to be evaluated");
  r->scope->looks_unshareable = true;
  return data(BUILD(&r->b, OP_R_UNIFORM, r_integer(r, ++r->reading.draw_count)));
}

bool is_probing(const Reader *r) {
  for (const Node *owner = r->b.block->owner; owner; owner = owner_of(owner))
    if (owner->op == OP_R_PROBE) return true;
  return false;
}

// .draw(distribution, a, b, c): the next variate from R's stream.
Value draw_from_stream(Reader *r, const Call *call) {
  const char *name = as_data(r, call->arguments.at[0].value)->type->text;
  Node *parameters[3];
  for (int i = 0; i < COUNT_OF(parameters); i++)
    parameters[i] = i + 1 < call->arguments.count ? as_data(r, call->arguments.at[i + 1].value)
                                                  : r_integer(r, 0);
  if (!may_affect(r, NULL)) return no_value(r);
  Node *draw = BUILD(&r->b, OP_R_DRAW, parameters[0], parameters[1], parameters[2]);
  while (strcmp(distribution_names[draw->which], name) != 0) draw->which++;
  if (!is_probing(r)) r->drew_at = ++r->clock;
  r->may_force = FORCES_NONE; // a promise that is forced from here on might draw too
  return data(draw);
}

// Timed arguments

static SEXP expression_of(const Promise *promise) {
  return VECTOR_ELT(promise->code->constants, 0);
}

static bool is_noted(const Reader *r, const Promise *promise) {
  for (int i = 0; i < r->timed->count; i++)
    if (!strcmp(r->timed->at[i].callee, promise->call->function->name) &&
        R_compute_identical(r->timed->at[i].expression, expression_of(promise), 0))
      return true;
  return false;
}

void time_if_noted(Reader *r, Promise *promise) {
  if (!is_noted(r, promise)) return;
  promise->cell = new_variable(r, NULL, NULL, data(r_kind(r, KIND_UNSET)));
  promise->cell->cell_of = promise;
  promise->made_in = r->b.block;
}

// As an arm of ifelse() is.
static bool is_provided(const Reader *r, const Promise *promise) {
  for (const Displacement *d = r->displacement; d; d = d->outer)
    if (d->proviso && d->proviso->scope->call == promise->call) return true;
  return false;
}

// The vocabulary uses all its arguments, so it may evaluate one early if no draw is overtaken.
void check_draws_of(Reader *r, const Promise *promise, bool is_moved, int drew_at, int timed_at) {
  bool uses_cell = r->timed_at > timed_at;
  if (r->drew_at == drew_at && !uses_cell) return;
  bool may_move = r->scope->is_vocabulary && drew_at < promise->made_at && !uses_cell;
  if ((may_move || !is_moved) && !promise->was_repeated && !is_provided(r, promise)) return;
  if (is_noted(r, promise)) return;
  PUSH(
      r->arena, *r->timed,
      (TimedArgument){arena_keep(r->arena, expression_of(promise)), promise->call->function->name});
}

bool is_live_cell(const Reader *r, const Variable *variable) {
  const Promise *promise = variable->cell_of;
  return promise && can_still_be_used(promise) && block_encloses(promise->made_in, r->b.block);
}

static Value unless_unset(Reader *r, Node *held, Promise *promise,
                          Value evaluate(Reader *, Promise *)) {
  Fork fork = begin_if(r, BUILD(&r->b, OP_R_IS_UNSET, held), 0);
  begin_else(r, &fork, data(as_data(r, evaluate(r, promise))));
  Value value = end_if(r, &fork, data(held));
  r->visible = r->truth;
  return data(checked_variable(r, as_data(r, value), Rf_install("an argument")));
}

static Value evaluate_here(Reader *r, Promise *promise) {
  const int origin = r->b.origin;
  r->b.origin = promise->origin;
  Value value = activate(r, promise->code, promise->scope, NULL);
  r->b.origin = origin;
  return value;
}

Value force_timed(Reader *r, Promise *promise) {
  Variable *cell = promise->cell;
  if (!is_live_cell(r, cell)) return refuse(r, "a lazy argument draws after its call has ended");
  r->timed_at = ++r->clock;
  promise->value = unless_unset(r, as_data(r, cell->value), promise, evaluate_here);
  promise->block = r->b.block;
  set_value(r, cell, promise->value);
  return promise->value;
}

static Value force_again(Reader *r, Promise *promise) {
  return force(r, (Value){VALUE_PROMISE, .promise = promise});
}

Value get_timed(Reader *r, const Variable *formal) {
  return unless_unset(r, as_data(r, formal->value), formal->timed, force_again);
}

// .is_timed(x), of a formal.
Value is_timed(Reader *r, const Call *call) {
  Value given = own_variable(r->scope, argument_symbol(call, 0))->value;
  return data(r_logical(r, given.kind == VALUE_PROMISE && given.promise->cell));
}
