// The way into a compiled function, and what R's side of it needs from C.
#include "bytecode/callback.h"
#include "bytecode/compat.h"
#include "bytecode/lookup.h"
#include "runtime/guard.h"

// Saving a weak reference saves nothing of its value, so a loaded function starts afresh.
SEXP ffi_cache(SEXP state) {
  SEXP reference = member(state, "cache");
  if (TYPEOF(reference) == WEAKREFSXP && R_WeakRefKey(reference) == state)
    return R_WeakRefValue(reference);
  SEXP cache = PROTECT(R_NewEnv(R_EmptyEnv, FALSE, 0));
  Rf_defineVar(Rf_install("cache"), PROTECT(R_MakeWeakRef(state, cache, R_NilValue, FALSE)), state);
  UNPROTECT(2);
  return cache;
}

SEXP ffi_enter(SEXP call, SEXP op, SEXP arguments, SEXP frame) {
  (void)call, (void)op;
  SEXP state = CADR(arguments), cache = PROTECT(ffi_cache(state)),
       guarded = member(cache, "guarded");
  if (guarded == R_NilValue) guarded = CALL_PACKAGE("guard_function", state, frame);
  SEXP in_r_since = member(cache, "in_r_since"); // a function inside another has none
  if (in_r_since != R_NilValue) REAL(in_r_since)[0] = 0;
  SEXP value = Rf_eval(R_ClosureBody(PROTECT(guarded)), frame);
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
