// Reads a call of an S3 generic as a call of the user's method.
//
// The classes of an input are known, and guards check them. Any other object must turn out to have
// none. Its type is not known yet, so there is an arm for each implicit class that has a method.
#include <string.h>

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

int lookup_of(const Reader *r, Value value) {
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
  if (has_classes && Rf_isS4(r->found.at[at].value))
    refuse(r, "an S3 generic is given an S4 object");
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
  if (r->is_dead) return no_value(r);
  const Function *generic = d.call->function;
  return generic->intrinsic == call_generic
             ? REFUSE(r, "`%s()` has no method to call", generic->name)
             : generic->intrinsic(r, d.call);
}

Value dispatch_on(Reader *r, const Call *call, Value object, bool is_indirect) {
  Dispatching d = {call, object, r->scope, .is_indirect = is_indirect || r->scope->is_vocabulary};
  while (d.caller->is_vocabulary) d.caller = d.caller->caller;
  d.classes = classes_of(r, object);
  r->scope->looks_unshareable = true;
  return dispatch(r, d);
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
  const Value object = object_of(r, call);
  return r->is_dead ? no_value(r) : dispatch_on(r, kept, object, false);
}

// As `predict <- function(object, ...) UseMethod("predict")` does.
static bool only_dispatches(SEXP function) {
  SEXP code = TYPEOF(function) == CLOSXP ? R_ClosureExpr(function) : R_NilValue;
  return TYPEOF(code) == LANGSXP && CAR(code) == Rf_install("UseMethod") && Rf_length(code) == 2 &&
         Rf_isString(CADR(code)) && TAG(R_ClosureFormals(function)) != R_DotsSymbol;
}

static bool has_users_method(Reader *r, SEXP generic, SEXP name, Value object) {
  const int at = object.kind == VALUE_DATA ? lookup_of(r, object) : -1;
  if (at < 0 || !Rf_isObject(r->found.at[at].value)) return false;
  const Type type = r->reading.lookups.at[at].type;
  if (!is_instance(type) && type.kinds != KIND_OPAQUE) return false;
  SEXP classes = Rf_getAttrib(r->found.at[at].value, R_ClassSymbol),
       method = foresee_method(name, classes, r->source->frame, R_ClosureEnv(generic)).function;
  return method && TYPEOF(method) == CLOSXP &&
         !is_own_namespace(top_environment(R_ClosureEnv(method)));
}

const Function *generic_behind(Reader *r, const Call *call) {
  const bool may_be = !r->scope->is_vocabulary && argument_symbol(call, 0);
  const int at = may_be ? lookup_of(r, function_value(call->function)) : -1;
  SEXP own = at >= 0 ? r->found.at[at].value : R_NilValue;
  if (!only_dispatches(own)) return NULL;
  SEXP name = Rf_installTrChar(STRING_ELT(CADR(R_ClosureExpr(own)), 0));
  Function *generic = NEW(r->arena, Function, 1);
  *generic = (Function){.name = symbol_text(name),
                        .intrinsic = call_generic,
                        .formals = R_ClosureFormals(own),
                        .dispatched = TAG(R_ClosureFormals(own)),
                        .scope = NEW(r->arena, Scope, 1)};
  generic->scope->from = at;
  Call asked = *call;
  asked.function = generic;
  const Call *matched = match_call(r, &asked);
  const bool is_first = matched && is_same(argument(matched, 0), argument(call, 0)) &&
                        matched->arguments.at[0].tag == generic->dispatched;
  return is_first && has_users_method(r, own, name, force(r, argument(call, 0))) ? generic : NULL;
}

// As `NextMethod("[")` does.
static bool names_only(Reader *r, const Call *call, const Function *generic) {
  if (call->arguments.count != 1 || call->arguments.at[0].tag) return !call->arguments.count;
  const Node *name = as_data(r, argument(call, 0));
  return is_const(name) && name->type->text && !strcmp(name->type->text, generic->name);
}

// The next method is given the same promises.
Value next_method(Reader *r, const Call *call) {
  const Call *current = r->scope->call;
  if (!current || !current->dispatching ||
      !names_only(r, call, current->dispatching->call->function))
    return refuse(r, "`NextMethod()` is given arguments, or its generic was called by R");
  for (SEXP formal = current->function->formals; formal != R_NilValue; formal = CDR(formal))
    if (own_variable(r->scope, TAG(formal))->changed_at)
      return refuse(r, "a method assigns its argument before `NextMethod()`");
  return dispatch(r, *current->dispatching);
}
