// Runs wide instructions, each on a whole strip of iterations.
//
// Arithmetic goes in blocks, which a C compiler turns into vector instructions. So whatever fills a
// wide register fills it to the end of a block.
#include <string.h>

#include "ir/evaluate.h"
#include "runtime/execute.h"
#include "runtime/views.h"

enum { BLOCK = 4 };

typedef struct {
  Run *run;
  const LoopCode *loop;
  Wide *wide;
  int length, padded;
  uint64_t all;  // a bit for each iteration
  int64_t *fuel; // that its inner loops have left before they poll
} Strip;

// NOLINTBEGIN(bugprone-macro-parentheses): it declares its argument
#define EACH_IN_BLOCKS(k, padded)                                                                  \
  _Pragma("GCC unroll 4") for (int k = 0; k < ((padded) & -BLOCK); k++)
// NOLINTEND(bugprone-macro-parentheses)

static int padded_length(int64_t length) { return (int)(length + BLOCK - 1) / BLOCK * BLOCK; }

static const Scalar *input(const Strip *s, int number) { return s->wide[number].values; }

static Scalar *output(Wide *wide) {
  wide->values = wide->of;
  return wide->of;
}

static void ramp(Scalar *to, int padded, Scalar first, int64_t stride) {
  uint64_t value = WRAPPED(first);
  EACH_IN_BLOCKS (k, padded) to[k].integer = (int64_t)value, value += (uint64_t)stride;
}

static void fill(Scalar *to, int padded, Scalar value) {
  EACH_IN_BLOCKS (k, padded) to[k].integer = value.integer;
}

static void fill_all(const Run *run, const LoopCode *loop, Wide *wide) {
  int padded = padded_length(least(*register_at(run, loop->count), STRIP_LENGTH));
  for (int i = 0; i < loop->broadcasts.count; i++) {
    Broadcast b = loop->broadcasts.at[i];
    Scalar value = run->slots[b.plain].scalar;
    if (b.is_bool)
      wide[b.wide].bits = -WRAPPED(value);
    else
      fill(wide[b.wide].of, padded, value);
  }
}

WITH_WIDE_VECTORS __attribute__((flatten)) static void
fill_all_with_wide_vectors(const Run *run, const LoopCode *loop, Wide *wide) {
  fill_all(run, loop, wide);
}

void broadcast(const Run *run, const LoopCode *loop, Wide *wide) {
  (HAS_WIDE_VECTORS ? fill_all_with_wide_vectors : fill_all)(run, loop, wide);
}

static void choose(Scalar *restrict to, uint64_t bits, const Scalar *yes, const Scalar *no,
                   int padded) {
  for (uint64_t k = 0; k < (uint64_t)(padded & -BLOCK); k++)
    to[k].integer = compute_SELECT_BOOL((Scalar){(int64_t)(bits >> k & 1)}, yes[k], no[k]).integer;
}

// Vector instructions divide only doubles, which give the same quotient for integers that are small
// and positive. False if some are not.
static bool divide(Scalar *restrict to, const Scalar *x, const Scalar *y, bool gives_remainder,
                   int padded) {
  uint64_t bits = 0;
  EACH_IN_BLOCKS (k, padded) bits |= WRAPPED(x[k]) | WRAPPED(y[k]) | (WRAPPED(y[k]) - 1);
  if (bits > INT32_MAX) return false;
  EACH_IN_BLOCKS (k, padded) {
    const int dividend = (int)x[k].integer, divisor = (int)y[k].integer;
    const int quotient = (int)((double)dividend / divisor);
    to[k].integer = gives_remainder ? dividend - quotient * divisor : quotient;
  }
  return true;
}

static void compute_on(Meaning meaning, Wide *restrict to, const Wide *x, const Wide *y,
                       const Wide *z, int padded) {
  const Scalar *const xs = x->values, *const ys = y->values, *const zs = z->values;
#define COMPUTING(op, rep, member, ...)                                                            \
  case MEANS_##op##_##rep:                                                                         \
    EACH_IN_BLOCKS (k, padded)                                                                     \
      to->of[k].member = compute_##op##_##rep(xs[k], ys[k], zs[k]).member;                         \
    break;
#define COMPARING(op, rep, ...)                                                                    \
  case MEANS_##op##_##rep:                                                                         \
    for (uint64_t k = 0; k < (uint64_t)(padded & -BLOCK); k++)                                     \
      bits |= WRAPPED(compute_##op##_##rep(xs[k], ys[k], ys[k])) << k;                             \
    to->bits = bits;                                                                               \
    break;
  output(to);
  bool is_division = meaning == MEANS_QUOTIENT_INT || meaning == MEANS_MOD_INT;
  if (is_division && divide(to->of, xs, ys, meaning == MEANS_MOD_INT, padded)) return;
  uint64_t bits = 0;
  switch (meaning) {
    ARITHMETIC(COMPUTING)
    COMPARISONS(COMPARING)
  case MEANS_AND_BOOL: to->bits = x->bits & y->bits; break;
  case MEANS_OR_BOOL: to->bits = x->bits | y->bits; break;
  case MEANS_NOT_BOOL: to->bits = ~x->bits; break;
  case MEANS_SELECT_BOOL: choose(to->of, x->bits, ys, zs, padded); break;
  case MEANS_CALL_OF_LIBRARY: break;
  }
}

static void choose_bits(Wide *wide, const WideInstruction *at) {
  output(&wide[at->a]);
  wide[at->a].bits = (wide[at->b].bits & wide[at->c].bits) | (~wide[at->b].bits & wide[at->d].bits);
}

// A bit for each iteration that takes part.
static uint64_t mask_of(const Strip *s, const WideInstruction *at) {
  return at->mask ? s->wide[at->mask - 1].bits & s->all : s->all;
}

// NOLINTBEGIN(bugprone-macro-parentheses): it declares its argument
#define EACH_ACTIVE(k, s, at)                                                                      \
  for (uint64_t k, left = mask_of(s, at); left && (k = __builtin_ctzll(left), true);               \
       left &= left - 1)
// NOLINTEND(bugprone-macro-parentheses)

static void pad(const Strip *s, Scalar *values) {
  for (int k = s->length; k < s->padded; k++) values[k] = values[0];
}

// The iterations that take part are packed together first.
static void call_library_under_mask(const Strip *s, const WideInstruction *at) {
  double x[STRIP_LENGTH], y[STRIP_LENGTH], results[STRIP_LENGTH] = {0};
  int count = 0;
  EACH_ACTIVE (k, s, at) {
    x[count] = input(s, at->b)[k].real;
    y[count++] = input(s, at->c)[k].real;
  }
  if (count) host_math_on_array(at->node->which, results, x, y, count);
  fill(output(&s->wide[at->a]), s->padded, (Scalar){0});
  count = 0;
  EACH_ACTIVE (k, s, at) s->wide[at->a].of[k].real = results[count++];
}

static void evaluate_under_mask(const Strip *s, const WideInstruction *at) {
  fill(output(&s->wide[at->a]), s->padded, (Scalar){0});
  EACH_ACTIVE (k, s, at)
    s->wide[at->a].of[k] =
        evaluate(at->node, (Scalar[]){input(s, at->b)[k], input(s, at->c)[k], input(s, at->d)[k]});
}

static void call_library(const Strip *s, const WideInstruction *at) {
  if (mask_of(s, at) != s->all)
    call_library_under_mask(s, at);
  else
    host_math_on_array(at->node->which, &output(&s->wide[at->a])->real, &input(s, at->b)->real,
                       &input(s, at->c)->real, s->padded);
}

// False unless every place is at hand.
static bool gather_at_once(Scalar *restrict to, const Buffer *buffer, const Scalar *places,
                           int padded) {
  const uint64_t last = (uint64_t)buffer->readable - 1;
  uint64_t signs = 0;
  EACH_IN_BLOCKS (k, padded) signs |= WRAPPED(places[k]) | (last - WRAPPED(places[k]));
  if (signs >> 63) return false;
  if (buffer->data->rep == REP_REALS)
    EACH_IN_BLOCKS (k, padded) to[k].real = buffer->reals[places[k].integer];
  else
    EACH_IN_BLOCKS (k, padded) to[k].integer = buffer->ints[places[k].integer];
  return true;
}

static void gather(const Strip *s, const WideInstruction *at, const Scalar *places) {
  Buffer *buffer = s->run->slots[at->d].buffer;
  Scalar *to = output(&s->wide[at->a]);
  if (gather_at_once(to, buffer, places, s->padded)) return;
  const uint64_t mask = mask_of(s, at);
  bool is_real = at->node->rep == REP_REAL;
  for (int k = 0; k < s->length; k++) {
    int64_t i = places[k].integer;
    if ((uint64_t)i < (uint64_t)buffer->readable)
      to[k] = is_real ? (Scalar){.real = buffer->reals[i]} : (Scalar){buffer->ints[i]};
    else
      to[k] = mask >> k & 1 ? read_slowly(s->run, at->node, buffer, i) : (Scalar){0};
  }
  pad(s, to);
}

static void scatter(const Strip *s, const WideInstruction *at, const Scalar *places) {
  Buffer *buffer = s->run->slots[at->d].buffer;
  const Scalar *from = input(s, at->a);
  bool is_real = buffer->data->rep == REP_REALS;
  EACH_ACTIVE (k, s, at) {
    int64_t i = places[k].integer;
    if ((uint64_t)i >= (uint64_t)buffer->writable)
      write_slowly(s->run, at->node, buffer, i, from[k]);
    else if (is_real)
      buffer->reals[i] = from[k].real;
    else
      buffer->ints[i] = (int)from[k].integer;
  }
}

static void accumulate(const Strip *s, const WideInstruction *at) {
  Buffer *buffer = s->run->slots[at->d].buffer;
  const Scalar *terms = input(s, at->a), *places = input(s, at->b);
  bool is_real = buffer->data->rep == REP_REALS;
  EACH_ACTIVE (k, s, at) {
    int64_t i = places[k].integer;
    if ((uint64_t)i >= (uint64_t)buffer->writable)
      accumulate_slowly(s->run, at->node, i, terms[k]);
    else if (is_real)
      buffer->reals[i] += terms[k].real;
    else
      buffer->ints[i] = (int)(buffer->ints[i] + terms[k].integer);
  }
}

static bool is_ramp_below(const Strip *s, int64_t first, int64_t stride, int64_t limit) {
  return (uint64_t)first < (uint64_t)limit && stride > -limit && stride < limit &&
         (uint64_t)(first + stride * (s->length - 1)) < (uint64_t)limit;
}

static void read_ramp(Scalar *restrict to, const void *from, Rep array, int64_t stride,
                      int length) {
  const double *reals = from;
  const int *ints = from;
  if (stride == 0)
    fill(to, padded_length(length),
         array == REP_REALS ? (Scalar){.real = *reals} : (Scalar){*ints});
  else if (array == REP_REALS && stride == 1)
    memcpy(to, reals, (size_t)length * sizeof *to);
  else if (array == REP_REALS)
    for (int k = 0; k < length; k++) to[k].real = reals[stride * k];
  else if (stride == 1)
    for (int k = 0; k < length; k++) to[k].integer = ints[k];
  else
    for (int k = 0; k < length; k++) to[k].integer = ints[stride * k];
}

static void write_ramp(const Scalar *restrict from, void *to, Rep array, int64_t stride,
                       int length) {
  double *reals = to;
  int *ints = to;
  if (array == REP_REALS && stride == 1)
    memcpy(reals, from, (size_t)length * sizeof *from);
  else if (array == REP_REALS)
    for (int k = 0; k < length; k++) reals[stride * k] = from[k].real;
  else if (stride == 1)
    for (int k = 0; k < length; k++) ints[k] = (int)from[k].integer;
  else
    for (int k = 0; k < length; k++) ints[stride * k] = (int)from[k].integer;
}

static void *element_at(const Buffer *buffer, int64_t at) {
  return (char *)buffer->ints + (size_t)at * element_bytes(buffer->data->rep);
}

// For a ramp that is not wholly at hand.
static void access_each(const Strip *s, const WideInstruction *at, bool writes) {
  Wide places;
  ramp(places.of, s->padded, s->run->slots[at->b].scalar, *register_at(s->run, at->c));
  (writes ? scatter : gather)(s, at, places.of);
}

static void read_along_ramp(const Strip *s, const WideInstruction *at) {
  const Buffer *buffer = s->run->slots[at->d].buffer;
  int64_t first = *register_at(s->run, at->b), stride = *register_at(s->run, at->c);
  const void *from = NULL;
  if (is_ramp_below(s, first, stride, buffer->readable))
    from = element_at(buffer, first);
  else if (buffer->view && stride == 1)
    from = view_stretch(buffer->view, first, s->length, buffer->data->rep);
  if (from)
    read_ramp(output(&s->wide[at->a]), from, buffer->data->rep, stride, s->length);
  else
    access_each(s, at, false);
  pad(s, s->wide[at->a].of);
}

static void view_along_ramp(const Strip *s, const WideInstruction *at) {
  const Buffer *buffer = s->run->slots[at->d].buffer;
  const int64_t first = *register_at(s->run, at->b);
  if (*register_at(s->run, at->c) == 1 && first >= 0 && first <= buffer->readable - s->padded)
    s->wide[at->a].values = (const Scalar *)buffer->reals + first;
  else
    read_along_ramp(s, at);
}

// Bools go with the first element.
static void copy(const Strip *s, const WideInstruction *at) {
  memmove(s->wide[at->a].of, input(s, at->b), (size_t)s->padded * sizeof(Scalar));
  output(&s->wide[at->a]);
}

static void write_along_ramp(const Strip *s, const WideInstruction *at) {
  const Buffer *buffer = s->run->slots[at->d].buffer;
  int64_t first = *register_at(s->run, at->b), stride = *register_at(s->run, at->c);
  if (mask_of(s, at) == s->all && is_ramp_below(s, first, stride, buffer->writable))
    write_ramp(input(s, at->a), element_at(buffer, first), buffer->data->rep, stride, s->length);
  else
    access_each(s, at, true);
}

static void check(const Strip *s, const WideInstruction *at) {
  if (mask_of(s, at) & s->wide[at->c].bits & ~s->wide[at->b].bits)
    trap_at(s->run, at->node, at->node->text);
}

// The iterations take turns at `mask` + 1 lanes, starting with `first`.
typedef struct {
  Scalar *totals, *errors;
  int64_t first, mask;
} Turns;

static Turns turns_of(const Strip *s, const WideInstruction *at) {
  if (!at->d) return (Turns){&s->run->slots[at->a].scalar, &s->run->slots[at->c].scalar, 0, 0};
  return (Turns){partials_of(s->run, s->loop, at->a), partials_of(s->run, s->loop, at->c),
                 lane_of(s->run, s->loop), *register_at(s->run, s->loop->mask)};
}

// `steps` are statements that change `total` and `error` by `term`. A lone lane stays in registers,
// and so does each block of several in turn.
#define REDUCING(name, steps)                                                                      \
  static void name(Turns turns, const Scalar *terms, int length) {                                 \
    const int whole = turns.mask >= BLOCK ? length & -BLOCK : 0;                                   \
    for (int start = 0; start < whole && start <= turns.mask; start += BLOCK) {                    \
      const int64_t lane = (turns.first + start) & turns.mask;                                     \
      Scalar totals[BLOCK], errors[BLOCK];                                                         \
      memcpy(errors, turns.errors + lane, sizeof errors);                                          \
      memcpy(totals, turns.totals + lane, sizeof totals);                                          \
      for (int64_t k = start; k < whole; k += turns.mask + 1)                                      \
        _Pragma("GCC unroll 4") for (int j = 0; j < BLOCK; j++) {                                  \
          Scalar total = totals[j], error = errors[j], term = terms[k + j];                        \
          steps;                                                                                   \
          totals[j] = total, errors[j] = error;                                                    \
        }                                                                                          \
      memcpy(turns.errors + lane, errors, sizeof errors);                                          \
      memcpy(turns.totals + lane, totals, sizeof totals);                                          \
    }                                                                                              \
    int k = whole;                                                                                 \
    for (; turns.mask && k < length; k++) {                                                        \
      int64_t lane = (turns.first + k) & turns.mask;                                               \
      Scalar total = turns.totals[lane], error = turns.errors[lane], term = terms[k];              \
      steps;                                                                                       \
      turns.errors[lane] = error, turns.totals[lane] = total;                                      \
    }                                                                                              \
    if (turns.mask) return;                                                                        \
    Scalar total = *turns.totals, error = *turns.errors;                                           \
    for (k = 0; k < length; k++) {                                                                 \
      const Scalar term = terms[k];                                                                \
      steps;                                                                                       \
    }                                                                                              \
    *turns.errors = error, *turns.totals = total;                                                  \
  }

#define REDUCING_BY(op, rep, ...)                                                                  \
  REDUCING(reduce_##op##_##rep, total = compute_##op##_##rep(total, term, term))
REDUCERS(REDUCING_BY)
REDUCING(sum_with_errors, error.real += rounding_error(total.real, term.real);
         total.real += term.real)
REDUCING(sum_from_offset, error.real += term.real - ((total.real + term.real) - total.real);
         total.real += term.real)

static void reduce(const Strip *s, const WideInstruction *at) {
#define AS_REDUCER(op, rep, ...)                                                                   \
  case MEANS_##op##_##rep: reduce_##op##_##rep(turns_of(s, at), input(s, at->b), s->length); break;
  switch (at->meaning) {
    REDUCERS(AS_REDUCER)
  default: break;
  }
}

// The scalar code always gets the last iteration. Stopping at a tie does no harm.
static void seek(const Strip *s, const WideInstruction *at) {
  const double sign = at->c ? -1 : 1, best = sign * s->run->slots[at->a].scalar.real;
  const Scalar *rivals = input(s, at->b);
  int skipped = 0;
  while (skipped < s->length - 1 && !(best <= sign * rivals[skipped].real)) skipped++;
  *register_at(s->run, s->loop->index) += skipped;
}

static void seek_bit(const Strip *s, const WideInstruction *at) {
  const uint64_t last = (uint64_t)1 << (s->length - 1);
  *register_at(s->run, s->loop->index) += __builtin_ctzll(s->wide[at->b].bits | last);
}

static const WideInstruction *enter_loop(const Strip *s, const WideInstruction *at) {
  *register_at(s->run, s->run->code->loops.at[at->d]->is_reached) = true;
  *register_at(s->run, at->b) = 0;
  return *register_at(s->run, at->c) > 0 ? at + 1 : s->loop->strip.at + at->a;
}

static const WideInstruction *end_round(const Strip *s, const WideInstruction *at) {
  if ((*s->fuel -= at->d) < 0) *s->fuel = poll_host(s->run);
  const bool goes_on = ++*register_at(s->run, at->b) < *register_at(s->run, at->c);
  return goes_on ? s->loop->strip.at + at->a : at + 1;
}

static void compute_start(const Strip *s, const WideInstruction *at) {
  Slot *plain = s->run->slots;
  const Scalar x = plain[at->b].scalar, y = plain[at->c].scalar, z = plain[at->d].scalar;
  const Op op = at->node->op;
  plain[at->a].scalar = op == OP_OFFSET ? compute_OFFSET_INT(x, y, z)
                        : op == OP_ADD  ? compute_ADD_INT(x, y, z)
                        : op == OP_SUB  ? compute_SUB_INT(x, y, z)
                                        : compute_MUL_INT(x, y, z);
}

// Gives the next.
static const WideInstruction *run_instruction(const Strip *s, const WideInstruction *at) {
  switch (at->opcode) {
  case WIDE_SKIP: return mask_of(s, at) ? at + 1 : s->loop->strip.at + at->a;
  case WIDE_ENTER: return enter_loop(s, at);
  case WIDE_AGAIN: return end_round(s, at);
  case WIDE_LINEAR: compute_start(s, at); break;
  case WIDE_COPY: copy(s, at); break;
  case WIDE_ACCUMULATE: accumulate(s, at); break;
  case WIDE_COMPUTE:
    compute_on(at->meaning, &s->wide[at->a], &s->wide[at->b], &s->wide[at->c], &s->wide[at->d],
               s->padded);
    break;
  case WIDE_EVALUATE: evaluate_under_mask(s, at); break;
  case WIDE_CHOOSE_BITS: choose_bits(s->wide, at); break;
  case WIDE_MATH: call_library(s, at); break;
  case WIDE_RAMP:
    ramp(output(&s->wide[at->a]), s->padded, s->run->slots[at->b].scalar,
         *register_at(s->run, at->c));
    break;
  case WIDE_READ_RAMP: read_along_ramp(s, at); break;
  case WIDE_VIEW_RAMP: view_along_ramp(s, at); break;
  case WIDE_WRITE_RAMP: write_along_ramp(s, at); break;
  case WIDE_GATHER: gather(s, at, input(s, at->b)); break;
  case WIDE_SCATTER: scatter(s, at, input(s, at->b)); break;
  case WIDE_CHECK: check(s, at); break;
  case WIDE_SEEK: seek(s, at); break;
  case WIDE_SEEK_BIT: seek_bit(s, at); break;
  case WIDE_REDUCE: reduce(s, at); break;
  case WIDE_COMPENSATED: sum_with_errors(turns_of(s, at), input(s, at->b), s->length); break;
  case WIDE_OFFSET_SUM: sum_from_offset(turns_of(s, at), input(s, at->b), s->length); break;
  }
  return at + 1;
}

static void run_instructions(const Strip *s) {
  const WideInstruction *at = s->loop->strip.at, *end = at + s->loop->strip.count;
  while (at != end && s->run->state == RUN_GOING) at = run_instruction(s, at);
}

// A second copy of all the above.
WITH_WIDE_VECTORS __attribute__((flatten)) static void run_with_wide_vectors(const Strip *s) {
  run_instructions(s);
}

int64_t run_strip(Run *run, const LoopCode *loop, Wide *wide, int64_t fuel) {
  int64_t start = *register_at(run, loop->index);
  int length = (int)least(*register_at(run, loop->end) - start, run->code->strip_length);
  const Strip strip = {
      run, loop, wide, length, padded_length(length), UINT64_MAX >> (STRIP_LENGTH - length), &fuel};
  *register_at(run, loop->strip_start) = start;
  *register_at(run, loop->strip_end) = start + length;
  // A select also reads the registers of an arm that was skipped.
  for (int i = 0; i < loop->wide_count; i++) wide[i].values = wide[i].of;
  (HAS_WIDE_VECTORS ? run_with_wide_vectors : run_instructions)(&strip);
  return fuel;
}
