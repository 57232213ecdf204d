// R looks for a method from the generic's caller and among those that are registered, in an order
// that has changed between versions. So a method is taken only if every order would find it.
#include "bytecode/s3.h"

#include <stdio.h>

#include "bytecode/callback.h"
#include "bytecode/dispatch.h"

SEXP classes_key(SEXP object) {
  SEXP classes = Rf_getAttrib(object, R_ClassSymbol);
  if (Rf_length(classes) == 1 && LENGTH(STRING_ELT(classes, 0)))
    return Rf_installTrChar(STRING_ELT(classes, 0));
  const void *start = vmaxget();
  size_t size = 2, used = 0;
  for (int i = 0; i < Rf_length(classes); i++) size += (size_t)LENGTH(STRING_ELT(classes, i)) + 1;
  char *key = R_alloc(size, 1);
  key[used++] = '\n';
  for (int i = 0; i < Rf_length(classes); i++) {
    for (const char *letter = CHAR(STRING_ELT(classes, i)); *letter; letter++)
      key[used++] = *letter;
    key[used++] = '\n';
  }
  key[used] = '\0';
  SEXP symbol = Rf_install(key);
  vmaxset(start);
  return symbol;
}

// As it is not for `function(x) UseMethod("print")`.
static bool is_home_of(SEXP generic, SEXP home) {
  const Found named = look_up(
      &(Lookup){.mode = LOOKUP_FUNCTION, .from = FROM_FRAME, .symbol = generic}, home, NULL);
  return named.state == FOUND_NOTHING || (home == R_BaseNamespace && named.environment == home) ||
         (TYPEOF(named.value) == CLOSXP &&
          top_environment(R_ClosureEnv(named.value)) == top_environment(home));
}

Found find_registered(SEXP method, SEXP generic, SEXP home) {
  SEXP table = member(top_environment(home), ".__S3MethodsTable__.");
  if (!is_home_of(generic, home))
    return (Found){FOUND_VALUE, R_NilValue, .environment = R_EmptyEnv};
  if (TYPEOF(table) != ENVSXP || !R_existsVarInFrame(table, method))
    return (Found){FOUND_NOTHING, .value = R_NilValue};
  return (Found){FOUND_VALUE, Rf_eval(method, table), .environment = table};
}

static bool is_attached(SEXP environment) {
  for (SEXP each = R_ParentEnv(R_GlobalEnv); each != R_BaseEnv; each = R_ParentEnv(each))
    if (each == environment) return true;
  return false;
}

const Found *sure_method(const Found *visible, const Found *registered) {
  if (visible->state == FOUND_PENDING) return NULL;
  if (registered->state == FOUND_NOTHING) return is_attached(visible->environment) ? NULL : visible;
  const bool agree = visible->state == FOUND_NOTHING || visible->value == registered->value;
  return agree && Rf_isFunction(registered->value) ? registered : NULL;
}

ForeseenMethod foresee_method(SEXP generic, SEXP classes, SEXP caller, SEXP home) {
  enum { MAX_NAME = 512 };
  for (int i = 0; i <= LENGTH(classes); i++) {
    char text[MAX_NAME];
    const char *class = i < LENGTH(classes) ? Rf_translateChar(STRING_ELT(classes, i)) : "default";
    if (snprintf(text, sizeof text, "%s.%s", symbol_text(generic), class) >= MAX_NAME) break;
    SEXP name = Rf_install(text);
    const Found registered = find_registered(name, generic, home),
                visible =
                    look_up(&(Lookup){LOOKUP_FUNCTION, FROM_FRAME, .symbol = name}, caller, NULL),
                *method = sure_method(&visible, &registered);
    if (!method) break;
    if (method->state == FOUND_VALUE) return (ForeseenMethod){name, method->value};
  }
  return (ForeseenMethod){0};
}
