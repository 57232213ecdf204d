// Prepares a launch: the sizes of its buffers, its grid and its frame.
#include "runtime/launch.h"

// The size that a kernel will want of a buffer. If it falls short, the kernel says so.
static int64_t expected_size(const Run *run, const LoopCode *loop, const Node *buffer) {
  const Buffer *on_host = buffer_of(run, buffer); // which may have run some of the iterations
  int64_t size = most(run->region->wanted[buffer->position], on_host ? on_host->data->size : 0);
  for (int i = 0; i < loop->forecast.rooms.count; i++) {
    Room room = loop->forecast.rooms.at[i];
    if (room.buffer == buffer) size = most(size, least(integer_of(run, room.length), MAX_LENGTH));
  }
  return size;
}

void reserve_for_kernel(Run *run, const Launch *l) {
  const Nodes *shared = &l->kernel->shared;
  for (int i = 0; i < shared->count; i++)
    buffer_reserve(run, buffer_of(run, shared->at[i]), expected_size(run, l->loop, shared->at[i]));
}

int64_t scratch_limit(const Region *region) {
  enum { SCRATCH_BYTES = 1 << 28, SCRATCH_FRACTION = 8 }; // of the device's memory
  const DeviceInfo *info = region->device_info;
  return least(SCRATCH_BYTES, least((int64_t)info->largest_buffer,
                                    (int64_t)info->memory_bytes / SCRATCH_FRACTION));
}

// The group hardly ever changes, because PoCL compiles again for each size. A smaller one would add
// up a sum in another order than the host does.
static void plan_groups(Run *run, Launch *l, int64_t item_bytes) {
  Region *region = run->region;
  const bool needs_whole_group = l->kernel->combines_in_groups && l->loop->ordered.count;
  const int64_t most_items = scratch_limit(region) / most(item_bytes, 1);
  l->chunks = least(l->to - l->from, most_chunks(region));
  l->group =
      most_items < GPU_GROUP && !needs_whole_group ? 1 : largest_group(region, l->loop->node);
  l->items = least(round_up(l->chunks, l->group), most(most_items / l->group, 1) * l->group);
  if (needs_whole_group && l->group < GPU_GROUP)
    fail_on_device(run, "The device's work-groups are too small for the kernel of a sum.");
}

static int64_t power_of_two_within(int64_t limit, int64_t wanted) {
  int64_t power = 1;
  while (power < least(limit, wanted)) power *= 2;
  return power;
}

// A rectangle is no wider and no taller than it can fill.
NDRange range_of(const Run *run, const Launch *l) {
  if (!l->kernel->rows) return line_of((size_t)l->items, (size_t)l->group);
  const int64_t rows = integer_of(run, l->kernel->rows),
                columns = (l->to - 1) / rows - l->from / rows + 1;
  const int64_t usual_rows = power_of_two_within(least(RECTANGLE_ROWS, l->group), rows),
                group_columns = power_of_two_within(l->group / usual_rows, columns),
                group_rows = l->group / group_columns;
  const int64_t down = round_up(least(rows, most_chunks(run->region) / group_columns), group_rows),
                across = round_up(least(columns, most(most_chunks(run->region) / down, 1)),
                                  group_columns);
  return (NDRange){{(size_t)down, (size_t)across}, {(size_t)group_rows, (size_t)group_columns}};
}

// Helpers come if the forecast sees a gain in any of the kernel's grids.
static void plan_team(const Run *run, Launch *l, int64_t item_bytes) {
  const Nodes *gains = &l->loop->forecast.sharing_gains;
  const int64_t threads =
      least(thread_count(run->region), scratch_limit(run->region) / most(item_bytes, 1));
  for (int i = 0; threads > 1 && i < gains->count; i++)
    if (scalar_of(run, gains->at[i]).real > 0) l->shared_grids |= (int64_t)1 << i;
  if (l->shared_grids) l->chunks = l->items = threads;
}

static void plan_grid(Run *run, Launch *l, int64_t item_bytes) {
  const Region *region = run->region;
  int64_t count = l->to - l->from;
  const Node *loop = l->kernel->loop;
  l->chunks = l->items = l->group = l->parts = 1;
  if (is_one_group(l->kernel)) l->items = l->group = largest_group(run->region, loop);
  if (!is_grid(loop)) {
    plan_team(run, l, item_bytes);
    return;
  }
  if (region->target.lanes == 1) {
    plan_groups(run, l, item_bytes);
  } else {
    l->chunk_size = segment_length(run, l->loop);
    l->chunks = (count + l->chunk_size - 1) / l->chunk_size;
    l->items = least(l->chunks, thread_count(region));
  }
  l->parts = l->kernel->combines_in_groups ? round_up(l->chunks, l->group) / l->group : l->chunks;
}

// Lays out one work-item's scratch memory in the frame, and gives its size.
static int64_t plan_scratch(const Run *run, const Launch *l, int64_t *frame) {
  enum { CACHE_LINE = 64 };
  const KernelLayout *k = l->kernel;
  int64_t bytes = 0;
  for (int i = 0; i < k->scratch.count; i++) {
    const Node *buffer = k->scratch.at[i];
    int64_t size = most(expected_size(run, l->loop, buffer), 1),
            copies = buffer->variance == VARYING ? run->region->target.lanes : 1;
    frame[scratch_word(k, i)] = size;
    frame[scratch_word(k, i) + 1] = bytes;
    bytes += round_up(size * copies * (int64_t)element_bytes(buffer->rep), CACHE_LINE);
  }
  return bytes;
}

static int64_t word_of(const Run *run, const Node *value) {
  return word_from_scalar(&run->region->target, value->rep, scalar_of(run, value));
}

static void write_arguments(const Run *run, const Launch *l, int64_t *words) {
  const KernelLayout *k = l->kernel;
  words[FRAME_FROM] = l->from;
  words[FRAME_TO] = l->to;
  words[FRAME_FUEL] = run->region->fuel;
  words[FRAME_CHUNKS] = l->chunks;
  words[FRAME_CHUNK_SIZE] = is_grid(k->loop) ? l->chunk_size : l->shared_grids;
  if (k->rows) words[FRAME_FIRST_COLUMN] = l->from / integer_of(run, k->rows);
  for (int i = 0; i < k->scalars.count; i++)
    words[FRAME_SCALARS + i] = word_of(run, k->scalars.at[i]);
  for (int i = 0; i < k->shared.count; i++) {
    words[size_word(k, i)] = l->windows[i] ? l->to : buffer_of(run, k->shared.at[i])->data->size;
    words[size_word(k, i) + 1] = l->windows[i] ? l->from : 0;
  }
  for (int i = 0; i < k->carries.count; i++)
    words[carries_word(k) + i] = word_of(run, k->carries.at[i]);
}

// Nothing in it need be kept, and twice the size might be more than the device has.
static void reserve_scratch(Run *run, int64_t words) {
  if (!run->scratch) run->scratch = buffer_of_words(run);
  Buffer *scratch = run->scratch;
  if (words <= scratch->own.size) return;
  if (scratch->is_in_use) finish_launches(run);
  words = most(words,
               least(2 * scratch->own.size, scratch_limit(run->region) / (int64_t)sizeof(int64_t)));
  buffer_release(scratch);
  scratch->own = (Copies){.rep = scratch->own.rep};
  buffer_reserve(run, scratch, words);
}

void fill_frame(Run *run, Launch *l) {
  int64_t item_bytes = l->frame[FRAME_ITEM_BYTES] = plan_scratch(run, l, l->frame);
  plan_grid(run, l, item_bytes);
  write_arguments(run, l, l->frame);
  reserve_scratch(run, l->items * item_bytes / (int64_t)sizeof(int64_t));
}
