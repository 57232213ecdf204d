// Finds variables and functions as R would, but forces a promise only when told to or when
// nobody could tell.
#include "bytecode/lookup.h"

#include <stdlib.h>
#include <string.h>

#include "bytecode/callback.h"
#include "bytecode/compat.h"
#include "bytecode/describe.h"

static bool calls_one_of(SEXP expression, const char *const *names) {
  if (TYPEOF(expression) != LANGSXP || TYPEOF(CAR(expression)) != SYMSXP) return false;
  for (; *names; names++)
    if (!strcmp(CHAR(PRINTNAME(CAR(expression))), *names)) return true;
  return false;
}

// Constants and arithmetic on them, function literals, and the lazy loading of packages.
static bool is_harmless(SEXP expression) {
  static const char *const whole[] = {"function", "lazyLoadDBfetch", NULL};
  static const char *const arithmetic[] = {"-", "+", "*", "/", "^", "(", "c", NULL};
  if (TYPEOF(expression) != LANGSXP) return TYPEOF(expression) != SYMSXP;
  if (!calls_one_of(expression, arithmetic)) return calls_one_of(expression, whole);
  for (SEXP cell = CDR(expression); cell != R_NilValue; cell = CDR(cell)) {
    SEXP operand = CAR(cell);
    bool is_number = TYPEOF(operand) == REALSXP && !ANY_ATTRIB(operand);
    if (!is_number && !(calls_one_of(operand, arithmetic) && is_harmless(operand))) return false;
  }
  return true;
}

int dot_number(SEXP symbol) {
  const char *name = CHAR(PRINTNAME(symbol));
  if (strncmp(name, "..", 2) != 0 || name[2 + strspn(name + 2, "0123456789")]) return 0;
  return (int)strtol(name + 2, NULL, 10);
}

SEXP dots_tags(SEXP environment) { return CALL_PACKAGE("dots_tags", environment); }

static Found find_dots(SEXP environment) {
  while (environment != R_EmptyEnv && !R_existsVarInFrame(environment, R_DotsSymbol))
    environment = R_ParentEnv(environment);
  if (environment == R_EmptyEnv) return (Found){.state = FOUND_NOTHING, .value = R_NilValue};
  return (Found){FOUND_VALUE, CALL_PACKAGE("dots_signature", environment), environment, false,
                 false};
}

static Binding peek_variable(SEXP environment, SEXP symbol) {
  if (!dot_number(symbol)) return peek_binding(environment, symbol);
  return R_existsVarInFrame(environment, R_DotsSymbol) ? peek_dot(environment, dot_number(symbol))
                                                       : (Binding){.state = BINDING_NONE};
}

static Found find(SEXP symbol, SEXP environment, SEXP frame, LookupMode mode, bool forces,
                  int depth);

// An argument that is just a variable of the caller can be read there.
static Found peek_promise(Binding promise, SEXP environment, SEXP frame, int depth) {
  enum { MAX_DEPTH = 32 };
  Found pending = {FOUND_PENDING, promise.value, environment, promise.environment == frame, false};
  if (TYPEOF(promise.value) != SYMSXP || depth == MAX_DEPTH) return pending;
  Found behind = find(promise.value, promise.environment, frame, LOOKUP_VARIABLE, false, depth + 1);
  if (behind.state != FOUND_VALUE || behind.environment == frame) return pending;
  return (Found){FOUND_VALUE, behind.value, environment, false, true};
}

static Found find(SEXP symbol, SEXP environment, SEXP frame, LookupMode mode, bool forces,
                  int depth) {
  for (; environment != R_EmptyEnv; environment = R_ParentEnv(environment)) {
    Binding binding = peek_variable(environment, symbol);
    if (binding.state == BINDING_NONE) continue;
    if (binding.state == BINDING_UNREADABLE) break;
    Found found = {FOUND_VALUE, binding.value, environment, false, false};
    if (binding.state == BINDING_PROMISE) {
      if (forces || is_harmless(binding.value))
        found.value = Rf_eval(symbol, environment);
      else
        found = peek_promise(binding, environment, frame, depth);
    }
    if (mode == LOOKUP_VARIABLE || found.state == FOUND_PENDING || Rf_isFunction(found.value))
      return found;
  }
  return (Found){.state = FOUND_NOTHING, .value = R_NilValue};
}

static Found find_missing(SEXP symbol, SEXP frame) {
  if (!R_existsVarInFrame(frame, symbol))
    return (Found){.state = FOUND_NOTHING, .value = R_NilValue};
  SEXP call = PROTECT(Rf_lang2(Rf_findFun(Rf_install("missing"), R_BaseEnv), symbol));
  SEXP answer = Rf_ScalarLogical(Rf_asLogical(Rf_eval(call, frame))); // one of R's two constants
  UNPROTECT(1);
  return (Found){FOUND_VALUE, answer, frame, false, false};
}

// Most names are base R's, at the far end of the search path, for which R keeps a cache.
static bool is_still_base_function(const Lookup *lookup, SEXP environment) {
  for (; environment != R_GlobalEnv; environment = R_ParentEnv(environment))
    if (environment == R_EmptyEnv || R_existsVarInFrame(environment, lookup->symbol)) return false;
  return Rf_findFun(lookup->symbol, R_GlobalEnv) == lookup->same;
}

Found look_up(const Lookup *lookup, SEXP frame, const Found *earlier) {
  if (lookup->mode == LOOKUP_MISSING) return find_missing(lookup->symbol, frame);
  SEXP start = lookup->from >= 0            ? R_ClosureEnv(earlier[lookup->from].value)
               : lookup->from == FROM_FRAME ? frame
                                            : R_ParentEnv(frame);
  if (lookup->mode == LOOKUP_DOTS) return find_dots(start);
  if (lookup->mode == LOOKUP_FUNCTION && lookup->in_base && is_still_base_function(lookup, start))
    return (Found){FOUND_VALUE, lookup->same, R_BaseEnv, false, false};
  return find(lookup->symbol, start, frame, lookup->mode, lookup->forces, 0);
}

static bool is_long(SEXP value) { return Rf_isNumeric(value) && XLENGTH(value) > MAX_LENGTH; }

void expect(Arena *arena, Lookup *lookup, Found found, SEXP frame, bool inlined) {
  lookup->state = found.state;
  lookup->in_frame = found.environment == frame;
  if (found.state == FOUND_PENDING) {
    if (found.is_default) lookup->same = arena_keep(arena, found.value);
  } else if (inlined) {
    lookup->same = arena_keep(arena, R_ClosureExpr(found.value));
    lookup->formals = arena_keep(arena, R_ClosureFormals(found.value));
    lookup->encloses_frame = R_ClosureEnv(found.value) == frame;
  } else if (found.state == FOUND_VALUE) {
    lookup->in_base = found.environment == R_BaseEnv || found.environment == R_BaseNamespace;
    lookup->type = describe_variable(arena, found.value, frame);
    lookup->is_long = is_long(found.value);
    if (lookup->in_base || Rf_isFunction(found.value) || lookup->mode >= LOOKUP_MISSING)
      lookup->same = arena_keep(arena, found.value);
  }
}

static bool is_same_code(SEXP a, SEXP b) {
  enum { EXACT_NUMBERS_AND_SAME_ENVIRONMENTS = 1 | 2 | 16 };
  return a == b || R_compute_identical(a, b, EXACT_NUMBERS_AND_SAME_ENVIRONMENTS);
}

bool is_as_expected(const Lookup *lookup, Found found, SEXP frame, const Found *all) {
  if (lookup->is_assigned && found.environment != all[lookup->same_binding_as].environment)
    return false;
  if (found.state != lookup->state || (found.environment == frame) != lookup->in_frame)
    return false;
  if (found.state == FOUND_PENDING) return found.is_default == (lookup->same != NULL);
  if (lookup->formals)
    return TYPEOF(found.value) == CLOSXP &&
           (R_ClosureEnv(found.value) == frame) == lookup->encloses_frame &&
           is_same_code(R_ClosureExpr(found.value), lookup->same) &&
           is_same_code(R_ClosureFormals(found.value), lookup->formals);
  if (lookup->same) return found.value == lookup->same;
  return found.state == FOUND_NOTHING || (is_long(found.value) == lookup->is_long &&
                                          is_described_by(found.value, lookup->type, frame));
}
