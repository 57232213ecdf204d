// Jobs (src/device/jobs.c) that R's collector releases, and that Ctrl-C can stop.
#ifndef GPUCOMPILE_JOB_H
#define GPUCOMPILE_JOB_H

#include <Rinternals.h>

#include "device/device.h"

// R_CheckUserInterrupt(), which by itself looks at the time limits only at every sixth call.
void check_limits(void);

// Gives an external pointer to the Job.
SEXP start_job(const Order *order, const char *source);
// Waits for its end. An interrupt or a time limit stops the build, and unwinds.
Job *await_job(SEXP handle);
// Releases it without waiting for the collector.
void release_job(SEXP handle);
// Waits for all that are being built in the background.
SEXP ffi_finish_builds(void);

#endif
