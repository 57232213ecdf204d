// Launches a kernel, waits for it, and reads back what it left.
#include "runtime/launch.h"

#include <string.h>

#include "ir/evaluate.h"

static bool start(Run *run, const Launch *l) {
  const KernelLayout *k = l->kernel;
  Memory *arguments[k->shared.count + 2];
  arguments[0] = run->frame->memory;
  arguments[1] = run->scratch->memory;
  for (int i = 0; i < k->shared.count; i++) {
    Buffer *buffer = l->windows[i] ? l->windows[i] : buffer_of(run, k->shared.at[i]);
    arguments[i + 2] = buffer_to_device(run, buffer);
    buffer->host_is_stale |= !run->region->shares_memory && writes_to(k->loop, k->shared.at[i]);
  }
  Kernel *kernel = run->state == RUN_GOING ? program_kernel(run->region->program, k->name) : NULL;
  return device_did(run, kernel && kernel_launch(kernel, arguments, k->shared.count + 2,
                                                 (size_t)l->items, (size_t)l->group));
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

// Only a device that shares memory sees the flag. On any other, launches are short.
void abandon_launch(Run *run) {
  if (!run->is_launching) return;
  *(volatile int *)&frame_words(run)[FRAME_TRAP] = -1;
  while (device_wait(run->region->device, MILLISECONDS_BETWEEN_INTERRUPTS) == LAUNCH_RUNNING) {
  }
}

// A kernel that lacked room or fuel is given more, and the region starts again.
static void note_trap(Run *run, const Node *loop, int position) {
  enum { GROWTH = 4 };
  const double longest_launch = 0.25;
  const Node *trap = first_within(loop);
  while (trap->position != position) trap = following(trap, loop);
  if (trap->op == OP_CHECK)
    trap_at(run, trap, trap->text);
  else if (trap->op != OP_LOOP)
    run->region->wanted[arg(trap, 0)->position] =
        least(GROWTH * frame_words(run)[FRAME_WANTED], MAX_LENGTH);
  else if (seconds_now() - run->launched_at > longest_launch)
    trap_at(run, trap, "a loop runs too long for a device that cannot be interrupted");
  else
    run->region->fuel *= GROWTH;
  if (run->state == RUN_GOING) run->state = RUN_MUST_RESTART;
}

// A loop's carries are consecutive nodes, so their positions give their places among the results.
static void combine_chunks(Run *run, const KernelLayout *k, const Node *carry, int64_t chunks) {
  const Node *pair[2] = {carry, partner_of(carry) ? partner_of(carry) : carry};
  Scalar total[2] = {scalar_of(run, pair[0]), scalar_of(run, pair[1])};
  const int64_t *results = frame_words(run) + results_word(k);
  int first = k->carries.at[0]->position;
  for (int64_t chunk = 0; chunk < chunks; chunk++, results += k->carries.count)
    combine(
        carry, total,
        (Scalar[2]){{results[pair[0]->position - first]}, {results[pair[1]->position - first]}});
  slot_of(run, pair[1])->scalar = total[1];
  slot_of(run, pair[0])->scalar = total[0];
}

static void read_results(Run *run, Launch *l) {
  const KernelLayout *k = l->kernel;
  const int64_t *words = frame_words(run);
  size_t bytes = (size_t)(results_word(k) + l->chunks * k->carries.count) * sizeof *words;
  if (!run->region->shares_memory &&
      !device_did(run, memory_read(run->frame->memory, 0, bytes, run->frame->host)))
    return;
  int trap;
  memcpy(&trap, &words[FRAME_TRAP], sizeof trap);
  if (trap) note_trap(run, k->loop, trap - 1);
  l->has_ended = words[FRAME_HAS_ENDED];
  for (int i = 0; !trap && i < k->carries.count; i++) {
    const Node *carry = k->carries.at[i];
    if (!(k->loop->flags & FLAG_GRID))
      slot_of(run, carry)->scalar.integer = words[results_word(k) + i];
    else if (carry->which != COMBINE_PARTNER)
      combine_chunks(run, k, carry, l->chunks);
  }
}

void launch_once(Run *run, Launch *l) {
  Account *account = &run->accounts[l->kernel->loop->origin];
  run->launched_at = seconds_now();
  fill_frame(run, l);
  if (run->state != RUN_GOING || !start(run, l)) return;
  if (wait_for_kernel(run)) read_results(run, l);
  account->launches++;
  account->seconds += seconds_now() - run->launched_at;
}
