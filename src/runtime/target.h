// What build.c needs of target.c.
#ifndef GPUCOMPILE_TARGET_H
#define GPUCOMPILE_TARGET_H

#include "runtime/region.h"

// Opens a device that can run the region's shape. Returns why that failed, or NULL.
const char *open_target(Region *region, Device **device, const DeviceInfo **info);

#endif
