// The start of a run, and the ways in which it can end.
#include <math.h>

#include "bytecode/describe.h"
#include "ir/sizes.h"
#include "runtime/calls.h"
#include "runtime/execute.h"
#include "runtime/loans.h"

Run *run_new(Region *region, const Found *found) {
  Arena *arena = arena_new_brief();
  PROTECT(arena->owner);
  Run *run = NEW(arena, Run, 1);
  *run = (Run){.arena = arena, .region = region, .found = found};
  UNPROTECT(1);
  return run;
}

static void load(Run *run, const HostCode *code) {
  run->code = code;
  run->slots = NEW(run->arena, Slot, code->registers.count);
  for (int i = 0; i < code->registers.count; i++) run->slots[i].scalar = code->registers.at[i];
  run->states = NEW(run->arena, LoopState, code->loops.count);
}

static double seconds_to_check_types(const Run *run) {
  const double per_object = 20e-9;
  const Lookups *lookups = &run->region->reading.lookups;
  double count = 0;
  for (int i = 0; i < lookups->count; i++)
    if (lookups->at[i].type.kinds & KINDS_LISTS)
      count += count_unseen(run->found[i].value, lookups->at[i].type);
  return count * per_object;
}

Forecast forecast_run(Run *run) {
  const RegionForecast *forecast = &run->region->forecast;
  load(run, run->region->forecast_code);
  execute(run);
  double on_inputs = scalar_of(run, forecast->copying).real + seconds_to_check_types(run);
  return (Forecast){scalar_of(run, forecast->in_r).real,
                    scalar_of(run, forecast->compiled).real + on_inputs,
                    scalar_of(run, forecast->on_host).real,
                    on_inputs > scalar_of(run, forecast->surely_in_r).real,
                    scalar_of(run, forecast->work).real,
                    scalar_of(run, forecast->span).real,
                    scalar_of(run, forecast->elements).real};
}

static bool repays_second_compilation(const Region *region, Forecast forecast) {
  const double least_seconds = 0.2, seconds_per_effort = 8e-6;
  return region->always_fixes_sizes ||
         forecast.in_r > fmax(least_seconds, seconds_per_effort * region->effort);
}

bool has_sizes_to_fix(const Run *run, Forecast forecast) {
  Region *region = run->region;
  const RegionForecast *foreseen = &region->forecast;
  if (!foreseen->sizes.count || !(scalar_of(run, foreseen->short_excess).real > 0) ||
      !repays_second_compilation(region, forecast))
    return false;
  FixedSizes *small = &region->small_sizes;
  small->count = 0;
  for (int i = 0; i < foreseen->sizes.count && small->count < MOST_FIXED_SIZES; i++) {
    const Node *node = foreseen->sizes.at[i].value;
    const Scalar scalar = scalar_of(run, node);
    const double size = node->rep == REP_REAL ? scalar.real : (double)scalar.integer;
    if (!(size >= 1 && size <= LARGEST_FIXED_SIZE) || size != floor(size)) continue;
    small->at[small->count].key = foreseen->sizes.at[i].key;
    small->at[small->count++].value = (int)size;
  }
  return small->count > 0;
}

static SEXP run_to_the_end(void *data) {
  Run *run = data;
  (run->region->calls_r ? execute_with_calls : execute)(run);
  finish_launches(run);
  return R_NilValue;
}

static void clean_up(void *data) {
  Run *run = data;
  abandon_launches(run);
  undo_changes(run);
  for (int i = 0; i < run->buffers.count; i++) {
    Buffer *buffer = run->buffers.at[i];
    buffer_release(buffer);
    if (buffer->holder) SET_VECTOR_ELT(buffer->holder, 0, R_NilValue);
  }
  close_stream(run);
  hide_progress(run);
}

void run_region(Run *run, Launching launching) {
  load(run, code_of(run->region));
  run->native = run->region->native;
  run->launching = launching;
  run->accounts = NEW(run->arena, Account, run->region->reading.origins.count);
  double started_at = seconds_now();
  R_ExecWithCleanup(run_to_the_end, run, clean_up, run);
  run->seconds += seconds_now() - started_at;
}

static void note_failure(Run *run, RunState failure, const char *fault) {
  if (run->state == RUN_FAILED || run->state == RUN_DEVICE_FAILED) return;
  run->fault = arena_format(run->arena, "%s", fault);
  run->state = failure;
}

void fail(Run *run, const char *fault) { note_failure(run, RUN_FAILED, fault); }
void fail_on_device(Run *run, const char *fault) { note_failure(run, RUN_DEVICE_FAILED, fault); }

// A kernel that is still queued comes earlier, and may have a trap of its own.
void trap_at(Run *run, const Node *node, const char *cause) {
  finish_launches(run);
  if (run->state != RUN_GOING) return;
  run->state = RUN_TRAPPED;
  run->trap = node;
  run->fault = cause ? cause : "its data are unusual";
}

bool device_did(Run *run, bool succeeded) {
  if (!succeeded) fail_on_device(run, device_fault());
  return succeeded;
}
