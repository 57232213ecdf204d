// Swaps a helper for its guarded twin at each call, and disguises the twin's code (R/twins.R).
//
// Twins are found by the identity of the body, which closures from one factory share. No closure is
// kept, since it would keep its environment.
#include "runtime/twins.h"

#include <string.h>

#include "bytecode/callback.h"
#include "bytecode/lookup.h"
#include "ir/arena.h"
#include "runtime/handle.h"

enum { MAX_TWINS = 128 }; // further helpers run as they are

static const double PER_TWIN = 0.2, PER_DISPATCH = 3; // in the units of the budget

typedef struct {
  SEXP body, formals;
  bool is_method;
  SEXP bytecode; // or R's NULL if the helper is left alone
  Gauge gauge;   // of a method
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

// NULL if the closure is to be called as it is.
static Twin *find_twin(Twins *twins, SEXP closure, bool is_method) {
  SEXP body = R_ClosureExpr(closure), formals = R_ClosureFormals(closure);
  twins->budget->balance -= PER_TWIN;
  for (Twin *twin = twins->at; twin < twins->at + twins->count; twin++)
    if (twin->body == body && twin->formals == formals && twin->is_method == is_method)
      return twin->bytecode == R_NilValue ? NULL : twin;
  if (twins->count == MAX_TWINS) return NULL;
  Twin twin = {arena_keep(twins->arena, body), arena_keep(twins->arena, formals),
               .is_method = is_method};
  twin.bytecode = arena_keep(twins->arena, CALL_PACKAGE(is_method ? "guard_method" : "guard_helper",
                                                        twins->budget->report, closure));
  if (twins->count == MAX_TWINS) return NULL; // a note's handler may have added some
  twins->at[twins->count++] = twin;
  return twin.bytecode == R_NilValue ? NULL : &twins->at[twins->count - 1];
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
  const Twin *twin = find_twin(twins, PROTECT(object), false);
  SEXP callee = twin ? with_body(object, twin->bytecode) : object;
  UNPROTECT(1);
  return callee;
}

Budget *budget_of_twins(SEXP handle) {
  const Twins *twins = R_ExternalPtrAddr(handle);
  return twins ? twins->budget : NULL;
}

// The generic's frame stands in for the method's, which has much the same variables.
SEXP twin_of_method(SEXP handle, SEXP method, SEXP frame) {
  const double least_work = 30; // several times what it takes to lead R to a twin
  Twins *twins = R_ExternalPtrAddr(handle);
  if (TYPEOF(method) != CLOSXP) return method;
  Budget *budget = twins->budget;
  budget->balance -= PER_DISPATCH;
  Twin *twin = find_twin(twins, method, true);
  if (!twin || (budget->is_paced &&
                is_surely_below(twins->arena, &twin->gauge, twin->body, least_work, frame)))
    return method;
  return with_body(method, twin->bytecode);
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
