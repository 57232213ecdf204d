// Has R dispatch to the twin of a method.
//
// The dispatch stays R's own, and so do the method's call, its caller, `.Generic` and the next
// method. This only works out which method R is about to find, and puts the twin in its way.
#include "runtime/generics.h"

#include <stdio.h>

#include "bytecode/callback.h"
#include "bytecode/s3.h"
#include "runtime/twins.h"

enum { MAX_NAME = 512 };

// `argument` may be NULL.
static SEXP call_base(const char *name, SEXP argument, SEXP frame) {
  SEXP function = member(R_BaseEnv, name);
  SEXP value =
      Rf_eval(PROTECT(argument ? Rf_lang2(function, argument) : Rf_lang1(function)), frame);
  UNPROTECT(1);
  return value;
}

static bool is_missing(SEXP symbol, SEXP frame) {
  return Rf_asLogical(call_base("missing", symbol, frame));
}

// S3

typedef struct {
  SEXP name, function;
} Method;

// Its function is NULL unless R is sure to call it.
static Method foresee_method(SEXP generic, SEXP classes, SEXP caller, SEXP home) {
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
    if (method->state == FOUND_VALUE) return (Method){name, method->value};
  }
  return (Method){0};
}

// R looks first in the caller's frame. What that has under the name must be easy to put back.
static void offer(Method method, SEXP twin, SEXP caller) {
  const Binding old = peek_binding(caller, method.name);
  const bool is_free = old.state == BINDING_NONE && !R_EnvironmentIsLocked(caller),
             is_own = old.value == method.function && !old.was_promised &&
                      !R_BindingIsLocked(method.name, caller);
  if (is_free || is_own)
    CALL_PACKAGE("offer_once", method.name, twin, caller, is_own ? old.value : R_NilValue);
}

SEXP ffi_offer_method(SEXP call, SEXP op, SEXP arguments, SEXP frame) {
  (void)call, (void)op;
  SEXP twins = CADR(arguments), generic = VECTOR_ELT(CADDR(arguments), 0),
       object = VECTOR_ELT(CADDR(arguments), 1);
  if (is_missing(object, frame)) return R_NilValue;
  SEXP classes = PROTECT(call_base(".class2", object, frame)),
       caller = PROTECT(call_base("parent.frame", NULL, frame));
  const Method method = foresee_method(generic, classes, caller, R_ParentEnv(frame));
  if (method.function) {
    PROTECT(method.function);
    SEXP twin =
        PROTECT(twin_of_method(twins, method.function, frame, Rf_asLogical(CADDDR(arguments))));
    if (twin != method.function) offer(method, twin, caller);
    UNPROTECT(2);
  }
  UNPROTECT(2);
  return R_NilValue;
}

// S4

typedef struct {
  SEXP symbol, generic, frame;
} Argument;

static SEXP evaluate(void *data) {
  const Argument *argument = data;
  return Rf_eval(argument->symbol, argument->frame);
}

static SEXP fail(SEXP condition, void *data) {
  const Argument *argument = data;
  SEXP text = CALL_PACKAGE("selection_failure", argument->symbol, argument->generic, condition);
  Rf_error("%s", Rf_translateChar(STRING_ELT(PROTECT(text), 0)));
}

// NULL if the argument is missing. R words an error in its evaluation in a way of its own.
static SEXP class_of(Argument argument) {
  if (is_missing(argument.symbol, argument.frame)) return R_NilValue;
  if (peek_binding(argument.frame, argument.symbol).state != BINDING_VALUE)
    R_withCallingErrorHandler(evaluate, &argument, fail, &argument);
  SEXP class = PROTECT(call_base("class", argument.symbol, argument.frame));
  if (!Rf_isObject(evaluate(&argument))) class = Rf_ScalarString(STRING_ELT(class, 0));
  UNPROTECT(1);
  return class;
}

// The name under which a generic's table has the method for these classes, or NULL.
static SEXP label_of(SEXP classes) {
  char text[MAX_NAME];
  int used = 0;
  for (int i = 0; i < LENGTH(classes) && used < MAX_NAME; i++) {
    SEXP class = VECTOR_ELT(classes, i);
    used += snprintf(text + used, (size_t)(MAX_NAME - used), "%s%s", i ? "#" : "",
                     class == R_NilValue ? "missing" : CHAR(STRING_ELT(class, 0)));
  }
  return used > 0 && used < MAX_NAME ? Rf_install(text) : NULL;
}

static SEXP classes_in_signature(SEXP generic, SEXP frame) {
  SEXP home = R_ParentEnv(frame), symbols = member(home, ".SigArgs");
  const int count = Rf_asInteger(member(home, ".SigLength"));
  const bool is_known = TYPEOF(symbols) == VECSXP && count > 0 && count <= LENGTH(symbols) &&
                        TYPEOF(member(home, ".AllMTable")) == ENVSXP;
  SEXP classes = PROTECT(Rf_allocVector(VECSXP, is_known ? count : 0));
  for (int i = 0; i < LENGTH(classes); i++)
    SET_VECTOR_ELT(classes, i, class_of((Argument){VECTOR_ELT(symbols, i), generic, frame}));
  UNPROTECT(1);
  return classes;
}

SEXP ffi_generic_with_twin(SEXP call, SEXP op, SEXP arguments, SEXP frame) {
  (void)call, (void)op;
  SEXP generic = PROTECT(call_base("sys.function", NULL, frame)),
       classes = PROTECT(classes_in_signature(VECTOR_ELT(CADDR(arguments), 0), frame)),
       label = label_of(classes);
  if (label) {
    SEXP method = member(member(R_ParentEnv(frame), ".AllMTable"), symbol_text(label));
    const bool is_inherited = method == R_NilValue;
    PROTECT(method = is_inherited ? CALL_PACKAGE("inherited_method", generic, classes) : method);
    SEXP twin =
        PROTECT(twin_of_method(CADR(arguments), method, frame, Rf_asLogical(CADDDR(arguments))));
    if (twin != method || (is_inherited && method != R_NilValue))
      generic = CALL_PACKAGE("with_only_method", generic, label, twin);
    UNPROTECT(2);
  }
  UNPROTECT(2);
  return generic;
}
