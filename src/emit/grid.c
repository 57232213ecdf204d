// How a kernel shares out its iterations, and hands back their carries.
//
// The iterations are cut into chunks by their number alone, and the chunks' carries are combined
// in a fixed order, so a result does not depend on how many work-items there are. On a CPU a
// chunk is a run of iterations, which a thread claims (inst/opencl/kernel.cl). On a GPU it is every
// so-manyth, so that neighbouring work-items read neighbouring memory.
#include "emit/emitter.h"

static void leave_result(Emitter *e, int carry, const char *part, const char *word) {
  LINE(e, "status[%d + %s * %d] = %s;", first_result(e->target) + carry, part,
       e->kernel->carries.count, word);
}

static void leave_results(Emitter *e, const char *part) {
  const Nodes *carries = &e->kernel->carries;
  for (int i = 0; i < carries->count; i++)
    leave_result(e, i, part, to_word(e, carries->at[i]->rep, final_value(e, carries->at[i])));
}

// No work-item is in fact spare. But where PoCL 7 can prove that all of them reach a loop, it puts
// barriers into that loop, and then miscompiles the ways out of it. Any test of the work-item's
// number spoils the proof.
static void dismiss_spare_items(Emitter *e) {
  LINE(e, "if (%s >= frame[%d]) goto stopped;", item_number(e), FRAME_CHUNKS);
}

static void emit_serial(Emitter *e) {
  if (e->kernel->grid_count) emit_helping(e);
  dismiss_spare_items(e);
  LINE(e, is_gpu(e) ? "LEAVE_IF_BEHIND_A_TRAP();" : "LEAVE_IF_STOPPED();");
  if (can_end_early(e->kernel->loop)) LINE(e, "status[%d] = false;", STATUS_HAS_ENDED);
  emit_loop(e, e->kernel->loop, (Span){"first", "last", "1", CARRIES_RESUME});
  leave_results(e, "0");
}

// It has no checks, so every work-item comes to each barrier. All work out the scalars between.
static void emit_one_group(Emitter *e) {
  LINE(e, "if (get_local_id(0) == 0) PASS_ON_ANY_TRAP();");
  emit_loop(e, e->kernel->loop, (Span){"first", "last", "1", CARRIES_RESUME});
}

bool emit_loop_in_group(Emitter *e, const Node *loop) {
  if (!is_one_group(e->kernel) || !is_independent(loop)) return false;
  const char *i = variable_of(e, index_of(loop));
  LINE(e, "for (long %s = get_local_id(0); %s < %s; %s += get_local_size(0)) {", i, i,
       value_of(e, arg(loop, 0)), i);
  emit_round(e, loop, NULL);
  LINE(e, "}");
  LINE(e, "barrier(CLK_GLOBAL_MEM_FENCE);");
  return true;
}

static void emit_claimed_chunks(Emitter *e) {
  dismiss_spare_items(e);
  LINE(e, "const long chunk_size = frame[%d];", FRAME_CHUNK_SIZE);
  LINE(e, "const uint first_ticket = frame[%d];", FRAME_FIRST_TICKET);
  LINE(e, "for (Claim own = start_claims(status, %s, items);; own.next++) {", item_number(e));
  LINE(e, "LEAVE_IF_STOPPED();");
  LINE(e, "if (own.next == own.end && !claim_chunks(status, &own, first_ticket, chunks)) break;");
  LINE(e, "const long from = first + own.next * chunk_size, to = min(from + chunk_size, last);");
  emit_loop(e, e->kernel->loop, (Span){"from", "to", "1", CARRIES_START_AFRESH});
  leave_results(e, "own.next");
  LINE(e, "}");
}

static void emit_strided_chunk(Emitter *e) {
  LINE(e, "LEAVE_IF_BEHIND_A_TRAP();");
  emit_loop(e, e->kernel->loop, (Span){"first + chunk", "last", "chunks", CARRIES_START_AFRESH});
}

static void emit_strided_chunks(Emitter *e) {
  LINE(e, "for (long chunk = get_global_id(0); chunk < chunks; chunk += get_global_size(0)) {");
  emit_strided_chunk(e);
  leave_results(e, "chunk");
  LINE(e, "}");
}

static void leave_results_of_group(Emitter *e) {
  LINE(e, "STOPPED();");
  combine_cells(e);
  LINE(e, "if (item == 0) {");
  for (int i = 0; i < e->kernel->carries.count; i++)
    leave_result(e, i, "part", FORMAT(e, "cells[%d][0]", i));
  LINE(e, "}");
  LINE(e, "barrier(CLK_LOCAL_MEM_FENCE);");
}

// Every work-item comes to the barriers, even one that has stopped or has no chunk.
static void emit_groups(Emitter *e) {
  const int carries = e->kernel->carries.count;
  if (carries) LINE(e, "__local long cells[%d][%d];", carries, GPU_GROUP);
  declare_tiles(e);
  LINE(e, "const int item = get_local_id(0), items = get_local_size(0);");
  LINE(e, "long part = get_group_id(0);");
  LINE(e, "for (; part * items < chunks; part += get_num_groups(0)) {");
  LINE(e, "{");
  if (e->sweep.loop) {
    emit_chunk_in_step(e);
  } else {
    LINE(e, "const long chunk = part * items + item;");
    emit_strided_chunk(e);
  }
  leave_in_cells(e);
  LINE(e, "}");
  if (carries) leave_results_of_group(e);
  LINE(e, "}");
}

static void emit_grid(Emitter *e) {
  LINE(e, "const long chunks = frame[%d];", FRAME_CHUNKS);
  if (!is_gpu(e))
    emit_claimed_chunks(e);
  else if (e->kernel->rows)
    emit_plane(e);
  else if (e->kernel->combines_in_groups || e->sweep.loop)
    emit_groups(e);
  else
    emit_strided_chunks(e);
}

static const Node *grid_around(const Node *loop) {
  const Node *outer = enclosing_loop(loop);
  return !outer || is_grid(outer) ? outer : grid_around(outer);
}

static Sweep tiled_sweep(const Emitter *e) {
  EACH_NODE_WITHIN (node, e->kernel->loop)
    if (node->schedule.rounds == ROUNDS_TILED && grid_around(node) == e->kernel->loop)
      return describe_sweep(e->arena, e->kernel->loop, e->kernel->rows, node);
  return (Sweep){0};
}

void emit_work(Emitter *e) {
  e->tallies = count_tallies(e);
  e->sweep = tiled_sweep(e);
  LINE(e, "Trap trap = {0, 0};");
  LINE(e, "const long first = frame[%d], last = frame[%d];", FRAME_FROM, FRAME_TO);
  open_tallies(e);
  if (is_grid(e->kernel->loop))
    emit_grid(e);
  else if (is_one_group(e->kernel))
    emit_one_group(e);
  else
    emit_serial(e);
  if (!e->kernel->combines_in_groups) LINE(e, "STOPPED();");
  if (e->kernel->grid_count) LINE(e, "leave_team(status, &team);");
  close_tallies(e);
}
