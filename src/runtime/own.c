// Builds, describes and launches a kernel that the user wrote.
#include "runtime/own.h"

#include <stdio.h>
#include <string.h>

#include "bytecode/callback.h"
#include "runtime/job.h"
#include "runtime/resident.h"

static SEXP fault(void) { return Rf_mkString(device_fault()); }
static const char *text_at(SEXP strings, int i) { return CHAR(STRING_ELT(strings, i)); }

static Kernel *kernel_named(SEXP job, SEXP name) {
  Program *program = job_program(R_ExternalPtrAddr(job));
  return program ? program_kernel(program, text_at(name, 0)) : NULL;
}

static Order users_order(SEXP row) {
  return (Order){.device = Rf_asInteger(row) - 1, .kind = SOURCE_USERS, .is_awaited = true};
}

SEXP ffi_build_own(SEXP source, SEXP device) {
  Order order = users_order(device);
  SEXP built = PROTECT(Rf_allocVector(VECSXP, 3));
  Job *job = await_job(SET_VECTOR_ELT(built, 0, start_job(&order, text_at(source, 0))));
  const char *description = job_description(job);
  if (description) {
    SET_VECTOR_ELT(built, 1, Rf_mkString(description));
    SET_VECTOR_ELT(built, 2, Rf_ScalarLogical(device_info(order.device)->compiles_at_launch));
  }
  UNPROTECT(1);
  return description ? built : fault();
}

SEXP ffi_prepare_own(SEXP source, SEXP device, SEXP name, SEXP size, SEXP group) {
  Order order = users_order(device);
  order.range = line_of((size_t)Rf_asReal(size), (size_t)Rf_asReal(group));
  snprintf(order.kernel, sizeof order.kernel, "%s", text_at(name, 0));
  SEXP job = PROTECT(start_job(&order, text_at(source, 0)));
  bool is_prepared = job_device(await_job(job));
  release_job(job);
  UNPROTECT(1);
  return is_prepared ? R_NilValue : fault();
}

SEXP ffi_own_limits(SEXP program, SEXP name) {
  const Kernel *kernel = kernel_named(program, name);
  KernelLimits limits;
  if (!kernel || !kernel_limits(kernel, &limits)) return fault();
  SEXP sizes = Rf_mkNamed(
      REALSXP, (const char *[]){"local_bytes", "local_room", "group", "required_group", ""});
  REAL(sizes)[0] = (double)limits.local_bytes;
  REAL(sizes)[1] = (double)limits.local_room;
  REAL(sizes)[2] = (double)limits.largest_group;
  REAL(sizes)[3] = (double)limits.required_group;
  return sizes;
}

typedef union {
  double real;
  float single;
  int32_t narrow;
  int64_t wide;
} Number;

static KernelArgument number_argument(double value, const char *type, Number *number) {
  bool is_wide = !strcmp(type, "double") || strstr(type, "long");
  if (!strcmp(type, "double"))
    number->real = value;
  else if (!strcmp(type, "float"))
    number->single = (float)value;
  else if (is_wide)
    number->wide = (int64_t)value;
  else
    number->narrow = (int32_t)(int64_t)value;
  return (KernelArgument){.value = number, .bytes = is_wide ? sizeof(int64_t) : sizeof(int32_t)};
}

// The kernel has memory of its own, so it does no harm if an interrupt leaves it running.
static bool wait_for(Device *device) {
  enum { MILLISECONDS_BETWEEN_INTERRUPTS = 50 };
  LaunchState state;
  while ((state = device_wait(device, MILLISECONDS_BETWEEN_INTERRUPTS)) == LAUNCH_RUNNING)
    check_limits();
  return state == LAUNCH_FINISHED;
}

static bool is_in_space(SEXP parameters, int i, const char *space) {
  return !strcmp(text_at(member(parameters, "space"), i), space);
}

// Puts a gpuArray in place of each vector of `values`, a new one if the kernel may write it.
static bool launch_on(Device *device, Kernel *kernel, SEXP values, SEXP parameters, size_t size,
                      size_t group) {
  const int count = LENGTH(values);
  KernelArgument arguments[count + 1];
  Number numbers[count + 1];
  for (int i = 0; i < count; i++) {
    SEXP value = VECTOR_ELT(values, i);
    const char *type = text_at(member(parameters, "type"), i);
    if (is_in_space(parameters, i, "private")) {
      arguments[i] = number_argument(Rf_asReal(value), type, &numbers[i]);
      continue;
    }
    bool is_written = is_in_space(parameters, i, "writable");
    Copies *copies =
        find_copies(SET_VECTOR_ELT(values, i, ffi_resident(value, Rf_ScalarLogical(is_written))));
    arguments[i] =
        (KernelArgument){.memory = refresh_device(copies, device, false, !strcmp(type, "float*"))};
    if (!arguments[i].memory) return false;
    copies->host_is_stale |= is_written;
  }
  return kernel_launch(kernel, arguments, count, line_of(size, group)) && wait_for(device);
}

// A forked process cannot reach the device, so results wait there only if the caller gave a
// gpuArray, and never on a processor.
static bool fetch_results(const Device *device, SEXP values, SEXP parameters, bool stay) {
  if (stay && !device_shares_memory(device)) return true;
  for (int i = 0; i < LENGTH(values); i++) {
    if (!is_in_space(parameters, i, "writable")) continue;
    if (!refresh_host(copies_of(VECTOR_ELT(values, i)))) return false;
    if (!stay) SET_VECTOR_ELT(values, i, take_plain(VECTOR_ELT(values, i)));
  }
  return true;
}

SEXP ffi_launch_own(SEXP program, SEXP name, SEXP values, SEXP parameters, SEXP size, SEXP group) {
  Device *device = job_device(R_ExternalPtrAddr(program));
  Kernel *kernel = device ? kernel_named(program, name) : NULL;
  if (!kernel) return fault();
  bool has_resident = false;
  for (int i = 0; i < LENGTH(values); i++)
    has_resident |= find_copies(VECTOR_ELT(values, i)) != NULL;
  SEXP results = PROTECT(Rf_shallow_duplicate(values));
  bool ran = launch_on(device, kernel, results, parameters, (size_t)Rf_asReal(size),
                       (size_t)Rf_asReal(group)) &&
             fetch_results(device, results, parameters, has_resident);
  UNPROTECT(1);
  return ran ? results : fault();
}
