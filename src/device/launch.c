// Starts kernels, and waits for them with a time limit so that the caller can look for Ctrl-C.
//
// OpenCL has no timed wait, so an event callback rings a bell that the caller sleeps on. The bell
// only wakes it: the event's status decides, because an earlier launch may ring late and a failed
// one not at all. The bell's lock is never held across a driver call, which could deadlock.
#include <time.h>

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
    if (!succeeded(status, "pass an argument to a kernel")) return false;
  }
  return true;
}

bool kernel_launch(Kernel *kernel, const KernelArgument *arguments, int count, size_t items,
                   size_t group) {
  if (!require_own_process()) return false;
  if (items == 0) return true;
  if (!set_arguments(kernel, arguments, count)) return false;
  Device *device = kernel->device;
  cl_event launch;
  cl_int status = clEnqueueNDRangeKernel(device->queue, kernel->handle, 1, NULL, &items,
                                         group ? &group : NULL, 0, NULL, &launch);
  if (!succeeded(status, "launch a kernel")) return false;
  forget_launch(device); // the queue is in order, so the last launch ends last
  device->last_launch = launch;
  traffic.launches++;
  if (succeeded(clFlush(device->queue), "launch a kernel")) return true;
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

// False if the deadline came first.
static bool sleep_until_rung(Bell *bell, const struct timespec *deadline) {
  pthread_mutex_lock(&bell->lock);
  int error = 0;
  while (!bell->has_rung && !error)
    error = pthread_cond_timedwait(&bell->rung, &bell->lock, deadline);
  bell->has_rung = false;
  pthread_mutex_unlock(&bell->lock);
  return !error;
}

static struct timespec time_after(int milliseconds) {
  const long long per_second = 1000000000, per_millisecond = 1000000;
  struct timespec time;
  clock_gettime(CLOCK_REALTIME, &time);
  long long nanoseconds = time.tv_nsec + milliseconds * per_millisecond;
  time.tv_sec += (time_t)(nanoseconds / per_second);
  time.tv_nsec = (long)(nanoseconds % per_second);
  return time;
}

static LaunchState launch_state(cl_event launch) {
  cl_int progress;
  cl_int status =
      clGetEventInfo(launch, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof progress, &progress, NULL);
  if (!succeeded(status, "follow a kernel")) return LAUNCH_FAILED;
  if (progress > CL_COMPLETE) return LAUNCH_RUNNING;
  return succeeded(progress, "finish a kernel") ? LAUNCH_FINISHED : LAUNCH_FAILED;
}

static bool ring_when_done(Device *device) {
  if (!device->last_launch_rings)
    device->last_launch_rings =
        succeeded(clSetEventCallback(device->last_launch, CL_COMPLETE, ring, &device->bell),
                  "await a kernel");
  return device->last_launch_rings;
}

static LaunchState await_launch(Device *device, int milliseconds) {
  struct timespec deadline = time_after(milliseconds);
  LaunchState state = launch_state(device->last_launch);
  for (bool in_time = milliseconds > 0; state == LAUNCH_RUNNING && in_time;) {
    if (!ring_when_done(device)) return LAUNCH_FAILED;
    in_time = sleep_until_rung(&device->bell, &deadline);
    state = launch_state(device->last_launch);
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
