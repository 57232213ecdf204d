// Keeps `offload = "auto"` from losing to R, by measuring rather than estimating.
//
// A pass is one iteration of a loop that R is running, or one call of a function. Passes are
// watched for a while with their guards. If the guards found nothing and took a real share of the
// time, or found only work so short that R might be quicker, they rest and the plain code runs. A
// rest ends early when the plain passes prove slower than the watched ones: R has lost, or the work
// has grown. Plain R is always right, so only speed depends on any of this.
#include "runtime/pace.h"

#include <math.h>

#include "bytecode/lookup.h"
#include "runtime/clock.h"
#include "runtime/handle.h"

Ledger ledger;

enum { SHORTEST_WATCH = 8, LONGEST_WATCH = 1 << 20, SHORTEST_REST = 256, LONGEST_REST = 1 << 14 };

static const double TOLERATED_SHARE = 0.05, // of the time, for guards or for a failed trial of R
    TINY_PASS = 2e-6,                       // so quick that reading the clock each time would show
    HICCUP = 1e-3;                          // a delay that says nothing about the work

typedef struct {
  bool is_resting;
  bool is_trial;    // this rest follows short runs, to see whether R is quicker
  int passes;       // so far in this watch or rest
  int watch, rest;  // how many they are to have
  int stride;       // passes between looks at the clock, in a rest; a power of two
  double since;     // the start of the watch, or the last look
  double allowance; // seconds for a plain pass
  double slack;     // what plain passes have left of their allowances
  Ledger before;    // as it was at `since`
  SEXP call_site;   // only compared
} Pace;

typedef struct {
  SEXP formals;
  Pace *at;
} Paces;

enum { SIZE_CLASSES = 64 };

SEXP ffi_arrivals(void) { return Rf_ScalarReal((double)ledger.arrivals); }

SEXP ffi_new_paces(SEXP formals) {
  Arena *arena = arena_new();
  PROTECT(arena->owner);
  Paces *paces = NEW(arena, Paces, 1);
  paces->formals = arena_keep(arena, formals);
  paces->at = NEW(arena, Pace, formals == R_NilValue ? 1 : SIZE_CLASSES);
  SEXP handle = owning_pointer(paces, arena->owner);
  UNPROTECT(1);
  return handle;
}

static void begin_watch(Pace *pace, double passes, double now) {
  pace->is_resting = false;
  pace->passes = 0;
  pace->watch = (int)fmin(fmax(passes, SHORTEST_WATCH), LONGEST_WATCH);
  pace->since = now;
  pace->before = ledger;
}

static void begin_rest(Pace *pace, double per_pass, bool is_trial, double now) {
  enum { CLOCKLESS_PASSES = 16 };
  pace->is_resting = true;
  pace->is_trial = is_trial;
  pace->passes = 0;
  pace->rest = (int)fmin(fmax(2.0 * pace->rest, SHORTEST_REST), LONGEST_REST);
  pace->stride = !is_trial && per_pass < TINY_PASS ? CLOCKLESS_PASSES : 1;
  pace->since = now;
  pace->allowance = is_trial ? per_pass : 2 * per_pass;
  pace->slack = is_trial ? per_pass : HICCUP;
  pace->before = ledger;
}

// A few slow passes say as much as many quick ones.
static void watch(Pace *pace, double now) {
  double seconds = now - pace->since, per_pass = seconds / pace->passes;
  if (pace->passes < pace->watch && per_pass < HICCUP) return;
  bool has_run = ledger.short_runs != pace->before.short_runs;
  bool may_lose = has_run ? per_pass < SHORT_RUN
                          : ledger.seconds - pace->before.seconds > TOLERATED_SHARE * seconds;
  if (may_lose && ledger.prospects == pace->before.prospects)
    begin_rest(pace, per_pass, has_run, now);
  else
    begin_watch(pace, pace->watch, now);
}

// The watch that follows a loss is long enough to catch work that comes only now and then, or to
// make up for the trial. Time between calls of the compiled function is no loss.
static double watch_after_loss(const Pace *pace) {
  enum { GROWTH = 4, MOST_LOST_PASSES = 1000 };
  double lost_passes = -pace->slack / pace->allowance;
  if (pace->is_trial && pace->passes <= SHORTEST_WATCH)
    return fmax(GROWTH * pace->watch, fmin(lost_passes, MOST_LOST_PASSES) / TOLERATED_SHARE);
  return ledger.entries == pace->before.entries ? lost_passes * TOLERATED_SHARE : 0;
}

static void rest(Pace *pace, double now) {
  pace->slack += pace->stride * pace->allowance - (now - pace->since);
  if (pace->slack < 0) {
    begin_watch(pace, watch_after_loss(pace), now);
  } else if (pace->passes >= pace->rest) {
    begin_watch(pace, 0, now);
  } else {
    pace->slack = fmin(pace->slack, HICCUP + pace->allowance);
    pace->since = now;
    pace->before.entries = ledger.entries;
  }
}

// TRUE if it is to have guards.
static SEXP next_pass(Pace *pace) {
  ledger.seconds += PER_ARRIVAL / 2;
  pace->passes++;
  if (!pace->watch)
    begin_watch(pace, 0, seconds_now());
  else if (!pace->is_resting)
    watch(pace, seconds_now());
  else if (!(pace->passes & (pace->stride - 1)))
    rest(pace, seconds_now());
  return Rf_ScalarLogical(!pace->is_resting);
}

// Tiny passes that have had a whole rest, and earned a longer one, need not be timed any more.
SEXP ffi_pace_loop(SEXP handle, SEXP is_awake) {
  Paces *paces = R_ExternalPtrAddr(handle); // NULL after being saved and loaded
  if (!paces) return Rf_ScalarLogical(false);
  const Pace *pace = paces->at;
  if (is_awake != R_NilValue && pace->is_resting && pace->stride > 1 && pace->rest > SHORTEST_REST)
    INTEGER(is_awake)[0] = false;
  return next_pass(paces->at);
}

SEXP ffi_wake_loop(SEXP handle, SEXP is_awake) {
  Paces *paces = R_ExternalPtrAddr(handle);
  ledger.seconds += PER_ARRIVAL;
  if (!paces) return R_NilValue;
  // What was watched of the last start is no ground for sleeping through this one.
  if (!paces->at->is_resting) paces->at->rest = 0;
  if (INTEGER(is_awake)[0]) return R_NilValue;
  INTEGER(is_awake)[0] = true;
  *paces->at = (Pace){0};
  return R_NilValue;
}

// About the logarithm of the work that a value may stand for. A large whole number may be a count.
static int size_class(SEXP value) {
  enum { SMALL = 16, FIELDS = 8 };
  if (!Rf_isVector(value)) return 0;
  double size = (double)XLENGTH(value);
  if (size == 1 && (TYPEOF(value) == REALSXP || TYPEOF(value) == INTSXP)) {
    double number = Rf_asReal(value);
    if (number == floor(number) && number < (double)MAX_LONG_LENGTH) size = number;
  }
  int class = size < SMALL ? 0 : ilogb(size / SMALL) / 2 + 1;
  for (int i = 0; TYPEOF(value) == VECSXP && i < FIELDS && i < XLENGTH(value); i++)
    if (TYPEOF(VECTOR_ELT(value, i)) != VECSXP) class += size_class(VECTOR_ELT(value, i));
  return class;
}

// Calls are paced apart by the size of their arguments, so that a large one is never taken for
// another small one. An argument that is still to be computed is known only by its expression.
static Pace *pace_for(const Paces *paces, SEXP frame) {
  enum { PRIME = 61 }; // which spreads addresses, though they are aligned
  uintptr_t class = 0;
  SEXP call_site = NULL;
  for (int i = 0; i < LENGTH(paces->formals); i++) {
    Lookup lookup = {.from = FROM_FRAME, .symbol = VECTOR_ELT(paces->formals, i)};
    Found found = look_up(&lookup, frame, NULL);
    if (found.state == FOUND_VALUE) class += (uintptr_t)size_class(found.value);
    if (found.state == FOUND_PENDING && !found.is_default && !call_site) call_site = found.value;
  }
  Pace *pace = &paces->at[(class + (uintptr_t)call_site % PRIME) % SIZE_CLASSES];
  if (pace->call_site != call_site) *pace = (Pace){.call_site = call_site};
  return pace;
}

SEXP ffi_pace_call(SEXP call, SEXP op, SEXP arguments, SEXP frame) {
  (void)call, (void)op;
  const Paces *paces = R_ExternalPtrAddr(CADR(arguments));
  if (!paces) return Rf_ScalarLogical(false);
  ledger.seconds += PER_LOOKUP * LENGTH(paces->formals);
  return next_pass(pace_for(paces, frame));
}
