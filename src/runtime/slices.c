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
  return limit;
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

// A grid's slices must not depend on the clock, or neither would its sums repeat.
static int64_t first_slice(const Run *run, const Node *loop, double seconds_each) {
  if (seconds_each == 0) return UNBOUNDED;
  double iterations = fmin(SLICE_SECONDS / seconds_each, (double)UNBOUNDED);
  return most((int64_t)iterations, loop->flags & FLAG_GRID ? most_chunks(run->region) : 1);
}

static int64_t next_slice(const Run *run, const Node *loop, int64_t slice) {
  if (loop->flags & FLAG_GRID) return slice;
  double scale = fmin(SLICE_SECONDS / (seconds_now() - run->launched_at), 2);
  return (int64_t)fmax(fmin((double)slice * scale, (double)UNBOUNDED), 1);
}

void launch(Run *run, const Node *loop) {
  const KernelLayout *k = layout_of(run->region, loop);
  Buffer *windows[k->shared.count + 1];
  Launch l = {.kernel = k, .windows = windows};
  reserve_for_kernel(run, k);
  double seconds_each = run->region->shares_memory ? 0 : seconds_per_iteration(run, loop);
  int64_t count = integer_of(run, arg(loop, 0)), limit = open_windows(run, &l),
          slice = first_slice(run, loop, seconds_each);
  while (l.to < count && !l.has_ended && run->state == RUN_GOING) {
    if (l.to > 0) take_a_break(run);
    l.from = l.to;
    l.to += least(least(slice, limit), count - l.from);
    run->queued_seconds += seconds_each * (double)(l.to - l.from);
    note_progress(run, loop, l.to);
    launch_through_windows(run, &l);
    if (l.to < count || run->queued_seconds > SLICE_SECONDS) finish_launches(run);
    slice = next_slice(run, loop, slice);
  }
}
