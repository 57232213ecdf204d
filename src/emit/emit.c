// Whole kernels: what each takes from the host, and how a grid shares out its iterations.
//
// The iterations are cut into chunks by their number alone, and each chunk's carries are combined
// by the host in order, so a result does not depend on how many work-items there are. On a CPU a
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
  LINE(e, "__kernel void %s(", k->name);
  LINE(e, "    __global long *frame, __global char *restrict scratch%s",
       k->shared.count ? "," : ") {");
  for (int i = 0; i < k->shared.count; i++) {
    const Node *buffer = k->shared.at[i];
    LINE(e, "    __global %s%s *restrict %s%s", writes_to(k->loop, buffer) ? "" : "const ",
         type_name(e, buffer->rep, false), variable_of(e, buffer),
         i + 1 < k->shared.count ? "," : ") {");
  }
}

static void emit_unpacking(Emitter *e, const KernelLayout *k) {
  for (int i = 0; i < k->scalars.count; i++) {
    const Node *scalar = k->scalars.at[i];
    LINE(e,
         scalar->rep == REP_REAL ? "const %s %s = as_double(frame[%d]);"
                                 : "const %s %s = frame[%d];",
         type_name(e, scalar->rep, false), variable_of(e, scalar), FRAME_SCALARS + i);
  }
  for (int i = 0; i < k->shared.count; i++) {
    const char *name = variable_of(e, k->shared.at[i]);
    LINE(e, "const long %s_size = frame[%d];", name, size_word(k, i));
    if (can_have_window(k->loop, k->shared.at[i]))
      LINE(e, "%s -= frame[%d];", name, size_word(k, i) + 1);
  }
  if (k->scratch.count) LINE(e, "scratch += get_global_id(0) * frame[%d];", FRAME_ITEM_BYTES);
  for (int i = 0; i < k->scratch.count; i++) {
    const char *name = variable_of(e, k->scratch.at[i]),
               *type = type_name(e, k->scratch.at[i]->rep, false);
    LINE(e, "const long %s_size = frame[%d];", name, scratch_word(k, i));
    LINE(e, "__global %s *%s = (__global %s *)(scratch + frame[%d]);", type, name, type,
         scratch_word(k, i) + 1);
  }
}

static void emit_results(Emitter *e, const KernelLayout *k, const char *chunk) {
  for (int i = 0; i < k->carries.count; i++)
    LINE(e, "frame[%d + %s * %d] = as_long(%s);", results_word(k) + i, chunk, k->carries.count,
         final_value(e, k->carries.at[i]));
}

static void emit_grid(Emitter *e, const KernelLayout *k) {
  Span span = {"first + chunk", "last", "chunks", CARRIES_START_AFRESH};
  LINE(e, "const long chunks = frame[%d], chunk_size = frame[%d];", FRAME_CHUNKS, FRAME_CHUNK_SIZE);
  if (e->lanes > 1) {
    LINE(e, "for (long chunk = CLAIM_CHUNK(); chunk < chunks; chunk = CLAIM_CHUNK()) {");
    LINE(e, "LEAVE_IF_STOPPED();");
    LINE(e, "const long from = first + chunk * chunk_size, to = min(from + chunk_size, last);");
    span = (Span){"from", "to", "1", CARRIES_START_AFRESH};
  } else {
    LINE(e, "for (long chunk = get_global_id(0); chunk < chunks; chunk += get_global_size(0)) {");
  }
  emit_loop(e, k->loop, span);
  emit_results(e, k, "chunk");
  LINE(e, "}");
}

static void emit_kernel(Emitter *e, const KernelLayout *k) {
  emit_signature(e, k);
  e->kernel = k;
  emit_unpacking(e, k);
  LINE(e, "const long first = frame[%d], last = frame[%d];", FRAME_FROM, FRAME_TO);
  if (k->loop->flags & FLAG_GRID) {
    emit_grid(e, k);
  } else {
    emit_loop(e, k->loop, (Span){"first", "last", "1", CARRIES_RESUME});
    emit_results(e, k, "0");
  }
  LINE(e, "}");
  emit_line(e, "");
}

Emitted emit_kernels(Func *fn, const Target *target) {
  Emitter e = {.arena = fn->arena, .fn = fn, .out = text_new(fn->arena), .lanes = target->lanes};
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
