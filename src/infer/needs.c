// The backward half of inference: what is wanted of each value.
//
// A numeric value, one whose kind depends on the path, is held as the highest. It gets a run-time
// tag only if its kind can reach the caller or change a result: `s <- 0L; s <- s + x[i]; s / n` has
// none. Likewise names are followed only where they can come out.
#include "infer/infer.h"
#include "infer/rules.h"
#include "ir/recursion.h"

// Whether the operand's kind tells on the result, given that it may be of several.
static bool kind_matters(const Node *node, int operand) {
  bool passes_on = has_several(node->type ? node->type->kinds : 0) && node->need & NEED_TYPE;
  switch (node->op) {
  case OP_R_SUBSET:
  case OP_R_ASSIGN: return passes_on || operand >= FIRST_SUBSCRIPT; // a logical subscript is a mask
  case OP_R_IS:
  case OP_R_IMAGINARY:
  case OP_R_ANY:
  case OP_R_ALL: return true;
  case OP_R_ADD:
  case OP_R_SUB:
  case OP_R_MUL:
  case OP_R_MOD:
  case OP_R_QUOTIENT:
  case OP_R_SUM:
  case OP_R_NEGATE: return has_several(node->type->kinds); // integers overflow, and have no -0
  default: return passes_on;
  }
}

static bool has_name_as_subscript(const Node *node) {
  if (node->op == OP_R_FIELD || node->op == OP_R_SET_FIELD)
    return arg(node, 0)->type->kinds & KIND_SERIES;
  if (!is_subscripting(node) || arg(node, 0)->type->kinds & KIND_LIST) return false;
  for (int i = FIRST_SUBSCRIPT; i < node->args.count; i++)
    if (arg(node, i)->type->text) return true;
  return false;
}

static unsigned attribute_needs(const Func *fn, const Node *node, int operand) {
  if (node->op == OP_R_EXTRAS || node->op == OP_R_IS_SAME) return NEED_EXTRAS;
  if (node->op == OP_R_LABELS && arg(node, 0)->type->kinds & KIND_LIST && !asks_row_names(node))
    return 0;
  if (node->op == OP_R_AS_TIME) return 0;
  if (node->op == OP_R_PLACE) return arg(node, 0)->type->kinds & KIND_LIST ? 0 : NEED_LABELS;
  if (node->op == OP_R_LABELS || (operand == 0 && has_name_as_subscript(node)))
    return NEED_LABELS | (node->need & NEED_EXTRAS);
  unsigned need = node->type && node->type->labelled ? node->need & (NEED_LABELS | NEED_EXTRAS) : 0;
  return operand == 1 && takes_first_labels(fn, node) ? need & NEED_EXTRAS : need;
}

// An array's dimnames pass to other arrays, directly or by way of their handles.
static unsigned dimnames_need(const Node *node, int operand) {
  if (node->op == OP_R_EXTRAS || node->op == OP_R_IS_SAME) return NEED_DIMNAMES;
  if (!node->type || node->op == OP_R_LISTED || (is_subscripting(node) && operand > 0)) return 0;
  const bool passes_on = may_have_dim(*node->type) ||
                         node->type->kinds & (KINDS_LISTS | KIND_ODD) || node->op == OP_R_LABELS ||
                         (is_scalar(*node->type) && is_scalar(*arg(node, operand)->type));
  return passes_on ? node->need & NEED_DIMNAMES : 0;
}

// An operation may signal a condition, so it wants its operands even if nothing wants it.
static unsigned need_of_operand(const Func *fn, const Node *node, int operand) {
  if (node->op == OP_OUTPUT || node->op == OP_R_EVALUATE) return NEED_ALL;
  if (node->op == OP_R_MADE_LABELS) return NEED_VALUE | NEED_TYPE | NEED_EXTRAS;
  if (node->op == OP_INVOKE) return parameter_for(node, operand)->need;
  if (node->op == OP_RECURSE) return formal_at(callee_of(node), operand - 1)->need;
  if (node->op == OP_RECURSION) return result_at(outer_call(node), operand)->need;
  if (is_join(node)) return node->need;
  Kinds kinds = arg(node, operand)->type->kinds | (node->type ? node->type->kinds : 0);
  bool holds_values = kinds & (KINDS_LISTS | KIND_ODD);
  return NEED_VALUE | (holds_values ? node->need : 0) | dimnames_need(node, operand) |
         (kind_matters(node, operand) ? NEED_TYPE : 0) | attribute_needs(fn, node, operand);
}

static bool add_need(Node *value, unsigned need) {
  const unsigned added = need & ~value->need;
  value->need |= added;
  return added;
}

static bool spread_needs(const Func *fn, const Block *block) {
  bool changed = false;
  EACH_NODE_BACKWARD (node, block) {
    for (int i = 0; i < node->args.count; i++)
      if (arg(node, i)->type) changed |= add_need(arg(node, i), need_of_operand(fn, node, i));
    if (node->op == OP_RESULT) changed |= add_need(outer_result(node), node->need);
    for (int i = 0; i < 2 && node->blocks[i]; i++) changed |= spread_needs(fn, node->blocks[i]);
  }
  return changed;
}

void find_needs(Func *fn) {
  while (spread_needs(fn, &fn->body)) {
  }
}
