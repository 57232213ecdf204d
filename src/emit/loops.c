// Loops, of three sorts: one that all lanes go round together, one that lanes leave at different
// times, and the one whose iterations are the lanes.
#include "emit/emitter.h"
#include "ir/evaluate.h"

const char *final_value(const Emitter *e, const Node *carry) {
  const Node *loop = owner_of(carry);
  return FORMAT(e, "%s%s", variable_of(e, carry), is_wide(loop) || has_lanes(loop) ? "_end" : "");
}

static const char *identity_of(const Emitter *e, const Node *carry) {
  return literal(e, carry->rep, combine_identity(carry));
}

static const char *first_value(const Emitter *e, const Node *carry, CarryStart start, bool wide) {
  if (start == CARRIES_START_AFRESH) return identity_of(e, carry);
  if (start == CARRIES_START_AS_WRITTEN) return value_as(e, arg(carry, 0), wide);
  int word = carries_word(e->kernel) + carry_number(e->kernel, carry);
  return from_word(e, carry->rep, FORMAT(e, "frame[%d]", word));
}

void declare_carries(Emitter *e, const Node *loop, CarryStart start) {
  EACH_CARRY (carry, loop)
    declare_variable(e, carry->rep, is_wide(carry), variable_of(e, carry),
                     first_value(e, carry, start, is_wide(carry)));
}

// All at once, since one carry's next value may be another's present one.
static void advance_carries(Emitter *e, const Node *loop, const char *mask) {
  EACH_CARRY (carry, loop)
    if (arg(carry, 1)->op == OP_CARRY)
      declare_variable(e, carry->rep, is_wide(carry), FORMAT(e, "%s_next", variable_of(e, carry)),
                       value_as(e, arg(carry, 1), is_wide(carry)));
  EACH_CARRY (carry, loop) {
    const char *name = variable_of(e, carry);
    const char *next = arg(carry, 1)->op == OP_CARRY ? FORMAT(e, "%s_next", name)
                                                     : value_as(e, arg(carry, 1), is_wide(carry));
    if (mask)
      assign_under(e, mask, carry->rep, name, next);
    else
      LINE(e, "%s = %s;", name, next);
  }
}

static bool is_while(const Node *loop) { return is_int(arg(loop, 0), UNBOUNDED); }

static bool holds_while(const Node *loop) {
  EACH_NODE_WITHIN (node, loop)
    if (node->op == OP_LOOP && is_while(node)) return true;
  return false;
}

// On a CPU, the host or a trap elsewhere stops a kernel through a flag. A loop reads it in each
// round, or between strips of rounds where that would be felt.
typedef enum { WATCH_NEVER, WATCH_EACH_ROUND, WATCH_EACH_STRIP } Watch;

static int64_t strip_length(const Emitter *e) { return block_size(e->fn, 1 << 16, 3); }

static Watch watch_of(const Emitter *e, const Node *loop) {
  if (is_gpu(e)) return WATCH_NEVER;
  bool is_serial_root = loop == e->kernel->loop && !is_grid(loop);
  if (is_while(loop) || is_serial_root || contains_op(loop, OP_LOOP) ||
      contains_op(loop, OP_INVOKE))
    return WATCH_EACH_ROUND;
  if (arg(loop, 0)->range.high <= strip_length(e)) return WATCH_NEVER;
  return is_wide(loop) && !has_lanes(loop) ? WATCH_EACH_ROUND : WATCH_EACH_STRIP;
}

static const char *hint_for(const Node *loop) {
  return loop->schedule.rounds == ROUNDS_ROLLED ? "NOT_UNROLLED " : "";
}

static void open_short_rounds(Emitter *e, const Node *loop, Span span) {
  const char *i = variable_of(e, index_of(loop));
  emit_brace(e, loop,
             FORMAT(e, "%sSHORT_FOR(%s, %s, %s) {", hint_for(loop), i, span.from, span.to));
}

// Opens the rounds from `start`, which may be empty, while the index is below `to`.
static void open_rounds(Emitter *e, const Node *loop, const char *start, const char *to,
                        const char *stride) {
  const char *i = variable_of(e, index_of(loop));
  if (watch_of(e, loop) == WATCH_EACH_STRIP) {
    LINE(e, "for (%s;;) {", start);
    LINE(e, "const long strip_end = min(%s + %d, %s);", i, (int)strip_length(e), to);
    start = "";
    to = "strip_end";
  }
  emit_brace(e, loop,
             FORMAT(e, "%sfor (%s; %s < %s; %s += %s) {", hint_for(loop), start, i, to, i, stride));
}

static void close_rounds(Emitter *e, const Node *loop, const char *to) {
  const char *i = variable_of(e, index_of(loop));
  emit_brace(e, loop, "}");
  if (watch_of(e, loop) != WATCH_EACH_STRIP) return;
  LINE(e, "END_STRIP(%s, %s);", i, to);
  LINE(e, "}");
}

// A GPU cannot see the host, so there the while loops within one iteration of the kernel have only
// so much fuel.
static void emit_body(Emitter *e, const Node *loop) {
  if (!is_gpu(e)) {
    if (watch_of(e, loop) == WATCH_EACH_ROUND) LINE(e, "LEAVE_IF_STOPPED();");
  } else if (loop == e->kernel->loop) {
    if (holds_while(loop)) LINE(e, "long fuel = frame[%d];", FRAME_FUEL);
  } else if (is_while(loop)) {
    LINE(e, "BURN_FUEL(%d);", loop->position + 1);
  }
  emit_statements(e, index_of(loop), NULL);
}

void emit_round(Emitter *e, const Node *loop, const char *mask) {
  emit_body(e, loop);
  advance_carries(e, loop, mask);
}

void emit_for(Emitter *e, const Node *loop, Span span) {
  if (loop != e->kernel->loop && fits_32_bits(e, arg(loop, 0)))
    open_short_rounds(e, loop, span);
  else
    open_rounds(e, loop, FORMAT(e, "long %s = %s", variable_of(e, index_of(loop)), span.from),
                span.to, span.stride);
  emit_body(e, loop);
  const char *goes_on = value_of(e, arg(loop, 1));
  if (arg(loop, 1)->op == OP_CARRY) { // which is about to change
    declare_variable(e, REP_BOOL, false, "goes_on", goes_on);
    goes_on = "goes_on";
  }
  advance_carries(e, loop, NULL);
  if (can_end_early(loop)) {
    LINE(e, "if (!%s) {", goes_on);
    if (loop == e->kernel->loop) LINE(e, "status[%d] = true;", STATUS_HAS_ENDED);
    LINE(e, "break;");
    LINE(e, "}");
  }
  close_rounds(e, loop, span.to);
}

// A lane that has left goes on computing nonsense, which spares each carry a wait for the mask.
static void emit_divergent_loop(Emitter *e, const Node *loop) {
  const char *i = variable_of(e, index_of(loop)), *outer = e->mask,
             *count = wide_value_of(e, arg(loop, 0));
  bool is_bounded = !is_while(loop);
  EACH_CARRY (carry, loop) {
    declare_variable(e, carry->rep, is_wide(carry), variable_of(e, carry),
                     value_as(e, arg(carry, 0), is_wide(carry)));
    declare_variable(e, carry->rep, true, final_value(e, carry), wide_value_of(e, arg(carry, 0)));
  }
  e->mask = FORMAT(e, "running%d", loop->position);
  declare_variable(e, REP_BOOL, true, e->mask,
                   is_bounded ? FORMAT(e, "%s & v_mask(0L < %s)", outer, count) : outer);
  LINE(e, "for (long %s = 0; v_any(%s); %s++) {", i, e->mask, i);
  emit_body(e, loop);
  EACH_CARRY (carry, loop)
    assign_under(e, e->mask, carry->rep, final_value(e, carry), wide_value_of(e, arg(carry, 1)));
  if (can_end_early(loop)) LINE(e, "%s &= %s;", e->mask, wide_value_of(e, arg(loop, 1)));
  if (is_bounded) LINE(e, "%s &= v_mask(%s + 1 < %s);", e->mask, i, count);
  advance_carries(e, loop, NULL);
  LINE(e, "}");
  e->mask = outer;
}

static void declare_mask(Emitter *e, const char *is_full, const char *lanes) {
  LINE(e, "const bool %s_is_full = %s;", e->mask, is_full);
  declare_variable(e, REP_BOOL, true, e->mask, lanes);
}

static void emit_full_rounds(Emitter *e, const Node *loop, Span span) {
  const char *to = FORMAT(e, "%s - %d", span.to, e->target->lanes - 1);
  open_rounds(e, loop, "", to, FORMAT(e, "%d", e->target->lanes));
  declare_mask(e, "true", "-1");
  emit_round(e, loop, NULL);
  close_rounds(e, loop, to);
}

static const Node *first_write(const Node *loop) {
  const Node *node = index_of(loop);
  while (node->op != OP_WRITE) node = node->next;
  return node;
}

// The second round steps back to where its writes are aligned, and the last to where it is full.
// A cheap pass over one array is soon over, so it has no strips.
static void emit_overlapping_rounds(Emitter *e, const Node *loop, Span span, const Node *write) {
  const char *i = variable_of(e, index_of(loop));
  const int lanes = e->target->lanes;
  LINE(e, "if (%s - %s >= %d) {", span.to, i, lanes);
  LINE(e, "for (long step = 0, end = %s - %d;; %s = min(%s + step, end)) {", span.to, lanes, i, i);
  declare_mask(e, "true", "-1");
  emit_body(e, loop);
  LINE(e, "if (%s == end) break;", i);
  LINE(e, "NEXT_STEP(step, %s + %s);", variable_of(e, arg(write, 0)), value_of(e, arg(write, 1)));
  LINE(e, "}");
  LINE(e, "%s = %s;", i, span.to);
  LINE(e, "}");
}

static void emit_masked_rounds(Emitter *e, const Node *loop, Span span, bool is_last) {
  const char *i = variable_of(e, index_of(loop)), *left = FORMAT(e, "%s - %s", span.to, i);
  if (is_last)
    LINE(e, "if (%s < %s) {", i, span.to);
  else
    open_rounds(e, loop, "", span.to, FORMAT(e, "%d", e->target->lanes));
  declare_mask(e, is_last ? "false" : FORMAT(e, "%s >= %d", left, e->target->lanes),
               FORMAT(e, "v_mask(LANE < %s)", left));
  emit_round(e, loop, e->mask);
  if (is_last)
    LINE(e, "}");
  else
    close_rounds(e, loop, span.to);
}

static void combine_lanes(Emitter *e, const Node *loop, Span span) {
  if (span.start == CARRIES_START_AFRESH) {
    combine_lanes_in_turn(e, loop, "LANES");
    return;
  }
  const char *count = FORMAT(e, "%s - %s", span.to, span.from);
  LINE(e, "if (%s > %d) {", count, FEW_ITERATIONS);
  combine_lanes_by_halves(e, loop);
  LINE(e, "} else {");
  combine_lanes_in_turn(e, loop, count);
  LINE(e, "}");
}

// The last round runs the same code under a mask, so no result depends on its position.
static void emit_lanes_loop(Emitter *e, const Node *loop, Span span) {
  const bool has_copy = loop->schedule.rounds >= ROUNDS_UNMASKED;
  EACH_CARRY (carry, loop)
    declare_variable(e, carry->rep, true, variable_of(e, carry), identity_of(e, carry));
  declare_variable(e, REP_INT, false, variable_of(e, index_of(loop)), span.from);
  e->all_lanes = e->mask = FORMAT(e, "active%d", loop->position);
  if (loop->schedule.rounds == ROUNDS_OVERLAPPING)
    emit_overlapping_rounds(e, loop, span, first_write(loop));
  else if (has_copy)
    emit_full_rounds(e, loop, span);
  emit_masked_rounds(e, loop, span, has_copy);
  e->mask = NULL;
  EACH_CARRY (carry, loop)
    declare_variable(e, carry->rep, false, final_value(e, carry),
                     first_value(e, carry, span.start, false));
  if (has_carries(loop)) combine_lanes(e, loop, span);
}

void emit_loop(Emitter *e, const Node *loop, Span span) {
  if (has_lanes(loop)) {
    emit_lanes_loop(e, loop, span);
  } else if (is_wide(loop)) {
    emit_divergent_loop(e, loop);
  } else if (loop == e->sweep.loop) {
    emit_sweep(e);
  } else {
    declare_carries(e, loop, span.start);
    emit_for(e, loop, span);
  }
}
