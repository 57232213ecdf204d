// Reads a shared function once, as a template: a function of the IR that has no types yet.
//
// An invocation evaluates its arguments first, which R would do lazily. So the body is read with
// stand-ins for them, which shows those that it uses, in what order, and whether on every path. The
// body may have no effect, and an argument only one that R is certain to have too. Otherwise the
// region is read again with the function inlined. A check that fails early only costs a replay.
//
// What the body takes from the scopes around it becomes further parameters. The template serves
// again for as long as those variables keep their values.
#include "bytecode/effects.h"
#include "ir/functions.h"

struct Parameter {
  Template *owner;
  int position; // among the arguments
  Node *node;   // NULL until it is used
  bool is_certain;
};

typedef struct {
  const Variable *variable;
  Value value;
} Read;

struct Template {
  Template *other; // of the same function
  Template *outer; // that was being read when this one began
  Node *function;
  const Scope *scope;
  const Call *arguments; // of its first call
  int statement, variable_count, doubts;
  LIST_OF(Parameter *) used; // in the order of first use
  Node *last_parameter;
  LIST_OF(Read) reads; // of variables that are older than it
  Map was_read;
  Nodes captured;
};

void note_read(Reader *r, const Variable *variable) {
  for (Template *t = r->template; t && variable->position < t->variable_count; t = t->outer) {
    if (map_get(&t->was_read, address_key(variable))) return;
    map_put(r->arena, &t->was_read, address_key(variable), t);
    PUSH(r->arena, t->reads, (Read){variable, variable->value});
  }
}

static Node *add_parameter(Reader *r, Template *t, const char *name) {
  Block *block = t->function->blocks[0];
  Builder b = build_in(&r->b, block);
  b.before = t->last_parameter ? t->last_parameter->next : block->first;
  t->last_parameter = build_bare(&b, OP_PARAMETER, REP_R);
  t->last_parameter->name = name;
  t->last_parameter->origin = t->function->origin;
  return t->last_parameter;
}

Value use_parameter(Reader *r, Parameter *parameter, bool is_evaluated) {
  Template *t = parameter->owner;
  if (parameter->node) return data(parameter->node);
  SEXP formal = t->arguments->arguments.at[parameter->position].tag;
  parameter->node = add_parameter(r, t, t->scope->is_vocabulary ? NULL : symbol_text(formal));
  parameter->is_certain = is_evaluated && r->b.block == t->function->blocks[0] &&
                          r->doubts == t->doubts && !r->displacement;
  PUSH(r->arena, t->used, parameter);
  return data(parameter->node);
}

static Call *with_stand_ins(Reader *r, Template *t, const Function *function) {
  Call *call = NEW(r->arena, Call, 1);
  call->function = function;
  for (int i = 0; i < t->arguments->arguments.count; i++) {
    Promise *promise = NEW(r->arena, Promise, 1);
    *promise = (Promise){.parameter = NEW(r->arena, Parameter, 1), .scope = r->scope, .call = call};
    *promise->parameter = (Parameter){.owner = t, .position = i};
    add_argument(r, call, t->arguments->arguments.at[i].tag,
                 (Value){VALUE_PROMISE, .promise = promise});
  }
  return call;
}

static void capture_operands(Reader *r, Template *t, Node *node, int mark) {
  for (int i = 0; i < node->args.count; i++) {
    Node *operand = arg(node, i);
    if (is_const(operand) || operand->op == OP_FUNCTION || is_within(operand, t->function))
      continue;
    if (operand->mark != mark) {
      set_copy(operand, add_parameter(r, t, operand->name), mark);
      PUSH(r->arena, t->captured, operand);
    }
    node->args.at[i] = operand->copy;
  }
}

// The value of an older promise is wanted after the call too.
static bool has_forced_older_promise(const Template *t) {
  for (int i = 0; i < t->reads.count; i++) {
    Value value = t->reads.at[i].value;
    if (value.kind == VALUE_PROMISE && block_encloses(t->function->blocks[0], value.promise->block))
      return true;
  }
  return false;
}

static bool close_template(Reader *r, Template *t, Node *result) {
  if (has_forced_older_promise(t)) return false;
  const int mark = new_mark(r->b.fn);
  add_arg(r->b.fn, t->function, result);
  capture_operands(r, t, t->function, mark);
  EACH_NODE_WITHIN (node, t->function) {
    t->function->summary->may_not_end |= is_rash(node);
    capture_operands(r, t, node, mark);
  }
  place_function(r->b.fn, t->function);
  return true;
}

// It is read where the call stands, and then moved to the top. NULL if it has an effect.
static Template *read_template(Reader *r, const Function *function, const Call *arguments) {
  Template *t = NEW(r->arena, Template, 1);
  *t = (Template){.outer = r->template,
                  .function = build_bare(&r->b, OP_FUNCTION, REP_NONE),
                  .scope = function->scope,
                  .arguments = arguments,
                  .statement = r->statement,
                  .variable_count = r->variables.count,
                  .doubts = r->doubts};
  t->function->name = function->name;
  t->function->flags = function->scope->is_vocabulary ? 0 : FLAG_WRITTEN;
  const Builder outside = r->b;
  const Watch watch = begin_watch(r);
  r->b = build_in(&outside, t->function->blocks[0]);
  r->template = t;
  Call *call = with_stand_ins(r, t, function);
  Value result = inline_call(r, call, &(const Scope *){NULL});
  call->is_over = true;
  r->template = t->outer;
  r->b = outside;
  bool is_plain =
      end_watch(r, watch) == NO_EFFECT && result.kind == VALUE_DATA && r->visible == r->truth;
  return is_plain && close_template(r, t, result.node) ? t : NULL;
}

static bool are_given_alike(const Call *a, const Call *b) {
  if (a->arguments.count != b->arguments.count) return false;
  for (int i = 0; i < a->arguments.count; i++)
    if (a->arguments.at[i].tag != b->arguments.at[i].tag) return false;
  return true;
}

// A trap names one statement of the region, so statements share no template.
static bool serves(const Reader *r, const Template *t, const Scope *scope, const Call *arguments) {
  if (t->scope != scope || t->statement != r->statement ||
      !are_given_alike(t->arguments, arguments))
    return false;
  for (int i = 0; i < t->reads.count; i++)
    if (!is_same(t->reads.at[i].variable->value, t->reads.at[i].value)) return false;
  for (int i = 0; i < t->captured.count; i++) {
    const Node *value = resolve(t->captured.at[i]);
    if (!is_const(value) && !block_encloses(value->parent, r->b.block)) return false;
  }
  return true;
}

static Template *template_for(Reader *r, const Function *function, const Call *arguments,
                              const Callee *callee) {
  for (Template *t = map_get(&r->templates, address_key(callee)); t; t = t->other) {
    if (!serves(r, t, function->scope, arguments)) continue;
    for (int i = 0; i < t->reads.count; i++) may_read(r, t->reads.at[i].variable);
    return t;
  }
  Template *t = read_template(r, function, arguments);
  if (!t) return NULL;
  t->function->which = callee->number;
  t->other = map_get(&r->templates, address_key(callee));
  map_put(r->arena, &r->templates, address_key(callee), t);
  return t;
}

Value invoke(Reader *r, const Function *function, const Call *arguments, Callee *callee) {
  const Template *t = template_for(r, function, arguments, callee);
  if (!t || r->is_dead) return give_up_sharing(r, callee);
  Nodes operands = {0};
  PUSH(r->arena, operands, t->function);
  for (int i = 0; i < t->used.count; i++) {
    const Parameter *parameter = t->used.at[i];
    Node *value =
        evaluate_argument(r, argument(arguments, parameter->position), parameter->is_certain);
    if (!value) return give_up_sharing(r, callee);
    PUSH(r->arena, operands, value);
  }
  for (int i = 0; i < t->captured.count; i++) PUSH(r->arena, operands, t->captured.at[i]);
  Node *node = build_bare(&r->b, OP_INVOKE, REP_R);
  node->args = operands;
  r->visible = r->truth;
  return data(node);
}
