// The spans of iterations between gaps run as a region, and R runs each iteration that has one.
//
// A span that meets a gap changes nothing, so the first gap is found by doubling and halving. The
// next is expected as far on again. Only counts decide, so every call takes the same spans.
// Where gaps are too dense for that, those that only print are put off (runtime/output.h).
#include "runtime/spans.h"

#include "bytecode/callback.h"
#include "runtime/output.h"

struct Spans {
  Guard guards[2][2]; // by `is_range` and `puts_off`
  Printing printing;
  SEXP in_r; // see span_in_r() in R/spans.R
};

typedef struct {
  GuardedBlock *block;
  Statement *statement;
  SEXP frame, sequence;
  bool is_range, puts_off;
  bool is_untested; // no forecast has yet shown that compiled code pays
  int count, done;  // iterations
  int length;       // of the span that is being tried
  Attempt attempt;
} Loop;

typedef struct {
  int stride;   // the next span's length, if no gap is known or expected
  int reach;    // a gap is known to lie within so many iterations, or 0
  int expected; // iterations up to and including the next gap, or 0
  int last_gap; // the iterations that were done after it
  int gaps, attempts;
  double seconds_in_r; // that the spans have saved, by their forecasts
} Search;

static bool is_range(SEXP sequence) {
  if (TYPEOF(sequence) != INTSXP || INTEGER_ELT(sequence, 0) == NA_INTEGER) return false;
  const int64_t first = INTEGER_ELT(sequence, 0);
  for (int i = 1, n = LENGTH(sequence); i < n; i++)
    if (INTEGER_ELT(sequence, i) != first + i) return false;
  return true;
}

static struct Spans *spans_of(const Loop *loop) {
  Statement *statement = loop->statement;
  if (!statement->spans) statement->spans = NEW(loop->block->budget->arena, struct Spans, 1);
  return statement->spans;
}

// Keeps what a function of R/spans.R makes for the statement.
static SEXP make_part(const Loop *loop, const char *maker, SEXP third, SEXP fourth) {
  SEXP position = PROTECT(Rf_ScalarInteger(loop->statement->position));
  SEXP part = PROTECT(CALL_PACKAGE(maker, loop->block->recipe, position, third, fourth));
  arena_keep(loop->block->budget->arena, part);
  UNPROTECT(2);
  return part;
}

static Guard *guard_of(const Loop *loop) {
  Guard *guard = &spans_of(loop)->guards[loop->is_range][loop->puts_off];
  guard->printing = loop->puts_off ? &spans_of(loop)->printing : NULL;
  if (!guard->stretch)
    guard->stretch = make_part(loop, "span_stretch", Rf_ScalarLogical(loop->is_range),
                               loop->puts_off ? guard->printing->plan : R_NilValue);
  guard->extent = guard->usable = 1;
  guard->role = loop->is_untested ? ROLE_RESUMABLE : ROLE_SPAN;
  guard->most_effort = loop->statement->guard.most_effort;
  return guard;
}

static SEXP next_values(const Loop *loop, int length) {
  SEXP first = PROTECT(Rf_ScalarInteger(loop->done + 1)),
       last = PROTECT(Rf_ScalarInteger(loop->done + length)),
       values = CALL_PACKAGE("elements_between", loop->sequence, first, last);
  UNPROTECT(2);
  return values;
}

// The region reads these from the frame, where they stay only while it runs.
static const char *const HIDDEN[] = {"*first*", "*last*", "*sequence*"};

static SEXP attempt_span(void *data) {
  Loop *loop = data;
  Guard *guard = guard_of(loop);
  const int first = loop->is_range ? INTEGER_ELT(loop->sequence, loop->done) : loop->done + 1;
  for (int i = 0; i < 2; i++) {
    SEXP symbol = Rf_install(HIDDEN[i]);
    Rf_defineVar(symbol, PROTECT(Rf_ScalarInteger(first + i * (loop->length - 1))), loop->frame);
    UNPROTECT(1);
  }
  if (!loop->is_range) Rf_defineVar(Rf_install(HIDDEN[2]), loop->sequence, loop->frame);
  SEXP values = PROTECT(loop->puts_off ? next_values(loop, loop->length) : R_NilValue);
  if (loop->puts_off) guard->printing->values = values;
  attempt_guard(guard, loop->block->budget, loop->frame, true, &loop->attempt);
  loop->is_untested = false;
  UNPROTECT(1);
  return loop->attempt.outcome == ATTEMPT_RETURNED ? loop->attempt.value : R_NilValue;
}

static void remove_hidden(void *frame) {
  for (int i = 0; i < COUNT_OF(HIDDEN); i++) R_removeVarFromFrame(Rf_install(HIDDEN[i]), frame);
}

static void run_in_r(const Loop *loop, SEXP values) {
  PROTECT(values);
  struct Spans *spans = spans_of(loop);
  if (!spans->in_r) spans->in_r = make_part(loop, "span_in_r", loop->frame, NULL);
  Rf_defineVar(Rf_install("values"), values, spans->in_r);
  Rf_eval(member(spans->in_r, "code"), loop->frame);
  Rf_defineVar(Rf_install("values"), R_NilValue, spans->in_r);
  UNPROTECT(1);
}

static void run_next_in_r(Loop *loop, int length) {
  run_in_r(loop, next_values(loop, length));
  loop->done += length;
}

static int next_length(const Search *s) {
  if (s->reach) return (int)most(s->reach / 2, 1);
  return s->expected ? (int)most(s->expected - 1, 1) : s->stride;
}

static void note_success(Search *s, const Loop *loop) {
  s->seconds_in_r += loop->attempt.seconds_in_r;
  s->reach = (int)most(s->reach - loop->length, 0);
  s->expected = (int)most(s->expected - loop->length, 0);
  s->stride = (int)least(2 * (int64_t)most(loop->done - s->last_gap, 1), INT_MAX);
}

static void pass_gap(Search *s, Loop *loop) {
  run_next_in_r(loop, 1);
  s->expected = loop->done - s->last_gap;
  s->last_gap = loop->done;
  s->reach = 0;
  s->gaps++;
}

static bool are_gaps_too_dense(const Search *s) {
  enum { TOLERATED_GAPS = 3 };
  const double per_attempt = 20e-6;
  return s->gaps > TOLERATED_GAPS && s->seconds_in_r < per_attempt * s->attempts;
}

// Until the loop ends or returns, or the rest is better left to R. True if that is for its gaps.
static bool search(Loop *loop, int first_length, int longest) {
  Search s = {.stride = first_length};
  while (loop->done < loop->count) {
    if (are_gaps_too_dense(&s)) return true;
    loop->length = (int)least(least(next_length(&s), longest), loop->count - loop->done);
    s.attempts++;
    R_ExecWithCleanup(attempt_span, loop, remove_hidden, loop->frame);
    if (loop->attempt.outcome == ATTEMPT_DONE) {
      loop->done += loop->length;
      note_success(&s, loop);
    } else if (loop->attempt.outcome != ATTEMPT_INTERRUPTED) {
      break;
    } else if (loop->length > 1) {
      s.reach = loop->length;
    } else {
      pass_gap(&s, loop);
    }
  }
  return false;
}

// A span has a third of a second of R's work, so that its printing is not noticeably late.
static void search_with_printing_put_off(Loop *loop) {
  enum { LONGEST = 20000 };
  const double most_work = 300e3, part = loop->statement->so_far.workload.part;
  Printing *printing = &spans_of(loop)->printing;
  printing->arena = loop->block->budget->arena;
  if (!printing->plan) printing->plan = make_part(loop, "plan_output", loop->frame, NULL);
  loop->puts_off = printing->plan != R_NilValue;
  const int length = (int)fmax(fmin(most_work / fmax(part, 1), LONGEST), 1);
  if (loop->puts_off) search(loop, length, length);
}

// R's first iteration forces the arguments that are printed.
static void run_spans(Loop *loop, bool always_prints) {
  loop->count = LENGTH(loop->sequence);
  loop->is_range = is_range(loop->sequence);
  loop->is_untested = always_prints;
  if (always_prints) run_next_in_r(loop, 1);
  if (always_prints || search(loop, 1, INT_MAX)) search_with_printing_put_off(loop);
}

static void explain_rest(const Loop *loop, Region *interrupted) {
  if (!interrupted) {
    explain_interruption(loop->block, loop->statement, loop->frame);
    return;
  }
  report_refusal(interrupted, loop->frame, interrupted->interruption);
  publish_left_to_r(interrupted, interrupted->interruption);
  if (interrupted->deserves_note) start_slow_work(loop->block->budget);
}

static bool can_be_cut(SEXP sequence, SEXP frame) {
  return Rf_isVector(sequence) && !Rf_isObject(sequence) && XLENGTH(sequence) > 0 &&
         XLENGTH(sequence) < INT_MAX && !R_EnvironmentIsLocked(frame);
}

Choice run_in_spans(GuardedBlock *block, Statement *statement, Region *interrupted, SEXP frame) {
  PROTECT(interrupted ? interrupted->arena->owner : R_NilValue);
  Loop loop = {block, statement, frame,
               .sequence = PROTECT(Rf_eval(CADDR(*statement->code), frame))};
  MARK_NOT_MUTABLE(loop.sequence); // the body may assign to its variable
  const bool is_cut = can_be_cut(loop.sequence, frame);
  if (is_cut) run_spans(&loop, !interrupted);
  const bool returns = loop.attempt.outcome == ATTEMPT_RETURNED;
  if (!returns && (!is_cut || loop.done < loop.count)) {
    explain_rest(&loop, interrupted);
    if (is_cut)
      run_next_in_r(&loop, loop.count - loop.done);
    else
      run_in_r(&loop, loop.sequence);
  }
  UNPROTECT(2);
  return (Choice){returns ? WAY_RETURNED : WAY_DONE, 1, loop.attempt.value,
                  .is_visible = loop.attempt.is_visible};
}
