// Chooses between a body's guards and its plain copy, each time that it is run.
//
// A block's pointer is NULL once it has been saved and loaded, and then its code is plain.
#include "runtime/body.h"

// In the units of the budget.
static const double PER_BODY = 0.3, PER_QUESTION = 0.05, LEAST_WORK = 10;

// Guards take room on the C stack, which deep recursion needs.
enum { MAX_DEPTH = 24 };
// Even asking is too dear in a tiny body, so after this many plain passes it sleeps until woken.
enum { MAX_IDLE_PASSES = 1 << 16 };

static SEXP run_guarded(GuardedBlock *block, SEXP frame) {
  Jump jump = JUMP_NONE;
  return run_block(block, frame, &jump);
}

static SEXP run_plain(GuardedBlock *block, SEXP frame) {
  return run_piece(&block->plain, block->budget->arena, block->recipe, 0, frame);
}

static bool is_small(GuardedBlock *block, SEXP frame) {
  Budget *budget = block->budget;
  return budget->is_paced &&
         is_surely_below(budget->arena, &block->gauge, block->code, LEAST_WORK, frame);
}

static bool is_plain_pass(GuardedBlock *block) {
  Budget *budget = block->budget;
  return budget->depth >= MAX_DEPTH || (budget->is_paced && is_resting(&block->pace, budget));
}

static SEXP run_inner_call(GuardedBlock *block, SEXP frame) {
  Budget *budget = block->budget;
  if (is_plain_pass(block)) return run_plain(block, frame);
  begin_pass(&block->pace, budget);
  budget->balance -= PER_BODY;
  budget->depth++;
  bool is_too_small = is_recheck_due(&block->pace.large_passes) && is_small(block, frame);
  if (is_too_small) block->pace.large_passes = 0;
  SEXP value = is_too_small ? run_plain(block, frame) : run_guarded(block, frame);
  budget->depth--;
  end_pass(&block->pace, budget);
  return value;
}

// The first call that is too small goes through its statements all the same, if they have rows.
static SEXP run_outer_call(GuardedBlock *block, SEXP frame) {
  Budget *budget = block->budget;
  const Workload *workload = &block->gauge.workload;
  bool is_too_small = is_small(block, frame);
  if (is_too_small && (block->is_explained || !(workload->has_loop || workload->has_vector)))
    return run_plain(block, frame);
  ledger.entries++;
  open_accounts(budget, frame);
  budget->is_too_small = is_too_small;
  block->is_explained |= is_too_small;
  SEXP value = run_guarded(block, frame);
  budget->is_running = false;
  return value;
}

SEXP run_compiled(GuardedBlock *block, SEXP frame) {
  return is_nested(block->budget, frame) ? run_inner_call(block, frame)
                                         : run_outer_call(block, frame);
}

// A closure that has outlived the call that made it has accounts of its own.
SEXP ffi_run_body(SEXP call, SEXP op, SEXP arguments, SEXP frame) {
  (void)call, (void)op;
  GuardedBlock *block = R_ExternalPtrAddr(CADR(arguments));
  if (!block) return Rf_eval(VECTOR_ELT(CADDR(arguments), 0), frame);
  return block->budget->is_running ? run_inner_call(block, frame) : run_outer_call(block, frame);
}

SEXP ffi_run_pass(SEXP call, SEXP op, SEXP arguments, SEXP frame) {
  (void)call, (void)op;
  GuardedBlock *block = R_ExternalPtrAddr(CADR(arguments));
  Jump jump = JUMP_NONE;
  begin_pass(&block->pace, block->budget);
  block->budget->balance -= PER_BODY;
  run_block(block, frame, &jump);
  end_pass(&block->pace, block->budget);
  return Rf_ScalarLogical(jump == JUMP_BREAK);
}

SEXP ffi_run_plain_pass(SEXP call, SEXP op, SEXP arguments, SEXP frame) {
  enum { MOST_COLD_PASSES = 1000 }; // fewer than it takes for a statement to be compiled on its own
  (void)call, (void)op;
  GuardedBlock *block = R_ExternalPtrAddr(CADR(arguments));
  if (!block) return Rf_eval(VECTOR_ELT(CADDR(arguments), 0), frame);
  if (block->cold_passes == MOST_COLD_PASSES) return run_plain(block, frame);
  if (++block->cold_passes == MOST_COLD_PASSES) block->plain.runs_left = 0;
  return run_unguarded(block, frame);
}

SEXP ffi_is_awake(SEXP handle, SEXP asks) {
  GuardedBlock *block = R_ExternalPtrAddr(handle);
  if (!block) return Rf_ScalarLogical(false);
  Budget *budget = block->budget;
  if (!budget->is_running) return Rf_ScalarLogical(true);
  budget->balance -= PER_QUESTION;
  bool is_awake = !is_plain_pass(block);
  if (asks != R_NilValue) {
    block->idle_passes = block->pace.rest ? block->idle_passes + 1 : 0;
    if (block->idle_passes > MAX_IDLE_PASSES) INTEGER(asks)[0] = false;
  }
  return Rf_ScalarLogical(is_awake);
}

SEXP ffi_wake(SEXP handle, SEXP asks) {
  GuardedBlock *block = R_ExternalPtrAddr(handle);
  if (block) block->idle_passes = 0;
  INTEGER(asks)[0] = block != NULL;
  return R_NilValue;
}
