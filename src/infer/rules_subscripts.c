// Typing rules for `[` and `[[`, and for assigning to them. How a subscript selects is guessed from
// how it is written, and lowering checks the guess.
#include "infer/typing.h"

static int count_subscripts(const Node *node) { return node->args.count - FIRST_SUBSCRIPT; }
static Type subscript_at(const Node *node, int i) { return operand(node, FIRST_SUBSCRIPT + i); }

Selection selection_of(const Func *fn, const Node *node, Type subscript) {
  if (subscript.kinds == KIND_EMPTY) return SELECTS_ALL;
  if (node->flags & FLAG_EXACT || subscript.text) return SELECTS_ONE;
  if (subscript.kinds == KIND_LOGICAL) return SELECTS_BY_MASK;
  if (!trusts(fn, node->site, GUESS_POSITIVE)) return SELECTS_ANYHOW;
  if (is_scalar(subscript)) return subscript.negated ? SELECTS_ALL_BUT_ONE : SELECTS_ONE;
  return subscript.negated ? SELECTS_ANYHOW : SELECTS_LISTED;
}

bool stays_within(const Func *fn, const Node *node) {
  if (count_subscripts(node) > 1) return true; // anything else is an error
  if (node->op == OP_R_SUBSET && node->flags & FLAG_EXACT) return true;
  return trusts(fn, node->site, GUESS_WITHIN) && !(operand(node, 0).kinds & KIND_NULL);
}

bool may_have_coordinates(const Node *node) {
  if (!is_subscripting(node) || count_subscripts(node) != 1 || node->flags & FLAG_EXACT)
    return false;
  return may_have_dim(operand(node, 0)) && subscript_at(node, 0).shapes & SHAPE_MATRIX &&
         subscript_at(node, 0).kinds & (KIND_INTEGER | KIND_DOUBLE);
}

static bool takes_element_of_list(const Node *node) {
  return operand(node, 0).kinds & KINDS_LISTS && node->flags & FLAG_EXACT &&
         count_subscripts(node) == 1;
}

static const char *subscript_fault(const Node *node) {
  int count = count_subscripts(node);
  for (int i = 0; i < node->args.count; i++) {
    Kinds kinds = operand(node, i).kinds;
    if (kinds == KIND_STRING && i >= FIRST_SUBSCRIPT && operand(node, 0).labelled) continue;
    if (kinds == KIND_EMPTY ? node->flags & FLAG_EXACT : !is_only(kinds, KINDS_VECTOR))
      return i < FIRST_SUBSCRIPT ? "a list or a string is subscripted or assigned"
                                 : "a subscript is not a number, a logical or one known name";
  }
  if (may_have_coordinates(node)) return "a matrix is used as a subscript";
  if (count > 1 && (count > MAX_RANK || !(operand(node, 0).shapes >> count & 1)))
    return "the number of subscripts is not the number of dimensions";
  return NULL;
}

static Shapes subset_shapes(const Func *fn, const Node *node) {
  int rank = count_subscripts(node), wide = 0;
  for (int i = 0; i < rank; i++)
    wide += selection_of(fn, node, subscript_at(node, i)) != SELECTS_ONE;
  // An extent that turns out to be 1 is dropped too, so any rank up to `wide` may result.
  Shapes dropped = wide ? (2U << wide) - SHAPE_VECTOR : SHAPE_SCALAR;
  Type drop = operand(node, 1);
  if (rank == 1) return dropped;
  if (!is_known_number(drop)) return dropped | 1U << rank;
  return drop.value != 0 ? dropped : 1U << rank;
}

RULE(subset) {
  Type x = operand(node, 0);
  if (takes_element_of_list(node) && !is_table(x)) return rule_field(fn, node);
  if (node->flags & FLAG_EXACT && x.kinds == KIND_NULL)
    return (Typing){.refusal = "an element is taken from NULL", .is_error = true};
  if (subscript_fault(node)) return refuses(subscript_fault(node));
  if (count_subscripts(node) == 1 && subscript_at(node, 0).kinds == KIND_EMPTY) return gives(x);
  Type type = type_of(numeric_kinds(x.kinds), subset_shapes(fn, node));
  Selection first = selection_of(fn, node, subscript_at(node, 0));
  type.labelled = x.labelled && !(node->flags & FLAG_EXACT);
  type.may_be_na =
      x.may_be_na || !stays_within(fn, node) || first == SELECTS_BY_MASK || first == SELECTS_ANYHOW;
  return gives(type);
}

RULE(assign) {
  if (takes_element_of_list(node)) return rule_set_field(fn, node);
  if (subscript_fault(node)) return refuses(subscript_fault(node));
  Type x = operand(node, 0), value = operand(node, 1);
  if (node->flags & FLAG_EXACT && x.kinds & KIND_NULL)
    return refuses("`[[<-` makes a list of NULL");
  Kinds put = numeric_kinds(value.kinds);
  Type type =
      type_of(x.kinds ? kinds_promote(x.kinds, put) : put, x.shapes & ~(Shapes)SHAPE_SCALAR);
  if (is_scalar(x) || x.shapes & SHAPE_SCALAR) type.shapes |= SHAPE_VECTOR;
  type.labelled = x.labelled;
  type.may_be_na = x.may_be_na || value.may_be_na || !stays_within(fn, node);
  return gives(type);
}
