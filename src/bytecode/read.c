// Reads a run of statements as one region: declares the frame's variables, reads each statement,
// and hands back what later code may want. It also keeps track of where each node comes from.
#include "bytecode/reader.h"

// Statements are read in order, so a marker is never wanted under an earlier one again.
void set_origin(Reader *r, SEXP marker) {
  Reading *reading = &r->reading;
  int *at = map_get(&r->origins, address_key(marker));
  if (!at || reading->origins.at[*at].statement != r->statement) {
    at = NEW(r->arena, int, 1);
    *at = reading->origins.count;
    map_put(r->arena, &r->origins, address_key(marker), at);
    PUSH(r->arena, reading->origins, (Origin){marker, r->statement});
  }
  r->b.origin = *at;
}

static bool is_respelled(SEXP code) {
  for (; TYPEOF(code) == LANGSXP || TYPEOF(code) == LISTSXP; code = CDR(code))
    if (is_respelled(CAR(code))) return true;
  return TYPEOF(code) == SYMSXP && is_made_up(code);
}

Node *blame(Reader *r, Node *node, SEXP call) {
  // A handler that exits would find this statement's assignments lost.
  if (!call || owner_of(node) || r->displacement || r->handlers || r->has_assigned) return node;
  if (is_respelled(call)) return node;
  node->flags |= FLAG_MAY_WARN;
  PUSH(r->arena, r->reading.blames, (Blame){node->site, call});
  return node;
}

static const Code *decode_statement(Reader *r, SEXP definition) {
  return decode(r->arena, member(definition, "code"));
}

static void declare(Reader *r, Scope *scope, const Symbols *symbols) {
  for (int i = 0; i < symbols->count; i++) {
    Node *entry = new_entry(r);
    new_variable(r, scope, symbols->at[i], data(entry))->entry = entry;
  }
}

static void declare_variables(Reader *r) {
  Targets *targets = r->reading.targets = NEW(r->arena, Targets, 1);
  for (int i = 0; i < r->superassigned->count; i++) {
    SEXP symbol = r->superassigned->at[i].symbol;
    if (r->superassigned->at[i].code) continue;
    PUSH(r->arena, targets->enclosing, symbol);
    if (R_existsVarInFrame(r->source->frame, symbol)) PUSH(r->arena, targets->local, symbol);
  }
  for (int i = 0; i < r->source->count; i++) {
    const Code *code = decode_statement(r, VECTOR_ELT(r->source->statements, i));
    if (code) find_assigned(r->arena, code, CODE_START, code->end, &targets->local);
  }
  declare(r, r->outer, &targets->enclosing);
  declare(r, r->frame, &targets->local);
}

static void read_statements(Reader *r, int first) {
  for (int i = first; i < r->source->count && !has_left(r); i++) {
    if (may_leave(r)) {
      Fork fork = begin_unless_left(r);
      read_statements(r, i);
      end_unless_left(r, &fork, no_value(r));
      return;
    }
    SEXP definition = VECTOR_ELT(r->source->statements, i);
    const Code *code = decode_statement(r, definition);
    r->statement = i;
    r->is_in_for = Rf_asLogical(member(definition, "is_for"));
    r->has_assigned = false;
    set_origin(r, member(definition, "marker"));
    check_syntax(r, r->frame, definition);
    if (code && Rf_asLogical(member(definition, "tail")))
      read_range(r, code, CODE_START, code->end);
    else
      read_unused(r, code);
    if (i > 0) continue;
    r->reading.first_lookups = r->reading.lookups.count;
    r->reading.first_nodes = r->b.fn->node_count;
  }
}

static bool is_live(const Source *source, SEXP symbol) {
  for (int i = 0; i < Rf_length(source->unread); i++)
    if (VECTOR_ELT(source->unread, i) == symbol) return false;
  return true;
}

static Node *add_output(Reader *r, Output what, Value value) {
  Node *node = value.kind == VALUE_DATA ? value.node : r_kind(r, KIND_ANY);
  Builder b = r->b;
  if (!is_const(node) && node->op != OP_INPUT) b.origin = node->origin;
  return build_op(&b, OP_OUTPUT, what, (Node *const[]){node, NULL});
}

// A local variable's old value may have been found outside the frame, and then stays there.
static void hand_back(Reader *r, Output what, const Variable *variable) {
  add_output(r, what, variable->value)->text = symbol_text(variable->symbol);
  if (variable->entry->type->kinds == KIND_UNSET) return;
  Lookup *old = &r->reading.lookups.at[variable->entry->which];
  old->is_replaced = old->in_frame || what == OUTPUT_ENCLOSING;
  if (old->is_replaced) variable->entry->flags |= FLAG_REPLACED;
}

static void add_outputs(Reader *r) {
  for (int i = 0; i < r->frame->variables.count; i++) {
    const Variable *variable = r->frame->variables.at[i];
    if (!variable->is_assigned || is_made_up(variable->symbol)) continue;
    if (is_live(r->source, variable->symbol))
      hand_back(r, OUTPUT_VARIABLE, variable);
    else
      r->reading.drops_variables = true;
  }
  for (int i = 0; i < r->outer->variables.count; i++) {
    const Variable *variable = r->outer->variables.at[i];
    if (variable->is_assigned) hand_back(r, OUTPUT_ENCLOSING, variable);
  }
  if (!may_flow(r, FLOW_RETURN)) return;
  add_output(r, OUTPUT_RESULT, r->activation->result.value);
  add_output(r, OUTPUT_VISIBLE, r->activation->visible.value);
  add_output(r, OUTPUT_RETURNS, data(flow_is(r, FLOW_RETURN)));
}

static Reading read_once(Arena *arena, const Source *source, SharedVariables *superassigned,
                         TimedArguments *timed) {
  Func *fn = func_new(arena);
  fn->always_offloads = source->always_offloads;
  Scope frame = {.from = FROM_FRAME}, enclosure = {.from = FROM_ENCLOSURE}, outer = {0};
  Reader reader = {.arena = arena,
                   .source = source,
                   .reading = {.fn = fn},
                   .b = {.fn = fn, .block = &fn->body},
                   .superassigned = superassigned,
                   .timed = timed,
                   .scope = &frame,
                   .frame = &frame,
                   .enclosure = &enclosure,
                   .outer = &outer,
                   .may_force = FORCES_ALL};
  make_common_constants(&reader);
  Activation activation;
  open_activation(&reader, &activation);
  reader.scratch = arena_new();
  PROTECT(reader.scratch->owner);
  declare_variables(&reader);
  read_statements(&reader, 0);
  if (!reader.is_dead) add_outputs(&reader);
  loosen_lists(&reader);
  arena_release(reader.scratch);
  UNPROTECT(1);
  return reader.reading;
}

// Each new target of `<<-` calls for another reading (see variables.c), and so does each
// argument to be timed (draws.c), and each function that cannot be shared after all.
Reading read_region(Arena *arena, const Source *source) {
  SharedVariables superassigned = {0};
  TimedArguments timed = {0};
  for (;;) {
    int known = superassigned.count + timed.count;
    source->sharing->readings++;
    source->sharing->is_outdated = source->sharing->came_late = false;
    Reading reading = read_once(arena, source, &superassigned, &timed);
    bool has_learnt = superassigned.count + timed.count > known;
    source->sharing->readings -= has_learnt;
    if (!has_learnt && !source->sharing->is_outdated) return reading;
  }
}
