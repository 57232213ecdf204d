// Reads R's primitives on an input that has a class of the user's, for which they dispatch.
//
// Nothing else can be done with such an object (classed.h). Its numbers are an input of their own,
// which is looked up from it, and so is each of its attributes and slots.
#include <string.h>

#include "bytecode/classed.h"
#include "bytecode/reader.h"

// -1 unless the value is a sealed input, or a list with a class.
static int object_lookup(const Reader *r, Value value) {
  const int at = r->frame && value.kind == VALUE_DATA ? lookup_of(r, value) : -1;
  if (at < 0) return -1;
  const Lookup *lookup = &r->reading.lookups.at[at];
  return lookup->seal || (is_instance(lookup->type) && Rf_isObject(r->found.at[at].value)) ? at
                                                                                           : -1;
}

static Seal seal_of_value(const Reader *r, Value value) {
  const int at = object_lookup(r, value);
  return at < 0 ? SEAL_NONE : r->reading.lookups.at[at].seal;
}

static Value look_up_part(Reader *r, Value object, LookupMode mode, SEXP name) {
  Scope *holder = NEW(r->arena, Scope, 1);
  holder->from = object_lookup(r, object);
  r->scope->looks_unshareable = true;
  return get_input(r, holder, name, mode);
}

static Value unclassed(Reader *r, Value object) {
  const Lookup *lookup = &r->reading.lookups.at[object_lookup(r, object)];
  return look_up_part(r, object, LOOKUP_UNCLASSED, lookup->symbol);
}

static Value call_builtin(Reader *r, const char *name, Value x) {
  return call_with(r, builtin_named(r, Rf_install(name)), x);
}

static Value subset_without_class(Reader *r, Value plain, const Call *call) {
  const bool is_exact = !strcmp(call->function->name, "[[");
  Call subscripts = {0};
  bool selects = false; // `x[]` would keep the class
  for (int i = 1; i < call->arguments.count; i++) {
    add_argument(r, &subscripts, call->arguments.at[i].tag, argument(call, i));
    selects |= !call->arguments.at[i].tag && argument(call, i).kind != VALUE_MISSING;
  }
  if (!selects) return refuse(r, "an object with a class is taken whole");
  return subscripted(r, OP_R_SUBSET, plain, &subscripts, r_logical(r, true),
                     is_exact ? FLAG_EXACT : 0);
}

static Value call_without_class(Reader *r, const Call *call) {
  const char *name = call->function->name;
  const Value plain = unclassed(r, argument(call, 0));
  if (r->is_dead) return no_value(r);
  if (*name == '$') return get_field(r, plain.node, Rf_install(argument(call, 1).node->type->text));
  return *name == '[' ? subset_without_class(r, plain, call) : call_builtin(r, name, plain);
}

// `rest` has the arguments after the object, or is NULL.
static const Call *primitive_call(Reader *r, const char *name, Value object, const Call *rest) {
  Function *generic = NEW(r->arena, Function, 1);
  *generic =
      (Function){.name = name, .intrinsic = call_without_class, .scope = NEW(r->arena, Scope, 1)};
  generic->scope->from = FROM_BASE;
  Call *call = NEW(r->arena, Call, 1);
  call->function = generic;
  add_argument(r, call, NULL, object);
  for (int i = 0; rest && i < rest->arguments.count; i++)
    add_argument(r, call, rest->arguments.at[i].tag, argument(rest, i));
  return call;
}

static Value dispatch_primitive(Reader *r, const char *name, Value object, const Call *rest) {
  if (seal_of_value(r, object) == SEAL_S4) return REFUSE(r, "`%s` is used on an S4 object", name);
  return dispatch_on(r, primitive_call(r, name, object, rest), object, false);
}

Value subset_object(Reader *r, Value object, const Call *subscripts, bool is_exact) {
  const bool dispatches = is_exact ? seal_of_value(r, object) : object_lookup(r, object) >= 0;
  if (!dispatches) return (Value){.kind = VALUE_MISSING};
  // A method evaluates them as it likes, and here they have been evaluated in turn.
  if (r->drew_at > object.drew_at || has_assigned_since(r, object.pushed_at))
    return refuse(r, "the subscripts of an object with a class draw or assign");
  return dispatch_primitive(r, is_exact ? "[[" : "[", object, subscripts);
}

Value field_of_object(Reader *r, Node *object, SEXP name) {
  if (!seal_of_value(r, data(object))) return (Value){.kind = VALUE_MISSING};
  Call rest = {0};
  add_argument(r, &rest, NULL, data(r_string(r, symbol_text(name))));
  return dispatch_primitive(r, "$", data(object), &rest);
}

Value get_slot(Reader *r, const Call *call) {
  const Value object = force(r, argument(call, 0));
  if (r->is_dead) return no_value(r);
  if (seal_of_value(r, object) != SEAL_S4 || !argument_symbol(call, 1))
    return refuse(r, "`@` is used on other than an S4 object that the loop leaves alone");
  return look_up_part(r, object, LOOKUP_ATTRIBUTE, argument_symbol(call, 1));
}

Value get_attribute(Reader *r, const Call *call) {
  if (call->arguments.count != 2 || call->arguments.at[0].tag || call->arguments.at[1].tag)
    return refuse(r, "`attr()` is called with arguments that it does not take in compiled code");
  const Value object = force(r, argument(call, 0));
  const Node *name = as_data(r, argument(call, 1));
  if (r->is_dead) return no_value(r);
  if (object_lookup(r, object) < 0 || !is_const(name) || !name->type->text || !*name->type->text)
    return refuse(r, "`attr()` is compiled only for a constant name, and an object with a class");
  return look_up_part(r, object, LOOKUP_ATTRIBUTE, Rf_install(name->type->text));
}

static Value extent_of(Reader *r, Value object, int dimension) {
  Call which = {0};
  add_argument(r, &which, NULL, data(r_integer(r, dimension)));
  const Value extents = dispatch_on(r, primitive_call(r, "dim", object, NULL), object, true);
  return r->is_dead ? no_value(r)
                    : subscripted(r, OP_R_SUBSET, extents, &which, r_logical(r, true), 0);
}

typedef enum {
  ASK_LENGTH,
  ASK_DIM,
  ASK_ROWS,
  ASK_COLUMNS,
  ASK_ALONG,
  ASK_PLAIN,
  ASK_OTHER
} Question;

static Question question_of(const Call *call) {
  static const char *const names[ASK_OTHER] = {"length", "dim",       "nrow",
                                               "ncol",   "seq_along", "unclass"};
  if (call->arguments.count != 1 || call->arguments.at[0].tag) return ASK_OTHER;
  Question question = ASK_LENGTH;
  while (question < ASK_OTHER && strcmp(names[question], call->function->name) != 0) question++;
  return question;
}

static Value answer(Reader *r, Question question, Value object) {
  switch (question) {
  case ASK_LENGTH:
    return call_builtin(r, ".as_length", dispatch_primitive(r, "length", object, NULL));
  case ASK_DIM: return dispatch_primitive(r, "dim", object, NULL);
  case ASK_ROWS: return extent_of(r, object, 1);
  case ASK_COLUMNS: return extent_of(r, object, 2);
  case ASK_ALONG: return call_builtin(r, "seq_len", answer(r, ASK_LENGTH, object));
  default: return unclassed(r, object);
  }
}

Value ask_object(Reader *r, const Call *call) {
  const Value none = {.kind = VALUE_MISSING};
  const Question question = r->scope->is_vocabulary ? ASK_OTHER : question_of(call);
  if (question == ASK_OTHER) return none;
  const Value object = force(r, argument(call, 0));
  if (r->is_dead) return no_value(r);
  if (object_lookup(r, object) < 0 || seal_of_value(r, object) == SEAL_S4) return none;
  return answer(r, question, object);
}
