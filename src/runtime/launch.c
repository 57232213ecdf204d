// Queues kernels, and waits for them only when the host needs what they have done.
//
// All the launches of a run share one status, so a trap also stops those queued behind it.
#include "runtime/launch.h"

#include <math.h>
#include <string.h>

#include "ir/evaluate.h"

enum { MILLISECONDS_BETWEEN_INTERRUPTS = 20, LONGEST_QUEUE = 256 };

static int64_t *status_words(const Run *run) { return (int64_t *)run->status->data->host; }

static Memory *lend(Run *run, Buffer *buffer, bool is_written) {
  Memory *memory = buffer_to_device(run, buffer);
  buffer->is_in_use = true;
  buffer->is_being_written |= is_written;
  buffer->data->host_is_stale |= is_written && !buffer->data->is_shared;
  return memory;
}

// One that is too large to be an argument is in a buffer, which an earlier kernel may still need.
static KernelArgument frame_argument(Run *run, const Launch *l) {
  size_t bytes = (size_t)frame_size(l->kernel) * sizeof *l->frame;
  if (is_frame_an_argument(l->kernel)) return (KernelArgument){.value = l->frame, .bytes = bytes};
  if (!run->frame) run->frame = buffer_of_words(run);
  buffer_reserve(run, run->frame, frame_size(l->kernel));
  buffer_replace(run, run->frame, l->frame, frame_size(l->kernel));
  return (KernelArgument){.memory = lend(run, run->frame, false)};
}

static bool start(Run *run, const Launch *l) {
  const KernelLayout *k = l->kernel;
  KernelArgument arguments[ARGUMENTS_BEFORE_SHARED + k->shared.count];
  arguments[0] = frame_argument(run, l);
  arguments[1] = (KernelArgument){.memory = lend(run, run->status, false)};
  arguments[2] =
      (KernelArgument){.memory = k->scratch.count ? lend(run, run->scratch, false) : NULL};
  for (int i = 0; i < k->shared.count; i++) {
    Buffer *buffer = l->windows[i] ? l->windows[i] : buffer_of(run, k->shared.at[i]);
    arguments[ARGUMENTS_BEFORE_SHARED + i] =
        (KernelArgument){.memory = lend(run, buffer, k->is_written[i])};
  }
  if (run->state != RUN_GOING) return false;
  Kernel *kernel = kernel_of(run->region, k->loop);
  return device_did(run, kernel_launch(kernel, arguments, COUNT_OF(arguments), range_of(run, l)));
}

// Only a device that shares memory sees the flag. On any other, the queue is short.
void abandon_launches(Run *run) {
  if (!run->status || !run->status->is_in_use) return;
  *(volatile int *)&status_words(run)[STATUS_TRAP] = -1;
  while (device_wait(run->region->device, MILLISECONDS_BETWEEN_INTERRUPTS) == LAUNCH_RUNNING) {
  }
}

// The launch was short but for the iteration that ran out, so its time is that of the fuel.
static void add_fuel(Run *run, double seconds) {
  const double longest_launch = 0.5, least_growth = 2, most_growth = 64;
  const double growth = fmin(longest_launch / fmax(seconds, 0), most_growth);
  if (growth < least_growth)
    fail_on_device(run, "A `while` loop runs too long for a device that cannot be interrupted.");
  else
    run->region->fuel *= (int64_t)growth;
}

// A kernel that lacked room or fuel is given more, and the region starts again.
static void note_trap(Run *run, int position) {
  enum { GROWTH = 4 };
  const Node *trap = run->region->reading.fn->body.first;
  while (trap->position != position) trap = following(trap, NULL);
  if (trap->op == OP_CHECK)
    trap_at(run, trap, trap->text);
  else if (trap->op != OP_LOOP)
    run->region->wanted[arg(trap, 0)->position] =
        least(GROWTH * status_words(run)[STATUS_WANTED], MAX_LENGTH);
  else
    add_fuel(run, seconds_now() - run->launched_at);
  if (run->state == RUN_GOING) run->state = RUN_MUST_RESTART;
}

// Only the last launch is seen to end, so they share the time by their forecasts.
static void share_out_time(Run *run, double seconds, double seconds_waiting) {
  double total = 0;
  for (int i = 0; i < run->queued.count; i++) total += run->queued.at[i].work;
  for (int i = 0; i < run->queued.count; i++) {
    const Queued *queued = &run->queued.at[i];
    run->accounts[queued->loop->node->origin].seconds += seconds * queued->work / total;
    note_launch(run, queued->loop, (Timing){seconds_waiting * queued->work / total, queued->work});
  }
}

static void forget_queue(Run *run, double waiting_since) {
  double now = seconds_now();
  share_out_time(run, now - run->launched_at, now - waiting_since);
  for (int i = 0; i < run->buffers.count; i++)
    run->buffers.at[i]->is_in_use = run->buffers.at[i]->is_being_written = false;
  if (!run->region->shares_memory) adapt_slices(run, now - run->launched_at);
  run->queued.count = 0;
}

// Then reads the status, with this many words of results.
static void wait_for_queue(Run *run, int64_t results) {
  double waiting_since = seconds_now();
  LaunchState state;
  while ((state = device_wait(run->region->device, MILLISECONDS_BETWEEN_INTERRUPTS)) ==
         LAUNCH_RUNNING)
    take_a_break(run);
  forget_queue(run, waiting_since);
  size_t bytes = (size_t)(first_result(&run->region->target) + results) * sizeof(int64_t);
  if (!device_did(run, state == LAUNCH_FINISHED) ||
      (!run->region->shares_memory &&
       !device_did(run, memory_read(run->status->data->memory, 0, bytes, run->status->data->host))))
    return;
  int trap;
  memcpy(&trap, &status_words(run)[STATUS_TRAP], sizeof trap);
  if (trap && run->state == RUN_GOING) note_trap(run, trap - 1);
}

// The kernels of a time loop count together. Any other counts alone while it runs, since those
// around it may be far quicker.
double share_done(const Run *run) {
  if (!run->queued.count || !run->region->shares_memory) return 1;
  if (!has_grid(run->queued.at[run->queued.count - 1].loop)) return NA_REAL;
  uint32_t taken = *(volatile uint32_t *)&status_words(run)[STATUS_TICKET];
  const Queued *running = &run->queued.at[run->queued.count - 1];
  while (running > run->queued.at && running->first_ticket >= taken) running--;
  if (running->loop->outer || !running->tickets) return (double)taken / run->tickets;
  return fmin((double)(taken - running->first_ticket) / running->tickets, 1);
}

void finish_launches(Run *run) {
  if (run->queued.count) wait_for_queue(run, 0);
}

static Scalar result_of(const Run *run, const KernelLayout *k, const Node *carry, int64_t part) {
  int64_t word = status_words(
      run)[first_result(&run->region->target) + part * k->carries.count + carry_number(k, carry)];
  return scalar_from_word(&run->region->target, carry->rep, word);
}

static void take_payloads(Run *run, const Launch *l, const Node *best, int64_t part) {
  for (const Node *carry = best->next; is_payload(carry); carry = carry->next)
    slot_of(run, carry)->scalar = result_of(run, l->kernel, carry, part);
}

static void combine_parts(Run *run, const Launch *l, const Node *carry) {
  const Node *pair[2] = {carry, partner_of(carry) ? partner_of(carry) : carry};
  Scalar total[2] = {scalar_of(run, pair[0]), scalar_of(run, pair[1])};
  for (int64_t part = 0; part < l->parts; part++) {
    Scalar later[2] = {result_of(run, l->kernel, pair[0], part),
                       result_of(run, l->kernel, pair[1], part)};
    if (is_running_best(carry->which) && supersedes(carry, later, total))
      take_payloads(run, l, carry, part);
    combine(carry, total, later);
  }
  slot_of(run, pair[1])->scalar = total[1];
  slot_of(run, pair[0])->scalar = total[0];
}

static void take_results(Run *run, Launch *l) {
  const KernelLayout *k = l->kernel;
  wait_for_queue(run, l->parts * k->carries.count);
  l->has_ended = can_end_early(k->loop) && status_words(run)[STATUS_HAS_ENDED];
  for (int i = 0; run->state == RUN_GOING && i < k->carries.count; i++) {
    const Node *carry = k->carries.at[i];
    if (!is_grid(k->loop))
      slot_of(run, carry)->scalar = result_of(run, k, carry, 0);
    else if (carry->which != COMBINE_PARTNER && !is_payload(carry))
      combine_parts(run, l, carry);
  }
}

// It has room for the usual results from the start, since making more means waiting. It is cleared
// before tickets wrap round, as an old one would then pass for new.
static void reserve_status(Run *run, int64_t results) {
  enum { USUAL_RESULTS = 1024 };
  if (!run->status) run->status = buffer_of_words(run);
  const int header = first_result(&run->region->target);
  if (header + results <= run->status->data->size && run->tickets <= INT32_MAX) return;
  buffer_reserve(run, run->status, header + most(results, USUAL_RESULTS));
  buffer_replace(run, run->status, (int64_t[STATUS_AFTER_QUEUES]){0}, header);
  run->tickets = 0;
}

void launch_once(Run *run, Launch *l) {
  const KernelLayout *k = l->kernel;
  int64_t frame[frame_size(k)];
  l->frame = frame;
  fill_frame(run, l);
  reserve_status(run, l->parts * k->carries.count + k->job_words);
  frame[FRAME_FIRST_TICKET] = run->tickets;
  frame[FRAME_TURN] = run->turn = !run->turn;
  double now = seconds_now();
  if (run->state != RUN_GOING || !start(run, l)) return;
  if (!run->queued.count) run->launched_at = now;
  double work = scalar_of(run, l->loop->forecast.work).real * (double)(l->to - l->from);
  Queued queued = {l->loop, work + PER_LAUNCH / ON_CPU, run->tickets,
                   is_grid(k->loop) ? (uint32_t)l->chunks : 0};
  PUSH(run->arena, run->queued, queued);
  run->tickets += queued.tickets;
  run->accounts[k->loop->origin].launches++;
  if (k->carries.count || can_end_early(k->loop))
    take_results(run, l);
  else if (run->queued.count == LONGEST_QUEUE)
    finish_launches(run);
}
