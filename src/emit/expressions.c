// Names, constants and expressions.
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "emit/emitter.h"

void emit_line(Emitter *e, const char *line) {
  size_t length = strlen(line);
  e->indent -= line[0] == '}';
  text_add(&e->out, "%*s%s\n", length ? 2 * e->indent : 0, "", line);
  e->indent += length && line[length - 1] == '{';
}

static bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

// Only letters and digits of the user's name get through. The number keeps it from being a keyword,
// and the prefix from being one of OpenCL's macros, such as M_PI_2.
const char *variable_of(const Emitter *e, const Node *node) {
  enum { MAX_NAME = 40 };
  if (!node->name) return FORMAT(e, "%c%d", node->op == OP_INDEX ? 'i' : 't', node->position);
  char name[MAX_NAME + 1] = {0};
  for (int i = 0; i < MAX_NAME && node->name[i]; i++) {
    char c = node->name[i];
    name[i] = (char)(is_letter(c) || (c >= '0' && c <= '9') ? c : '_');
  }
  bool is_safe = is_letter(name[0]) && (name[0] >= 'a' || !strchr(name, '_'));
  return FORMAT(e, "%s%s_%d", is_safe ? "" : "u", name, node->position);
}

const char *type_name(const Emitter *e, Rep rep, bool is_wide) {
  const char *real = e->target->is_single ? "float" : "double";
  if (is_array(rep)) return rep == REP_REALS ? real : "int";
  if (is_wide) return FORMAT(e, "%s%d", rep == REP_REAL ? real : "long", e->target->lanes);
  return rep == REP_REAL ? real : rep == REP_INT ? "long" : "bool";
}

const char *to_word(const Emitter *e, Rep rep, const char *value) {
  return rep == REP_REAL ? FORMAT(e, "TO_WORD(%s)", value) : value;
}

const char *from_word(const Emitter *e, Rep rep, const char *word) {
  return rep == REP_REAL ? FORMAT(e, "FROM_WORD(%s)", word) : word;
}

// A mask is as wide as what it chooses among, and floats are half as wide as all else.
static bool is_narrow(const Emitter *e, Rep rep) { return e->target->is_single && rep == REP_REAL; }

const char *mask_for(const Emitter *e, Rep rep, const char *mask) {
  return is_narrow(e, rep) ? FORMAT(e, "TO_REAL_MASK(%s)", mask) : mask;
}

void declare_variable(Emitter *e, Rep rep, bool is_wide, const char *name, const char *value) {
  LINE(e, "%s %s = %s;", type_name(e, rep, is_wide), name, value);
}

void assign_under(Emitter *e, const char *mask, Rep rep, const char *name, const char *value) {
  LINE(e, "%s = %s ? %s : %s;", name, mask_for(e, rep, mask), value, name);
}

// The limits that code tests against, such as 1e300, keep their meaning as limits.
static double within_floats(double value) {
  return value == 0 ? value : copysign(fmin(fmax(fabs(value), FLT_MIN), FLT_MAX / 4), value);
}

static const char *real_literal(const Emitter *e, double value) {
  if (isnan(value)) return R_IsNA(value) ? "NA_REAL" : "NAN_REAL";
  if (isinf(value)) return value > 0 ? "INF_REAL" : "(-INF_REAL)";
  bool is_single = e->target->is_single;
  const char *digits =
      is_single ? FORMAT(e, "%.9g", within_floats(value)) : FORMAT(e, "%.17g", value);
  return FORMAT(e, signbit(value) ? "(%s%s%s)" : "%s%s%s", digits,
                strpbrk(digits, ".e") ? "" : ".0", is_single ? "f" : "");
}

const char *literal(const Emitter *e, Rep rep, Scalar value) {
  if (rep == REP_REAL) return real_literal(e, value.real);
  if (rep == REP_BOOL) return value.integer ? "true" : "false";
  return FORMAT(e, value.integer < 0 ? "(%" PRId64 "L)" : "%" PRId64 "L", value.integer);
}

bool fits_32_bits(const Emitter *e, const Node *integer) {
  return is_gpu(e) && integer->rep == REP_INT && integer->range.low >= INT_MIN &&
         integer->range.high <= INT_MAX;
}

bool is_inlined(const Node *node) {
  enum { MAX_DEPTH = 4 };
  int depth = 0;
  for (; is_scalar_op(node->op) && !node->name && node->users.count == 1; depth++) {
    const Node *user = node->users.at[0];
    if (user->parent != node->parent || !(is_scalar_op(user->op) || user->op == OP_CHECK)) break;
    node = user;
  }
  return depth % (MAX_DEPTH + 1) != 0;
}

static const char *spelling_of(const Node *node) {
#define AS_SPELLING(id, name, signature, properties, spelling) [OP_##id] = (spelling),
  static const char *const spellings[OP_COUNT] = {SCALAR_OPS(AS_SPELLING)};
  return node->op == OP_MATH ? math_names[node->which] : spellings[node->op];
}

static bool is_call(const Node *node) {
  return spelling_of(node) && is_letter(spelling_of(node)[0]);
}

const char *value_of(const Emitter *e, const Node *node) {
  if (is_const(node)) return literal(e, node->rep, node->value);
  if (!is_inlined(node)) return variable_of(e, node);
  const char *expression = expression_for(e, node);
  return is_call(node) ? expression : FORMAT(e, "(%s)", expression);
}

const char *wide_value_of(const Emitter *e, const Node *node) {
  if (node->variance == VARYING) return value_of(e, node);
  if (node->variance == CONSECUTIVE) return FORMAT(e, "(%s + LANE)", value_of(e, node));
  return FORMAT(e, node->rep == REP_BOOL ? "(%s)(-(long)%s)" : "(%s)%s",
                type_name(e, node->rep, true), value_of(e, node));
}

const char *value_as(const Emitter *e, const Node *node, bool is_wide) {
  return is_wide ? wide_value_of(e, node) : value_of(e, node);
}

static const char *library_call(const Emitter *e, const Node *node, const char *function,
                                const char *const *operands) {
  bool has_integer_twin = node->rep == REP_INT && operand_letter(node->op, 0) == 'n';
  Text call = text_new(e->arena);
  text_add(&call, "%c_%s%s", is_wide(node) ? 'v' : 'r', function, has_integer_twin ? "_int" : "");
  for (int i = 0; i < node->args.count; i++) text_add(&call, "%s%s", i ? ", " : "(", operands[i]);
  text_add(&call, ")");
  return call.chars;
}

// The x of `min(a, is.na(x) ? Inf : x)` or its twin, which a plain comparison passes over if NaN.
static const Node *number_or_nothing(const Emitter *e, const Node *node) {
  if ((node->op != OP_MIN && node->op != OP_MAX) || arg(node, 1)->op != OP_SELECT) return NULL;
  const Node *choice = arg(node, 1), *test = arg(choice, 0), *x = arg(choice, 2);
  bool is_removed = test->op == OP_UNORDERED && arg(test, 0) == x && arg(test, 1) == x &&
                    node->rep == REP_REAL && is_const(arg(choice, 1)) &&
                    arg(choice, 1)->value.real == (node->op == OP_MIN ? INFINITY : -INFINITY);
  return is_removed && !is_from_host(e, choice) ? x : NULL;
}

enum { LONGEST_CHAIN = 12 };

// Whether an integer comes from R's own by steps that all fit in 32 bits.
static bool is_short(const Node *node, int depth) {
  if (node->rep != REP_INT) return false;
  if (node->op == OP_READ || node->op == OP_ASSUME) return true;
  if (is_const(node)) return llabs(node->value.integer) <= INT_MAX;
  const bool is_extreme = node->op == OP_MIN || node->op == OP_MAX,
             is_sum = node->op == OP_ADD || node->op == OP_SUB;
  const bool fits = node->range.low >= INT_MIN && node->range.high <= INT_MAX;
  return depth && (is_extreme || (is_sum && fits)) && is_short(arg(node, 0), depth - 1) &&
         is_short(arg(node, 1), depth - 1);
}

static const char *short_operation(const Emitter *e, const Node *node, const char *const *of) {
  return FORMAT(e, "v_short_%s(%s, %s)", op_info[node->op].name, of[0], of[1]);
}

static const char *operation_for(const Emitter *e, const Node *node) {
  const char *of[3] = {NULL}, *spelling = spelling_of(node);
  for (int i = 0; i < node->args.count; i++) {
    bool is_test = node->op == OP_SELECT && i == 0; // a uniform one chooses whole vectors
    of[i] = value_as(e, arg(node, i), is_wide(node) && !is_test);
  }
  if (node->op == OP_ASSUME) return of[0];
  if (coordinate_of(e, node)) return coordinate_of(e, node);
  if (is_wide(node) && is_short(node, LONGEST_CHAIN)) return short_operation(e, node, of);
  const Node *number = number_or_nothing(e, node);
  if (number) {
    const char *x = value_as(e, number, is_wide(node));
    return FORMAT(e, "(%s %c %s ? %s : %s)", x, node->op == OP_MIN ? '<' : '>', of[0], x, of[0]);
  }
  if (node->op == OP_SELECT && arg(node, 0)->variance == VARYING)
    of[0] = mask_for(e, node->rep, of[0]);
  if (node->op == OP_SELECT) return FORMAT(e, "%s ? %s : %s", of[0], of[1], of[2]);
  if (node->op == OP_OFFSET) return FORMAT(e, "%s + %s * %s", of[0], of[1], of[2]);
  if (is_call(node)) return library_call(e, node, spelling, of);
  if (node->op == OP_NOT && is_wide(node)) spelling = "~";
  return of[1] ? FORMAT(e, "%s %s %s", of[0], spelling, of[1]) : FORMAT(e, "%s%s", spelling, of[0]);
}

static bool is_only_chosen_by(const Node *condition) {
  for (int i = 0; i < condition->users.count; i++)
    if (condition->users.at[i]->op != OP_SELECT || arg(condition->users.at[i], 0) != condition)
      return false;
  return true;
}

const char *short_failure(const Emitter *e, const Node *test) {
  if (test->op != OP_LT || !is_wide(test) || !is_inlined(test) ||
      !is_short(arg(test, 0), LONGEST_CHAIN) || !is_short(arg(test, 1), LONGEST_CHAIN))
    return NULL;
  return FORMAT(e, "v_any_not_less(%s, %s)", wide_value_of(e, arg(test, 0)),
                wide_value_of(e, arg(test, 1)));
}

const char *expression_for(const Emitter *e, const Node *node) {
  const char *operation = operation_for(e, node);
  if (node->rep != REP_BOOL || !is_wide(node) || arg(node, 0)->rep == REP_BOOL) return operation;
  if (is_narrow(e, arg(node, 0)->rep)) return FORMAT(e, "FROM_REAL_MASK(%s)", operation);
  return is_only_chosen_by(node) ? operation : FORMAT(e, "v_mask(%s)", operation);
}
