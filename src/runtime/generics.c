// Has R dispatch to the twin of a method.
//
// The dispatch stays R's own, and so do the method's call, its caller, `.Generic` and the next
// method. This only works out which method R is about to find, and puts the twin in its way.
#include "runtime/generics.h"

#include <stdio.h>

#include "bytecode/callback.h"
#include "bytecode/s3.h"
#include "runtime/twins.h"

enum { MAX_LABEL = 512 };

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

// Where a generic leads R to a twin.
typedef struct {
  SEXP twins, generic, object;
  bool is_entry;
  double *tally; // the call of the compiled function, and the dispatches in it since the last twin
} Lead;

static Lead lead_from(SEXP arguments) {
  SEXP plan = CADDR(arguments);
  return (Lead){CADR(arguments), member(plan, "generic"), member(plan, "object"),
                Rf_asLogical(member(plan, "is_entry")), REAL(member(plan, "tally"))};
}

// Looking for a twin takes longer than a small method does, so it is done seldom if none comes of
// it.
static bool is_worth_looking(Lead lead) {
  enum { TOLERATED = 16, PERIOD = 31 };
  const Budget *budget = budget_of_twins(lead.twins);
  if (!budget || lead.is_entry || !budget->is_paced || !budget->is_running) return budget != NULL;
  if (lead.tally[0] != (double)budget->call)
    lead.tally[0] = (double)budget->call, lead.tally[1] = 0;
  const int64_t count = (int64_t)++lead.tally[1];
  return count <= TOLERATED || count % PERIOD == 0;
}

static SEXP twin_for(Lead lead, SEXP method, SEXP frame) {
  Budget *budget = budget_of_twins(lead.twins);
  if (lead.is_entry && !is_nested(budget, frame)) budget->is_running = false; // after a jump
  SEXP twin = twin_of_method(lead.twins, method, frame);
  if (twin != method) lead.tally[1] = 0;
  return twin;
}

// S3

// R looks first in the caller's frame. What that has under the name must be easy to put back.
static void offer(ForeseenMethod method, SEXP twin, SEXP caller) {
  const Binding old = peek_binding(caller, method.name);
  const bool is_free = old.state == BINDING_NONE && !R_EnvironmentIsLocked(caller),
             is_own = old.value == method.function && !old.was_promised &&
                      !R_BindingIsLocked(method.name, caller);
  if (is_free || is_own)
    CALL_PACKAGE("offer_once", method.name, twin, caller, is_own ? old.value : R_NilValue);
}

SEXP ffi_offer_method(SEXP call, SEXP op, SEXP arguments, SEXP frame) {
  (void)call, (void)op;
  const Lead lead = lead_from(arguments);
  if (!is_worth_looking(lead) || is_missing(lead.object, frame)) return R_NilValue;
  SEXP classes = PROTECT(call_base(".class2", lead.object, frame)),
       caller = PROTECT(call_base("parent.frame", NULL, frame));
  const ForeseenMethod method = foresee_method(lead.generic, classes, caller, R_ParentEnv(frame));
  if (method.function) {
    PROTECT(method.function);
    SEXP twin = PROTECT(twin_for(lead, method.function, frame));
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
  char text[MAX_LABEL];
  int used = 0;
  for (int i = 0; i < LENGTH(classes) && used < MAX_LABEL; i++) {
    SEXP class = VECTOR_ELT(classes, i);
    used += snprintf(text + used, (size_t)(MAX_LABEL - used), "%s%s", i ? "#" : "",
                     class == R_NilValue ? "missing" : CHAR(STRING_ELT(class, 0)));
  }
  return used > 0 && used < MAX_LABEL ? Rf_install(text) : NULL;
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
  const Lead lead = lead_from(arguments);
  if (!is_worth_looking(lead)) return call_base("sys.function", NULL, frame);
  SEXP generic = PROTECT(call_base("sys.function", NULL, frame)),
       classes = PROTECT(classes_in_signature(lead.generic, frame)), label = label_of(classes);
  if (label) {
    SEXP method = member(member(R_ParentEnv(frame), ".AllMTable"), symbol_text(label));
    const bool is_inherited = method == R_NilValue;
    PROTECT(method = is_inherited ? CALL_PACKAGE("inherited_method", generic, classes) : method);
    SEXP twin = PROTECT(twin_for(lead, method, frame));
    if (twin != method || (is_inherited && method != R_NilValue))
      generic = CALL_PACKAGE("with_only_method", generic, label, twin);
    UNPROTECT(2);
  }
  UNPROTECT(2);
  return generic;
}
