// Lazy arguments of inlined calls.
//
// A promise is read where it is first used, as R would evaluate it. Two cases need more. Used in a
// loop, it is read ahead of the loop, so that it runs once. Used after an if that may have forced
// it, it is read again. Either is right only if it has no effects and its variables have not
// changed meanwhile, which a Displacement enforces.
#include "bytecode/reader.h"

Value new_promise(Reader *r, SEXP disassembly) {
  const Code *code = TYPEOF(disassembly) == VECSXP ? decode(r->arena, disassembly) : NULL;
  if (!code) return refuse(r, "an argument has no bytecode that can be read");
  Promise *promise = NEW(r->arena, Promise, 1);
  *promise =
      (Promise){.code = code, .scope = r->scope, .origin = r->b.origin, .made_at = ++r->clock};
  return (Value){VALUE_PROMISE, .promise = promise};
}

SEXP promised_symbol(const Promise *promise) {
  SEXP expression = VECTOR_ELT(promise->code->constants, 0);
  return TYPEOF(expression) == SYMSXP ? expression : NULL;
}

bool may_read(Reader *r, const Variable *variable) {
  for (const Displacement *d = r->displacement; d; d = d->outer) {
    if (d->proviso || variable->position >= d->variable_count || variable->changed_at <= d->since)
      continue;
    REFUSE(r, "a lazy argument reads `%s`, which changes before it is certain to be evaluated",
           symbol_text(variable->symbol));
    return false;
  }
  return true;
}

bool may_affect(Reader *r, const Variable *variable) {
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

static void evaluate_promise(Reader *r, Promise *promise) {
  Builder here = r->b;
  OpenLoop *current = r->loop, *loop = loop_to_precede(r, promise);
  Displacement displacement = {r->displacement, r->variables.count, INT_MAX, NULL};
  if (loop) {
    r->b = build_before(here.fn, loop->node);
    r->loop = loop->outer;
    displacement.since = loop->opened_at;
  }
  if (promise->block && !are_exclusive(promise->block, r->b.block) &&
      promise->forced_at < displacement.since)
    displacement.since = promise->forced_at;
  if (displacement.since != INT_MAX) r->displacement = &displacement;
  if (!promise->block) promise->forced_at = r->clock;
  r->b.origin = promise->origin;
  promise->value = activate(r, promise->code, promise->scope);
  promise->block = r->b.block;
  r->displacement = displacement.outer;
  r->loop = current;
  r->b = here;
}

Value force(Reader *r, Value value) {
  if (value.kind != VALUE_PROMISE) return value;
  Promise *promise = value.promise;
  if (r->is_dead) return data(r_nothing(r));
  if (!promise->block || !block_encloses(promise->block, r->b.block)) evaluate_promise(r, promise);
  return promise->value;
}
