// Lazy arguments of inlined calls.
//
// A promise is read where it is first used, as R would evaluate it. Two cases need more. Used in a
// loop, it is read ahead of the loop, so that it runs once. Used after an if that may have forced
// it, it is read again. Either is right only if it has no effects and its variables have not
// changed meanwhile, which a Displacement enforces. Reading early also needs them not to
// change afterwards, which a Pin does.
#include <string.h>

#include <R_ext/Utils.h>

#include "bytecode/reader.h"

Value new_promise(Reader *r, const Code *code, const Call *call) {
  if (!code) return refuse(r, "an argument has no bytecode that can be read");
  Promise *promise = NEW(r->arena, Promise, 1);
  *promise = (Promise){
      .code = code, .scope = r->scope, .call = call, .origin = r->b.origin, .made_at = ++r->clock};
  time_if_noted(r, promise);
  return (Value){VALUE_PROMISE, .promise = promise};
}

SEXP promised_symbol(const Promise *promise) {
  if (!promise->code) return NULL;
  SEXP expression = VECTOR_ELT(promise->code->constants, 0);
  return TYPEOF(expression) == SYMSXP ? expression : NULL;
}

static bool refuse_lazy(Reader *r, const Variable *variable) {
  REFUSE(r, "a lazy argument reads `%s`, which changes before it is certain to be evaluated",
         symbol_text(variable->symbol));
  return false;
}

bool may_read(Reader *r, const Variable *variable) {
  note_read(r, variable);
  for (const Displacement *d = r->displacement; d; d = d->outer) {
    if (d->proviso || variable->position >= d->variable_count) continue;
    if (variable->changed_at > d->since) return refuse_lazy(r, variable);
    if (d->early) PUSH(r->arena, r->pins, (Pin){variable, d->early});
  }
  return true;
}

// A default belongs to the call of the function that has it.
bool can_still_be_used(const Promise *promise) {
  bool is_default = !strcmp(promise->call->function->name, "*default*");
  return !(is_default ? promise->scope->call : promise->call)->is_over;
}

bool may_affect(Reader *r, const Variable *variable) {
  r->effects += !variable;
  r->scope->looks_unshareable |= !variable;
  for (int i = 0; i < r->pins.count; i++)
    if (r->pins.at[i].variable == variable && can_still_be_used(r->pins.at[i].promise))
      return refuse_lazy(r, variable);
  Displacement *innermost = r->displacement;
  for (const Displacement *d = innermost; d && !r->is_dead; d = d->outer) {
    if (variable && variable->position >= d->variable_count) continue;
    r->displacement = NULL;
    if (d->proviso)
      force(r, (Value){VALUE_PROMISE, .promise = d->proviso});
    else if (variable)
      REFUSE(r, "a lazy argument assigns `%s`", symbol_text(variable->symbol));
  }
  r->displacement = innermost;
  return !r->is_dead;
}

// The outermost loop that began after the promise was made, or NULL.
static OpenLoop *loop_to_precede(const Reader *r, const Promise *promise) {
  OpenLoop *outermost = NULL;
  for (OpenLoop *loop = r->loop; loop && loop->opened_at > promise->made_at; loop = loop->outer)
    outermost = loop;
  return outermost;
}

typedef enum { WHEN_USED, EARLY } Timing;

// The time after which the variables that the promise reads must not have changed.
static int settled_since(const Promise *promise, Timing timing, const OpenLoop *preceded) {
  int since = timing == EARLY ? promise->made_at : preceded ? preceded->opened_at : INT_MAX;
  return promise->was_repeated && promise->forced_at < since ? promise->forced_at : since;
}

// Most are a lone variable, which needs no activation.
static Value evaluate_promise(Reader *r, const Promise *promise) {
  if (promise->dot) return get_input(r, promise->scope, promise->dot, LOOKUP_VARIABLE);
  const Instruction *first = &promise->code->at[CODE_START];
  if (first->opcode != BC_GETVAR || promise->code->at[first->next].opcode != BC_RETURN)
    return activate(r, promise->code, promise->scope, NULL);
  R_CheckStack();
  r->visible = r->truth;
  Scope *const outer = r->scope;
  r->scope = promise->scope;
  Value value = get_variable(r, r->scope, code_constant(promise->code, first, 0));
  r->scope = outer;
  return r->is_dead ? no_value(r) : value;
}

static void read_promise(Reader *r, Promise *promise, Timing timing, const OpenLoop *preceded) {
  promise->was_repeated |= promise->block && !are_exclusive(promise->block, r->b.block);
  if (!promise->block) promise->forced_at = r->clock;
  bool is_moved = timing == EARLY || preceded,
       is_early = is_moved || (r->displacement && r->displacement->early);
  Displacement displacement = {.outer = r->displacement,
                               .variable_count = r->variables.count,
                               .since = settled_since(promise, timing, preceded),
                               .is_repeat = promise->was_repeated,
                               .early = is_early ? promise : NULL};
  if (is_early || promise->was_repeated) r->displacement = &displacement;
  const int drew_at = r->drew_at, timed_at = r->timed_at;
  const bool is_users = !promise->scope->is_vocabulary;
  SEXP call = is_users ? attribute_nodes(r, NULL) : NULL;
  promise->value = evaluate_promise(r, promise);
  if (is_users) attribute_nodes(r, call);
  check_draws_of(r, promise, is_moved, drew_at, timed_at);
  promise->block = r->b.block;
  r->displacement = displacement.outer;
}

static Value force_promise(Reader *r, Value value, Timing timing) {
  if (value.kind != VALUE_PROMISE) return value;
  Promise *promise = value.promise;
  if (r->is_dead) return no_value(r);
  if (promise->parameter) return use_parameter(r, promise->parameter, timing == WHEN_USED);
  if (promise->formal) return use_formal(r, promise->formal, timing == WHEN_USED);
  if (promise->block && block_encloses(promise->block, r->b.block)) return promise->value;
  if (promise->cell) return timing == EARLY ? data(r_kind(r, KIND_UNSET)) : force_timed(r, promise);
  Builder here = r->b;
  OpenLoop *current = r->loop, *preceded = loop_to_precede(r, promise);
  if (preceded) {
    r->b = build_before(here.fn, preceded->node);
    r->loop = preceded->outer;
  }
  r->b.origin = promise->origin;
  read_promise(r, promise, timing, preceded);
  r->loop = current;
  r->b = here;
  return promise->value;
}

Value force(Reader *r, Value value) { return force_promise(r, value, WHEN_USED); }
Value force_early(Reader *r, Value value) { return force_promise(r, value, EARLY); }
