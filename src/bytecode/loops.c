// Reads for, while and repeat. Each variable that the loop may assign becomes a carry.
#include "bytecode/reader.h"

static bool may_assign(const Reader *r, const Variable *variable, const Symbols *assigned) {
  if (variable->cell_of) return is_live_cell(r, variable);
  if (!variable->symbol)
    return variable == &r->activation->result || variable == &r->activation->visible;
  return variable->is_superassigned || (has_symbol(assigned, variable->symbol) &&
                                        own_variable(r->scope, variable->symbol) == variable);
}

// The value that each variable is carried in with, or NULL for those that stay as they are.
static Node **first_values(Reader *r, const Symbols *assigned, int count) {
  Node **first = NEW(r->arena, Node *, count);
  for (int i = 0; i < count; i++) {
    Variable *variable = r->variables.at[i];
    if (!may_assign(r, variable, assigned)) continue;
    Value value = force_early(r, variable->value);
    if (value.kind == VALUE_DATA)
      first[i] = resolve(value.node);
    else
      first[i] = r_kind(r, value.kind == VALUE_MISSING ? KIND_UNSET : KIND_ANY);
  }
  return first;
}

static void open_loop(Reader *r, OpenLoop *loop, Node *count, const Symbols *assigned,
                      int next_label) {
  *loop = (OpenLoop){.outer = r->loop, .outside = r->b, .variable_count = r->variables.count};
  loop->carries = first_values(r, assigned, loop->variable_count);
  loop->node = build_loop(&r->b, count);
  loop->node->flags = r->scope->is_vocabulary ? 0 : FLAG_WRITTEN;
  loop->node->site = loop->node->id;
  loop->opened_at = ++r->clock;
  for (int i = 0; i < loop->variable_count; i++) {
    if (!loop->carries[i]) continue;
    Variable *variable = r->variables.at[i];
    loop->carries[i] = build_carry(r->b.fn, loop->node, loop->carries[i]);
    if (variable->symbol && variable->is_users)
      loop->carries[i]->name = symbol_text(variable->symbol);
    set_value(r, variable, data(loop->carries[i]));
    variable->changed_at = ++r->clock;
  }
  loop->outer_next_label = r->activation->next_label;
  r->activation->next_label = next_label;
  r->loop = loop;
  r->b = build_in(&r->b, loop->node->blocks[0]);
}

// Whether the body has ended without `break` or `return`.
static Node *goes_on(Reader *r) {
  if (!may_flow(r, FLOW_BREAK) && !may_flow(r, FLOW_RETURN)) return r_logical(r, true);
  _Static_assert(FLOW_NEXT < FLOW_BREAK && FLOW_BREAK < FLOW_RETURN, "one comparison must do");
  return BUILD(&r->b, OP_R_LT, r->activation->flow.value.node, r->flows[FLOW_BREAK]);
}

// `can_run_out` is false for a loop that only a jump can end.
static void close_loop(Reader *r, const OpenLoop *loop, Node *go, bool can_run_out) {
  Func *fn = r->b.fn;
  loop->node->args.at[1] = go;
  bool can_only_return = !can_run_out && !may_flow(r, FLOW_BREAK) && may_flow(r, FLOW_RETURN);
  Node *returned = NULL;
  if (may_flow(r, FLOW_RETURN) && !can_only_return)
    returned =
        close_carry(fn, build_carry(fn, loop->node, r_logical(r, false)), flow_is(r, FLOW_RETURN));
  for (int i = 0; i < loop->variable_count; i++) {
    if (!loop->carries[i]) continue;
    const Value *value = &r->variables.at[i]->value;
    Node *next = r->is_dead                  ? loop->carries[i]
                 : value->kind == VALUE_DATA ? resolve(value->node)
                                             : r_kind(r, KIND_ANY);
    set_value(r, r->variables.at[i], data(close_carry(fn, loop->carries[i], next)));
  }
  r->activation->next_label = loop->outer_next_label;
  r->loop = loop->outer;
  r->is_dead = false;
  r->b = loop->outside;
  set_flow(r, can_only_return ? FLOW_RETURN : FLOW_RUN);
  if (!returned) return;
  Fork fork = begin_if(r, returned, 0);
  set_flow(r, FLOW_RETURN);
  begin_else(r, &fork, no_value(r));
  end_if(r, &fork, no_value(r));
}

static Value current_element(Reader *r, Node *sequence, Node *index) {
  const Value function = get_element(r, data(sequence), data(index));
  if (function.kind != VALUE_MISSING) return function;
  // `drop` means nothing to `[[`, and tells a method that R would not dispatch here.
  Node *element = BUILD(&r->b, OP_R_SUBSET, sequence, r_logical(r, false), index);
  element->flags = FLAG_EXACT;
  return data(element);
}

// s STARTFOR(>S) B: b POP S: STEPFOR(>B) ENDFOR
// or, if the body may leave by a long jump:
// s STARTFOR(>C) C: STARTLOOPCNTXT GOTO(>S) B: b POP S: STEPFOR(>B) ENDLOOPCNTXT ENDFOR
void read_for(Reader *r, Cursor *c) {
  const Code *code = c->code;
  SEXP symbol = code_constant(code, c->instruction, 1);
  int start = code->at[c->pc].previous, body = c->pc, step = c->instruction->operands[2];
  bool has_context = code->at[body].opcode == BC_STARTLOOPCNTXT && step == body;
  if (has_context) {
    const Instruction *jump = &code->at[code->at[body].next];
    body = jump->next;
    step = jump->operands[0];
  }
  c->pc = code->at[code->at[step].next].next;
  if (has_context) c->pc = code->at[c->pc].next;
  Node *sequence = as_data(r, pop(c));
  set_variable(r, symbol, data(r_kind(r, KIND_VOID)));
  Symbols assigned = {0};
  find_assigned(r->arena, code, start, step, &assigned);
  OpenLoop loop;
  open_loop(r, &loop, BUILD(&r->b, OP_R_LENGTH, sequence), &assigned, step);
  set_variable(r, symbol, current_element(r, sequence, index_of(loop.node)));
  read_range(r, code, body, code->at[step].previous);
  close_loop(r, &loop, goes_on(r), true);
  push(r, c, read_constant(r, R_NilValue));
}

// The BRIFNOT that leaves a while loop, or 0 for a repeat.
static int find_test(const Code *code, int head, int closing_jump) {
  for (int pc = head; pc < closing_jump; pc = code->at[pc].next)
    if (code->at[pc].opcode == BC_BRIFNOT &&
        code->at[pc].operands[1] == code->at[closing_jump].next)
      return pc;
  return 0;
}

// Whether to go round again, by the condition at [from, to) unless the body has ended the loop.
static Node *read_next_test(Reader *r, const Code *code, int from, int to) {
  Node *go = goes_on(r);
  if (r->is_dead || from == to) return go;
  if (is_const(go)) {
    set_flow(r, FLOW_RUN);
    return as_data(r, read_range(r, code, from, to));
  }
  Fork fork = begin_if(r, go, FLAG_LIKELY);
  set_flow(r, FLOW_RUN);
  begin_else(r, &fork, read_range(r, code, from, to));
  Value flow = r->activation->flow.value;
  set_flow(r, FLOW_RUN); // so that this arm's value counts
  go = as_data(r, end_if(r, &fork, data(r_logical(r, false))));
  set_value(r, &r->activation->flow, flow);
  return go;
}

static bool is_always_true(const Code *code, int head, int test) {
  return code->at[head].opcode == BC_LDTRUE && code->at[head].next == test;
}

static void read_repeat(Reader *r, const Code *code, int head, int test, int closing_jump) {
  Symbols assigned = {0};
  find_assigned(r->arena, code, head, closing_jump, &assigned);
  OpenLoop loop;
  open_loop(r, &loop, r_kind(r, KIND_EMPTY), &assigned, head); // which stands for no count
  read_range(r, code, test ? code->at[test].next : head, code->at[closing_jump].previous);
  bool has_test = test && !is_always_true(code, head, test);
  close_loop(r, &loop, read_next_test(r, code, head, has_test ? test : head), has_test);
}

static bool has_jump_out(const Code *code, int from, int to) {
  for (int pc = from; pc < to; pc = code->at[pc].next) {
    const Instruction *instruction = &code->at[pc];
    bool leaves = instruction->operands[0] <= from || instruction->operands[0] > to;
    if (instruction->opcode == BC_RETURN || instruction->opcode == BC_CALLSPECIAL ||
        (instruction->opcode == BC_GOTO && leaves))
      return true;
  }
  return false;
}

// T: a BRIFNOT(>E) b POP GOTO(>T) E: LDNULL  is read as  if (a) repeat { b; if (!a) break }
// With the test at the bottom, no carry has to wait for it.
void read_while(Reader *r, Cursor *c, int closing_jump) {
  const Code *code = c->code;
  int head = c->pc, test = find_test(code, head, closing_jump);
  c->pc = code->at[closing_jump].next;
  if (!test || is_always_true(code, head, test)) {
    read_repeat(r, code, head, test, closing_jump);
    return;
  }
  if (has_jump_out(code, head, test)) refuse(r, "the condition of a `while` jumps out of it");
  Node *condition = as_data(r, read_range(r, code, head, test));
  if (r->is_dead) return;
  Fork fork = begin_if(r, condition, FLAG_LIKELY);
  read_repeat(r, code, head, test, closing_jump);
  begin_else(r, &fork, no_value(r));
  end_if(r, &fork, no_value(r));
}
