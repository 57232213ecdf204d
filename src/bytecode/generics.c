// Reads a call of one of the user's S3 generics as a call of its method.
//
// The classes of an input are known, and guards check them. Any other object must turn out to have
// none. Its type is not known yet, so there is an arm for each implicit class that has a method.
#include "bytecode/reader.h"
#include "bytecode/s3.h"

typedef struct {
  const char *name;
  const char *test; // the function that says whether an object has it, or NULL if that is known
} Class;

static const Class implicit_classes[] = {{"matrix", "is.matrix"},   {"array", "is.array"},
                                         {"logical", "is.logical"}, {"integer", "is.integer"},
                                         {"double", "is.double"},   {"numeric", "is.numeric"},
                                         {"complex", "is.complex"}, {"character", "is.character"},
                                         {"list", "is.list"},       {"NULL", "is.null"},
                                         {"default", NULL},         {NULL, NULL}},
                   function_classes[] = {{"function", NULL}, {"default", NULL}, {NULL, NULL}};

struct Dispatching {
  const Call *call; // of the generic
  Value object;
  Scope *caller;        // the user's code that it is called from,
  bool is_indirect;     // by way of one of R's functions, such as sapply()
  const Class *classes; // that are still to be tried
};

void pin_classes(Reader *r, int at) {
  resolve_name(r, (Lookup){.mode = LOOKUP_CLASSES, .from = at, .symbol = R_ClassSymbol});
}

// The lookup that found the value, or -1.
static int lookup_of(const Reader *r, Value value) {
  if (value.kind == VALUE_DATA) {
    const Node *node = resolve(value.node);
    return node->op == OP_INPUT && node->type->kinds != KIND_UNSET ? node->which : -1;
  }
  for (int at = 0; at < r->found.count; at++)
    if (map_get(&r->helpers, (uint64_t)at) == value.function) return at;
  return -1;
}

static const Class *own_classes(Reader *r, SEXP object) {
  SEXP names = Rf_getAttrib(object, R_ClassSymbol);
  Class *classes = NEW(r->arena, Class, LENGTH(names) + 2);
  for (int i = 0; i < LENGTH(names); i++)
    classes[i].name = arena_format(r->arena, "%s", Rf_translateChar(STRING_ELT(names, i)));
  classes[LENGTH(names)].name = "default";
  return classes;
}

static const Class *classes_of(Reader *r, Value object) {
  const int at = lookup_of(r, object);
  const bool has_classes = at >= 0 && Rf_isObject(r->found.at[at].value);
  if (has_classes || (at >= 0 && object.kind == VALUE_FUNCTION)) pin_classes(r, at);
  if (has_classes) return own_classes(r, r->found.at[at].value);
  if (object.kind == VALUE_FUNCTION) return function_classes;
  call_with(r, builtin_named(r, Rf_install(".check_no_class")), object);
  return implicit_classes;
}

static bool is_local(const Scope *scope, SEXP symbol) {
  return scope && (own_variable(scope, symbol) || is_local(scope->parent, symbol));
}

// Missing if there is none.
static Value method_for(Reader *r, const Dispatching *d, const char *class) {
  const Function *generic = d->call->function;
  SEXP name = Rf_install(arena_format(r->arena, "%s.%s", generic->name, class));
  const int visible = resolve_name(
                r, (Lookup){LOOKUP_FUNCTION, root_of(d->caller)->from, .symbol = name}),
            registered = resolve_name(r, (Lookup){LOOKUP_REGISTERED, generic->scope->from, name,
                                                  .package = Rf_install(generic->name)});
  const Found *found = r->found.at, *method = sure_method(&found[visible], &found[registered]);
  const bool is_out_of_sight = d->is_indirect && method == &found[visible] &&
                               method->state == FOUND_VALUE && method->environment != R_GlobalEnv;
  if (!method || is_out_of_sight || is_local(d->caller, name))
    return REFUSE(r, "it is not certain which `%s()` R would find", symbol_text(name));
  if (method->state == FOUND_NOTHING) return (Value){.kind = VALUE_MISSING};
  return found_function(r, (int)(method - found));
}

static Value call_method(Reader *r, const Function *method, Dispatching rest) {
  Dispatching *kept = NEW(r->arena, Dispatching, 1);
  Call *call = NEW(r->arena, Call, 1);
  *kept = rest;
  *call = *rest.call;
  call->code = NULL; // R's has the method's name, so only R can warn
  call->function = method;
  call->dispatching = kept;
  const Value result = call_function(r, call);
  call->is_over = result.kind == VALUE_DATA;
  return result;
}

static Value dispatch(Reader *r, Dispatching d);

static Value call_if(Reader *r, const char *test, const Function *method, Dispatching rest) {
  Node *has_class = as_data(r, call_with(r, builtin_named(r, Rf_install(test)), rest.object));
  CallFork either = begin_first_call(r, has_class);
  begin_second_call(r, &either, call_method(r, method, rest));
  return end_calls(r, &either, dispatch(r, rest));
}

static Value dispatch(Reader *r, Dispatching d) {
  while (d.classes->name && !r->is_dead) {
    const Class class = *d.classes++;
    const Value method = method_for(r, &d, class.name);
    if (method.kind != VALUE_FUNCTION) continue;
    return class.test ? call_if(r, class.test, method.function, d)
                      : call_method(r, method.function, d);
  }
  return r->is_dead ? no_value(r)
                    : REFUSE(r, "`%s()` has no method to call", d.call->function->name);
}

static Value object_of(Reader *r, const Call *call) {
  const Call *matched = match_call(r, call);
  for (int i = 0; matched && i < matched->arguments.count; i++)
    if (matched->arguments.at[i].tag == call->function->dispatched)
      return force(r, argument(matched, i));
  return REFUSE(r, "`%s()` is not given the arguments that it takes", call->function->name);
}

Value call_generic(Reader *r, const Call *call) {
  Call *kept = NEW(r->arena, Call, 1);
  *kept = *call;
  Dispatching d = {kept, object_of(r, call), r->scope, .is_indirect = r->scope->is_vocabulary};
  if (r->is_dead) return no_value(r);
  while (d.caller->is_vocabulary) d.caller = d.caller->caller;
  d.classes = classes_of(r, d.object);
  r->scope->looks_unshareable = true;
  return dispatch(r, d);
}

// The next method is given the same promises.
Value next_method(Reader *r, const Call *call) {
  const Call *current = r->scope->call;
  if (!current || !current->dispatching || call->arguments.count)
    return refuse(r, "`NextMethod()` is given arguments, or its generic was called by R");
  for (SEXP formal = current->function->formals; formal != R_NilValue; formal = CDR(formal))
    if (own_variable(r->scope, TAG(formal))->changed_at)
      return refuse(r, "a method assigns its argument before `NextMethod()`");
  return dispatch(r, *current->dispatching);
}
