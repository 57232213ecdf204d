// The drivers and their devices, for R.
#ifndef GPUCOMPILE_DEVICES_H
#define GPUCOMPILE_DEVICES_H

#include <Rinternals.h>

// `values` is a list with the fields of Settings.
SEXP ffi_configure(SEXP values);
SEXP ffi_allowed_cores(void);
SEXP ffi_stop_builder(void);
// The columns of gpuDevices(), as a named list. Row i is the device with index i - 1.
SEXP ffi_devices(void);
// Why the library that a string names does not load, as a string, or NULL.
SEXP ffi_load_fault(SEXP library);
// The counts of Traffic, by name.
SEXP ffi_traffic(void);

#endif
