// Functions are typed once for each signature: an invocation is given a copy of its template, an
// instance, whose parameters have the types of its operands.
//
// Any types will do for inference. But only a function from single numbers to one number is worth
// keeping as such, and only inlining tells the runtime how likely a gap is. The rest are misfits.
#include "infer/instances.h"

#include "infer/infer.h"
#include "infer/rules.h"
#include "ir/build.h"

// A logical constant usually picks a branch, and so is worth an instance of its own.
static Type signature_of(Type type) {
  if (!is_only(type.kinds, KIND_INTEGER | KIND_DOUBLE)) return type;
  type.constant = type.negated = false;
  type.value = 0;
  return type;
}

static bool fits(const Node *instance, const Node *invoke) {
  int operand = 1;
  EACH_PARAMETER (parameter, instance)
    if (!type_equal(*parameter->type, signature_of(*arg(invoke, operand++)->type))) return false;
  return true;
}

Node *find_instance(const Map *instances, const Node *invoke) {
  const Nodes *known = map_get(instances, address_key(callee_of(invoke)));
  for (int i = 0; known && i < known->count; i++)
    if (fits(known->at[i], invoke)) return known->at[i];
  return NULL;
}

Node *new_instance(Func *fn, Map *instances, const Node *invoke) {
  Node *template = callee_of(invoke);
  Builder b = build_before(fn, template);
  Node *instance = clone_node(&b, template, new_mark(fn));
  int operand = 1;
  EACH_PARAMETER (parameter, instance)
    *parameter->type = signature_of(*arg(invoke, operand++)->type);
  Nodes *known = map_get(instances, address_key(template));
  if (!known)
    map_put(fn->arena, instances, address_key(template), known = NEW(fn->arena, Nodes, 1));
  PUSH(fn->arena, *known, instance);
  map_put(fn->arena, instances, address_key(instance), known);
  return instance;
}

static bool is_one_number(Type type) {
  return type.kinds && is_only(type.kinds, KINDS_NUMERIC) && is_scalar(type) && !type.labelled;
}

static bool can_be_passed(Type type) {
  if (type.kinds != KIND_LIST || type.labelled)
    return is_one_number(type) || type.kinds == KIND_STRING || type.kinds == KIND_NULL;
  for (int i = 0; i < type.field_count; i++)
    if (!is_one_number(type.fields[i].type)) return false;
  return true;
}

// The code of a string, or its place among names, is found outside every function.
static bool uses_string_as_data(const Node *node) {
  if (node->type && node->type->kinds & KIND_TEXT) return true;
  if (node->op != OP_R_UNWRAP && node->op != OP_R_AS_LABELS && !is_subscripting(node)) return false;
  for (int i = 0; i < node->args.count; i++)
    if (arg(node, i)->type->text && (node->op == OP_R_UNWRAP || arg(node, i)->type->input))
      return true;
  return false;
}

static bool is_misfit(const Node *function) {
  Type result = *result_of(function)->type;
  EACH_PARAMETER (parameter, function)
    if (!can_be_passed(*parameter->type)) return true;
  EACH_NODE_WITHIN (node, function)
    if (uses_string_as_data(node) || node->op == OP_R_EVALUATE) return true;
  return !is_one_number(result) || result.constant || contains_op(function, OP_R_UNSUPPORTED);
}

// A function gives one machine value, and so no tag.
static bool wants_tag(const Node *invoke) {
  return invoke->need & NEED_TYPE && has_several(result_of(callee_of(invoke))->type->kinds);
}

Nodes find_misfits(Func *fn) {
  Nodes functions = list_functions(fn), misfits = {0};
  for (int i = 0; i < functions.count; i++)
    if (is_misfit(functions.at[i])) PUSH(fn->arena, misfits, functions.at[i]);
  if (!functions.count || misfits.count) return misfits;
  find_needs(fn);
  EACH_NODE_OF (node, fn)
    if (node->op == OP_INVOKE && wants_tag(node)) PUSH(fn->arena, misfits, callee_of(node));
  return misfits;
}
