// Blocks, checks and ifs. Where lanes part ways, both arms run, each under a mask.
#include "emit/emitter.h"
#include "ir/tokens.h"

static void declare(Emitter *e, const Node *node, const char *value) {
  LINE(e, "const %s %s = %s;", type_name(e, node->rep, is_wide(node)), variable_of(e, node), value);
}

static Span whole_span(const Emitter *e, const Node *loop) {
  return (Span){"0", value_of(e, arg(loop, 0)), "1", CARRIES_START_AS_WRITTEN};
}

static const char *failure_of(const Emitter *e, const Node *check) {
  const Node *condition = arg(check, 0), *when = arg(check, 1);
  bool wide = is_wide(check), is_negated = condition->op == OP_NOT && is_inlined(condition);
  const char *fails = is_negated
                          ? value_as(e, arg(condition, 0), wide)
                          : FORMAT(e, "%c%s", wide ? '~' : '!', value_as(e, condition, wide));
  return is_bool(when, true) ? fails : FORMAT(e, "%s & %s", value_as(e, when, wide), fails);
}

// Holds wherever the check fails. Many fail only on a NaN, which is quicker to look for.
static const char *sign_of_failure(const Emitter *e, const Node *check) {
  const Node *failure = arg(check, 0)->op == OP_NOT ? arg(arg(check, 0), 0) : NULL;
  bool needs_nan = failure && failure->op == OP_AND && arg(failure, 0)->op == OP_UNORDERED &&
                   is_wide(arg(failure, 0));
  return needs_nan ? value_of(e, arg(failure, 0)) : FORMAT(e, "(%s)", failure_of(e, check));
}

// Checks of the lanes wait until something rests on them, so that several share one test.
typedef struct {
  const Node *at[16];
  int count;
} Waiting;

static bool must_test_before(const Waiting *checks, const Node *node) {
  if (node->op == OP_CHECK) return checks->count == COUNT_OF(checks->at);
  if (node->op != OP_READ && node->op != OP_WRITE) return !is_scalar_op(node->op);
  for (int i = 0; i < checks->count; i++)
    for (int k = 0; k < node->tokens.count; k++)
      if (token(node, k) == checks->at[i]) return true;
  return false;
}

static void test_lanes(Emitter *e, Waiting *checks) {
  if (!checks->count) return;
  const char *signs = sign_of_failure(e, checks->at[0]);
  for (int i = 1; i < checks->count; i++)
    signs = FORMAT(e, "%s | %s", signs, sign_of_failure(e, checks->at[i]));
  const char *quick = checks->count == 1 ? short_failure(e, arg(checks->at[0], 0)) : NULL;
  LINE(e, "if (UNLIKELY(%s)) {", quick ? quick : FORMAT(e, "v_any(%s & (%s))", e->mask, signs));
  for (int i = 0; i < checks->count; i++)
    LINE(e, "TRAP_IF(v_any(%s & %s), %d);", e->mask, failure_of(e, checks->at[i]),
         checks->at[i]->position + 1);
  LINE(e, "}");
  checks->count = 0;
}

// Compilers limit the nesting of braces, C99 to 127, and each arm of a switch() or an `else if`
// adds a level. So deep arms are jumped over instead. Gives the label of such an arm, or 0.
static int open_arm(Emitter *e, const Node *branch, const char *condition) {
  int label = e->indent < block_size(e->fn, 48, 5) ? 0 : ++e->labels;
  emit_brace(e, branch,
             label ? FORMAT(e, "if (!(%s)) goto past%d;", condition, label)
                   : FORMAT(e, "if (%s) {", condition));
  return label;
}

static int open_else(Emitter *e, const Node *branch, int first_label) {
  int label = first_label ? ++e->labels : 0;
  emit_brace(e, branch,
             label ? FORMAT(e, "goto past%d; past%d:;", label, first_label) : "} else {");
  return label;
}

static void close_arm(Emitter *e, const Node *branch, int label) {
  emit_brace(e, branch, label ? FORMAT(e, "past%d:;", label) : "}");
}

static void emit_arm(Emitter *e, const Node *branch, int arm) {
  emit_statements(e, branch->blocks[arm]->first, NULL);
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
    const char *any = FORMAT(e, "v_any(%s)", e->mask);
    int label =
        open_arm(e, branch, branch->flags & FLAG_RARE ? FORMAT(e, "UNLIKELY(%s)", any) : any);
    emit_arm(e, branch, arm);
    close_arm(e, branch, label);
  }
  e->mask = outer;
}

static void emit_without_branch(Emitter *e, const Node *branch) {
  emit_statements(e, branch->blocks[0]->first, NULL);
  EACH_RESULT (phi, branch)
    declare(e, phi,
            FORMAT(e, "%s ? %s : %s", value_of(e, arg(branch, 0)), value_of(e, arg(phi, 1)),
                   value_of(e, arg(phi, 2))));
}

// With no second arm to run, its values are what the phis start as.
static void emit_if(Emitter *e, const Node *branch) {
  if (branch->flags & FLAG_HARMLESS && !e->mask) {
    emit_without_branch(e, branch);
    return;
  }
  bool has_else = branch->blocks[1]->first;
  EACH_RESULT (phi, branch)
    declare_variable(e, phi->rep, is_wide(phi), variable_of(e, phi),
                     has_else ? "0" : value_as(e, arg(phi, 2), is_wide(phi)));
  if (is_wide(branch)) {
    emit_masked_arms(e, branch, 1 + has_else);
    return;
  }
  int label = open_arm(e, branch, value_of(e, arg(branch, 0)));
  emit_arm(e, branch, 0);
  if (has_else) {
    label = open_else(e, branch, label);
    emit_arm(e, branch, 1);
  }
  close_arm(e, branch, label);
}

void emit_statements(Emitter *e, const Node *first, const Node *end) {
  Waiting checks = {0};
  for (const Node *node = first; node != end; node = node->next) {
    if (must_test_before(&checks, node)) test_lanes(e, &checks);
    switch (node->op) {
    case OP_IF: emit_if(e, node); break;
    case OP_LOOP:
      if (!emit_shared_grid(e, node) && !emit_loop_in_group(e, node))
        emit_loop(e, node, whole_span(e, node));
      break;
    case OP_EXIT: declare(e, node, final_value(e, arg(node, 1))); break;
    case OP_CHECK:
      if (is_wide(node))
        checks.at[checks.count++] = node;
      else
        LINE(e, "TRAP_IF(%s, %d);", failure_of(e, node), node->position + 1);
      break;
    case OP_INVOKE: emit_invocation(e, node); break;
    case OP_READ: declare(e, node, read_expression(e, node)); break;
    case OP_WRITE: emit_write(e, node); break;
    case OP_ACCUMULATE: emit_accumulate(e, node); break;
    case OP_RESERVE: emit_reserve(e, node, arg(node, 0), arg(node, 1)); break;
    case OP_SORT_WITHIN: emit_sort(e, node); break;
    case OP_MOVE: emit_move(e, node); break;
    default: // the rest are declared by their loop, their if or their kernel
      if (is_scalar_op(node->op) && !is_inlined(node)) declare(e, node, expression_for(e, node));
    }
  }
  test_lanes(e, &checks);
}
