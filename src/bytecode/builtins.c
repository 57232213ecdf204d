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

Scope vocabulary_scope = {.is_vocabulary = true};

static const Function no_function = {0};

static const Function *make_builtin(Arena *arena, SEXP symbol, bool uses_stream) {
  const char *name = symbol_text(symbol);
  if (find_intrinsic(name)) return find_intrinsic(name);
  Function *function = NEW(arena, Function, 1);
  *function = (Function){.name = name, .intrinsic = primitive};
  if (find_primitive(function, name)) return function;
  SEXP definition =
      arena_keep(arena, CALL_PACKAGE("define_vocabulary", symbol, Rf_ScalarLogical(uses_stream)));
  *function = (Function){.name = name,
                         .code = decode(arena, member(definition, "code")),
                         .formals = member(definition, "formals"),
                         .order = member(definition, "order"),
                         .scope = &vocabulary_scope,
                         .is_eager = Rf_asLogical(member(definition, "eager")),
                         .is_builtin = Rf_asLogical(member(definition, "builtin")),
                         .is_shared = Rf_asLogical(member(definition, "shared"))};
  return function->code ? function : &no_function;
}

// Each is unpacked and decoded once in a session.
const Function *builtin_named(const Reader *r, SEXP symbol) {
  static Arena *arena;
  static Map known[2];
  if (!arena) {
    Arena *fresh = arena_new();
    R_PreserveObject(fresh->owner);
    arena = fresh;
  }
  const bool uses_stream = r->frame && !r->source->may_draw; // a method has no frame
  const Function *function = map_get(&known[uses_stream], address_key(symbol));
  if (!function) {
    function = make_builtin(arena, symbol, uses_stream);
    map_put(arena, &known[uses_stream], address_key(symbol), (void *)function);
  }
  return function == &no_function ? NULL : function;
}

bool is_compiled_name(SEXP name) {
  static SEXP signatures;
  if (!signatures) R_PreserveObject(signatures = member(package_namespace(), "signatures"));
  return R_existsVarInFrame(signatures, name) || find_intrinsic(symbol_text(name));
}

Value find_builtin(Reader *r, SEXP symbol) {
  const Function *function = builtin_named(r, symbol);
  return function ? function_value(function)
                  : REFUSE(r, "`%s()` cannot be compiled", symbol_text(symbol));
}

Value identified_builtin(Reader *r, SEXP identity) {
  if (TYPEOF(identity) != SYMSXP)
    return REFUSE(r, "%s", Rf_translateCharUTF8(STRING_ELT(identity, 0)));
  const char *name = symbol_text(identity);
  // The vocabulary's own .mean() and .names() have nothing to do with any that R may have.
  if (name[0] == '.') return REFUSE(r, "`%s()` cannot be compiled", name);
  add_function(r->arena, &r->reading.dispatch, identity);
  const Function *pure = builtin_named(r, identity) ? NULL : pure_function(identity, r->arena);
  return pure ? function_value(pure) : find_builtin(r, identity);
}
