// Checks that a function is well formed: operands match the op table, every value is defined where
// it is used, every access stands behind its tokens, the nodes that belong to a loop or an if stand
// in their places, and all are of one form. Parsed text may hold anything, so each check relies
// only on those made before it.
#include "ir/verify.h"

#include <string.h>

#include "ir/recursion.h"
#include "ir/tokens.h"

// Whether the control operands of loops and ifs are R values or not is up to the stage.
static bool fits_letter(const Node *node, const Node *operand, char letter) {
  switch (letter) {
  case 'r': return operand->rep == REP_R;
  case 'b': return operand->rep == REP_BOOL;
  case 'i': return operand->rep == REP_INT;
  case 'd': return operand->rep == REP_REAL;
  case 'n':
    return operand->rep == arg(node, 0)->rep &&
           (operand->rep == REP_INT || operand->rep == REP_REAL);
  case 'a': return is_array(operand->rep) && operand->rep == arg(node, 0)->rep;
  case 'e': return operand->rep == element_rep(arg(node, 0)->rep);
  case 'x': return operand->rep == node->rep && operand->rep != REP_NONE;
  case 'o': return operand->op == (node->op == OP_PHI ? OP_IF : OP_LOOP);
  case 'f': return operand->op == OP_FUNCTION;
  case 'c': return operand->op == (node->op == OP_RESULT ? OP_RECURSE : OP_RECURSION);
  case '_': return operand->rep != REP_NONE;
  default: return false;
  }
}

static const char *signature_fault(const Node *node) {
  const char *signature = op_info[node->op].signature;
  int required = (int)strcspn(signature, "*>") - (strchr(signature, '*') != NULL);
  if (node->args.count < required) return "has too few operands";
  for (int i = 0; i < node->args.count; i++) {
    if (!operand_letter(node->op, i)) return "has too many operands";
    if (!fits_letter(node, arg(node, i), operand_letter(node->op, i)))
      return "has an operand of the wrong sort";
  }
  bool fits = strchr(signature, '?') ? node->rep != REP_NONE : node->rep == implied_rep(node);
  return fits ? NULL : "has a result of the wrong sort";
}

// The block at whose end the operand is read, or NULL if it is read where the node stands.
static const Block *read_at_end_of(const Node *node, int i) {
  if (node->op == OP_R_PROBE || node->op == OP_FUNCTION || node->op == OP_RECURSION ||
      (node->op == OP_LOOP && i == 1))
    return node->blocks[0];
  if (node->op == OP_CARRY && i > 0) return node->parent;
  if ((node->op == OP_PHI || node->op == OP_EXIT) && i > 0) return arg(node, 0)->blocks[i - 1];
  return NULL;
}

static bool is_defined_for(const Node *node, int i) {
  const Node *operand = arg(node, i);
  if (is_const(operand)) return true;
  if (operand->op == OP_RECURSION) return is_within(node, operand) || node == outer_call(operand);
  if ((operand->op == OP_R_PROBE || operand->op == OP_FUNCTION) && is_within(node, operand))
    return false;
  // A string that is passed to a function is known by its type, which names its input.
  const Node *function = node->op == OP_FUNCTION ? node : enclosing_function(node);
  if (function && !is_within(operand, function) && operand->op != OP_FUNCTION &&
      operand->op != OP_INPUT)
    return false;
  const Block *block = read_at_end_of(node, i);
  if (block && operand->parent == block) return true;
  const Node *reader = block ? block->owner : node->op == OP_CARRY ? owner_of(node) : node;
  return operand->parent && block_encloses(operand->parent, reader->parent) &&
         operand->position < reader->position;
}

static const char *placement_fault(const Node *node) {
  const Node *prev = node->prev;
  switch (node->op) {
  case OP_CONST: return "stands in a block";
  case OP_FUNCTION:
  case OP_INPUT:
  case OP_OUTPUT: return owner_of(node) ? "is inside a loop or an if" : NULL;
  case OP_PARAMETER:
    return (prev ? prev->op == OP_PARAMETER : owner_of(node) && owner_of(node)->op == OP_FUNCTION)
               ? NULL
               : "does not open a function";
  case OP_FORMAL:
    return (prev ? prev->op == OP_FORMAL : owner_of(node) && owner_of(node)->op == OP_RECURSION)
               ? NULL
               : "does not open a recursion";
  case OP_RECURSION:
    return node->next && node->next->op == OP_RECURSE ? NULL : "is not followed by its call";
  case OP_LOOP: return index_of(node) && index_of(node)->op == OP_INDEX ? NULL : "has no index";
  case OP_INDEX: return !prev && owner_of(node) == arg(node, 0) ? NULL : "does not open its loop";
  case OP_CARRY:
    return prev && (prev->op == OP_INDEX || prev->op == OP_CARRY) ? NULL
                                                                  : "does not follow an index";
  case OP_PHI:
  case OP_EXIT:
  case OP_RESULT:
    if (prev && prev->op == node->op) prev = arg(prev, 0);
    return prev == arg(node, 0) ? NULL : "does not follow its loop or if";
  default: return NULL;
  }
}

static const char *invocation_fault(const Node *invoke) {
  int operand = 1;
  EACH_PARAMETER (parameter, callee_of(invoke))
    if (operand == invoke->args.count || arg(invoke, operand++)->rep != parameter->rep)
      return "does not fit the parameters of its function";
  if (operand < invoke->args.count) return "has too many operands";
  return invoke->rep == result_of(callee_of(invoke))->rep ? NULL : "has a result of the wrong sort";
}

static const char *recursive_call_fault(const Node *call) {
  int formals = 0, results = 0;
  EACH_NODE (node, callee_of(call)->blocks[0]) formals += node->op == OP_FORMAL;
  EACH_RESULT (result, call) results++;
  return formals + 1 == call->args.count && results == callee_of(call)->args.count
             ? NULL
             : "does not fit its recursion";
}

static const char *control_fault(const Node *node) {
  Rep first = node->args.count ? arg(node, 0)->rep : REP_NONE;
  switch (node->op) {
  case OP_INVOKE: return invocation_fault(node);
  case OP_RECURSE: return recursive_call_fault(node);
  case OP_IF: return first == REP_R || first == REP_BOOL ? NULL : "has a bad condition";
  case OP_LOOP:
    if ((first != REP_R && first != REP_INT) || index_of(node)->rep != first)
      return "has a bad count or index";
    return arg(node, 1)->rep == (first == REP_R ? REP_R : REP_BOOL) ? NULL : "has a bad condition";
  case OP_CARRY:
    if (node->args.count > 3) return "has too many operands";
    return !partner_of(node) || partner_of(node)->op == OP_CARRY ? NULL : "has a bad partner";
  case OP_EXIT:
    return arg(node, 1)->op == OP_CARRY && owner_of(arg(node, 1)) == arg(node, 0)
               ? NULL
               : "is not of a carry of its loop";
  default: return NULL;
  }
}

static bool is_string(const Node *node) { return is_const(node) && node->type && node->type->text; }

static bool has_names_from(const Node *node, int first) {
  for (int i = first; i < node->args.count; i += 2)
    if (!is_string(arg(node, i)) || i + 1 == node->args.count) return false;
  return true;
}

// One that is computed has no type until inference.
static bool is_dimension(const Node *node) {
  Type type = *node->type;
  return is_unreached(type) || (type.constant && type.value >= 1 && type.value <= MAX_RANK);
}

// What a signature is too coarse to say.
static const char *detail_fault(const Node *node) {
  int count = node->args.count;
  switch (node->op) {
  case OP_MATH:
  case OP_R_MATH:
    return count == math_info[node->which].arity ? NULL : "has the wrong number of operands";
  case OP_R_VARIABLE: return node->name ? NULL : "has no name";
  case OP_R_IS:
  case OP_R_ASSUME:
  case OP_R_SET_FIELD: return is_string(arg(node, 1)) ? NULL : "needs a constant string";
  case OP_R_COMBINE:
  case OP_R_LIST:
  case OP_BOX_LIST:
    return has_names_from(node, node->op == OP_BOX_LIST) ? NULL : "needs a name before each value";
  case OP_R_EXTENT:
  case OP_R_LABELS:
  case OP_R_RELABEL: return is_dimension(arg(node, 1)) ? NULL : "needs a constant dimension";
  case OP_R_SUBSET:
  case OP_R_ASSIGN: return count > 2 ? NULL : "has no subscript";
  case OP_BOX_EACH: return count == PART_COUNT + 2 ? NULL : "has the wrong number of operands";
  case OP_R_RESHAPE: return count <= 1 + MAX_RANK ? NULL : "has too many operands";
  case OP_BOX: return count == 2 || count == PART_COUNT ? NULL : "has the wrong number of operands";
  case OP_ALLOCATE:
  case OP_BUFFER: return is_array(node->rep) ? NULL : "has a result of the wrong sort";
  case OP_PART:
    return (node->which == PART_DATA ? node->rep >= REP_INT : node->rep == REP_INT)
               ? NULL
               : "has a result of the wrong sort";
  default: return NULL;
  }
}

static const char *schedule_fault(const Node *node) {
  const Schedule schedule = node->schedule;
  const bool holds_code =
      node->op == OP_LOOP || node->op == OP_FUNCTION || node->op == OP_RECURSION;
  if (node->flags & FLAG_WRITTEN && !holds_code) return "has a flag that is for loops";
  if (node->op != OP_LOOP && (schedule.is_independent || schedule.runner || schedule.rounds))
    return "has a schedule, and is no loop";
  return (is_grid(node) || has_lanes(node)) && !schedule.is_independent
             ? "runs dependent iterations side by side"
             : NULL;
}

static const char *operand_fault(const Node *node) {
  for (int i = 0; i < node->args.count; i++)
    if (!is_defined_for(node, i)) return "uses a value that is not defined there";
  return NULL;
}

static const char *node_fault(const Node *node) {
  static const char *(*const checks[])(const Node *) = {
      signature_fault, placement_fault, operand_fault, control_fault,
      detail_fault,    schedule_fault,  token_fault};
  const char *fault = NULL;
  for (int i = 0; !fault && i < COUNT_OF(checks); i++) fault = checks[i](node);
  return fault;
}

static unsigned forms_of_node(const Node *node) {
  switch (node->op) {
  case OP_INPUT: return FORMS_ALL;
  case OP_OUTPUT: return has(arg(node, 0), BOXES) ? FORMS_LOWERED : FORM_R;
  case OP_FUNCTION:
  case OP_IF:
  case OP_LOOP: return arg(node, 0)->rep == REP_R ? FORM_R : FORMS_LOWERED;
  case OP_RECURSION:
  case OP_RECURSE: return FORM_R;
  case OP_LOAD: return FORM_ARRAYS;
  case OP_PART: return FORMS_LOWERED;
  default: break;
  }
  if (node->op >= OP_BUFFER && node->op <= OP_MOVE) return FORM_BUFFERS;
  if (is_array(node->rep)) return FORM_ARRAYS;
  return node->rep == REP_R && !has(node, HOST) ? FORM_R : FORMS_LOWERED;
}

unsigned forms_of(const Func *fn) {
  unsigned forms = FORMS_ALL;
  EACH_NODE_OF (node, fn) forms &= forms_of_node(node);
  return forms;
}

// A node that was placed next to a removed one has a block, but the block does not list it.
static const char *stray_fault(const Node *node, Nodes listed) {
  for (int i = 0; i < node->args.count; i++) {
    const Node *operand = arg(node, i);
    if (!is_const(operand) &&
        (operand->position >= listed.count || listed.at[operand->position] != operand))
      return "uses a value that is in no block";
  }
  return NULL;
}

Fault find_fault(Func *fn) {
  Nodes listed = {0};
  find_users(fn);
  EACH_NODE_OF (node, fn) PUSH(fn->arena, listed, node);
  unsigned forms = FORMS_ALL;
  EACH_NODE_OF (node, fn) {
    const char *problem = node_fault(node);
    if (!problem) problem = stray_fault(node, listed);
    if (problem) return (Fault){node, problem};
    forms &= forms_of_node(node);
    if (!forms) return (Fault){node, "belongs to another stage than the nodes before it"};
  }
  return (Fault){NULL, NULL};
}

void verify(Func *fn, const char *stage) {
  Fault fault = find_fault(fn);
  if (fault.node)
    Rf_error("invalid IR after %s: %%%d (%s) %s", stage, fault.node->position,
             op_info[fault.node->op].name, fault.problem);
}
