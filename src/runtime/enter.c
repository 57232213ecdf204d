// A saved function holds only its state. The block of its body is made on the first call, in a
// cache that is not saved.
#include "runtime/enter.h"

#include "bytecode/callback.h"
#include "bytecode/lookup.h"
#include "runtime/body.h"
#include "runtime/job.h"

// These are read on every call, when finding the symbol would take longer than the rest.
static SEXP quick_member(SEXP environment, SEXP *symbol, const char *name) {
  if (!*symbol) *symbol = Rf_install(name);
  return R_existsVarInFrame(environment, *symbol) ? Rf_eval(*symbol, environment) : R_NilValue;
}

// Saving a weak reference saves nothing of its value, so a loaded function starts afresh.
SEXP ffi_cache(SEXP state) {
  static SEXP cache_symbol;
  SEXP reference = quick_member(state, &cache_symbol, "cache");
  if (TYPEOF(reference) == WEAKREFSXP && R_WeakRefKey(reference) == state)
    return R_WeakRefValue(reference);
  SEXP cache = PROTECT(R_NewEnv(R_EmptyEnv, FALSE, 0));
  Rf_defineVar(cache_symbol, PROTECT(R_MakeWeakRef(state, cache, R_NilValue, FALSE)), state);
  UNPROTECT(2);
  return cache;
}

SEXP ffi_enter(SEXP call, SEXP op, SEXP arguments, SEXP frame) {
  (void)call, (void)op;
  static SEXP guarded_symbol;
  SEXP state = CADR(arguments), cache = PROTECT(ffi_cache(state)),
       guarded = quick_member(cache, &guarded_symbol, "guarded");
  if (guarded == R_NilValue) {
    check_limits(); // R looks only every 50 ms, so this leaves the next look for after compiling
    guarded = CALL_PACKAGE("guard_function", state, frame);
  }
  PROTECT(guarded);
  SEXP value = TYPEOF(guarded) == EXTPTRSXP ? run_compiled(R_ExternalPtrAddr(guarded), frame)
                                            : Rf_eval(VECTOR_ELT(guarded, 0), frame);
  UNPROTECT(2);
  return value;
}

SEXP ffi_peek(SEXP symbol, SEXP environment, SEXP as_function) {
  Lookup lookup = {.mode = Rf_asLogical(as_function) ? LOOKUP_FUNCTION : LOOKUP_VARIABLE,
                   .from = FROM_FRAME,
                   .symbol = symbol};
  Found found = look_up(&lookup, environment, NULL);
  return found.state == FOUND_VALUE ? found.value : R_NilValue;
}
