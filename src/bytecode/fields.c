// Fields and elements that are no part of their holder's type, and are looked up from it.
//
// The fields of an environment, such as an R6 object, are variables, which are assigned as if by
// `<<-`. The environment itself is opaque data, so it can be passed, carried and handed back. What
// is opaque in a list that is an input, such as a function or an object, is an input of its own.
#include "bytecode/classed.h"
#include "bytecode/reader.h"

// The input that a value is on the first path to here, or NULL.
static Node *first_source(Node *node) {
  switch (node->op) {
  case OP_INPUT: return node;
  case OP_R_VARIABLE:
  case OP_CARRY: return first_source(arg(node, 0));
  case OP_PHI:
  case OP_EXIT: return first_source(arg(node, 1));
  default: return NULL;
  }
}

static Scope *scope_of(Reader *r, const Node *input) {
  Scope *scope = NEW(r->arena, Scope, 1);
  scope->from = input->which;
  r->scope->looks_unshareable = true;
  return scope;
}

// NULL unless the value is an environment. On the other paths it is checked to be the same one.
static Scope *as_environment(Reader *r, Node *object) {
  Node *input = first_source(object);
  if (!input || input->type->kinds != KIND_OPAQUE || r->reading.lookups.at[input->which].seal)
    return NULL;
  if (input != object) {
    Node *is_same = BUILD(&r->b, OP_R_IS_SAME, object, input);
    BUILD(&r->b, OP_R_ASSUME, is_same,
          r_string(r, "a variable holds several environments in turn"));
  }
  return scope_of(r, input);
}

// Lists

// Of a record that is an input, or else 0. A method has no inputs of its own.
static int count_elements(const Reader *r, const Node *list) {
  const bool is_record = r->frame && list->op == OP_INPUT && list->type->kinds == KIND_LIST;
  return is_record ? list->type->field_count - is_instance(*list->type) : 0;
}

static SEXP element_of(const Reader *r, const Node *list, int at) {
  return VECTOR_ELT(r->found.at[list->which].value, at);
}

static bool hides_something(Type type) {
  for (int i = 0; type.kinds == KIND_LIST && !is_table(type) && i < type.field_count; i++)
    if (hides_something(type.fields[i].type)) return true;
  return type.kinds == KIND_OPAQUE;
}

static bool is_looked_up(Reader *r, const Node *list, int at) {
  if (at < 0 || at >= count_elements(r, list) || !hides_something(list->type->fields[at].type))
    return false;
  SEXP element = element_of(r, list, at);
  return Rf_isFunction(element) ||
         describe_variable(r->scratch, element, r->source->frame).kinds != KIND_ANY;
}

static Value look_up_element(Reader *r, const Node *list, int at) {
  const char *name = list->type->fields[at].name;
  if (type_field(*list->type, name) != at || position_named(Rf_install(name)))
    name = arena_format(r->arena, "[[%d]]", at + 1);
  return get_input(r, scope_of(r, list), Rf_install(name), LOOKUP_VARIABLE);
}

// -1 unless the key is known to pick one.
static int position_of(const Reader *r, const Node *list, const Node *key) {
  if (is_known_string(key)) return type_field(*list->type, key->type->text);
  const bool is_number = is_const(key) && key->type->constant &&
                         key->type->kinds & (KIND_INTEGER | KIND_DOUBLE) && key->type->value >= 1;
  return is_number && key->type->value <= count_elements(r, list) ? (int)key->type->value - 1 : -1;
}

static bool holds_only_functions(const Reader *r, const Node *list) {
  for (int at = 0; at < count_elements(r, list); at++)
    if (!Rf_isFunction(element_of(r, list, at))) return false;
  return !is_instance(*list->type) && !is_table(*list->type);
}

static Value call_element(Reader *r, const Call *call, int at) {
  const Value function = look_up_element(r, argument(call->function->bound, 0).node, at);
  if (r->is_dead) return no_value(r);
  Call *own = NEW(r->arena, Call, 1);
  *own = *call;
  own->function = function.function;
  const Value result = call_function(r, own);
  own->is_over = result.kind == VALUE_DATA;
  return result;
}

static Value call_one_from(Reader *r, const Call *call, int at) {
  const Call *choice = call->function->bound;
  if (at + 1 == count_elements(r, argument(choice, 0).node)) return call_element(r, call, at);
  CallFork either =
      begin_first_call(r, BUILD(&r->b, OP_R_EQ, argument(choice, 1).node, r_integer(r, at + 1)));
  begin_second_call(r, &either, call_element(r, call, at));
  return end_calls(r, &either, call_one_from(r, call, at + 1));
}

static Value call_chosen(Reader *r, const Call *call) {
  if (!block_encloses(argument(call->function->bound, 1).node->parent, r->b.block))
    return refuse(r, "the function to call is only known at run time");
  return call_one_from(r, call, 0);
}

// A function that calls whichever one the key picks.
static Value chosen_function(Reader *r, Node *list, Node *key) {
  Call find = {.function = builtin_named(r, Rf_install(".position_among"))},
       *choice = NEW(r->arena, Call, 1);
  add_argument(r, &find, NULL, data(list));
  add_argument(r, &find, NULL, data(key));
  add_argument(r, choice, NULL, data(list));
  add_argument(r, choice, NULL, call_function(r, &find));
  Function *function = NEW(r->arena, Function, 1);
  *function = (Function){.name = "function", .intrinsic = call_chosen, .bound = choice};
  return r->is_dead ? no_value(r) : function_value(function);
}

Value get_element(Reader *r, Value list, Value key) {
  const Value none = {.kind = VALUE_MISSING};
  if (list.kind != VALUE_DATA || key.kind != VALUE_DATA || !count_elements(r, list.node))
    return none;
  if (!is_const(key.node) && holds_only_functions(r, list.node))
    return chosen_function(r, list.node, key.node);
  const int at = position_of(r, list.node, key.node);
  if (!is_looked_up(r, list.node, at)) return none;
  fixed_text(*key.node->type);
  return look_up_element(r, list.node, at);
}

Value get_field(Reader *r, Node *object, SEXP name) {
  const Value dispatched = field_of_object(r, object, name);
  if (dispatched.kind != VALUE_MISSING) return dispatched;
  const int at = count_elements(r, object) ? type_field(*object->type, symbol_text(name)) : -1;
  if (is_looked_up(r, object, at)) return look_up_element(r, object, at);
  Scope *environment = as_environment(r, object);
  return environment ? get_variable(r, environment, name)
                     : get_member(r, object, symbol_text(name));
}

Node *set_field(Reader *r, Node *object, SEXP name, Node *value) {
  Scope *environment = as_environment(r, object);
  if (!environment)
    return BUILD(&r->b, OP_R_SET_FIELD, object, r_string(r, symbol_text(name)), value);
  set_outer(r, environment, name, data(value));
  return first_source(object);
}
