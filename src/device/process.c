// Keeps a driver from harming the R process that it is loaded into.
//
// Starting a driver replaces R's signal handlers, its threads do not survive a fork, and PoCL
// aborts when it cannot run the system's linker. None of these shows in a status code.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for sched_getaffinity()
#include "device/driver.h"

Settings settings;

#ifdef _WIN32

// Windows has no fork and none of these signals. This branch has never been run.
int allowed_cores(void) { return 0; }
void driver_setup_begin(void) {}
void driver_setup_end(void) {}
void save_signal_handlers(void) {}
void restore_signal_handlers(void) {}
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
#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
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

// Ctrl-C is held back until R's handler is in place again. The threads that the driver starts
// meanwhile keep that mask, so neither they nor a linker that they run is ever interrupted.
void save_signal_handlers(void) {
  sigset_t interrupt;
  sigemptyset(&interrupt);
  sigaddset(&interrupt, SIGINT);
  pthread_sigmask(SIG_BLOCK, &interrupt, &saved_mask);
  for (int i = 0; i < TAKEN_SIGNALS; i++) sigaction(taken_signals[i], NULL, &saved_handlers[i]);
}

void restore_signal_handlers(void) {
  for (int i = 0; i < TAKEN_SIGNALS; i++) sigaction(taken_signals[i], &saved_handlers[i], NULL);
  pthread_sigmask(SIG_SETMASK, &saved_mask, NULL);
}

int allowed_cores(void) {
#ifdef __linux__
  cpu_set_t mask;
  if (sched_getaffinity(0, sizeof mask, &mask) == 0) return CPU_COUNT(&mask);
#endif
  return (int)sysconf(_SC_NPROCESSORS_ONLN);
}

#ifdef __linux__
// A lock on a folder that every process can open, held until this one ends.
static bool is_first_to_pin(void) {
  static int lock = -1;
  if (lock < 0) lock = open("/sys/devices/system/cpu", O_RDONLY | O_CLOEXEC);
  return lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) == 0;
}

// Linux often wakes two of PoCL's threads on one core, which can double the time of a short kernel.
// PoCL will keep each to a core of its own, but always takes the first cores, allowed or not. So
// only a process that has a thread for every core pins them, and only one such at a time.
static bool can_pin_threads(void) {
  return settings.may_pin && !getenv("POCL_AFFINITY") &&
         settings.threads == sysconf(_SC_NPROCESSORS_CONF) && settings.threads == allowed_cores() &&
         is_first_to_pin();
}
#else
static bool can_pin_threads(void) { return false; }
#endif

// PoCL reads its settings from the environment as it starts. They are then taken out again, since
// they are not for R or the processes that it starts.
static struct {
  const char *name;
  char *old_value;
} lent[4];
static int lent_count;

static void lend_variable(const char *name, const char *value) {
  const char *old_value = getenv(name);
  lent[lent_count].name = name;
  lent[lent_count++].old_value = old_value ? strdup(old_value) : NULL;
  setenv(name, value, true);
}

static void restore_variables(void) {
  for (; lent_count > 0; free(lent[lent_count].old_value)) {
    const char *name = lent[--lent_count].name, *old_value = lent[lent_count].old_value;
    if (old_value)
      setenv(name, old_value, true);
    else
      unsetenv(name);
  }
}

void driver_setup_begin(void) {
  char threads[16];
  snprintf(threads, sizeof threads, "%d", settings.threads);
  driver_process = getpid();
  lend_variable("POCL_CACHE_DIR", settings.cache);
  lend_variable("POCL_KERNEL_CACHE", "1");
  lend_variable("POCL_MAX_PTHREAD_COUNT", threads);
  if (can_pin_threads()) lend_variable("POCL_AFFINITY", "1");
  save_signal_handlers();
}

void driver_setup_end(void) {
  restore_variables();
  restore_signal_handlers();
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
  return !device->info.compiles_at_launch || is_on_path("ld") ||
         fault_set("PoCL needs the linker `ld`, which is not on the PATH. Install binutils, or "
                   "add its folder to the PATH, and restart R.");
}

#endif
