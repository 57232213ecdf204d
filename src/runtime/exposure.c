// Proves that code is discreet: it reads a frame only through the names in it, and keeps no hold on
// the frame. Whatever is unknown is taken not to be.
//
// The walk runs none of the code. It follows each name to what it means now: into the bodies of
// helpers, the expressions of promises and the classes of objects. It ends at R's own functions,
// which must be among the `discreet_functions` of R/liveness.R, with no method but R's behind them.
// All of that can change from call to call, so no answer is kept.
#include "runtime/exposure.h"

#include <string.h>

#include "bytecode/callback.h"
#include "ir/map.h"
#include "runtime/habits.h"

enum { MAX_STEPS = 20000 }; // past which code or data are too large to prove anything of

// A walk comes before each run of a region, so what never changes is looked up once in a session.
static struct {
  SEXP structure, set_class, set_old_class, set_attr, export, function, c, default_of, field,
      set_field, superassign, assign, equals, for_loop, expr, finally, tilde;
} words;

// One of the `discreet_functions`.
typedef struct {
  Lookup lookup; // which is quick if it is still base R's
  bool applies;  // it calls the functions that it is given
} Listed;

static struct {
  Arena *arena;
  SEXP names;
  Map known;
} listed;

typedef struct {
  Arena *scratch;
  Region *region;
  SEXP frame;
  bool guards_inputs;  // `<<-` must leave alone what the region has read
  bool guards_outputs; // and nothing may draw, or name what it assigns
  Symbols visited;     // closures, and the code of promises
  Symbols environments;
  Symbols statements; // the region's own, as they are marked
  Symbols fits, used; // variables that are given a fitted model, and that are used as a whole
  int steps;
} Walk;

// One function's code.
typedef struct {
  Walk *walk;
  SEXP environment;
  bool is_trusted; // a package's handler, in which only the user's own functions are suspect
  Symbols formals, assigned, closures; // so far in its text
} Scope;

static bool is_discreet_code(Scope *scope, SEXP code);
static bool is_discreet_value(Scope *scope, SEXP name, SEXP value);
static bool are_discreet_statements(Scope *scope, SEXP cells);

static bool calls(SEXP code, SEXP word) { return TYPEOF(code) == LANGSXP && CAR(code) == word; }

static Found peek(SEXP symbol, SEXP environment, LookupMode mode) {
  return look_up(&(Lookup){.mode = mode, .from = FROM_FRAME, .symbol = symbol}, environment, NULL);
}

static bool are_discreet(Scope *scope, SEXP cells) {
  for (; cells != R_NilValue; cells = CDR(cells))
    if (!is_discreet_code(scope, CAR(cells))) return false;
  return true;
}

// Functions

static bool is_discreet_body(Scope *scope, SEXP formals, SEXP body) {
  int outer_count = scope->formals.count;
  for (SEXP formal = formals; formal != R_NilValue; formal = CDR(formal))
    PUSH(scope->walk->scratch, scope->formals, TAG(formal));
  bool is_discreet = are_discreet(scope, formals) && is_discreet_code(scope, body);
  scope->formals.count = outer_count;
  return is_discreet;
}

static bool is_users(const Walk *walk, SEXP closure) {
  SEXP top = top_environment(R_ClosureEnv(closure));
  return top == R_GlobalEnv || top == top_environment(walk->frame);
}

static bool is_discreet_closure(const Scope *caller, SEXP closure) {
  Walk *walk = caller->walk;
  if (!add_symbol(walk->scratch, &walk->visited, closure)) return true;
  if (Rf_inherits(closure, "gpuFunction"))
    closure = arena_keep(walk->scratch, CALL_PACKAGE("original_function", closure));
  Scope scope = {walk, R_ClosureEnv(closure),
                 .is_trusted = caller->is_trusted && !is_users(walk, closure)};
  if (scope.is_trusted && R_IsNamespaceEnv(scope.environment)) return true;
  if (!scope.is_trusted) add_symbol(walk->scratch, &walk->environments, scope.environment);
  return is_discreet_body(&scope, R_ClosureFormals(closure), R_ClosureExpr(closure));
}

// NULL unless `function` is the one of R's that is listed under that name.
static const Listed *as_listed(SEXP name, SEXP function) {
  Listed *entry = map_get(&listed.known, address_key(name));
  if (entry && entry->lookup.same == function) return entry;
  if (!R_existsVarInFrame(listed.names, name) || !is_own_function(name, function)) return NULL;
  entry = NEW(listed.arena, Listed, 1);
  entry->lookup = (Lookup){.mode = LOOKUP_FUNCTION,
                           .from = FROM_FRAME,
                           .symbol = name,
                           .in_base = R_existsVarInFrame(R_BaseEnv, name),
                           .same = arena_keep(listed.arena, function)};
  entry->applies = Rf_asLogical(Rf_eval(name, listed.names));
  map_put(listed.arena, &listed.known, address_key(name), entry);
  return entry;
}

static Found peek_function(SEXP name, SEXP environment) {
  const Listed *entry = map_get(&listed.known, address_key(name));
  return entry ? look_up(&entry->lookup, environment, NULL)
               : peek(name, environment, LOOKUP_FUNCTION);
}

// The methods of a class can be looked for only where the call shows which class it is.
static bool gives_class(SEXP name) {
  return name == words.structure || name == words.set_class || name == words.set_old_class ||
         name == words.set_attr;
}

static bool uses_stream(SEXP name) {
  return habit_of(name) == HABIT_DRAWS || !strncmp(symbol_text(name), "sample", 6) ||
         name == Rf_install("set.seed");
}

static bool is_discreet_function(Scope *scope, SEXP name, SEXP function) {
  Region *region = scope->walk->region;
  if (!as_listed(name, function))
    return TYPEOF(function) == CLOSXP ? is_discreet_closure(scope, function) : scope->is_trusted;
  if (!scope->is_trusted) add_function(region->arena, &region->reading.around, name);
  return scope->is_trusted ||
         !(gives_class(name) || (scope->walk->guards_outputs && uses_stream(name)));
}

// Values

static void add_classes(const Scope *scope, SEXP classes) {
  Region *region = scope->walk->region;
  for (int i = 0; !scope->is_trusted && i < Rf_length(classes); i++)
    add_class(region->arena, &region->reading.around, Rf_installTrChar(STRING_ELT(classes, i)));
}

// An environment may have active bindings, and do.call() would evaluate code.
static bool is_discreet_value(Scope *scope, SEXP name, SEXP value) {
  R_CheckStack();
  if (++scope->walk->steps > MAX_STEPS) return scope->is_trusted;
  if (Rf_isFunction(value)) return is_discreet_function(scope, name, value);
  if (Rf_isS4(value) || !(Rf_isVectorAtomic(value) || Rf_isNewList(value)))
    return scope->is_trusted;
  if (Rf_isObject(value)) add_classes(scope, Rf_getAttrib(value, R_ClassSymbol));
  for (R_xlen_t i = 0; TYPEOF(value) == VECSXP && i < XLENGTH(value); i++)
    if (!is_discreet_value(scope, name, VECTOR_ELT(value, i))) return false;
  return true;
}

static bool is_discreet_binding(Scope *scope, SEXP name, Binding binding) {
  if (binding.state == BINDING_VALUE) return is_discreet_value(scope, name, binding.value);
  if (binding.state != BINDING_PROMISE || scope->is_trusted ||
      !add_symbol(scope->walk->scratch, &scope->walk->visited, binding.value))
    return true;
  return is_discreet_code(&(Scope){.walk = scope->walk, .environment = binding.environment},
                          binding.value);
}

// The environment that binds the name, or the empty one.
static SEXP home_of(SEXP name, SEXP environment) {
  while (environment != R_EmptyEnv && !R_existsVarInFrame(environment, name))
    environment = R_ParentEnv(environment);
  return environment;
}

static bool are_discreet_dots(Scope *scope) {
  SEXP home = home_of(R_DotsSymbol, scope->environment);
  if (home == R_EmptyEnv) return true;
  int count = Rf_length(CALL_PACKAGE("dots_tags", home));
  for (int k = 1; k <= count; k++)
    if (!is_discreet_binding(scope, R_DotsSymbol, peek_dot(home, k))) return false;
  return true;
}

// Whoever has a closure that was made in the frame can ask for its environment. So it may be called
// or applied, but not passed on.
static bool may_escape(const Scope *scope) {
  return scope->environment == scope->walk->frame && !scope->is_trusted;
}

// A variable that is given a formula or a fit has just the uses that "Models" allows, further down.
static bool may_use_whole(const Scope *scope, SEXP name) {
  if (may_escape(scope)) add_symbol(scope->walk->scratch, &scope->walk->used, name);
  return !may_escape(scope) || !has_symbol(&scope->walk->fits, name);
}

static bool is_guarded_output(const Scope *scope, SEXP name) {
  const Targets *targets = scope->walk->region->reading.targets;
  return scope->walk->guards_outputs && !scope->is_trusted &&
         (has_symbol(&targets->local, name) || has_symbol(&targets->enclosing, name) ||
          name == R_SeedsSymbol);
}

static bool is_discreet_variable(Scope *scope, SEXP name) {
  if (name == R_MissingArg || has_symbol(&scope->formals, name)) return true;
  if (is_guarded_output(scope, name)) return false;
  if (!may_use_whole(scope, name)) return false;
  if (name == R_DotsSymbol) return are_discreet_dots(scope);
  if (has_symbol(&scope->closures, name)) return !may_escape(scope);
  Found found = peek(name, scope->environment, LOOKUP_VARIABLE);
  if (found.state == FOUND_PENDING)
    return is_discreet_binding(scope, name, peek_variable(found.environment, name));
  if (found.state == FOUND_NOTHING) {
    SEXP home = home_of(name, scope->environment);
    return home == R_EmptyEnv || !R_BindingIsActive(name, home) || scope->is_trusted;
  }
  if (!Rf_isFunction(found.value)) return is_discreet_value(scope, name, found.value);
  if (has_symbol(&scope->assigned, name) && found.environment != scope->walk->frame)
    return true; // a local variable such as `df` hides the function
  if (TYPEOF(found.value) == CLOSXP && R_ClosureEnv(found.value) == scope->walk->frame)
    return false;
  return is_discreet_function(scope, name, found.value);
}

// Calls

// The function that a name, a string or `package::name` stands for, or NULL. Sets `name`.
static SEXP named_function(const Scope *scope, SEXP code, SEXP *name) {
  SEXP environment = scope->environment;
  if (calls(code, words.export) && Rf_isSymbol(CADR(code)) &&
      is_own_package(symbol_text(CADR(code)))) {
    environment = R_FindNamespace(PROTECT(Rf_ScalarString(PRINTNAME(CADR(code)))));
    UNPROTECT(1);
    code = CADDR(code);
  }
  if (Rf_isString(code) && XLENGTH(code) == 1 && LENGTH(STRING_ELT(code, 0)))
    code = Rf_installTrChar(STRING_ELT(code, 0));
  if (TYPEOF(code) != SYMSXP || code == R_MissingArg) return NULL;
  *name = code;
  Found found = peek_function(code, environment);
  return found.state == FOUND_VALUE ? found.value : NULL;
}

static bool is_discreet_literal(Scope *scope, SEXP literal) {
  return is_discreet_body(scope, CADR(literal), CADDR(literal));
}

static bool is_variable_of_data(const Scope *scope, SEXP code) {
  if (TYPEOF(code) != SYMSXP) return false;
  return code == R_MissingArg || has_symbol(&scope->formals, code) ||
         has_symbol(&scope->assigned, code) ||
         !Rf_isFunction(peek(code, scope->environment, LOOKUP_VARIABLE).value);
}

// Unless one argument is plainly a function, a computed string might name any.
static bool are_discreetly_applied(Scope *scope, SEXP arguments) {
  bool has_function = false;
  for (; arguments != R_NilValue; arguments = CDR(arguments)) {
    SEXP code = CAR(arguments), name = NULL,
         function = is_variable_of_data(scope, code) ? NULL : named_function(scope, code, &name);
    bool is_literal = calls(code, words.function), is_local = has_symbol(&scope->closures, code);
    has_function |= is_literal || is_local || function;
    if (is_local) continue;
    if (!(is_literal ? is_discreet_literal(scope, code)
          : function ? is_discreet_function(scope, name, function)
                     : is_discreet_code(scope, code)))
      return false;
  }
  return has_function || scope->is_trusted;
}

static bool is_known_class(const Scope *scope, SEXP code) {
  if (!code) return scope->is_trusted;
  if (Rf_isString(code)) add_classes(scope, code);
  if (!calls(code, words.c)) return Rf_isString(code) || code == R_NilValue || scope->is_trusted;
  for (SEXP cell = CDR(code); cell != R_NilValue; cell = CDR(cell))
    if (!is_known_class(scope, CAR(cell))) return false;
  return true;
}

static bool gives_known_class(const Scope *scope, SEXP name, SEXP arguments, SEXP value) {
  SEXP attribute = name == words.set_attr ? CADR(arguments) : R_NilValue;
  if (Rf_isString(attribute) && strcmp(CHAR(Rf_asChar(attribute)), "class") != 0) return true;
  if (name != words.structure) return is_known_class(scope, value);
  for (; arguments != R_NilValue; arguments = CDR(arguments))
    if (TAG(arguments) == R_ClassSymbol || CAR(arguments) == R_DotsSymbol)
      return is_known_class(scope, CAR(arguments));
  return true;
}

// `value` is what a replacement function is to assign, or NULL.
static bool is_discreet_call(Scope *scope, SEXP head, SEXP arguments, SEXP value) {
  if (has_symbol(&scope->closures, head) || head == words.default_of)
    return are_discreet(scope, arguments);
  SEXP name = NULL, function = named_function(scope, head, &name);
  if (!function)
    return scope->is_trusted && is_discreet_code(scope, head) && are_discreet(scope, arguments);
  const Listed *own = as_listed(name, function);
  if (own && gives_class(name) ? !gives_known_class(scope, name, arguments, value)
                               : !is_discreet_function(scope, name, function))
    return false;
  if (name == R_BraceSymbol) return are_discreet_statements(scope, arguments);
  if (name == words.field || name == words.set_field)
    return is_discreet_code(scope, CAR(arguments));
  return own && own->applies ? are_discreetly_applied(scope, arguments)
                             : are_discreet(scope, arguments);
}

// Assignments

static bool is_input(const Walk *walk, SEXP name) {
  const Lookups *lookups = &walk->region->reading.lookups;
  for (int i = 0; i < lookups->count; i++)
    if (lookups->at[i].symbol == name) return true;
  return false;
}

static bool is_discreet_assignment(Scope *scope, SEXP code) {
  Walk *walk = scope->walk;
  SEXP target = CADR(code), value = CADDR(code);
  bool is_local = !calls(code, words.superassign);
  if (is_local && TYPEOF(target) == SYMSXP && calls(value, words.function)) {
    add_symbol(walk->scratch, &scope->closures, target);
    if (!scope->is_trusted)
      add_local_function(walk->region->arena, &walk->region->reading.around, target);
    return is_discreet_literal(scope, value);
  }
  if (!is_discreet_code(scope, value)) return false;
  for (; TYPEOF(target) == LANGSXP && TYPEOF(CAR(target)) == SYMSXP; target = CADR(target)) {
    SEXP setter = Rf_install(arena_format(walk->scratch, "%s<-", symbol_text(CAR(target))));
    if (!is_discreet_call(scope, setter, CDR(target), value)) return false;
    value = NULL;
  }
  if (TYPEOF(target) != SYMSXP) return scope->is_trusted;
  if (!may_use_whole(scope, target)) return false;
  if (is_local) add_symbol(walk->scratch, &scope->assigned, target);
  return is_local || !walk->guards_inputs ||
         !(is_input(walk, target) || is_guarded_output(scope, target));
}

// Models. A fit keeps the frame of its formula, so it may only be named, or asked for numbers.

static bool is_among(SEXP name, const char *const *names) {
  while (*names && strcmp(symbol_text(name), *names) != 0) names++;
  return *names != NULL;
}

// With an argument, the first of which is not given to another formal.
static bool calls_own(Scope *scope, SEXP code, const char *const *names) {
  if (TYPEOF(code) != LANGSXP || CDR(code) == R_NilValue || scope->is_trusted) return false;
  SEXP head = CAR(code), name = calls(head, words.export) ? CADDR(head) : head,
       tag = TAG(CDR(code));
  if (TYPEOF(name) != SYMSXP || !is_among(name, names) || has_symbol(&scope->closures, head) ||
      (tag != R_NilValue && !is_among(tag, (const char *const[]){"formula", "object", NULL})))
    return false;
  SEXP function = named_function(scope, head, &name);
  if (!function || !is_own_function(name, function)) return false;
  add_function(scope->walk->region->arena, &scope->walk->region->reading.around, name);
  return true;
}

// A name such as `time` is a column, or else the model fails.
static bool is_discreet_term(Scope *scope, SEXP term) {
  static const char *const operators[] = {"~", "+", "-", "*", ":", "/", "^", "(", NULL};
  if (TYPEOF(term) == SYMSXP)
    return !is_variable_of_data(scope, term) || is_discreet_variable(scope, term);
  if (TYPEOF(term) != LANGSXP || TYPEOF(CAR(term)) != SYMSXP || !is_among(CAR(term), operators))
    return is_discreet_code(scope, term);
  for (SEXP cell = CDR(term); cell != R_NilValue; cell = CDR(cell))
    if (!is_discreet_term(scope, CAR(cell))) return false;
  return true;
}

// Such as an argument, which was made in another frame.
static bool names_discreet_formula(const Scope *scope, SEXP name) {
  if (TYPEOF(name) != SYMSXP || name == R_MissingArg || has_symbol(&scope->formals, name))
    return false;
  Found found = peek(name, scope->environment, LOOKUP_VARIABLE);
  SEXP home = found.state == FOUND_VALUE ? formula_environment(found.value) : NULL;
  return home && home != scope->walk->frame && may_use_whole(scope, name) &&
         !has_symbol(&scope->assigned, name) &&
         is_discreet_term(&(Scope){.walk = scope->walk, .environment = home}, found.value);
}

static bool is_discreet_fit(Scope *scope, SEXP code);

static bool is_given_formula(Scope *scope, SEXP code, const char *const *names) {
  return calls_own(scope, code, names) &&
         (is_discreet_fit(scope, CADR(code)) || names_discreet_formula(scope, CADR(code))) &&
         are_discreet(scope, CDDR(code));
}

// Or a formula.
static bool is_discreet_fit(Scope *scope, SEXP code) {
  if (TYPEOF(code) == SYMSXP) return may_escape(scope) && has_symbol(&scope->walk->fits, code);
  if (calls(code, words.tilde)) return !scope->is_trusted && is_discreet_term(scope, code);
  if (calls_own(scope, code, (const char *const[]){"summary", NULL}))
    return CDDR(code) == R_NilValue && is_discreet_fit(scope, CADR(code));
  return is_given_formula(scope, code, (const char *const[]){"lm", "glm", "aov", NULL});
}

static bool may_name_formula(SEXP field) {
  static const char *const holders[] = {"terms", "model", "formula", "data", "call"};
  for (int i = 0; TYPEOF(field) == SYMSXP && i < COUNT_OF(holders); i++)
    if (!strncmp(holders[i], symbol_text(field), strlen(symbol_text(field)))) return true;
  return TYPEOF(field) != SYMSXP;
}

// Or else discreet code, as options are.
static bool are_discreet_fits(Scope *scope, SEXP cells) {
  for (; cells != R_NilValue; cells = CDR(cells))
    if (!is_discreet_fit(scope, CAR(cells)) && !is_discreet_code(scope, CAR(cells))) return false;
  return true;
}

static bool is_discreet_use_of_model(Scope *scope, SEXP code) {
  static const char *const tests[] = {"t.test", "wilcox.test", "cor.test", "kruskal.test", NULL};
  static const char *const readers[] = {
      "coef",           "coefficients",    "fitted",      "fitted.values",
      "resid",          "residuals",       "predict",     "vcov",
      "confint",        "deviance",        "df.residual", "sigma",
      "nobs",           "logLik",          "AIC",         "BIC",
      "model.matrix",   "hatvalues",       "rstandard",   "rstudent",
      "cooks.distance", "confint.default", NULL};
  if (calls(code, words.field))
    return !may_name_formula(CADDR(code)) && is_discreet_fit(scope, CADR(code));
  if (calls_own(scope, code, (const char *const[]){"anova", NULL}))
    return are_discreet_fits(scope, CDR(code));
  if (calls_own(scope, code, readers))
    return is_discreet_fit(scope, CADR(code)) && are_discreet(scope, CDDR(code));
  return is_given_formula(scope, code, tests) ||
         (!may_escape(scope) && !calls(code, words.tilde) && is_discreet_fit(scope, code));
}

// The value of an assignment is thrown away unless it is the last in its braces.
static bool are_discreet_statements(Scope *scope, SEXP cells) {
  Walk *walk = scope->walk;
  for (; cells != R_NilValue; cells = CDR(cells)) {
    SEXP code = CAR(cells);
    bool may_name_fit = (calls(code, words.assign) || calls(code, words.equals)) &&
                        CDR(cells) != R_NilValue && TYPEOF(CADR(code)) == SYMSXP &&
                        may_escape(scope) && !has_symbol(&walk->used, CADR(code)) &&
                        !has_symbol(&walk->statements, code);
    if (may_name_fit && is_discreet_fit(scope, CADDR(code))) {
      add_symbol(walk->scratch, &walk->fits, CADR(code));
      add_symbol(walk->scratch, &scope->assigned, CADR(code));
    } else if (!is_discreet_code(scope, code)) {
      return false;
    }
  }
  return true;
}

// Code

static bool is_discreet_code(Scope *scope, SEXP code) {
  R_CheckStack();
  if (++scope->walk->steps > MAX_STEPS) return scope->is_trusted;
  if (TYPEOF(code) == SYMSXP) return is_discreet_variable(scope, code);
  if (TYPEOF(code) != LANGSXP)
    return Rf_inherits(code, "gpucompile_marker") || is_discreet_value(scope, R_DotsSymbol, code);
  if (has_symbol(&scope->walk->statements, code)) return true;
  if (calls(code, words.function)) return !may_escape(scope) && is_discreet_literal(scope, code);
  if (calls(code, words.assign) || calls(code, words.equals) || calls(code, words.superassign))
    return is_discreet_assignment(scope, code);
  if (is_discreet_use_of_model(scope, code)) return true;
  if (calls(code, words.for_loop)) add_symbol(scope->walk->scratch, &scope->assigned, CADR(code));
  return is_discreet_call(scope, CAR(code), CDR(code), NULL);
}

// Whole walks

static void start_session(void) {
  words.structure = Rf_install("structure");
  words.set_class = Rf_install("class<-");
  words.set_old_class = Rf_install("oldClass<-");
  words.set_attr = Rf_install("attr<-");
  words.export = Rf_install("::");
  words.function = Rf_install("function");
  words.c = Rf_install("c");
  words.default_of = Rf_install("*default*");
  words.field = Rf_install("$");
  words.set_field = Rf_install("$<-");
  words.superassign = Rf_install("<<-");
  words.assign = Rf_install("<-");
  words.equals = Rf_install("=");
  words.for_loop = Rf_install("for");
  words.tilde = Rf_install("~");
  words.expr = Rf_install("expr"), words.finally = Rf_install("finally");
  Arena *arena = arena_new();
  R_PreserveObject(arena->owner);
  listed.names = arena_keep(arena, member(package_namespace(), "discreet_functions"));
  listed.arena = arena;
}

// The caller protects `scratch`.
static Walk new_walk(Arena *scratch, Region *region, SEXP frame) {
  if (!listed.arena) start_session();
  return (Walk){scratch, region, .frame = frame};
}

static bool are_discreet_handlers(Walk *walk, SEXP handlers) {
  Scope scope = {walk, R_EmptyEnv, .is_trusted = true};
  return is_discreet_value(&scope, R_DotsSymbol, arena_keep(walk->scratch, handlers));
}

// Such as that of withCallingHandlers(). Those of tryCatch() are run when the frame is gone.
static bool may_hold_handlers(SEXP frame) {
  return R_ParentEnv(frame) == R_BaseNamespace && R_existsVarInFrame(frame, words.expr) &&
         R_existsVarInFrame(frame, R_DotsSymbol) && !R_existsVarInFrame(frame, words.finally);
}

// One that is still being evaluated is not yet in force.
static bool are_all_handlers_discreet(Walk *walk) {
  SEXP surroundings = arena_keep(walk->scratch, CALL_PACKAGE("surroundings", NULL));
  for (SEXP cell = VECTOR_ELT(surroundings, 0); cell != R_NilValue; cell = CDR(cell))
    for (int k = 1; may_hold_handlers(CAR(cell)); k++) {
      Binding handler = peek_dot(CAR(cell), k);
      if (handler.state != BINDING_VALUE) break;
      if (!are_discreet_handlers(walk, handler.value)) return false;
    }
  return are_discreet_handlers(walk, VECTOR_ELT(surroundings, 1));
}

static bool meets_method(const Walk *walk) {
  Dispatch *around = &walk->region->reading.around;
  if (!around->functions.count) return false;
  if (find_method(walk->region->arena, around, walk->frame)) return true;
  for (int i = 0; i < walk->environments.count; i++)
    if (find_local_method(around, walk->environments.at[i])) return true;
  return false;
}

static bool has_opaque_part(Type type) {
  for (int i = 0; i < type.field_count; i++)
    if (has_opaque_part(type.fields[i].type)) return true;
  return type.kinds & KIND_OPAQUE;
}

// Later code may meet the region's inputs, or parts of them, under other names.
static bool are_inputs_discreet(Scope *scope, const Found *found) {
  Region *region = scope->walk->region;
  for (int i = 0; i < region->reading.lookups.count; i++) {
    const Lookup *lookup = &region->reading.lookups.at[i];
    add_held_classes(region->arena, &region->reading.around, lookup->type);
    if (lookup->in_frame && has_symbol(&scope->walk->fits, lookup->symbol)) continue;
    if (has_opaque_part(lookup->type) && !is_discreet_value(scope, lookup->symbol, found[i].value))
      return false;
  }
  return true;
}

static bool ends_function(const Region *region, const Site *site) {
  return Rf_asLogical(member(site->stretch, "ends_function")) &&
         site->first + region->statement_count == LENGTH(member(site->stretch, "markers"));
}

bool is_frame_exposed(Region *region, const Site *site, const Found *found) {
  Arena *scratch = arena_new();
  PROTECT(scratch->owner);
  Walk walk = new_walk(scratch, region, site->frame);
  Scope scope = {.walk = &walk, .environment = site->frame};
  const Symbols *targets = &region->reading.targets->local;
  for (int i = 0; i < targets->count; i++) PUSH(scratch, scope.assigned, targets->at[i]);
  for (int i = 0; i < LENGTH(region->statements); i++)
    PUSH(scratch, walk.statements, member(VECTOR_ELT(region->statements, i), "marked"));
  // Any statement after the region might signal a condition.
  bool is_hidden =
      is_discreet_code(&scope, member(site->stretch, "marked")) &&
      (ends_function(region, site) ||
       ((!found || are_inputs_discreet(&scope, found)) && are_all_handlers_discreet(&walk))) &&
      !meets_method(&walk);
  arena_release(scratch);
  UNPROTECT(1);
  return !is_hidden;
}

void keep_all_variables(const Site *site) {
  Rf_defineVar(Rf_install("is_exposed"), Rf_ScalarLogical(TRUE), site->stretch);
}

static bool has_indiscreet_handler(Region *region, SEXP frame, bool guards_outputs) {
  if (Rf_GetOption1(Rf_install("warning.expression")) != R_NilValue) return true;
  Arena *scratch = arena_new();
  PROTECT(scratch->owner);
  Walk walk = new_walk(scratch, region, frame);
  walk.guards_inputs = true;
  walk.guards_outputs = guards_outputs;
  SEXP handlers = CALL_PACKAGE("calling_handlers", Rf_ScalarLogical(guards_outputs));
  bool is_harmless = are_discreet_handlers(&walk, handlers) && !meets_method(&walk);
  arena_release(scratch);
  UNPROTECT(1);
  return !is_harmless;
}

bool may_handlers_interfere(Region *region, SEXP frame) {
  return has_indiscreet_handler(region, frame, false);
}

bool may_handlers_see_work(Region *region, SEXP frame) {
  return has_indiscreet_handler(region, frame, true);
}
