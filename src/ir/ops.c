// Expands the tables of ops.h, and answers what they say of a node: its signature, its cost and
// the words for it in the IR's text.
#include <string.h>

#include "ir/functions.h"

#define AS_INFO(id, name, signature, properties) [OP_##id] = {name, signature, properties},
#define AS_R_INFO(id, name, signature, properties, ...)                                            \
  AS_INFO(id, name, signature, (properties) | R_LEVEL)
#define AS_SCALAR_INFO(id, name, signature, properties, ...)                                       \
  AS_INFO(id, name, signature, (properties) | SCALAR)
const OpInfo op_info[OP_COUNT] = {CONTROL_OPS(AS_INFO) R_OPS(AS_R_INFO) SCALAR_OPS(AS_SCALAR_INFO)
                                      MEMORY_OPS(AS_INFO)};

#define AS_MATH_INFO(id, name, arity, cost, warns) {arity, cost, warns},
#define AS_MATH_NAME(id, name, ...) #name,
const MathInfo math_info[MATH_COUNT] = {MATH_FUNCTIONS(AS_MATH_INFO)};
const char *const math_names[MATH_COUNT + 1] = {MATH_FUNCTIONS(AS_MATH_NAME) NULL};

#define AS_NAME(id, name, ...) name,
const char *const distribution_names[] = {DISTRIBUTIONS(AS_NAME) NULL};

const char *const rep_names[] = {"none",     "r",    "bool",  "int", "real",
                                 "logicals", "ints", "reals", NULL};
const char *const flag_names[] = {
    "likely", "exact",   "overflow", "speculated", "written", "unsupported", "may_warn", "long",
    "rare",   "hoisted", "applies",  "trial",      "blocks",  "done",        "replaced", "overhead",
    "search", "filters", "harmless", "recursive",  "model",   "argument",    NULL};
const char *const runner_names[] = {"stepped", "serial", "either", "grid", NULL};
const char *const rounds_names[] = {"tiled", "planar",   "in_group",    "rolled",
                                    "lanes", "unmasked", "overlapping", NULL};

const char *const *which_names(Op op) {
  static const char *const guesses[] = {
      "replay",      "same_length", "positive",   "within",   "direction", "whole",
      "whole_start", "not_na",      "finite",     "counting", "disjoint",  "usual",
      "no_warning",  "even",        "fits_float", "forgets",  "apart",     "entered",
      "few_draws",   "small",       "uncalled",   "called",   "result",    NULL};
  static const char *const combines[] = {
      "ordered",   "sum",      "product",   "min",      "max",     "last", "partner",
      "first_min", "last_min", "first_max", "last_max", "payload", NULL};
  static const char *const parts[] = {"data",    "length",  "tag",     "rank",    "extent1",
                                      "extent2", "extent3", "extent4", "labels1", "labels2",
                                      "labels3", "labels4", "extras",  NULL};
  static const char *const outputs[] = {"variable", "enclosing", "result",
                                        "visible",  "returns",   NULL};
  _Static_assert(COUNT_OF(guesses) == GUESS_COUNT + 1 && COUNT_OF(parts) == PART_COUNT + 1,
                 "each needs a word");
  switch (op) {
  case OP_OUTPUT: return outputs;
  case OP_R_MATH:
  case OP_MATH: return math_names;
  case OP_R_DRAW:
  case OP_DRAW:
  case OP_DRAWS:
  case OP_DRAW_INTO: return distribution_names;
  case OP_CHECK: return guesses;
  case OP_CARRY: return combines;
  case OP_PART: return parts;
  default: return NULL;
  }
}

char operand_letter(Op op, int position) {
  const char *signature = op_info[op].signature;
  int listed = (int)strcspn(signature, "*>");
  if (position < listed) return signature[position];
  if (signature[listed] == '*') return signature[listed - 1];
  return '\0';
}

Rep implied_rep(const Node *node) {
  char result = strchr(op_info[node->op].signature, '>')[1];
  switch (result) {
  case 'r': return REP_R;
  case 'b': return REP_BOOL;
  case 'i': return REP_INT;
  case 'd': return REP_REAL;
  case 'e': return element_rep(arg(node, 0)->rep);
  default:
    for (int i = 0; i < node->args.count; i++)
      if (operand_letter(node->op, i) == result) return arg(node, i)->rep;
    return REP_NONE;
  }
}

int node_cost(const Node *node) {
  switch (node->op) {
  case OP_MATH: return math_info[node->which].cost;
  case OP_INVOKE: return (int)most(callee_of(node)->summary->cost, LEAST_INVOKE_COST);
  case OP_DIV:
  case OP_ADD_ERROR: return 5;
  case OP_RANDOM: return 40;
  case OP_QUOTIENT:
  case OP_MOD: return 10;
  case OP_PARAMETER:
  case OP_INDEX:
  case OP_CARRY:
  case OP_EXIT:
  case OP_BUFFER: return 0;
  default: return 1;
  }
}
