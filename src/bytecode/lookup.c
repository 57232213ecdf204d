// Finds variables and functions as R would, but forces a promise only when told to or when
// nobody could tell.
#include "bytecode/lookup.h"

#include <stdlib.h>
#include <string.h>

#include "bytecode/callback.h"
#include "bytecode/classed.h"
#include "bytecode/s3.h"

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

int position_named(SEXP symbol) {
  const char *name = symbol_text(symbol);
  return strncmp(name, "[[", 2) ? 0 : (int)strtol(name + 2, NULL, 10);
}

static Found found_nothing(void) { return (Found){.state = FOUND_NOTHING, .value = R_NilValue}; }

static Found found_value(SEXP value, SEXP environment) {
  return (Found){.state = FOUND_VALUE, .value = value, .environment = environment};
}

static Found find_dots(SEXP environment) {
  while (environment != R_EmptyEnv && !R_existsVarInFrame(environment, R_DotsSymbol))
    environment = R_ParentEnv(environment);
  if (environment == R_EmptyEnv) return found_nothing();
  if (!count_dots(environment)) return found_value(R_DotsSymbol, environment);
  return found_value(CALL_PACKAGE("dots_signature", environment), environment);
}

Binding peek_variable(SEXP environment, SEXP symbol) {
  if (!dot_number(symbol)) return peek_binding(environment, symbol);
  return R_existsVarInFrame(environment, R_DotsSymbol) ? peek_dot(environment, dot_number(symbol))
                                                       : (Binding){.state = BINDING_NONE};
}

typedef struct {
  const Lookup *lookup;
  SEXP frame, symbol;
  int depth; // how many promises, each of a lone variable, led from the lookup's symbol to this one
} Search;

static Found find(Search search, SEXP environment);

// An argument that is just a variable of the caller can be read there, unless the region may
// change it first.
static Found peek_promise(Search search, Binding promise, SEXP environment) {
  enum { MAX_DEPTH = 32 };
  const Targets *targets = search.lookup->targets;
  Found pending = {FOUND_PENDING, promise.value, environment,
                   .is_default = promise.environment == search.frame};
  if (TYPEOF(promise.value) != SYMSXP || search.depth == MAX_DEPTH ||
      (targets && has_symbol(&targets->enclosing, promise.value)))
    return pending;
  Found behind = find((Search){search.lookup, search.frame, promise.value, search.depth + 1},
                      promise.environment);
  if (behind.state == FOUND_NOTHING && !pending.is_default) return behind;
  if (behind.state != FOUND_VALUE || behind.environment == search.frame) return pending;
  return (Found){FOUND_VALUE, behind.value, environment, .is_peeked = true};
}

static bool may_force(Search search, Binding promise, SEXP environment) {
  const Lookup *lookup = search.lookup;
  Forcing needed = promise.environment == search.frame ? FORCES_ALL : FORCES_GIVEN;
  if (search.depth > 0 || lookup->forces < needed) return false;
  return !lookup->may_be_missing ||
         peek_promise(search, promise, environment).state != FOUND_NOTHING;
}

static bool wants_function(Search search) {
  return search.lookup->mode == LOOKUP_FUNCTION && search.depth == 0;
}

// A default or a closure would stop at a variable that the region is about to add to the frame.
static bool will_be_bound(Search search, SEXP environment) {
  const Lookup *lookup = search.lookup;
  return environment == search.frame && (search.depth > 0 || lookup->from != FROM_FRAME) &&
         !wants_function(search) && lookup->targets &&
         has_symbol(&lookup->targets->local, search.symbol);
}

static Found find(Search search, SEXP environment) {
  for (; environment != R_EmptyEnv; environment = R_ParentEnv(environment)) {
    Binding binding = peek_variable(environment, search.symbol);
    if (binding.state == BINDING_NONE && !will_be_bound(search, environment)) continue;
    if (binding.state == BINDING_NONE || binding.state == BINDING_UNREADABLE) break;
    Found found = found_value(binding.value, environment);
    if (binding.state == BINDING_PROMISE) {
      if (may_force(search, binding, environment) || is_harmless(binding.value))
        found.value = Rf_eval(search.symbol, environment);
      else
        found = peek_promise(search, binding, environment);
    }
    if (!wants_function(search) || found.state != FOUND_VALUE || Rf_isFunction(found.value))
      return found;
  }
  return found_nothing();
}

static Found find_missing(SEXP symbol, SEXP frame) {
  if (!R_existsVarInFrame(frame, symbol)) return found_nothing();
  SEXP call = PROTECT(Rf_lang2(Rf_findFun(Rf_install("missing"), R_BaseEnv), symbol));
  SEXP answer = Rf_ScalarLogical(Rf_asLogical(Rf_eval(call, frame))); // one of R's two constants
  UNPROTECT(1);
  return found_value(answer, frame);
}

static Found find_field(SEXP object, SEXP name) {
  const int k = TYPEOF(object) == VECSXP ? position_named(name) : 0;
  if (k > 0 && k <= XLENGTH(object)) return found_value(VECTOR_ELT(object, k - 1), R_EmptyEnv);
  if (TYPEOF(object) != ENVSXP) return found_value(member(object, symbol_text(name)), R_EmptyEnv);
  Binding binding = peek_binding(object, name);
  return binding.state == BINDING_VALUE ? found_value(binding.value, object) : found_nothing();
}

// R copies no long vector for this.
static Found find_unclassed(SEXP object) {
  SEXP plain = Rf_eval(PROTECT(Rf_lang2(Rf_install("unclass"), object)), R_BaseEnv);
  UNPROTECT(1);
  return found_value(plain, R_EmptyEnv);
}

// attr() would go on to match a part of the name. A slot that is NULL holds a symbol.
static Found find_attribute(SEXP object, SEXP name) {
  SEXP value = Rf_getAttrib(object, name);
  return value == R_NilValue || TYPEOF(value) == SYMSXP ? found_nothing()
                                                        : found_value(value, R_EmptyEnv);
}

// Loading the package is like forcing a promise.
static Found find_export(const Lookup *lookup) {
  SEXP function = CALL_PACKAGE("find_export", lookup->package, lookup->symbol,
                               Rf_ScalarLogical(lookup->forces != FORCES_NONE));
  return function == R_NilValue ? found_nothing() : found_value(function, R_EmptyEnv);
}

// Most names are base R's, at the far end of the search path, for which R keeps a cache.
static bool is_still_base_function(const Lookup *lookup, SEXP environment) {
  for (; environment != R_BaseNamespace; environment = R_ParentEnv(environment)) {
    if (environment == R_EmptyEnv || R_existsVarInFrame(environment, lookup->symbol)) return false;
    if (environment == R_GlobalEnv) break;
  }
  return Rf_findFun(lookup->symbol, environment) == lookup->same;
}

SEXP formula_environment(SEXP value) {
  if (TYPEOF(value) != LANGSXP || count_attributes(value) != 2 || !Rf_inherits(value, "formula") ||
      Rf_length(Rf_getAttrib(value, R_ClassSymbol)) != 1)
    return NULL;
  SEXP environment = Rf_getAttrib(value, Rf_install(".Environment"));
  return TYPEOF(environment) == ENVSXP ? environment : NULL;
}

static SEXP environment_of(SEXP value) {
  return TYPEOF(value) == CLOSXP ? R_ClosureEnv(value) : formula_environment(value);
}

Found look_up(const Lookup *lookup, SEXP frame, const Found *earlier) {
  if (lookup->mode == LOOKUP_MISSING) return find_missing(lookup->symbol, frame);
  if (lookup->mode == LOOKUP_EXPORT) return find_export(lookup);
  if (lookup->mode == LOOKUP_CLASSES)
    return found_value(classes_key(earlier[lookup->from].value), R_EmptyEnv);
  if (lookup->mode == LOOKUP_UNCLASSED) return find_unclassed(earlier[lookup->from].value);
  if (lookup->mode == LOOKUP_ATTRIBUTE)
    return find_attribute(earlier[lookup->from].value, lookup->symbol);
  if (lookup->from >= 0 && !environment_of(earlier[lookup->from].value))
    return find_field(earlier[lookup->from].value, lookup->symbol);
  SEXP start = lookup->from >= 0            ? environment_of(earlier[lookup->from].value)
               : lookup->from == FROM_FRAME ? frame
               : lookup->from == FROM_BASE  ? R_BaseNamespace
                                            : R_ParentEnv(frame);
  if (lookup->mode == LOOKUP_DOTS) return find_dots(start);
  if (lookup->mode == LOOKUP_REGISTERED)
    return find_registered(lookup->symbol, lookup->package, start);
  if (lookup->mode == LOOKUP_FUNCTION && lookup->in_base && is_still_base_function(lookup, start))
    return found_value(lookup->same, R_BaseEnv);
  return find((Search){lookup, frame, lookup->symbol, 0}, start);
}

static bool is_long(SEXP value) { return Rf_isNumeric(value) && XLENGTH(value) > MAX_LENGTH; }

// R keeps one copy of each signature, so their addresses stand for them.
static uintptr_t sum_of_methods(SEXP generic) {
  if (TYPEOF(generic) != CLOSXP || !Rf_isS4(generic)) return 0;
  SEXP table = member(R_ClosureEnv(generic), ".MTable");
  if (TYPEOF(table) != ENVSXP) return 0;
  SEXP signatures = PROTECT(R_lsInternal3(table, TRUE, FALSE));
  uintptr_t sum = 0;
  for (int i = 0; i < LENGTH(signatures); i++) {
    const char *signature = CHAR(STRING_ELT(signatures, i));
    sum += (uintptr_t)(strncmp(signature, "ANY", 3) ? STRING_ELT(signatures, i)
                                                    : member(table, signature));
  }
  UNPROTECT(1);
  return sum;
}

void expect(Arena *arena, Lookup *lookup, Found found, SEXP frame) {
  lookup->state = found.state;
  lookup->in_frame = found.environment == frame;
  if (found.is_default) lookup->same = arena_keep(arena, found.value);
  if (found.state != FOUND_VALUE) return;
  lookup->in_base = found.environment == R_BaseEnv || found.environment == R_BaseNamespace;
  lookup->type = describe_variable(arena, found.value, frame);
  lookup->seal = lookup->type.variety == VARIETY_SEALED ? seal_of(found.value) : SEAL_NONE;
  lookup->methods = sum_of_methods(found.value);
  lookup->is_long = is_long(found.value);
  lookup->is_formula = formula_environment(found.value) != NULL;
  if (lookup->is_formula) { // without its attributes, which would keep a frame alive
    lookup->same = arena_keep(arena, Rf_lcons(CAR(found.value), CDR(found.value)));
    lookup->encloses_frame = formula_environment(found.value) == frame;
    return;
  }
  bool is_answer = lookup->mode == LOOKUP_MISSING || lookup->mode == LOOKUP_DOTS ||
                   lookup->mode == LOOKUP_CLASSES;
  if (lookup->in_base || Rf_isFunction(found.value) || is_answer)
    lookup->same = arena_keep(arena, found.value);
  else if (lookup->type.text && *lookup->type.text)
    lookup->type.input = NEW(arena, StringInput, 1);
}

void expect_code(Arena *arena, Lookup *lookup, Found found, SEXP frame) {
  lookup->state = found.state;
  lookup->in_frame = found.environment == frame;
  lookup->same = arena_keep(arena, R_ClosureExpr(found.value));
  lookup->formals = arena_keep(arena, R_ClosureFormals(found.value));
  lookup->encloses_frame = R_ClosureEnv(found.value) == frame;
  lookup->same_home_as = -1;
}

bool is_same_code(SEXP a, SEXP b) {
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
           (lookup->same_home_as < 0 ||
            R_ClosureEnv(found.value) == R_ClosureEnv(all[lookup->same_home_as].value)) &&
           is_same_code(R_ClosureExpr(found.value), lookup->same) &&
           is_same_code(R_ClosureFormals(found.value), lookup->formals);
  if (lookup->is_formula)
    return formula_environment(found.value) &&
           (formula_environment(found.value) == frame) == lookup->encloses_frame &&
           is_same_code(CDR(found.value), CDR(lookup->same));
  if (lookup->same)
    return found.value == lookup->same && sum_of_methods(found.value) == lookup->methods;
  if (lookup->seal) return seal_of(found.value) == lookup->seal;
  if (lookup->is_any_list) return TYPEOF(found.value) == VECSXP;
  return found.state == FOUND_NOTHING || (is_long(found.value) == lookup->is_long &&
                                          is_described_by(found.value, lookup->type, frame));
}

static bool mentions_within(SEXP code, SEXP environment, const Symbols *symbols, int calls_left) {
  for (; TYPEOF(code) == LANGSXP || TYPEOF(code) == LISTSXP; code = CDR(code))
    if (mentions_within(CAR(code), environment, symbols, calls_left)) return true;
  if (TYPEOF(code) != SYMSXP || code == R_MissingArg) return false;
  if (has_symbol(symbols, code)) return true;
  if (!calls_left) return false;
  Found found = look_up(&(Lookup){.from = FROM_FRAME, .symbol = code}, environment, NULL);
  if (found.state == FOUND_PENDING)
    return mentions_within(found.value, peek_variable(found.environment, code).environment, symbols,
                           calls_left - 1);
  if (TYPEOF(found.value) == ENVSXP) return true; // its methods may name anything
  return TYPEOF(found.value) == CLOSXP && !R_IsNamespaceEnv(R_ClosureEnv(found.value)) &&
         mentions_within(R_ClosureExpr(found.value), R_ClosureEnv(found.value), symbols,
                         calls_left - 1);
}

bool mentions(SEXP code, SEXP environment, const Symbols *symbols) {
  enum { MAX_CALLS = 4 };
  return symbols->count && mentions_within(code, environment, symbols, MAX_CALLS);
}
