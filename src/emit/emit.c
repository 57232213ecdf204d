// Whole kernels: what each takes from the host, and how it unpacks that.
#include "analysis/variance.h"
#include "emit/emitter.h"
#include "ir/tokens.h"

static void note_operand(Emitter *e, KernelLayout *k, Node *operand) {
  if (is_const(operand) || operand->op == OP_FUNCTION || operand == k->loop ||
      is_within(operand, k->loop) || operand->mark == e->fn->last_mark)
    return;
  operand->mark = e->fn->last_mark;
  if (is_array(operand->rep))
    PUSH(e->arena, k->shared, operand);
  else
    PUSH(e->arena, k->scalars, operand);
}

static KernelLayout lay_out(Emitter *e, Node *loop) {
  KernelLayout k = {.loop = loop,
                    .name =
                        FORMAT(e, "%s_%d", is_grid(loop) ? "parallel" : "serial", loop->position)};
  new_mark(e->fn);
  note_operand(e, &k, arg(loop, 1));
  EACH_NODE_WITHIN (node, loop) {
    for (int i = 0; i < node->args.count; i++) note_operand(e, &k, arg(node, i));
    if (node->op == OP_BUFFER) PUSH(e->arena, k.scratch, node);
  }
  EACH_CARRY (carry, loop) PUSH(e->arena, k.carries, carry);
  bool *is_written = NEW(e->arena, bool, k.shared.count);
  for (int i = 0; i < k.shared.count; i++) is_written[i] = writes_to(loop, k.shared.at[i]);
  k.is_written = is_written;
  k.rows = loop->schedule.rounds == ROUNDS_PLANAR ? rows_of_plane(loop) : NULL;
  k.combines_in_groups = combines_in_groups(e->target, loop);
  return k;
}

static void lay_out_grids(Emitter *e, KernelLayout *k) {
  const Nodes loops = shared_grids(e->arena, k->loop);
  KernelLayout *grids = NEW(e->arena, KernelLayout, loops.count);
  for (int i = 0; i < loops.count; i++) {
    grids[i] = lay_out(e, loops.at[i]);
    k->job_words = (int)most(k->job_words, job_words(&grids[i]));
  }
  k->grids = grids;
  k->grid_count = loops.count;
}

bool can_have_window(const Node *loop, const Node *buffer) {
  for (int i = 0; i < buffer->users.count; i++) {
    const Node *user = buffer->users.at[i];
    bool is_own_element = (user->op == OP_READ || user->op == OP_WRITE) &&
                          arg(user, 1) == index_of(loop) && !is_speculated(user);
    if (is_within(user, loop) && !is_own_element) return false;
  }
  return is_grid(loop);
}

static const char *frame_parameter(const KernelLayout *k) {
  return is_frame_an_argument(k) ? "const Frame passed" : "__global const long *frame";
}

// Opens a function that takes `first`, and then the kernel's parameters but for its frame.
static void emit_signature(Emitter *e, const char *name, const char *first) {
  const KernelLayout *k = e->kernel;
  LINE(e, "%s(", name);
  LINE(e, "    %s, __global long *status, __global char *restrict scratch%s", first,
       k->shared.count ? "," : ") {");
  for (int i = 0; i < k->shared.count; i++) {
    const Node *buffer = k->shared.at[i];
    LINE(e, "    __global %s%s *restrict %s%s", k->is_written[i] ? "" : "const ",
         type_name(e, buffer->rep, false), variable_of(e, buffer),
         i + 1 < k->shared.count ? "," : ") {");
  }
}

static void emit_unpacking(Emitter *e, const KernelLayout *k) {
  if (is_frame_an_argument(k)) LINE(e, "const long *frame = passed.words;");
  for (int i = 0; i < k->scalars.count; i++) {
    const Node *scalar = k->scalars.at[i];
    LINE(e, "const %s %s = %s%s;", type_name(e, scalar->rep, false), variable_of(e, scalar),
         fits_32_bits(e, scalar) ? "(int)" : "",
         from_word(e, scalar->rep, FORMAT(e, "frame[%d]", FRAME_SCALARS + i)));
  }
  for (int i = 0; i < k->shared.count; i++) {
    const char *name = variable_of(e, k->shared.at[i]);
    LINE(e, "const long %s_size = frame[%d];", name, size_word(k, i));
    if (can_have_window(k->loop, k->shared.at[i]))
      LINE(e, "%s -= frame[%d];", name, size_word(k, i) + 1);
  }
}

void declare_scratch(Emitter *e, const Node *loop) {
  const KernelLayout *k = e->kernel;
  for (int i = 0; i < k->scratch.count; i++) {
    if (!is_within(k->scratch.at[i], loop)) continue;
    const char *name = variable_of(e, k->scratch.at[i]),
               *type = type_name(e, k->scratch.at[i]->rep, false);
    LINE(e, "const long %s_size = frame[%d];", name, scratch_word(k, i));
    LINE(e,
         is_gpu_grid(e) ? "__global %s *%s = INTERLEAVED(%s, frame[%d]);"
                        : "__global %s *%s = (__global %s *)(scratch + frame[%d]);",
         type, name, type, scratch_word(k, i) + 1);
  }
}

static void emit_function(Emitter *e, const char *name, const char *first) {
  emit_signature(e, name, first);
  if (is_gpu_grid(e)) LINE(e, "FORGO_LIFETIMES();");
  emit_unpacking(e, e->kernel);
  if (e->kernel->scratch.count && !is_gpu_grid(e))
    LINE(e, "scratch += %s * frame[%d];", item_number(e), FRAME_ITEM_BYTES);
  declare_scratch(e, e->kernel->loop);
  emit_work(e);
  LINE(e, "}");
}

static void emit_call_of_work(Emitter *e, const KernelLayout *k) {
  Text buffers = text_new(e->arena);
  for (int i = 0; i < k->shared.count; i++)
    text_add(&buffers, ", %s", variable_of(e, k->shared.at[i]));
  LINE(e, "work(get_global_id(0), get_global_size(0), %s, status, scratch%s);",
       is_frame_an_argument(k) ? "passed" : "frame", buffers.chars);
}

// A processor's kernel only calls a function, for the reason that kernel.cl gives at WORK.
static void emit_kernel(Emitter *e, const KernelLayout *k) {
  const char *name = FORMAT(e, "__kernel void %s", k->name), *frame = frame_parameter(k);
  if (is_frame_an_argument(k)) LINE(e, "typedef struct { long words[%d]; } Frame;", frame_size(k));
  if (is_gpu(e)) {
    emit_function(e, name, frame);
    return;
  }
  emit_function(e, "WORK void work", FORMAT(e, "size_t item, uint items, %s", frame));
  emit_line(e, "");
  emit_signature(e, name, frame);
  emit_call_of_work(e, k);
  LINE(e, "}");
}

KernelLayouts emit_kernels(Func *fn, const Target *target) {
  KernelLayouts layouts = {0};
  find_users(fn);
  EACH_NODE_OF (node, fn)
    if (has_lanes(node)) find_variance(node);
  EACH_NODE_OF (node, fn) {
    if (!is_kernel(node)) continue;
    Emitter e = {.arena = fn->arena, .fn = fn, .out = text_new(fn->arena), .target = target};
    KernelLayout layout = lay_out(&e, node);
    lay_out_grids(&e, &layout);
    e.kernel = &layout;
    emit_callees(&e, node);
    if (layout.grid_count) define_jobs(&e);
    emit_kernel(&e, &layout);
    layout.source = e.out.chars;
    PUSH(fn->arena, layouts, layout);
  }
  return layouts;
}
