// Keeps the partial sums that a kernel's lanes or work-items would, and combines them in the same
// order (emit/combine.c). Between segments a carry's own register holds the total so far.
#include "ir/evaluate.h"
#include "runtime/execute.h"
#include "runtime/launch.h"

// A carry and its partner.
typedef struct {
  Scalar of[2];
} Partial;

static bool has_gpu_shape(const Run *run) { return run->region->target.lanes == 1; }

// A power of two. A graphics card's work-items take every so-manyth iteration, as lanes do.
static int64_t lanes_of(const Run *run, const LoopCode *loop, bool is_chunk) {
  if (is_chunk && has_gpu_shape(run)) return most_chunks(run->region);
  return has_lanes(loop->node) ? run->region->target.lanes : 1;
}

static void make_room(Run *run, const LoopCode *loop, LoopState *state) {
  if (state->width <= state->capacity) return;
  state->capacity = least(most(2 * state->width, 16), *register_at(run, loop->mask) + 1);
  for (int i = 0; i < loop->ordered.count; i++)
    run->slots[loop->partials + i].partials = NEW(run->arena, Scalar, state->capacity);
  state->totals = NEW(run->arena, Scalar, loop->ordered.count);
  state->postponed = NEW(run->arena, Postponed, loop->postponed.count * state->capacity);
}

// A loop that has neither lanes nor chunks just goes on from its first values.
static bool starts_afresh(const LoopCode *loop, bool is_chunk) {
  return is_chunk || has_lanes(loop->node);
}

void open_lanes(Run *run, const LoopCode *loop, bool is_chunk) {
  LoopState *state = state_of(run, loop);
  int64_t lanes = lanes_of(run, loop, is_chunk);
  *register_at(run, loop->mask) = lanes - 1;
  const int64_t count = *register_at(run, loop->end) - *register_at(run, loop->from);
  state->width = least(lanes, count);
  state->is_long = count > FEW_ITERATIONS;
  make_room(run, loop, state);
  for (int i = 0; i < loop->ordered.count; i++) {
    const Node *carry = loop->ordered.at[i];
    state->totals[i] = scalar_of(run, carry);
    Scalar first = starts_afresh(loop, is_chunk) ? combine_identity(carry) : state->totals[i];
    for (int64_t lane = 0; lane < state->width; lane++) partials_of(run, loop, i)[lane] = first;
  }
}

// A carry's lanes, and its partner's or else its own again.
typedef struct {
  const Node *carry;
  Scalar *of[2];
  int64_t width;
} Lanes;

static Partial partial_at(const Lanes *lanes, int64_t lane) {
  return (Partial){{lanes->of[0][lane], lanes->of[1][lane]}};
}

static Partial identity_of(const Node *carry) { return (Partial){{combine_identity(carry)}}; }

static void combine_in_turn(const Lanes *lanes, Partial *total) {
  for (int64_t lane = 0; lane < lanes->width; lane++)
    combine(lanes->carry, total->of, partial_at(lanes, lane).of);
}

// `size` lanes from `first`, of which any beyond the width hold nothing.
static void combine_by_halves(const Lanes *lanes, int64_t first, int size, Partial *total) {
  Partial cells[GPU_GROUP];
  for (int i = 0; i < size; i++)
    cells[i] = first + i < lanes->width ? partial_at(lanes, first + i) : identity_of(lanes->carry);
  for (int apart = size / 2; apart > 0; apart /= 2)
    for (int i = 0; i < apart; i++) combine(lanes->carry, cells[i].of, cells[i + apart].of);
  combine(lanes->carry, total->of, cells[0].of);
}

static void combine_chunk(const Run *run, const LoopCode *loop, const Lanes *lanes,
                          Partial *total) {
  if (combines_in_groups(&run->region->target, loop->node)) {
    for (int64_t first = 0; first < lanes->width; first += GPU_GROUP)
      combine_by_halves(lanes, first, GPU_GROUP, total);
  } else if (has_lanes(loop->node)) {
    Partial chunk = identity_of(lanes->carry);
    combine_in_turn(lanes, &chunk);
    combine(lanes->carry, total->of, chunk.of);
  } else {
    combine_in_turn(lanes, total);
  }
}

void close_lanes(Run *run, const LoopCode *loop, bool is_chunk) {
  const LoopState *state = state_of(run, loop);
  for (int i = 0; i < loop->ordered.count; i++) {
    const Node *carry = loop->ordered.at[i];
    if (carry->which == COMBINE_PARTNER) continue;
    int k = partner_of(carry) ? place_among_ordered(loop, partner_of(carry)) : i;
    Lanes lanes = {carry, {partials_of(run, loop, i), partials_of(run, loop, k)}, state->width};
    Partial total = {{state->totals[i], state->totals[k]}};
    if (is_chunk)
      combine_chunk(run, loop, &lanes, &total);
    else if (starts_afresh(loop, is_chunk) && state->is_long)
      combine_by_halves(&lanes, 0, run->region->target.lanes, &total);
    else if (starts_afresh(loop, is_chunk))
      combine_in_turn(&lanes, &total);
    else
      total = partial_at(&lanes, 0);
    slot_of(run, loop->ordered.at[k])->scalar = total.of[1];
    slot_of(run, carry)->scalar = total.of[0];
  }
}

void postpone(Run *run, const LoopCode *loop, int accumulation, int64_t at, double term) {
  const LoopState *state = state_of(run, loop);
  state->postponed[accumulation * state->capacity + lane_of(run, loop)] =
      (Postponed){true, at, term};
}

static void accumulate(Run *run, Accumulation accumulation, Postponed *lanes, int64_t width) {
  Postponed together = {.term = -0.0};
  for (Postponed *lane = lanes; lane < lanes + width; lane++) {
    if (lane->is_due && accumulation.is_uniform)
      together = (Postponed){true, lane->at, together.term + lane->term};
    else if (lane->is_due)
      accumulate_slowly(run, accumulation.node, lane->at, (Scalar){.real = lane->term});
    lane->is_due = false;
  }
  if (together.is_due)
    accumulate_slowly(run, accumulation.node, together.at, (Scalar){.real = together.term});
}

void catch_up(Run *run, const LoopCode *loop) {
  const LoopState *state = state_of(run, loop);
  int64_t lane = lane_of(run, loop);
  if (lane != *register_at(run, loop->mask) &&
      *register_at(run, loop->index) + 1 != *register_at(run, loop->end))
    return;
  for (int i = 0; i < loop->postponed.count; i++)
    accumulate(run, loop->postponed.at[i], state->postponed + i * state->capacity, lane + 1);
}
