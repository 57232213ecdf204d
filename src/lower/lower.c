// The pass that lowers: it hands each R operation to the function that ir/ops.h names for it. Those
// that need no more than a check or a constant are here.
#include "lower/lower.h"

#include "infer/infer.h"

static Parts *lower_trap(Builder *b, const Node *node) {
  Node *check = build_check(b, const_bool(b->fn, false), node->text);
  check->name = node->name;
  check->which = node->which;
  check->flags = node->op == OP_R_UNSUPPORTED ? FLAG_UNSUPPORTED : 0;
  return NULL;
}

static Parts *lower_variable(Builder *b, const Node *node) {
  Parts *x = parts_as_held(b, arg(node, 0));
  if (!(x->type.kinds & KINDS_ABSENT)) return x;
  Node *check = build_check(b, BUILD(b, OP_LT, const_int(b->fn, KIND_UNSET), x->of[PART_TAG]),
                            arena_format(b->fn->arena, "`%s` has no value", node->name));
  if (check) check->name = node->name;
  x = copy_parts(b, x, *node->type);
  if (!has_several(x->type.kinds)) x->of[PART_TAG] = const_int(b->fn, x->type.kinds);
  return x;
}

static Parts *lower_predicate(Builder *b, const Node *node) {
  const Parts *x = parts_of(b, arg(node, 0));
  Node *answer = const_bool(b->fn, node->op == OP_R_IS_SCALAR
                                       ? is_scalar(x->type) && !(x->type.kinds & KINDS_LISTS)
                                       : arg(node, 0)->type->constant);
  if (node->op == OP_R_IS)
    answer = build_equals(b, x->of[PART_TAG], kind_named(arg(node, 1)->type->text));
  if (node->op == OP_R_IS_SAME)
    answer = BUILD(b, OP_EQ, x->of[PART_EXTRAS], parts_of(b, arg(node, 1))->of[PART_EXTRAS]);
  if (node->op == OP_R_IS_TABLE) answer = build_differs(b, x->of[PART_TAG], KIND_NULL);
  if (node->op == OP_R_IS_INSTANCE) answer = const_bool(b->fn, is_instance(x->type));
  if (node->op == OP_R_IS_UNSET) answer = build_equals(b, x->of[PART_TAG], KIND_UNSET);
  return new_parts(b, *node->type, logical_from(b, const_bool(b->fn, false), answer), NULL);
}

static Parts *lower_test(Builder *b, const Node *node) {
  const Parts *x = parts_of(b, arg(node, 0));
  Truth truth = truth_of(b, only_element(b, x, rep_of_element(x->type)), x->type);
  Node *is_true = BUILD(b, OP_AND, BUILD(b, OP_NOT, truth.is_na), BUILD(b, OP_NOT, truth.is_zero));
  Node *check = node->op == OP_R_ASSUME ? build_check(b, is_true, arg(node, 1)->type->text) : NULL;
  if (check) check->flags |= node->flags & FLAG_MODEL;
  if (node->op == OP_R_EXPECT && node->type->constant && !x->type.constant)
    build_guess(b, is_true, GUESS_USUAL);
  return new_parts(b, *node->type, logical_from(b, truth.is_na, BUILD(b, OP_NOT, truth.is_zero)),
                   NULL);
}

static Parts *lower_blank(Builder *b, const Node *node) {
  Node *length = count_from(b, parts_of(b, arg(node, 0)));
  return new_parts(b, *node->type, build_allocate(b, storage_of(*node->type), length), length);
}

#define AS_LOWERING(id, name, signature, properties, rule, lowering) [OP_##id] = lower_##lowering,
static Lowering *const lowerings[OP_COUNT] = {
    [OP_INPUT] = lower_input, [OP_INVOKE] = lower_invoke, R_OPS(AS_LOWERING)};

// Comparing strings, say, leaves nothing to do at run time.
static bool is_settled(const Node *node) {
  if (!node->type || !node->type->constant || node->op == OP_R_ASSUME || node->op == OP_R_EXPECT)
    return false;
  return node->op != OP_R_VARIABLE;
}

bool is_elementwise(const Node *node) {
  return lowerings[node->op] == lower_elementwise || node->op == OP_R_SELECT;
}

void name_data(Node *value, const char *name) {
  if (value && !is_const(value) && !value->name) value->name = name;
}

void lower_node(Builder *b, Node *node) {
  b->origin = node->origin;
  b->site = node->site;
  if (node->op == OP_IF)
    lower_if(b, node);
  else if (node->op == OP_LOOP)
    lower_loop(b, node);
  else if (node->op == OP_FUNCTION)
    lower_function(b, node);
  else if (node->op == OP_RECURSION)
    lower_recursion(b, node);
  else if (node->op == OP_OUTPUT)
    lower_output(b, node);
  else if (lowerings[node->op] && !is_settled(node))
    node->parts = lowerings[node->op](b, node);
  if (node->parts && node->op != OP_R_VARIABLE) name_data(node->parts->of[PART_DATA], node->name);
}

void lower_block(Builder *b, const Block *block) {
  EACH_NODE (node, block) lower_node(b, node);
}

static bool is_unlowered(const Context *context, const Node *node) {
  if (context->place != AT_TOP) return false;
  if (node->op == OP_INPUT || node->op == OP_RECURSION || node->op == OP_RECURSE) return true;
  if (node->op == OP_OUTPUT) return !has(arg(node, 0), BOXES);
  if (node->op == OP_IF || node->op == OP_LOOP || node->op == OP_FUNCTION)
    return arg(node, 0)->rep == REP_R;
  return is_r_op(node->op) || (node->rep == REP_R && !has(node, HOST));
}

// An input stays, as the object that its parts are taken from.
static bool lower_statement(const Context *context, Node *node) {
  Builder b =
      node->op == OP_INPUT ? build_after(context->fn, node) : build_before(context->fn, node);
  lower_node(&b, node);
  if (node->op != OP_INPUT) remove_node(node);
  return true;
}

static void prepare(Func *fn) {
  find_needs(fn);
  find_users(fn);
}

const Pass pass_lower = {.name = "lower",
                         .forms = FORM_R,
                         .enters_functions = true,
                         .prepare = prepare,
                         .check = is_unlowered,
                         .rewrite = lower_statement,
                         .finish = certify};
