// What build.c and choice.c need of target.c.
#ifndef GPUCOMPILE_TARGET_H
#define GPUCOMPILE_TARGET_H

#include "runtime/region.h"

// Finds whether the region has a choice of devices, and fixes its precision. It starts no driver if
// only processors have one.
void survey_devices(Region *region);

// Each of the rest returns false after setting the region's `fault`.

// Gives the index of the region's device, or ANY_PROCESSOR if no driver has had to start.
bool find_device(Region *region, int *index);
// Gives it the device, which has been opened and probed, if that can run the region's shape.
bool adopt_device(Region *region, Device *device);
// Does both, and waits for the probe.
bool await_device(Region *region);
// Takes the fault from device_fault().
bool keep_fault(Region *region);

#endif
