// The host executor: runs register code (host/code.h) on R's own thread.
//
// Each instruction ends by jumping straight to the next one's handler, as in R's own interpreter,
// so that the processor predicts each such jump apart. Where there is machine code (host/native.h),
// the instructions that it can do lead there instead.
#include "runtime/execute.h"

#include <assert.h>

static_assert(offsetof(Buffer, readable) == 0 && offsetof(Buffer, writable) == 8 &&
                  offsetof(Buffer, reals) == 16 && sizeof(Slot) == sizeof(Scalar),
              "host/x86.h knows where these are");

#define R(operand) registers[at->operand].scalar
#define DISPATCH() __extension__({ goto *ways[at->opcode]; })
#define GO_ON() (at++, DISPATCH())
#define JUMP_IF(condition)                                                                         \
  if (condition) at = start + at->a, DISPATCH();                                                   \
  GO_ON()
#define UNLESS_STOPPED()                                                                           \
  if (__builtin_expect(run->state != RUN_GOING, 0)) return
#define NODE code->nodes.at[at - start]
#define LOOP code->loops.at[at->b]

#define SPEND(cost)                                                                                \
  if (__builtin_expect((fuel -= (cost)) < 0, 0)) {                                                 \
    fuel = poll_host(run);                                                                         \
    UNLESS_STOPPED();                                                                              \
  }

#define COMPUTING(op, rep, ...)                                                                    \
  op##_##rep : R(a) = compute_##op##_##rep(R(b), R(c), R(d));                                      \
  GO_ON();

#define JUMPING(op, rep, ...)                                                                      \
  IF_##op##_##rep : JUMP_IF(compute_##op##_##rep(R(b), R(c), R(c)).integer);                       \
  UNLESS_##op##_##rep : JUMP_IF(!compute_##op##_##rep(R(b), R(c), R(c)).integer);

// `limit` says how many elements can be had at once.
#define ACCESSING(limit, quick, slow)                                                              \
  {                                                                                                \
    Buffer *buffer = registers[at->b].buffer;                                                      \
    int64_t i = compute_ADD_INT(R(c), R(d), R(d)).integer;                                         \
    if (__builtin_expect((uint64_t)i < (uint64_t)buffer->limit, 1)) (quick), GO_ON();              \
    (slow);                                                                                        \
    UNLESS_STOPPED();                                                                              \
    GO_ON();                                                                                       \
  }

// NOLINTNEXTLINE(bugprone-macro-parentheses): a label cannot have them
#define HANDLER(name) __extension__ &&name,
#define COMPUTING_HANDLER(op, rep, ...) HANDLER(op##_##rep)
#define JUMPING_HANDLERS(op, rep, ...) HANDLER(IF_##op##_##rep) HANDLER(UNLESS_##op##_##rep)

// clang-format off
// NOLINTNEXTLINE(readability-function-size, readability-function-cognitive-complexity): a table
void execute(Run *run) {
  static const void *const handlers[] = {
      MEANINGS(COMPUTING_HANDLER) COMPARISONS(JUMPING_HANDLERS) INSTRUCTIONS(HANDLER)};
  static const void *native_ways[OPCODE_COUNT];
  if (!native_ways[0])
    for (HostOpcode opcode = 0; opcode < OPCODE_COUNT; opcode++)
      native_ways[opcode] = can_be_native(opcode) ? __extension__ &&NATIVE : handlers[opcode];
  const void *const *ways = run->native ? native_ways : handlers;
  const HostCode *code = run->code;
  const HostInstruction *const start = code->instructions.at, *at = start;
  const RealFunction *math = host_library()->math;
  Slot *const registers = run->slots;
  Wide wide[WIDE_REGISTERS];
  int64_t fuel = fuel_between_polls(run);
  DISPATCH();

NATIVE: {
  NativeState state = {fuel, wide};
  at = start + run->native[at - start](&registers->scalar, &state);
  fuel = state.fuel;
  __extension__({ goto *handlers[at->opcode]; });
}

  MEANINGS(COMPUTING)
  COMPARISONS(JUMPING)
MATH:
  R(a).real = math[at->d](R(b).real, R(c).real);
  GO_ON();
MOVE:
  R(a) = R(b);
  GO_ON();
MOVE_TWO:
  R(a) = R(b);
  R(c) = R(d);
  GO_ON();
JUMP:
  JUMP_IF(true);
IF:
  JUMP_IF(R(b).integer);
UNLESS:
  JUMP_IF(!R(b).integer);

READ_REAL:
  ACCESSING(readable, R(a).real = buffer->reals[i], R(a) = read_slowly(run, NODE, buffer, i));
READ_INT:
  ACCESSING(readable, R(a).integer = buffer->ints[i], R(a) = read_slowly(run, NODE, buffer, i));
WRITE_REAL:
  ACCESSING(writable, buffer->reals[i] = R(a).real, write_slowly(run, NODE, buffer, i, R(a)));
WRITE_INT:
  ACCESSING(writable, buffer->ints[i] = (int)R(a).integer, write_slowly(run, NODE, buffer, i, R(a)));
BUFFER:
  if (!registers[at->a].buffer) registers[at->a].buffer = buffer_new(run, NODE->rep);
  GO_ON();
RESERVE:
  if (R(b).integer <= registers[at->a].buffer->data->size) GO_ON();
  buffer_reserve(run, registers[at->a].buffer, R(b).integer);
  UNLESS_STOPPED();
  GO_ON();
SWAP: {
  Slot spare = registers[at->a];
  registers[at->a] = registers[at->b];
  registers[at->b] = spare;
  GO_ON();
}
DRAW:
  if (!run->has_drawn && !open_stream(run, NODE)) return;
  R(a).real = generators[NODE->which](R(b).real, R(c).real, R(d).real);
  GO_ON();
STEP:
  SPEND(run_step(run, NODE));
  UNLESS_STOPPED();
  GO_ON();

ENTER:
  R(b).integer = 0;
  R(d).integer = true;
  JUMP_IF(R(c).integer <= 0);
NEXT:
  R(b).integer++;
REPEAT:
  SPEND(at->d);
  JUMP_IF(R(b).integer < R(c).integer);
INVOKE:
  R(b).integer = at + 1 - start;
  SPEND(at->d);
  JUMP_IF(true);
GO_BACK:
  at = start + R(b).integer;
  DISPATCH();
BEGIN:
  if (begin_loop(run, LOOP)) GO_ON();
  UNLESS_STOPPED();
  JUMP_IF(true);
ADVANCE:
  if (advance_loop(run, LOOP)) at = start + at->a, DISPATCH();
  UNLESS_STOPPED();
  GO_ON();
LANE:
  R(a).integer = (R(b).integer - R(c).integer) & R(d).integer;
  GO_ON();
LOAD_LANE:
  R(a) = registers[at->b].partials[R(c).integer];
  GO_ON();
STORE_LANE:
  registers[at->b].partials[R(c).integer] = R(a);
  GO_ON();
CATCH_UP:
  catch_up(run, LOOP);
  GO_ON();
POSTPONE:
  postpone(run, LOOP, at->a, R(c).integer, R(d).real);
  GO_ON();

BROADCAST:
  broadcast(run, LOOP, wide);
  GO_ON();
STRIP:
  fuel = run_strip(run, LOOP, wide, fuel);
  UNLESS_STOPPED();
  GO_ON();
ELEMENT:
  R(a) = wide[at->b].of[R(c).integer - R(d).integer];
  GO_ON();
BIT:
  R(a).integer = (wide[at->b].bits >> (R(c).integer - R(d).integer) & 1) != 0;
  GO_ON();

TRAP:
  trap_at(run, NODE, NODE->text);
RETURN:
  return;
}
// clang-format on
