// Has R evaluate a call for a compiled loop.
//
// The type of the result is learnt by running. Code that does not know it yet ends at the call, and
// a result that does not fit breaks a guess, so the region is compiled again for a type that takes
// it. A call that signals anything traps, and R's replay then signals it.
#include "runtime/calls.h"

#include <string.h>

#include "bytecode/callback.h"
#include "bytecode/describe.h"
#include "runtime/execute.h"
#include "runtime/objects.h"

SEXP keep_for_node(Run *run, const Node *node, SEXP object) {
  SET_VECTOR_ELT(run->kept, node->position, Rf_cons(object, VECTOR_ELT(run->kept, node->position)));
  return object;
}

void forget_for_node(Run *run, const Node *node) {
  SET_VECTOR_ELT(run->kept, node->position, R_NilValue);
}

void execute_with_calls(Run *run) {
  run->kept = arena_keep(run->arena, Rf_allocVector(VECSXP, run->region->node_count));
  CALL_PACKAGE("execute_with_calls", PROTECT(R_MakeExternalPtr(run, R_NilValue, R_NilValue)));
  UNPROTECT(1);
}

SEXP ffi_execute(SEXP run) {
  execute(R_ExternalPtrAddr(run));
  return R_NilValue;
}

SEXP ffi_trap_if_calling(SEXP handle) {
  Run *run = R_ExternalPtrAddr(handle);
  const Node *call = run->calling;
  if (call)
    trap_at(run, call, arena_format(run->region->arena, "`%s()` signals a condition", call->text));
  return Rf_ScalarLogical(call != NULL);
}

// Types

static bool is_classed_list(SEXP object) {
  return TYPEOF(object) == VECSXP && Rf_isObject(object) && !Rf_inherits(object, "data.frame") &&
         !Rf_isS4(object) && can_be_record(object);
}

// Whether every value of the type can be taken apart by the same code.
static bool can_be_taken_apart(Type type) {
  if (type.kinds != KIND_LIST)
    return is_only(type.kinds, KINDS_VECTOR) || type.kinds == KIND_TEXT ||
           type.kinds == KIND_COMPLEX || type.kinds == KIND_FACTOR;
  for (int i = 0; i < type.field_count - is_instance(type); i++)
    if (!can_be_taken_apart(type.fields[i].type)) return false;
  return true;
}

static Type describe_result(Arena *arena, SEXP object) {
  if (!is_classed_list(object)) return describe_element(arena, object);
  Field *fields = describe_record(arena, object);
  fields[LENGTH(object)] = (Field){REST_OF_INSTANCE, type_opaque()};
  return (Type){.kinds = KIND_LIST, .field_count = LENGTH(object) + 1, .fields = fields};
}

static bool fits(SEXP object, Type type) {
  if (!is_instance(type)) return is_element_of(object, type);
  if (!is_classed_list(object) || LENGTH(object) != type.field_count - 1) return false;
  for (int i = 0; i < LENGTH(object); i++)
    if (strcmp(field_name(object, i), type.fields[i].name) != 0 ||
        !is_element_of(VECTOR_ELT(object, i), type.fields[i].type))
      return false;
  return true;
}

// KIND_ANY if there is none.
static Type type_that_takes(Arena *arena, const Type *known, SEXP object) {
  Type type = describe_result(arena, object);
  if (known) type = type_join(arena, *known, type);
  return can_be_taken_apart(type) && fits(object, type) ? type : type_of(KIND_ANY, 0);
}

// Calling

// The guard has looked for the methods of these. A user's class may have one that is not pure.
static bool has_known_classes(SEXP object) {
  static const char *const known[] = {"factor",   "ordered", "data.frame", "Date",  "POSIXct",
                                      "difftime", "table",   "ts",         "eigen", "rle"};
  for (R_xlen_t i = 0; TYPEOF(object) == VECSXP && i < XLENGTH(object); i++)
    if (!has_known_classes(VECTOR_ELT(object, i))) return false;
  if (!Rf_isObject(object)) return Rf_isVector(object) || object == R_NilValue;
  const char *class = CHAR(Rf_asChar(Rf_getAttrib(object, R_ClassSymbol)));
  for (int i = 0; i < COUNT_OF(known); i++)
    if (!strcmp(class, known[i])) return true;
  return false;
}

static SEXP call_with_arguments(const char *function, SEXP arguments) {
  SEXP call = PROTECT(Rf_lang1(Rf_install(function))), last = call;
  SEXP names = Rf_getAttrib(arguments, R_NamesSymbol);
  for (int i = 0; i < LENGTH(arguments); i++) {
    MARK_NOT_MUTABLE(VECTOR_ELT(arguments, i));
    last = SETCDR(last, Rf_list1(VECTOR_ELT(arguments, i)));
    if (names != R_NilValue && STRING_ELT(names, i) != R_BlankString)
      SET_TAG(last, Rf_installTrChar(STRING_ELT(names, i)));
  }
  UNPROTECT(1);
  return call;
}

// Where their names mean the pure functions, whatever the user has attached.
static SEXP home_of_functions(void) {
  static SEXP home;
  if (!home) R_PreserveObject(home = CALL_PACKAGE("home_of_pure_functions", NULL));
  return home;
}

// The function is pure, so a call whose arguments have not changed is not made again.
static SEXP last_value(const Run *run, const Node *node, SEXP arguments) {
  enum { BIT_FOR_BIT = 1 | 2 | 4 };
  SEXP kept = VECTOR_ELT(run->kept, node->position);
  return kept != R_NilValue && R_compute_identical(CAR(kept), arguments, BIT_FOR_BIT) ? CADR(kept)
                                                                                      : NULL;
}

static SEXP evaluate_in_r(Run *run, const Node *node, SEXP arguments) {
  SEXP home = home_of_functions(), call = PROTECT(call_with_arguments(node->text, arguments));
  const bool held_stream = yield_stream();
  run->calling = node;
  SEXP value = Rf_eval(call, home);
  run->calling = NULL;
  forget_for_node(run, node);
  keep_for_node(run, node, value);
  keep_for_node(run, node, arguments);
  if (held_stream) hold_stream();
  UNPROTECT(1);
  return value;
}

void evaluate_call(Run *run, const Node *call) {
  finish_launches(run);
  if (run->state != RUN_GOING) return;
  Arena *lasting = run->region->arena;
  SEXP arguments = object_of(run, arg(call, 0));
  if (!has_known_classes(arguments)) {
    trap_at(run, call, arena_format(lasting, "`%s()` is given an object with a class", call->text));
    return;
  }
  if ((slot_of(run, call)->object = last_value(run, call, arguments))) return;
  SEXP value = slot_of(run, call)->object = evaluate_in_r(run, call, arguments);
  const Type *known = learnt_result(run->region->reading.fn, call->site);
  if (known && fits(value, *known)) return;
  run->new_result = NEW(lasting, Type, 1);
  *run->new_result = type_that_takes(lasting, known, value);
  trap_at(run, call, "a call gives another type");
}
