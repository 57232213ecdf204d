// Keeps a driver from harming the R process that it is loaded into.
//
// Starting a driver replaces R's signal handlers, its threads do not survive a fork, and PoCL
// aborts when it cannot run the system's linker. None of these shows in a status code.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for sched_getaffinity()
#include "device/driver.h"

#ifdef _WIN32

// Windows has no fork and none of these signals. This branch has never been run.
void driver_setup_begin(void) {}
void driver_setup_end(void) {}
bool in_forked_child(void) { return false; }
bool require_own_process(void) { return true; }

const char *driver_load_fault(const char *library) {
  (void)library;
  return NULL;
}

bool require_linker(const Device *device) {
  (void)device;
  return true;
}

#else

#include <dlfcn.h>
#include <limits.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// The signals that LLVM takes. SIGFPE is left to PoCL, whose handler lets a kernel survive an
// integer division by zero; R has none of its own.
static const int taken_signals[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGILL,  SIGTRAP,
                                    SIGABRT, SIGBUS,  SIGUSR1, SIGSEGV, SIGUSR2,
                                    SIGPIPE, SIGTERM, SIGXCPU, SIGXFSZ, SIGSYS};
enum { TAKEN_SIGNALS = sizeof taken_signals / sizeof *taken_signals };

static struct sigaction saved_handlers[TAKEN_SIGNALS];
static sigset_t saved_mask;
static pid_t driver_process; // 0 until a driver is started

static bool has_pinned;

// Linux often wakes two of PoCL's threads on one core, which can double the time of a short kernel.
// PoCL will keep each to a core of its own, but always takes the first cores, allowed or not.
static bool can_pin_threads(void) {
#ifdef __linux__
  cpu_set_t allowed;
  return !getenv("POCL_AFFINITY") && !getenv("POCL_MAX_PTHREAD_COUNT") &&
         !getenv("POCL_CPU_MAX_CU_COUNT") && sched_getaffinity(0, sizeof allowed, &allowed) == 0 &&
         CPU_COUNT(&allowed) == sysconf(_SC_NPROCESSORS_CONF);
#else
  return false;
#endif
}

// Ctrl-C is held back until R's handler is in place again. The threads that the driver starts
// meanwhile keep that mask, so neither they nor a linker that they run is ever interrupted.
void driver_setup_begin(void) {
  driver_process = getpid();
  has_pinned = can_pin_threads() && setenv("POCL_AFFINITY", "1", false) == 0;
  sigset_t interrupt;
  sigemptyset(&interrupt);
  sigaddset(&interrupt, SIGINT);
  pthread_sigmask(SIG_BLOCK, &interrupt, &saved_mask);
  for (int i = 0; i < TAKEN_SIGNALS; i++) sigaction(taken_signals[i], NULL, &saved_handlers[i]);
}

void driver_setup_end(void) {
  if (has_pinned) unsetenv("POCL_AFFINITY"); // which is not for the processes that R starts
  for (int i = 0; i < TAKEN_SIGNALS; i++) sigaction(taken_signals[i], &saved_handlers[i], NULL);
  pthread_sigmask(SIG_SETMASK, &saved_mask, NULL);
}

bool in_forked_child(void) { return driver_process != 0 && driver_process != getpid(); }

bool require_own_process(void) {
  return !in_forked_child() ||
         fault_set("OpenCL does not work in a forked process, such as a worker of mclapply(), once "
                   "its parent has used it. Use parallel::makeCluster() instead.");
}

// A library that loads is left open, as the loader leaves it: few drivers survive being closed.
const char *driver_load_fault(const char *library) {
  return dlopen(library, RTLD_LAZY | RTLD_LOCAL) ? NULL : dlerror();
}

static bool is_on_path(const char *command) {
  for (const char *folder = getenv("PATH"); folder && *folder;) {
    size_t length = strcspn(folder, ":");
    char file[PATH_MAX];
    snprintf(file, sizeof file, "%.*s/%s", (int)length, folder, command);
    if (access(file, X_OK) == 0) return true;
    folder += length + (folder[length] == ':');
  }
  return false;
}

bool require_linker(const Device *device) {
  bool runs_linker = device->info.kind == DEVICE_CPU &&
                     strcmp(device->info.platform, "Portable Computing Language") == 0;
  return !runs_linker || is_on_path("ld") ||
         fault_set("PoCL needs the linker `ld`, which is not on the PATH. Install binutils, or "
                   "add its folder to the PATH, and restart R.");
}

#endif
