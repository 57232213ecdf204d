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

static const Function *find_method_of(const Reader *r, const char *class, const char *name,
                                      const char *suffix) {
  return builtin_named(r, Rf_install(arena_format(r->arena, ".%s_%s%s", class, name, suffix)));
}

// The methods for `[[` and `[[<-` end in 2.
static const Function *method_for(const Reader *r, const char *class, const Node *node) {
  const Function *own = find_method_of(r, class, operation_name(node->op, node->which),
                                       node->flags & FLAG_EXACT ? "2" : "");
  return own || !has(node, VECTORISED) ? own : find_method_of(r, class, "other", "");
}

static void add_operands(Reader *r, Call *call, const Node *node) {
  bool has_tags = node->op == OP_R_COMBINE;
  for (int i = has_tags; i < node->args.count; i += 1 + has_tags) {
    const char *tag = has_tags ? arg(node, i - 1)->type->text : "";
    add_argument(r, call, tag_for(tag), data(arg(node, i)));
  }
}

bool read_method(Func *fn, Node *node, const char *class, unsigned dispatched, Settler *settle) {
  const Source source = {.settle = settle, .report = R_NilValue, .always_offloads = true};
  SharedVariables superassigned = {0};
  Reader reader = {.arena = fn->arena,
                   .source = &source,
                   .reading = {.fn = fn},
                   .b = build_before(fn, node),
                   .superassigned = &superassigned,
                   .timed = &(TimedArguments){0},
                   .scope = &vocabulary_scope};
  const Function *method = method_for(&reader, class, node),
                 *dispatcher = find_method_of(&reader, class, "dispatch", "");
  if (!method) return false;
  make_common_constants(&reader);
  node->dispatched = dispatched;
  const Function operation = {.name = method->name,
                              .intrinsic = original_operation,
                              .op = node->op,
                              .math = node->which,
                              .model = node};
  Call call = {.function = dispatcher ? dispatcher : method};
  add_argument(&reader, &call, NULL, function_value(&operation));
  if (dispatcher) add_argument(&reader, &call, NULL, function_value(method));
  add_operands(&reader, &call, node);
  Node *result = as_data(&reader, call_function(&reader, &call));
  replace(node, result);
  return true;
}
