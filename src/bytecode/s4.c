// Reads a call of an S4 generic as a call of its method.
//
// The method is looked up in the generic's own table, so guards notice when R has another. The
// classes of an input are known. Any other argument must turn out to be a vector of numbers, for
// which integers and doubles have the same method.
#include "bytecode/classed.h"
#include "bytecode/reader.h"

static Value argument_named(const Call *matched, SEXP formal) {
  for (int i = 0; i < matched->arguments.count; i++)
    if (matched->arguments.at[i].tag == formal) return argument(matched, i);
  return (Value){.kind = VALUE_MISSING};
}

// As s4_labels() in R/generics.R takes it.
static SEXP class_of(Reader *r, Value argument) {
  if (argument.kind == VALUE_MISSING) return R_NilValue;
  const Value value = force(r, argument);
  if (r->is_dead) return R_NilValue;
  const int at = value.kind == VALUE_DATA ? lookup_of(r, value) : -1;
  if (at >= 0 && Rf_isObject(r->found.at[at].value)) {
    pin_classes(r, at);
    return Rf_getAttrib(r->found.at[at].value, R_ClassSymbol);
  }
  call_with(r, builtin_named(r, Rf_install(".check_numbers")), value);
  return Rf_ScalarLogical(NA_LOGICAL);
}

static SEXP classes_in_signature(Reader *r, const Call *matched, SEXP home) {
  SEXP formals = member(home, ".SigArgs"),
       classes =
           arena_keep(r->scratch, Rf_allocVector(VECSXP, Rf_asInteger(member(home, ".SigLength"))));
  for (int i = 0; i < LENGTH(classes) && !r->is_dead; i++)
    SET_VECTOR_ELT(classes, i, class_of(r, argument_named(matched, VECTOR_ELT(formals, i))));
  return classes;
}

Value call_s4_generic(Reader *r, const Call *call) {
  const int at = call->function->scope->from;
  const Call *matched = match_call(r, call);
  if (!matched)
    return REFUSE(r, "`%s()` is not given the arguments that it takes", call->function->name);
  SEXP generic = r->found.at[at].value,
       classes = classes_in_signature(r, matched, R_ClosureEnv(generic));
  if (r->is_dead) return no_value(r);
  SEXP labels = arena_keep(r->scratch, CALL_PACKAGE("s4_labels", generic, classes));
  const int table = resolve_name(r, (Lookup){.from = at, .symbol = Rf_install(".AllMTable")});
  int method = -1;
  for (int i = 0; i < Rf_length(labels); i++)
    method =
        resolve_name(r, (Lookup){.from = table, .symbol = Rf_installTrChar(STRING_ELT(labels, i))});
  if (method < 0 || r->found.at[method].state != FOUND_VALUE)
    return REFUSE(r, "it is not certain which method of `%s()` R would find", call->function->name);
  r->scope->looks_unshareable = true;
  const Value function = found_function(r, method);
  if (r->is_dead) return no_value(r);
  Call *own = NEW(r->arena, Call, 1);
  *own = *call;
  own->code = NULL;
  own->function = function.function;
  const Value result = call_function(r, own);
  own->is_over = result.kind == VALUE_DATA;
  return result;
}
