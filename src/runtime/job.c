// Ties a build in the builder to an R object, and waits for it as R waits.
#include "runtime/job.h"

#include "bytecode/callback.h"

enum { MILLISECONDS_BETWEEN_INTERRUPTS = 20 };

void check_limits(void) {
  enum { CALLS_FOR_ONE_LOOK = 6 };
  bool was_held = yield_stream();
  for (int i = 0; i < CALLS_FOR_ONE_LOOK; i++) R_CheckUserInterrupt();
  if (was_held) hold_stream();
}

void release_job(SEXP handle) {
  job_release(R_ExternalPtrAddr(handle));
  R_ClearExternalPtr(handle);
}

SEXP start_job(const Order *order, const char *source) {
  SEXP handle = PROTECT(R_MakeExternalPtr(NULL, R_NilValue, R_NilValue));
  R_RegisterCFinalizer(handle, release_job);
  Job *job = job_start(order, source);
  if (!job) Rf_error("%s", device_fault());
  R_SetExternalPtrAddr(handle, job);
  UNPROTECT(1);
  return handle;
}

static SEXP wait_for_end(void *job) {
  while (!job_wait(job, MILLISECONDS_BETWEEN_INTERRUPTS)) check_limits();
  return R_NilValue;
}

static void cancel_unless_ended(void *job) { job_cancel(job); }

Job *await_job(SEXP handle) {
  Job *job = R_ExternalPtrAddr(handle);
  R_ExecWithCleanup(wait_for_end, job, cancel_unless_ended, job);
  return job;
}

SEXP ffi_finish_builds(void) {
  while (!serve_queue(MILLISECONDS_BETWEEN_INTERRUPTS)) check_limits();
  return R_NilValue;
}
