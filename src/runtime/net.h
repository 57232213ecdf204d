// The safety net: compiled code that is measured to be slower than R goes back to R.
#ifndef GPUCOMPILE_NET_H
#define GPUCOMPILE_NET_H

#include "runtime/run.h"

// For a run that has come to its end, and is about to be committed.
void compare_with_r(const Run *run, const Site *site, Forecast forecast);
// Whether the region has lost on work of about this size.
bool has_lost_to_r(const Region *region, Forecast forecast);

#endif
