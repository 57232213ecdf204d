// Turns jumps back into ifs, and joins the variables of their arms.
//
// `break`, `next` and `return` do not jump in the IR. They set the activation's flow variable, and
// whatever follows runs under an if that tests it.
#include <stdlib.h>

#include "bytecode/reader.h"

// A set with a bit for each Flow. The variable only ever holds constants, and phis of them.
static unsigned possible_flows(const Node *flow) {
  if (!is_const(flow)) return possible_flows(arg(flow, 1)) | possible_flows(arg(flow, 2));
  return flow->type->constant ? 1U << (int)flow->type->value : 0;
}

static unsigned flows_now(const Reader *r) {
  return r->is_dead ? 0 : possible_flows(resolve(r->activation->flow.value.node));
}

bool may_flow(Reader *r, Flow flow) { return flows_now(r) >> flow & 1; }
bool may_leave(Reader *r) { return flows_now(r) & ~(1U << FLOW_RUN); }
bool has_left(Reader *r) { return !may_flow(r, FLOW_RUN); }
void set_flow(Reader *r, Flow flow) { set_value(r, &r->activation->flow, data(r->flows[flow])); }

Node *flow_is(Reader *r, Flow flow) {
  if (!may_flow(r, flow) || flows_now(r) == 1U << flow) return r_logical(r, may_flow(r, flow));
  return BUILD(&r->b, OP_R_EQ, r->activation->flow.value.node, r->flows[flow]);
}

Fork begin_if(Reader *r, Node *condition, unsigned flags) {
  Fork fork = {.branch = build_if(&r->b, condition), .outside = r->b};
  fork.branch->flags = flags;
  open_journal(r);
  r->b = build_in(&fork.outside, fork.branch->blocks[0]);
  return fork;
}

void begin_else(Reader *r, Fork *fork, Value first_value) {
  fork->first_value = first_value;
  fork->first_is_dead = r->is_dead;
  fork->first_runs_on = !has_left(r);
  for (int i = 0; i < r->journal->changes.count; i++) {
    Change *change = &r->journal->changes.at[i];
    change->after = change->variable->value;
    change->variable->value = change->before;
  }
  r->is_dead = false;
  r->b = build_in(&fork->outside, fork->branch->blocks[1]);
}

bool is_same(Value a, Value b) {
  if (a.kind != b.kind) return false;
  switch (a.kind) {
  case VALUE_DATA: return resolve(a.node) == resolve(b.node);
  case VALUE_FUNCTION: return a.function == b.function;
  case VALUE_PROMISE: return a.promise == b.promise;
  case VALUE_CALL: return a.call == b.call;
  default: return true;
  }
}

// An argument that only the other arm assigns is forced at the end of this one.
static Node *arm_data(Reader *r, const Fork *fork, int arm, Value value) {
  r->b = build_in(&fork->outside, fork->branch->blocks[arm]);
  value = force_early(r, value);
  r->is_dead = false;
  if (value.kind == VALUE_DATA) return value.node;
  return r_kind(r, value.kind == VALUE_MISSING ? KIND_UNSET : KIND_ANY);
}

// An arm that does not count is one after which the value is never read.
static Value join(Reader *r, const Fork *fork, Value values[2], const bool counts[2]) {
  if (is_same(values[0], values[1])) return values[0];
  for (int arm = 0; arm < 2; arm++) {
    if (counts[arm]) continue;
    Value other = values[1 - arm];
    if (other.kind == VALUE_PROMISE ||
        (other.kind == VALUE_DATA && !is_within(resolve(other.node), fork->branch)))
      return other;
    values[arm] = no_value(r);
  }
  Node *yes = arm_data(r, fork, 0, values[0]), *no = arm_data(r, fork, 1, values[1]);
  return data(build_phi(r->b.fn, fork->branch, yes, no));
}

static int by_position(const void *a, const void *b) {
  return ((const Change *)a)->variable->position - ((const Change *)b)->variable->position;
}

Value end_if(Reader *r, Fork *fork, Value second_value) {
  const bool is_alive[2] = {!fork->first_is_dead, !r->is_dead};
  const bool runs_on[2] = {fork->first_runs_on, !has_left(r)};
  r->is_dead = false;
  const Journal *journal = r->journal;
  if (journal->changes.count > 1)
    qsort(journal->changes.at, (size_t)journal->changes.count, sizeof(Change), by_position);
  for (int i = 0; i < journal->changes.count; i++) {
    Change change = journal->changes.at[i];
    Value joined = join(r, fork, (Value[2]){change.after, change.variable->value}, is_alive);
    journal->changes.at[i].after = joined;
  }
  Value value = join(r, fork, (Value[2]){fork->first_value, second_value}, runs_on);
  close_journal(r);
  for (int i = 0; i < journal->changes.count; i++)
    set_value(r, journal->changes.at[i].variable, journal->changes.at[i].after);
  r->is_dead = !is_alive[0] && !is_alive[1];
  r->b = fork->outside;
  return value;
}

CallFork begin_first_call(Reader *r, Node *condition) {
  Variable *visible = new_variable(r, NULL, NULL, data(r->truth));
  return (CallFork){begin_if(r, condition, 0), visible};
}

void begin_second_call(Reader *r, CallFork *calls, Value first_value) {
  set_value(r, calls->visible, data(r->visible));
  begin_else(r, &calls->fork, first_value);
}

Value end_calls(Reader *r, CallFork *calls, Value second_value) {
  set_value(r, calls->visible, data(r->visible));
  const Value value = end_if(r, &calls->fork, second_value);
  r->visible = calls->visible->value.node;
  return value;
}

Fork begin_unless_left(Reader *r) {
  Fork fork = begin_if(r, flow_is(r, FLOW_RUN), FLAG_LIKELY);
  set_flow(r, FLOW_RUN);
  return fork;
}

Value end_unless_left(Reader *r, Fork *fork, Value value) {
  begin_else(r, fork, value);
  // The second arm has left. If there was only one way to, it is known which.
  unsigned ways_out = flows_now(r) & ~(1U << FLOW_RUN);
  for (Flow flow = FLOW_NEXT; flow <= FLOW_RETURN; flow++)
    if (ways_out == 1U << flow) set_flow(r, flow);
  return end_if(r, fork, no_value(r));
}

bool is_unused(const Reader *r, const Code *code, int pc) {
  const Instruction *instruction = &code->at[pc];
  switch (instruction->opcode) {
  case BC_POP: return true;
  case BC_RETURN: return r->activation->is_unused;
  case BC_INVISIBLE: return is_unused(r, code, instruction->next);
  case BC_GOTO:
    return instruction->operands[0] > pc && is_unused(r, code, instruction->operands[0]);
  default: return false;
  }
}

// An arm ends with a jump over the others, unless the whole is in tail position and it returns.
int arm_end(const Cursor *c, int next_arm, int *after) {
  int last = c->code->at[next_arm].previous;
  if (c->code->at[last].opcode != BC_GOTO) return next_arm;
  *after = c->code->at[last].operands[0];
  return last;
}

// a BRIFNOT(>E) b GOTO(>F) E: d F:
void read_if(Reader *r, Cursor *c) {
  int starts[2] = {c->pc, c->instruction->operands[1]}, after = c->end;
  int ends[2] = {arm_end(c, starts[1], &after)};
  ends[1] = c->pc = after;
  Node *condition = as_data(r, pop(c));
  if (r->is_dead) return;
  if (is_const(condition) && condition->type->kinds == KIND_LOGICAL &&
      !condition->type->may_be_na) {
    int arm = condition->type->value == 0;
    push(r, c, read_range(r, c->code, starts[arm], ends[arm]));
    return;
  }
  Fork fork = begin_if(r, condition, 0);
  begin_else(r, &fork, read_range(r, c->code, starts[0], ends[0]));
  push(r, c, end_if(r, &fork, read_range(r, c->code, starts[1], ends[1])));
}

// a AND1ST(>E) b AND2ND E:  is read as  if (is.na(a) | a) a & b else FALSE
void read_short_circuit(Reader *r, Cursor *c, Op op) {
  int from = c->pc, to = c->code->at[c->instruction->operands[1]].previous;
  c->pc = c->instruction->operands[1];
  Node *deciding = r_logical(r, op == OP_R_OR), *left = as_data(r, pop(c));
  if (r->is_dead || left == deciding) {
    push(r, c, data(deciding));
    return;
  }
  if (left == r_logical(r, op != OP_R_OR)) {
    Node *right = as_data(r, read_range(r, c->code, from, to));
    bool is_known = right == left || right == deciding;
    push(r, c, data(is_known ? right : BUILD(&r->b, OP_R_TEST, right)));
    return;
  }
  left = BUILD(&r->b, OP_R_TEST, left);
  Node *differs = BUILD(&r->b, OP_R_NE, left, deciding);
  Fork fork = begin_if(r, BUILD(&r->b, OP_R_OR, BUILD(&r->b, OP_R_IS_NA, left), differs), 0);
  Node *right = BUILD(&r->b, OP_R_TEST, as_data(r, read_range(r, c->code, from, to)));
  begin_else(r, &fork, data(BUILD(&r->b, op, left, right)));
  push(r, c, end_if(r, &fork, data(deciding)));
}
