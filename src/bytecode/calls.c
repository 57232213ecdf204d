// Inlines calls: reads the callee's code in a scope of its own.
#include "bytecode/reader.h"

void open_activation(Reader *r, Activation *activation) {
  *activation = (Activation){.outer = r->activation,
                             .depth = r->activation ? r->activation->depth + 1 : 0,
                             .nodes_before = r->b.fn->node_count};
  Variable *const own[] = {&activation->flow, &activation->result, &activation->visible};
  for (int i = 0; i < COUNT_OF(own); i++) {
    *own[i] = (Variable){.value = no_value(r), .position = r->variables.count};
    PUSH(r->arena, r->variables, own[i]);
  }
  activation->flow.value = data(r->flows[FLOW_RUN]);
  r->activation = activation;
}

// Its variables are on the C stack, so they must leave the list even if later ones stay.
static void close_activation(Reader *r) {
  static Variable gone;
  for (int i = r->activation->flow.position; i <= r->activation->visible.position; i++)
    r->variables.at[i] = &gone;
  r->activation = r->activation->outer;
}

// Only a function that is returned can keep the variables of the call alive.
static void forget_variables(Reader *r, int count, Value result) {
  if (result.kind == VALUE_DATA) r->variables.count = count;
}

Value activate(Reader *r, const Code *code, Scope *scope, const Call *call) {
  Scope *outer_scope = r->scope;
  int origin = r->b.origin, variable_count = r->variables.count;
  Activation activation;
  open_activation(r, &activation);
  activation.function = call ? call->function : NULL;
  activation.is_unused = call && call->is_unused;
  r->scope = scope;
  read_range(r, code, CODE_START, code->end);
  close_activation(r);
  r->scope = outer_scope;
  r->b.origin = origin;
  r->visible = activation.may_be_invisible ? as_data(r, activation.visible.value) : r->truth;
  Value result = r->is_dead ? no_value(r) : activation.result.value;
  forget_variables(r, variable_count, result);
  return result;
}

Value new_closure(Reader *r, const char *name, const Code *code, SEXP formals, Scope *scope) {
  if (!code) return REFUSE(r, "R cannot compile `%s()` to bytecode that can be read", name);
  Function *function = NEW(r->arena, Function, 1);
  *function = (Function){.name = name, .code = code, .formals = formals, .scope = scope};
  return function_value(function);
}

static Scope *enter_scope(Reader *r, const Call *call) {
  const Function *function = call->function;
  Scope *scope = NEW(r->arena, Scope, 1);
  *scope = (Scope){.parent = function->scope,
                   .caller = r->scope,
                   .code = function->code->disassembly,
                   .call = call,
                   .is_vocabulary = function->scope->is_vocabulary};
  for (SEXP formal = function->formals; formal != R_NilValue; formal = CDR(formal))
    new_variable(r, scope, TAG(formal), (Value){.kind = VALUE_MISSING})->is_assigned = true;
  if (!bind_arguments(r, call, scope)) return NULL;
  for (int i = 0; i < scope->variables.count; i++) {
    Variable *formal = scope->variables.at[i];
    formal->was_missing = formal->value.kind == VALUE_MISSING;
    if (formal->is_users) add_local_function(r->arena, &r->reading.dispatch, formal->symbol);
  }
  const Symbols *locals = &function->code->assigned;
  for (int i = 0; i < locals->count; i++)
    if (!own_variable(scope, locals->at[i]))
      new_variable(r, scope, locals->at[i], data(r_kind(r, KIND_UNSET)));
  return scope;
}

// Most of R's builtins of two arguments take them by position, whatever their names.
static bool names_second_first(const Call *call) {
  SEXP formals = call->function->formals;
  if (!call->function->is_builtin || Rf_length(formals) != 2 || call->arguments.count != 2)
    return false;
  SEXP tag = call->arguments.at[0].tag;
  return tag && tag != TAG(formals) && TAG(formals) != R_DotsSymbol;
}

Value inline_call(Reader *r, const Call *call, const Scope **made) {
  const Function *function = call->function;
  int variable_count = r->variables.count;
  Scope *scope = enter_scope(r, call);
  *made = scope;
  if (!scope || names_second_first(call))
    return REFUSE(r, "`%s()` is called with arguments that it does not take in compiled code",
                  function->name);
  if (function->order && !r->scope->is_vocabulary) evaluate_on_entry(r, scope);
  Value result = activate(r, function->code, scope, call);
  r->scope->looks_unshareable |= scope->looks_unshareable;
  forget_variables(r, variable_count, result);
  return result;
}

static Value call_vocabulary(Reader *r, const Call *call) {
  const Call *with_formula = dispatch_on_formula(r, call);
  Call other = *call;
  other.function = with_formula == call ? generic_behind(r, call) : NULL;
  return other.function ? call_generic(r, &other) : inline_or_leave_to_r(r, with_formula);
}

static Value call_closure(Reader *r, const Call *call) {
  const Function *function = call->function;
  if (function->scope->is_vocabulary) return call_vocabulary(r, call);
  if (refuse_if_culprit(r, function)) return no_value(r);
  // R interprets the function that it applies, as it would the body of a loop.
  if (r->loop && r->scope->is_vocabulary) r->loop->node->flags |= FLAG_WRITTEN | FLAG_APPLIES;
  const int nodes_before = r->b.fn->node_count;
  Value result = (is_recursive(r, function) ? call_recursive : inline_or_share)(r, call);
  count_bulk(r, function, r->b.fn->node_count - nodes_before);
  return result;
}

// A warning names the user's call of the vocabulary function that the primitive stands in.
static void blame_math(Reader *r, Node *node) {
  SEXP written = r->scope->call ? r->scope->call->code : NULL;
  bool has_one_argument = written && Rf_length(written) == 2; // log(x, base) is two operations
  if (has_one_argument) blame(r, node, written);
}

Value call_function(Reader *r, const Call *call) {
  for (int i = 0; call->function->is_eager && i < call->arguments.count; i++)
    force(r, call->arguments.at[i].value);
  if (r->is_dead) return no_value(r);
  r->visible = r_logical(r, true);
  const Value answer = call->function->scope == &vocabulary_scope ? ask_object(r, call)
                                                                  : (Value){.kind = VALUE_MISSING};
  if (answer.kind != VALUE_MISSING) return answer;
  if (!call->function->intrinsic) return call_closure(r, call);
  Value result = call->function->intrinsic(r, call);
  if (call->function->op == OP_R_MATH) blame_math(r, result.node);
  return call->function->intrinsic == primitive ? data(settled(r, result.node)) : result;
}
