// Writes the wide instructions of a loop whose nodes are placed (placement.c).
#include "host/placement.h"

typedef struct {
  Flattener *f;
  LoopCode *loop;
  int used;                  // wide registers
  LIST_OF(int) free;         // those of them whose values are dead
  LIST_OF(const Node *) own; // the nodes from outside that have one
} Strip;

static void add(Strip *s, WideInstruction instruction) {
  PUSH(s->f->fn->arena, s->loop->strip, instruction);
}

static int give_wide_register(Strip *s, const Node *node) {
  int wide = s->free.count ? s->free.at[--s->free.count] : s->used++;
  facts_of(s->f, node)->wide = 1 + wide;
  facts_of(s->f, node)->uses_left = node->users.count;
  return wide;
}

// A value from outside is broadcast once, so its register is never used for another.
static int wide_operand(Strip *s, const Node *node) {
  Facts *facts = facts_of(s->f, node);
  if (!facts->wide && !is_within(node, s->loop->node)) {
    facts->wide = 1 + s->used++;
    PUSH(s->f->fn->arena, s->own, node);
    PUSH(s->f->fn->arena, s->loop->broadcasts,
         (Broadcast){facts->wide - 1, register_for(s->f, node)});
  } else if (!facts->wide) {
    add(s, (WideInstruction){WIDE_RAMP, give_wide_register(s, node), facts->first,
                             .c = facts->stride});
  }
  return facts->wide - 1;
}

static void release_operands(Strip *s, const Node *node) {
  for (int i = 0; i < node->args.count; i++) {
    Facts *facts = facts_of(s->f, arg(node, i));
    if (is_within(arg(node, i), s->loop->node) && facts->placement == IN_STRIP &&
        --facts->uses_left == 0)
      PUSH(s->f->fn->arena, s->free, facts->wide - 1);
  }
}

static void add_access(Strip *s, const Node *access) {
  const Node *at = arg(access, 1);
  bool writes = access->op == OP_WRITE, is_inside = is_within(at, s->loop->node);
  WideInstruction wide = {writes ? WIDE_WRITE_RAMP : WIDE_READ_RAMP,
                          .d = register_for(s->f, arg(access, 0)), .node = access};
  if (is_inside && facts_of(s->f, at)->placement == IN_STRIP) {
    wide.opcode = writes ? WIDE_SCATTER : WIDE_GATHER;
    wide.b = wide_operand(s, at);
  } else {
    wide.b = is_inside ? facts_of(s->f, at)->first : register_for(s->f, at);
    wide.c = is_inside ? facts_of(s->f, at)->stride : ZERO;
  }
  wide.a = writes ? wide_operand(s, arg(access, 2)) : give_wide_register(s, access);
  add(s, wide);
}

static void add_operation(Strip *s, const Node *node) {
  int of[MAX_SCALAR_OPERANDS];
  for (int i = 0; i < MAX_SCALAR_OPERANDS; i++)
    of[i] = wide_operand(s, arg(node, i < node->args.count ? i : 0));
  WideInstruction wide = {WIDE_CHECK, .b = of[0], .c = of[1], .d = of[2], .node = node};
  if (node->op != OP_CHECK) {
    wide.meaning = meaning_of(node);
    wide.opcode = wide.meaning == MEANS_CALL_OF_LIBRARY ? WIDE_MATH : WIDE_COMPUTE;
    wide.a = give_wide_register(s, node);
  }
  add(s, wide);
}

static void add_reduction(Strip *s, const Reduction *r) {
  bool has_lanes = place_among_ordered(s->loop, r->carry) >= 0;
  const Node *carries[] = {r->carry, r->error ? r->error : r->carry};
  int places[2];
  for (int i = 0; i < 2; i++)
    places[i] =
        has_lanes ? place_among_ordered(s->loop, carries[i]) : register_for(s->f, carries[i]);
  add(s, (WideInstruction){r->opcode, places[0], wide_operand(s, r->term), places[1], has_lanes,
                           meaning_of(arg(r->carry, 1)), r->carry});
}

static void add_node(Strip *s, const Node *node) {
  Facts *facts = facts_of(s->f, node);
  if (facts->placement == AS_RAMP) {
    bool is_index = node->op == OP_INDEX;
    facts->first = is_index ? s->loop->index : new_register(s->f, (Scalar){0});
    facts->stride = new_register(s->f, (Scalar){is_index});
    if (is_fetched(s->f, node)) wide_operand(s, node);
  } else if (facts->placement == IN_STRIP) {
    (node->op == OP_READ || node->op == OP_WRITE ? add_access : add_operation)(s, node);
    release_operands(s, node);
  }
}

// A pending promise has to be met in R's order.
bool plan_strips(Flattener *f, LoopCode *code) {
  enum { LEAST_SAVING = 1 };
  const Node *loop = code->node;
  if (!is_counted(loop) || contains_op(loop, OP_LOOP) || f->fn->awaits_promise) return false;
  Strip s = {f, code, .used = 0};
  bool pays = place_nodes(f, loop) > (has_scalar_code(f, loop) ? LEAST_SAVING : 0);
  if (pays) {
    EACH_NODE (node, loop->blocks[0]) add_node(&s, node);
    Reduction r;
    EACH_CARRY (carry, loop)
      if (find_reduction(f, carry, &r)) add_reduction(&s, &r);
  }
  for (int i = 0; i < s.own.count; i++) facts_of(f, s.own.at[i])->wide = 0;
  return pays && s.used <= WIDE_REGISTERS;
}

static void emit_linear_op(Flattener *f, const Node *node, int to, const int *operands) {
  EMIT(f, node, (HostOpcode)meaning_of(node), to, operands[0], operands[1], operands[2]);
}

// The stride of a sum is the sum of the strides, and a factor from outside stays as it is.
void emit_strides(Flattener *f, const LoopCode *loop) {
  EACH_NODE (node, loop->node->blocks[0]) {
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
  EACH_NODE (node, loop->node->blocks[0]) {
    if (placement_of(f, node) != AS_RAMP || node->op == OP_INDEX) continue;
    int operands[MAX_SCALAR_OPERANDS] = {ZERO};
    for (int i = 0; i < node->args.count; i++)
      operands[i] = is_within(arg(node, i), loop->node) ? facts_of(f, arg(node, i))->first
                                                        : register_for(f, arg(node, i));
    emit_linear_op(f, node, facts_of(f, node)->first, operands);
  }
}
