// Calls of the pure functions of R's (R/calls.R), which R evaluates for a compiled loop.
//
// Such a call is read if the vocabulary lacks the function. If it refuses the arguments instead,
// the region is read again with that call left to R.
#include "bytecode/effects.h"

bool is_pure_name(SEXP name) {
  static SEXP names;
  if (!names) R_PreserveObject(names = member(package_namespace(), "pure_functions"));
  return R_existsVarInFrame(names, name);
}

// Outside a loop the region can as well end there.
static bool may_call_r(const Reader *r) {
  return r->source && r->source->left_to_r && (is_in_loop(r) || r->is_in_for);
}

// What is learnt of a call's result must outlast the reading, and the numbers of nodes do not.
static int site_of(const Reader *r, SEXP function) {
  const uint64_t statement = address_key(r->reading.origins.at[r->b.origin].marker);
  return MAX_NODES + (int)((statement * 31 + address_key(function)) % (INT_MAX - MAX_NODES));
}

// R is sure to evaluate the first argument, and to do so before any other that matters here.
static Value call_into_r(Reader *r, const Call *call) {
  const char *name = call->function->name;
  if (!may_call_r(r)) return REFUSE(r, "`%s()` cannot be compiled", name);
  Nodes fields = {0};
  for (int i = 0; i < call->arguments.count; i++) {
    const Argument argument = call->arguments.at[i];
    Node *value = evaluate_argument(r, argument.value, i == 0 && !argument.tag);
    if (r->is_dead) return no_value(r);
    if (!value) return REFUSE(r, "`%s()` cannot be compiled with these arguments", name);
    PUSH(r->arena, fields, r_string(r, argument.tag ? symbol_text(argument.tag) : ""));
    PUSH(r->arena, fields, value);
  }
  Node *arguments = build_bare(&r->b, OP_R_LIST, REP_R);
  arguments->args = fields;
  Node *node = BUILD(&r->b, OP_R_EVALUATE, arguments);
  node->text = name;
  node->site = site_of(r, Rf_install(name));
  r->visible = r->truth;
  r->scope->looks_unshareable = true;
  return data(node);
}

const Function *pure_function(SEXP name, Arena *arena) {
  if (!is_pure_name(name)) return NULL;
  Function *function = NEW(arena, Function, 1);
  *function = (Function){.name = symbol_text(name), .intrinsic = call_into_r};
  return function;
}

SEXP attribute_nodes(Reader *r, SEXP call) {
  Attributions *all = &r->reading.attributions;
  SEXP before = all->count ? all->at[all->count - 1].call : NULL;
  if (call != before) PUSH(r->arena, *all, (Attribution){r->b.fn->node_count, call});
  return before;
}

Value inline_or_leave_to_r(Reader *r, const Call *call) {
  if (!call->code || !may_call_r(r) || !is_pure_name(Rf_install(call->function->name)))
    return inline_or_share(r, call);
  if (has_symbol(r->source->left_to_r, call->code)) return call_into_r(r, call);
  SEXP outer = attribute_nodes(r, call->code);
  Value result = inline_or_share(r, call);
  attribute_nodes(r, outer);
  return result;
}

static SEXP call_behind(const Reading *reading, const Node *node) {
  SEXP call = NULL;
  for (int i = 0; i < reading->attributions.count; i++)
    if (reading->attributions.at[i].first_node <= node->site)
      call = reading->attributions.at[i].call;
  return call;
}

// The vocabulary may leave out an element of a result, such as the vectors of eigen().
Node *build_field(Reader *r, Node *record, const char *name) {
  const Node *maker = resolve(record);
  while (maker->op == OP_R_VARIABLE) maker = arg(maker, 0);
  SEXP call = call_behind(&r->reading, maker), outer = call ? attribute_nodes(r, call) : NULL;
  Node *field = BUILD(&r->b, OP_R_FIELD, record, r_string(r, name));
  if (call) attribute_nodes(r, outer);
  return field;
}

bool leave_call_to_r(const Reading *reading, const Node *blocker, Symbols *left_to_r) {
  enum { MOST_READINGS = 6 };
  if (!blocker || left_to_r->count == MOST_READINGS) return false;
  SEXP call = call_behind(reading, blocker);
  return call && add_symbol(reading->fn->arena, left_to_r, call);
}
