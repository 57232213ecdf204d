// The abstract stack machine: one handler for each row of the opcode table.
//
// A range of code is always a whole expression, so it starts on an empty stack and leaves one
// value.
#include "bytecode/reader.h"

// `detail` is the table's last column.
typedef void Handler(Reader *r, Cursor *c, int detail);
#define HANDLER(name)                                                                              \
  static void on_##name(Reader *r __attribute__((unused)), Cursor *c __attribute__((unused)),      \
                        int detail __attribute__((unused)))

void push(Reader *r, Cursor *c, Value value) {
  value.pushed_at = r->clock;
  value.drew_at = r->drew_at;
  PUSH(r->arena, c->stack, value);
}

Value pop(Cursor *c) { return c->stack.at[--c->stack.count]; }
static Value *peek(const Cursor *c, int depth) { return &c->stack.at[c->stack.count - 1 - depth]; }
static SEXP operand(const Cursor *c, int i) { return code_constant(c->code, c->instruction, i); }
static bool is_at(const Cursor *c, Opcode opcode) { return c->instruction->opcode == opcode; }

// What a warning from this instruction would name, or NULL.
static SEXP users_call(const Reader *r, const Cursor *c) {
  return r->scope->is_vocabulary ? NULL : operand(c, 0);
}

// Values and variables

static Value constant_of(Reader *r, const Cursor *c) {
  if (is_at(c, BC_LDNULL) || is_at(c, BC_PUSHNULLARG)) return read_constant(r, R_NilValue);
  if (is_at(c, BC_LDTRUE) || is_at(c, BC_PUSHTRUEARG)) return data(r_logical(r, true));
  if (is_at(c, BC_LDFALSE) || is_at(c, BC_PUSHFALSEARG)) return data(r_logical(r, false));
  if (is_deferral(operand(c, 0))) return read_deferred(r, operand(c, 0));
  if (!Rf_inherits(operand(c, 0), "gpucompile_marker")) return read_constant(r, operand(c, 0));
  set_origin(r, operand(c, 0));
  return no_value(r);
}

HANDLER(constant) { push(r, c, constant_of(r, c)); }
HANDLER(nothing) {}
HANDLER(pop) { pop(c); }
HANDLER(duplicate_second) { push(r, c, *peek(c, 1)); }
HANDLER(invisible) { r->visible = r_logical(r, false); }

HANDLER(swap) {
  Value top = *peek(c, 0);
  *peek(c, 0) = *peek(c, 1);
  *peek(c, 1) = top;
}

HANDLER(refused) {
  if (is_at(c, BC_RETURNJMP))
    refuse(r, "`return()` is used inside an argument");
  else
    REFUSE(r, "it needs R's own evaluator (%s)", opcode_name(c->instruction->opcode));
}

HANDLER(get_variable) { push(r, c, get_variable(r, r->scope, operand(c, 0))); }

HANDLER(get_dot) {
  Value value = force(r, argument(get_dots(r), dot_number(operand(c, 0)) - 1));
  push(r, c, value.kind == VALUE_MISSING ? refuse(r, "an argument is missing") : value);
}

HANDLER(set_variable) {
  bool is_local = is_at(c, BC_SETVAR) || is_at(c, BC_ENDASSIGN);
  (is_local ? set_variable : set_enclosing)(r, operand(c, 0), *peek(c, 0));
}

// v  =>  v, x, v
HANDLER(start_assignment) {
  SEXP symbol = operand(c, 0);
  push(r, c,
       is_at(c, BC_STARTASSIGN) ? get_variable(r, r->scope, symbol) : get_enclosing(r, symbol));
  push(r, c, *peek(c, 1));
}

HANDLER(end_assignment) {
  on_set_variable(r, c, detail);
  pop(c);
}

// Control

HANDLER(if) { read_if(r, c); }

HANDLER(short_circuit) {
  read_short_circuit(r, c, detail);
  r->visible = r_logical(r, true); // whatever a call in the second operand left
}

HANDLER(switch) { read_switch(r, c); }
HANDLER(for) { read_for(r, c); }

// The jumps that shape ifs and loops lie outside the ranges that are read.
HANDLER(jump) {
  set_flow(r, c->instruction->operands[0] == r->activation->next_label ? FLOW_NEXT : FLOW_BREAK);
}

// R's compiler leaves `next` and `break` to the evaluator when they are an operand or an argument.
HANDLER(special) {
  SEXP keyword = CAR(operand(c, 0));
  bool is_next = keyword == Rf_install("next");
  if (!is_next && keyword != Rf_install("break"))
    on_refused(r, c, detail);
  else if (!r->activation->next_label)
    refuse(r, "`break` or `next` is used inside an argument");
  else
    set_flow(r, is_next ? FLOW_NEXT : FLOW_BREAK);
}

HANDLER(return ) {
  set_value(r, &r->activation->result, pop(c));
  set_value(r, &r->activation->visible, data(r->visible));
  r->activation->may_be_invisible |= r->visible != r->truth;
  set_flow(r, FLOW_RETURN);
}

// Operators

HANDLER(unary) { push(r, c, data(settled(r, BUILD(&r->b, detail, as_data(r, pop(c)))))); }

HANDLER(binary) {
  Node *y = as_data(r, pop(c)), *x = as_data(r, pop(c));
  push(r, c, data(settled(r, blame(r, BUILD(&r->b, detail, x, y), users_call(r, c)))));
}

// Calls

static void open_call(Reader *r, Cursor *c, const Function *function) {
  Call *call = NEW(r->arena, Call, 1);
  call->function = function;
  push(r, c, (Value){VALUE_CALL, .call = call});
}

// To the call on top of the stack.
static void pass(Reader *r, const Cursor *c, SEXP tag, Value value) {
  add_argument(r, peek(c, 0)->call, tag, value);
}

HANDLER(check_function) {
  Value callee = pop(c);
  if (callee.kind == VALUE_FUNCTION)
    open_call(r, c, callee.function);
  else
    refuse(r, "the function to call is only known at run time");
}

HANDLER(get_function) {
  push(r, c, get_function(r, r->scope, operand(c, 0)));
  on_check_function(r, c, detail);
}

HANDLER(closure) {
  SEXP formals = VECTOR_ELT(operand(c, 0), 0);
  push(r, c, new_closure(r, "function", c->instruction->inner, formals, r->scope));
}

HANDLER(promise) { pass(r, c, NULL, new_promise(r, c->instruction->inner, peek(c, 0)->call)); }
HANDLER(constant_argument) { pass(r, c, NULL, constant_of(r, c)); }
HANDLER(missing_argument) { pass(r, c, NULL, (Value){.kind = VALUE_MISSING}); }

HANDLER(argument) {
  Value value = pop(c);
  pass(r, c, NULL, value);
}

HANDLER(tag) {
  Call *call = peek(c, 0)->call;
  call->arguments.at[call->arguments.count - 1].tag = operand(c, 0);
}

HANDLER(dots) {
  const Call *dots = get_dots(r);
  for (int i = 0; dots && i < dots->arguments.count; i++)
    pass(r, c, dots->arguments.at[i].tag, dots->arguments.at[i].value);
}

HANDLER(call) {
  Call *call = pop(c).call;
  call->code = users_call(r, c);
  call->is_unused = is_unused(r, c->code, c->pc);
  push(r, c, call_function(r, call));
  call->is_over = peek(c, 0)->kind == VALUE_DATA;
}

// x, v, call  =>  x, v, f(x, ...)
HANDLER(getter_call) {
  peek(c, 0)->call->arguments.at[0].value = *peek(c, 2);
  on_call(r, c, detail);
}

// x, v, call  =>  `f<-`(x, ..., value = v)
HANDLER(setter_call) {
  pass(r, c, Rf_install("value"), *peek(c, 1));
  Call *call = pop(c).call;
  pop(c);
  call->arguments.at[0].value = pop(c);
  push(r, c, call_function(r, call));
}

// Subscripts

// `detail` is 1 if a value to assign lies on top of what is subscripted.
HANDLER(start_subscripts) { evaluate_column_first(r, *peek(c, detail), operand(c, 0)); }

HANDLER(open_subscripts) {
  on_start_subscripts(r, c, detail);
  open_call(r, c, NULL);
}

// They are either on the stack, or collected in a call when some are empty or named.
static const Call *pop_subscripts(Reader *r, Cursor *c) {
  if (peek(c, 0)->kind == VALUE_CALL) return pop(c).call;
  bool is_matrix = is_at(c, BC_MATSUBSET) || is_at(c, BC_MATSUBSET2) || is_at(c, BC_MATSUBASSIGN) ||
                   is_at(c, BC_MATSUBASSIGN2);
  int count = c->instruction->operands[1] ? c->instruction->operands[1] : 1 + is_matrix;
  Call *call = NEW(r->arena, Call, 1);
  for (int i = count - 1; i >= 0; i--) add_argument(r, call, NULL, *peek(c, i));
  c->stack.count -= count;
  return call;
}

Value subscripted(Reader *r, Op op, Value x, const Call *call, Node *second, int flags) {
  Nodes operands = {0};
  const Node *drop = NULL;
  r->scope->looks_unshareable |= !r->scope->is_vocabulary;
  PUSH(r->arena, operands, as_data(r, x));
  PUSH(r->arena, operands, second);
  for (int i = 0; i < call->arguments.count; i++) {
    Argument argument = call->arguments.at[i];
    Node *node =
        argument.value.kind == VALUE_MISSING ? r_kind(r, KIND_EMPTY) : as_data(r, argument.value);
    if (!argument.tag)
      PUSH(r->arena, operands, node);
    else if (op == OP_R_SUBSET && argument.tag == R_DropSymbol)
      drop = operands.at[1] = node;
    else
      REFUSE(r, "a subscript is named `%s`", symbol_text(argument.tag));
  }
  // Only vectors can be reshaped, and for a factor or a data frame `drop = TRUE` is no default.
  if (drop && drop != r_logical(r, false)) BUILD(&r->b, OP_R_RESHAPE, operands.at[0]);
  if (operands.count == 2) PUSH(r->arena, operands, r_kind(r, KIND_EMPTY));
  Node *result = build_bare(&r->b, op, REP_R);
  result->args = operands;
  result->flags = flags;
  return data(result);
}

static void push_subscripted(Reader *r, Cursor *c, Op op, const Call *call, Node *second,
                             int flags) {
  check_subscript_order(r, *peek(c, 0), call);
  push(r, c, subscripted(r, op, pop(c), call, second, flags));
}

HANDLER(subset) {
  const Call *subscripts = pop_subscripts(r, c);
  const bool takes_one = detail & FLAG_EXACT && subscripts->arguments.count == 1;
  Value element = subset_object(r, *peek(c, 0), subscripts, detail & FLAG_EXACT);
  if (element.kind == VALUE_MISSING && takes_one)
    element = get_element(r, *peek(c, 0), argument(subscripts, 0));
  if (element.kind != VALUE_MISSING)
    pop(c), push(r, c, element);
  else if (detail & FLAG_EXACT && names_member(r, *peek(c, 0), subscripts))
    push(r, c, get_member(r, as_data(r, pop(c)), argument(subscripts, 0).node->type->text));
  else
    push_subscripted(r, c, OP_R_SUBSET, subscripts, r_logical(r, true), detail);
}

HANDLER(subassign) {
  const Call *subscripts = pop_subscripts(r, c);
  push_subscripted(r, c, OP_R_ASSIGN, subscripts, as_data(r, pop(c)), detail);
}

HANDLER(field) { push(r, c, get_field(r, as_data(r, pop(c)), operand(c, 1))); }

HANDLER(set_field) {
  Node *value = as_data(r, pop(c)), *object = as_data(r, pop(c));
  push(r, c, data(set_field(r, object, operand(c, 1), value)));
}

// The machine

static void step(Reader *r, Cursor *c) {
#define AS_HANDLER(name, operands, handler, detail) {on_##handler, detail},
  static const struct {
    Handler *handler;
    int detail;
  } table[BC_UNKNOWN] = {OPCODES(AS_HANDLER)};
  int closing_jump = loop_end_before(c->code, c->pc, c->end);
  if (closing_jump) {
    read_while(r, c, closing_jump);
    return;
  }
  c->instruction = &c->code->at[c->pc];
  c->pc = c->instruction->next;
  r->size += r->scope->is_vocabulary ? 1 : 16;
  if (!is_at(c, BC_RETURN)) r->visible = r_logical(r, true);
  table[c->instruction->opcode].handler(r, c, table[c->instruction->opcode].detail);
}

// After an `if (done) break`, the rest of the range goes inside an if of its own.
static Value read_on(Reader *r, Cursor *c) {
  r->depth++;
  while (c->pc < c->end && !r->is_dead && !may_leave(r) && is_within_limits(r)) step(r, c);
  Value value = no_value(r);
  if (!has_left(r) && c->pc < c->end) {
    Fork fork = begin_unless_left(r);
    value = end_unless_left(r, &fork, read_on(r, c));
  } else if (!has_left(r)) {
    value = pop(c);
  }
  r->depth--;
  return value;
}

Value read_range(Reader *r, const Code *code, int from, int to) {
  Value usual_room[4] = {0};
  const Values stack = {usual_room, 0, COUNT_OF(usual_room)};
  return read_on(r, &(Cursor){.code = code, .pc = from, .end = to, .stack = stack});
}
