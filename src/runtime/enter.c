// A saved function holds only its state. Its guarded body is made on the first call, and kept in a
// cache that is not saved.
#include "runtime/enter.h"

#include "bytecode/callback.h"
#include "bytecode/lookup.h"
#include "runtime/handle.h"
#include "runtime/pace.h"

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
  static SEXP guarded_symbol, since_symbol;
  SEXP state = CADR(arguments), cache = PROTECT(ffi_cache(state)),
       guarded = quick_member(cache, &guarded_symbol, "guarded");
  if (guarded == R_NilValue) guarded = CALL_PACKAGE("guard_function", state, frame);
  PROTECT(guarded);
  SEXP in_r_since = quick_member(cache, &since_symbol, "in_r_since"); // NULL in a function literal
  if (in_r_since != R_NilValue) {
    REAL(in_r_since)[0] = 0;
    ledger.entries++;
  }
  SEXP value = Rf_eval(guarded, frame);
  UNPROTECT(2);
  return value;
}

enum { DEFERRED_RECIPE, DEFERRED_BYTECODE, DEFERRED_PARTS };

SEXP ffi_new_deferred(SEXP recipe) {
  SEXP deferred = PROTECT(Rf_allocVector(VECSXP, DEFERRED_PARTS));
  SET_VECTOR_ELT(deferred, DEFERRED_RECIPE, recipe);
  SEXP handle = owning_pointer(deferred, deferred);
  UNPROTECT(1);
  return handle;
}

SEXP ffi_run_deferred(SEXP call, SEXP op, SEXP arguments, SEXP frame) {
  (void)call, (void)op;
  SEXP deferred = R_ExternalPtrAddr(CADR(arguments));
  if (!deferred) return Rf_eval(VECTOR_ELT(CADDR(arguments), 0), frame); // saved and loaded
  if (VECTOR_ELT(deferred, DEFERRED_BYTECODE) == R_NilValue) {
    SEXP recipe = VECTOR_ELT(deferred, DEFERRED_RECIPE);
    SET_VECTOR_ELT(deferred, DEFERRED_BYTECODE, CALL_PACKAGE("compile_deferred", recipe, frame));
    ledger.prospects++;
  }
  return Rf_eval(VECTOR_ELT(deferred, DEFERRED_BYTECODE), frame);
}

SEXP ffi_peek(SEXP symbol, SEXP environment, SEXP as_function) {
  Lookup lookup = {.mode = Rf_asLogical(as_function) ? LOOKUP_FUNCTION : LOOKUP_VARIABLE,
                   .from = FROM_FRAME,
                   .symbol = symbol};
  Found found = look_up(&lookup, environment, NULL);
  return found.state == FOUND_VALUE ? found.value : R_NilValue;
}
