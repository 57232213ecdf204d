// Runs a kernel's loop, in several launches where one will not do.
//
// A device that does not share memory cannot be told to stop, and may have a watchdog, so its
// launches are kept short. And a vector too large for one of the device's buffers is passed through
// a window, if each iteration touches only its own element.
#include <math.h>

#include "runtime/launch.h"

static const double SLICE_SECONDS = 0.1;

static int64_t most_elements(const Run *run, Rep rep) {
  return (int64_t)(run->region->device_info->largest_buffer / element_bytes(rep));
}

// Returns how many iterations one launch may have.
static int64_t open_windows(Run *run, Launch *l) {
  enum { WINDOW_FRACTION = 8 }; // of the largest buffer, since there may be several
  const KernelLayout *k = l->kernel;
  int64_t limit = UNBOUNDED;
  for (int i = 0; i < k->shared.count; i++) {
    const Node *buffer = k->shared.at[i];
    l->windows[i] = NULL;
    if (buffer_of(run, buffer)->data->size <= most_elements(run, buffer->rep)) continue;
    if (!can_have_window(k->loop, buffer))
      fail(run,
           "A vector is larger than the device's largest buffer, and cannot be used in pieces.");
    buffer_to_host(run, buffer_of(run, buffer));
    l->windows[i] = buffer_new(run, buffer->rep);
    limit = most_elements(run, REP_REALS) / WINDOW_FRACTION;
  }
  if (limit == UNBOUNDED || !(k->loop->flags & FLAG_GRID)) return limit;
  int64_t segment = segment_length(run, l->loop); // whole ones keep the order of sums
  return limit < segment ? limit : limit / segment * segment;
}

static void launch_through_windows(Run *run, Launch *l) {
  const Nodes *shared = &l->kernel->shared;
  for (int i = 0; i < shared->count; i++) {
    const Copies *whole = buffer_of(run, shared->at[i])->data;
    if (!l->windows[i]) continue;
    char *host = whole->host + (size_t)l->from * element_bytes(whole->rep);
    l->windows[i]->own =
        (Copies){whole->rep, host, least(l->to, whole->size) - l->from, .device_is_stale = true};
  }
  launch_once(run, l);
  for (int i = 0; i < shared->count; i++) {
    if (!l->windows[i]) continue;
    finish_launches(run);
    buffer_to_host(run, l->windows[i]);
    buffer_release(l->windows[i]);
  }
}

// A grid is taken to be no quicker than on a processor, which may well be the device.
static double seconds_per_iteration(const Run *run, const LoopCode *loop) {
  double work = scalar_of(run, loop->forecast.work).real + 1;
  return work * (loop->node->flags & FLAG_GRID ? ON_CPU / ASSUMED_CORES : ON_GPU);
}

// A grid's slices must not depend on the clock, or neither would its sums repeat.
static int64_t first_slice(const Run *run, const LoopCode *loop) {
  if (run->region->shares_memory) return UNBOUNDED;
  return most((int64_t)(SLICE_SECONDS / seconds_per_iteration(run, loop)),
              loop->node->flags & FLAG_GRID ? most_chunks(run->region) : 1);
}

int64_t segment_length(const Run *run, const LoopCode *loop) {
  const Region *region = run->region;
  if (region->target.lanes == 1) return first_slice(run, loop);
  int64_t chunks = most_chunks(region),
          share = (*register_at(run, loop->count) + chunks - 1) / chunks;
  return round_up(most(share, loop->least_chunk),
                  loop->node->flags & FLAG_LANES ? region->target.lanes : 1);
}

static int64_t next_slice(const Run *run, const Node *loop, int64_t slice) {
  if (loop->flags & FLAG_GRID) return slice;
  double scale = fmin(SLICE_SECONDS / (seconds_now() - run->launched_at), 2);
  return (int64_t)fmax(fmin((double)slice * scale, (double)UNBOUNDED), 1);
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
  int64_t count = *register_at(run, loop->count), *issued = register_at(run, loop->index);
  account_for_kernel(run, loop);
  if (count <= 0 || !have_kernel(run, loop->node)) return;
  Buffer *windows[k->shared.count + 1];
  Launch l = {.loop = loop, .kernel = k, .to = *issued, .windows = windows};
  reserve_for_kernel(run, &l);
  double seconds_each = run->region->shares_memory ? 0 : seconds_per_iteration(run, loop);
  int64_t limit = open_windows(run, &l), slice = first_slice(run, loop);
  while (l.to < count && !l.has_ended && run->state == RUN_GOING) {
    l.from = l.to;
    *issued = l.to += least(least(slice, limit), count - l.from);
    run->queued_seconds += seconds_each * (double)(l.to - l.from);
    launch_through_windows(run, &l);
    if (l.to < count || run->queued_seconds > SLICE_SECONDS) finish_launches(run);
    if (l.to < count && !l.has_ended) take_a_break(run);
    slice = next_slice(run, loop->node, slice);
  }
}
