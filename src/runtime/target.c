// Chooses where a region's kernels run, in which shape and in which precision.
#include "runtime/target.h"

#include "bytecode/callback.h"
#include "runtime/build.h"
#include "runtime/job.h"
#include "schedule/pipeline.h"

bool keep_fault(Region *region) {
  region->fault = arena_format(region->arena, "%s", device_fault());
  return false;
}

static bool lacks_precision(const Region *region, int index) {
  return !region->target.is_single && !device_info(index)->has_doubles;
}

static int index_in(SEXP devices, const char *name) {
  int row = Rf_asInteger(member(devices, name));
  return row == NA_INTEGER ? ANY_PROCESSOR : row - 1;
}

// Gives the list of choose_target(), or NULL after setting the region's `fault`.
static SEXP ask_for_devices(Region *region) {
  SEXP devices = arena_keep(region->arena, CALL_PACKAGE("choose_target", region->report));
  if (!Rf_isString(devices)) return devices;
  region->fault = arena_format(region->arena, "%s", Rf_translateCharUTF8(STRING_ELT(devices, 0)));
  return NULL;
}

// The device that is preferred, or the processor that stands by.
static int pick(const Region *region, SEXP devices) {
  const Placing *placing = &region->placing;
  const int first = index_in(devices, "device"), processor = index_in(devices, "processor");
  if (processor == ANY_PROCESSOR) return first;
  return lacks_precision(region, first) || placing->prefers_processor || placing->has_left_card
             ? processor
             : first;
}

bool find_device(Region *region, int *index) {
  SEXP devices = ask_for_devices(region);
  if (!devices) return false;
  *index = pick(region, devices);
  if (*index == ANY_PROCESSOR) return true;
  region->placing.is_on_card = device_info(*index)->kind != DEVICE_CPU;
  if (!lacks_precision(region, *index)) return true;
  region->fault = arena_format(region->arena,
                               "The device \"%s\" has no double precision. Choose another from "
                               "gpuDevices(); the PoCL driver makes the processor one.",
                               device_info(*index)->name);
  return false;
}

static bool divides_exactly(int index) {
  return index == ANY_PROCESSOR || device_info(index)->divides_floats_exactly;
}

void survey_devices(Region *region) {
  Placing *placing = &region->placing;
  SEXP wishes = PROTECT(CALL_PACKAGE("shape_wishes", region->report));
  SEXP devices = Rf_asLogical(member(wishes, "asks_device")) ? ask_for_devices(region) : NULL;
  placing->card = devices ? index_in(devices, "device") : ANY_PROCESSOR;
  placing->processor = devices ? index_in(devices, "processor") : ANY_PROCESSOR;
  region->target.is_single =
      Rf_asLogical(member(wishes, "may_be_single")) &&
      can_be_single(region->reading.fn,
                    divides_exactly(placing->card) && divides_exactly(placing->processor));
  const bool has_both = placing->processor != ANY_PROCESSOR;
  placing->has_choice = has_both && !lacks_precision(region, placing->card);
  placing->reason = Rf_asLogical(member(wishes, "names_device")) ? "it was asked for"
                    : has_both ? "the card has no double precision"
                               : "";
  placing->is_known = true;
  UNPROTECT(1);
}

// NULL on failure.
static Device *probed_device(int index) {
  Order order = {.device = index, .kind = SOURCE_NONE, .is_awaited = true};
  SEXP job = PROTECT(start_job(&order, ""));
  Device *device = job_device(await_job(job));
  release_job(job);
  UNPROTECT(1);
  return device;
}

bool adopt_device(Region *region, Device *device) {
  if (!device) return keep_fault(region);
  if (region->shares_memory && !device_shares_memory(device)) {
    region->fault = arena_format(region->arena,
                                 "The device \"%s\" does not work on R's own memory. To use it, "
                                 "set `options(gpucompile.shape = \"gpu\")`.",
                                 info_of(device)->name);
    return false;
  }
  if (!region->device) region->placing.resets = device_resets(device);
  region->device = device;
  region->device_info = info_of(device);
  return true;
}

bool await_device(Region *region) {
  int index;
  return find_device(region, &index) && adopt_device(region, probed_device(index));
}

// Only a flag in shared memory stops a kernel that has lanes. The other shape has slices and fuel.
// Unless R is to wait for the kernels anyway, a processor is trusted to share memory.
static bool device_takes_lanes(Region *region) {
  int index;
  if (!find_device(region, &index) || index == ANY_PROCESSOR) return true;
  if (device_info(index)->kind != DEVICE_CPU) return false;
  if (!Rf_asLogical(member(region->report, "always_offloads"))) return true;
  const Device *device = probed_device(index);
  if (!device) keep_fault(region);
  return !device || device_shares_memory(device);
}

// At least two registers' worth of doubles.
static int processor_lanes(void) {
#if defined(__x86_64__) && defined(__GNUC__)
  if (__builtin_cpu_supports("avx512f")) return 16;
#endif
  return 8;
}

void choose_shape(Region *region) {
  enum { FIRST_FUEL = 1 << 16 };
  SEXP wishes = PROTECT(CALL_PACKAGE("shape_wishes", region->report));
  const bool takes_lanes =
      !Rf_asLogical(member(wishes, "asks_device")) || device_takes_lanes(region);
  region->shares_memory = takes_lanes && !Rf_asLogical(member(wishes, "forces_gpu_shape"));
  region->target.lanes = region->shares_memory ? processor_lanes() : 1;
  region->fuel = FIRST_FUEL;
  UNPROTECT(1);
}

// R checks the option when it compiles a region, and a bad value that is set later has no effect.
int64_t thread_count(const Region *region) {
  SEXP option = Rf_GetOption1(Rf_install("gpucompile.threads"));
  double wanted = Rf_isNumeric(option) && Rf_length(option) == 1 ? Rf_asReal(option) : 0;
  int units = region->device_info->compute_units;
  if (wanted >= 1) return wanted < units ? (int)wanted : units;
  return least(settings.default_threads, units);
}
