// Launches one kernel: sizes its buffers, fills its frame, waits, and reads back what it left.
#include <string.h>

#include "ir/evaluate.h"
#include "runtime/run.h"

typedef struct {
  int64_t chunks, chunk_size, items, group;
} Grid;

static int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }
static int64_t most(int64_t a, int64_t b) { return a > b ? a : b; }
static int64_t round_up(int64_t n, int64_t unit) { return (n + unit - 1) / unit * unit; }

static const KernelLayout *layout_of(const Region *region, const Node *loop) {
  const KernelLayout *k = region->emitted.kernels.at;
  while (k->loop != loop) k++;
  return k;
}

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

static Grid plan_grid(const Run *run, const Node *loop, int64_t item_bytes) {
  enum { CPU_CHUNKS = 512, GPU_CHUNKS = 1 << 16, GPU_GROUP = 64, SCRATCH_BYTES = 1 << 28 };
  const Region *region = run->region;
  int64_t count = integer_of(run, arg(loop, 0)), lanes = region->target.lanes;
  if (!(loop->flags & FLAG_GRID)) return (Grid){1, count, 1, 1};
  if (lanes == 1) {
    int64_t chunks = least(count, GPU_CHUNKS),
            items = most(least(chunks, SCRATCH_BYTES / most(item_bytes, 1)), 1);
    // The group is fixed because PoCL compiles again for each size.
    int64_t group = item_bytes > SCRATCH_BYTES / GPU_GROUP ? 1 : GPU_GROUP;
    return (Grid){chunks, 0, round_up(items, group), group};
  }
  int64_t size =
      round_up((count + CPU_CHUNKS - 1) / CPU_CHUNKS, loop->flags & FLAG_LANES ? lanes : 1);
  int64_t chunks = (count + size - 1) / size;
  return (Grid){chunks, size, least(chunks, region->device_info->compute_units), 1};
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

static int64_t *words_of(const Buffer *frame) { return (int64_t *)frame->host; }

static Grid fill_frame(Run *run, const KernelLayout *k) {
  int64_t header[results_word(k)];
  memset(header, 0, sizeof header);
  for (int i = 0; i < k->scalars.count; i++)
    header[FRAME_SCALARS + i] = integer_of(run, k->scalars.at[i]);
  for (int i = 0; i < k->shared.count; i++) {
    Buffer *buffer = buffer_of(run, k->shared.at[i]);
    buffer_reserve(run, buffer, expected_size(run, k->loop, k->shared.at[i]));
    header[size_word(k, i)] = buffer->size;
  }
  header[FRAME_ITEM_BYTES] = plan_scratch(run, k, header);
  Grid grid = plan_grid(run, k->loop, header[FRAME_ITEM_BYTES]);
  header[FRAME_CHUNKS] = grid.chunks;
  header[FRAME_CHUNK_SIZE] = grid.chunk_size;
  buffer_reserve(run, run->scratch,
                 grid.items * header[FRAME_ITEM_BYTES] / (int64_t)sizeof(double));
  buffer_reserve(run, run->frame, results_word(k) + grid.chunks * k->carries.count);
  if (run->state != RUN_GOING) return grid;
  memcpy(run->frame->host, header, sizeof header);
  run->frame->device_is_stale = run->scratch->device_is_stale = false;
  Memory *frame = buffer_to_device(run, run->frame);
  if (frame && !run->region->shares_memory)
    device_did(run, memory_write(frame, 0, sizeof header, header));
  return grid;
}

static bool start(Run *run, const KernelLayout *k, Grid grid) {
  Memory *arguments[k->shared.count + 2];
  arguments[0] = run->frame->memory;
  arguments[1] = k->scratch.count ? buffer_to_device(run, run->scratch) : NULL;
  for (int i = 0; i < k->shared.count; i++) {
    Buffer *buffer = buffer_of(run, k->shared.at[i]);
    arguments[i + 2] = buffer_to_device(run, buffer);
    buffer->host_is_stale |= !run->region->shares_memory && writes_to(k->loop, k->shared.at[i]);
  }
  Kernel *kernel = run->state == RUN_GOING ? program_kernel(run->region->program, k->name) : NULL;
  return device_did(run, kernel && kernel_launch(kernel, arguments, k->shared.count + 2,
                                                 (size_t)grid.items, (size_t)grid.group));
}

enum { MILLISECONDS_BETWEEN_INTERRUPTS = 50 };

static bool wait_for_kernel(Run *run) {
  LaunchState state;
  run->is_launching = true;
  while ((state = device_wait(run->region->device, MILLISECONDS_BETWEEN_INTERRUPTS)) ==
         LAUNCH_RUNNING)
    R_CheckUserInterrupt();
  run->is_launching = false;
  return device_did(run, state == LAUNCH_FINISHED);
}

// Only a device that shares memory sees the flag. Any other has to finish.
void abandon_launch(Run *run) {
  if (!run->is_launching) return;
  *(volatile int *)&words_of(run->frame)[FRAME_TRAP] = -1;
  while (device_wait(run->region->device, MILLISECONDS_BETWEEN_INTERRUPTS) == LAUNCH_RUNNING) {
  }
}

static void note_trap(Run *run, const Node *loop, int position) {
  enum { GROWTH = 4 };
  run->state = RUN_TRAPPED;
  EACH_NODE_WITHIN (node, loop)
    if (node->position == position) run->trap = node;
  if (run->trap->op != OP_CHECK)
    run->region->wanted[arg(run->trap, 0)->position] =
        least(GROWTH * words_of(run->frame)[FRAME_WANTED], MAX_LENGTH);
}

// A loop's carries are consecutive nodes, so their positions give their places among the results.
static void combine_chunks(Run *run, const KernelLayout *k, const Node *carry, int64_t chunks) {
  const Node *pair[2] = {carry, partner_of(carry) ? partner_of(carry) : carry};
  Scalar total[2] = {scalar_of(run, pair[0]), scalar_of(run, pair[1])};
  const int64_t *results = words_of(run->frame) + results_word(k);
  int first = k->carries.at[0]->position;
  for (int64_t chunk = 0; chunk < chunks; chunk++, results += k->carries.count)
    combine(
        carry, total,
        (Scalar[2]){{results[pair[0]->position - first]}, {results[pair[1]->position - first]}});
  slot_of(run, pair[1])->scalar = total[1];
  slot_of(run, pair[0])->scalar = total[0];
}

static void read_results(Run *run, const KernelLayout *k, Grid grid) {
  const int64_t *words = words_of(run->frame);
  size_t bytes = (size_t)(results_word(k) + grid.chunks * k->carries.count) * sizeof *words;
  if (!run->region->shares_memory &&
      !device_did(run, memory_read(run->frame->memory, 0, bytes, run->frame->host)))
    return;
  int trap;
  memcpy(&trap, &words[FRAME_TRAP], sizeof trap);
  if (trap) note_trap(run, k->loop, trap - 1);
  for (int i = 0; !trap && i < k->carries.count; i++) {
    const Node *carry = k->carries.at[i];
    if (!(k->loop->flags & FLAG_GRID))
      slot_of(run, carry)->scalar.integer = words[results_word(k) + i];
    else if (carry->which != COMBINE_PARTNER)
      combine_chunks(run, k, carry, grid.chunks);
  }
}

void launch(Run *run, const Node *loop) {
  const KernelLayout *k = layout_of(run->region, loop);
  double started = seconds_now();
  if (!run->frame) {
    run->frame = buffer_new(run, REP_REALS);
    run->scratch = buffer_new(run, REP_REALS);
  }
  Grid grid = fill_frame(run, k);
  if (run->state == RUN_GOING && start(run, k, grid) && wait_for_kernel(run))
    read_results(run, k, grid);
  run->accounts[loop->origin].launches++;
  run->accounts[loop->origin].seconds += seconds_now() - started;
}
