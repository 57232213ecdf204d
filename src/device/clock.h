// The time, for measuring how long things take.
#ifndef GPUCOMPILE_CLOCK_H
#define GPUCOMPILE_CLOCK_H

#include <time.h>

static inline double seconds_now(void) {
  struct timespec now = {0};
  (void)timespec_get(&now, TIME_UTC);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

#endif
