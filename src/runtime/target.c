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

bool find_device(Region *region, int *index) {
  SEXP choice = arena_keep(region->arena, CALL_PACKAGE("choose_target", region->report));
  if (Rf_isString(choice)) {
    region->fault = arena_format(region->arena, "%s", Rf_translateCharUTF8(STRING_ELT(choice, 0)));
    return false;
  }
  int row = Rf_asInteger(member(choice, "device")),
      processor = Rf_asInteger(member(choice, "processor"));
  *index = row == NA_INTEGER ? ANY_PROCESSOR : row - 1;
  if (*index == ANY_PROCESSOR) return true;
  if (processor != NA_INTEGER && (lacks_precision(region, *index) || region->prefers_processor))
    *index = processor - 1;
  if (!lacks_precision(region, *index)) return true;
  region->fault = arena_format(region->arena,
                               "The device \"%s\" has no double precision. Choose another from "
                               "gpuDevices(); the PoCL driver makes the processor one.",
                               device_info(*index)->name);
  return false;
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

void choose_shape(Region *region, bool is_mostly_serial) {
  enum { FIRST_FUEL = 1 << 16 };
  SEXP wishes = PROTECT(CALL_PACKAGE("shape_wishes", region->report));
  region->prefers_processor = is_mostly_serial;
  region->target.is_single =
      Rf_asLogical(member(wishes, "may_be_single")) && can_be_single(region->reading.fn);
  region->shares_memory =
      !Rf_asLogical(member(wishes, "forces_gpu_shape")) &&
      (!Rf_asLogical(member(wishes, "asks_device")) || device_takes_lanes(region));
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
