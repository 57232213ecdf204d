// Chooses between a graphics card and the processor, by the time that each is forecast to take.
//
// Their kernels have different shapes, which add up sums in different orders. So the choice rests
// only on the sizes of the inputs and on rates that never change, and is made afresh for each run.
#include "runtime/choice.h"

#include <math.h>
#include <string.h>

#include "bytecode/callback.h"
#include "runtime/resident.h"
#include "runtime/storage.h"
#include "runtime/target.h"

// Assumed until both are calibrated: a card with slow doubles, and a few cores.
static const Rates ASSUMED_CARD = {3e-9, 1e-11, 5e-13, 1e-10},
                   ASSUMED_PROCESSOR = {3e-10, 4e-11, 4e-11, 1e-10};

// In bytes.
typedef struct {
  double total, largest;
  bool has_resident; // a gpuArray()
} Footprint;

// The elements of a long list are taken to be like its first few.
static void add_to_footprint(Footprint *footprint, SEXP value, double times, int depth) {
  enum { SEEN_ELEMENTS = 32, SEEN_DEPTH = 2 };
  const int type = TYPEOF(value);
  if (type == REALSXP || type == INTSXP || type == LGLSXP) {
    const double bytes = (double)XLENGTH(value) * (double)element_bytes(rep_of_vector(value));
    footprint->total += times * bytes;
    footprint->largest = fmax(footprint->largest, bytes);
    footprint->has_resident |= find_copies(value) != NULL;
  }
  const int64_t seen =
      type == VECSXP && depth < SEEN_DEPTH ? least(XLENGTH(value), SEEN_ELEMENTS) : 0;
  for (int64_t i = 0; i < seen; i++)
    add_to_footprint(footprint, VECTOR_ELT(value, i), times * (double)XLENGTH(value) / (double)seen,
                     depth + 1);
}

static Footprint footprint_of(const Run *run, Forecast forecast) {
  Footprint footprint = {.total = forecast.elements * sizeof(double)};
  for (int i = 0; i < run->region->reading.lookups.count; i++)
    if (run->found[i].state == FOUND_VALUE) add_to_footprint(&footprint, run->found[i].value, 1, 0);
  return footprint;
}

typedef struct {
  bool is_card;
  const char *reason;
} Verdict;

const Rates *rates_of_card(int card) { return kept_rates(card) ? kept_rates(card) : &ASSUMED_CARD; }

// Brent's bound.
static double seconds_computing(const Rates *rates, Forecast forecast, bool is_single) {
  return forecast.span * rates->serial +
         forecast.work * (is_single ? rates->floats : rates->parallel);
}

// Data are taken to be on the host, or on the card if any is a gpuArray(). A card also waits for
// its status to go and come.
static Verdict compare_times(const Region *region, Forecast forecast, Footprint footprint) {
  const double waiting = 2 * PER_LAUNCH;
  const Rates *card = kept_rates(region->placing.card),
              *processor = kept_rates(region->placing.processor);
  if (!card || !processor) card = &ASSUMED_CARD, processor = &ASSUMED_PROCESSOR;
  const double on_card = seconds_computing(card, forecast, region->target.is_single),
               gain = seconds_computing(processor, forecast, region->target.is_single) - on_card,
               copying = footprint.total * card->per_byte;
  if (footprint.has_resident && gain + copying > 0)
    return (Verdict){true, "a `gpuArray()` is kept there"};
  if (gain > copying + waiting)
    return (Verdict){true, "the card is forecast to be quicker, with its copies"};
  if (gain + on_card < waiting) return (Verdict){false, "too little work for the card"};
  if (gain > 0) return (Verdict){false, "copying to the card would cost more than it saves"};
  return (Verdict){false, 2 * forecast.span * card->serial > on_card
                              ? "too much of the work is serial for the card"
                              : "the card computes no quicker"};
}

static Verdict judge(const Run *run, Forecast forecast) {
  const DeviceInfo *card = device_info(run->region->placing.card);
  const Footprint footprint = footprint_of(run, forecast);
  if (footprint.largest > (double)card->largest_buffer ||
      footprint.total > (double)usable_memory(card))
    return (Verdict){false, "the data do not fit on the card"};
  return compare_times(run->region, forecast, footprint);
}

bool choose_device(const Run *run, Forecast forecast) {
  Region *region = run->region;
  Placing *placing = &region->placing;
  if (!placing->is_known) survey_devices(region);
  if (!placing->has_choice) return true;
  const Verdict verdict = judge(run, forecast);
  if (region->is_specialised && verdict.is_card == placing->prefers_processor) return false;
  placing->prefers_processor = !verdict.is_card;
  if (!placing->has_left_card) placing->reason = verdict.reason;
  return true;
}

bool leave_card(Region *region) {
  Placing *placing = &region->placing;
  if (!placing->has_choice || !placing->is_on_card) return false;
  placing->has_left_card = true;
  placing->is_on_card = false;
  placing->reason = "the card could not run it";
  return true;
}

static bool holds_text(SEXP strings, int at, const char *text) {
  return !strcmp(CHAR(STRING_ELT(strings, at)), text);
}

// The strings are made again only when they change.
static SEXP device_and_reason(Region *region) {
  Placing *placing = &region->placing;
  const char *name = region->device_info->name;
  if (!placing->shown) placing->shown = arena_keep(region->arena, Rf_allocVector(STRSXP, 2));
  if (!holds_text(placing->shown, 0, name)) SET_STRING_ELT(placing->shown, 0, Rf_mkChar(name));
  if (!holds_text(placing->shown, 1, placing->reason))
    SET_STRING_ELT(placing->shown, 1, Rf_mkChar(placing->reason));
  return placing->shown;
}

void publish_device(const Run *run) {
  if (!run->status) return;
  Region *region = run->region;
  SEXP shown = device_and_reason(region), symbol = Rf_install("device");
  for (int origin = 0; origin < region->reading.origins.count; origin++)
    if (run->accounts[origin].launches)
      Rf_defineVar(symbol, shown, region->reading.origins.at[origin].marker);
}
