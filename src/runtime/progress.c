// Tells R how far a long run has come, for its progress bar (R/progress.R).
#include "bytecode/callback.h"
#include "runtime/run.h"

// NULL unless the loop goes over blocks, and their total is known.
static const Node *done_in_blocks(const Node *loop) {
  EACH_CARRY (carry, loop)
    if (carry->flags & FLAG_DONE && !is_int(arg(loop, 0), UNBOUNDED)) return carry;
  return NULL;
}

double fraction_done(const Run *run) {
  const LoopCode *loop = run->progress.loop;
  if (!loop) return NA_REAL;
  const Node *done = done_in_blocks(loop->node);
  double count = (double)*register_at(run, loop->count);
  if (done) return (double)integer_of(run, done) / count;
  if (!is_counted(loop->node)) return NA_REAL;
  return share_done(run) * (double)*register_at(run, loop->index) / count;
}

void take_a_break(Run *run) {
  const double quiet_seconds = 2, between_updates = 0.1;
  bool was_held = yield_stream();
  R_CheckUserInterrupt();
  if (was_held) hold_stream();
  Progress *progress = &run->progress;
  if (progress->started_at == 0) progress->started_at = seconds_now();
  double seconds = seconds_now() - progress->started_at;
  if (seconds < quiet_seconds + progress->updates * between_updates) return;
  progress->updates++;
  SEXP fraction = PROTECT(Rf_ScalarReal(fraction_done(run)));
  CALL_PACKAGE("show_progress", run->region->report, fraction, PROTECT(Rf_ScalarReal(seconds)));
  UNPROTECT(2);
}

void hide_progress(Run *run) {
  if (run->progress.updates) CALL_PACKAGE("hide_progress", run->region->report);
}
