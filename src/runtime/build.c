// Emits a region's kernels, and follows their builds.
//
// Each kernel is a program of its own, so that only those that are wanted are compiled. A failure
// is the whole region's: its builds are tried again in the next call, and then ever more seldom.
#include "runtime/build.h"

#include <inttypes.h>
#include <stdio.h>

#include "bytecode/callback.h"
#include "ir/text.h"
#include "runtime/choice.h"
#include "runtime/job.h"
#include "runtime/pace.h"
#include "runtime/target.h"

typedef struct {
  KernelLayout layout;
  const char *name; // in its program
  SEXP job;         // NULL until it is wanted, and after a failure
  Kernel *kernel;   // once it is ready
  int64_t group;    // the largest that it can have
} Build;

struct Builds {
  Build **by_position; // of their loops; NULL until the kernels are emitted
  bool is_listed, is_awaited;
  int faults;
  int64_t retry_at; // the count of calls (Ledger) at which to build again
};

static Builds *builds_of(Region *region) {
  if (!region->builds) region->builds = NEW(region->arena, Builds, 1);
  return region->builds;
}

static Build *build_of(Region *region, const Node *loop) {
  Builds *builds = builds_of(region);
  if (!builds->by_position) {
    KernelLayouts layouts = emit_kernels(region->reading.fn, &region->target);
    Build *all = NEW(region->arena, Build, layouts.count);
    builds->by_position = NEW(region->arena, Build *, region->node_count);
    for (int i = 0; i < layouts.count; i++) {
      all[i].layout = layouts.at[i];
      builds->by_position[layouts.at[i].loop->position] = &all[i];
    }
  }
  return builds->by_position[loop->position];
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
  Text kernels = text_new(region->arena);
  EACH_NODE_OF (node, region->reading.fn)
    if (is_kernel(node)) text_add(&kernels, "%s\n", layout_of(region, node)->source);
  SEXP texts = PROTECT(Rf_mkNamed(VECSXP, (const char *[]){"opencl", "ir", ""}));
  SET_VECTOR_ELT(texts, 0, utf8_string(kernels.chars));
  SET_VECTOR_ELT(texts, 1, utf8_string(print_func(region->reading.fn)));
  UNPROTECT(1);
  return texts;
}

static bool has_just_failed(const Builds *builds) { return ledger.entries < builds->retry_at; }

static void rest_after_failure(Builds *builds) {
  enum { MAX_DOUBLINGS = 30 };
  builds->retry_at = ledger.entries + (1 << least(builds->faults++, MAX_DOUBLINGS));
}

// Whether to try a build now. A fault that choose_shape() has met counts as the first failure.
static bool is_due(Region *region) {
  Builds *builds = builds_of(region);
  if (region->fault && !builds->faults) rest_after_failure(builds);
  if (has_just_failed(builds)) return false;
  region->fault = NULL;
  return true;
}

// If PoCL 7 fails to load a kernel from its cache, it runs any other of that name. So the name ends
// in a hash of the source, FNV-1a.
static const char *unique_name(Region *region, const char *name, const char *source) {
  uint64_t hash = 0xcbf29ce484222325;
  for (; *source; source++) hash = (hash ^ (unsigned char)*source) * 0x100000001b3;
  return arena_format(region->arena, "%s_%016" PRIx64, name, hash);
}

// Names the kernel, and gives its whole program as an R string.
static SEXP linked_source(Region *region, Build *build) {
  const KernelLayout *k = &build->layout;
  build->name = unique_name(region, k->name, k->source);
  SEXP kernel = PROTECT(utf8_string(
           arena_format(region->arena, "#define %s %s\n%s", k->name, build->name, k->source))),
       lanes = PROTECT(Rf_ScalarInteger(region->target.lanes));
  SEXP source =
      CALL_PACKAGE("link_library", kernel, lanes, Rf_ScalarLogical(region->target.is_single));
  UNPROTECT(2);
  return source;
}

SEXP ffi_region_programs(SEXP handle) {
  Region *region = R_ExternalPtrAddr(handle);
  SEXP programs = PROTECT(Rf_cons(R_NilValue, R_NilValue)), last = programs;
  EACH_NODE_OF (node, region->reading.fn) {
    if (!is_kernel(node)) continue;
    Build *build = build_of(region, node);
    last = SETCDR(last, Rf_cons(linked_source(region, build), R_NilValue));
    SET_TAG(last, Rf_install(build->name));
  }
  UNPROTECT(1);
  return CDR(programs);
}

static Order order_for(const Region *region, const Build *build, int device) {
  const KernelLayout *k = &build->layout;
  bool has_groups = region->target.lanes == 1 && (is_grid(k->loop) || is_one_group(k));
  Order order = {.device = device,
                 .kind = SOURCE_OURS,
                 .is_awaited = region->builds->is_awaited,
                 .calibrates = region->placing.has_choice && region->placing.is_on_card,
                 .frame_bytes = (size_t)frame_size(k) * sizeof(int64_t),
                 .is_frame_an_argument = is_frame_an_argument(k)};
  const size_t group = has_groups ? GPU_GROUP : 1, columns = GPU_GROUP / RECTANGLE_ROWS;
  order.range = k->rows ? (NDRange){{RECTANGLE_ROWS, columns}, {RECTANGLE_ROWS, columns}}
                        : line_of(group, group);
  snprintf(order.kernel, sizeof order.kernel, "%s", build->name);
  return order;
}

static void start_build(Region *region, Build *build) {
  int device;
  if (!find_device(region, &device)) {
    rest_after_failure(region->builds);
    return;
  }
  SEXP source = PROTECT(linked_source(region, build));
  Order order = order_for(region, build, device);
  build->job = arena_keep(region->arena, PROTECT(start_job(&order, CHAR(STRING_ELT(source, 0)))));
  UNPROTECT(2);
}

// A driver may abort the process rather than refuse a launch that is beyond the kernel's limits.
static bool take_limits(Region *region, Build *build, const Kernel *kernel) {
  KernelLimits limits;
  if (!kernel_limits(kernel, &limits)) return keep_fault(region);
  for (build->group = GPU_GROUP; build->group > most((int64_t)limits.largest_group, 1);)
    build->group /= 2;
  if (limits.local_bytes <= limits.local_room) return true;
  region->fault = "A kernel needs more local memory than the device has.";
  return false;
}

static bool take_kernel(Region *region, Build *build, Job *job) {
  Program *program = job_program(job);
  Kernel *kernel = program ? program_kernel(program, build->name) : NULL;
  if (!kernel) return keep_fault(region);
  if (region->target.lanes == 1 && !take_limits(region, build, kernel)) return false;
  build->kernel = kernel;
  return true;
}

// Of a job that has ended.
static void load_kernel(Region *region, Build *build) {
  Job *job = R_ExternalPtrAddr(build->job);
  if (adopt_device(region, job_device(job)) && take_kernel(region, build, job)) return;
  release_job(build->job);
  build->job = NULL;
  rest_after_failure(region->builds);
}

void request_kernel(Region *region, const Node *loop) {
  if (!is_due(region)) return;
  Build *build = build_of(region, loop);
  if (!build->job) start_build(region, build);
}

KernelState kernel_state(Region *region, const Node *loop) {
  const Builds *builds = region->builds;
  if (!builds) return KERNEL_UNWANTED;
  Build *build = builds->by_position ? builds->by_position[loop->position] : NULL;
  if (build && build->job && !build->kernel && !builds->is_awaited) {
    if (!job_wait(R_ExternalPtrAddr(build->job), 0)) return KERNEL_BUILDING;
    load_kernel(region, build);
  }
  if (!(build && build->kernel) &&
      (has_just_failed(builds) || !builds->is_awaited || !region->device))
    return has_just_failed(builds) ? KERNEL_FAILED : KERNEL_UNWANTED;
  if (require_own_process()) return KERNEL_READY;
  if (!region->fault) keep_fault(region);
  return KERNEL_FAILED;
}

const char *await_kernels(Region *region) {
  if (!is_due(region)) return region->fault;
  list_region(region);
  region->builds->is_awaited = true;
  if (!region->device && !await_device(region)) rest_after_failure(region->builds);
  return region->fault;
}

static void forget_kernels(Region *region, bool keeps_jobs) {
  Build **builds = builds_of(region)->by_position;
  for (int i = 0; builds && i < region->node_count; i++) {
    if (!builds[i]) continue;
    builds[i]->kernel = NULL;
    if (keeps_jobs || !builds[i]->job) continue;
    release_job(builds[i]->job);
    builds[i]->job = NULL;
  }
  region->device = NULL;
}

static bool has_been_reset(const Region *region) {
  return region->device && device_resets(region->device) != region->placing.resets;
}

static bool move_to_processor(Region *region) {
  if (!leave_card(region)) return false;
  forget_kernels(region, false);
  region->fault = NULL;
  region->builds->faults = 0;
  region->builds->retry_at = 0;
  return true;
}

void renew_kernels(Region *region) {
  if (!region->placing.is_on_card) return;
  if (has_been_reset(region)) forget_kernels(region, true);
  if (region->fault) move_to_processor(region);
}

// A card that keeps being reset is tried ever more seldom. Any other failure may not come again.
bool recover_from(Region *region, const char *fault) {
  if (move_to_processor(region)) return true;
  Builds *builds = builds_of(region);
  region->fault = arena_format(region->arena, "%s", fault);
  if (has_been_reset(region)) rest_after_failure(builds);
  builds->faults = (int)most(builds->faults, 1); // so that is_due() does not count it
  return false;
}

const KernelLayout *layout_of(Region *region, const Node *loop) {
  return &build_of(region, loop)->layout;
}

bool is_built(Region *region, const Node *loop) { return build_of(region, loop)->kernel; }

int64_t largest_group(Region *region, const Node *loop) { return build_of(region, loop)->group; }

Kernel *kernel_of(Region *region, const Node *loop) {
  Build *build = build_of(region, loop);
  if (build->kernel) return build->kernel;
  request_kernel(region, loop);
  if (!build->job) return NULL;
  await_job(build->job);
  load_kernel(region, build);
  check_limits();
  return build->kernel;
}
