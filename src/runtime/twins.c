// Swaps a helper for its guarded twin at each call, and disguises the twin's code (R/twins.R).
//
// Twins are found by the identity of the body, which closures from one factory share. No closure is
// kept, since it would keep its environment.
#include "runtime/twins.h"

#include <string.h>

#include "bytecode/callback.h"
#include "bytecode/lookup.h"
#include "ir/arena.h"
#include "runtime/budget.h"
#include "runtime/handle.h"

enum { MAX_TWINS = 128 }; // further helpers run as they are

static const double PER_TWIN = 0.2; // in the units of the budget

typedef struct {
  SEXP body, formals;
  SEXP bytecode; // or R's NULL if the helper is left alone
} Twin;

typedef struct {
  Arena *arena;
  Budget *budget;
  Twin at[MAX_TWINS];
  int count;
} Twins;

SEXP ffi_new_twins(SEXP report) {
  Arena *arena = arena_new();
  PROTECT(arena->owner);
  Twins *twins = NEW(arena, Twins, 1);
  twins->arena = arena;
  twins->budget = budget_of(arena_keep(arena, report));
  SEXP handle = owning_pointer(twins, arena->owner);
  UNPROTECT(1);
  return handle;
}

SEXP ffi_body_of(SEXP closure) { return R_ClosureBody(closure); }

SEXP ffi_promise_in(SEXP bytecode) {
  SEXP constants = TYPEOF(bytecode) == BCODESXP ? CDR(bytecode) : R_NilValue;
  for (int i = 0; i < Rf_length(constants); i++)
    if (TYPEOF(VECTOR_ELT(constants, i)) == BCODESXP) return VECTOR_ELT(constants, i);
  return R_NilValue;
}

// What R makes a closure from is a list of formals, bytecode and a source reference.
SEXP ffi_literal_in(SEXP bytecode, SEXP literal) {
  R_CheckStack();
  SEXP constants = TYPEOF(bytecode) == BCODESXP ? CDR(bytecode) : R_NilValue, found = R_NilValue;
  for (int i = 0; i < Rf_length(constants) && found == R_NilValue; i++) {
    SEXP parts = VECTOR_ELT(constants, i);
    bool is_closure =
        TYPEOF(parts) == VECSXP && XLENGTH(parts) > 1 && TYPEOF(VECTOR_ELT(parts, 1)) == BCODESXP;
    if (!is_closure)
      found = ffi_literal_in(parts, literal);
    else if (is_same_code(R_BytecodeExpr(VECTOR_ELT(parts, 1)), CADDR(literal)) &&
             is_same_code(VECTOR_ELT(parts, 0), CADR(literal)))
      found = VECTOR_ELT(parts, 1);
  }
  return found;
}

static SEXP guarded_bytecode(Twins *twins, SEXP closure) {
  SEXP body = R_ClosureExpr(closure), formals = R_ClosureFormals(closure);
  for (int i = 0; i < twins->count; i++)
    if (twins->at[i].body == body && twins->at[i].formals == formals) return twins->at[i].bytecode;
  if (twins->count == MAX_TWINS) return R_NilValue;
  Twin twin = {arena_keep(twins->arena, body), arena_keep(twins->arena, formals), NULL};
  twin.bytecode =
      arena_keep(twins->arena, CALL_PACKAGE("guard_helper", twins->budget->report, closure));
  if (twins->count < MAX_TWINS) twins->at[twins->count++] = twin; // a note's handler may add some
  return twin.bytecode;
}

static SEXP with_body(SEXP closure, SEXP body) {
#if R_VERSION >= R_Version(4, 5, 0)
  SEXP twin = PROTECT(R_mkClosure(R_ClosureFormals(closure), body, R_ClosureEnv(closure)));
  SHALLOW_DUPLICATE_ATTRIB(twin, closure);
#else
  SEXP twin = PROTECT(Rf_shallow_duplicate(closure));
  SET_BODY(twin, body);
#endif
  UNPROTECT(1);
  return twin;
}

static SEXP twin_of(SEXP handle, SEXP object) {
  Twins *twins = R_ExternalPtrAddr(handle); // NULL after being saved and loaded
  if (!twins || TYPEOF(object) != CLOSXP) return object;
  twins->budget->balance -= PER_TWIN;
  SEXP bytecode = guarded_bytecode(twins, PROTECT(object));
  SEXP twin = bytecode == R_NilValue ? object : with_body(object, bytecode);
  UNPROTECT(1);
  return twin;
}

SEXP ffi_twin(SEXP twins, SEXP object, SEXP name) {
  bool names_function = Rf_isSymbol(object) || (Rf_isString(object) && XLENGTH(object) == 1);
  if (Rf_isFunction(object)) return twin_of(twins, object);
  return names_function || VECTOR_ELT(name, 0) == R_NilValue ? object : VECTOR_ELT(name, 0);
}

SEXP ffi_callee(SEXP call, SEXP op, SEXP arguments, SEXP frame) {
  (void)call, (void)op;
  return twin_of(CADR(arguments), Rf_findFun(VECTOR_ELT(CADDR(arguments), 0), frame));
}

// Undoes with_aliases() of R/aliases.R in bytecode's constants, which hold all its names and calls.
static SEXP without_aliases(SEXP object) {
  static const char prefix[] = "*alias*";
  R_CheckStack();
  if (TYPEOF(object) == SYMSXP && !strncmp(symbol_text(object), prefix, strlen(prefix)))
    return Rf_install(symbol_text(object) + strlen(prefix));
  if (TYPEOF(object) == BCODESXP) without_aliases(CDR(object));
  for (R_xlen_t i = 0; TYPEOF(object) == VECSXP && i < XLENGTH(object); i++)
    SET_VECTOR_ELT(object, i, without_aliases(VECTOR_ELT(object, i)));
  for (SEXP cell = object; TYPEOF(cell) == LANGSXP || TYPEOF(cell) == LISTSXP; cell = CDR(cell))
    SETCAR(cell, without_aliases(CAR(cell)));
  return object;
}

SEXP ffi_undisguise(SEXP code) {
  if (TYPEOF(code) == BCODESXP) without_aliases(code);
  if (TYPEOF(code) != LANGSXP) return R_NilValue;
  R_CheckStack();
  for (SEXP cell = code; cell != R_NilValue; cell = CDR(cell))
    if (TYPEOF(CAR(cell)) == LANGSXP) ffi_undisguise(CAR(cell));
  SEXP shown = PROTECT(Rf_getAttrib(code, Rf_install("gpucompile_shown")));
  if (shown != R_NilValue) {
    SETCAR(code, CAR(shown));
    SETCDR(code, CDR(shown));
    SHALLOW_DUPLICATE_ATTRIB(code, shown);
  }
  UNPROTECT(1);
  return R_NilValue;
}
