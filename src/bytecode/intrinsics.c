// Intrinsics: the functions that the reader runs itself, because they need more than the values of
// their arguments. The table at the end has them all, with those that other files define.
#include <string.h>

#include "bytecode/reader.h"

static Value invisible(Reader *r, const Call *call) {
  if (call->arguments.count > 1) return refuse(r, "`invisible()` has several arguments");
  Value value = call->arguments.count ? force(r, argument(call, 0)) : read_constant(r, R_NilValue);
  r->visible = r_logical(r, false);
  return value;
}

// stop() and warning(). R evaluates the arguments when it replays the region.
static Value signal_condition(Reader *r, const Call *call) {
  build_bare(&r->b, OP_R_STOP, REP_R)->text =
      arena_format(r->arena, "`%s()` is called", call->function->name);
  return end_path(r);
}

static Value from_namespace(Reader *r, const Call *call) {
  SEXP package = argument_symbol(call, 0), name = argument_symbol(call, 1);
  if (!package || !name) return refuse(r, "`::` is not given two names");
  SEXP identity = arena_keep(r->arena, CALL_PACKAGE("identify_export", package, name));
  return identity == R_NilValue ? get_export(r, package, name) : identified_builtin(r, identity);
}

// .nothing(): stands in for a value that is never used.
static Value nothing(Reader *r, const Call *call) {
  (void)call;
  return no_value(r);
}

// .unsupported(reason): leaves to R whatever comes this way.
static Value unsupported(Reader *r, const Call *call) {
  return refuse(r, argument(call, 0).node->type->text);
}

// .only_in_loops(reason): for what R does better when there is just one of it to do. That is no
// reason to leave R a whole loop, as in `for (g in unique(x))`.
static Value only_in_loops(Reader *r, const Call *call) {
  return is_in_loop(r) || r->is_in_for || r->source->always_offloads ? nothing(r, call)
                                                                     : unsupported(r, call);
}

// .searching(): R would leave the loop that this is in at its first find (passes/early_exit.c).
static Value searching(Reader *r, const Call *call) {
  r->loop->node->flags |= FLAG_SEARCH;
  return nothing(r, call);
}

// .applies(): R would call a function in each iteration of the loop around this.
static Value applies(Reader *r, const Call *call) {
  if (r->loop) r->loop->node->flags |= FLAG_APPLIES;
  return nothing(r, call);
}

// .function(f): match.fun(), from the point of view of the user's code.
static Value match_function(Reader *r, const Call *call) {
  Value value = force(r, argument(call, 0));
  if (value.kind == VALUE_FUNCTION) return value;
  Node *name = as_data(r, value);
  if (!is_known_string(name) || !*fixed_text(*name->type))
    return refuse(r, "the function to apply is not known beforehand");
  Scope *scope = r->scope;
  while (scope->is_vocabulary) scope = scope->caller;
  return get_function(r, scope, Rf_install(name->type->text));
}

// .pieces(x): how many arguments the c() that made x had, or 0. Types do not record lengths.
static Value pieces(Reader *r, const Call *call) {
  const Node *x = as_data(r, argument(call, 0));
  return data(r_integer(r, x->op == OP_R_COMBINE ? x->args.count / 2 : 0));
}

// .is_function(x): functions have no type, since they exist only while reading.
static Value is_function(Reader *r, const Call *call) {
  return data(r_logical(r, force(r, argument(call, 0)).kind == VALUE_FUNCTION));
}

// .probe(x): a value with the type, length and labels of x, whose effects are undone.
static Value probe(Reader *r, const Call *call) {
  open_journal(r);
  Node *node = build_bare(&r->b, OP_R_PROBE, REP_R);
  Builder outside = r->b;
  r->b = build_in(&outside, node->blocks[0]);
  add_arg(outside.fn, node, as_data(r, argument(call, 0)));
  r->b = outside;
  close_journal(r);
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

// .caught(x, muffles): x, under a handler that would not see what the host does on the region's
// behalf. So the host may neither warn for it, nor force a promise.
static Value caught(Reader *r, const Call *call) {
  const bool was_muffled = r->is_muffled;
  r->is_muffled = call->arguments.count > 1 && as_data(r, argument(call, 1)) == r->truth;
  r->handlers++;
  r->reading.expects_conditions = true;
  Value value = force(r, argument(call, 0));
  r->handlers--;
  r->is_muffled = was_muffled;
  return value;
}

// .is_muffled(): whether nothing would come of a warning.
static Value is_muffled(Reader *r, const Call *call) {
  (void)call;
  r->effects += r->is_muffled && r->template; // so that the function around it is inlined instead
  return data(r_logical(r, r->is_muffled));
}

// .in_loop(): whether the call will be made many times over.
static Value in_loop(Reader *r, const Call *call) {
  (void)call;
  return data(r_logical(r, is_in_loop(r)));
}

// .column_name(x, j): the name that column j has or that R would give it, if the number is written
// in the code. Otherwise NULL. For methods, whose operands have types already.
static Value column_name(Reader *r, const Call *call) {
  const Node *x = as_data(r, argument(call, 0)), *j = as_data(r, argument(call, 1));
  while (x->op == OP_R_VARIABLE) x = arg(x, 0); // a new read has no type yet
  const Type table = *x->type;
  const bool is_number = is_const(j) && j->type->kinds & (KIND_INTEGER | KIND_DOUBLE);
  for (int at = 0; is_number && table.kinds & KIND_LIST && at <= table.field_count; at++) {
    if (j->type->value != at + 1) continue;
    if (at == table.field_count) return data(r_string(r, arena_format(r->arena, "V%d", at + 1)));
    if (type_field(table, table.fields[at].name) == at)
      return data(r_string(r, table.fields[at].name));
  }
  return read_constant(r, R_NilValue);
}

// .is_carried(x): whether x is what a variable held as this iteration of a loop began.
static Value is_carried(Reader *r, const Call *call) {
  const Node *x = as_data(r, argument(call, 0));
  while (x->op == OP_R_VARIABLE) x = arg(x, 0);
  return data(r_logical(r, x->op == OP_CARRY));
}

// .unknown(): an element of a list that stands for one of R's, and cannot be read or handed back.
static Value unknown(Reader *r, const Call *call) {
  (void)call;
  return data(const_r(r->b.fn, type_opaque()));
}

static const Function intrinsics[] = {
    // Base R's
    {.name = "invisible", .intrinsic = invisible},
    {.name = "stop", .intrinsic = signal_condition},
    {.name = "warning", .intrinsic = signal_condition},
    {.name = "::", .intrinsic = from_namespace},
    // The vocabulary's
    {.name = ".nothing", .intrinsic = nothing},
    {.name = ".unknown", .intrinsic = unknown},
    {.name = ".unsupported", .intrinsic = unsupported},
    {.name = ".applies", .intrinsic = applies},
    {.name = ".only_in_loops", .intrinsic = only_in_loops},
    {.name = ".searching", .intrinsic = searching},
    {.name = ".in_loop", .intrinsic = in_loop},
    {.name = ".is_carried", .intrinsic = is_carried},
    {.name = ".function", .intrinsic = match_function},
    {.name = ".is_function", .intrinsic = is_function},
    {.name = ".pieces", .intrinsic = pieces},
    {.name = ".probe", .intrinsic = probe},
    {.name = ".provided", .intrinsic = provided},
    {.name = ".caught", .intrinsic = caught},
    {.name = ".is_muffled", .intrinsic = is_muffled},
    // arguments.c
    {.name = "*default*", .intrinsic = bind_default},
    {.name = "missing", .intrinsic = ask_missing},
    {.name = "match.arg", .intrinsic = match_choice},
    {.name = ".titles", .intrinsic = titles},
    {.name = ".columns", .intrinsic = columns},
    {.name = ".column_name", .intrinsic = column_name},
    // functionals.c
    {.name = ".fold", .intrinsic = fold_arguments},
    {.name = ".map", .intrinsic = map_arguments},
    {.name = ".map_fields", .intrinsic = map_fields},
    {.name = ".is_builtin", .intrinsic = is_builtin},
    {.name = ".is_written_out", .intrinsic = is_written_out},
    {.name = ".with_arguments", .intrinsic = with_arguments},
    {.name = ".split_arguments", .intrinsic = split_arguments},
    {.name = ".as_function", .intrinsic = as_function},
    // generics.c
    {.name = "NextMethod", .intrinsic = next_method},
    // primitives.c
    {.name = "@", .intrinsic = get_slot},
    {.name = "attr", .intrinsic = get_attribute},
    // recursion.c
    {.name = "Recall", .intrinsic = recall},
    // with.c
    {.name = ".with_variables", .intrinsic = with_variables},
    // objects.c
    {.name = ".object", .intrinsic = make_object},
    {.name = ".has_member", .intrinsic = has_member},
    // formulas.c
    {.name = ".model_frame", .intrinsic = model_frame},
    {.name = ".evaluate_again", .intrinsic = evaluate_again},
    {.name = ".written_name", .intrinsic = written_name},
    {.name = ".is_direct", .intrinsic = is_direct},
    {.name = ".slow_in_r", .intrinsic = slow_in_r},
    // resamples.c
    {.name = ".source", .intrinsic = find_source},
    {.name = ".taken_from", .intrinsic = taken_from},
    // draws.c
    {.name = ".uniform", .intrinsic = draw_uniform},
    {.name = ".is_timed", .intrinsic = is_timed},
    {.name = ".draw", .intrinsic = draw_from_stream},
};

const Function *find_intrinsic(const char *name) {
  for (int i = 0; i < COUNT_OF(intrinsics); i++)
    if (!strcmp(intrinsics[i].name, name)) return &intrinsics[i];
  return NULL;
}
