// The typing rules for conditions, arithmetic and new vectors, and the table of them all.
//
// A rule must give a wider type for wider operands, or refuse.
#include "infer/typing.h"

#include <string.h>

static bool are_vectors(const Node *node, int from, int step) {
  for (int i = from; i < node->args.count; i += step)
    if (!is_only(operand(node, i).kinds, KINDS_VECTOR)) return false;
  return true;
}

bool takes_numbers(const Node *node, int from) { return are_vectors(node, from, 1); }

const Typing not_numbers = {.refusal = "a string or a list is used where numbers are wanted"};

// Logicals and NULL count as integers in arithmetic.
static Kinds arithmetic_kinds(const Node *node, int from) {
  Kinds kinds = KIND_INTEGER;
  for (int i = from; i < node->args.count; i++)
    if (operand(node, i).kinds) kinds = kinds_promote(kinds, operand(node, i).kinds);
  return kinds;
}

// The result of an operation on each element, with the shape and labels of its operands.
static Typing elementwise(const Node *node, Kinds kinds, bool keeps_na) {
  if (!takes_numbers(node, 0)) return not_numbers;
  Type type = type_of(kinds, SHAPE_SCALAR);
  for (int i = 0; i < node->args.count; i++) {
    Type each = operand(node, i);
    if (each.shapes) type.shapes = kinds_promote(type.shapes, each.shapes);
    type.labelled |= each.labelled;
    type.may_be_na |= keeps_na && kinds != KIND_DOUBLE && can_be_na(each);
  }
  return gives(type);
}

// Conditions and variables

RULE(stop) { return (Typing){.refusal = node->text, .is_error = true}; }
RULE(unsupported) { return refuses_finally(node->text); }

RULE(variable) {
  Type type = *arg(node, 0)->type;
  if (type.kinds & KIND_ANY)
    return refuses_finally(
        arena_format(fn->arena, "`%s` is not always logical, integer or double", node->name));
  type.kinds &= ~(Kinds)KINDS_ABSENT;
  if (!is_unreached(type) || is_unreached(operand(node, 0))) return gives(type);
  return (Typing){.refusal = arena_format(fn->arena, "`%s` has no value", node->name),
                  .is_error = true};
}

static Typing is_one_of(Type type, Kinds kinds) {
  if (type.kinds & KIND_ANY) return refuses("a value's type is only known at run time");
  if (!(type.kinds & kinds) || is_only(type.kinds, kinds)) return gives_logical(type.kinds & kinds);
  return gives(type_of(KIND_LOGICAL, SHAPE_SCALAR));
}

RULE(is_unset) { return is_one_of(operand(node, 0), KIND_UNSET); }

RULE(is_scalar) {
  Type x = operand(node, 0);
  return gives_logical(is_scalar(x) && is_only(x.kinds, KINDS_ATOMIC | KIND_STRING));
}

RULE(is_constant) { return gives_logical(operand(node, 0).constant); }
RULE(uniform) { return gives(type_of(KIND_DOUBLE, SHAPE_SCALAR)); }

RULE(draw) {
  bool is_vector = node->which == DISTRIBUTION_MULTINOMIAL;
  return gives(type_of(KIND_DOUBLE, is_vector ? SHAPE_VECTOR : SHAPE_SCALAR));
}

// The last operands are to be numbers, and the first may be R code.
RULE(numbers) {
  return takes_numbers(node, node->op == OP_R_IN_R) ? gives(type_of(KIND_DOUBLE, SHAPE_VECTOR))
                                                    : not_numbers;
}

RULE(is) {
  Type x = operand(node, 0);
  const char *name = operand(node, 1).text;
  if (variety_named(name)) return gives_logical(x.variety == variety_named(name));
  Kind kind = kind_named(name);
  return x.kinds & (KIND_ODD | KIND_TIME) && kind & KINDS_NUMERIC ? not_numbers
                                                                  : is_one_of(x, kind);
}

RULE(test) {
  Type type = operand(node, 0), result = type_of(KIND_LOGICAL, SHAPE_SCALAR);
  if (!takes_numbers(node, 0)) return not_numbers;
  result.may_be_na = can_be_na(type);
  return is_known_number(type) ? gives_logical(type.value != 0) : gives(result);
}

RULE(assume) {
  Type condition = operand(node, 0);
  if (condition.constant && (condition.text || condition.value != 1))
    return refuses_finally(operand(node, 1).text);
  return is_only(condition.kinds, KINDS_VECTOR) ? gives_logical(true) : not_numbers;
}

// Once the guess has proved wrong, it is a condition like any other.
RULE(expect) {
  bool is_guessed = trusts(fn, node->site, GUESS_USUAL) && !operand(node, 0).constant;
  return is_guessed ? gives_logical(true) : rule_test(fn, node);
}

RULE(probe) {
  Type type = type_as_text(operand(node, 0));
  type.constant = false;
  return is_only(type.kinds, KINDS_ATOMIC) || type.kinds == KIND_ODD
             ? gives(type)
             : refuses_finally("the function applied gives a list or a factor");
}

// Operations on each element

// As in `b <- b + step`, where the first iteration would refute the guess.
static bool starts_unlabelled(const Node *value) {
  while (value->op == OP_R_VARIABLE) value = arg(value, 0);
  if (value->op != OP_CARRY) return false;
  const Type *start = arg(value, 0)->type;
  return start && !start->labelled;
}

bool takes_first_labels(const Func *fn, const Node *node) {
  if (!has(node, VECTORISED) || node->args.count != 2 || !node->type->labelled) return false;
  if (starts_unlabelled(arg(node, 0))) return false;
  return operand(node, 0).labelled && operand(node, 1).labelled &&
         operand(node, 0).shapes == node->type->shapes && trusts(fn, node->site, GUESS_USUAL);
}

// Integers are guessed neither to be NA nor to overflow.
RULE(arithmetic) {
  bool expects_na =
      !trusts(fn, node->site, GUESS_NOT_NA) || !trusts(fn, node->site, GUESS_NO_WARNING);
  Typing result = elementwise(node, arithmetic_kinds(node, 0), false);
  result.type.may_be_na =
      result.type.kinds != KIND_DOUBLE && (expects_na || result.type.kinds != KIND_INTEGER);
  result.type.negated = node->op == OP_R_NEGATE && !operand(node, 0).negated;
  return result;
}

RULE(real) { return elementwise(node, KIND_DOUBLE, false); }

// r.not has only x.
static bool holds(Op op, double x, double y) {
  switch (op) {
  case OP_R_EQ: return x == y;
  case OP_R_NE: return x != y;
  case OP_R_LT: return x < y;
  case OP_R_LE: return x <= y;
  case OP_R_GT: return x > y;
  case OP_R_GE: return x >= y;
  case OP_R_AND: return x != 0 && y != 0;
  case OP_R_OR: return x != 0 || y != 0;
  default: return x == 0;
  }
}

RULE(logic) {
  Type x = operand(node, 0), y = operand(node, node->args.count - 1);
  if (is_known_number(x) && is_known_number(y))
    return gives_logical(holds(node->op, x.value, y.value));
  return elementwise(node, KIND_LOGICAL, true);
}

// Two strings that are both inputs are compared as text.
RULE(comparison) {
  Type x = operand(node, 0), y = operand(node, 1);
  bool compares_strings = x.text && y.text && (node->op == OP_R_EQ || node->op == OP_R_NE);
  if (!compares_strings || (x.input && y.input)) return rule_logic(fn, node);
  bool is_same = x.input ? is_text(fn->arena, x, y.text) : is_text(fn->arena, y, x.text);
  return gives_logical(is_same == (node->op == OP_R_EQ));
}

RULE(predicate) {
  return is_known_number(operand(node, 0)) ? gives_logical(false)
                                           : elementwise(node, KIND_LOGICAL, false);
}

RULE(conversion) {
  Op op = node->op;
  return elementwise(node,
                     op == OP_R_AS_DOUBLE    ? KIND_DOUBLE
                     : op == OP_R_AS_INTEGER ? KIND_INTEGER
                                             : KIND_LOGICAL,
                     true);
}

// ifelse() is logical if it chooses nothing.
RULE(select) {
  if (!takes_numbers(node, 0)) return not_numbers;
  Type type = operand(node, 0), yes = operand(node, 1), no = operand(node, 2);
  bool may_choose_nothing = !trusts(fn, node->site, GUESS_NOT_NA);
  type.kinds = numeric_kinds(yes.kinds | no.kinds | (may_choose_nothing ? KIND_LOGICAL : 0));
  type.may_be_na = may_choose_nothing || yes.may_be_na || no.may_be_na;
  type.constant = type.negated = false;
  return gives(type);
}

RULE(summary) {
  if (!takes_numbers(node, 0)) return not_numbers;
  Type type = type_of(arithmetic_kinds(node, 1), SHAPE_SCALAR);
  if (node->op == OP_R_MEAN || node->op == OP_R_PROD) type.kinds = KIND_DOUBLE;
  if (node->op == OP_R_ANY || node->op == OP_R_ALL) type.kinds = KIND_LOGICAL;
  for (int i = 1; i < node->args.count; i++)
    type.may_be_na |= type.kinds != KIND_DOUBLE && can_be_na(operand(node, i));
  return gives(type);
}

// New vectors

static Typing new_vector(const Node *node, Kinds kinds) {
  return takes_numbers(node, 0) ? gives(type_of(kinds, SHAPE_VECTOR)) : not_numbers;
}

RULE(count_to) { return new_vector(node, KIND_INTEGER); }
RULE(blank) { return new_vector(node, 0); }

RULE(colon) {
  return new_vector(node,
                    KIND_INTEGER | (trusts(fn, node->site, GUESS_WHOLE_START) ? 0 : KIND_DOUBLE));
}

RULE(combine) {
  if (!are_vectors(node, 1, 2)) return not_numbers;
  bool is_single = node->args.count == 2 && is_scalar(operand(node, 1));
  Type type = type_of(KIND_NULL, is_single ? SHAPE_SCALAR : SHAPE_VECTOR);
  for (int i = 0; i < node->args.count; i += 2) {
    const char *name = operand(node, i).text;
    Type each = operand(node, i + 1);
    if (!strcmp(name, "recursive") || !strcmp(name, "use.names"))
      return refuses("`c()` is given an option");
    if (each.kinds) type.kinds = kinds_promote(type.kinds, each.kinds);
    type.may_be_na |= each.may_be_na;
    type.labelled |= each.labelled || *name;
  }
  return gives(type);
}

// What is handed to R

static bool can_be_rebuilt(Type type) {
  for (int i = 0; i < type.field_count; i++)
    if (!can_be_rebuilt(type.fields[i].type)) return false;
  return !(type.kinds & KIND_ANY);
}

static bool holds_model(Type list) {
  for (int i = 0; i < list.field_count; i++)
    if (is_model(list.fields[i].type)) return true;
  return false;
}

// Until a call has been made, nothing follows it (see infer.c).
RULE(evaluate) {
  const Type *result = learnt_result(fn, node->site);
  const char *name = node->text;
  for (const Node *owner = owner_of(node); owner; owner = owner_of(owner))
    if (owner->op == OP_RECURSION)
      return refuses_finally(arena_format(fn->arena, "`%s()` is called in a recursion", name));
  if (!can_be_rebuilt(operand(node, 0)) || holds_model(operand(node, 0)))
    return refuses_finally(
        arena_format(fn->arena, "`%s()` cannot be compiled with these arguments", name));
  if (result && result->kinds == KIND_ANY)
    return refuses_finally(
        arena_format(fn->arena, "`%s()` does not always give numbers, or a list of them", name));
  return gives(result ? *result : type_of(0, 0));
}

static RULE(output) {
  if (is_model(operand(node, 0))) return refuses("a fitted model is kept");
  if (can_be_rebuilt(operand(node, 0))) return gives(type_of(0, 0));
  if (!node->text) return refuses("the result is not always numbers, or a list of them");
  return refuses(
      arena_format(fn->arena, "`%s` is not always numbers, or a list of them", node->text));
}

// A sealed object's type says nothing of it, so it can only be held in a variable.
static bool misuses_object(const Node *node) {
  if (node->op == OP_R_VARIABLE || node->op == OP_R_IS_UNSET || node->op == OP_OUTPUT) return false;
  for (int i = 0; i < node->args.count; i++)
    if (operand(node, i).variety == VARIETY_SEALED) return true;
  return false;
}

Typing apply_rule(Func *fn, const Node *node) {
  if (misuses_object(node))
    return refuses_finally("an object with a class is used for more than its parts");
#define AS_RULE(id, name, signature, properties, rule, lowering) [OP_##id] = rule_##rule,
  static Rule *const rules[OP_COUNT] = {[OP_OUTPUT] = rule_output, R_OPS(AS_RULE)};
  return rules[node->op](fn, node);
}
