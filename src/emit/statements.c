// Blocks, checks and ifs. Where lanes part ways, both arms run, each under a mask.
#include "emit/emitter.h"

static void declare(Emitter *e, const Node *node, const char *value) {
  LINE(e, "const %s %s = %s;", type_name(e, node->rep, is_wide(node)), variable_of(e, node), value);
}

static void emit_check(Emitter *e, const Node *check) {
  const Node *condition = arg(check, 0), *when = arg(check, 1);
  bool wide = is_wide(check), is_negated = condition->op == OP_NOT && is_inlined(condition);
  const char *fails = is_negated
                          ? value_as(e, arg(condition, 0), wide)
                          : FORMAT(e, "%c%s", wide ? '~' : '!', value_as(e, condition, wide));
  if (!is_bool(when, true)) fails = FORMAT(e, "%s & %s", value_as(e, when, wide), fails);
  if (wide)
    fails =
        FORMAT(e, "%s(%s, %s)", e->mask == e->all_lanes ? "v_rarely" : "v_any_of", e->mask, fails);
  LINE(e, "TRAP_IF(%s, %d);", fails, check->position + 1);
}

static void emit_arm(Emitter *e, const Node *branch, int arm) {
  emit_block(e, branch->blocks[arm]);
  EACH_RESULT (phi, branch) {
    const char *name = variable_of(e, phi), *value = value_as(e, arg(phi, 1 + arm), is_wide(phi));
    if (is_wide(branch))
      assign_under(e, e->mask, phi->rep, name, value);
    else
      LINE(e, "%s = %s;", name, value);
  }
}

static void emit_masked_arms(Emitter *e, const Node *branch, int arms) {
  const char *outer = e->mask;
  for (int arm = 0; arm < arms; arm++) {
    e->mask = FORMAT(e, "%s%d", arm ? "otherwise" : "then", branch->position);
    LINE(e, "const long%d %s = %s & %s%s;", e->target->lanes, e->mask, outer, arm ? "~" : "",
         value_of(e, arg(branch, 0)));
    LINE(e, "if (v_any(%s)) {", e->mask);
    emit_arm(e, branch, arm);
    LINE(e, "}");
  }
  e->mask = outer;
}

// With no second arm to run, its values are what the phis start as.
static void emit_if(Emitter *e, const Node *branch) {
  bool has_else = branch->blocks[1]->first;
  EACH_RESULT (phi, branch)
    LINE(e, "%s %s = %s;", type_name(e, phi->rep, is_wide(phi)), variable_of(e, phi),
         has_else ? "0" : value_as(e, arg(phi, 2), is_wide(phi)));
  if (is_wide(branch)) {
    emit_masked_arms(e, branch, 1 + has_else);
    return;
  }
  LINE(e, "if (%s) {", value_of(e, arg(branch, 0)));
  emit_arm(e, branch, 0);
  if (has_else) {
    LINE(e, "} else {");
    emit_arm(e, branch, 1);
  }
  LINE(e, "}");
}

void emit_block(Emitter *e, const Block *block) {
  EACH_NODE (node, block) {
    switch (node->op) {
    case OP_IF: emit_if(e, node); break;
    case OP_LOOP: emit_loop(e, node, whole_span(e, node)); break;
    case OP_EXIT: declare(e, node, final_value(e, arg(node, 1))); break;
    case OP_CHECK: emit_check(e, node); break;
    case OP_READ: declare(e, node, read_expression(e, node)); break;
    case OP_WRITE: emit_write(e, node); break;
    case OP_ACCUMULATE: emit_accumulate(e, node); break;
    case OP_RESERVE: emit_reserve(e, node, arg(node, 0), arg(node, 1)); break;
    case OP_MOVE: emit_move(e, node); break;
    default: // the rest are declared by their loop, their if or their kernel
      if (is_scalar_op(node->op) && !is_inlined(node)) declare(e, node, expression_for(e, node));
    }
  }
}
