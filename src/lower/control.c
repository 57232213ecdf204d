// Lowers ifs, loops, functions and probes. A value that is joined, carried or passed becomes one
// phi, carry or parameter for each part of it that can vary and is needed.
#include "ir/functions.h"
#include "lower/lower.h"

static void collect_slots(Arena *arena, Parts *x, unsigned need, Slots *slots) {
  if (!need || x->type.kinds & KIND_ANY) return;
  for (Part part = 0; part < PART_COUNT; part++)
    if (can_vary(x->type, need, part)) PUSH(arena, *slots, &x->of[part]);
  for (Layout each = 0; each < LAYOUT_COUNT; each++)
    if (x->layout[each]) PUSH(arena, *slots, &x->layout[each]);
  for (int i = 0; i < x->type.field_count; i++)
    collect_slots(arena, x->fields[i], x->type.kinds & KIND_SERIES ? NEED_ALL : need, slots);
}

Parts *incoming(Builder *b, const Node *join, const Node *value) {
  return join->need ? coerce(b, parts_as_held(b, value), *join->type) : NULL;
}

Slots slots_of(Func *fn, Parts *x, unsigned need) {
  Slots slots = {0};
  collect_slots(fn->arena, x, need, &slots);
  return slots;
}

// A field that is the same in `one` and `other` stays what it is in `source`. If that is an input,
// it can then be handed back without being put together again.
static void keep_unchanged_fields(Parts *joined, const Parts *source, const Parts *one,
                                  const Parts *other) {
  for (int i = 0; one && joined->type.kinds & KIND_LIST && i < joined->type.field_count; i++)
    if (one->fields[i] == other->fields[i])
      joined->fields[i] = source->fields[i];
    else
      keep_unchanged_fields(joined->fields[i], source->fields[i], one->fields[i], other->fields[i]);
}

Slots own_slots(Builder *b, Node *join, unsigned need) {
  join->parts = placeholder(b, *join->type);
  return slots_of(b->fn, join->parts, need);
}

static bool is_from_outside(const Node *branch, const Parts *x) {
  const Node *loop = enclosing_loop(branch);
  return loop && x && is_only(x->type.kinds, KINDS_NUMERIC | KIND_TEXT) && !is_scalar(x->type) &&
         !is_within(resolve(x->of[PART_DATA]), loop);
}

// A join would copy whichever is chosen. Written as a loop, the choice is fused with what reads it.
static Node *choose_each(Builder *b, Node *condition, const Parts *yes, const Parts *no,
                         Node *length) {
  Fill fill = begin_fill(b, storage_of(yes->type), length);
  mark_overhead(fill);
  Node *branch = build_if(&fill.body, condition), *elements[2];
  for (int i = 0; i < 2; i++) {
    Builder arm = build_in(&fill.body, branch->blocks[i]);
    elements[i] = BUILD(&arm, OP_LOAD, (i ? no : yes)->of[PART_DATA], fill.index);
  }
  return end_fill(&fill, build_phi(b->fn, branch, elements[0], elements[1]));
}

void lower_if(Builder *b, const Node *source) {
  Node *condition = lower_condition(b, parts_of(b, arg(source, 0)));
  if (is_const(condition)) {
    int arm = !condition->value.integer;
    lower_block(b, source->blocks[arm]);
    EACH_RESULT (phi, source)
      if (phi->need) phi->parts = fit(b, parts_as_held(b, arg(phi, 1 + arm)), *phi->type);
    return;
  }
  Node *branch = build_if(b, condition);
  Builder arms[2] = {build_in(b, branch->blocks[0]), build_in(b, branch->blocks[1])};
  Builder ahead = build_before(b->fn, branch);
  for (int arm = 0; arm < 2; arm++) lower_block(&arms[arm], source->blocks[arm]);
  EACH_RESULT (phi, source) {
    Parts *first = incoming(&arms[0], phi, arg(phi, 1)),
          *second = incoming(&arms[1], phi, arg(phi, 2));
    Slots yes = slots_of(b->fn, first, phi->need), no = slots_of(b->fn, second, phi->need);
    Slots own = own_slots(&ahead, phi, phi->need);
    for (int i = 0; i < own.count; i++)
      *own.at[i] = build_phi(b->fn, branch, *yes.at[i], *no.at[i]);
    keep_unchanged_fields(phi->parts, first, first, second);
    if (is_from_outside(branch, first) && is_from_outside(branch, second) &&
        first->of[PART_DATA] != second->of[PART_DATA])
      phi->parts->of[PART_DATA] = choose_each(b, condition, first, second, length_of(phi->parts));
    name_data(phi->parts->of[PART_DATA], phi->name);
  }
}

typedef struct {
  const Node *carry;
  Parts *first, *next;
} Carried;

static Carried open_carry(Builder *ahead, Node *loop, Node *source) {
  Carried carried = {source, .first = incoming(ahead, source, arg(source, 0))};
  Slots first = slots_of(ahead->fn, carried.first, source->need),
        own = own_slots(ahead, source, source->need);
  for (int i = 0; i < own.count; i++)
    *own.at[i] = build_carry(ahead->fn, loop, resolve(*first.at[i]));
  name_data(source->parts->of[PART_DATA], source->name);
  return carried;
}

static void carry_on(Builder *body, Carried *carried) {
  const Node *carry = carried->carry;
  carried->next = incoming(body, carry, arg(carry, 1));
  Slots next = slots_of(body->fn, carried->next, carry->need),
        own = slots_of(body->fn, carry->parts, carry->need);
  for (int i = 0; i < own.count; i++) (*own.at[i])->args.at[1] = *next.at[i];
}

static void lower_exit(Builder *ahead, Node *exit, const Carried *carried) {
  while (carried->carry != arg(exit, 1)) carried++;
  const Node *carry = carried->carry;
  Slots inside = slots_of(ahead->fn, carry->parts, carry->need),
        own = own_slots(ahead, exit, carry->need);
  for (int i = 0; i < own.count; i++)
    *own.at[i] = close_carry(ahead->fn, *inside.at[i], arg(*inside.at[i], 1));
  keep_unchanged_fields(exit->parts, carried->first, carried->next, carry->parts);
}

void lower_loop(Builder *b, const Node *source) {
  Func *fn = b->fn;
  const Parts *count = parts_of(b, arg(source, 0));
  Node *loop = build_loop(b, count->type.kinds == KIND_EMPTY ? const_int(fn, UNBOUNDED)
                                                             : count->of[PART_DATA]);
  loop->flags = source->flags;
  Builder ahead = build_before(fn, loop), body = build_in(b, loop->blocks[0]);
  LIST_OF(Carried) carried = {0};
  EACH_CARRY (carry, source) PUSH(fn->arena, carried, open_carry(&ahead, loop, carry));
  index_of(source)->parts =
      new_parts(b, *index_of(source)->type, build_plus(&body, index_of(loop), 1), NULL);
  lower_block(&body, source->blocks[0]);
  body.origin = source->origin;
  loop->args.at[1] = lower_condition(&body, parts_of(&body, arg(source, 1)));
  for (int i = 0; i < carried.count; i++) carry_on(&body, &carried.at[i]);
  EACH_RESULT (exit, source)
    if (exit->need) lower_exit(&ahead, exit, carried.at);
}

static bool is_passed(const Node *parameter) {
  return parameter->need && !parameter->type->constant && parameter->type->kinds != KIND_NULL;
}

// The source's `copy` is what it is lowered to.
void lower_function(Builder *b, Node *source) {
  Node *function = source->copy = build_bare(b, OP_FUNCTION, REP_NONE);
  function->name = source->name;
  function->flags = source->flags;
  Builder body = build_in(b, function->blocks[0]);
  EACH_PARAMETER (parameter, source) {
    if (!is_passed(parameter)) continue;
    Slots own = own_slots(&body, parameter, parameter->need);
    for (int i = 0; i < own.count; i++)
      *own.at[i] = build_bare(&body, OP_PARAMETER, (*own.at[i])->rep);
    name_data(parameter->parts->of[PART_DATA], parameter->name);
  }
  lower_block(&body, source->blocks[0]);
  add_arg(b->fn, function, parts_of(&body, result_of(source))->of[PART_DATA]);
}

Parts *lower_invoke(Builder *b, const Node *source) {
  const Node *callee = callee_of(source);
  Nodes operands = {0};
  PUSH(b->fn->arena, operands, callee->copy);
  int operand = 0;
  EACH_PARAMETER (parameter, callee) {
    const Node *value = arg(source, ++operand);
    Slots given = is_passed(parameter)
                      ? slots_of(b->fn, incoming(b, parameter, value), parameter->need)
                      : (Slots){0};
    for (int i = 0; i < given.count; i++) PUSH(b->fn->arena, operands, *given.at[i]);
  }
  Node *invoke = build_bare(b, OP_INVOKE, result_of(callee->copy)->rep);
  invoke->args = operands;
  return fit(b, new_parts(b, *result_of(callee)->type, invoke, NULL), *source->type);
}

// Whether a value that was built since `first_id` takes more than arithmetic to compute.
static bool reads_memory(Node *node, int first_id, int mark) {
  if (is_const(node) || node->id < first_id || node->mark == mark) return false;
  if (!is_scalar_op(node->op) && node->op != OP_CHECK) return true;
  for (int i = 0; i < node->args.count; i++)
    if (reads_memory(arg(node, i), first_id, mark)) return true;
  node->mark = mark;
  return false;
}

bool is_idle_probe(const Node *probe) {
  const Type type = *probe->type;
  return !is_unreached(type) && type.kinds != KIND_ODD && is_scalar(type) && !wants_labels(probe);
}

// The probed code runs again for real, checks and all. So if its shape follows from arithmetic
// alone, dropping the checks on its elements lets the rest of it be swept away.
Parts *lower_probe(Builder *b, const Node *probe) {
  if (is_unreached(*probe->type)) { // it traps, and the real thing has been pruned with the rest
    lower_block(b, probe->blocks[0]);
    return NULL;
  }
  if (is_idle_probe(probe)) return placeholder(b, *probe->type);
  // Attributes, and the arguments of a call into R, may rest on any of the work.
  if (probe->type->kinds == KIND_ODD || contains_op(probe, OP_R_EVALUATE)) {
    lower_undrawn(b, probe);
    return parts_of(b, arg(probe, 0));
  }
  int first_id = b->fn->node_count, mark = new_mark(b->fn);
  Node *last_before = b->before ? b->before->prev : b->block->last;
  lower_undrawn(b, probe);
  Parts *shape = coerce(b, parts_of(b, arg(probe, 0)), *probe->type);
  shape->of[PART_TAG] = placeholder(b, *probe->type)->of[PART_TAG];
  for (Part part = PART_LENGTH; part < PART_COUNT; part++)
    if (reads_memory(resolve(shape->of[part]), first_id, mark)) return shape;
  for (Node *node = last_before ? last_before->next : b->block->first; node != b->before;
       node = node->next)
    if (reads_memory(node, first_id, mark)) remove_node(node);
  const Parts *blank = placeholder(b, *probe->type);
  shape->of[PART_DATA] = blank->of[PART_DATA];
  shape->fields = blank->fields;
  return shape;
}
