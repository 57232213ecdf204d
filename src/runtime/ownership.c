// Finds whether a variable is all that refers to its value.
//
// A count of references does not tell all: R's stack may hold the value, as in `x + f()` where `f`
// assigns to `x`, or an assignment to it may be under way. So R is asked. It evaluates
// `attr(x[[i]], "none") <- NULL`, which changes nothing, and either it makes a copy or it does not.
#include "runtime/ownership.h"

// The way from a variable to a value: `x`, or `x[[i]]`, and so on.
typedef struct Path {
  const struct Path *list; // or NULL
  int field;               // of that list; otherwise the variable's place among the lookups
  SEXP value;
} Path;

static int lookup_of(const Path *path) { return path->list ? lookup_of(path->list) : path->field; }

static SEXP symbol_of(const Run *run, const Path *path) {
  return run->region->reading.lookups.at[lookup_of(path)].symbol;
}

static SEXP code_of_path(const Run *run, const Path *path) {
  if (!path->list) return symbol_of(run, path);
  SEXP list = PROTECT(code_of_path(run, path->list));
  SEXP code = Rf_lang3(R_Bracket2Symbol, list, PROTECT(Rf_ScalarInteger(path->field + 1)));
  UNPROTECT(2);
  return code;
}

static bool seems_unshared(const Path *path) {
  return !path || (!MAYBE_SHARED(path->value) && !ALTREP(path->value) &&
                   !Rf_isObject(path->value) && seems_unshared(path->list));
}

static bool is_base(const char *name, SEXP environment) {
  SEXP symbol = Rf_install(name);
  return Rf_findFun(symbol, environment) == Rf_findFun(symbol, R_BaseEnv);
}

// Assigning to an argument would change what substitute() says of it. `*tmp*` belongs to an
// assignment that is under way.
static bool can_ask(SEXP symbol, SEXP environment) {
  Binding binding = peek_binding(environment, symbol);
  return binding.state == BINDING_VALUE && !binding.was_promised &&
         !R_existsVarInFrame(environment, Rf_install("*tmp*")) &&
         !R_EnvironmentIsLocked(environment) && !R_BindingIsLocked(symbol, environment) &&
         is_base("attr<-", environment) && is_base("[[", environment) &&
         is_base("[[<-", environment);
}

static bool is_owned(const Run *run, const Path *path) {
  SEXP environment = run->found[lookup_of(path)].environment;
  if (!seems_unshared(path) || !can_ask(symbol_of(run, path), environment)) return false;
  SEXP place = PROTECT(code_of_path(run, path));
  SEXP target = PROTECT(Rf_lang3(Rf_install("attr"), place, PROTECT(Rf_mkString("*none*"))));
  SEXP assign = Rf_findFun(Rf_install("<-"), R_BaseEnv);
  Rf_eval(PROTECT(Rf_lang3(assign, target, R_NilValue)), environment);
  bool is_same = Rf_eval(place, environment) == path->value;
  UNPROTECT(4);
  return is_same;
}

// A shorter vector is copied in less time than it takes to ask.
static bool is_long(const Run *run, SEXP vector) {
  return Rf_isVectorAtomic(vector) &&
         XLENGTH(vector) > block_size(run->region->reading.fn, 2048, 4);
}

static const Path *path_to(const Run *run, const Node *object) {
  Path *path = NEW(run->arena, Path, 1);
  path->value = slot_of(run, object)->object;
  if (object->op == OP_ELEMENT) path->list = path_to(run, arg(object, 0));
  path->field = path->list ? (int)arg(object, 1)->value.integer : object->which;
  return path;
}

// An element of a list may be an input of its own (bytecode/fields.c).
static bool has_other_input(const Run *run, const Path *path) {
  int count = 0;
  const Nodes *inputs = &run->region->inputs;
  for (int i = 0; i < inputs->count; i++)
    count += run->found[inputs->at[i]->which].value == path->value;
  return path->list ? count > 0 || has_other_input(run, path->list) : count > 1;
}

bool owns_vector(const Run *run, const Node *object) {
  const Path *path = path_to(run, object);
  return is_long(run, path->value) && !has_other_input(run, path) && is_owned(run, path);
}

static bool holds_long_vector(const Run *run, SEXP value, Type type) {
  for (int i = 0; type.kinds == KIND_LIST && i < type.field_count - is_instance(type); i++)
    if (holds_long_vector(run, VECTOR_ELT(value, i), type.fields[i].type)) return true;
  return is_long(run, value);
}

static void add_owned_lists(const Run *run, const Path *path, Type type, Objects *lists) {
  if (type.kinds != KIND_LIST || !holds_long_vector(run, path->value, type) || !is_owned(run, path))
    return;
  PUSH(run->arena, *lists, path->value);
  for (int i = 0; i < type.field_count; i++)
    add_owned_lists(run, &(Path){path, i, VECTOR_ELT(path->value, i)}, type.fields[i].type, lists);
}

Objects find_owned_lists(const Run *run) {
  const Lookups *lookups = &run->region->reading.lookups;
  Objects lists = {0};
  for (int i = 0; i < lookups->count; i++)
    if (lookups->at[i].is_replaced)
      add_owned_lists(run, &(Path){NULL, i, run->found[i].value}, lookups->at[i].type, &lists);
  return lists;
}

void empty_dead_lists(Objects lists) {
  for (int i = 0; i < lists.count; i++)
    for (int k = 0; NO_REFERENCES(lists.at[i]) && k < LENGTH(lists.at[i]); k++)
      SET_VECTOR_ELT(lists.at[i], k, R_NilValue);
}
