// The start of a run, and the ways in which it can end early.
#include "runtime/run.h"

Run *run_new(Region *region, const Found *found, bool always_offloads) {
  Arena *arena = arena_new();
  PROTECT(arena->owner);
  Run *run = NEW(arena, Run, 1);
  *run =
      (Run){.arena = arena, .region = region, .found = found, .always_offloads = always_offloads};
  run->slots = NEW(arena, Slot, region->node_count);
  run->is_accounted = NEW(arena, bool, region->node_count);
  run->accounts = NEW(arena, Account, region->reading.origins.count);
  UNPROTECT(1);
  return run;
}

void fail(Run *run, const char *fault) {
  if (run->state != RUN_FAILED) run->fault = arena_format(run->arena, "%s", fault);
  run->state = RUN_FAILED;
}

// A kernel that is still queued comes earlier, and may have a trap of its own.
void trap_at(Run *run, const Node *node, const char *cause) {
  finish_launches(run);
  if (run->state != RUN_GOING) return;
  run->state = RUN_TRAPPED;
  run->trap = node;
  run->fault = cause ? cause : "its data are unusual";
}

bool device_did(Run *run, bool succeeded) {
  if (!succeeded) fail(run, device_fault());
  return succeeded;
}
