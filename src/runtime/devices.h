// The list of devices, for R.
#ifndef GPUCOMPILE_DEVICES_H
#define GPUCOMPILE_DEVICES_H

#include <Rinternals.h>

// The columns of gpuDevices(), as a named list. Row i is the device with index i - 1.
SEXP ffi_devices(void);
// The counts of Traffic, by name.
SEXP ffi_traffic(void);

#endif
