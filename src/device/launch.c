// Starts kernels, and waits for them with a time limit so that the caller can look for Ctrl-C.
//
// OpenCL has no timed wait, so an event callback rings a bell that the caller sleeps on. The bell
// only wakes it: the event's status decides, because an earlier launch may ring late and a failed
// one not at all. The bell's lock is never held across a driver call, which could deadlock.
//
// Nothing bounds a callback's delay, so the status of a card's launch is also polled.
#include <math.h>
#include <sched.h>

#include "device/clock.h"
#include "device/driver.h"

static void forget_launch(Device *device) {
  if (device->last_launch) clReleaseEvent(device->last_launch);
  device->last_launch = NULL;
  device->last_launch_rings = false;
}

// The caller frees what the kernel uses once it hears of a failure, so nothing may still run.
static void drain_after_failure(Device *device) {
  clFinish(device->queue);
  forget_launch(device);
}

static bool set_arguments(const Kernel *kernel, const KernelArgument *arguments, int count) {
  for (int i = 0; i < count; i++) {
    KernelArgument given = arguments[i];
    cl_mem buffer = given.memory ? given.memory->handle : NULL;
    cl_int status = given.value
                        ? clSetKernelArg(kernel->handle, (cl_uint)i, given.bytes, given.value)
                        : clSetKernelArg(kernel->handle, (cl_uint)i, sizeof(cl_mem), &buffer);
    if (!succeeded_on(kernel->device, status, "pass an argument to a kernel")) return false;
  }
  return true;
}

bool kernel_launch(Kernel *kernel, const KernelArgument *arguments, int count, NDRange range) {
  if (!require_own_process()) return false;
  if (range.items[0] == 0) return true;
  if (!set_arguments(kernel, arguments, count)) return false;
  Device *device = kernel->device;
  cl_event launch;
  cl_int status =
      clEnqueueNDRangeKernel(device->queue, kernel->handle, range.items[1] ? 2 : 1, NULL,
                             range.items, range.group[0] ? range.group : NULL, 0, NULL, &launch);
  if (!succeeded_on(device, status, "launch a kernel")) return false;
  forget_launch(device); // the queue is in order, so the last launch ends last
  device->last_launch = launch;
  device->launched_at = seconds_now();
  traffic.launches++;
  if (succeeded_on(device, clFlush(device->queue), "launch a kernel")) return true;
  drain_after_failure(device);
  return false;
}

static void CL_CALLBACK ring(cl_event event, cl_int status, void *data) {
  (void)event;
  (void)status;
  Bell *bell = data;
  pthread_mutex_lock(&bell->lock);
  bell->has_rung = true;
  pthread_mutex_unlock(&bell->lock);
  pthread_cond_signal(&bell->rung);
}

// `time` is as seconds_now() gives it.
static void sleep_until_rung(Bell *bell, double time) {
  const struct timespec deadline = {(time_t)time, (long)((time - floor(time)) * 1e9)};
  pthread_mutex_lock(&bell->lock);
  int error = 0;
  while (!bell->has_rung && !error)
    error = pthread_cond_timedwait(&bell->rung, &bell->lock, &deadline);
  bell->has_rung = false;
  pthread_mutex_unlock(&bell->lock);
}

static LaunchState launch_state(Device *device) {
  cl_int progress;
  cl_int status = clGetEventInfo(device->last_launch, CL_EVENT_COMMAND_EXECUTION_STATUS,
                                 sizeof progress, &progress, NULL);
  if (!succeeded_on(device, status, "follow a kernel")) return LAUNCH_FAILED;
  if (progress > CL_COMPLETE) return LAUNCH_RUNNING;
  return succeeded_on(device, progress, "finish a kernel") ? LAUNCH_FINISHED : LAUNCH_FAILED;
}

static bool ring_when_done(Device *device) {
  if (!device->last_launch_rings)
    device->last_launch_rings = succeeded_on(
        device, clSetEventCallback(device->last_launch, CL_COMPLETE, ring, &device->bell),
        "await a kernel");
  return device->last_launch_rings;
}

// Until the status is to be asked for again. A processor's kernel needs R's core, and its driver
// rings at once. For a card, no nap is shorter than a system sleeps, or adds much to the wait.
static double nap_length(const Device *device, double now) {
  const double spin_seconds = 1e-3, share_of_wait = 1.0 / 16;
  const double waited = now - device->launched_at;
  if (device->info.kind == DEVICE_CPU) return INFINITY;
  return waited < spin_seconds ? 0 : share_of_wait * waited;
}

// The clock may be set back meanwhile, which ends the wait too.
static LaunchState await_launch(Device *device, int milliseconds) {
  const double start = seconds_now(), deadline = start + 1e-3 * milliseconds;
  LaunchState state = launch_state(device);
  for (double now; state == LAUNCH_RUNNING && (now = seconds_now()) < deadline && now >= start;) {
    const double nap = nap_length(device, now);
    if (nap == 0)
      sched_yield();
    else if (ring_when_done(device))
      sleep_until_rung(&device->bell, fmin(now + nap, deadline));
    else
      return LAUNCH_FAILED;
    state = launch_state(device);
  }
  return state;
}

LaunchState device_wait(Device *device, int milliseconds) {
  if (!require_own_process()) return LAUNCH_FAILED;
  if (!device->last_launch) return LAUNCH_FINISHED;
  LaunchState state = await_launch(device, milliseconds);
  if (state == LAUNCH_FAILED) drain_after_failure(device);
  if (state == LAUNCH_FINISHED) forget_launch(device);
  traffic.waits += state == LAUNCH_FINISHED;
  return state;
}
