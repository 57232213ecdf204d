// Each argument is quoted, so that code and symbols reach the R function as values.
#include "bytecode/callback.h"

#include <string.h>

#include <R_ext/Random.h>

static bool holds_stream;

void hold_stream(void) {
  GetRNGstate();
  holds_stream = true;
}

bool yield_stream(void) {
  bool was_held = holds_stream;
  holds_stream = false;
  if (was_held) PutRNGstate();
  return was_held;
}

SEXP package_namespace(void) {
  SEXP namespace = R_FindNamespace(PROTECT(Rf_mkString("gpucompile")));
  UNPROTECT(1);
  return namespace;
}

SEXP call_package(const char *function, const SEXP *arguments) {
  SEXP namespace = PROTECT(package_namespace());
  SEXP call = PROTECT(Rf_lang1(Rf_install(function)));
  for (SEXP last = call; *arguments; arguments++, last = CDR(last))
    SETCDR(last, Rf_list1(Rf_lang2(Rf_install("quote"), *arguments)));
  bool was_held = yield_stream();
  SEXP result = PROTECT(Rf_eval(call, namespace));
  if (was_held) hold_stream();
  UNPROTECT(3);
  return result;
}

SEXP member(SEXP object, const char *name) {
  if (TYPEOF(object) == ENVSXP) {
    SEXP symbol = Rf_install(name);
    return R_existsVarInFrame(object, symbol) ? Rf_eval(symbol, object) : R_NilValue;
  }
  SEXP names = Rf_getAttrib(object, R_NamesSymbol);
  for (int i = 0; i < Rf_length(names); i++)
    if (!strcmp(CHAR(STRING_ELT(names, i)), name)) return VECTOR_ELT(object, i);
  return R_NilValue;
}

SEXP utf8_string(const char *text) { return Rf_ScalarString(Rf_mkCharCE(text, CE_UTF8)); }

const char *symbol_text(SEXP symbol) { return CHAR(PRINTNAME(symbol)); }
