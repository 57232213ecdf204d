// Flattens loops. Most are a plain count and a jump back.
//
// One that has a kernel, ordered carries or strips runs in segments, which runtime/segments.c opens
// and closes. That costs as much as a few iterations, so an innermost loop also has a plain copy
// for short counts.
#include "analysis/variance.h"
#include "emit/emit.h"
#include "host/placement.h"
#include "ir/functions.h"

// No more than the fewest lanes, and than the least chunk of an innermost loop.
enum { SHORT_COUNT = FEW_ITERATIONS };
enum { FEWEST_IN_STRIPS = 16 }; // iterations of a nest

static bool is_ordered(const Node *carry) {
  return carry->rep == REP_REAL && carry->which != COMBINE_NONE && carry->which != COMBINE_LAST &&
         !is_running_best(carry->which) && carry->which != COMBINE_PAYLOAD;
}

// Lanes finish one accumulation before any starts the next, and total what goes to one element
// before they add it. Otherwise their order is the loop's own.
static void find_postponed(Flattener *f, LoopCode *code, Node *loop) {
  find_variance(loop);
  EACH_NODE_WITHIN (node, loop)
    if (node->op == OP_ACCUMULATE && arg(node, 0)->rep == REP_REALS && enclosing_loop(node) == loop)
      PUSH(f->fn->arena, code->postponed, (Accumulation){node, arg(node, 1)->variance == UNIFORM});
  clear_variance(loop);
  if (code->postponed.count == 1 && !code->postponed.at[0].is_uniform) code->postponed.count = 0;
}

// Of one iteration, without the loops inside it.
static int cost_of(const Block *block) {
  enum { STEP_COST = 30 };
  int cost = 1;
  EACH_NODE (node, block) {
    cost += has(node, HOST) ? STEP_COST : node_cost(node);
    for (int arm = 0; node->op == OP_IF && arm < 2; arm++) cost += cost_of(node->blocks[arm]);
  }
  return cost;
}

int cost_of_strip(const Node *loop) {
  enum { GAIN = 4 }; // roughly, over scalar code
  return cost_of(loop->blocks[0]) * (STRIP_LENGTH / GAIN);
}

static int least_chunk(const Func *fn, const Node *loop) {
  if (contains_op(loop, OP_LOOP)) return 1;
  return (int)most(block_size(fn, 8192, 0) / cost_of(loop->blocks[0]), SHORT_COUNT);
}

LoopCode *describe_loop(Flattener *f, Node *loop) {
  Arena *arena = f->fn->arena;
  LoopCode *code = NEW(arena, LoopCode, 1);
  *code = (LoopCode){.node = loop,
                     .outer = enclosing_loop(loop) ? f->loops[enclosing_loop(loop)->id] : NULL,
                     .number = f->code->loops.count};
  PUSH(arena, f->code->loops, code);
  EACH_CARRY (carry, loop)
    if ((is_grid(loop) || has_lanes(loop)) && is_ordered(carry)) PUSH(arena, code->ordered, carry);
  if (has_lanes(loop) && contains_op(loop, OP_ACCUMULATE)) find_postponed(f, code, loop);
  if (is_grid(loop)) code->least_chunk = least_chunk(f->fn, loop);
  if (is_kernel(loop) && f->purpose != FOR_HOST)
    code->forecast = forecast_loop(f->fn, f->target, loop);
  return code;
}

static void advance_carries(Flattener *f, const Node *loop) {
  if (has_carries(loop)) emit_joins(f, index_of(loop)->next, 1);
}

static void emit_lane_moves(Flattener *f, const LoopCode *code, HostOpcode opcode) {
  for (int i = 0; i < code->ordered.count; i++)
    if (placement_of(f, code->ordered.at[i]) == IN_SCALAR_CODE)
      EMIT(f, NULL, opcode, register_for(f, code->ordered.at[i]), code->partials + i,
           .c = code->lane);
}

static void enter_lane(Flattener *f, const LoopCode *code) {
  EMIT(f, NULL, DO_LANE, code->lane, code->index, code->from, code->mask);
  emit_lane_moves(f, code, DO_LOAD_LANE);
}

static void leave_lane(Flattener *f, const LoopCode *code) {
  emit_lane_moves(f, code, DO_STORE_LANE);
  if (code->postponed.count) EMIT(f, code->node, .opcode = DO_CATCH_UP, .b = code->number);
}

// Runs the iterations up to `end`. If the loop ends early, its index is left at its count.
static void emit_rounds(Flattener *f, const LoopCode *code, int end, bool takes_turns) {
  const Node *loop = code->node;
  int top = f->code->instructions.count;
  Label last = {0}, past = {0};
  if (takes_turns) enter_lane(f, code);
  flatten_block(f, loop->blocks[0]);
  jump_on(f, arg(loop, 1), false, &last);
  advance_carries(f, loop);
  if (takes_turns) leave_lane(f, code);
  EMIT(f, loop, DO_NEXT, top, code->index, end, cost_of(loop->blocks[0]));
  if (!can_end_early(loop)) return;
  emit_jump(f, &past, (HostInstruction){.opcode = DO_JUMP});
  bind_label(f, last);
  advance_carries(f, loop);
  emit_copy(f, code->index, code->count);
  bind_label(f, past);
}

static void emit_plain_loop(Flattener *f, const LoopCode *code, Label *done) {
  emit_jump(f, done, (HostInstruction){DO_ENTER, 0, code->index, code->count, code->is_reached});
  emit_rounds(f, code, code->count, false);
}

static bool scalar_code_has_lanes(const Flattener *f, const LoopCode *code) {
  for (int i = 0; i < code->ordered.count; i++)
    if (placement_of(f, code->ordered.at[i]) == IN_SCALAR_CODE) return true;
  return code->postponed.count;
}

// Gives the instruction that a segment starts at.
static int emit_strips(Flattener *f, const LoopCode *code) {
  f->is_in_strips = true;
  emit_strides(f, code);
  if (code->broadcasts.count) EMIT(f, code->node, .opcode = DO_BROADCAST, .b = code->number);
  int top = f->code->instructions.count;
  emit_ramp_starts(f, code);
  EMIT(f, code->node, .opcode = DO_STRIP, .b = code->number);
  if (has_scalar_code(f, code->node))
    emit_rounds(f, code, code->strip_end, scalar_code_has_lanes(f, code));
  else
    emit_copy(f, code->index, code->strip_end);
  EMIT(f, code->node, DO_REPEAT, top, code->index, code->end, cost_of_strip(code->node));
  f->is_in_strips = false;
  return top;
}

// A few iterations would not make up for the dispatch of wide instructions, in each inner round.
static void emit_nest_both_ways(Flattener *f, const LoopCode *code) {
  const int left = new_register(f, (Scalar){0}),
            fewest = new_register(f, (Scalar){block_size(f->fn, FEWEST_IN_STRIPS, 3)});
  Label are_few = {0}, past = {0};
  EMIT(f, NULL, DO_SUB_INT, left, code->end, code->index, ZERO);
  emit_jump(f, &are_few, (HostInstruction){DO_IF_LT_INT, .b = left, .c = fewest});
  emit_strips(f, code);
  emit_jump(f, &past, (HostInstruction){.opcode = DO_JUMP});
  bind_label(f, are_few);
  forget_strips(f, code);
  emit_rounds(f, code, code->end, scalar_code_has_lanes(f, code));
  bind_label(f, past);
}

static void emit_segmented_loop(Flattener *f, const LoopCode *code, bool has_strips, Label *done) {
  emit_jump(f, done, (HostInstruction){DO_BEGIN, .b = code->number});
  int top = f->code->instructions.count;
  if (!has_strips)
    emit_rounds(f, code, code->end, scalar_code_has_lanes(f, code));
  else if (contains_op(code->node, OP_LOOP))
    emit_nest_both_ways(f, code);
  else
    top = emit_strips(f, code);
  EMIT(f, code->node, .opcode = DO_ADVANCE, .a = top, .b = code->number);
}

static bool takes_one_step(const Node *carry, const Node *next) {
  if (next->op == OP_SELECT || next->op == OP_PHI)
    return takes_one_step(carry, arg(next, 1)) && takes_one_step(carry, arg(next, 2));
  return next == carry ||
         (is_scalar_op(next->op) && (arg(next, 0) == carry || arg(next, 1) == carry));
}

// With one term in each lane, combining the lanes is the loop as it was written. But a chunk starts
// afresh, and the first value joins it only at the end.
static bool is_in_order_when_short(const Flattener *f, const LoopCode *code) {
  for (int i = 0; i < code->ordered.count; i++) {
    const Node *carry = code->ordered.at[i], *first = arg(carry, 0);
    bool is_neutral = carry->which == COMBINE_MIN || carry->which == COMBINE_MAX ||
                      (is_const(first) && first->value.real == combine_identity(carry).real);
    if (f->target->lanes == 1 || (is_grid(code->node) && !is_neutral) ||
        (has_lanes(code->node) && !takes_one_step(carry, arg(carry, 1))))
      return false;
  }
  return !code->postponed.count;
}

static bool may_have_short_copy(const Flattener *f, const LoopCode *code) {
  return !(f->purpose == FOR_LAUNCHING && is_kernel(code->node)) &&
         !contains_op(code->node, OP_LOOP) && is_in_order_when_short(f, code);
}

static void give_registers(Flattener *f, LoopCode *code) {
  code->count = register_for(f, arg(code->node, 0));
  code->index = register_for(f, index_of(code->node));
  int *const others[] = {&code->end,  &code->is_reached, &code->strip_start, &code->strip_end,
                         &code->from, &code->mask,       &code->lane};
  for (int i = 0; i < COUNT_OF(others); i++) *others[i] = new_register(f, (Scalar){0});
  code->partials = f->code->registers.count;
  for (int i = 0; i < code->ordered.count; i++) new_register(f, (Scalar){0});
}

void flatten_loop(Flattener *f, LoopCode *code) {
  const Node *loop = code->node;
  Label done = {0}, is_short = {0};
  give_registers(f, code);
  if (has_carries(loop)) emit_joins(f, index_of(loop)->next, 0);
  if (enclosing_function(loop)) { // its caller may be using the wide registers
    emit_plain_loop(f, code, &done);
    bind_label(f, done);
    return;
  }
  bool has_copy = may_have_short_copy(f, code),
       is_always_short = has_copy && arg(loop, 0)->range.high <= SHORT_COUNT;
  bool has_strips = !is_always_short && plan_strips(f, code);
  if (!has_strips) forget_strips(f, code);
  bool has_segments =
      has_strips || code->ordered.count || code->postponed.count || is_kernel(loop) || !code->outer;
  if (is_always_short || !has_segments) {
    emit_plain_loop(f, code, &done);
  } else if (has_copy && arg(loop, 0)->range.low <= SHORT_COUNT) {
    int limit = new_register(f, (Scalar){SHORT_COUNT});
    emit_jump(f, &is_short, (HostInstruction){DO_IF_LE_INT, .b = code->count, .c = limit});
    emit_segmented_loop(f, code, has_strips, &done);
    emit_jump(f, &done, (HostInstruction){.opcode = DO_JUMP});
    bind_label(f, is_short);
    emit_plain_loop(f, code, &done);
  } else {
    emit_segmented_loop(f, code, has_strips, &done);
  }
  bind_label(f, done);
}
