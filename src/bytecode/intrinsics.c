// The functions that the vocabulary is built from: primitives, which are IR operations, and the few
// that must see their arguments unevaluated.
#include <string.h>

#include "bytecode/dispatch.h"
#include "bytecode/reader.h"

Value argument(const Call *call, int i) {
  return i < call->arguments.count ? call->arguments.at[i].value : (Value){.kind = VALUE_MISSING};
}

SEXP argument_symbol(const Call *call, int i) {
  Value value = argument(call, i);
  return value.kind == VALUE_PROMISE ? promised_symbol(value.promise) : NULL;
}

static bool are_constant_strings(Reader *r, const Call *call) {
  for (int i = 0; i < call->arguments.count; i++) {
    const Node *value = as_data(r, argument(call, i));
    if (call->arguments.at[i].tag || !is_const(value) || !value->type->text) return false;
  }
  return call->arguments.count > 1;
}

Value primitive(Reader *r, const Call *call) {
  Op op = call->function->op;
  if (op == OP_R_COMBINE && are_constant_strings(r, call)) op = OP_R_STRINGS;
  Nodes operands = {0};
  for (int i = 0; i < call->arguments.count; i++) {
    SEXP tag = call->arguments.at[i].tag;
    Node *value = as_data(r, argument(call, i));
    if (op == OP_R_COMBINE || op == OP_R_LIST)
      PUSH(r->arena, operands, r_string(r, tag ? symbol_text(tag) : ""));
    PUSH(r->arena, operands, value);
  }
  if (r->is_dead) return data(r_nothing(r));
  Node *node = build_bare(&r->b, op, REP_R);
  node->args = operands;
  node->which = op == OP_R_MATH ? (int)call->function->math : 0;
  r->visible = r_logical(r, true);
  return data(node);
}

// R/mark.R starts each function with a `*default*`(name, value) for each default that it has.
static Value bind_default(Reader *r, const Call *call) {
  Variable *formal = own_variable(r->scope, argument_symbol(call, 0));
  if (formal) formal->choices = argument(call, 1);
  if (formal && formal->was_missing) formal->value = argument(call, 1);
  return data(r_nothing(r));
}

static Value is_missing(Reader *r, const Scope *scope, SEXP symbol) {
  const Variable *variable = own_variable(scope, symbol);
  if (scope == r->frame && (!variable || !variable->changed_at))
    return get_input(r, scope, symbol, LOOKUP_MISSING);
  if (!variable || variable->changed_at) return data(r_nothing(r));
  if (variable->value.kind == VALUE_CALL)
    return data(r_logical(r, !variable->value.call->arguments.count));
  if (variable->was_missing || variable->value.kind != VALUE_PROMISE)
    return data(r_logical(r, variable->was_missing));
  // An argument that is passed on is missing if the caller's is, and has no default.
  const Promise *promise = variable->value.promise;
  SEXP passed = promised_symbol(promise);
  const Variable *callers = passed ? own_variable(promise->scope, passed) : NULL;
  if (passed && promise->scope == r->frame && (!callers || !callers->is_assigned))
    require_argument(r, passed);
  if (!callers || callers->changed_at || promise->scope == r->frame)
    return data(r_logical(r, false));
  if (callers->was_missing) return data(r_logical(r, callers->value.kind == VALUE_MISSING));
  return is_missing(r, promise->scope, passed);
}

static Value missing(Reader *r, const Call *call) {
  SEXP symbol = argument_symbol(call, 0);
  Value answer = symbol ? is_missing(r, r->scope, symbol) : data(r_nothing(r));
  return answer.node != r_nothing(r)
             ? answer
             : refuse(r, "`missing()` is asked of something other than an untouched argument");
}

static Value invisible(Reader *r, const Call *call) {
  if (call->arguments.count > 1) return refuse(r, "`invisible()` has several arguments");
  Value value = call->arguments.count ? force(r, argument(call, 0)) : read_constant(r, R_NilValue);
  r->visible = r_logical(r, false);
  return value;
}

// R evaluates the arguments when it replays the region.
static Value signal_condition(Reader *r, const Call *call) {
  build_bare(&r->b, OP_R_STOP, REP_R)->text =
      arena_format(r->arena, "`%s()` is called", call->function->name);
  return end_path(r);
}

static Value from_namespace(Reader *r, const Call *call) {
  SEXP package = argument_symbol(call, 0), name = argument_symbol(call, 1);
  if (!package || !name) return refuse(r, "`::` is not given two names");
  return identified_builtin(
      r, arena_keep(r->arena, CALL_PACKAGE("identify_export", package, name, r->source->frame)));
}

static Value nothing(Reader *r, const Call *call) {
  (void)call;
  return data(r_nothing(r));
}

// .unsupported(reason)
static Value unsupported(Reader *r, const Call *call) {
  return refuse(r, argument(call, 0).node->type->text);
}

// .only_in_loops(reason): for what R does better when there is just one of it to do.
static Value only_in_loops(Reader *r, const Call *call) {
  return r->loop || is_probing(r) || r->source->always_offloads ? nothing(r, call)
                                                                : unsupported(r, call);
}

// .function(f): match.fun(), from the point of view of the user's code.
static Value match_function(Reader *r, const Call *call) {
  Value value = force(r, argument(call, 0));
  if (value.kind == VALUE_FUNCTION) return value;
  Node *name = as_data(r, value);
  if (!is_const(name) || !name->type->text || !*name->type->text)
    return refuse(r, "the function to apply is not known beforehand");
  Scope *scope = r->scope;
  while (scope->is_vocabulary) scope = scope->caller;
  return get_function(r, scope, Rf_install(name->type->text));
}

static bool is_passed_on(Value value) {
  if (value.kind != VALUE_PROMISE) return false;
  return value.promise->dot ||
         (promised_symbol(value.promise) && dot_number(promised_symbol(value.promise)));
}

// .titles(...): whether each argument has a tag or is a variable, named by that tag or variable.
static Value titles(Reader *r, const Call *call) {
  Node *combined = build_bare(&r->b, OP_R_COMBINE, REP_R);
  for (int i = 0; i < call->arguments.count; i++) {
    if (!call->arguments.at[i].tag && is_passed_on(argument(call, i)))
      return refuse(r, "names may come from the arguments in `...`");
    SEXP title = call->arguments.at[i].tag ? call->arguments.at[i].tag : argument_symbol(call, i);
    add_arg(r->b.fn, combined, r_string(r, title ? symbol_text(title) : ""));
    add_arg(r->b.fn, combined, r_logical(r, title != NULL));
  }
  return data(combined);
}

// .pieces(x): how many arguments the c() that made x had, or 0. Types do not record lengths.
static Value pieces(Reader *r, const Call *call) {
  const Node *x = as_data(r, argument(call, 0));
  return data(r_integer(r, x->op == OP_R_COMBINE ? x->args.count / 2 : 0));
}

static Value is_function(Reader *r, const Call *call) {
  return data(r_logical(r, force(r, argument(call, 0)).kind == VALUE_FUNCTION));
}

// .probe(x): a value with the type, length and labels of x, whose effects are undone.
static Value probe(Reader *r, const Call *call) {
  int variable_count = r->variables.count;
  const Value *before = save_variables(r);
  Node *node = build_bare(&r->b, OP_R_PROBE, REP_R);
  Builder outside = r->b;
  r->b = build_in(&outside, node->blocks[0]);
  add_arg(outside.fn, node, as_data(r, argument(call, 0)));
  r->b = outside;
  for (int i = 0; i < variable_count; i++) r->variables.at[i]->value = before[i];
  return data(node);
}

// .provided(check, x): x, which R would evaluate only if `check` passes. That matters, and is
// checked, only if x has effects.
static Value provided(Reader *r, const Call *call) {
  Displacement displacement = {.outer = r->displacement,
                               .variable_count = r->variables.count,
                               .since = INT_MAX,
                               .proviso = argument(call, 0).promise};
  r->displacement = &displacement;
  Value value = force(r, argument(call, 1));
  r->displacement = displacement.outer;
  return value;
}

// .caught(x): x, under a handler that would not see what the host does on the region's behalf. So
// the host may neither warn for it, nor force a promise.
static Value caught(Reader *r, const Call *call) {
  r->handlers++;
  r->reading.expects_conditions = true;
  Value value = force(r, argument(call, 0));
  r->handlers--;
  return value;
}

static bool begins_with(const Node *string, const Node *start) {
  return !strncmp(string->type->text, start->type->text, strlen(start->type->text));
}

// match.arg(x), where x is a constant string or is left to its default.
static Value match_argument(Reader *r, const Call *call) {
  const char *reason = "`match.arg()` is not given a string that is known beforehand";
  SEXP symbol = argument_symbol(call, 0);
  const Variable *formal =
      symbol && call->arguments.count == 1 ? own_variable(r->scope, symbol) : NULL;
  if (!formal || formal->choices.kind == VALUE_MISSING) return refuse(r, reason);
  const Node *given = as_data(r, argument(call, 0)), *choices = as_data(r, formal->choices);
  r->visible = r_logical(r, true);
  if (choices->op != OP_R_STRINGS) return refuse(r, reason);
  if (given->op == OP_R_STRINGS && formal->was_missing && !formal->changed_at)
    return data(arg(choices, 0));
  Node *match = NULL;
  int count = 0;
  for (int i = 0; is_const(given) && given->type->text && i < choices->args.count; i++) {
    if (arg(choices, i) == given) return data(arg(choices, i));
    if (!*given->type->text || !begins_with(arg(choices, i), given)) continue;
    match = arg(choices, i);
    count++;
  }
  return count == 1 ? data(match) : refuse(r, reason);
}

static Value in_loop(Reader *r, const Call *call) {
  (void)call;
  return data(r_logical(r, r->loop || is_probing(r)));
}

// .unknown(): an element of a list that stands for one of R's, and cannot be read or handed back.
static Value unknown(Reader *r, const Call *call) {
  (void)call;
  return data(const_r(r->b.fn, type_opaque()));
}

static const Function intrinsics[] = {{.name = "*default*", .intrinsic = bind_default},
                                      {.name = "missing", .intrinsic = missing},
                                      {.name = "invisible", .intrinsic = invisible},
                                      {.name = "stop", .intrinsic = signal_condition},
                                      {.name = "warning", .intrinsic = signal_condition},
                                      {.name = "::", .intrinsic = from_namespace},
                                      {.name = ".nothing", .intrinsic = nothing},
                                      {.name = ".unsupported", .intrinsic = unsupported},
                                      {.name = ".only_in_loops", .intrinsic = only_in_loops},
                                      {.name = ".function", .intrinsic = match_function},
                                      {.name = ".fold", .intrinsic = fold_arguments},
                                      {.name = ".map", .intrinsic = map_arguments},
                                      {.name = ".map_fields", .intrinsic = map_fields},
                                      {.name = ".is_builtin", .intrinsic = is_builtin},
                                      {.name = ".is_written_out", .intrinsic = is_written_out},
                                      {.name = ".with_arguments", .intrinsic = with_arguments},
                                      {.name = ".split_arguments", .intrinsic = split_arguments},
                                      {.name = ".in_loop", .intrinsic = in_loop},
                                      {.name = ".unknown", .intrinsic = unknown},
                                      {.name = ".with_fields", .intrinsic = with_fields},
                                      {.name = "match.arg", .intrinsic = match_argument},
                                      {.name = ".caught", .intrinsic = caught},
                                      {.name = ".titles", .intrinsic = titles},
                                      {.name = ".pieces", .intrinsic = pieces},
                                      {.name = ".is_function", .intrinsic = is_function},
                                      {.name = ".uniform", .intrinsic = draw_uniform},
                                      {.name = ".draw", .intrinsic = draw_from_stream},
                                      {.name = ".as_function", .intrinsic = as_function},
                                      {.name = ".probe", .intrinsic = probe},
                                      {.name = ".provided", .intrinsic = provided}};

static bool find_primitive(Function *function, const char *name) {
  *function = (Function){.name = name, .intrinsic = primitive};
  for (function->op = 0; function->op < OP_COUNT; function->op++) {
    const OpInfo *info = &op_info[function->op];
    if (info->properties & PRIMITIVE && !strcmp(info->name + strlen("r"), name)) return true;
  }
  function->op = OP_R_MATH;
  for (; function->math < MATH_COUNT; function->math++)
    if (name[0] == '.' && !strcmp(math_names[function->math], name + 1)) return true;
  return false;
}

Value find_builtin(Reader *r, const char *name, bool allow_primitives) {
  if (name[0] == '.' && !allow_primitives) return REFUSE(r, "`%s()` cannot be compiled", name);
  for (int i = 0; i < COUNT_OF(intrinsics); i++)
    if (!strcmp(intrinsics[i].name, name))
      return (Value){VALUE_FUNCTION, .function = &intrinsics[i]};
  Function *function = NEW(r->arena, Function, 1);
  if (!find_primitive(function, name)) {
    SEXP definition = arena_keep(
        r->arena, CALL_PACKAGE("define_vocabulary", Rf_install(name), r->source->report));
    if (definition == R_NilValue) return REFUSE(r, "`%s()` cannot be compiled", name);
    *function = (Function){.name = name,
                           .code = member(definition, "code"),
                           .formals = member(definition, "formals"),
                           .scope = r->vocabulary,
                           .is_eager = Rf_asLogical(member(definition, "eager"))};
  }
  return (Value){VALUE_FUNCTION, .function = function};
}

Value identified_builtin(Reader *r, SEXP identity) {
  if (TYPEOF(identity) != SYMSXP)
    return REFUSE(r, "%s", Rf_translateCharUTF8(STRING_ELT(identity, 0)));
  add_absent_methods(r->arena, identity, r->source->frame, &r->reading.absent_methods);
  return find_builtin(r, symbol_text(identity), false);
}
