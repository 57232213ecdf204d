// Names that the region finds in R's environments.
//
// A promise that R is certain to force here is forced now. One that it may not reach stays
// pending: its input has no value, and reading it traps, upon which the runtime forces it.
#include "bytecode/describe.h"
#include "bytecode/reader.h"

Node *new_entry(Reader *r) {
  Builder top = {r->b.fn, &r->b.fn->body, r->b.fn->body.first, 0, 0};
  Node *input = build_bare(&top, OP_INPUT, REP_R);
  *input->type = type_of(KIND_UNSET, 0);
  return input;
}

Node *checked_variable(Reader *r, Node *value, SEXP symbol) {
  Node *checked = BUILD(&r->b, OP_R_VARIABLE, value);
  checked->name = symbol_text(symbol);
  return checked;
}

static int find_lookup(const Reader *r, const Lookup *wanted) {
  for (int i = 0; i < r->reading.lookups.count; i++) {
    const Lookup *known = &r->reading.lookups.at[i];
    if (known->symbol == wanted->symbol && known->from == wanted->from &&
        known->mode == wanted->mode && known->package == wanted->package)
      return i;
  }
  return -1;
}

// None, unless R is certain to get here.
static Forcing forcing_here(const Reader *r) {
  bool is_certain = !r->b.block->owner && !r->displacement && !r->handlers;
  return is_certain ? r->may_force : FORCES_NONE;
}

static bool is_inlined(SEXP value, SEXP symbol) {
  return TYPEOF(value) == CLOSXP && CALL_PACKAGE("identify_builtin", value, symbol) == R_NilValue;
}

// The type of an odd array does not say which classes it has.
static void note_classes(Reader *r, int at) {
  SEXP value = r->found.at[at].value, classes = Rf_getAttrib(value, R_ClassSymbol);
  if (r->reading.lookups.at[at].seal) pin_classes(r, at);
  if (r->reading.lookups.at[at].seal || !Rf_isArray(value) ||
      !(Rf_isObject(value) || r->reading.lookups.at[at].type.kinds == KIND_ODD))
    return;
  pin_classes(r, at);
  for (int i = 0; i < Rf_length(classes); i++)
    if (LENGTH(STRING_ELT(classes, i)))
      add_class(r->arena, &r->reading.dispatch, Rf_installTrChar(STRING_ELT(classes, i)));
}

int resolve_name(Reader *r, Lookup lookup) {
  int at = find_lookup(r, &lookup);
  if (at >= 0) return at;
  SEXP frame = r->source->frame;
  lookup.forces = forcing_here(r);
  lookup.targets = r->reading.targets;
  Found found = look_up(&lookup, frame, r->found.at);
  arena_keep(r->scratch, found.value);
  if (found.state == FOUND_VALUE && is_inlined(found.value, lookup.symbol))
    expect_code(r->arena, &lookup, found, frame);
  else
    expect(r->arena, &lookup, found, frame);
  add_held_classes(r->arena, &r->reading.dispatch, lookup.type);
  r->b.fn->has_long_vectors |= lookup.is_long;
  PUSH(r->arena, r->reading.lookups, lookup);
  PUSH(r->arena, r->found, found);
  PUSH(r->arena, r->inputs, NULL);
  at = r->found.count - 1;
  note_classes(r, at);
  return at;
}

// What else the name holds is looked up, so that the guard checks it on later calls too.
static bool may_lead_to_region(Reader *r, SEXP symbol) {
  const Variable *variable = own_variable(r->frame, symbol);
  if (variable && variable->changed_at) return true;
  if (!R_existsVarInFrame(r->source->frame, symbol)) return false;
  int at = resolve_name(r, (Lookup){.from = FROM_FRAME, .symbol = symbol});
  return r->found.at[at].is_default || Rf_isFunction(r->found.at[at].value);
}

// Whether an expression might notice the variables that the region assigns.
static bool may_see_region(Reader *r, SEXP expression) {
  if (TYPEOF(expression) == SYMSXP)
    return expression != R_MissingArg && may_lead_to_region(r, expression);
  for (; TYPEOF(expression) == LANGSXP || TYPEOF(expression) == LISTSXP;
       expression = CDR(expression))
    if (may_see_region(r, CAR(expression))) return true;
  return false;
}

// A pending promise must be forced before the region does anything, so it starts a region.
static void admit_pending(Reader *r, int at) {
  Found found = r->found.at[at];
  const char *name = symbol_text(r->reading.lookups.at[at].symbol);
  r->may_force = FORCES_NONE;
  r->b.fn->awaits_promise = true;
  if (r->statement > 0 || r->handlers) {
    Builder here = r->b;
    r->b = build_in(&here, &r->b.fn->body);
    REFUSE(r, "`%s` is not yet evaluated", name);
    r->b = here;
  } else if (found.is_default && may_see_region(r, found.value)) {
    REFUSE(r, "the default of `%s` depends on a variable that this statement assigns", name);
  } else {
    may_affect(r, NULL);
  }
}

static Node *input_node(Reader *r, int at) {
  if (r->inputs.at[at]) return r->inputs.at[at];
  const Lookup *lookup = &r->reading.lookups.at[at];
  const Variable *variable =
      lookup->from == FROM_FRAME ? own_variable(r->frame, lookup->symbol) : NULL;
  Node *input = r->inputs.at[at] = variable ? variable->entry : new_entry(r);
  input->which = at;
  input->name = symbol_text(lookup->symbol);
  if (lookup->state == FOUND_VALUE && !Rf_isFunction(r->found.at[at].value))
    *input->type = lookup->type;
  if (lookup->type.input) lookup->type.input->node = input;
  return input;
}

void bind_entry(Reader *r, Variable *variable) {
  // Whether the old value is wanted depends on the path, so it is not forced here.
  Forcing may_force = r->may_force;
  r->may_force = FORCES_NONE;
  int at = resolve_name(r, (Lookup){.from = FROM_FRAME, .symbol = variable->symbol});
  r->may_force = may_force;
  input_node(r, at);
  if (own_variable(r->outer, variable->symbol) && r->found.at[at].state == FOUND_VALUE &&
      !r->reading.lookups.at[at].in_frame)
    REFUSE(r, "`%s` is assigned both inside and outside the function",
           symbol_text(variable->symbol));
  if (r->found.at[at].state == FOUND_PENDING) admit_pending(r, at);
}

// Every lookup of the name that gets past the frame must arrive at the same binding.
Variable *outer_variable(Reader *r, const Scope *root, SEXP symbol) {
  Variable *variable = own_variable(r->outer, symbol);
  if (!variable) return NULL;
  int at = resolve_name(r, (Lookup){.from = root->from, .symbol = symbol});
  Lookup *lookup = &r->reading.lookups.at[at];
  if (lookup->state != FOUND_VALUE || lookup->in_frame || lookup->same ||
      lookup->type.kinds & (KIND_ANY | KIND_STRING))
    return NULL;
  if (variable->entry->type->kinds == KIND_UNSET) {
    variable->entry->which = at;
    variable->entry->name = symbol_text(symbol);
    *variable->entry->type = lookup->type;
  }
  lookup->is_assigned = true;
  lookup->same_binding_as = variable->entry->which;
  if (r->found.at[at].environment != r->found.at[lookup->same_binding_as].environment)
    REFUSE(r, "`<<-` assigns one of two variables named `%s`", symbol_text(symbol));
  return variable;
}

// Closures of one environment share its lookups, or there would be some for each path of calls.
static Scope *home_of(Reader *r, int at) {
  const uint64_t key = address_key(R_ClosureEnv(r->found.at[at].value));
  Scope *home = map_get(&r->homes, key);
  if (!home) {
    home = NEW(r->arena, Scope, 1);
    home->from = at;
    map_put(r->arena, &r->homes, key, home);
  }
  r->reading.lookups.at[at].same_home_as = home->from;
  return home;
}

// `dispatch` has the symbols of the generic, and of the formal that it dispatches on.
static Value new_generic(Reader *r, SEXP dispatch, SEXP formals, Scope *scope) {
  Function *generic = NEW(r->arena, Function, 1);
  *generic = (Function){.name = symbol_text(member(dispatch, "generic")),
                        .intrinsic = call_generic,
                        .formals = formals,
                        .dispatched = member(dispatch, "object"),
                        .scope = scope};
  SEXP word = Rf_install("UseMethod");
  const int at = resolve_name(r, (Lookup){LOOKUP_FUNCTION, scope->from, .symbol = word});
  return r->reading.lookups.at[at].in_base ? function_value(generic)
                                           : refuse(r, "`UseMethod` has been redefined");
}

static Value new_s4_generic(Reader *r, int at) {
  Function *generic = NEW(r->arena, Function, 1);
  *generic = (Function){.name = symbol_text(r->reading.lookups.at[at].symbol),
                        .intrinsic = call_s4_generic,
                        .formals = R_ClosureFormals(r->found.at[at].value),
                        .scope = NEW(r->arena, Scope, 1)};
  generic->scope->from = at;
  return function_value(generic);
}

static Value define_function(Reader *r, int at) {
  const Lookup *lookup = &r->reading.lookups.at[at];
  SEXP function = r->found.at[at].value;
  const char *name = symbol_text(lookup->symbol);
  if (!lookup->formals && Rf_isS4(function) &&
      Rf_asLogical(CALL_PACKAGE("is_users_generic", function)))
    return new_s4_generic(r, at);
  if (!lookup->formals)
    return identified_builtin(
        r, arena_keep(r->arena, CALL_PACKAGE("identify_builtin", function, lookup->symbol)));
  Scope *scope = lookup->encloses_frame ? r->frame : home_of(r, at);
  SEXP definition =
      arena_keep(r->arena, CALL_PACKAGE("define_helper", r->source->report, function));
  check_syntax(r, scope, definition);
  if (member(definition, "dispatch") != R_NilValue)
    return new_generic(r, member(definition, "dispatch"), member(definition, "formals"), scope);
  return new_closure(r, name, decode(r->arena, member(definition, "code")),
                     member(definition, "formals"), scope);
}

Value found_function(Reader *r, int at) {
  const Function *known = map_get(&r->helpers, (uint64_t)at);
  if (known) return function_value(known);
  Value value = define_function(r, at);
  if (!r->is_dead) map_put(r->arena, &r->helpers, (uint64_t)at, (void *)value.function);
  return value;
}

static Value found_data(Reader *r, int at) {
  const Lookup *lookup = &r->reading.lookups.at[at];
  SEXP value = r->found.at[at].value;
  if (lookup->symbol == R_SeedsSymbol) return refuse(r, "`.Random.seed` is read");
  if (lookup->type.kinds == KIND_ANY)
    return REFUSE(r, "`%s` is %s", symbol_text(lookup->symbol), describe_in_words(r->arena, value));
  bool is_fixed = lookup->type.kinds == KIND_STRING
                      ? !lookup->type.input
                      : lookup->same && lookup->type.shapes == SHAPE_SCALAR;
  if (is_fixed) return read_constant(r, value);
  return data(lookup->is_assigned ? own_variable(r->outer, lookup->symbol)->entry
                                  : input_node(r, at));
}

// A frame variable that the region assigns hides its old value from closures made elsewhere, and
// from calls.
static bool is_hidden(const Reader *r, const Lookup *lookup) {
  const Variable *variable = own_variable(r->frame, lookup->symbol);
  if (!variable || !lookup->in_frame || lookup->mode == LOOKUP_MISSING) return false;
  return lookup->from != FROM_FRAME || (lookup->mode == LOOKUP_FUNCTION && variable->was_skipped);
}

Value get_input(Reader *r, const Scope *root, SEXP symbol, LookupMode mode) {
  const char *name = symbol_text(symbol);
  int at = resolve_name(r, (Lookup){.mode = mode, .from = root->from, .symbol = symbol});
  if (is_hidden(r, &r->reading.lookups.at[at]))
    return REFUSE(r, "`%s` changes while a function uses it", name);
  switch (r->found.at[at].state) {
  case FOUND_NOTHING:
    return mode == LOOKUP_MISSING ? no_value(r) : REFUSE(r, "`%s` has no value", name);
  case FOUND_VALUE:
    return Rf_isFunction(r->found.at[at].value) ? found_function(r, at) : found_data(r, at);
  default: break;
  }
  admit_pending(r, at);
  if (!r->is_dead) checked_variable(r, r_kind(r, KIND_UNSET), symbol);
  return end_path(r);
}

Value get_export(Reader *r, SEXP package, SEXP symbol) {
  int at = resolve_name(r, (Lookup){LOOKUP_EXPORT, FROM_ENCLOSURE, symbol, .package = package});
  if (r->found.at[at].state == FOUND_VALUE) return found_function(r, at);
  return REFUSE(r, "`%s::%s` is not a function of a package that is loaded", symbol_text(package),
                symbol_text(symbol));
}

Formula get_input_formula(Reader *r, const Scope *root, SEXP symbol) {
  int at = resolve_name(r, (Lookup){.from = root->from, .symbol = symbol});
  if (r->found.at[at].state == FOUND_PENDING) get_input(r, root, symbol, LOOKUP_VARIABLE);
  if (!r->reading.lookups.at[at].is_formula) return (Formula){0};
  Scope *home = NEW(r->arena, Scope, 1);
  home->from = at;
  return (Formula){r->found.at[at].value,
                   r->reading.lookups.at[at].encloses_frame ? r->frame : home};
}

void require_argument(Reader *r, SEXP symbol) {
  resolve_name(r, (Lookup){.from = FROM_FRAME, .symbol = symbol, .may_be_missing = true});
  get_input(r, r->frame, symbol, LOOKUP_VARIABLE);
}

// Each argument is a promise of the input `..k`, so that it is looked up only if it is used.
const Call *get_input_dots(Reader *r, Scope *root) {
  static const Function passes_on = {.name = "..."};
  int at =
      resolve_name(r, (Lookup){.mode = LOOKUP_DOTS, .from = root->from, .symbol = R_DotsSymbol});
  Call *dots = NEW(r->arena, Call, 1);
  dots->function = &passes_on;
  if (r->found.at[at].state != FOUND_VALUE) {
    refuse(r, "`...` is used where there is none");
    return dots;
  }
  SEXP tags = arena_keep(r->scratch, CALL_PACKAGE("dots_tags", r->found.at[at].environment));
  for (int i = 0; i < LENGTH(tags); i++) {
    Promise *promise = NEW(r->arena, Promise, 1);
    *promise = (Promise){.dot = Rf_install(arena_format(r->arena, "..%d", i + 1)),
                         .scope = root,
                         .call = dots,
                         .origin = r->b.origin,
                         .made_at = ++r->clock};
    SEXP tag = LENGTH(STRING_ELT(tags, i)) ? Rf_installTrChar(STRING_ELT(tags, i)) : NULL;
    add_argument(r, dots, tag, (Value){VALUE_PROMISE, .promise = promise});
  }
  return dots;
}

// The bytecode takes `+`, `[`, `if` and their like to be R's own.
void check_syntax(Reader *r, const Scope *scope, SEXP definition) {
  SEXP symbols = member(definition, "syntax");
  for (int i = 0; i < Rf_length(symbols); i++) {
    Lookup lookup = {
        .mode = LOOKUP_FUNCTION, .from = scope->from, .symbol = VECTOR_ELT(symbols, i)};
    int at = resolve_name(r, lookup);
    add_function(r->arena, &r->reading.dispatch, lookup.symbol);
    if (r->found.at[at].state != FOUND_VALUE ||
        !is_own_function(lookup.symbol, r->found.at[at].value))
      REFUSE(r, "`%s` has been redefined", symbol_text(lookup.symbol));
  }
}
