// A vector's two copies, on the host and on a device, and what crosses between them.
#ifndef GPUCOMPILE_COPIES_H
#define GPUCOMPILE_COPIES_H

#include "device/device.h"
#include "passes/pass.h"

typedef struct {
  Rep rep;
  char *host;
  int64_t size;
  Device *device;
  Memory *memory;    // NULL until a device needs it
  bool holds_floats; // there, for doubles here
  bool is_shared;    // the device works on the host's own bytes
  bool host_is_stale, device_is_stale;
} Copies;

static inline size_t element_bytes(Rep rep) {
  return rep == REP_REALS ? sizeof(double) : sizeof(int);
}

// These give false or NULL if the device fails.

// Copy `count` elements, from element `at`.
bool fetch_elements(const Copies *copies, int64_t at, int64_t count);
bool send_elements(const Copies *copies, int64_t at, int64_t count);
bool refresh_host(Copies *copies);
// Moves the device's copy, if it is elsewhere or held in another way.
Memory *refresh_device(Copies *copies, Device *device, bool shares_memory, bool as_floats);
void release_device_copy(Copies *copies);

// As in a kernel's frame and results.
int64_t word_from_scalar(const Target *target, Rep rep, Scalar value);
Scalar scalar_from_word(const Target *target, Rep rep, int64_t word);

#endif
