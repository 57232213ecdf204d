// Reads a recursive function as a recursion of the IR (ir/recursion.h), which to the rest of the
// reader is one more open loop.
//
// Its calls evaluate their arguments first, which R would do lazily. Those that the body evaluates
// before it has any effect are *prompt*, and are evaluated in the body's order. Any other must have
// no effect, and read nothing that the call changes. If it may take long, R must be certain to
// evaluate it too.
//
// The calls come before the end of the body, so what they need to know of it is learnt in one
// reading of the region and used in the next.
#include "ir/recursion.h"
#include "bytecode/effects.h"

// What earlier readings have found out about a function.
typedef struct {
  bool was_read, is_refused, draws;
  Symbols prompt;   // formals, in order
  Symbols assigned; // by `<<-`, outside it
} Lessons;

typedef struct Recursion Recursion;

struct Formal {
  Recursion *owner;
  SEXP tag;
  Value first; // what the outer call gives
  Node *node;  // NULL if that is a function
  bool is_used, is_given_rashly;
  LIST_OF(const Block *) evaluated_in;
};

typedef struct {
  Variable *variable;
  Value value;
} Sample;
typedef LIST_OF(Sample) Samples;

struct Recursion {
  OpenLoop loop; // comes first, so that the reader's open loops lead here
  const Function *function;
  Lessons *lessons;
  LIST_OF(Formal *) formals;
  Variables state;       // that is passed to each call and back
  Samples others, later; // whatever else `<<-` can reach: at the start, and at each call
  Nodes calls;
  Symbols prompt;
  const Displacement *displacement;
  int doubts, draws, parallel_draws;
};

// A call's arguments, as match_call() gives them, and their values.
typedef struct {
  const Call *call;
  Value *values;
  bool *is_rash;
} Given;

// This does not count among the readings that sharing may have.
static void read_again(const Reader *r) {
  r->source->sharing->readings -= !r->source->sharing->is_outdated;
  r->source->sharing->is_outdated = true;
}

static Value refuse_recursion(Reader *r, const Function *function) {
  return REFUSE(r, "`%s()` is recursive, in a way that cannot be compiled", function->name);
}

// What follows in an outdated reading is not to be trusted.
static Value give_up(Reader *r, const Function *function, Lessons *lessons) {
  lessons->is_refused |= !r->source->sharing->is_outdated;
  read_again(r);
  return refuse_recursion(r, function);
}

// Arguments

static bool has_had_effect(const Reader *r, const Recursion *open) {
  for (int i = 0; i < open->loop.variable_count; i++)
    if (open->loop.carries[i] && r->variables.at[i]->changed_at > open->loop.opened_at) return true;
  return open->calls.count || count_draws(r) != open->draws;
}

Value use_formal(Reader *r, Formal *formal, bool is_evaluated) {
  Recursion *open = formal->owner;
  if (is_evaluated && r->doubts == open->doubts && r->displacement == open->displacement) {
    PUSH(r->arena, formal->evaluated_in, r->b.block);
    if (!formal->is_used && r->b.block->owner == open->loop.node && !has_had_effect(r, open))
      PUSH(r->arena, open->prompt, formal->tag);
  }
  formal->is_used = true;
  return data(formal->node);
}

static bool is_evaluated_in(const Formal *formal, const Block *block) {
  for (int i = 0; i < formal->evaluated_in.count; i++)
    if (formal->evaluated_in.at[i] == block) return true;
  return false;
}

// Whether each path through the block that gives this result evaluates the formal.
static bool is_certain(const Reader *r, const Formal *formal, const Block *block,
                       const Node *result) {
  if (result == r->nothing || is_evaluated_in(formal, block)) return true;
  if (result->op != OP_PHI) return false;
  const Node *branch = arg(result, 0);
  return is_certain(r, formal, branch->blocks[0], arg(result, 1)) &&
         is_certain(r, formal, branch->blocks[1], arg(result, 2));
}

// These two give false if evaluating the argument now might show.
static bool evaluate_prompt(Reader *r, Given *given, int at) {
  const Watch watch = begin_watch(r);
  given->values[at] = force(r, argument(given->call, at));
  return end_watch(r, watch) != OTHER_EFFECT || r->is_dead;
}

// Until the body has been read, all that is wanted is whether the argument is a function.
static bool evaluate_early(Reader *r, Given *given, int at, const Lessons *lessons) {
  const Value lazy = argument(given->call, at);
  const Node *last = last_built(r);
  const Watch watch = begin_watch(r);
  if (lazy.kind == VALUE_PROMISE) lazy.promise->is_for_recursion = true;
  if (!lessons->was_read) r->may_force = FORCES_NONE;
  r->doubts++;
  given->values[at] = (lessons->was_read ? force_early : force)(r, lazy);
  r->doubts--;
  given->is_rash[at] = is_rash_since(r, last);
  return end_watch(r, watch) == NO_EFFECT || (!lessons->was_read && !r->is_dead);
}

static bool evaluate_arguments(Reader *r, Given *given, const Lessons *lessons) {
  const Call *call = given->call;
  for (int k = 0; k < lessons->prompt.count; k++)
    for (int i = 0; i < call->arguments.count && !r->is_dead; i++)
      if (call->arguments.at[i].tag == lessons->prompt.at[k] && !evaluate_prompt(r, given, i))
        return false;
  for (int i = 0; i < call->arguments.count && !r->is_dead; i++) {
    SEXP tag = call->arguments.at[i].tag;
    if (!tag) return false; // it goes to `...`
    if (!has_symbol(&lessons->prompt, tag) && !evaluate_early(r, given, i, lessons)) return false;
    if (given->values[i].kind != VALUE_DATA && given->values[i].kind != VALUE_FUNCTION)
      return false;
  }
  return true;
}

// Calls

static Node *carried_value(Reader *r, const Variable *variable) {
  const Value value = force_early(r, variable->value);
  if (value.kind == VALUE_DATA) return resolve(value.node);
  return r_kind(r, value.kind == VALUE_MISSING ? KIND_UNSET : KIND_ANY);
}

// R has several frames for each handler, and one more for a promise that is left to the end.
static int count_frames(const Reader *r, bool leaves_promise) {
  enum { FOR_HANDLER = 8 };
  return r->activation->depth + FOR_HANDLER * r->handlers + leaves_promise;
}

static Nodes operands_of(Reader *r, const Recursion *open, const Given *given) {
  Nodes operands = {0};
  PUSH(r->arena, operands, open->loop.node);
  for (int i = 0; i < open->formals.count; i++) {
    open->formals.at[i]->is_given_rashly |= given->is_rash[i];
    if (given->values[i].kind == VALUE_DATA) PUSH(r->arena, operands, given->values[i].node);
  }
  for (int i = 0; i < open->state.count; i++) {
    Node *value = carried_value(r, open->state.at[i]);
    PUSH(r->arena, operands, value);
  }
  return operands;
}

static void announce_effects(Reader *r, const Recursion *open) {
  for (int i = 0; i < open->state.count; i++) may_affect(r, open->state.at[i]);
  if (!open->lessons->draws) return;
  may_affect(r, NULL);
  if (!is_probing(r)) r->drew_at = ++r->clock;
  r->may_force = FORCES_NONE;
}

static Node *build_result(Reader *r, Node *call) { return BUILD(&r->b, OP_RESULT, call); }

static Value build_call(Reader *r, Recursion *open, Nodes operands) {
  Node *call = build_bare(&r->b, OP_RECURSE, REP_NONE);
  call->args = operands;
  call->site = call->id;
  call->which = count_frames(r, open->lessons->prompt.count < open->formals.count);
  PUSH(r->arena, open->calls, call);
  Node *value = build_result(r, call);
  r->visible = build_result(r, call);
  for (int i = 0; i < open->state.count; i++) {
    Variable *variable = open->state.at[i];
    set_value(r, variable, data(build_result(r, call)));
    variable->changed_at = ++r->clock;
  }
  announce_effects(r, open);
  return r->is_dead ? no_value(r) : data(value);
}

// A call that is made twice, or where R makes none, would multiply the work at each level.
static bool is_in_its_turn(Reader *r, const Recursion *open) {
  Displacement *innermost = r->displacement;
  for (const Displacement *d = innermost; d && d != open->displacement; d = d->outer) {
    if (!d->proviso && (d->is_repeat || !d->early || !d->early->is_for_recursion)) return false;
    r->displacement = NULL;
    if (d->proviso) force(r, (Value){VALUE_PROMISE, .promise = d->proviso});
    r->displacement = innermost;
  }
  return !r->is_dead;
}

static void sample_others(Reader *r, Recursion *open) {
  for (int i = 0; i < open->others.count; i++) {
    Variable *variable = open->others.at[i].variable;
    PUSH(r->arena, open->later, (Sample){variable, variable->value});
  }
}

static Value call_within(Reader *r, Recursion *open, const Given *given) {
  if (!is_in_its_turn(r, open)) return refuse_recursion(r, open->function);
  sample_others(r, open);
  return build_call(r, open, operands_of(r, open, given));
}

// The body

// False if a timed argument is still to be evaluated (draws.c).
static bool find_state(Reader *r, Recursion *open) {
  open->loop.variable_count = r->variables.count;
  open->loop.carries = NEW(r->arena, Node *, r->variables.count);
  for (int i = 0; i < r->variables.count; i++) {
    Variable *variable = r->variables.at[i];
    if (is_live_cell(r, variable)) return false;
    if (!variable->is_superassigned && variable != own_variable(r->outer, variable->symbol))
      continue;
    open->loop.carries[i] = r->nothing; // which lets it be assigned
    if (has_symbol(&open->lessons->assigned, variable->symbol))
      PUSH(r->arena, open->state, variable);
    else
      PUSH(r->arena, open->others, (Sample){variable, variable->value});
  }
  return true;
}

static Node *build_formal(Reader *r, SEXP symbol) {
  Node *formal = build_bare(&r->b, OP_FORMAL, REP_R);
  formal->name = symbol_text(symbol);
  return formal;
}

static Call *with_stand_ins(Reader *r, const Recursion *open) {
  Call *call = NEW(r->arena, Call, 1);
  call->function = open->function;
  for (int i = 0; i < open->formals.count; i++) {
    Formal *formal = open->formals.at[i];
    Value value = formal->first;
    if (value.kind == VALUE_DATA) {
      formal->node = build_formal(r, formal->tag);
      value = (Value){VALUE_PROMISE, .promise = NEW(r->arena, Promise, 1)};
      *value.promise = (Promise){.formal = formal, .scope = r->scope, .call = call};
    }
    add_argument(r, call, formal->tag, value);
  }
  return call;
}

// False if its value is a function.
static bool read_body(Reader *r, Recursion *open) {
  Node *recursion = open->loop.node;
  r->loop = &open->loop;
  r->b = build_in(&r->b, recursion->blocks[0]);
  Call *call = with_stand_ins(r, open);
  for (int i = 0; i < open->state.count; i++) {
    set_value(r, open->state.at[i], data(build_formal(r, open->state.at[i]->symbol)));
    open->state.at[i]->changed_at = ++r->clock;
  }
  open->loop.opened_at = ++r->clock;
  const Value value = inline_call(r, call, &(const Scope *){NULL});
  call->is_over = true;
  add_arg(r->b.fn, recursion, value.kind == VALUE_DATA ? value.node : r->nothing);
  add_arg(r->b.fn, recursion, r->is_dead ? r->nothing : r->visible);
  for (int i = 0; i < open->state.count; i++)
    add_arg(r->b.fn, recursion, r->is_dead ? r->nothing : carried_value(r, open->state.at[i]));
  sample_others(r, open);
  r->is_dead = false;
  r->loop = open->loop.outer;
  r->b = open->loop.outside;
  return value.kind == VALUE_DATA;
}

static bool learn_assignments(Reader *r, const Recursion *open) {
  Symbols *assigned = &open->lessons->assigned;
  const int known = assigned->count;
  for (int i = 0; i < open->later.count; i++) {
    const Sample sample = open->later.at[i];
    if (!is_same(sample.value, open->others.at[i % open->others.count].value) &&
        !has_symbol(assigned, sample.variable->symbol))
      PUSH(r->arena, *assigned, sample.variable->symbol);
  }
  return assigned->count > known;
}

// Other arguments may lead the same function another way, so only what all agree on is kept.
static bool learn_order(const Recursion *open) {
  Symbols *prompt = &open->lessons->prompt;
  const int assumed = prompt->count;
  if (!open->lessons->was_read) *prompt = open->prompt;
  int agreed = 0;
  while (agreed < least(prompt->count, open->prompt.count) &&
         prompt->at[agreed] == open->prompt.at[agreed])
    agreed++;
  prompt->count = agreed;
  return agreed != assumed;
}

static void learn(Reader *r, const Recursion *open) {
  Lessons *lessons = open->lessons;
  if (r->source->sharing->is_outdated) return;
  bool is_new = !lessons->was_read || (!lessons->draws && count_draws(r) != open->draws);
  is_new |= learn_assignments(r, open);
  is_new |= learn_order(open);
  lessons->draws |= count_draws(r) != open->draws;
  lessons->was_read = true;
  if (is_new) read_again(r);
}

// A parallel stream tells draws apart by the iterations of the loops around them.
static bool is_sound(const Reader *r, const Recursion *open) {
  const Node *recursion = open->loop.node;
  for (int i = 0; i < open->formals.count; i++)
    if (open->formals.at[i]->is_given_rashly &&
        !is_certain(r, open->formals.at[i], recursion->blocks[0], arg(recursion, RESULT_VALUE)))
      return false;
  return r->reading.draw_count == open->parallel_draws;
}

static bool is_passed_on(const Recursion *open, const Node *formal) {
  for (int i = 0; i < open->calls.count; i++) {
    const Node *value = arg(open->calls.at[i], 1 + place_of(formal));
    while (value->op == OP_R_VARIABLE) value = arg(value, 0);
    if (is_within(open->calls.at[i], open->loop.node) && value != formal) return false;
  }
  return true;
}

// An argument that is only passed on, as a vector to search is, needs no formal.
static void drop_fixed_formals(const Recursion *open) {
  const Node *outer = outer_call(open->loop.node);
  for (int i = 0; i < open->formals.count; i++) {
    Node *formal = open->formals.at[i]->node;
    if (!formal || !is_passed_on(open, formal)) continue;
    const int operand = 1 + place_of(formal);
    replace(formal, arg(outer, operand));
    for (int k = 0; k < open->calls.count; k++) {
      Nodes *operands = &open->calls.at[k]->args;
      for (int j = operand; j + 1 < operands->count; j++) operands->at[j] = operands->at[j + 1];
      operands->count--;
    }
  }
}

// As when the first call leaves out an argument that the others give.
static void inline_only_call(Node *recursion) {
  Node *call = outer_call(recursion);
  for (int i = 0; i < recursion->args.count; i++) replace(call->next, arg(recursion, i));
  for (int i = 1; i < call->args.count; i++) replace(formal_at(recursion, 0), arg(call, i));
  EACH_NODE (node, recursion->blocks[0]) place(node, recursion->parent, recursion);
  remove_node(recursion);
  remove_node(call);
}

static Recursion *new_recursion(Reader *r, const Function *function, const Given *given,
                                Lessons *lessons) {
  Recursion *open = NEW(r->arena, Recursion, 1);
  *open = (Recursion){.loop = {.outer = r->loop, .outside = r->b},
                      .function = function,
                      .lessons = lessons,
                      .displacement = r->displacement,
                      .doubts = r->doubts,
                      .draws = count_draws(r),
                      .parallel_draws = r->reading.draw_count};
  for (int i = 0; i < given->call->arguments.count; i++) {
    Formal *formal = NEW(r->arena, Formal, 1);
    *formal = (Formal){open, given->call->arguments.at[i].tag, .first = given->values[i]};
    PUSH(r->arena, open->formals, formal);
  }
  return open;
}

static Value call_from_outside(Reader *r, Recursion *open, const Given *given) {
  if (!find_state(r, open)) return give_up(r, open->function, open->lessons);
  const Nodes operands = operands_of(r, open, given);
  if (r->is_dead) return no_value(r);
  Node *recursion = operands.at[0] = open->loop.node = build_bare(&r->b, OP_RECURSION, REP_NONE);
  recursion->flags = FLAG_WRITTEN;
  recursion->site = recursion->id;
  recursion->which = count_frames(r, false);
  const bool gives_data = read_body(r, open);
  learn(r, open);
  if (!gives_data || !is_sound(r, open)) return give_up(r, open->function, open->lessons);
  const Value value = build_call(r, open, operands);
  drop_fixed_formals(open);
  if (open->calls.count == 1) inline_only_call(recursion);
  return value;
}

// Choosing

static bool is_same_function(const Function *a, const Function *b) {
  return a == b || (a->code && b->code && a->code->disassembly == b->code->disassembly &&
                    a->formals == b->formals && a->scope == b->scope && !a->bound && !b->bound);
}

static bool serves(const Recursion *open, const Function *function, const Given *given) {
  if (!is_same_function(open->function, function) ||
      open->formals.count != given->call->arguments.count)
    return false;
  for (int i = 0; i < open->formals.count; i++) {
    const Value first = open->formals.at[i]->first, now = given->values[i];
    if (open->formals.at[i]->tag != given->call->arguments.at[i].tag || first.kind != now.kind ||
        (now.kind == VALUE_FUNCTION && !is_same_function(first.function, now.function)))
      return false;
  }
  return true;
}

static Value call_eagerly(Reader *r, const Function *function, const Call *arguments,
                          Lessons *lessons) {
  enum { MOST_VERSIONS = 3 };
  const int count = arguments->arguments.count;
  Given given = {arguments, NEW(r->arena, Value, count), NEW(r->arena, bool, count)};
  if (!evaluate_arguments(r, &given, lessons)) return give_up(r, function, lessons);
  if (r->is_dead) return no_value(r);
  int versions = 0;
  for (OpenLoop *loop = r->loop; loop; loop = loop->outer) {
    if (loop->node->op != OP_RECURSION) continue;
    Recursion *open = (Recursion *)loop;
    if (serves(open, function, &given)) return call_within(r, open, &given);
    versions += open->lessons == lessons;
  }
  if (versions == MOST_VERSIONS) return give_up(r, function, lessons);
  return call_from_outside(r, new_recursion(r, function, &given, lessons), &given);
}

static bool is_under_way(const Reader *r, const Function *function) {
  for (const Scope *scope = r->scope; scope; scope = scope->caller)
    if (scope->code == function->code->disassembly) return true;
  return false;
}

// Outside all loops and ifs a call may force R's promises, and must do so in R's order.
static bool must_be_lazy(const Reader *r, const Call *arguments, const Lessons *lessons) {
  for (int i = 0; i < arguments->arguments.count && !r->b.block->owner; i++)
    if (argument(arguments, i).kind == VALUE_PROMISE &&
        !has_symbol(&lessons->prompt, arguments->arguments.at[i].tag))
      return true;
  return false;
}

static Lessons *lessons_for(const Reader *r, const Function *function) {
  return map_get(&r->source->sharing->lessons, address_key(function->code->disassembly));
}

bool is_recursive(const Reader *r, const Function *function) {
  const Lessons *lessons = lessons_for(r, function);
  return is_under_way(r, function) ||
         (lessons && !lessons->is_refused && !r->source->sharing->never_recurses);
}

// A function that calls itself only for another shape of argument is best inlined.
bool revise_recursions(Sharing *sharing, const Func *fn) {
  int recursions = 0, calls = 0;
  EACH_NODE_OF (node, fn) {
    recursions += node->op == OP_RECURSION;
    calls += node->op == OP_RECURSE;
  }
  if (!recursions || calls > recursions) return false;
  return sharing->never_recurses = true;
}

Value call_recursive(Reader *r, const Call *call) {
  const Function *function = call->function;
  Lessons *lessons = lessons_for(r, function);
  if (!lessons) {
    map_put(r->arena, &r->source->sharing->lessons, address_key(function->code->disassembly),
            NEW(r->arena, Lessons, 1));
    read_again(r);
  }
  r->scope->looks_unshareable = true;
  r->effects += r->template != NULL; // so that the function around it is inlined instead
  if (!lessons || lessons->is_refused || r->template || r->source->sharing->never_recurses)
    return refuse_recursion(r, function);
  const Call *arguments = match_call(r, call);
  if (!arguments || (!is_under_way(r, function) && must_be_lazy(r, arguments, lessons)))
    return inline_call(r, call, &(const Scope *){NULL});
  const bool was_muffled = r->is_muffled;
  r->is_muffled = false; // the body is read once, and its own call may stand under another handler
  const Value result = call_eagerly(r, function, arguments, lessons);
  r->is_muffled = was_muffled;
  return result;
}

static Value frames_function(Reader *r) {
  SEXP function = member(VECTOR_ELT(r->source->statements, r->statement), "recalled");
  if (function == R_NilValue)
    return refuse(r, "`Recall()` is called outside a function's own code");
  SEXP definition =
      arena_keep(r->arena, CALL_PACKAGE("define_helper", r->source->report, function));
  check_syntax(r, r->enclosure, definition);
  return new_closure(r, "Recall", decode(r->arena, member(definition, "code")),
                     member(definition, "formals"), r->enclosure);
}

// Recall(...), which has a frame of its own. If it is given to an apply function, R calls that.
Value recall(Reader *r, const Call *call) {
  if (r->scope->is_vocabulary) return refuse(r, "`Recall()` is applied");
  const Value own =
      r->scope == r->frame ? frames_function(r) : function_value(r->scope->call->function);
  if (r->is_dead) return no_value(r);
  Call *again = NEW(r->arena, Call, 1);
  *again = *call;
  again->function = own.function;
  r->activation->depth++;
  const Value value = call_function(r, again);
  r->activation->depth--;
  return value;
}
