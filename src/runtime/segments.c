// Takes the host through a loop, a segment of its iterations at a time.
//
// Where the order of a sum shows, a segment is one of the chunks that the loop's kernel would make.
// So the kernel can take over between any two, and the result is the same.
#include "runtime/execute.h"
#include "runtime/launch.h"

static bool is_in_chunks(const Run *run, const LoopCode *loop) {
  return run->stand_in.loop == loop && is_grid(loop->node) && loop->ordered.count;
}

static void open_segment(Run *run, const LoopCode *loop) {
  int64_t from = *register_at(run, loop->index), left = *register_at(run, loop->count) - from;
  bool is_chunk = is_in_chunks(run, loop);
  *register_at(run, loop->from) = from;
  *register_at(run, loop->end) = from + (is_chunk ? least(segment_length(run, loop), left) : left);
  if (loop->ordered.count || loop->postponed.count) open_lanes(run, loop, is_chunk);
}

// The choice changes the order of the sums inside, so it rests on the forecast alone.
static bool is_stepped(const Run *run, const LoopCode *loop) {
  return loop->forecast.stepping_gain && scalar_of(run, loop->forecast.stepping_gain).real > 0;
}

bool begin_loop(Run *run, const LoopCode *loop) {
  bool is_empty = *register_at(run, loop->count) <= 0;
  *register_at(run, loop->index) = 0;
  *register_at(run, loop->is_reached) = true;
  if (!loop->outer) run->progress.loop = loop;
  if (is_kernel(loop->node) && !run->stand_in.loop) {
    bool steps = state_of(run, loop)->is_stepped = is_stepped(run, loop);
    if (!steps && launches_at_once(run, loop)) {
      launch(run, loop);
      return false;
    }
    if (!steps && !is_empty) run->stand_in = (StandIn){.loop = loop};
  }
  if (!is_empty) open_segment(run, loop);
  return !is_empty;
}

bool advance_loop(Run *run, const LoopCode *loop) {
  bool stands_in = run->stand_in.loop == loop,
       is_done = *register_at(run, loop->index) >= *register_at(run, loop->count);
  if (loop->ordered.count) close_lanes(run, loop, is_in_chunks(run, loop));
  if (!is_done && !(stands_in && run->stand_in.hands_over)) {
    open_segment(run, loop);
    return true;
  }
  if (stands_in) run->stand_in = (StandIn){0};
  if (!is_done) launch(run, loop);
  return false;
}
