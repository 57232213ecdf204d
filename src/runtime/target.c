// Chooses where a region's kernels run, in which shape and in which precision.
#include "bytecode/callback.h"
#include "runtime/run.h"
#include "schedule/pipeline.h"

// Whether a processor should have the region, in place of the device that is first in line.
static bool needs_processor(Region *region, const Found *found, const DeviceInfo *device,
                            bool is_single) {
  if (!is_single && !device->has_doubles) return true;
  Run *run = run_new(region, found, false);
  PROTECT(run->arena->owner);
  bool is_serial = is_mostly_serial(run);
  UNPROTECT(1);
  return is_serial;
}

// At least two registers' worth of doubles.
static int lanes_for(const DeviceInfo *info) { return info->vector_width >= 8 ? 16 : 8; }

static const char *open_device(Region *region, int index, bool is_single, bool forces_gpu_shape) {
  enum { FIRST_FUEL = 1 << 16 };
  const DeviceInfo *info = device_info(index);
  if (!is_single && !info->has_doubles)
    return arena_format(region->arena,
                        "The device \"%s\" has no double precision. Choose another from "
                        "gpuDevices(); the PoCL driver makes the processor one.",
                        info->name);
  Device *device = device_open(index);
  if (!device) return arena_format(region->arena, "%s", device_fault());
  // Only a flag in shared memory stops a kernel that has lanes. The other shape has slices and
  // fuel.
  bool has_lanes = device_shares_memory(device) && !forces_gpu_shape;
  region->device = device;
  region->device_info = info;
  region->target = (Target){has_lanes ? lanes_for(info) : 1, is_single};
  region->fuel = FIRST_FUEL;
  region->shares_memory = has_lanes;
  return NULL;
}

const char *choose_target(Region *region, const Found *found) {
  if (region->device) return NULL;
  SEXP choice = arena_keep(region->arena, CALL_PACKAGE("choose_target", region->report));
  if (Rf_isString(choice))
    return arena_format(region->arena, "%s", Rf_translateCharUTF8(STRING_ELT(choice, 0)));
  int device = Rf_asInteger(member(choice, "device")),
      processor = Rf_asInteger(member(choice, "processor"));
  bool is_single =
      Rf_asLogical(member(choice, "may_be_single")) && can_be_single(region->reading.fn);
  if (processor != NA_INTEGER && needs_processor(region, found, device_info(device - 1), is_single))
    device = processor;
  return open_device(region, device - 1, is_single,
                     Rf_asLogical(member(choice, "forces_gpu_shape")));
}
