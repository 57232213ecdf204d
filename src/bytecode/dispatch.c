// Looks for S3 methods by name, without running any of the user's code. R/methods.R says which.
//
// R searches from the caller up to the global environment, then among the registered methods, then
// in base R. It passes over the attached packages, so only their registered methods count.
#include "bytecode/dispatch.h"

#include <stdio.h>
#include <string.h>

#include "bytecode/callback.h"
#include "bytecode/lookup.h"
#include "bytecode/varieties.h"

void add_function(Arena *arena, Dispatch *dispatch, SEXP name) {
  if (add_symbol(arena, &dispatch->functions, name)) dispatch->is_listed = false;
}

void add_class(Arena *arena, Dispatch *dispatch, SEXP name) {
  if (add_symbol(arena, &dispatch->classes, name)) dispatch->is_listed = false;
}

static bool is_odd_array(Type odd) {
  return may_have_dim(odd.fields[ODD_NUMBERS].type) || odd.fields[ODD_IS_LINE].type.value != 0;
}

// An odd array may have others, which inputs.c adds.
void add_held_classes(Arena *arena, Dispatch *dispatch, Type type) {
  static const struct {
    Kind kind;
    const char *class;
  } held[] = {{KIND_FACTOR, "factor"}, {KIND_FACTOR, "ordered"}, {KIND_TIME, "Date"},
              {KIND_TIME, "POSIXct"},  {KIND_TIME, "POSIXt"},    {KIND_TIME, "difftime"}};
  if (type.kinds & KIND_ODD)
    add_class(arena, dispatch, Rf_install(is_odd_array(type) ? "table" : "ts"));
  for (int i = 0; i < COUNT_OF(held); i++)
    if (type.kinds & held[i].kind) add_class(arena, dispatch, Rf_install(held[i].class));
  if (is_table(type)) add_class(arena, dispatch, Rf_install("data.frame"));
  for (const char *const *class = foreign_classes(type.variety); *class; class ++)
    add_class(arena, dispatch, Rf_install(*class));
  for (int i = 0; i < type.field_count; i++) add_held_classes(arena, dispatch, type.fields[i].type);
}

void add_local_function(Arena *arena, Dispatch *dispatch, SEXP name) {
  if (strchr(symbol_text(name), '.')) add_symbol(arena, &dispatch->local_functions, name);
}

static SEXP as_strings(const Symbols *symbols) {
  SEXP strings = Rf_allocVector(STRSXP, symbols->count);
  for (int i = 0; i < symbols->count; i++) SET_STRING_ELT(strings, i, PRINTNAME(symbols->at[i]));
  return strings;
}

static void list_methods(Arena *arena, Dispatch *dispatch) {
  SEXP functions = PROTECT(as_strings(&dispatch->functions)),
       classes = PROTECT(as_strings(&dispatch->classes)),
       methods = PROTECT(CALL_PACKAGE("methods_behind", functions, classes)),
       names = member(methods, "name"), own_names = member(methods, "own_name"),
       registries = member(methods, "registry");
  dispatch->methods.count = 0;
  for (int i = 0; i < Rf_length(registries); i++)
    PUSH(arena, dispatch->methods,
         (Method){Rf_installTrChar(STRING_ELT(names, i)),
                  Rf_installTrChar(STRING_ELT(own_names, i)), VECTOR_ELT(registries, i), NULL});
  dispatch->is_listed = true;
  UNPROTECT(3);
}

SEXP top_environment(SEXP environment) {
  while (environment != R_GlobalEnv && environment != R_EmptyEnv && !R_IsNamespaceEnv(environment))
    environment = R_ParentEnv(environment);
  return environment;
}

bool is_own_package(const char *name) {
  static const char *const packages[] = {"base", "stats", "utils", "graphics", "grDevices"};
  for (int i = 0; i < COUNT_OF(packages); i++)
    if (!strcmp(name, packages[i])) return true;
  return false;
}

bool is_own_namespace(SEXP environment) {
  if (environment == R_BaseNamespace) return true;
  SEXP package = R_IsNamespaceEnv(environment) ? member(environment, ".packageName") : R_NilValue;
  return Rf_isString(package) && is_own_package(CHAR(Rf_asChar(package)));
}

bool is_own_function(SEXP name, SEXP function) {
  SEXP home =
      TYPEOF(function) == CLOSXP ? top_environment(R_ClosureEnv(function)) : R_BaseNamespace;
  return is_own_namespace(home) && R_existsVarInFrame(home, name) &&
         R_compute_identical(Rf_eval(name, home), function, 0);
}

// A variable of data, such as `scale.factor`, is passed over. A promise might give a function.
static bool defines(SEXP environment, SEXP name) {
  if (!R_existsVarInFrame(environment, name)) return false;
  Found found = look_up(&(Lookup){.from = FROM_FRAME, .symbol = name}, environment, NULL);
  if (found.state != FOUND_VALUE) return true;
  return Rf_isFunction(found.value) && !is_own_function(name, found.value);
}

// Packages register promises, which only fetch the function.
static bool is_registered(Arena *arena, Method *method) {
  if (!R_existsVarInFrame(method->registry, method->name)) return false;
  SEXP function = Rf_eval(method->name, method->registry);
  if (function != method->own &&
      (is_own_function(method->own_name, function) || is_table_method(method->name, function)))
    method->own = arena_keep(arena, function);
  return function != method->own;
}

static SEXP find_by_method(const Dispatch *dispatch, SEXP environment) {
  for (int i = 0; i < dispatch->methods.count; i++)
    if (defines(environment, dispatch->methods.at[i].name)) return dispatch->methods.at[i].name;
  return NULL;
}

// The same, but quicker if the environment has fewer `names` than there are methods.
static SEXP find_by_variable(const Dispatch *dispatch, SEXP environment, SEXP names) {
  PROTECT(names);
  bool has_one = false;
  for (R_xlen_t k = 0, count = XLENGTH(names); k < count && !has_one; k++) {
    const char *name = CHAR(STRING_ELT(names, k));
    SEXP symbol = strchr(name, '.') ? Rf_install(name) : NULL;
    for (int i = 0; symbol && i < dispatch->methods.count; i++)
      has_one |= dispatch->methods.at[i].name == symbol;
  }
  UNPROTECT(1);
  return has_one ? find_by_method(dispatch, environment) : NULL;
}

static SEXP variables_of(SEXP environment) { return R_lsInternal3(environment, TRUE, FALSE); }

static bool ends_search(SEXP environment) {
  return environment == R_GlobalEnv || environment == R_BaseNamespace || environment == R_BaseEnv ||
         environment == R_EmptyEnv;
}

// A function's frame has few variables, where a package has many.
SEXP find_local_method(const Dispatch *dispatch, SEXP environment) {
  SEXP method = NULL;
  for (bool is_package = false; dispatch->methods.count && !method && !ends_search(environment) &&
                                environment != dispatch->sealed;
       environment = R_ParentEnv(environment)) {
    is_package |= R_EnvironmentIsLocked(environment);
    method = is_package ? find_by_method(dispatch, environment)
                        : find_by_variable(dispatch, environment, variables_of(environment));
  }
  return method;
}

static SEXP find_global_method(Dispatch *dispatch) {
  if (dispatch->is_global_crowded) return find_by_method(dispatch, R_GlobalEnv);
  SEXP names = variables_of(R_GlobalEnv);
  dispatch->is_global_crowded = XLENGTH(names) > dispatch->methods.count;
  return find_by_variable(dispatch, R_GlobalEnv, names);
}

static bool is_sealed(const Dispatch *dispatch, SEXP environment) {
  for (; !ends_search(environment); environment = R_ParentEnv(environment)) {
    if (!R_EnvironmentIsLocked(environment)) return false;
    for (int i = 0; i < dispatch->methods.count; i++)
      if (R_existsVarInFrame(environment, dispatch->methods.at[i].name)) return false;
  }
  return true;
}

int count_methods(Arena *arena, Dispatch *dispatch, SEXP frame) {
  if (dispatch->is_listed) return dispatch->methods.count;
  list_methods(arena, dispatch);
  SEXP top = top_environment(frame);
  dispatch->sealed = is_sealed(dispatch, top) ? arena_keep(arena, top) : NULL;
  return dispatch->methods.count;
}

SEXP find_method(Arena *arena, Dispatch *dispatch, SEXP frame) {
  if (!count_methods(arena, dispatch, frame)) return NULL;
  for (int i = 0; i < dispatch->methods.count; i++) {
    Method *method = &dispatch->methods.at[i];
    if (is_registered(arena, method) || has_symbol(&dispatch->local_functions, method->name))
      return method->name;
  }
  SEXP method = find_global_method(dispatch);
  return method ? method : find_local_method(dispatch, frame);
}

// From a package, base R is passed on the way to the global environment.
static bool is_in_sight(SEXP method, SEXP environment) {
  for (; environment != R_EmptyEnv; environment = R_ParentEnv(environment))
    if (environment != R_BaseNamespace && R_existsVarInFrame(environment, method)) return true;
  return false;
}

// A method whose name is too long is taken to exist.
bool has_method(const char *generic, const char *class, SEXP frame) {
  enum { MAX_NAME = 128 };
  char name[MAX_NAME];
  if (snprintf(name, sizeof name, "%s.%s", generic, class) >= MAX_NAME) return true;
  SEXP method = Rf_install(name);
  return is_in_sight(method, frame) ||
         R_existsVarInFrame(Rf_eval(Rf_install(".__S3MethodsTable__."), R_BaseEnv), method);
}
