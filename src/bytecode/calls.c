// Inlines calls: matches arguments as R does, then reads the callee's code in a scope of its own.
#include <string.h>

#include "bytecode/reader.h"

Activation new_activation(Reader *r) {
  Activation activation = {0};
  activation.flow = new_variable(r, NULL, NULL, data(r_integer(r, FLOW_RUN)));
  activation.result = new_variable(r, NULL, NULL, data(r_nothing(r)));
  activation.visible = new_variable(r, NULL, NULL, data(r_nothing(r)));
  return activation;
}

// Only a function that is returned can keep the variables of the call alive.
static void forget_variables(Reader *r, int count, Value result) {
  if (result.kind == VALUE_DATA) r->variables.count = count;
}

Value activate(Reader *r, const Code *code, Scope *scope) {
  Activation *outer = r->activation;
  Scope *outer_scope = r->scope;
  int origin = r->b.origin, variable_count = r->variables.count;
  Activation activation = new_activation(r);
  r->activation = &activation;
  r->scope = scope;
  read_range(r, code, CODE_START, code->end);
  r->activation = outer;
  r->scope = outer_scope;
  r->b.origin = origin;
  r->visible = as_data(r, activation.visible->value);
  Value result = r->is_dead ? data(r_nothing(r)) : activation.result->value;
  forget_variables(r, variable_count, result);
  return result;
}

Value new_closure(Reader *r, const char *name, SEXP code, SEXP formals, Scope *scope) {
  if (TYPEOF(code) != VECSXP) return REFUSE(r, "R cannot compile `%s()` to bytecode", name);
  Function *function = NEW(r->arena, Function, 1);
  *function = (Function){.name = name, .code = code, .formals = formals, .scope = scope};
  return (Value){VALUE_FUNCTION, .function = function};
}

typedef struct {
  const Call *call;
  Variables formals;
  Variable **bound_to; // by argument
  bool *is_taken;      // by formal
  int dots;            // the position of `...`, or the number of formals
} Matching;

static bool is_abbreviation(SEXP tag, SEXP formal) {
  return !strncmp(symbol_text(tag), symbol_text(formal), strlen(symbol_text(tag)));
}

// False if a name fits two formals, or a formal two names.
static bool match_names(Matching *m, bool exact) {
  for (int f = 0; f < (exact ? m->formals.count : m->dots); f++) {
    Variable *formal = m->formals.at[f];
    if (m->is_taken[f] || f == m->dots) continue;
    for (int a = 0; a < m->call->arguments.count; a++) {
      SEXP tag = m->call->arguments.at[a].tag;
      if (!tag || (m->bound_to[a] && m->bound_to[a]->symbol == tag)) continue;
      if (exact ? tag != formal->symbol : !is_abbreviation(tag, formal->symbol)) continue;
      if (m->is_taken[f] || m->bound_to[a]) return false;
      m->is_taken[f] = true;
      m->bound_to[a] = formal;
    }
  }
  return true;
}

static void match_positions(Matching *m) {
  for (int a = 0, f = 0; a < m->call->arguments.count; a++) {
    if (m->call->arguments.at[a].tag) continue;
    while (f < m->dots && m->is_taken[f]) f++;
    if (f < m->dots) m->bound_to[a] = m->formals.at[f++];
  }
}

static bool bind_arguments(Reader *r, const Call *call, const Scope *scope) {
  int count = call->arguments.count;
  Matching m = {call, scope->variables, NEW(r->arena, Variable *, count),
                NEW(r->arena, bool, scope->variables.count), 0};
  while (m.dots < m.formals.count && m.formals.at[m.dots]->symbol != R_DotsSymbol) m.dots++;
  if (!match_names(&m, true) || !match_names(&m, false)) return false;
  match_positions(&m);
  Call *rest = NEW(r->arena, Call, 1);
  for (int a = 0; a < count; a++) {
    if (!m.bound_to[a])
      PUSH(r->arena, rest->arguments, call->arguments.at[a]);
    else
      m.bound_to[a]->value = call->arguments.at[a].value;
  }
  if (m.dots < m.formals.count) m.formals.at[m.dots]->value = (Value){VALUE_CALL, .call = rest};
  return m.dots < m.formals.count || rest->arguments.count == 0;
}

const Call *match_call(Reader *r, const Call *call) {
  Scope scope = {0};
  for (SEXP formal = call->function->formals; formal != R_NilValue; formal = CDR(formal)) {
    Variable *variable = NEW(r->arena, Variable, 1);
    variable->symbol = TAG(formal);
    PUSH(r->arena, scope.variables, variable);
  }
  if (!bind_arguments(r, call, &scope)) return NULL;
  Call *matched = NEW(r->arena, Call, 1);
  for (int i = 0; i < scope.variables.count; i++) {
    const Variable *formal = scope.variables.at[i];
    bool is_dots = formal->value.kind == VALUE_CALL;
    if (is_dots ? formal->value.call->arguments.count > 0 : formal->value.kind != VALUE_MISSING)
      PUSH(r->arena, matched->arguments,
           (Argument){is_dots ? NULL : formal->symbol, formal->value});
  }
  return matched;
}

static Scope *enter_scope(Reader *r, const Call *call, const Code *code) {
  const Function *function = call->function;
  Scope *scope = NEW(r->arena, Scope, 1);
  *scope = (Scope){.parent = function->scope,
                   .caller = r->scope,
                   .code = function->code,
                   .call = call,
                   .is_vocabulary = function->scope->is_vocabulary};
  for (SEXP formal = function->formals; formal != R_NilValue; formal = CDR(formal))
    new_variable(r, scope, TAG(formal), (Value){.kind = VALUE_MISSING})->is_assigned = true;
  if (!bind_arguments(r, call, scope)) return NULL;
  for (int i = 0; i < scope->variables.count; i++)
    scope->variables.at[i]->was_missing = scope->variables.at[i]->value.kind == VALUE_MISSING;
  Symbols locals = {0};
  find_assigned(r->arena, code, CODE_START, code->end, &locals);
  for (int i = 0; i < locals.count; i++)
    if (!own_variable(scope, locals.at[i]))
      new_variable(r, scope, locals.at[i], data(r_kind(r, KIND_UNSET)));
  return scope;
}

static bool is_recursive(const Reader *r, const Function *function) {
  for (const Scope *scope = r->scope; scope; scope = scope->caller)
    if (scope->code == function->code && !scope->is_vocabulary) return true;
  return false;
}

static Value call_closure(Reader *r, const Call *call) {
  const Function *function = call->function;
  if (is_recursive(r, function)) return REFUSE(r, "`%s()` is recursive", function->name);
  const Code *code = decode(r->arena, function->code);
  if (!code) return REFUSE(r, "the bytecode of `%s()` is of an unknown version", function->name);
  if (r->loop && r->scope->is_vocabulary && !function->scope->is_vocabulary)
    r->loop->node->flags |= FLAG_WRITTEN;
  int variable_count = r->variables.count;
  Scope *scope = enter_scope(r, call, code);
  if (!scope)
    return REFUSE(r, "`%s()` is called with arguments that it does not take in compiled code",
                  function->name);
  Value result = activate(r, code, scope);
  forget_variables(r, variable_count, result);
  return result;
}

Value call_function(Reader *r, const Call *call) {
  for (int i = 0; call->function->is_eager && i < call->arguments.count; i++)
    force(r, call->arguments.at[i].value);
  if (r->is_dead) return data(r_nothing(r));
  r->visible = r_logical(r, true);
  if (!call->function->intrinsic) return call_closure(r, call);
  Value result = call->function->intrinsic(r, call);
  SEXP written = r->scope->call ? r->scope->call->code : NULL;
  bool is_whole_call = written && Rf_length(written) == 2; // log(x, base) is not
  if (call->function->op == OP_R_MATH && is_whole_call) blame(r, result.node, written);
  return result;
}
