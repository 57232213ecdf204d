// Emits a region's kernels, and has them built.
#include "runtime/build.h"

#include "bytecode/callback.h"
#include "ir/text.h"
#include "runtime/pace.h"
#include "runtime/target.h"

struct Builds {
  Emitted emitted;
  Program *program;
  bool is_listed;
  int faults;
  int64_t retry_at; // the count of calls (Ledger) at which to build again
};

static Builds *builds_of(Region *region) {
  if (!region->builds) region->builds = NEW(region->arena, Builds, 1);
  return region->builds;
}

static const Emitted *emit_once(Region *region) {
  Builds *builds = builds_of(region);
  if (!builds->emitted.source) builds->emitted = emit_kernels(region->reading.fn, &region->target);
  return &builds->emitted;
}

void list_region(Region *region) {
  if (builds_of(region)->is_listed) return;
  SEXP handle = PROTECT(R_MakeExternalPtr(region, R_NilValue, region->arena->owner));
  CALL_PACKAGE("record_region", region->report, region->statements, handle);
  region->builds->is_listed = true;
  UNPROTECT(1);
}

SEXP ffi_region_source(SEXP handle) {
  Region *region = R_ExternalPtrAddr(handle);
  SEXP texts = PROTECT(Rf_mkNamed(VECSXP, (const char *[]){"opencl", "ir", ""}));
  SET_VECTOR_ELT(texts, 0, utf8_string(emit_once(region)->source));
  SET_VECTOR_ELT(texts, 1, utf8_string(print_func(region->reading.fn)));
  UNPROTECT(1);
  return texts;
}

void release_program(SEXP handle) { program_release(R_ExternalPtrAddr(handle)); }

static const char *build(Region *region) {
  Device *device;
  const DeviceInfo *info;
  const char *fault = open_target(region, &device, &info);
  if (fault) return fault;
  list_region(region);
  SEXP kernels = PROTECT(utf8_string(emit_once(region)->source));
  SEXP source =
      PROTECT(CALL_PACKAGE("link_library", kernels, PROTECT(Rf_ScalarInteger(region->target.lanes)),
                           Rf_ScalarLogical(region->target.is_single)));
  SEXP handle = arena_keep(region->arena, R_MakeExternalPtr(NULL, R_NilValue, R_NilValue));
  R_RegisterCFinalizer(handle, release_program);
  Program *program = program_build(device, CHAR(STRING_ELT(source, 0)));
  R_SetExternalPtrAddr(handle, program);
  UNPROTECT(3);
  if (!program) return arena_format(region->arena, "%s", device_fault());
  region->builds->program = program;
  region->device = device;
  region->device_info = info;
  return NULL;
}

// A build that failed is tried again in the next call, and then ever more seldom.
const char *await_kernels(Region *region) {
  enum { MAX_DOUBLINGS = 30 };
  Builds *builds = builds_of(region);
  if (builds->program || ledger.entries < builds->retry_at) return region->fault;
  if (builds->faults || !region->fault) region->fault = build(region); // else choose_shape() failed
  if (region->fault)
    builds->retry_at = ledger.entries + (1 << least(builds->faults++, MAX_DOUBLINGS));
  return region->fault;
}

void request_kernel(Region *region, const Node *loop) {
  (void)loop;
  await_kernels(region);
}

KernelState kernel_state(Region *region, const Node *loop) {
  (void)loop;
  return region->device ? KERNEL_READY : region->fault ? KERNEL_FAILED : KERNEL_UNWANTED;
}

const KernelLayout *layout_of(const Region *region, const Node *loop) {
  const KernelLayout *k = region->builds->emitted.kernels.at;
  while (k->loop != loop) k++;
  return k;
}

Kernel *kernel_of(const Region *region, const Node *loop) {
  return program_kernel(region->builds->program, layout_of(region, loop)->name);
}
