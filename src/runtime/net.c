// Times R on a region whose runs take longer than R was forecast to.
//
// R runs the statements in their own frame, just before the compiled results replace its own. So a
// trial changes no bit of any answer, unless R wins.
#include "runtime/net.h"

#include "bytecode/callback.h"
#include "runtime/attempt.h"

// A verdict holds for work within a factor of two or so.
static uint64_t size_class(Forecast forecast) {
  const double nanosecond = 1e-9;
  return (uint64_t)1 << (int)fmin(log2(1 + forecast.in_r / nanosecond), 63);
}

bool has_lost_to_r(const Region *region, Forecast forecast) {
  return region->net.lost && region->net.lost & size_class(forecast);
}

// R would raise a warning a second time, draw other numbers than a parallel stream does, and leave
// a vector that the run has borrowed without an owner.
static bool can_run_twice(const Run *run) {
  return !first_warning(run) && !run->region->reading.draw_count && !run->loans.count;
}

// The run's results may be its inputs, or parts of them, which R must not change in place.
static void freeze_inputs(const Run *run) {
  for (int i = 0; i < run->region->reading.lookups.count; i++)
    if (run->found[i].state == FOUND_VALUE && Rf_isVector(run->found[i].value))
      MARK_NOT_MUTABLE(run->found[i].value);
}

static double seconds_in_r(const Run *run, const Site *site) {
  SEXP call = PROTECT(CALL_PACKAGE("plain_evaluation", run->region->statements, site->frame));
  freeze_inputs(run);
  double started_at = seconds_now();
  Rf_eval(call, R_BaseEnv);
  UNPROTECT(1);
  return seconds_now() - started_at;
}

// Where the forecast may be far too low, so may be the cost of a trial. It then waits until the
// runs in doubt have taken as long as R could.
static bool is_trial_due(const Run *run, const Doubt *doubt) {
  enum { LEAST_RUNS = 3, GREATEST_GAIN = 100 };
  const double least_seconds = 0.05;
  return doubt->runs >= (run->region->forecast.is_rough ? GREATEST_GAIN : LEAST_RUNS) &&
         doubt->seconds >= least_seconds;
}

// One slow run may be the garbage collector's doing, so the quickest of those in doubt counts.
void compare_with_r(const Run *run, const Site *site, Forecast forecast) {
  const double doubtful_ratio = 1.5, losing_ratio = 1.25;
  Net *net = &run->region->net;
  if (run->awaits_build || run->launching != LAUNCH_WHEN_BUILT) return;
  if (run->seconds < doubtful_ratio * forecast.in_r) {
    net->doubt = (Doubt){0};
    return;
  }
  uint64_t class = size_class(forecast);
  if (net->tried & class) return;
  double ratio = run->seconds / forecast.in_r;
  net->doubt.least_ratio = net->doubt.runs++ ? fmin(net->doubt.least_ratio, ratio) : ratio;
  net->doubt.seconds += run->seconds;
  if (!is_trial_due(run, &net->doubt) || !can_run_twice(run)) return;
  double compiled = net->doubt.least_ratio * forecast.in_r;
  net->tried |= class;
  net->doubt = (Doubt){0};
  if (compiled > losing_ratio * seconds_in_r(run, site)) net->lost |= class;
}
