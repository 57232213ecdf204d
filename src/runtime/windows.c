// Fits a kernel's buffers into the device's memory.
//
// If there is too little room, the run's other buffers go back to the host. A vector that still
// does not fit, or is above the largest buffer, passes through a window, if each iteration touches
// only its own element.
#include "bytecode/callback.h"
#include "runtime/launch.h"

static int64_t bytes_of(const Copies *data) {
  return data->size * (int64_t)element_bytes(data->rep);
}

// The bytes that would be left with all the kernel's buffers on the device.
static int64_t spare_room(const Run *run, const Launch *l) {
  const Region *region = run->region;
  if (!region->placing.is_on_card) return UNBOUNDED;
  int64_t room = (int64_t)device_room(region->device);
  if (l->kernel->scratch.count) room -= scratch_limit(region);
  for (int i = 0; i < l->kernel->shared.count; i++) {
    const Copies *data = buffer_of(run, l->kernel->shared.at[i])->data;
    if (!data->memory) room -= bytes_of(data);
  }
  return room;
}

static bool is_shared_with(const Run *run, const Launch *l, const Buffer *buffer) {
  for (int i = 0; i < l->kernel->shared.count; i++)
    if (buffer_of(run, l->kernel->shared.at[i]) == buffer) return true;
  return false;
}

static void evict_others(Run *run, const Launch *l) {
  finish_launches(run);
  for (int i = 0; i < run->buffers.count && run->state == RUN_GOING; i++) {
    Buffer *buffer = run->buffers.at[i];
    if (!buffer->own.memory || buffer->holds_words || is_shared_with(run, l, buffer)) continue;
    buffer_to_host(run, buffer);
    buffer_release(buffer);
    buffer->own.device_is_stale = true;
  }
}

// A gpuArray() that nothing refers to keeps its memory until R collects it.
static void collect_garbage(Run *run) {
  if (!run->has_resident_input || run->has_collected) return;
  run->has_collected = true;
  bool was_held = yield_stream();
  R_gc();
  if (was_held) hold_stream();
}

// Gives what spare_room() then does.
static int64_t make_room(Run *run, const Launch *l) {
  enum { FOR_RESULTS = 1 << 20 };
  if (spare_room(run, l) < FOR_RESULTS) collect_garbage(run);
  if (spare_room(run, l) < FOR_RESULTS) evict_others(run, l);
  return spare_room(run, l) - FOR_RESULTS;
}

static bool needs_window(Run *run, const Launch *l, const Node *buffer, bool is_tight) {
  const Copies *data = buffer_of(run, buffer)->data;
  const bool is_too_large = bytes_of(data) > (int64_t)run->region->device_info->largest_buffer;
  if (!is_too_large &&
      (!is_tight || data->memory || data->size < *register_at(run, l->loop->count)))
    return false;
  if (can_have_window(l->kernel->loop, buffer)) return true;
  if (is_too_large)
    fail_on_device(
        run, "A vector is larger than the device's largest buffer, and cannot be used in pieces.");
  return false;
}

// Whole segments keep the order of sums.
static int64_t in_whole_segments(Run *run, const Launch *l, int64_t iterations) {
  const int64_t segment = segment_length(run, l->loop);
  if (iterations >= segment) return iterations / segment * segment;
  if (iterations < 1 || (l->loop->ordered.count && run->region->target.lanes == 1))
    fail_on_device(run, "The device has too little memory for the vectors of one loop.");
  return most(iterations, 1);
}

int64_t open_windows(Run *run, Launch *l) {
  const Nodes *shared = &l->kernel->shared;
  int64_t room = make_room(run, l), bytes_each = 0;
  const bool is_tight = room < 0;
  for (int i = 0; i < shared->count; i++) {
    Buffer *whole = buffer_of(run, shared->at[i]);
    l->windows[i] = NULL;
    if (!needs_window(run, l, shared->at[i], is_tight)) continue;
    buffer_to_host(run, whole);
    whole->data->device_is_stale = true;
    l->windows[i] = buffer_new(run, whole->data->rep);
    bytes_each += (int64_t)element_bytes(whole->data->rep);
    if (run->region->placing.is_on_card) room += bytes_of(whole->data);
  }
  if (!bytes_each) return UNBOUNDED;
  const int64_t longest = (int64_t)(run->region->device_info->largest_buffer / sizeof(double));
  return in_whole_segments(run, l, least(longest, room / 2 / bytes_each));
}

void launch_through_windows(Run *run, Launch *l) {
  const Nodes *shared = &l->kernel->shared;
  for (int i = 0; i < shared->count; i++) {
    const Copies *whole = buffer_of(run, shared->at[i])->data;
    if (!l->windows[i]) continue;
    const int64_t from = least(l->from, whole->size);
    l->windows[i]->own =
        (Copies){whole->rep, whole->host + (size_t)from * element_bytes(whole->rep),
                 least(l->to, whole->size) - from, .device_is_stale = true};
  }
  launch_once(run, l);
  for (int i = 0; i < shared->count; i++) {
    if (!l->windows[i]) continue;
    finish_launches(run);
    buffer_to_host(run, l->windows[i]);
    buffer_release(l->windows[i]);
  }
}
