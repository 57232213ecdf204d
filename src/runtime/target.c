// Chooses where a region's kernels run, in which shape and in which precision.
#include "runtime/target.h"

#include "bytecode/callback.h"
#include "runtime/build.h"
#include "schedule/pipeline.h"

// At least two registers' worth of doubles.
static int processor_lanes(void) {
#if defined(__x86_64__) && defined(__GNUC__)
  if (__builtin_cpu_supports("avx512f")) return 16;
#endif
  return 8;
}

// Lists the devices. Returns why none will do, or NULL.
static const char *find_device(Region *region, int *index) {
  SEXP choice = arena_keep(region->arena, CALL_PACKAGE("choose_target", region->report));
  if (Rf_isString(choice))
    return arena_format(region->arena, "%s", Rf_translateCharUTF8(STRING_ELT(choice, 0)));
  int device = Rf_asInteger(member(choice, "device")),
      processor = Rf_asInteger(member(choice, "processor"));
  bool lacks_doubles = !region->target.is_single && !device_info(device - 1)->has_doubles;
  if (processor != NA_INTEGER && (lacks_doubles || region->prefers_processor)) device = processor;
  *index = device - 1;
  if (region->target.is_single || device_info(*index)->has_doubles) return NULL;
  return arena_format(region->arena,
                      "The device \"%s\" has no double precision. Choose another from "
                      "gpuDevices(); the PoCL driver makes the processor one.",
                      device_info(*index)->name);
}

// Only a flag in shared memory stops a kernel that has lanes. The other shape has slices and fuel.
static bool device_takes_lanes(Region *region) {
  int index;
  if ((region->fault = find_device(region, &index))) return true;
  if (device_info(index)->kind != DEVICE_CPU) return false;
  const Device *device = device_open(index);
  if (!device) region->fault = arena_format(region->arena, "%s", device_fault());
  return !device || device_shares_memory(device);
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

const char *open_target(Region *region, Device **device, const DeviceInfo **info) {
  int index;
  const char *fault = find_device(region, &index);
  if (fault) return fault;
  *info = device_info(index);
  *device = device_open(index);
  if (!*device) return arena_format(region->arena, "%s", device_fault());
  if (!region->shares_memory || device_shares_memory(*device)) return NULL;
  return arena_format(region->arena,
                      "The device \"%s\" does not work on R's own memory. Name it in `device`, or "
                      "set `options(gpucompile.shape = \"gpu\")`.",
                      (*info)->name);
}
