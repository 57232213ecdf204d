// Chooses between the host and a kernel. Both give the same bits, so this may go by the clock.
//
// The host starts every loop whose kernel is not ready. Its polls show which loops it spends time
// in, and only those are built. A kernel that is ready takes over in the middle of its loop.
#include "runtime/build.h"
#include "runtime/execute.h"

// Seconds that the host has spent.
static const double BEFORE_BUILDING = 10e-3, // in all the loops of a region
    BEFORE_BUILDING_ONE = 0.5e-3,            // in one of them
    BEFORE_HANDING_OVER = 200e-6;            // in one pass through a loop; several launches' worth

static void request(Run *run, const LoopCode *loop) {
  run->region->kernels[loop->number].is_wanted = run->wants_kernels = true;
  request_kernel(run->region, loop->node);
}

// Short launches are judged together.
void note_launch(Run *run, const LoopCode *loop, Timing timing) {
  const double noticeable_seconds = 20e-3, clear_loss = 2;
  KernelDemand *kernel = &run->region->kernels[loop->number];
  Timing host = kernel->on_host, *own = &kernel->launched;
  own->seconds += timing.seconds;
  own->additions += timing.additions;
  if (own->seconds < noticeable_seconds) return;
  bool is_slow = own->seconds * host.additions > clear_loss * host.seconds * own->additions;
  *own = (Timing){0};
  kernel->slow_launches = is_slow ? kernel->slow_launches + 1 : 0;
}

// As on a slow device, or one that is busy. It soon gets another chance.
static bool is_slower_than_host(KernelDemand *kernel) {
  enum { TOLERATED_LAUNCHES = 2 };
  const double seconds_to_forgive = 0.25;
  if (kernel->slow_launches < TOLERATED_LAUNCHES) {
    kernel->trusted_at = kernel->on_host.seconds;
    return false;
  }
  if (kernel->on_host.seconds - kernel->trusted_at > seconds_to_forgive) kernel->slow_launches--;
  return true;
}

static bool is_ready(Run *run, const LoopCode *loop) {
  KernelDemand *kernel = &run->region->kernels[loop->number];
  if (!kernel->is_wanted || is_slower_than_host(kernel)) return false;
  KernelState state = kernel_state(run->region, loop->node);
  run->awaits_build |= state == KERNEL_BUILDING;
  return state == KERNEL_READY;
}

// If they cannot be built, the host does all the work.
static bool wait_for_kernels(Run *run) {
  if (run->wants_kernels && run->status) return true;
  run->wants_kernels = true;
  double started_at = seconds_now();
  if (await_kernels(run->region)) run->launching = LAUNCH_NEVER;
  run->seconds -= seconds_now() - started_at;
  return run->launching != LAUNCH_NEVER;
}

static bool is_used_in(const Run *run, const Buffer *buffer, const Node *loop) {
  EACH_NODE_WITHIN (node, loop)
    if (has(node, ACCESSES) && buffer_of(run, arg(node, 0)) == buffer) return true;
  return false;
}

// A kernel needs the whole of each array, where the host may be using only a part.
static double seconds_to_supply(const Run *run, const LoopCode *loop) {
  double total = 0;
  for (int i = 0; i < run->buffers.count; i++) {
    double seconds = seconds_to_send(run, run->buffers.at[i]);
    if (seconds > PER_LAUNCH && is_used_in(run, run->buffers.at[i], loop->node)) total += seconds;
  }
  return total;
}

// At the rate that the host has shown. A loop that may end early has to show that it is long.
static double seconds_on_host(const Run *run, const LoopCode *loop) {
  Timing seen = run->region->kernels[loop->number].on_host;
  double additions =
      (double)*register_at(run, loop->count) * scalar_of(run, loop->forecast.work).real;
  if (can_end_early(loop->node)) return 0;
  return additions * (seen.additions > 0 ? seen.seconds / seen.additions : ON_HOST);
}

// A kernel saves only a part of the host's time.
static bool repays_launch(const Run *run, const LoopCode *loop, double seconds) {
  const double launches_worth = 1.5, copies_worth = 3;
  return seconds > launches_worth * PER_LAUNCH &&
         seconds > copies_worth * seconds_to_supply(run, loop);
}

// If the processor stands by, the launch fails instead, and that takes the region.
static bool must_stay_on_host(const Run *run, const LoopCode *loop) {
  return !run->region->placing.has_choice && is_beyond_card(run, loop);
}

bool launches_at_once(Run *run, const LoopCode *loop) {
  // To run a loop on the host, data that are on a card would have to come back.
  bool has_memory_apart = !run->region->shares_memory;
  if (run->launching == LAUNCH_WHEN_BUILT && has_memory_apart && run->has_resident_input)
    run->launching = LAUNCH_ALWAYS;
  if (must_stay_on_host(run, loop)) return false;
  switch (run->launching) {
  case LAUNCH_NEVER: return false;
  case LAUNCH_ALWAYS: return wait_for_kernels(run);
  case LAUNCH_PARTWAY: return wait_for_kernels(run), false;
  case LAUNCH_WHEN_BUILT: break;
  }
  if (has_memory_apart && run->status) request(run, loop);
  return ((has_memory_apart && run->status) ||
          repays_launch(run, loop, seconds_on_host(run, loop))) &&
         is_ready(run, loop);
}

// With ordered carries, only the end of a chunk will do.
static void hand_over(Run *run, const LoopCode *loop) {
  run->stand_in.hands_over = true;
  if (!loop->ordered.count && !loop->postponed.count) *register_at(run, loop->end) = 0;
}

// A pause of the process would make a short loop seem to need a kernel, and once that has the loop,
// the host is timed no more. So no time between polls counts for much more than their mean.
static double without_pause(KernelDemand *kernel, double seconds) {
  const double usual_seconds = 30e-6, most_times_mean = 4;
  double mean = (kernel->on_host.seconds + usual_seconds) / (double)++kernel->polls;
  return fmin(seconds, most_times_mean * fmax(mean, usual_seconds));
}

// A pass through a loop that sees only one poll is too short to launch, so it does not count.
static void time_the_host(Run *run, const LoopCode *loop) {
  StandIn *stand_in = &run->stand_in;
  double now = seconds_now();
  int64_t index = *register_at(run, loop->index);
  if (stand_in->polled_at > 0) {
    KernelDemand *kernel = &run->region->kernels[loop->number];
    Timing *own = &kernel->on_host;
    double seconds = without_pause(kernel, now - stand_in->polled_at);
    own->seconds += seconds;
    own->additions +=
        (double)(index - stand_in->polled_index) * scalar_of(run, loop->forecast.work).real;
    stand_in->seconds += seconds;
    run->accounts[loop->node->origin].seconds_on_host += seconds;
    run->region->host_seconds += seconds;
  }
  stand_in->polled_at = now;
  stand_in->polled_index = index;
}

static void attend_to_kernel(Run *run, const LoopCode *loop) {
  time_the_host(run, loop);
  const StandIn *stand_in = &run->stand_in;
  double own = run->region->kernels[loop->number].on_host.seconds;
  if (!repays_launch(run, loop, stand_in->seconds)) return;
  if (own > BEFORE_BUILDING_ONE && run->region->host_seconds > BEFORE_BUILDING) request(run, loop);
  if (is_ready(run, loop) && stand_in->seconds > BEFORE_HANDING_OVER) hand_over(run, loop);
}

// About 30 microseconds.
int64_t fuel_between_polls(const Run *run) {
  return run->launching == LAUNCH_PARTWAY ? 100 : FUEL_BETWEEN_POLLS;
}

int64_t poll_host(Run *run) {
  enum { POLLS_BETWEEN_BREAKS = 64 };
  const LoopCode *loop = run->stand_in.loop;
  if (++run->polls == run->poll_limit && run->state == RUN_GOING) run->state = RUN_OUT_OF_STEPS;
  if (run->polls % POLLS_BETWEEN_BREAKS == 0) take_a_break(run);
  if (!loop || run->stand_in.hands_over) return fuel_between_polls(run);
  finish_launches(run); // one of them may have a trap that ends this loop
  if (must_stay_on_host(run, loop)) return fuel_between_polls(run);
  if (run->launching == LAUNCH_PARTWAY) hand_over(run, loop);
  if (run->launching == LAUNCH_WHEN_BUILT) attend_to_kernel(run, loop);
  return fuel_between_polls(run);
}
