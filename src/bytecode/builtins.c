// What a name of base R's, or of the vocabulary's own, means to the reader: an intrinsic, a
// primitive, which is one IR operation, or else a definition in inst/vocabulary.
#include <string.h>

#include "bytecode/reader.h"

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
  if (r->is_dead) return no_value(r);
  Node *node = build_bare(&r->b, op, REP_R);
  node->args = operands;
  node->which = op == OP_R_MATH ? (int)call->function->math : 0;
  r->visible = r_logical(r, true);
  return data(node);
}

const char *operation_name(Op op, Math math) {
  return op == OP_R_MATH ? math_names[math] : op_info[op].name + strlen("r.");
}

// Sets `op`, and `math` for r.math.
static bool find_primitive(Function *function, const char *name) {
  if (*name++ != '.') return false;
  for (function->op = 0; function->op < OP_COUNT; function->op++)
    if (op_info[function->op].properties & PRIMITIVE &&
        !strcmp(operation_name(function->op, 0), name))
      return true;
  function->op = OP_R_MATH;
  for (; function->math < MATH_COUNT; function->math++)
    if (!strcmp(math_names[function->math], name)) return true;
  return false;
}

Value find_builtin(Reader *r, const char *name) {
  const Function *intrinsic = find_intrinsic(name);
  if (intrinsic) return function_value(intrinsic);
  Function *function = NEW(r->arena, Function, 1);
  *function = (Function){.name = name, .intrinsic = primitive};
  if (find_primitive(function, name)) return function_value(function);
  SEXP definition =
      arena_keep(r->arena, CALL_PACKAGE("define_vocabulary", Rf_install(name), r->source->report));
  if (definition == R_NilValue) return REFUSE(r, "`%s()` cannot be compiled", name);
  *function = (Function){.name = name,
                         .code = member(definition, "code"),
                         .formals = member(definition, "formals"),
                         .order = member(definition, "order"),
                         .scope = r->vocabulary,
                         .is_eager = Rf_asLogical(member(definition, "eager")),
                         .is_builtin = Rf_asLogical(member(definition, "builtin"))};
  return function_value(function);
}

Value identified_builtin(Reader *r, SEXP identity) {
  if (TYPEOF(identity) != SYMSXP)
    return REFUSE(r, "%s", Rf_translateCharUTF8(STRING_ELT(identity, 0)));
  const char *name = symbol_text(identity);
  // The vocabulary's own .mean() and .names() have nothing to do with any that R may have.
  if (name[0] == '.') return REFUSE(r, "`%s()` cannot be compiled", name);
  add_function(r->arena, &r->reading.dispatch, identity);
  return find_builtin(r, name);
}
