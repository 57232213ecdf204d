// Keeps to the order in which base R evaluates arguments, which shows if they draw or assign.
//
// A closure of R's evaluates an argument when its code first uses it: cor(x, y) starts with y. A
// definition in the vocabulary uses them in an order of its own, so it states R's, and a call from
// the user's code evaluates them in that order first.
#include "bytecode/reader.h"

// As w is in `function(x, w) weighted.mean(x, w)`, when that is not given one.
static bool passes_on_missing(Value value) {
  SEXP symbol = value.kind == VALUE_PROMISE ? promised_symbol(value.promise) : NULL;
  const Variable *passed = symbol ? own_variable(value.promise->scope, symbol) : NULL;
  return passed && passed->value.kind == VALUE_MISSING;
}

static void evaluate(Reader *r, Value value) {
  if (value.kind != VALUE_CALL) {
    if (!passes_on_missing(value)) force(r, value);
    return;
  }
  for (int i = 0; i < value.call->arguments.count; i++) evaluate(r, argument(value.call, i));
}

void evaluate_on_entry(Reader *r, const Scope *scope) {
  SEXP order = scope->call->function->order;
  for (int i = 0; i < LENGTH(order); i++) {
    const Variable *formal = own_variable(scope, VECTOR_ELT(order, i)); // `..1` is none
    evaluate(r, formal ? formal->value : argument(scope->call, 0));
  }
}

// In d[i, j] the methods for data frames evaluate j first, which shows if both are promises.
void evaluate_column_first(Reader *r, Value x, SEXP call) {
  if (x.kind != VALUE_DATA || !is_table(*x.node->type) || Rf_length(call) < 4) return;
  SEXP cell = Rf_nthcdr(call, 3), j = CAR(cell);
  bool is_variable = TYPEOF(j) == SYMSXP && j != R_MissingArg && j != R_DotsSymbol;
  if (is_variable && TAG(cell) == R_NilValue) get_variable(r, r->scope, j);
}

bool has_assigned_since(const Reader *r, int time) {
  for (int i = 0; i < r->variables.count; i++)
    if (r->variables.at[i]->changed_at > time) return true;
  return false;
}

// Subscripts are read from left to right, but the methods for data frames have another order.
void check_subscript_order(Reader *r, Value x, const Call *subscripts) {
  int computed = 0, drawing = 0, drew_at = x.drew_at;
  for (int i = 0; i < subscripts->arguments.count; i++) {
    Value subscript = argument(subscripts, i);
    if (subscript.kind != VALUE_DATA || subscript.pushed_at < x.pushed_at) continue;
    computed += !is_const(subscript.node) && !is_known_string(subscript.node);
    drawing += subscript.drew_at > drew_at;
    drew_at = subscript.drew_at;
  }
  if (drawing < 2 && (computed < 2 || !has_assigned_since(r, x.pushed_at))) return;
  Node *is_table = BUILD(&r->b, OP_R_IS_TABLE, as_data(r, x));
  BUILD(&r->b, OP_R_ASSUME, BUILD(&r->b, OP_R_NOT, is_table),
        r_string(r, "the subscripts of a data frame draw or assign"));
}
