// The measures of time that forecasts are made of. Each covers all that the node holds.
#ifndef GPUCOMPILE_SECONDS_H
#define GPUCOMPILE_SECONDS_H

#include "host/amounts.h"

Measure additions;
// The same without its contents.
Measure own_work;
Measure seconds_in_r, seconds_on_host;
// Once any kernels are built, and with only those that gain.
Measure seconds_compiled;
// Of a kernel's loop: in one launch, and with every loop launched that can be.
Measure seconds_launched, seconds_launching;
// Seconds, if a serial kernel shares this grid among threads.
Measure sharing_gain;

#endif
