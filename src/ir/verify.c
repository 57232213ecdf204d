// Checks that a function is well formed: operands match the op table, every value is defined
// where it is used, and the nodes that belong to a loop or an if stand in their places.
#include "ir/text.h"

#include <string.h>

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
  case 'x': return operand->rep == node->rep;
  case 'o': return operand->op == (node->op == OP_PHI ? OP_IF : OP_LOOP);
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
  if (node->op == OP_R_PROBE || (node->op == OP_LOOP && i == 1)) return node->blocks[0];
  if (node->op == OP_CARRY && i > 0) return node->parent;
  if ((node->op == OP_PHI || node->op == OP_EXIT) && i > 0) return arg(node, 0)->blocks[i - 1];
  return NULL;
}

static bool is_defined_for(const Node *node, int i) {
  const Node *operand = arg(node, i);
  if (is_const(operand)) return true;
  const Block *block = read_at_end_of(node, i);
  if (block && operand->parent == block) return true;
  const Node *reader = block ? block->owner : node->op == OP_CARRY ? owner_of(node) : node;
  return operand->parent && block_encloses(operand->parent, reader->parent) &&
         operand->position < reader->position;
}

static const char *placement_fault(const Node *node) {
  const Node *prev = node->prev;
  switch (node->op) {
  case OP_LOOP: return index_of(node) && index_of(node)->op == OP_INDEX ? NULL : "has no index";
  case OP_INDEX: return !prev && owner_of(node) == arg(node, 0) ? NULL : "does not open its loop";
  case OP_CARRY:
    return prev && (prev->op == OP_INDEX || prev->op == OP_CARRY) ? NULL
                                                                  : "does not follow an index";
  case OP_PHI:
  case OP_EXIT:
    if (prev && prev->op == node->op) prev = arg(prev, 0);
    return prev == arg(node, 0) ? NULL : "does not follow its loop or if";
  default: return NULL;
  }
}

static const char *node_fault(const Node *node) {
  const char *fault = signature_fault(node);
  if (!fault) fault = placement_fault(node);
  for (int i = 0; !fault && i < node->args.count; i++)
    if (!is_defined_for(node, i)) fault = "uses a value that is not defined there";
  return fault;
}

void verify(Func *fn, const char *stage) {
  find_users(fn);
  EACH_NODE_OF (node, fn) {
    const char *fault = node_fault(node);
    if (fault)
      Rf_error("invalid IR after %s: %%%d (%s) %s", stage, node->position, op_info[node->op].name,
               fault);
  }
}
