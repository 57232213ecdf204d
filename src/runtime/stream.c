// Draws from R's own stream, with R's own generators.
//
// A run puts `.Random.seed` back as it was when it ends, and moves it on only if it commits. A draw
// may run ahead of the checks on its parameters, so it is safe with any, and gives NaN if they are
// invalid.
#include <math.h>

#include <R_ext/Random.h>
#include <Rmath.h>

#include "bytecode/callback.h"
#include "runtime/run.h"

int64_t draw_key(void) {
  GetRNGstate();
  uint64_t low = (uint64_t)(unif_rand() * 0x1p32), high = (uint64_t)(unif_rand() * 0x1p32);
  return (int64_t)(high << 32 | low);
}

static bool rejects; // `sample.kind`, as of the last time that the stream was opened

// Takes 16 bits from each uniform, and rejects a number that is too large. That is the same as
// R_unif_index(), which spends two thirds of its time on a logarithm and on rounding.
static double random_index(double count) {
  if (!(count >= 1 && count <= INT_MAX)) return R_NaN;
  if (!rejects) return R_unif_index(count);
  const uint64_t last = (uint64_t)count - 1;
  const int bits = last ? 64 - __builtin_clzll(last) : 0;
  for (;;) {
    uint64_t drawn = 0;
    for (int taken = 0; taken <= bits; taken += 16)
      drawn = drawn << 16 | (unsigned)(unif_rand() * 0x1p16);
    drawn &= ((uint64_t)1 << bits) - 1;
    if (drawn <= last) return (double)drawn;
  }
}

// The generators of rank statistics take time and memory by their parameters, and may fail.
static bool are_few(double ranks) { return ranks < 1e7; }

// For the functions of R/steps.R that set or read `.Random.seed`.
static double call_with_number(const char *name, double number) {
  CALL_PACKAGE(name, PROTECT(Rf_ScalarReal(number)));
  UNPROTECT(1);
  return 0;
}

#define AS_GENERATOR(id, name, expression)                                                         \
  static double draw_##id(double a, double b, double c) {                                          \
    (void)a, (void)b, (void)c;                                                                     \
    return expression;                                                                             \
  }
DISTRIBUTIONS(AS_GENERATOR)

#define AS_ENTRY(id, ...) draw_##id,
Generator *const generators[] = {DISTRIBUTIONS(AS_ENTRY)};

// Whether restoring `.Random.seed` undoes a draw. Its first element holds the kinds, and R is asked
// only about one that it has not just approved.
static bool can_rewind(SEXP seed) {
  static int approved_kinds = -1;
  const int kinds = TYPEOF(seed) == INTSXP && XLENGTH(seed) ? INTEGER_ELT(seed, 0) : -1;
  if (kinds >= 0 && kinds == approved_kinds) return true;
  if (!Rf_asLogical(CALL_PACKAGE("can_rewind_stream", NULL))) return false;
  approved_kinds = kinds;
  return true;
}

static SEXP current_seed(void) { return member(R_GlobalEnv, ".Random.seed"); }

bool open_stream(Run *run, const Node *draw) {
  if (run->has_drawn) return true;
  if (!can_rewind(current_seed())) {
    trap_at(run, draw, "this `RNGkind()` keeps some of its state outside `.Random.seed`");
    return false;
  }
  run->seed = arena_keep(run->arena, current_seed());
  MARK_NOT_MUTABLE(run->seed);
  hold_stream();
  rejects = R_sample_kind() == REJECTION;
  return run->has_drawn = true;
}

void close_stream(Run *run) {
  if (!run->has_drawn) return;
  yield_stream();
  SEXP advanced = arena_keep(run->arena, current_seed());
  if (run->seed == R_NilValue)
    R_removeVarFromFrame(R_SeedsSymbol, R_GlobalEnv);
  else
    Rf_defineVar(R_SeedsSymbol, run->seed, R_GlobalEnv);
  run->seed = advanced;
}

// Replaces probabilities with counts. R would raise an error unless they add up to 1.
static void draw_multinomial(Run *run, const Node *draw, double *cells, int count, double size) {
  double total = 0;
  for (int i = 0; i < count; i++) total += cells[i] >= 0 && cells[i] <= 1 ? cells[i] : R_NaN;
  if (!(fabs(total - 1) < 1e-8 && size >= 0 && size <= INT_MAX)) {
    trap_at(run, draw, "a parameter of a random draw is invalid");
    return;
  }
  const void *allocated = vmaxget();
  int *counts = (int *)R_alloc((size_t)count, sizeof *counts);
  Rf_rmultinom((int)size, cells, count, counts);
  for (int i = 0; i < count; i++) cells[i] = counts[i];
  vmaxset(allocated);
}

void draw_into(Run *run, const Node *draws) {
  enum { INTO, FIRST, COUNT, A, B, C, DRAWS_BETWEEN_INTERRUPTS = 1 << 16 };
  Buffer *buffer = buffer_of(run, arg(draws, INTO));
  int64_t first = integer_of(run, arg(draws, FIRST)), count = integer_of(run, arg(draws, COUNT));
  double a = scalar_of(run, arg(draws, A)).real, b = scalar_of(run, arg(draws, B)).real,
         c = scalar_of(run, arg(draws, C)).real;
  if (count <= 0 || !open_stream(run, draws)) return;
  if (buffer->is_in_use) finish_launches(run);
  buffer_to_host(run, buffer);
  if (first < 0 || first + count > buffer->data->size)
    trap_at(run, draws, "a subscript is out of bounds");
  if (run->state != RUN_GOING) return;
  buffer->data->device_is_stale = true;
  double *cells = (double *)buffer->data->host + first;
  if (draws->which == DISTRIBUTION_MULTINOMIAL) {
    draw_multinomial(run, draws, cells, (int)count, a);
    return;
  }
  Generator *generate = generators[draws->which];
  for (int64_t i = 0; i < count; i++) {
    if ((i + 1) % DRAWS_BETWEEN_INTERRUPTS == 0) take_a_break(run);
    cells[i] = generate(a, b, c);
  }
}
