// Runs a kernel's loop, in several launches where one will not do.
//
// A device that does not share memory cannot be told to stop, and may have a watchdog. So there a
// loop is cut into slices, which start short in each run and grow as far as the clock allows. The
// order of a sum rests on its segments, which counts alone decide, and a slice holds whole ones.
#include <math.h>

#include "runtime/choice.h"
#include "runtime/launch.h"

static const double SLICE_SECONDS = 0.05;
// Additions by the forecast. Any device does the first in a grid within a slice's time, and the
// second in one work-item. The third bounds the harm if later iterations are far longer than the
// ones that were timed.
static const double SAFE_IN_GRID = 0x1p26, SAFE_IN_ONE_ITEM = 0x1p20, MOST_WORK = 0x1p35;

static double work_each(const Run *run, const LoopCode *loop) {
  return fmax(scalar_of(run, loop->forecast.work).real, 0) + 1;
}

// The forecast can only guess how long the iterations of such a loop are.
static bool is_nest(const LoopCode *loop) {
  return contains_op(loop->node, OP_LOOP) || contains_op(loop->node, OP_INVOKE);
}

// The shortest launch of a grid has a work-group on each compute unit. Windows allows 2 s.
bool is_beyond_card(const Run *run, const LoopCode *loop) {
  const double longest_launch = 1;
  const Placing *placing = &run->region->placing;
  if (!placing->is_on_card) return false;
  const Rates *rates = rates_of_card(placing->card);
  const int64_t items = least(*register_at(run, loop->count), GPU_GROUP) *
                        (has_grid(loop) ? device_info(placing->card)->compute_units : 0);
  return work_each(run, loop) * fmax(rates->serial, rates->parallel * (double)items) >
         longest_launch;
}

// If each work-item has one iteration, the groups' sums are added in turn, wherever a launch ends.
// Where that would leave a work-item too little to do, it has several, and a launch is a segment.
static int64_t segment_on_card(const Run *run, const LoopCode *loop) {
  const double most_rounds = 16, work_per_item = 1024;
  const double rounds = fmin(work_per_item / work_each(run, loop), most_rounds);
  return rounds < 2 || is_nest(loop) ? GPU_GROUP : (int64_t)rounds * most_chunks(run->region);
}

int64_t segment_length(const Run *run, const LoopCode *loop) {
  const Region *region = run->region;
  if (region->target.lanes == 1) return segment_on_card(run, loop);
  int64_t chunks = most_chunks(region),
          share = (*register_at(run, loop->count) + chunks - 1) / chunks;
  return round_up(most(share, loop->least_chunk), has_lanes(loop->node) ? region->target.lanes : 1);
}

// A grid is no sooner done with less than a work-group for each compute unit.
static int64_t slice_length(const Run *run, const LoopCode *loop) {
  const Region *region = run->region;
  if (region->shares_memory) return UNBOUNDED;
  const double safe = is_nest(loop) ? 0 : has_grid(loop) ? SAFE_IN_GRID : SAFE_IN_ONE_ITEM;
  const double allowance = fmax(state_of(run, loop)->allowance, safe);
  const int64_t length = (int64_t)(fmin(allowance, MOST_WORK) / work_each(run, loop));
  if (!has_grid(loop)) return most(length, 1);
  const int64_t groups = most(length / GPU_GROUP, region->device_info->compute_units);
  if (!loop->ordered.count) return groups * GPU_GROUP;
  const int64_t segment = segment_on_card(run, loop);
  return segment > GPU_GROUP ? segment : least(groups * GPU_GROUP, most_chunks(region));
}

// Only the whole queue is timed, so each loop is taken to have needed all that time.
void adapt_slices(Run *run, double seconds) {
  const double most_growth = 4;
  const double scale = seconds > 0 ? fmin(SLICE_SECONDS / seconds, most_growth) : 1;
  for (int i = 0; i < run->queued.count; i++) {
    LoopState *state = state_of(run, run->queued.at[i].loop);
    if (state->queued_work == 0) continue;
    const double afforded = scale * state->queued_work;
    state->allowance = scale < 1 ? afforded : fmax(state->allowance, afforded);
    state->queued_work = 0;
  }
  run->queued_slices = 0;
}

static void launch_slice(Run *run, Launch *l, int64_t limit) {
  const LoopCode *loop = l->loop;
  const int64_t count = *register_at(run, loop->count), slice = slice_length(run, loop);
  l->from = l->to;
  *register_at(run, loop->index) = l->to += least(least(slice, limit), count - l->from);
  if (!run->region->shares_memory) {
    state_of(run, loop)->queued_work += work_each(run, loop) * (double)(l->to - l->from);
    run->queued_slices += (double)(l->to - l->from) / (double)slice;
  }
  launch_through_windows(run, l);
  if (l->to < count || run->queued_slices > 1) finish_launches(run);
  if (l->to < count && !l->has_ended) take_a_break(run);
}

// The queue is emptied before a build, which would otherwise count as its kernels' time. If the
// build fails, the region starts again on the host.
static bool have_kernel(Run *run, const Node *loop) {
  if (is_built(run->region, loop)) return true;
  finish_launches(run);
  if (run->state == RUN_GOING && !kernel_of(run->region, loop)) run->state = RUN_MUST_RESTART;
  return run->state == RUN_GOING;
}

void launch(Run *run, const LoopCode *loop) {
  const KernelLayout *k = layout_of(run->region, loop->node);
  const int64_t count = *register_at(run, loop->count);
  if (is_beyond_card(run, loop)) fail_on_device(run, "One iteration is too long for the card.");
  account_for_kernel(run, loop);
  if (count <= 0 || run->state != RUN_GOING || !have_kernel(run, loop->node)) return;
  Buffer *windows[k->shared.count + 1];
  Launch l = {.loop = loop, .kernel = k, .to = *register_at(run, loop->index), .windows = windows};
  reserve_for_kernel(run, &l);
  const int64_t limit = open_windows(run, &l);
  while (l.to < count && !l.has_ended && run->state == RUN_GOING) launch_slice(run, &l, limit);
}
