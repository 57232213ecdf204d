// Reads the method that stands in for an operation, once inference has found that it needs one.
//
// A method is a function of its operands alone, so it is read with nothing else in scope. Where the
// vocabulary has a `.<class>_dispatch(.op, .method, ...)`, methods are called through that.
// `.<class>_other` serves for any vectorised operation that has no method of its own.
#include "bytecode/reader.h"

static Value original_operation(Reader *r, const Call *call) {
  Value value = primitive(r, call);
  if (r->is_dead) return value;
  const Node *model = call->function->model;
  value.node->flags = model->flags & FLAG_EXACT;
  value.node->site = model->site;
  value.node->dispatched = model->dispatched;
  return value;
}

// The methods for `[[` and `[[<-` end in 2.
static const char *method_name(Arena *arena, const char *class, const Node *node) {
  return arena_format(arena, ".%s_%s%s", class, operation_name(node->op, node->which),
                      node->flags & FLAG_EXACT ? "2" : "");
}

static bool is_defined(const char *name) {
  return CALL_PACKAGE("define_vocabulary", Rf_install(name), R_NilValue) != R_NilValue;
}

static void add_operands(Reader *r, Call *call, const Node *node) {
  bool has_tags = node->op == OP_R_COMBINE;
  for (int i = has_tags; i < node->args.count; i += 1 + has_tags) {
    const char *tag = has_tags ? arg(node, i - 1)->type->text : "";
    add_argument(r, call, tag_for(tag), data(arg(node, i)));
  }
}

bool read_method(Func *fn, Node *node, const char *class, unsigned dispatched) {
  const char *name = method_name(fn->arena, class, node),
             *dispatcher = arena_format(fn->arena, ".%s_dispatch", class);
  if (!is_defined(name) && has(node, VECTORISED))
    name = arena_format(fn->arena, ".%s_other", class);
  if (!is_defined(name)) return false;
  const Source source = {.report = R_NilValue, .always_offloads = true};
  SharedVariables superassigned = {0};
  Scope vocabulary = {.is_vocabulary = true};
  Reader reader = {.arena = fn->arena,
                   .source = &source,
                   .reading = {.fn = fn},
                   .b = build_before(fn, node),
                   .superassigned = &superassigned,
                   .scope = &vocabulary,
                   .vocabulary = &vocabulary};
  node->dispatched = dispatched;
  const Function operation = {.name = name,
                              .intrinsic = original_operation,
                              .op = node->op,
                              .math = node->which,
                              .model = node};
  Value method = find_builtin(&reader, name);
  Call call = {.function = method.function};
  add_argument(&reader, &call, NULL, function_value(&operation));
  if (is_defined(dispatcher)) {
    call.function = find_builtin(&reader, dispatcher).function;
    add_argument(&reader, &call, NULL, method);
  }
  add_operands(&reader, &call, node);
  Node *result = as_data(&reader, call_function(&reader, &call));
  replace(node, result);
  return true;
}
