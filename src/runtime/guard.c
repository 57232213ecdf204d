// Guards: each finds or compiles the region that starts at its statement, and tells R what is left
// to do.
//
// A region may cover several statements. R still arrives at each of their guards, which then only
// repeat the answer.
#include "runtime/guard.h"

#include "bytecode/callback.h"
#include "runtime/attempt.h"
#include "runtime/handle.h"
#include "runtime/pace.h"

// The arm of the switch() that R is to take.
typedef enum { RUN_NOTHING, RUN_PLAIN, RUN_GUARDED, GIVE_VISIBLY, GIVE_INVISIBLY } Answer;

enum { MAX_REGIONS = 24 }; // for one statement; further combinations of types stay in R

typedef struct {
  Region *regions[MAX_REGIONS];
  int count;
  bool has_result, has_inside; // which arms there are
  Attempt last;
  int idle_attempts, rests; // attempts in a row that ran nothing; arrivals still to be skipped
} Guard;

// The answer that an earlier guard has settled for those from `next` up to `end`.
typedef struct {
  SEXP frame; // only compared
  int next, end;
  Answer answer;
} Settled;

enum { KEPT_RESULT, KEPT_REGIONS };

typedef struct {
  SEXP stretch;
  SEXP kept; // a list: the result to return, then the arena of each region
  Guard *at;
  int count;
  bool always_offloads, is_in_loop;
  Settled settled;
  double *in_r_since; // when this call first left a loop to R; 0 before, and -1 once noted
} Guards;

SEXP ffi_new_guards(SEXP stretch, SEXP has_result, SEXP has_inside) {
  SEXP report = member(stretch, "report");
  Arena *arena = arena_new();
  PROTECT(arena->owner);
  Guards *guards = NEW(arena, Guards, 1);
  *guards = (Guards){.stretch = arena_keep(arena, stretch),
                     .count = LENGTH(has_result),
                     .always_offloads = Rf_asLogical(member(report, "always_offloads"))};
  guards->kept =
      arena_keep(arena, Rf_allocVector(VECSXP, KEPT_REGIONS + guards->count * MAX_REGIONS));
  guards->is_in_loop = Rf_asLogical(member(stretch, "may_repeat"));
  guards->in_r_since = REAL(member(report, "in_r_since"));
  guards->at = NEW(arena, Guard, guards->count);
  for (int i = 0; i < guards->count; i++)
    guards->at[i] =
        (Guard){.has_result = LOGICAL_ELT(has_result, i), .has_inside = LOGICAL_ELT(has_inside, i)};
  SEXP handle = owning_pointer(guards, arena->owner);
  UNPROTECT(1);
  return handle;
}

SEXP ffi_take_result(SEXP handle) {
  const Guards *guards = R_ExternalPtrAddr(handle);
  SEXP result = VECTOR_ELT(guards->kept, KEPT_RESULT);
  SET_VECTOR_ELT(guards->kept, KEPT_RESULT, R_NilValue);
  return result;
}

SEXP ffi_note_if_slow(SEXP handle, SEXP value) {
  const double slow_seconds = 0.1;
  const Guards *guards = R_ExternalPtrAddr(handle);
  if (!guards || *guards->in_r_since <= 0 || seconds_now() - *guards->in_r_since < slow_seconds)
    return value;
  *guards->in_r_since = -1;
  CALL_PACKAGE("note_slow_work", member(guards->stretch, "report"));
  return value;
}

static void compile_into(Guards *guards, const Site *site, int slot, int limit,
                         WrongGuesses wrong) {
  Region *region = compile_region(site, limit, wrong);
  ledger.prospects++;
  SET_VECTOR_ELT(guards->kept, KEPT_REGIONS + site->first * MAX_REGIONS + slot,
                 region->arena->owner);
  guards->at[site->first].regions[slot] = region;
}

// Each recompilation costs a build, so a guess that keeps failing is dropped everywhere.
static void compile_without(Guards *guards, const Site *site, int slot, const Region *old,
                            WrongGuess wrong) {
  enum { TOLERATED_MISTAKES = 2 };
  Func *fn = old->reading.fn;
  int mistakes = 0;
  for (int i = 0; i < fn->wrong_guesses.count; i++)
    mistakes += fn->wrong_guesses.at[i].guess == wrong.guess;
  if (mistakes >= TOLERATED_MISTAKES) wrong.site = ANY_SITE;
  WrongGuesses all = {0};
  for (int i = 0; i < fn->wrong_guesses.count; i++) PUSH(fn->arena, all, fn->wrong_guesses.at[i]);
  PUSH(fn->arena, all, wrong);
  compile_into(guards, site, slot, old->statement_count, all);
}

// Repeats the region's lookups, protecting what they find. Returns how many it got through.
static int repeat_lookups(const Region *region, SEXP frame, Found *found, bool *all_match) {
  const Lookups *lookups = &region->reading.lookups;
  int done = 0;
  for (*all_match = true; *all_match && done < lookups->count; done++) {
    found[done] = look_up(&lookups->at[done], frame, found);
    PROTECT(found[done].value);
    *all_match = is_as_expected(&lookups->at[done], found[done], frame, found);
  }
  return done;
}

// False if the region is for other values.
static bool try_region(Guards *guards, const Site *site, int slot, Attempt *attempt) {
  Region *region = guards->at[site->first].regions[slot];
  PROTECT(region->arena->owner);
  Found found[region->reading.lookups.count + 1];
  bool matches;
  *attempt = (Attempt){0};
  int protected = repeat_lookups(region, site->frame, found, &matches);
  ledger.seconds += PER_LOOKUP * protected;
  if (matches && region->refusal) {
    *attempt = (Attempt){.outcome = ATTEMPT_DECLINED};
    report_refusal(region, site, region->refusal);
  } else if (matches) {
    *attempt = attempt_region(region, site, found, guards->always_offloads);
    if (attempt->outcome == ATTEMPT_RETURNED)
      SET_VECTOR_ELT(guards->kept, KEPT_RESULT, attempt->value);
    if (attempt->outcome == ATTEMPT_TOO_LONG)
      compile_into(guards, site, slot, attempt->statement_count, region->reading.fn->wrong_guesses);
    if (attempt->outcome == ATTEMPT_MISGUESSED)
      compile_without(guards, site, slot, region, attempt->wrong);
  }
  if (attempt->outcome == ATTEMPT_DECLINED && region->deserves_note && *guards->in_r_since == 0)
    *guards->in_r_since = seconds_now();
  if (!attempt->statement_count) attempt->statement_count = region->statement_count;
  UNPROTECT(protected + 1);
  return matches;
}

static Attempt attempt_site(Guards *guards, const Site *site) {
  Guard *guard = &guards->at[site->first];
  Attempt attempt = {0};
  for (int slot = 0; slot < MAX_REGIONS; slot++) {
    if (slot == guard->count) {
      compile_into(guards, site, slot, guards->count - site->first, (WrongGuesses){0});
      if (guard->count <= slot) guard->count = slot + 1; // forcing a promise may have come this way
    }
    if (try_region(guards, site, slot, &attempt)) return attempt;
  }
  return (Attempt){.outcome = ATTEMPT_DECLINED};
}

// Leaving a statement to R is always right. So in a loop that R is running, a guard that keeps
// finding nothing to do looks less and less often.
static Attempt attempt_or_rest(Guards *guards, const Site *site) {
  enum { PATIENCE = 16, LONGEST_REST = 256 };
  Guard *guard = &guards->at[site->first];
  if (guard->rests > 0) {
    guard->rests--;
    return guard->last;
  }
  Attempt attempt;
  int64_t prospects = ledger.prospects;
  do {
    attempt = attempt_site(guards, site);
  } while (attempt.outcome == ATTEMPT_FORCED || attempt.outcome == ATTEMPT_TOO_LONG ||
           attempt.outcome == ATTEMPT_MISGUESSED);
  bool was_idle = attempt.outcome == ATTEMPT_DECLINED || attempt.outcome == ATTEMPT_LEFT_TO_R;
  if (!was_idle || !guards->is_in_loop || ledger.prospects != prospects)
    guard->idle_attempts = 0;
  else if (guard->idle_attempts < PATIENCE + LONGEST_REST)
    guard->idle_attempts++;
  guard->rests = guard->idle_attempts - PATIENCE;
  return guard->last = attempt;
}

static Settled settle(Guards *guards, const Site *site) {
  Attempt attempt = attempt_or_rest(guards, site);
  Settled settled = {site->frame, site->first, site->first + attempt.statement_count, RUN_NOTHING};
  if (attempt.outcome == ATTEMPT_DECLINED)
    return (Settled){site->frame, site->first, site->first + 1, RUN_GUARDED};
  if (attempt.outcome == ATTEMPT_LEFT_TO_R) settled.answer = RUN_PLAIN;
  if (attempt.outcome == ATTEMPT_RETURNED)
    settled.answer = attempt.is_visible ? GIVE_VISIBLY : GIVE_INVISIBLY;
  return settled;
}

static bool gives_result(Answer answer) {
  return answer == GIVE_VISIBLY || answer == GIVE_INVISIBLY;
}

// A result waits for the first statement that has an arm to give it.
static Answer among_arms(const Guard *guard, Answer answer) {
  if (gives_result(answer) && !guard->has_result) return RUN_NOTHING;
  return answer == RUN_GUARDED && !guard->has_inside ? RUN_PLAIN : answer;
}

SEXP ffi_guard(SEXP call, SEXP op, SEXP arguments, SEXP frame) {
  (void)call, (void)op;
  Guards *guards = R_ExternalPtrAddr(CADR(arguments));
  if (!guards) return Rf_ScalarInteger(RUN_PLAIN); // a call that was saved and loaded
  ffi_note_if_slow(CADR(arguments), R_NilValue);
  int position = Rf_asInteger(CADDR(arguments)) - 1;
  ledger.arrivals++;
  ledger.seconds += PER_ARRIVAL;
  Settled *settled = &guards->settled;
  if (settled->frame != frame || settled->next != position || position >= settled->end)
    *settled = settle(guards, &(Site){guards->stretch, position, frame});
  Answer answer = among_arms(&guards->at[position], settled->answer);
  settled->next++;
  if (gives_result(answer)) settled->frame = NULL;
  return Rf_ScalarInteger(answer);
}
