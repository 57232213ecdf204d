// Registers what R may call.
#include <R_ext/Rdynload.h>
#include <R_ext/Visibility.h>

#include "runtime/blockers.h"
#include "runtime/body.h"
#include "runtime/build.h"
#include "runtime/calls.h"
#include "runtime/devices.h"
#include "runtime/enter.h"
#include "runtime/generics.h"
#include "runtime/job.h"
#include "runtime/own.h"
#include "runtime/pace.h"
#include "runtime/resident.h"
#include "runtime/testing.h"
#include "runtime/twins.h"

// The cast through void (*)(void) says that the change of type is meant.
#define ROUTINE(name, arity)                                                                       \
  { #name, (DL_FUNC)(void (*)(void))ffi_##name, arity }

attribute_visible void R_init_gpucompile(DllInfo *dll);

void R_init_gpucompile(DllInfo *dll) {
  static const R_CallMethodDef calls[] = {
      ROUTINE(devices, 0),       ROUTINE(resident, 2),         ROUTINE(build_own, 2),
      ROUTINE(launch_own, 6),    ROUTINE(traffic, 0),          ROUTINE(cache, 1),
      ROUTINE(peek, 3),          ROUTINE(is_compiled_name, 1), ROUTINE(new_budget, 1),
      ROUTINE(new_block, 1),     ROUTINE(is_awake, 2),         ROUTINE(wake, 2),
      ROUTINE(execute, 1),       ROUTINE(trap_if_calling, 1),  ROUTINE(promise_in, 1),
      ROUTINE(literal_in, 2),    ROUTINE(run_stages, 3),       ROUTINE(opcodes, 0),
      ROUTINE(undisguise, 1),    ROUTINE(body_of, 1),          ROUTINE(new_twins, 1),
      ROUTINE(twin, 3),          ROUTINE(arrivals, 0),         ROUTINE(own_limits, 2),
      ROUTINE(load_fault, 1),    ROUTINE(region_source, 1),    ROUTINE(region_programs, 1),
      ROUTINE(configure, 1),     ROUTINE(stop_builder, 0),     ROUTINE(allowed_cores, 0),
      ROUTINE(finish_builds, 0), ROUTINE(prepare_own, 5),      {NULL, NULL, 0}};
  static const R_ExternalMethodDef externals[] = {
      ROUTINE(enter, -1),       ROUTINE(run_block, 2),         ROUTINE(run_body, 2),
      ROUTINE(run_pass, 1),     ROUTINE(run_plain_pass, 2),    ROUTINE(callee, 2),
      ROUTINE(offer_method, 2), ROUTINE(generic_with_twin, 2), {NULL, NULL, 0}};
  R_registerRoutines(dll, NULL, calls, NULL, externals);
  register_resident_classes(dll);
  R_useDynamicSymbols(dll, FALSE);
}
