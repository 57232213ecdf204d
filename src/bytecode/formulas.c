// Model formulas. One is never a value: a function of the vocabulary is given its promise, and
// R/formulas.R writes the code that evaluates its variables, which is read in the formula's scope.
#include "bytecode/reader.h"

static SEXP written_for(Value value) {
  const bool has_code = value.kind == VALUE_PROMISE && value.promise->code;
  return has_code ? VECTOR_ELT(value.promise->code->constants, 0) : R_NilValue;
}

// Follows an argument that is passed on, as far as it is still a promise.
static Value as_first_written(Value value) {
  SEXP symbol = written_for(value);
  if (TYPEOF(symbol) != SYMSXP) return value;
  for (const Scope *scope = value.promise->scope; scope->parent; scope = scope->parent) {
    const Variable *variable = own_variable(scope, symbol);
    if (!variable) continue;
    const bool is_passed_on = variable->value.kind == VALUE_PROMISE && !variable->was_missing;
    return is_passed_on ? as_first_written(variable->value) : value;
  }
  return value;
}

// The root of the scope, unless a variable on the way there has this name.
static Scope *root_for(Scope *scope, SEXP symbol) {
  while (scope->parent && !own_variable(scope, symbol)) scope = scope->parent;
  return scope->parent || own_variable(scope, symbol) ? NULL : scope;
}

static Formula formula_of(Reader *r, Value value) {
  value = as_first_written(value);
  SEXP code = written_for(value);
  if (TYPEOF(code) == LANGSXP && CAR(code) == Rf_install("~") && !Rf_isObject(code))
    return (Formula){code, root_for(value.promise->scope, CAR(code)) ? value.promise->scope : NULL};
  const Scope *root = TYPEOF(code) == SYMSXP ? root_for(value.promise->scope, code) : NULL;
  return root && !root->is_vocabulary ? get_input_formula(r, root, code) : (Formula){0};
}

const Call *dispatch_on_formula(Reader *r, const Call *call) {
  if (r->scope->is_vocabulary || !call->arguments.count) return call;
  SEXP tag = call->arguments.at[0].tag,
       name = Rf_install(arena_format(r->arena, ".formula_%s", call->function->name));
  const Function *method = !tag || tag == Rf_install("formula") ? builtin_named(r, name) : NULL;
  if (!method || !formula_of(r, argument(call, 0)).scope) return call;
  Call *redirected = NEW(r->arena, Call, 1);
  *redirected = *call;
  redirected->function = method;
  return redirected;
}

// What the caller gave for the formal that the argument names.
static Value given_for(const Reader *r, const Call *call, int i) {
  SEXP symbol = argument_symbol(call, i);
  const Scope *scope = r->scope;
  while (!own_variable(scope, symbol)) scope = scope->parent;
  return own_variable(scope, symbol)->value;
}

// Those of an input, or of some of its rows. Other types are not known while reading.
static SEXP column_names(Reader *r, const Node *table) {
  while (table->op == OP_R_VARIABLE || (takes_rows(table) && table->args.count == 4))
    table = arg(table, 0);
  if (table->op != OP_INPUT || !is_table(*table->type)) return R_NilValue;
  SEXP names = arena_keep(r->scratch, Rf_allocVector(STRSXP, table->type->field_count));
  for (int i = 0; i < table->type->field_count; i++)
    SET_STRING_ELT(names, i, Rf_mkCharCE(table->type->fields[i].name, CE_UTF8));
  return names;
}

// The code of an argument such as `weights`, which R evaluates among the formula's variables.
static SEXP extra_code(Reader *r, Value given) {
  const bool is_none = given.kind == VALUE_MISSING ||
                       (given.kind == VALUE_DATA && given.node == r_kind(r, KIND_NULL));
  if (!is_none && written_for(given) == R_NilValue) refuse(r, "weights or offsets are not code");
  return written_for(given);
}

// The first formal is for the data, and the others are the vocabulary's functions of their names.
static Value call_definition(Reader *r, SEXP definition, Scope *scope, Node *table) {
  check_syntax(r, root_of(scope), definition);
  SEXP formals = member(definition, "formals");
  Value closure = new_closure(r, "~", decode(r->arena, member(definition, "code")), formals, scope);
  if (r->is_dead) return closure;
  Call *call = NEW(r->arena, Call, 1);
  call->function = closure.function;
  add_argument(r, call, NULL, data(table));
  for (SEXP formal = CDR(formals); formal != R_NilValue; formal = CDR(formal))
    add_argument(r, call, NULL, find_builtin(r, TAG(formal)));
  const Scope *made;
  return inline_call(r, call, &made);
}

// .model_frame(purpose, formula, data, model_data, weights, offset): see define_formula(). A dot in
// the formula stands for the columns of `model_data`. The formula and the last two name formals.
Value model_frame(Reader *r, const Call *call) {
  Value given = given_for(r, call, 1);
  const Formula formula = formula_of(r, given);
  if (!formula.scope) {
    force(r, given);
    return refuse(r, "a formula is not known beforehand");
  }
  Node *table = as_data(r, argument(call, 2));
  SEXP purpose = arena_keep(r->scratch, utf8_string(argument(call, 0).node->type->text)),
       columns = column_names(r, as_data(r, argument(call, 3))), extras[2];
  for (int i = 0; i < COUNT_OF(extras); i++)
    extras[i] =
        4 + i < call->arguments.count ? extra_code(r, given_for(r, call, 4 + i)) : R_NilValue;
  if (r->is_dead) return no_value(r);
  SEXP definition = arena_keep(r->arena, CALL_PACKAGE("define_formula", r->source->report, purpose,
                                                      formula.code, columns, extras[0], extras[1]));
  if (Rf_isString(definition)) return identified_builtin(r, definition);
  return call_definition(r, definition, formula.scope, table);
}

// .evaluate_again(x), of a formal: what R does when it evaluates both the argument and its code.
Value evaluate_again(Reader *r, const Call *call) {
  const Value given = given_for(r, call, 0);
  if (TYPEOF(written_for(given)) != LANGSXP) return no_value(r);
  return activate(r, given.promise->code, given.promise->scope, NULL);
}

// .written_name(x), of a formal: the variable that the caller wrote for it, or "".
Value written_name(Reader *r, const Call *call) {
  SEXP code = written_for(given_for(r, call, 0));
  return data(r_string(r, TYPEOF(code) == SYMSXP ? symbol_text(code) : ""));
}

// .is_direct(...), of formals: whether each was written in this call, and did not come from the
// caller's `...`. R's functions that evaluate their own call again would see only `..1`.
Value is_direct(Reader *r, const Call *call) {
  bool is_each = true;
  for (int i = 0; i < call->arguments.count; i++) {
    const Value given = given_for(r, call, i);
    is_each &= given.kind != VALUE_PROMISE || given.promise->scope == r->scope ||
               (given.promise->code && given.promise->scope == r->scope->caller);
  }
  return data(r_logical(r, is_each));
}

// .slow_in_r(check): each time that it is made, R would build a model frame or take as long.
Value slow_in_r(Reader *r, const Call *call) {
  Node *check = as_data(r, argument(call, 0));
  if (check->op == OP_R_ASSUME) check->flags |= FLAG_MODEL;
  return no_value(r);
}
