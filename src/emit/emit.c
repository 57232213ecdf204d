// Whole kernels: what each takes from the host, and how a grid shares out its iterations.
//
// The iterations are cut into chunks by their number alone, and the chunks' carries are combined
// in a fixed order, so a result does not depend on how many work-items there are. On a CPU a
// chunk is a stretch of iterations, claimed by whichever thread is free. On a GPU it is every
// so-manyth, so that neighbouring work-items read neighbouring memory.
#include "emit/emitter.h"
#include "passes/variance.h"

static void note_operand(Emitter *e, KernelLayout *k, Node *operand) {
  if (is_const(operand) || operand == k->loop || is_within(operand, k->loop) ||
      operand->mark == e->fn->last_mark)
    return;
  operand->mark = e->fn->last_mark;
  if (is_array(operand->rep))
    PUSH(e->arena, k->shared, operand);
  else
    PUSH(e->arena, k->scalars, operand);
}

static KernelLayout lay_out(Emitter *e, Node *loop) {
  KernelLayout k = {
      .loop = loop,
      .name = FORMAT(e, "%s_%d", loop->flags & FLAG_GRID ? "parallel" : "serial", loop->position)};
  new_mark(e->fn);
  note_operand(e, &k, arg(loop, 1));
  EACH_NODE_WITHIN (node, loop) {
    for (int i = 0; i < node->args.count; i++) note_operand(e, &k, arg(node, i));
    if (node->op == OP_BUFFER) PUSH(e->arena, k.scratch, node);
  }
  EACH_CARRY (carry, loop) PUSH(e->arena, k.carries, carry);
  k.combines_in_groups = e->target->lanes == 1 && loop->flags & FLAG_GRID && k.carries.count > 0 &&
                         k.carries.count <= MOST_CELLS_PER_ITEM;
  return k;
}

bool can_have_window(const Node *loop, const Node *buffer) {
  for (int i = 0; i < buffer->users.count; i++) {
    const Node *user = buffer->users.at[i];
    bool is_own_element = (user->op == OP_READ || user->op == OP_WRITE) &&
                          arg(user, 1) == index_of(loop) && !(user->flags & FLAG_SPECULATED);
    if (is_within(user, loop) && !is_own_element) return false;
  }
  return loop->flags & FLAG_GRID;
}

static void emit_signature(Emitter *e, const KernelLayout *k) {
  bool is_argument = is_frame_an_argument(k);
  if (is_argument) LINE(e, "typedef struct { long words[%d]; } Frame_%s;", frame_size(k), k->name);
  LINE(e, "__kernel void %s(", k->name);
  LINE(e, "    %s, __global long *status, __global char *restrict scratch%s",
       is_argument ? FORMAT(e, "const Frame_%s passed", k->name) : "__global const long *frame",
       k->shared.count ? "," : ") {");
  for (int i = 0; i < k->shared.count; i++) {
    const Node *buffer = k->shared.at[i];
    LINE(e, "    __global %s%s *restrict %s%s", writes_to(k->loop, buffer) ? "" : "const ",
         type_name(e, buffer->rep, false), variable_of(e, buffer),
         i + 1 < k->shared.count ? "," : ") {");
  }
}

static void emit_unpacking(Emitter *e, const KernelLayout *k) {
  if (is_frame_an_argument(k)) LINE(e, "const long *frame = passed.words;");
  for (int i = 0; i < k->scalars.count; i++) {
    const Node *scalar = k->scalars.at[i];
    LINE(e, "const %s %s = %s;", type_name(e, scalar->rep, false), variable_of(e, scalar),
         from_word(e, scalar->rep, FORMAT(e, "frame[%d]", FRAME_SCALARS + i)));
  }
  for (int i = 0; i < k->shared.count; i++) {
    const char *name = variable_of(e, k->shared.at[i]);
    LINE(e, "const long %s_size = frame[%d];", name, size_word(k, i));
    if (can_have_window(k->loop, k->shared.at[i]))
      LINE(e, "%s -= frame[%d];", name, size_word(k, i) + 1);
  }
}

static void emit_scratch(Emitter *e, const KernelLayout *k) {
  if (k->scratch.count && !is_gpu_grid(e))
    LINE(e, "scratch += get_global_id(0) * frame[%d];", FRAME_ITEM_BYTES);
  for (int i = 0; i < k->scratch.count; i++) {
    const char *name = variable_of(e, k->scratch.at[i]),
               *type = type_name(e, k->scratch.at[i]->rep, false);
    LINE(e, "const long %s_size = frame[%d];", name, scratch_word(k, i));
    LINE(e,
         is_gpu_grid(e) ? "__global %s *%s = INTERLEAVED(%s, frame[%d]);"
                        : "__global %s *%s = (__global %s *)(scratch + frame[%d]);",
         type, name, type, scratch_word(k, i) + 1);
  }
}

static void leave_result(Emitter *e, int carry, const char *part, const char *word) {
  LINE(e, "status[%d + %s * %d] = %s;", STATUS_RESULTS + carry, part, e->kernel->carries.count,
       word);
}

static void leave_results(Emitter *e, const char *part) {
  const Nodes *carries = &e->kernel->carries;
  for (int i = 0; i < carries->count; i++)
    leave_result(e, i, part, to_word(e, carries->at[i]->rep, final_value(e, carries->at[i])));
}

static void emit_serial(Emitter *e) {
  LINE(e, e->target->lanes > 1 ? "LEAVE_IF_STOPPED();" : "LEAVE_IF_BEHIND_A_TRAP();");
  if (can_end_early(e->kernel->loop)) LINE(e, "status[%d] = false;", STATUS_HAS_ENDED);
  emit_loop(e, e->kernel->loop, (Span){"first", "last", "1", CARRIES_RESUME});
  leave_results(e, "0");
}

static void emit_claimed_chunks(Emitter *e) {
  LINE(e, "const long chunk_size = frame[%d];", FRAME_CHUNK_SIZE);
  LINE(e, "const uint first_ticket = frame[%d];", FRAME_FIRST_TICKET);
  LINE(e, "for (uint2 own = 0;; own.x++) {");
  LINE(e, "LEAVE_IF_STOPPED();");
  LINE(e, "if (own.x == own.y) own = claim_chunks(status, first_ticket, chunks);");
  LINE(e, "if (own.x == own.y) break;");
  LINE(e, "const long from = first + own.x * chunk_size, to = min(from + chunk_size, last);");
  emit_loop(e, e->kernel->loop, (Span){"from", "to", "1", CARRIES_START_AFRESH});
  leave_results(e, "own.x");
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
  LINE(e, "stopped:");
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
  LINE(e, "for (long part = get_group_id(0); part * items < chunks; part += get_num_groups(0)) {");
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
  if (e->target->lanes > 1)
    emit_claimed_chunks(e);
  else if (e->kernel->combines_in_groups || e->sweep.loop)
    emit_groups(e);
  else
    emit_strided_chunks(e);
}

static void emit_kernel(Emitter *e, const KernelLayout *k) {
  e->kernel = k;
  e->tallies = count_tallies(e);
  e->sweep = find_sweep(e);
  emit_signature(e, k);
  emit_unpacking(e, k);
  emit_scratch(e, k);
  LINE(e, "const long first = frame[%d], last = frame[%d];", FRAME_FROM, FRAME_TO);
  open_tallies(e);
  if (k->loop->flags & FLAG_GRID)
    emit_grid(e);
  else
    emit_serial(e);
  if (!k->combines_in_groups) LINE(e, "stopped:;");
  close_tallies(e);
  LINE(e, "}");
  emit_line(e, "");
}

Emitted emit_kernels(Func *fn, const Target *target) {
  Emitter e = {.arena = fn->arena, .fn = fn, .out = text_new(fn->arena), .target = target};
  Emitted emitted = {0};
  find_users(fn);
  EACH_NODE_OF (node, fn)
    if (node->flags & FLAG_LANES) find_variance(node);
  EACH_NODE_OF (node, fn) {
    if (!(node->flags & FLAG_KERNEL)) continue;
    KernelLayout layout = lay_out(&e, node);
    emit_kernel(&e, &layout);
    PUSH(fn->arena, emitted.kernels, layout);
  }
  emitted.source = e.out.chars;
  return emitted;
}
