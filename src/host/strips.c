// Writes the wide instructions of a loop whose nodes are placed (placement.c).
#include "host/placement.h"
#include "ir/tokens.h"

typedef struct {
  Flattener *f;
  LoopCode *loop;
  int mask;                  // as in an instruction
  int used;                  // wide registers
  LIST_OF(int) free;         // those of them whose values are dead
  LIST_OF(const Node *) own; // the nodes from outside that have one
} Strip;

static void add(Strip *s, WideInstruction instruction) {
  instruction.mask = s->mask;
  PUSH(s->f->fn->arena, s->loop->strip, instruction);
}

static int take_register(Strip *s) {
  return s->free.count ? s->free.at[--s->free.count] : s->used++;
}

static int give_register(Strip *s, const Node *node) {
  facts_of(s->f, node)->wide = 1 + take_register(s);
  facts_of(s->f, node)->uses_left = node->users.count;
  return facts_of(s->f, node)->wide - 1;
}

// That is done once for all the strips, so the register is never used for another value.
static int broadcast(Strip *s, int plain, bool is_bool) {
  PUSH(s->f->fn->arena, s->loop->broadcasts, (Broadcast){s->used, plain, is_bool});
  return s->used++;
}

static int wide_operand(Strip *s, const Node *node) {
  Facts *facts = facts_of(s->f, node);
  if (facts->wide) return facts->wide - 1;
  PUSH(s->f->fn->arena, s->own, node);
  facts->wide = 1 + broadcast(s, register_for(s->f, node), node->rep == REP_BOOL);
  return facts->wide - 1;
}

// The next round of an inner loop wants its carries again, and all that comes from outside it.
static void release_operands(Strip *s, const Node *node) {
  for (int i = node->op == OP_PHI; i < node->args.count; i++) {
    const Node *operand = arg(node, i);
    Facts *facts = facts_of(s->f, operand);
    if (enclosing_loop(operand) == enclosing_loop(node) && facts->placement == IN_STRIP &&
        operand->op != OP_CARRY && operand->op != OP_EXIT && --facts->uses_left == 0)
      PUSH(s->f->fn->arena, s->free, facts->wide - 1);
  }
}

static int compute(Strip *s, Meaning meaning, int x, int y, int z) {
  int result = take_register(s);
  add(s, (WideInstruction){WIDE_COMPUTE, result, x, y, z, .meaning = meaning});
  return result;
}

static bool takes_ramp(const Node *user, const Node *node) {
  return user->op == OP_READ || (user->op == OP_WRITE && arg(user, 2) != node);
}

static void add_access(Strip *s, const Node *access) {
  const Node *at = arg(access, 1);
  bool reads = access->op == OP_READ, is_inside = is_within(at, s->loop->node);
  WideInstruction wide = {reads ? WIDE_READ_RAMP : WIDE_WRITE_RAMP,
                          .d = register_for(s->f, arg(access, 0)), .node = access};
  if (access->op == OP_ACCUMULATE || (is_inside && facts_of(s->f, at)->placement == IN_STRIP)) {
    wide.opcode = reads ? WIDE_GATHER : access->op == OP_WRITE ? WIDE_SCATTER : WIDE_ACCUMULATE;
    wide.b = wide_operand(s, at);
  } else {
    wide.b = is_inside ? facts_of(s->f, at)->first : register_for(s->f, at);
    wide.c = is_inside ? facts_of(s->f, at)->stride : ZERO;
  }
  if (wide.opcode == WIDE_READ_RAMP && access->rep == REP_REAL && !is_fetched(s->f, access) &&
      !is_changed_in(s->loop->node, arg(access, 0)))
    wide.opcode = WIDE_VIEW_RAMP;
  wide.a = reads ? give_register(s, access) : wide_operand(s, arg(access, 2));
  add(s, wide);
}

static const Node *operand_of(const Node *node, int i) {
  if (node->op == OP_PHI && i == 0) return arg(arg(node, 0), 0);
  return arg(node, i < node->args.count ? i : 0);
}

static void add_operation(Strip *s, const Node *node) {
  int of[MAX_SCALAR_OPERANDS];
  for (int i = 0; i < MAX_SCALAR_OPERANDS; i++) of[i] = wide_operand(s, operand_of(node, i));
  WideInstruction wide = {WIDE_CHECK, .b = of[0], .c = of[1], .d = of[2], .node = node};
  if (node->op != OP_CHECK) {
    wide.meaning = node->op == OP_PHI ? MEANS_SELECT_BOOL : meaning_of(node);
    wide.opcode = wide.meaning == MEANS_CALL_OF_LIBRARY ? WIDE_MATH : WIDE_COMPUTE;
    if (s->mask && (node->op == OP_MOD || node->op == OP_QUOTIENT || node->op == OP_RANDOM))
      wide.opcode = WIDE_EVALUATE;
    if (wide.meaning == MEANS_SELECT_BOOL && node->rep == REP_BOOL) wide.opcode = WIDE_CHOOSE_BITS;
    wide.a = give_register(s, node);
  }
  add(s, wide);
}

static void find_starts(Flattener *f, const Node *ramp, const Node *loop, int *operands) {
  for (int i = 0; i < ramp->args.count; i++)
    operands[i] = is_within(arg(ramp, i), loop) ? facts_of(f, arg(ramp, i))->first
                                                : register_for(f, arg(ramp, i));
}

static void start_ramp(Strip *s, const Node *node) {
  Facts *facts = facts_of(s->f, node);
  const bool is_index = node == index_of(s->loop->node);
  facts->first = is_index ? s->loop->index : new_register(s->f, (Scalar){0});
  facts->stride = new_register(s->f, (Scalar){is_index});
  if (node->op == OP_INDEX || enclosing_loop(node) == s->loop->node) return;
  int of[MAX_SCALAR_OPERANDS] = {ZERO};
  find_starts(s->f, node, s->loop->node, of);
  add(s, (WideInstruction){WIDE_LINEAR, facts->first, of[0], of[1], of[2], .node = node});
}

static void add_ramp(Strip *s, const Node *node) {
  Facts *facts = facts_of(s->f, node);
  bool is_wanted_whole = is_fetched(s->f, node);
  start_ramp(s, node);
  for (int i = 0; i < node->users.count; i++) {
    Placement placement = facts_of(s->f, node->users.at[i])->placement;
    is_wanted_whole |= placement == BY_REDUCTION ||
                       (placement == IN_STRIP && !takes_ramp(node->users.at[i], node));
  }
  if (is_wanted_whole)
    add(s, (WideInstruction){WIDE_RAMP, give_register(s, node), facts->first, .c = facts->stride});
}

static void add_block(Strip *s, const Block *block);

// An arm may hold only the step of a reduction.
static bool has_wide_work(const Strip *s, const Block *block) {
  EACH_NODE (node, block)
    if (facts_of(s->f, node)->placement != BY_REDUCTION) return true;
  return false;
}

static void add_arm(Strip *s, const Node *branch, int arm) {
  if (!has_wide_work(s, branch->blocks[arm])) return;
  int outer = s->mask, mask = wide_operand(s, arg(branch, 0));
  if (arm == 1) mask = compute(s, MEANS_NOT_BOOL, mask, mask, mask);
  if (outer) mask = compute(s, MEANS_AND_BOOL, mask, outer - 1, mask);
  s->mask = 1 + mask;
  int skip = s->loop->strip.count;
  add(s, (WideInstruction){.opcode = WIDE_SKIP});
  add_block(s, branch->blocks[arm]);
  s->loop->strip.at[skip].a = s->loop->strip.count;
  s->mask = outer;
}

static int add_copy(Strip *s, int to, int from) {
  add(s, (WideInstruction){WIDE_COPY, to, .b = from});
  return to;
}

// One carry may be the next value of another.
static void advance_carries(Strip *s, const Node *loop) {
  LIST_OF(int) next = {0};
  EACH_CARRY (carry, loop) {
    const int value = wide_operand(s, arg(carry, 1));
    PUSH(s->f->fn->arena, next,
         arg(carry, 1)->op == OP_CARRY ? add_copy(s, take_register(s), value) : value);
  }
  int i = 0;
  EACH_CARRY (carry, loop) add_copy(s, wide_operand(s, carry), next.at[i++]);
}

static void add_inner_loop(Strip *s, const Node *loop) {
  EACH_CARRY (carry, loop) {
    const int first = wide_operand(s, arg(carry, 0));
    add_copy(s, give_register(s, carry), first);
  }
  const int enter = s->loop->strip.count, count = register_for(s->f, arg(loop, 0));
  add(s, (WideInstruction){WIDE_ENTER, .c = count, .d = s->f->loops[loop->id]->number});
  add_block(s, loop->blocks[0]);
  advance_carries(s, loop);
  const int index = facts_of(s->f, index_of(loop))->first;
  add(s, (WideInstruction){WIDE_AGAIN, enter + 1, index, count, .d = cost_of_strip(loop)});
  s->loop->strip.at[enter].a = s->loop->strip.count;
  s->loop->strip.at[enter].b = index;
  EACH_RESULT (exit, loop) facts_of(s->f, exit)->wide = 1 + wide_operand(s, arg(exit, 1));
}

static void add_block(Strip *s, const Block *block) {
  EACH_NODE (node, block) {
    Placement placement = facts_of(s->f, node)->placement;
    if (placement == AS_RAMP) add_ramp(s, node);
    if (placement != IN_STRIP || node->op == OP_CARRY || node->op == OP_EXIT) continue;
    if (node->op == OP_LOOP) {
      add_inner_loop(s, node);
    } else if (node->op == OP_IF) {
      add_arm(s, node, 0);
      add_arm(s, node, 1);
    } else {
      (is_access(node) ? add_access : add_operation)(s, node);
      release_operands(s, node);
    }
  }
}

// A term that changes nothing.
static Scalar neutral_term(const Reduction *r) {
  switch (r->opcode == WIDE_REDUCE ? meaning_of(r->update.step) : MEANS_ADD_REAL) {
  case MEANS_MIN_INT: return (Scalar){INT64_MAX};
  case MEANS_MAX_INT: return (Scalar){INT64_MIN};
  case MEANS_ADD_REAL: return (Scalar){.real = -0.0};
  case MEANS_MUL_REAL: return (Scalar){.real = 1};
  case MEANS_MIN_REAL: return (Scalar){.real = INFINITY};
  case MEANS_MAX_REAL: return (Scalar){.real = -INFINITY};
  default: return (Scalar){0};
  }
}

static int provided_term(Strip *s, const Reduction *r) {
  const Update *u = &r->update;
  int term = wide_operand(s, u->term);
  int neutral = u->proviso_count ? broadcast(s, new_register(s->f, neutral_term(r)), false) : 0;
  for (int i = u->proviso_count - 1; i >= 0; i--) {
    Proviso p = u->provisos[i];
    term = compute(s, MEANS_SELECT_BOOL, wide_operand(s, p.condition), p.value ? term : neutral,
                   p.value ? neutral : term);
  }
  return term;
}

static void add_reduction(Strip *s, const Reduction *r) {
  const Node *carries[] = {r->update.carry, r->error ? r->error : r->update.carry};
  bool takes_turns = place_among_ordered(s->loop, carries[0]) >= 0;
  int places[2];
  for (int i = 0; i < 2; i++)
    places[i] =
        takes_turns ? place_among_ordered(s->loop, carries[i]) : register_for(s->f, carries[i]);
  add(s, (WideInstruction){r->opcode, places[0], provided_term(s, r), places[1], takes_turns,
                           .meaning = meaning_of(r->update.step)});
}

// On which a select, a phi or an if with one arm turns. Otherwise NULL.
static const Node *condition_of(const Node *node) {
  if (node->op == OP_PHI) return condition_of(arg(node, 0));
  return node->op == OP_SELECT || (node->op == OP_IF && !node->blocks[1]->first) ? arg(node, 0)
                                                                                 : NULL;
}

// A test without which the scalar code does nothing, as in a filter or a running best. Or NULL.
static const Node *sole_test(const Flattener *f, const Node *loop) {
  const Node *test = NULL;
  EACH_NODE (node, loop->blocks[0]) {
    if (facts_of(f, node)->placement != IN_SCALAR_CODE || node == test) continue;
    const Node *choice = node->op == OP_CARRY ? arg(node, 1) : node;
    if (!test) test = condition_of(choice);
    if (!test || condition_of(choice) != test || (choice != node && arg(choice, 2) != node))
      return NULL;
  }
  return test && owner_of(test) == loop ? test : NULL;
}

static void add_seek(Strip *s, const Node *loop, const Node *test) {
  if (!test || s->loop->ordered.count || s->loop->postponed.count) return;
  if (facts_of(s->f, test)->placement == IN_STRIP)
    add(s, (WideInstruction){WIDE_SEEK_BIT, .b = wide_operand(s, test)});
  const bool compares_reals =
      (test->op == OP_LT || test->op == OP_LE) && arg(test, 0)->rep == REP_REAL;
  for (int side = 0; compares_reals && side < 2; side++) {
    const Node *best = arg(test, side), *rival = arg(test, !side);
    if (best->op == OP_CARRY && owner_of(best) == loop && owner_of(rival) == loop &&
        facts_of(s->f, rival)->placement == IN_STRIP)
      add(s, (WideInstruction){WIDE_SEEK, register_for(s->f, best), wide_operand(s, rival), side,
                               .node = test});
  }
}

// A pending promise has to be met in R's order.
bool plan_strips(Flattener *f, LoopCode *code) {
  enum { LEAST_SAVING = 1 };
  const Node *loop = code->node;
  const bool is_nest = contains_op(loop, OP_LOOP);
  if (!is_counted(loop) || f->fn->awaits_promise || (is_nest && !can_be_nest_in_strips(loop)))
    return false;
  Strip s = {f, code, .used = 0};
  const int saving = place_nodes(f, loop);
  const Node *test = sole_test(f, loop);
  const bool pays =
      has_scalar_code(f, loop) ? !is_nest && saving > (test ? 0 : LEAST_SAVING) : saving > 0;
  if (pays) {
    add_block(&s, loop->blocks[0]);
    Reduction r;
    EACH_CARRY (carry, loop)
      if (find_reduction(f, carry, &r)) add_reduction(&s, &r);
    add_seek(&s, loop, test);
  }
  for (int i = 0; i < s.own.count; i++) facts_of(f, s.own.at[i])->wide = 0;
  code->wide_count = s.used;
  return pays && s.used <= WIDE_REGISTERS;
}

static void emit_linear_op(Flattener *f, const Node *node, int to, const int *operands) {
  EMIT(f, node, (HostOpcode)meaning_of(node), to, operands[0], operands[1], operands[2]);
}

// The stride of a sum is the sum of the strides, and a factor from outside stays as it is.
void emit_strides(Flattener *f, const LoopCode *loop) {
  EACH_NODE_WITHIN (node, loop->node) {
    if (placement_of(f, node) != AS_RAMP || node->op == OP_INDEX) continue;
    int operands[MAX_SCALAR_OPERANDS] = {ZERO};
    for (int i = 0; i < node->args.count; i++) {
      if (is_within(arg(node, i), loop->node))
        operands[i] = facts_of(f, arg(node, i))->stride;
      else if (node->op == OP_MUL || (node->op == OP_OFFSET && i == 1))
        operands[i] = register_for(f, arg(node, i));
    }
    emit_linear_op(f, node, facts_of(f, node)->stride, operands);
  }
}

void emit_ramp_starts(Flattener *f, const LoopCode *loop) {
  EACH_NODE_WITHIN (node, loop->node) {
    if (placement_of(f, node) != AS_RAMP || node->op == OP_INDEX ||
        enclosing_loop(node) != loop->node)
      continue;
    int operands[MAX_SCALAR_OPERANDS] = {ZERO};
    find_starts(f, node, loop->node, operands);
    emit_linear_op(f, node, facts_of(f, node)->first, operands);
  }
}

void forget_strips(Flattener *f, const LoopCode *loop) {
  EACH_NODE_WITHIN (node, loop->node)
    *facts_of(f, node) = (Facts){.copies = facts_of(f, node)->copies};
}
