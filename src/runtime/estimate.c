// Guesses how long loops will take, from the sizes at hand. Only speed depends on these guesses.
#include <math.h>

#include "ir/evaluate.h"
#include "runtime/run.h"

// Seconds, for one addition or the like unless the name says otherwise.
static const double INTERPRETED = 12e-9, IN_VECTORS = 1e-9, ON_HOST = 8e-9, ON_CPU = 0.3e-9,
                    ON_GPU = 3e-9, PER_LAUNCH = 25e-6, PER_RUN = 10e-6, PER_DRAW = 35e-9,
                    PER_DRAWING_CALL = 1e-6, PER_CLOSURE_CALL = 250e-9, PER_ELEMENT_COPIED = 1e-9;

enum {
  UNKNOWN_VALUE = 32,
  UNKNOWN_INNER_COUNT = 30,
  UNKNOWN_OUTER_COUNT = 100000,
  GPU_THREADS = 16384
};

// What lies outside `root` has been computed. With no root, nothing has.
typedef struct {
  Run *run;
  const Node *root;
  int mark;
} Estimator;

static Estimator estimator(Run *run, const Node *root) {
  return (Estimator){run, root, new_mark(run->region->reading.fn)};
}

static Scalar guess(const Estimator *e, Node *node);

static double count_of(const Estimator *e, const Node *loop) {
  if (is_int(arg(loop, 0), UNBOUNDED))
    return enclosing_loop(loop) ? UNKNOWN_INNER_COUNT : UNKNOWN_OUTER_COUNT;
  return fmin(fmax((double)guess(e, arg(loop, 0)).integer, 0), (double)MAX_LONG_LENGTH);
}

static Slot input_slot(const Estimator *e, const Node *node) {
  if (e->root) return *slot_of(e->run, node);
  if (node->args.count) input_slot(e, arg(node, 0));
  return *slot_of(e->run, node) = run_object_op(e->run, node);
}

static bool is_of_input(const Node *node) {
  if (node->op == OP_INPUT) return true;
  return has(node, HOST) && has(node, PURE) && node->op != OP_TAPE && is_of_input(arg(node, 0));
}

static bool is_at_hand(const Estimator *e, const Node *node) {
  return node->op == OP_PART && (e->root || is_of_input(node));
}

static Scalar guess_afresh(const Estimator *e, const Node *node) {
  Scalar operands[MAX_SCALAR_OPERANDS] = {{0}};
  switch (node->op) {
  case OP_PART:
    if (is_at_hand(e, node)) return input_slot(e, node).scalar;
    break;
  case OP_INDEX: return (Scalar){(int64_t)(count_of(e, arg(node, 0)) / 2)};
  case OP_BY_DEVICE:
  case OP_CARRY: return guess(e, arg(node, 0));
  case OP_PHI: return guess(e, arg(node, guess(e, arg(arg(node, 0), 0)).integer ? 1 : 2));
  case OP_EXIT: // probably a count of some of the iterations
    if (node->rep == REP_INT) return (Scalar){(int64_t)(count_of(e, arg(node, 0)) / 2)};
    break;
  case OP_READ:
    if (is_at_hand(e, arg(node, 0)))
      return buffer_read(e->run, input_slot(e, arg(node, 0)).buffer,
                         guess(e, arg(node, 1)).integer);
    break;
  default:
    for (int i = 0; is_scalar_op(node->op) && i < node->args.count; i++)
      operands[i] = guess(e, arg(node, i));
    if (is_scalar_op(node->op)) return evaluate(node, operands);
  }
  return node->rep == REP_REAL ? (Scalar){.real = UNKNOWN_VALUE} : (Scalar){UNKNOWN_VALUE};
}

// Only a constant has a `value` of its own, so the others remember their guess there.
static Scalar guess(const Estimator *e, Node *node) {
  if (is_const(node) || (e->root && !is_within(node, e->root))) return scalar_of(e->run, node);
  if (node->mark != e->mark) node->value = guess_afresh(e, node);
  node->mark = e->mark;
  return node->value;
}

int64_t estimate_integer(Run *run, const Node *loop, const Node *value) {
  enum { MAX_GUESS = 1 << 24 };
  Estimator e = estimator(run, loop);
  return (int64_t)fmin(fmax((double)guess_afresh(&e, value).integer, 0), MAX_GUESS);
}

static bool is_on_gpu(const Estimator *e) {
  return e->run->region->device_info && e->run->region->device_info->kind != DEVICE_CPU;
}

typedef double Timing(const Estimator *e, const Node *node);

static double contents_seconds(const Estimator *e, const Node *owner, Timing *timing) {
  double seconds = 0;
  for (int i = 0; i < 2 && owner->blocks[i]; i++)
    EACH_NODE (node, owner->blocks[i]) seconds += timing(e, node);
  return owner->op == OP_LOOP ? count_of(e, owner) * seconds : seconds;
}

static double draws_at(const Estimator *e, const Node *node) {
  return node->op == OP_RECORD ? fmax((double)guess(e, arg(node, 4)).integer, 0)
                               : node->op == OP_DRAW;
}

// Taken to be a product of square matrices, at an addition's cost for each multiplication.
static double seconds_of_step(const Estimator *e, const Node *node) {
  if (node->op != OP_CALL_INTO) return PER_DRAW * draws_at(e, node);
  return ON_CPU * pow(fmax((double)guess(e, arg(node, 3)).integer, 0), 1.5);
}

// The nest that records a tape stands for R's calls of its generators alone.
static double seconds_drawing_in_r(const Estimator *e, const Node *node) {
  const Node *loop = enclosing_loop(node);
  bool is_a_call = node->op == OP_RECORD && (!loop || loop->flags & FLAG_WRITTEN);
  return (is_a_call ? PER_DRAWING_CALL : 0) + seconds_of_step(e, node) +
         contents_seconds(e, node, seconds_drawing_in_r);
}

static double repetitions_in_r(const Estimator *e, const Node *node) {
  if (!(node->flags & FLAG_HOISTED)) return 1;
  const Node *loop = node;
  while (loop && (loop->op != OP_LOOP || loop->flags & FLAG_HOISTED)) loop = loop->next;
  return loop ? count_of(e, loop) : 1;
}

static double seconds_in_r(const Estimator *e, const Node *node) {
  if (is_host_step(node) || contains_op(node, OP_RECORD)) return seconds_drawing_in_r(e, node);
  const Node *loop = enclosing_loop(node);
  double own =
      !loop || loop->flags & FLAG_WRITTEN ? INTERPRETED : IN_VECTORS * (1 + node_cost(node) / 4.0);
  if (node->flags & FLAG_APPLIES) own += PER_CLOSURE_CALL * count_of(e, node);
  return own + repetitions_in_r(e, node) * contents_seconds(e, node, seconds_in_r);
}

static double seconds_in_one_item(const Estimator *e, const Node *node) {
  enum { GAIN_FROM_LANES = 3 };
  // Until a device is chosen, a loop that could have lanes is taken to.
  bool has_lanes = node->flags & (e->run->region->device ? FLAG_LANES : FLAG_GRID);
  double own = node_cost(node) * (is_on_gpu(e) ? ON_GPU : ON_CPU);
  return own + contents_seconds(e, node, seconds_in_one_item) / (has_lanes ? GAIN_FROM_LANES : 1);
}

static double seconds_launched(const Estimator *e, const Node *loop) {
  const DeviceInfo *device = e->run->region->device_info;
  double threads = !(loop->flags & FLAG_GRID) || !device ? 1
                   : is_on_gpu(e)                        ? GPU_THREADS
                                                         : device->compute_units;
  double count = count_of(e, loop);
  return count ? PER_LAUNCH + seconds_in_one_item(e, loop) / fmin(threads, count) : 0;
}

static double seconds_from_host(const Estimator *e, const Node *node) {
  if (!(node->flags & FLAG_KERNEL))
    return ON_HOST + seconds_of_step(e, node) + contents_seconds(e, node, seconds_from_host);
  double launched = seconds_launched(e, node);
  return node->flags & FLAG_STEPPED ? fmin(launched, contents_seconds(e, node, seconds_from_host))
                                    : launched;
}

double seconds_per_iteration(Run *run, const Node *loop) {
  Estimator e = estimator(run, loop);
  return seconds_launched(&e, loop) / fmax(count_of(&e, loop), 1);
}

// offload = "always" asks for launches even where they cost a little.
bool stepping_pays(Run *run, const Node *loop) {
  const double tolerance = run->always_offloads ? 2e-3 : 0;
  Estimator e = estimator(run, loop);
  return contents_seconds(&e, loop, seconds_from_host) < seconds_launched(&e, loop) + tolerance;
}

static double seconds_in_serial_kernels(const Estimator *e, const Node *node) {
  if (node->flags & FLAG_GRID) return 0;
  bool is_serial = node->flags & FLAG_KERNEL && !(node->flags & FLAG_STEPPED);
  return is_serial ? seconds_in_one_item(e, node)
                   : contents_seconds(e, node, seconds_in_serial_kernels);
}

// A graphics card's thread is so much slower that a small share of serial work decides it.
bool is_mostly_serial(Run *run) {
  Estimator e = estimator(run, NULL);
  double serial = 0, all = 0;
  EACH_NODE (node, &run->region->reading.fn->body) {
    serial += seconds_in_serial_kernels(&e, node);
    all += node->blocks[0] ? seconds_in_one_item(&e, node) : 0;
  }
  return serial * ON_GPU / ON_CPU > all;
}

// Of what is taken from R or handed to it, if the device has memory of its own.
static double seconds_copying(const Estimator *e, const Node *node) {
  const Region *region = e->run->region;
  if (!region->device || region->shares_memory) return 0;
  if (node->op == OP_BOX && node->args.count > PART_LENGTH && is_array(arg(node, 0)->rep))
    return PER_ELEMENT_COPIED * (double)guess(e, arg(node, PART_LENGTH)).integer;
  const Buffer *input =
      is_array(node->rep) && is_at_hand(e, node) ? input_slot(e, node).buffer : NULL;
  return input && input->data->device_is_stale ? PER_ELEMENT_COPIED * (double)input->data->size : 0;
}

static double draws_within(const Estimator *e, const Node *node) {
  return draws_at(e, node) + contents_seconds(e, node, draws_within);
}

Seconds estimate_region(Run *run) {
  Estimator e = estimator(run, NULL);
  Seconds seconds = {0, PER_RUN, 0};
  EACH_NODE (node, &run->region->reading.fn->body) {
    seconds.in_r += seconds_in_r(&e, node);
    seconds.on_device += seconds_from_host(&e, node) + seconds_copying(&e, node);
    if (run->region->draws_on_stream) seconds.draws = fmax(seconds.draws, draws_within(&e, node));
  }
  return seconds;
}

Seconds estimate_steps(int64_t steps) {
  return (Seconds){.in_r = (double)steps * INTERPRETED,
                   .on_device = PER_RUN + PER_LAUNCH + (double)steps * ON_CPU};
}

bool peek_input(Run *run, const Node *node, Scalar *value) {
  Estimator e = {.run = run};
  if (!is_at_hand(&e, node) || is_array(node->rep)) return false;
  *value = input_slot(&e, node).scalar;
  return true;
}
