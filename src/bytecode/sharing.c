// Decides which calls are shared: those of the vocabulary's definitions that ask for it, and those
// of a user's function once its copies in loops have grown large.
#include "bytecode/reader.h"

// Each function that turns out to be a misfit costs a reading.
enum { MOST_READINGS = 8 };

// How much of a function has been inlined in this reading. Code that is probed is read twice, so
// calls within probes are counted apart.
typedef struct {
  int calls[2], repeated_size[2];
} Tally;

static Callee *callee_for(Reader *r, const Function *function) {
  Sharing *sharing = r->source->sharing;
  const uint64_t key = address_key(function->code->disassembly);
  Callee *callee = map_get(&sharing->by_code, key);
  if (callee) return callee;
  callee = NEW(r->arena, Callee, 1);
  const bool is_shared = function->is_shared || (sharing->is_eager && !r->scope->is_vocabulary);
  *callee = (Callee){is_shared ? SHARED : INLINED_SO_FAR, sharing->callees.count};
  PUSH(r->arena, sharing->callees, callee);
  map_put(r->arena, &sharing->by_code, key, callee);
  return callee;
}

static bool takes_dots(const Function *function) {
  for (SEXP formal = function->formals; formal != R_NilValue; formal = CDR(formal))
    if (TAG(formal) == R_DotsSymbol) return true;
  return false;
}

// Outside loops a user's function may force R's promises, and must do so in R's order.
static bool is_candidate(const Reader *r, const Call *call) {
  const Function *function = call->function;
  if (!r->source->sharing || r->source->sharing->readings > MOST_READINGS) return false;
  if (function->scope->is_vocabulary) return function->is_shared;
  return is_in_loop(r) && !r->b.fn->awaits_promise && !call->is_unused && !takes_dots(function);
}

// Sizes are in sixteenths of an instruction of the user's (see `size` in Reader).
static void count_copy(Reader *r, Callee *callee, int size) {
  enum { SMALL = 16 * 40, MOST_REPEATED = 16 * 1500 };
  Tally *tally = map_get(&r->tallies, address_key(callee));
  if (!tally) map_put(r->arena, &r->tallies, address_key(callee), tally = NEW(r->arena, Tally, 1));
  const bool side = is_probing(r);
  if (tally->calls[side]++ && size > SMALL) tally->repeated_size[side] += size;
  if (tally->repeated_size[side] <= MOST_REPEATED) return;
  callee->treatment = SHARED;
  r->source->sharing->came_late = true;
}

Value inline_or_share(Reader *r, const Call *call) {
  Callee *callee = is_candidate(r, call) ? callee_for(r, call->function) : NULL;
  const Call *matched = callee && callee->treatment == SHARED ? match_call(r, call) : NULL;
  if (matched) return invoke(r, call->function, matched, callee);
  const int size = r->size;
  const Scope *scope;
  Value result = inline_call(r, call, &scope);
  if (callee && callee->treatment == INLINED_SO_FAR && scope && !scope->looks_unshareable)
    count_copy(r, callee, r->size - size);
  return result;
}

// What follows in an outdated reading is not to be trusted.
Value give_up_sharing(Reader *r, Callee *callee) {
  if (!r->source->sharing->is_outdated) callee->treatment = INLINED_ALWAYS;
  r->source->sharing->is_outdated = true;
  return refuse(r, "a function cannot be shared");
}

bool revise_sharing(Sharing *sharing, Nodes misfits) {
  for (int i = 0; i < misfits.count; i++)
    sharing->callees.at[misfits.at[i]->which]->treatment = INLINED_ALWAYS;
  return misfits.count || (sharing->came_late && sharing->readings == 1);
}
