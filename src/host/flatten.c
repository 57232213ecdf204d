// Turns blocks into instructions, and ifs and checks into jumps.
#include "host/placement.h"
#include "ir/functions.h"

void emit_instruction(Flattener *f, const Node *node, HostInstruction instruction) {
  PUSH(f->fn->arena, f->code->instructions, instruction);
  PUSH(f->fn->arena, f->code->nodes, node);
}

void emit_jump(Flattener *f, Label *to, HostInstruction instruction) {
  instruction.a = to->last;
  emit_instruction(f, NULL, instruction);
  to->last = f->code->instructions.count;
}

void bind_label(Flattener *f, Label label) {
  while (label.last) {
    HostInstruction *jump = &f->code->instructions.at[label.last - 1];
    label.last = jump->a;
    jump->a = f->code->instructions.count;
  }
}

void emit_copy(Flattener *f, int to, int from) { EMIT(f, NULL, DO_MOVE, to, from, ZERO, ZERO); }

static int operand(Flattener *f, const Node *node, int i) {
  return i < node->args.count ? register_for(f, arg(node, i)) : ZERO;
}

static HostOpcode comparing_jump(const Node *comparison, bool value) {
#define AS_CASE(op, rep, ...)                                                                      \
  case MEANS_##op##_##rep: return value ? DO_IF_##op##_##rep : DO_UNLESS_##op##_##rep;
  switch (meaning_of(comparison)) {
    COMPARISONS(AS_CASE)
  default: Rf_error("invalid IR: %%%d is not a comparison", comparison->position);
  }
}

static void jump_on_connective(Flattener *f, const Node *node, bool value, Label *to) {
  bool deciding = node->op == OP_OR;
  Label past = {0};
  jump_on(f, arg(node, 0), deciding, value == deciding ? to : &past);
  jump_on(f, arg(node, 1), value, to);
  bind_label(f, past);
}

void jump_on(Flattener *f, const Node *condition, bool value, Label *to) {
  if (is_const(condition)) {
    if (is_bool(condition, value)) emit_jump(f, to, (HostInstruction){.opcode = DO_JUMP});
  } else if (!is_absorbed(f, condition)) {
    emit_jump(f, to, (HostInstruction){value ? DO_IF : DO_UNLESS, .b = register_for(f, condition)});
  } else if (condition->op == OP_NOT) {
    jump_on(f, arg(condition, 0), !value, to);
  } else if (condition->op == OP_AND || condition->op == OP_OR) {
    jump_on_connective(f, condition, value, to);
  } else {
    emit_jump(f, to,
              (HostInstruction){comparing_jump(condition, value), .b = operand(f, condition, 0),
                                .c = operand(f, condition, 1)});
  }
}

static void flatten_check(Flattener *f, const Node *check) {
  PendingTrap trap = {.check = check};
  Label past = {0};
  jump_on(f, arg(check, 1), false, &past);
  jump_on(f, arg(check, 0), false, &trap.label);
  bind_label(f, past);
  PUSH(f->fn->arena, f->traps, trap);
}

static bool has_else(Flattener *f, const Node *branch) {
  EACH_RESULT (phi, branch)
    if (register_for(f, phi) != register_for(f, arg(phi, 2))) return true;
  return branch->blocks[1]->first;
}

static void flatten_arm(Flattener *f, const Node *branch, int arm) {
  flatten_block(f, branch->blocks[arm]);
  if (branch->next && branch->next->op == OP_PHI) emit_joins(f, branch->next, 1 + arm);
}

static void flatten_if(Flattener *f, const Node *branch) {
  Label otherwise = {0}, past = {0};
  jump_on(f, arg(branch, 0), false, &otherwise);
  flatten_arm(f, branch, 0);
  if (has_else(f, branch)) emit_jump(f, &past, (HostInstruction){.opcode = DO_JUMP});
  bind_label(f, otherwise);
  flatten_arm(f, branch, 1);
  bind_label(f, past);
}

static void emit_access(Flattener *f, const Node *access, bool writes, int value) {
  const Node *buffer = arg(access, 0), *at = arg(access, 1);
  HostOpcode opcode = buffer->rep == REP_REALS ? (writes ? DO_WRITE_REAL : DO_READ_REAL)
                                               : (writes ? DO_WRITE_INT : DO_READ_INT);
  bool is_sum = is_absorbed(f, at);
  EMIT(f, access, opcode, value, register_for(f, buffer),
       is_sum ? operand(f, at, 0) : register_for(f, at), is_sum ? operand(f, at, 1) : ZERO);
}

static void flatten_accumulation(Flattener *f, const Node *node) {
  const LoopCode *loop = f->loops[enclosing_loop(node)->id];
  for (int i = 0; i < loop->postponed.count; i++) {
    if (loop->postponed.at[i].node != node) continue;
    EMIT(f, node, DO_POSTPONE, i, loop->number, operand(f, node, 1), operand(f, node, 2));
    return;
  }
  int total = register_for(f, node);
  emit_access(f, node, false, total);
  EMIT(f, node, arg(node, 0)->rep == REP_REALS ? DO_ADD_REAL : DO_ADD_INT, total, total,
       operand(f, node, 2), ZERO);
  emit_access(f, node, true, total);
}

static void flatten_scalar_op(Flattener *f, const Node *node) {
  Meaning meaning = meaning_of(node);
  bool is_call = meaning == MEANS_CALL_OF_LIBRARY;
  EMIT(f, node, is_call ? DO_MATH : (HostOpcode)meaning, register_for(f, node), operand(f, node, 0),
       operand(f, node, 1), is_call ? node->which : operand(f, node, 2));
}

static void flatten_step(Flattener *f, const Node *node) {
  for (int i = 0; i < node->args.count; i++) register_for(f, arg(node, i));
  EMIT(f, node, .opcode = DO_STEP, .a = register_for(f, node));
}

// No function is under way twice at once, so its registers are its own. The one that stands for the
// function itself holds the return address.
static void flatten_function(Flattener *f, const Node *function) {
  Label past = {0};
  emit_jump(f, &past, (HostInstruction){.opcode = DO_JUMP});
  facts_of(f, function)->entry = f->code->instructions.count;
  flatten_block(f, function->blocks[0]);
  EMIT(f, NULL, .opcode = DO_GO_BACK, .b = register_for(f, function));
  bind_label(f, past);
}

static void flatten_invocation(Flattener *f, const Node *invoke) {
  const Node *function = callee_of(invoke);
  int given = 1;
  EACH_PARAMETER (parameter, function)
    emit_copy(f, register_for(f, parameter), operand(f, invoke, given++));
  EMIT(f, invoke, DO_INVOKE, facts_of(f, function)->entry, register_for(f, function),
       .d = LEAST_INVOKE_COST);
  emit_copy(f, register_for(f, invoke), register_for(f, result_of(function)));
}

static void flatten_node(Flattener *f, const Node *node) {
  switch (node->op) {
  case OP_IF: flatten_if(f, node); break;
  case OP_LOOP: flatten_loop(f, f->loops[node->id]); break;
  case OP_FUNCTION: flatten_function(f, node); break;
  case OP_INVOKE: flatten_invocation(f, node); break;
  case OP_CHECK: flatten_check(f, node); break;
  case OP_READ: emit_access(f, node, false, register_for(f, node)); break;
  case OP_WRITE: emit_access(f, node, true, operand(f, node, 2)); break;
  case OP_ACCUMULATE: flatten_accumulation(f, node); break;
  case OP_BUFFER: EMIT(f, node, .opcode = DO_BUFFER, .a = register_for(f, node)); break;
  case OP_DRAW:
    EMIT(f, node, DO_DRAW, register_for(f, node), operand(f, node, 0), operand(f, node, 1),
         operand(f, node, 2));
    break;
  case OP_RESERVE:
  case OP_MOVE:
    EMIT(f, node, node->op == OP_MOVE ? DO_SWAP : DO_RESERVE, .a = operand(f, node, 0),
         .b = operand(f, node, 1));
    break;
  default:
    if (has(node, HOST) || node->op == OP_SORT_WITHIN)
      flatten_step(f, node);
    else if (is_scalar_op(node->op) && !is_absorbed(f, node))
      flatten_scalar_op(f, node);
  }
}

// Scalar code fetches a value that the strip has computed.
static void fetch(Flattener *f, const Node *node) {
  const LoopCode *loop = f->loops[owner_of(node)->id];
  EMIT(f, node, node->rep == REP_BOOL ? DO_BIT : DO_ELEMENT, register_for(f, node),
       facts_of(f, node)->wide - 1, loop->index, loop->strip_start);
}

void flatten_block(Flattener *f, const Block *block) {
  EACH_NODE (node, block) {
    if (placement_of(f, node) == IN_SCALAR_CODE)
      flatten_node(f, node);
    else if (placement_of(f, node) != BY_REDUCTION && is_fetched(f, node))
      fetch(f, node);
  }
}

// Forecasts are part of the function only while it is flattened.
static void remove_nodes_from(Func *fn, int first_id) {
  for (Node *node = fn->body.first, *next; node; node = next) {
    next = following(node, NULL);
    if (node->id >= first_id) remove_node(node);
  }
  find_users(fn);
}

HostCode *flatten(Func *fn, const Target *target, Purpose purpose) {
  const int own_nodes = fn->node_count;
  HostCode *code = NEW(fn->arena, HostCode, 1);
  Flattener f = {fn, target, purpose, code, .loops = NEW(fn->arena, LoopCode *, own_nodes)};
  code->strip_length = (int)block_size(fn, STRIP_LENGTH, 4);
  new_register(&f, (Scalar){0});
  find_users(fn);
  EACH_NODE_OF (node, fn)
    if (node->op == OP_LOOP) f.loops[node->id] = describe_loop(&f, node);
  find_users(fn);
  code->register_of = NEW(fn->arena, int, fn->node_count);
  f.facts = NEW(fn->arena, Facts, fn->node_count);
  allocate_registers(&f);
  flatten_block(&f, &fn->body);
  EMIT(&f, NULL, .opcode = DO_RETURN);
  for (int i = 0; i < f.traps.count; i++) {
    bind_label(&f, f.traps.at[i].label);
    EMIT(&f, f.traps.at[i].check, .opcode = DO_TRAP);
  }
  remove_nodes_from(fn, own_nodes);
  return code;
}
