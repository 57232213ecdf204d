// Reads and writes. When each lane has a buffer of its own they are interleaved, so that the lanes'
// elements at one index are a vector. So are the buffers of a GPU's work-items, which then touch
// neighbouring memory.
#include "analysis/variance.h"
#include "emit/emitter.h"
#include "ir/tokens.h"

static const char *suffix(const Node *buffer) { return buffer->rep == REP_REALS ? "real" : "int"; }
static const char *size_of(const Emitter *e, const Node *buffer) {
  return FORMAT(e, "%s_size", variable_of(e, buffer));
}

// When every lane is active, the checks have shown that a whole vector is within bounds.
static const char *is_full(const Emitter *e, const Node *access) {
  return e->mask == e->all_lanes && !is_speculated(access) ? FORMAT(e, "%s_is_full", e->mask)
                                                           : "false";
}

static const char *lane_offsets(const Emitter *e, const Node *buffer, const Node *index) {
  return is_wide(buffer) ? FORMAT(e, "%s * %dL + LANE", wide_value_of(e, index), e->target->lanes)
                         : wide_value_of(e, index);
}

// A subscript as a sum of what the lanes share and what they do not.
typedef struct {
  const char *shared;
  const Node *own;
  const char *own_value;
} Address;

static Address address_of(const Emitter *e, const Node *index) {
  if (index->op == OP_OFFSET && arg(index, 0)->variance == UNIFORM)
    return (Address){
        value_of(e, arg(index, 0)), arg(index, 2),
        FORMAT(e, "%s * %s", wide_value_of(e, arg(index, 1)), wide_value_of(e, arg(index, 2)))};
  bool is_sum = index->op == OP_ADD || index->op == OP_SUB;
  for (int side = index->op == OP_SUB; is_sum && side < 2; side++) {
    if (arg(index, side)->variance != UNIFORM) continue;
    Address rest = address_of(e, arg(index, !side));
    rest.shared = FORMAT(e, "%s %c %s", rest.shared, index->op == OP_ADD ? '+' : '-',
                         value_of(e, arg(index, side)));
    return rest;
  }
  return (Address){"0", index, wide_value_of(e, index)};
}

// How far apart the lanes' values are, if evenly. Or NULL.
static const char *stride_of(const Emitter *e, const Node *integer) {
  if (integer->variance == CONSECUTIVE) return "1L";
  if (integer->op != OP_ADD && integer->op != OP_MUL && integer->op != OP_OFFSET) return NULL;
  const int moving = integer->op == OP_OFFSET ? 2 : arg(integer, 0)->variance == UNIFORM;
  for (int i = 0; i < integer->args.count; i++)
    if (i != moving && arg(integer, i)->variance != UNIFORM) return NULL;
  const char *stride = is_from_host(e, integer) ? NULL : stride_of(e, arg(integer, moving));
  if (!stride || integer->op == OP_ADD) return stride;
  return FORMAT(e, "%s * %s", stride, value_of(e, arg(integer, moving == 2 ? 1 : !moving)));
}

// The arguments for an access in which each lane goes down a column of its own, or NULL. The
// driver's compiler can then take the lanes' offsets out of their vector once, before the loop.
static const char *columns_of(const Emitter *e, const Node *access) {
  const Node *buffer = arg(access, 0), *loop = enclosing_loop(access);
  if (is_wide(buffer) || e->mask != e->all_lanes || is_speculated(access)) return NULL;
  const char *stride = stride_of(e, arg(access, 1));
  if (stride)
    return FORMAT(e, "%s + (%s).s0, LANE * (%s), %s", variable_of(e, buffer),
                  wide_value_of(e, arg(access, 1)), stride, e->mask);
  Address address = address_of(e, arg(access, 1));
  if (is_within(address.own, loop)) return NULL;
  return FORMAT(e, "%s + (%s), %s, %s", variable_of(e, buffer), address.shared, address.own_value,
                e->mask);
}

static const char *is_within_bounds(const Emitter *e, const Node *access) {
  return FORMAT(e, "(ulong)%s < (ulong)%s", value_of(e, arg(access, 1)),
                size_of(e, arg(access, 0)));
}

static const char *lanes_within_bounds(const Emitter *e, const Node *access) {
  return FORMAT(e, "AS_BITS(%s) < (ulong)%s", wide_value_of(e, arg(access, 1)),
                size_of(e, arg(access, 0)));
}

// A subscript that is in bounds then has just 32 bits, and the driver's compiler computes no more.
static const char *narrowing(const Emitter *e) {
  return is_gpu(e) && !e->fn->has_long_vectors ? "(uint)" : "";
}

const char *index_within_bounds(const Emitter *e, const Node *read) {
  return FORMAT(e, "(%s ? %s : 0)", is_within_bounds(e, read), value_of(e, arg(read, 1)));
}

static const char *scalar_index(const Emitter *e, const Node *read) {
  return is_speculated(read) ? index_within_bounds(e, read) : value_of(e, arg(read, 1));
}

static const char *element_of(const Emitter *e, const Node *buffer, const char *index) {
  bool is_interleaved = is_gpu_grid(e) && !is_from_host(e, buffer);
  if (is_interleaved) return FORMAT(e, "%s[OWN(%s)]", variable_of(e, buffer), index);
  return FORMAT(e, "%s[%s%s]", variable_of(e, buffer), narrowing(e), index);
}

const char *read_expression(const Emitter *e, const Node *read) {
  const Node *buffer = arg(read, 0), *index = arg(read, 1);
  const char *name = variable_of(e, buffer), *active = e->mask;
  if (!is_wide(read)) return tiled_read(e, read, element_of(e, buffer, scalar_index(e, read)));
  const Pattern pattern = pattern_in_lanes(read);
  if (pattern == PATTERN_INTERLEAVED)
    return FORMAT(e, "v_load_%s(%s + %s * %d)", suffix(buffer), name, scalar_index(e, read),
                  e->target->lanes);
  if (pattern == PATTERN_NEIGHBOURS)
    return FORMAT(e, "v_read_%s(%s, %s, %s, %s)", suffix(buffer), name, value_of(e, index),
                  size_of(e, buffer), is_full(e, read));
  if (pattern == PATTERN_BACKWARDS)
    return FORMAT(e, "BACKWARDS(v_read_%s(%s, (%s).s0 - %d, %s, %s))", suffix(buffer), name,
                  wide_value_of(e, index), e->target->lanes - 1, size_of(e, buffer),
                  is_full(e, read));
  if (columns_of(e, read))
    return FORMAT(e, "v_read_row_%s(%s)", suffix(buffer), columns_of(e, read));
  if (is_speculated(read)) active = lanes_within_bounds(e, read);
  return FORMAT(e, "v_%s_%s(%s, %s, %s)", pattern == PATTERN_LISTED ? "look_up" : "gather",
                suffix(buffer), name, lane_offsets(e, buffer, index), active);
}

static void emit_speculated_write(Emitter *e, const Node *write, const char *value) {
  const Node *buffer = arg(write, 0), *index = arg(write, 1);
  if (e->mask)
    LINE(e, "v_scatter_%s(%s, %s, %s, %s & (%s));", suffix(buffer), variable_of(e, buffer),
         lane_offsets(e, buffer, index), value, e->mask, lanes_within_bounds(e, write));
  else
    LINE(e, "if (%s) %s = %s;", is_within_bounds(e, write),
         element_of(e, buffer, value_of(e, index)), value);
}

void emit_write(Emitter *e, const Node *write) {
  const Node *buffer = arg(write, 0), *index = arg(write, 1);
  const char *name = variable_of(e, buffer), *value = value_as(e, arg(write, 2), e->mask);
  const Pattern pattern = pattern_in_lanes(write);
  if (is_speculated(write))
    emit_speculated_write(e, write, value);
  else if (!e->mask)
    LINE(e, "%s = %s;", element_of(e, buffer, value_of(e, index)), value);
  else if (pattern == PATTERN_INTERLEAVED && e->mask == e->all_lanes)
    LINE(e, "v_store_%s(%s + %s * %d, %s);", suffix(buffer), name, value_of(e, index),
         e->target->lanes, value);
  else if (pattern == PATTERN_INTERLEAVED)
    LINE(e, "v_blend_%s(%s + %s * %d, %s, %s);", suffix(buffer), name, value_of(e, index),
         e->target->lanes, value, e->mask);
  else if (pattern == PATTERN_NEIGHBOURS)
    LINE(e, "v_write_%s(%s, %s, %s, %s, %s);", suffix(buffer), name, value_of(e, index), value,
         e->mask, is_full(e, write));
  else if (columns_of(e, write))
    LINE(e, "v_write_row_%s(%s, %s);", suffix(buffer), columns_of(e, write), value);
  else
    LINE(e, "v_%s_%s(%s, %s, %s, %s);", pattern == PATTERN_LISTED ? "put" : "scatter",
         suffix(buffer), name, lane_offsets(e, buffer, index), value, e->mask);
}

void emit_accumulate(Emitter *e, const Node *node) {
  const char *name = variable_of(e, arg(node, 0)), *term = value_as(e, arg(node, 2), e->mask);
  const Node *index = arg(node, 1);
  bool is_real = arg(node, 0)->rep == REP_REALS;
  if (is_tally(e, arg(node, 0)))
    emit_tally(e, node);
  else if (!e->mask)
    LINE(e, "%s += %s;", element_of(e, arg(node, 0), value_of(e, index)), term);
  else if (index->variance == UNIFORM && is_real)
    LINE(e, "%s[%s] += v_total(%s, %s);", name, value_of(e, index), term, e->mask);
  else if (index->variance == CONSECUTIVE && is_real)
    LINE(e, "v_add_to_stretch(%s, %s, %s, %s, %s);", name, value_of(e, index), term, e->mask,
         is_full(e, node));
  else
    LINE(e, "v_add_to_each_%s(%s, %s ? %s : %s + LANE, %s);", suffix(arg(node, 0)), name, e->mask,
         wide_value_of(e, index), wide_value_of(e, arg(node, 3)), term);
}

static const char *greatest(const Emitter *e, const Node *length) {
  return length->variance == UNIFORM
             ? value_of(e, length)
             : FORMAT(e, "v_greatest(%s, %s)", wide_value_of(e, length), e->mask);
}

// A kernel cannot allocate. The host enlarges the buffer and runs the region again.
void emit_reserve(Emitter *e, const Node *node, const Node *buffer, const Node *length) {
  const char *size = size_of(e, buffer);
  const char *lacks_room =
      length->variance == UNIFORM
          ? FORMAT(e, "%s > %s", value_of(e, length), size)
          : FORMAT(e, "v_any(%s & (%s > %s))", e->mask, wide_value_of(e, length), size);
  LINE(e, "if (UNLIKELY(%s)) TRAP(%d, %s);", lacks_room, node->position + 1, greatest(e, length));
}

static void emit_copying(Emitter *e, const Node *move) {
  const char *to = variable_of(e, arg(move, 0)), *from = variable_of(e, arg(move, 1)),
             *type = suffix(arg(move, 0));
  emit_reserve(e, move, arg(move, 0), arg(move, 2));
  LINE(e, "for (long k = 0, n = %s; k < n; k++) {", greatest(e, arg(move, 2)));
  if (e->mask)
    LINE(e, "v_blend_%s(%s + k * %d, v_load_%s(%s + k * %d), %s);", type, to, e->target->lanes,
         type, from, e->target->lanes, e->mask);
  else
    LINE(e, "%s = %s;", element_of(e, arg(move, 0), "k"), element_of(e, arg(move, 1), "k"));
  LINE(e, "}");
}

// Only the host can swap the buffers that it knows of. A work-item can swap its own, for all lanes.
void emit_move(Emitter *e, const Node *move) {
  const Node *to = arg(move, 0), *from = arg(move, 1);
  if (is_from_host(e, to) || is_from_host(e, from) || (e->mask && e->mask != e->all_lanes)) {
    emit_copying(e, move);
    return;
  }
  LINE(e, "if (%s == %s) {", size_of(e, to), size_of(e, from));
  LINE(e, "SWAP(%s, %s, %s);", type_name(e, to->rep, false), variable_of(e, to),
       variable_of(e, from));
  LINE(e, "} else {");
  emit_copying(e, move);
  LINE(e, "}");
}

static const char *sort_function(const Node *sort) {
  return is_int(arg(sort, SORT_WIDTH), 1) ? "numbers" : "pairs";
}

// Where the lanes cannot sort together, they take turns.
static void emit_sort_in_lanes(Emitter *e, const Node *sort) {
  const char *name = variable_of(e, arg(sort, SORT_ARRAY)),
             *length = wide_value_of(e, arg(sort, SORT_LENGTH)),
             *first = wide_value_of(e, arg(sort, SORT_FIRST)),
             *end = wide_value_of(e, arg(sort, SORT_END));
  LINE(e, "if (UNLIKELY(!v_sort_%s(%s, %s, %s, %s, %s))) {", sort_function(sort), name, length,
       e->mask, first, end);
  LINE(e, "for (int lane = 0; lane < LANES; lane++) {");
  LINE(e, "if (%s[lane]) r_sort_%s(%s + lane, (%s)[lane], LANES, (%s)[lane], (%s)[lane]);", e->mask,
       sort_function(sort), name, length, first, end);
  LINE(e, "}");
  LINE(e, "}");
}

void emit_sort(Emitter *e, const Node *sort) {
  const Node *buffer = arg(sort, SORT_ARRAY);
  if (e->mask)
    emit_sort_in_lanes(e, sort);
  else
    LINE(e, "r_sort_%s(%s, %s, %s, %s, %s);", sort_function(sort), variable_of(e, buffer),
         value_of(e, arg(sort, SORT_LENGTH)),
         is_gpu_grid(e) && !is_from_host(e, buffer) ? "OWN(1)" : "1",
         value_of(e, arg(sort, SORT_FIRST)), value_of(e, arg(sort, SORT_END)));
}
