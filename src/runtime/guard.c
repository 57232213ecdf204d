// A guard keeps a region for each combination of types that its statement has met, and compiles it
// again when running it shows that it must be shorter, or do without a guess.
#include "runtime/guard.h"

#include <math.h>

#include "bytecode/callback.h"

enum { TOLERATED_REPLAYS = 3 };

#define TOO_DEAR "too little work to pay for compiling so much code"

static void compile_into(Guard *guard, const Budget *budget, const Site *site, int slot, int limit,
                         WrongGuesses wrong) {
  if (!guard->kept) {
    guard->kept = arena_keep(budget->arena, PROTECT(Rf_allocVector(VECSXP, MAX_REGIONS)));
    UNPROTECT(1);
  }
  Region *region = compile_region(site, limit, wrong);
  SET_VECTOR_ELT(guard->kept, slot, region->arena->owner);
  guard->regions[slot] = region;
  if (!(guard->settled >> slot & 1)) guard->efforts[slot] += region->effort;
}

// Each recompilation costs a build, so a guess that keeps failing is dropped everywhere.
static WrongGuesses with_guess(Func *fn, WrongGuess wrong) {
  enum { TOLERATED_MISTAKES = 2 };
  int mistakes = 0;
  for (int i = 0; i < fn->wrong_guesses.count; i++)
    mistakes += fn->wrong_guesses.at[i].guess == wrong.guess;
  if (mistakes >= TOLERATED_MISTAKES && !wrong.result) wrong.site = ANY_SITE;
  WrongGuesses all = {0};
  for (int i = 0; i < fn->wrong_guesses.count; i++) PUSH(fn->arena, all, fn->wrong_guesses.at[i]);
  PUSH(fn->arena, all, wrong);
  return all;
}

// Wrong guesses may together take twice what one compilation may.
static void correct_guess(Guard *guard, const Budget *budget, const Site *site, int slot,
                          WrongGuess wrong) {
  Region *region = guard->regions[slot];
  double stake = region->stake = fmax(region->stake, guard->efforts[slot] / 2);
  if (stake > site->most_effort) return;
  compile_into(guard, budget, site, slot, region->statement_count,
               with_guess(region->reading.fn, wrong));
  guard->regions[slot]->stake = fmax(guard->regions[slot]->stake, stake);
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

// A region that has only ever been replayed is seldom run again to see.
static bool is_foregone(Guard *guard, const Region *region) {
  enum { SPARED_RUNS = 7 };
  return !region->successes && region->replays > TOLERATED_REPLAYS &&
         ++guard->spared % (SPARED_RUNS + 1) != 0;
}

// A region that keeps trapping gives way to the ones inside it, but only until the end of the call,
// so that the next does the same.
static Attempt attempt_fitting(Guard *guard, Region *region, const Site *site, const Found *found,
                               bool always_offloads) {
  const char *refusal = region->refusal;
  if (!refusal && guard->traps > TOLERATED_REPLAYS) refusal = region->replay_cause;
  if (!refusal && region->stake > site->most_effort) refusal = TOO_DEAR;
  if (refusal) {
    report_refusal(region, site->frame, refusal);
    return (Attempt){.outcome = ATTEMPT_DECLINED};
  }
  if (region->is_cut_short) // by a call with less work
    return (Attempt){.outcome = ATTEMPT_TOO_LONG, .statement_count = region->statement_count};
  if (is_foregone(guard, region)) {
    guard->traps++;
    return (Attempt){.outcome = ATTEMPT_LEFT_TO_R, .statement_count = region->replayed_count};
  }
  int lead = region->replays - region->successes;
  Attempt attempt = attempt_region(region, site, found, always_offloads);
  guard->traps += region->replays - region->successes - lead;
  if (attempt.outcome == ATTEMPT_LEFT_TO_R) region->replayed_count = attempt.statement_count;
  return attempt;
}

static bool is_for_sizes(const Region *region, const FixedSizes *sizes) {
  const FixedSizes *own = &region->reading.fn->fixed_sizes;
  for (int i = 0; i < own->count && own->count == sizes->count; i++)
    if (own->at[i].key != sizes->at[i].key || own->at[i].value != sizes->at[i].value) return false;
  return own->count == sizes->count;
}

// False if the region is for other values.
static bool try_region(Guard *guard, Budget *budget, const Site *site, int slot, Attempt *attempt) {
  Region *region = guard->regions[slot];
  if (!is_for_sizes(region, &site->sizes)) return false;
  PROTECT(region->arena->owner);
  Found found[region->reading.lookups.count + 1];
  bool matches;
  *attempt = (Attempt){0};
  int protected = repeat_lookups(region, site->frame, found, &matches);
  if (matches) {
    *attempt = attempt_fitting(guard, region, site, found, budget->always_offloads);
    matches = attempt->outcome != ATTEMPT_MISTYPED;
    if (attempt->outcome == ATTEMPT_TOO_LONG)
      compile_into(guard, budget, site, slot, attempt->statement_count,
                   region->reading.fn->wrong_guesses);
    if (attempt->outcome == ATTEMPT_MISGUESSED)
      correct_guess(guard, budget, site, slot, attempt->wrong);
  }
  if (attempt->outcome == ATTEMPT_DECLINED && region->deserves_note) start_slow_work(budget);
  if (!attempt->statement_count) attempt->statement_count = region->statement_count;
  UNPROTECT(protected + 1);
  return matches;
}

static bool calls_for_another(const Attempt *attempt) {
  return attempt->outcome == ATTEMPT_FORCED || attempt->outcome == ATTEMPT_TOO_LONG ||
         attempt->outcome == ATTEMPT_MISGUESSED;
}

static bool try_used(Guard *guard, Budget *budget, const Site *site, Attempt *attempt) {
  for (int slot = 0; slot < guard->count; slot++)
    if (guard->used >> slot & 1 && try_region(guard, budget, site, slot, attempt)) return true;
  return false;
}

static void pay_for(Guard *guard, Budget *budget, int slot) {
  if (!(guard->paid >> slot & 1)) budget->spent += guard->efforts[slot];
  guard->paid |= (uint32_t)1 << slot;
  if (!guard->regions[slot]->is_cut_short) guard->settled |= (uint32_t)1 << slot;
}

static void try_all(Guard *guard, Budget *budget, const Site *site, Attempt *attempt) {
  for (int slot = 0; slot < MAX_REGIONS; slot++) {
    if (slot == guard->count) {
      const Region *model = site->general;
      compile_into(guard, budget, site, slot, model ? model->statement_count : guard->usable,
                   model ? model->reading.fn->wrong_guesses : (WrongGuesses){0});
      if (guard->count <= slot) guard->count = slot + 1; // forcing a promise may have come this way
    }
    if (!try_region(guard, budget, site, slot, attempt)) continue;
    if (attempt->outcome == ATTEMPT_TOO_LONG || attempt->outcome == ATTEMPT_MISGUESSED) return;
    pay_for(guard, budget, slot);
    if (attempt->outcome != ATTEMPT_FORCED) guard->used |= (uint32_t)1 << slot;
    return;
  }
  *attempt = (Attempt){.outcome = ATTEMPT_DECLINED};
}

static void try_until_settled(Guard *guard, Budget *budget, const Site *site, Attempt *attempt) {
  do {
    try_all(guard, budget, site, attempt);
  } while (calls_for_another(attempt));
}

static bool has_room_for(const Guard *guard, const FixedSizes *sizes) {
  for (int slot = 0; slot < guard->count; slot++)
    if (is_for_sizes(guard->regions[slot], sizes)) return true;
  return guard->count < MAX_REGIONS / 2;
}

// The region for any sizes has the first word each time, so that the choice rests on the data
// alone.
static void try_with_sizes(Guard *guard, Budget *budget, Site site, Attempt *attempt) {
  site.may_fix_sizes = false;
  Site sized = site;
  sized.sizes = attempt->region->small_sizes;
  sized.general = attempt->region;
  if (has_room_for(guard, &sized.sizes)) {
    PROTECT(sized.general->arena->owner);
    try_until_settled(guard, budget, &sized, attempt);
    UNPROTECT(1);
    if (attempt->outcome != ATTEMPT_DECLINED) return;
  }
  try_until_settled(guard, budget, &site, attempt);
}

bool attempt_guard(Guard *guard, Budget *budget, SEXP frame, bool may_add, Attempt *attempt) {
  Site site = {guard->stretch,
               guard->position,
               frame,
               budget->is_paced ? guard->most_effort : INFINITY,
               guard->role,
               .least_in_r = 1e-6 * guard->sure_work,
               .usable = guard->usable,
               .printing = guard->printing,
               .may_fix_sizes = true,
               .profiled = &budget->profiled};
  if (guard->call != budget->call)
    guard->call = budget->call, guard->used = guard->paid = 0, guard->traps = 0;
  if (may_add)
    try_all(guard, budget, &site, attempt);
  else if (!try_used(guard, budget, &site, attempt))
    return false;
  if (calls_for_another(attempt)) try_until_settled(guard, budget, &site, attempt);
  if (attempt->outcome == ATTEMPT_SHORT_LOOPS) try_with_sizes(guard, budget, site, attempt);
  return true;
}
