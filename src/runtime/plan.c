// Executes the part of a region that lies outside its kernels: sizes, checks, scalars, and the
// loops that step kernels.
#include "ir/evaluate.h"
#include "ir/tokens.h"
#include "runtime/run.h"

static void run_block(Run *run, const Block *block);

static void run_if(Run *run, const Node *branch) {
  int arm = !integer_of(run, arg(branch, 0));
  run_block(run, branch->blocks[arm]);
  EACH_RESULT (phi, branch) slot_of(run, phi)->scalar = scalar_of(run, arg(phi, 1 + arm));
}

static void step_loop(Run *run, const Node *loop) {
  int carries = 0;
  EACH_CARRY (carry, loop) carries++;
  Scalar next[carries + 1];
  int64_t count = integer_of(run, arg(loop, 0));
  for (int64_t i = 0, goes_on = true; i < count && goes_on && run->state == RUN_GOING; i++) {
    slot_of(run, index_of(loop))->scalar.integer = i;
    note_progress(run, loop, i + 1);
    run_block(run, loop->blocks[0]);
    goes_on = integer_of(run, arg(loop, 1));
    int k = 0;
    EACH_CARRY (carry, loop) next[k++] = scalar_of(run, arg(carry, 1));
    k = 0;
    EACH_CARRY (carry, loop) slot_of(run, carry)->scalar = next[k++];
  }
}

static void run_loop(Run *run, const Node *loop) {
  EACH_CARRY (carry, loop) slot_of(run, carry)->scalar = scalar_of(run, arg(carry, 0));
  bool is_launched = loop->flags & FLAG_KERNEL && !run->step_limit &&
                     !run->region->is_interpreted &&
                     !(loop->flags & FLAG_STEPPED && stepping_pays(run, loop));
  if (is_launched && fills_on_host(run, loop)) return;
  account_for_loop(run, loop, is_launched);
  if (integer_of(run, arg(loop, 0)) <= 0) return;
  if (is_launched)
    launch(run, loop);
  else
    step_loop(run, loop);
}

static Scalar compute(const Run *run, const Node *node) {
  Scalar operands[MAX_SCALAR_OPERANDS] = {{0}};
  for (int i = 0; i < node->args.count; i++) operands[i] = scalar_of(run, arg(node, i));
  return evaluate(node, operands);
}

static void accumulate(Run *run, const Node *node) {
  Buffer *buffer = buffer_of(run, arg(node, 0));
  int64_t at = integer_of(run, arg(node, 1));
  Scalar total = buffer_read(run, buffer, at), term = scalar_of(run, arg(node, 2));
  if (arg(node, 2)->rep == REP_REAL)
    total.real += term.real;
  else
    total.integer += term.integer;
  buffer_write(run, buffer, at, total);
}

// On the host a move need not copy.
static void swap_buffers(const Run *run, const Node *move) {
  Buffer *spoilt = buffer_of(run, arg(move, 0));
  slot_of(run, arg(move, 0))->buffer = buffer_of(run, arg(move, 1));
  slot_of(run, arg(move, 1))->buffer = spoilt;
}

static void run_check(Run *run, const Node *check) {
  if (!integer_of(run, arg(check, 0)) && integer_of(run, arg(check, 1)))
    trap_at(run, check, check->text);
}

// A handler could tell that draws which come after a warning have been made.
static void run_warning(Run *run, const Node *warning) {
  slot_of(run, warning)->scalar = scalar_of(run, arg(warning, 0));
  if (integer_of(run, warning) && run->region->draws_on_stream)
    trap_at(run, warning, warning->text);
}

// The host is safe at any subscript, but a kernel trusts the tokens.
static void verify_access(const Run *run, const Node *access) {
  int64_t at = integer_of(run, arg(access, 1));
  if (!is_speculated(access) && (at < 0 || at >= buffer_of(run, arg(access, 0))->data->size))
    Rf_error("invalid IR: %%%d is outside its buffer", access->position);
}

static void run_node(Run *run, const Node *node) {
  Slot *slot = slot_of(run, node);
  if (run->region->is_interpreted && is_access(node)) verify_access(run, node);
  switch (node->op) {
  case OP_IF: run_if(run, node); break;
  case OP_LOOP: run_loop(run, node); break;
  case OP_EXIT: *slot = *slot_of(run, arg(node, 1)); break;
  case OP_CHECK: run_check(run, node); break;
  case OP_BUFFER: slot->buffer = slot->buffer ? slot->buffer : buffer_new(run, node->rep); break;
  case OP_RESERVE:
    buffer_reserve(run, buffer_of(run, arg(node, 0)), integer_of(run, arg(node, 1)));
    break;
  case OP_READ:
    slot->scalar = buffer_read(run, buffer_of(run, arg(node, 0)), integer_of(run, arg(node, 1)));
    break;
  case OP_WRITE:
    buffer_write(run, buffer_of(run, arg(node, 0)), integer_of(run, arg(node, 1)),
                 scalar_of(run, arg(node, 2)));
    break;
  case OP_ACCUMULATE: accumulate(run, node); break;
  case OP_MOVE: swap_buffers(run, node); break;
  case OP_WARN: run_warning(run, node); break;
  case OP_CALL_INTO: run_call(run, node); break;
  case OP_DRAW:
  case OP_RECORD:
  case OP_CLAIM: slot->scalar = run_stream_op(run, node); break;
  default:
    if (has(node, HOST))
      *slot = run_object_op(run, node);
    else if (is_scalar_op(node->op))
      slot->scalar = compute(run, node);
  }
}

static void run_block(Run *run, const Block *block) {
  enum { STEPS_BETWEEN_INTERRUPTS = 1024 };
  for (const Node *node = block->first; node && run->state == RUN_GOING; node = node->next) {
    run_node(run, node);
    if (++run->steps == run->step_limit && run->state == RUN_GOING) run->state = RUN_OUT_OF_STEPS;
    if (run->steps % STEPS_BETWEEN_INTERRUPTS == 0) take_a_break(run);
  }
}

static SEXP run_body(void *data) {
  Run *run = data;
  run_block(run, &run->region->reading.fn->body);
  finish_launches(run);
  return R_NilValue;
}

static void clean_up(void *data) {
  Run *run = data;
  abandon_launches(run);
  for (int i = 0; i < run->buffers.count; i++) {
    Buffer *buffer = run->buffers.at[i];
    buffer_release(buffer);
    if (buffer->holder) SET_VECTOR_ELT(buffer->holder, 0, R_NilValue);
  }
  hide_progress(run);
}

void run_plan(Run *run) { R_ExecWithCleanup(run_body, run, clean_up, run); }
