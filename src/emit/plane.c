// Goes through a plane (analysis/plane.h) in rectangles, one for each work-group.
//
// A launch may start or end within a column, so a work-item may have no iteration in a rectangle. A
// stencil's cells, with their halo, are first fetched into local memory.
#include "emit/emitter.h"

const char *coordinate_of(const Emitter *e, const Node *node) {
  if (!is_coordinate(node, e->kernel->loop, e->kernel->rows)) return NULL;
  return node->op == OP_MOD ? "row" : "column";
}

static const char *stencil_height(const Emitter *e) {
  return FORMAT(e, "(group_rows + %d)", e->stencil.bottom - e->stencil.top);
}

const char *stencil_read(const Emitter *e, const Node *read) {
  const Stencil *s = &e->stencil;
  for (int i = 0; i < s->reads.count; i++)
    if (s->reads.at[i].read == read)
      return FORMAT(e, "stencil[own_row + %d + %s * (own_column + %d)]",
                    s->reads.at[i].down - s->top, stencil_height(e),
                    s->reads.at[i].right - s->left);
  return NULL;
}

// The narrowest rectangle has the largest halo.
static void declare_stencil(Emitter *e) {
  const Stencil *s = &e->stencil;
  const int tall = (GPU_GROUP + s->bottom - s->top) * (1 + s->right - s->left),
            wide = (1 + s->bottom - s->top) * (GPU_GROUP + s->right - s->left);
  LINE(e, "__local %s stencil[%d];", type_name(e, arg(s->reads.at[0].read, 0)->rep, false),
       (int)most(tall, wide));
}

static void fetch_stencil(Emitter *e) {
  const Stencil *s = &e->stencil;
  const char *height = stencil_height(e);
  LINE(e, "for (int cell = item; cell < %s * (group_columns + %d); cell += items) {", height,
       s->right - s->left);
  LINE(e, "const long row = top + cell %% %s - %d, column = left + cell / %s - %d;", height,
       -s->top, height, -s->left);
  fetch_into(e, "stencil[cell]", s->reads.at[0].read);
  LINE(e, "}");
}

static void emit_rectangle(Emitter *e) {
  const Node *loop = e->kernel->loop;
  const char *i = variable_of(e, index_of(loop));
  const bool has_tiles = e->sweep.loop || e->stencil.reads.count;
  LINE(e, "const long row = top + own_row, column = left + own_column, %s = row + rows * column;",
       i);
  LINE(e, "const bool has_work = row < rows && first <= %s && %s < last;", i, i);
  LINE(e, has_tiles ? "bool is_running = has_work;" : "if (!has_work) continue;");
  if (e->stencil.reads.count) fetch_stencil(e);
  if (has_tiles) begin_stretch(e);
  LINE(e, "LEAVE_IF_BEHIND_A_TRAP();");
  emit_round(e, loop, NULL);
  if (has_tiles) end_stretch(e);
}

void emit_plane(Emitter *e) {
  if (!e->sweep.loop) e->stencil = find_stencil(e->arena, e->kernel->loop, e->kernel->rows);
  if (e->stencil.reads.count) declare_stencil(e);
  declare_tiles(e);
  LINE(e, "const long rows = max(%s, 1L);", value_of(e, e->kernel->rows));
  LINE(e, "PLACE_IN_RECTANGLE();");
  LINE(e, "EACH_RECTANGLE(frame[%d]) {", FRAME_FIRST_COLUMN);
  emit_rectangle(e);
  LINE(e, "}");
}
