// Prepares a launch: the sizes of its buffers, its grid and its frame.
#include "runtime/launch.h"

static int64_t round_up(int64_t n, int64_t unit) { return (n + unit - 1) / unit * unit; }

// The size that a kernel will want of a buffer. If it falls short, the kernel says so.
static int64_t expected_size(Run *run, const Node *loop, const Node *buffer) {
  enum { MARGIN = 64 };
  int64_t size = run->region->wanted[buffer->position];
  for (int i = 0; i < buffer->users.count; i++) {
    const Node *user = buffer->users.at[i];
    if ((user->op != OP_RESERVE && user->op != OP_MOVE) || arg(user, 0) != buffer ||
        !is_within(user, loop))
      continue;
    const Node *length = arg(user, user->args.count - 1);
    int64_t guess = is_within(length, loop) ? 2 * estimate_integer(run, loop, length) + MARGIN
                                            : integer_of(run, length);
    size = most(size, least(guess, MAX_LENGTH));
  }
  return size;
}

void reserve_for_kernel(Run *run, const KernelLayout *k) {
  for (int i = 0; i < k->shared.count; i++)
    buffer_reserve(run, buffer_of(run, k->shared.at[i]),
                   expected_size(run, k->loop, k->shared.at[i]));
}

static void plan_grid(const Region *region, Launch *l, int64_t item_bytes) {
  enum { SCRATCH_BYTES = 1 << 28 };
  int64_t count = l->to - l->from, lanes = region->target.lanes, chunks = most_chunks(region);
  unsigned flags = l->kernel->loop->flags;
  l->chunks = l->items = l->group = 1;
  if (flags & FLAG_GRID && lanes == 1) {
    l->chunks = least(count, chunks);
    // The group hardly ever changes, because PoCL compiles again for each size.
    l->group = item_bytes > SCRATCH_BYTES / GPU_GROUP ? 1 : GPU_GROUP;
    l->items = round_up(most(least(l->chunks, SCRATCH_BYTES / most(item_bytes, 1)), 1), l->group);
  } else if (flags & FLAG_GRID) {
    l->chunk_size = round_up((count + chunks - 1) / chunks, flags & FLAG_LANES ? lanes : 1);
    l->chunks = (count + l->chunk_size - 1) / l->chunk_size;
    l->items = least(l->chunks, region->device_info->compute_units);
  }
  l->parts = l->kernel->combines_in_groups ? round_up(l->chunks, l->group) / l->group : l->chunks;
}

// Lays out one work-item's scratch memory in the frame, and gives its size.
static int64_t plan_scratch(Run *run, const KernelLayout *k, int64_t *frame) {
  enum { CACHE_LINE = 64 };
  int64_t bytes = 0;
  for (int i = 0; i < k->scratch.count; i++) {
    const Node *buffer = k->scratch.at[i];
    int64_t size = most(expected_size(run, k->loop, buffer), 1),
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
  words[FRAME_CHUNK_SIZE] = l->chunk_size;
  for (int i = 0; i < k->scalars.count; i++)
    words[FRAME_SCALARS + i] = word_of(run, k->scalars.at[i]);
  for (int i = 0; i < k->shared.count; i++) {
    words[size_word(k, i)] = l->windows[i] ? l->to : buffer_of(run, k->shared.at[i])->data->size;
    words[size_word(k, i) + 1] = l->windows[i] ? l->from : 0;
  }
  for (int i = 0; i < k->carries.count; i++)
    words[carries_word(k) + i] = word_of(run, k->carries.at[i]);
}

void fill_frame(Run *run, Launch *l) {
  int64_t item_bytes = l->frame[FRAME_ITEM_BYTES] = plan_scratch(run, l->kernel, l->frame);
  plan_grid(run->region, l, item_bytes);
  write_arguments(run, l, l->frame);
  if (!run->scratch) run->scratch = buffer_of_words(run);
  buffer_reserve(run, run->scratch, l->items * item_bytes / (int64_t)sizeof(int64_t));
  run->scratch->data->device_is_stale = false;
}
