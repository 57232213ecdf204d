// Looks for S3 methods by name, without running any of the user's code.
#include "bytecode/dispatch.h"

#include <stdio.h>

#include "bytecode/callback.h"
#include "bytecode/compat.h"

// NULL if the name is too long, and then the method is taken to exist.
static SEXP method_symbol(const char *generic, const char *class) {
  enum { MAX_NAME = 128 };
  char name[MAX_NAME];
  return snprintf(name, sizeof name, "%s.%s", generic, class) < MAX_NAME ? Rf_install(name) : NULL;
}

// Up to, but not in, the environment `last`. From a package, base R is passed on the way there.
static bool is_in_sight(SEXP method, SEXP environment, SEXP last) {
  for (; environment != last && environment != R_EmptyEnv; environment = R_ParentEnv(environment))
    if (environment != R_BaseNamespace && R_existsVarInFrame(environment, method)) return true;
  return false;
}

static bool is_users(SEXP method, SEXP frame) {
  return is_in_sight(method, frame, R_ParentEnv(R_GlobalEnv));
}

bool has_method(const char *generic, const char *class, SEXP frame) {
  SEXP method = method_symbol(generic, class);
  return !method || is_in_sight(method, frame, R_EmptyEnv) ||
         R_existsVarInFrame(Rf_eval(Rf_install(".__S3MethodsTable__."), R_BaseEnv), method);
}

bool has_own_method(const char *generic, const char *class, SEXP frame) {
  SEXP method = method_symbol(generic, class);
  return !method || is_users(method, frame);
}

void add_absent_methods(Arena *arena, SEXP generic, SEXP frame, Symbols *absent) {
  SEXP names = PROTECT(CALL_PACKAGE("plain_methods", generic));
  for (int i = 0; i < Rf_length(names); i++) {
    SEXP method = Rf_installTrChar(STRING_ELT(names, i));
    if (!has_symbol(absent, method) && !is_users(method, frame)) PUSH(arena, *absent, method);
  }
  UNPROTECT(1);
}

SEXP find_new_method(const Symbols *absent, SEXP frame) {
  for (int i = 0; i < absent->count; i++)
    if (is_users(absent->at[i], frame)) return absent->at[i];
  return NULL;
}
