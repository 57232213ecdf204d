// Runs a sweep (analysis/sweep.h) a tile at a time, which the work-group fetches into local memory
// together.
//
// The whole group must come to each barrier, so it goes round the kernel's loop in step. The work
// between barriers is a stretch. A work-item that has trapped or has no iteration left skips the
// stretches, but still helps to fetch. Each has the same iterations, in the same order, as it would
// without tiles.
#include "emit/emitter.h"

// The work-items that have different elements of it.
static const char *const lanes_of[] = {"1", "group_rows", "group_columns", "items"},
                         *const own_lane[] = {"0", "own_row", "own_column", "item"};

// Eight rows for each work-item fill a cache line. Any rectangle's lanes have room for one at
// least.
static int room_of(const Emitter *e, const Tile *tile) {
  if (tile->sharers == SHARED_BY_NONE) return 8 * (GPU_GROUP + 1);
  if (tile->sharers != SHARED_BY_ALL) return 16 * (RECTANGLE_ROWS + 1);
  return LOCAL_ELEMENTS / e->sweep.tiles.count;
}

static const char *name_of(const Emitter *e, const Tile *tile) {
  return FORMAT(e, "tile%d", tile->read->position);
}

// How many elements one iteration of the sweep reads.
static const char *width_of(const Emitter *e, const Tile *tile) {
  return value_of(e, arg(tile->across, 0));
}

static const char *row_fits(const Emitter *e, const Tile *tile) {
  return FORMAT(e, "ROW_FITS(%s, %d)", width_of(e, tile), room_of(e, tile));
}

void declare_tiles(Emitter *e) {
  for (int i = 0; i < e->sweep.tiles.count; i++) {
    const Tile *tile = &e->sweep.tiles.at[i];
    LINE(e, "__local %s %s[%d];", type_name(e, arg(tile->read, 0)->rep, false), name_of(e, tile),
         room_of(e, tile));
  }
  if (e->sweep.loop) LINE(e, "__local int leader_is_running;");
}

// A cell to spare after each row's lanes keeps those that are fetched together in different banks.
static const char *cell_of(const Emitter *e, const Tile *tile, const char *lane) {
  const char *row = FORMAT(e, "(int)(%s - tile_start)", variable_of(e, index_of(e->sweep.loop)));
  if (tile->across)
    row = FORMAT(e, "%s + tile_rows * %s", row, variable_of(e, index_of(tile->across)));
  if (tile->sharers == SHARED_BY_ALL) return FORMAT(e, "%s[%s]", name_of(e, tile), row);
  return FORMAT(e, "%s[%s + (%s + 1) * %s]", name_of(e, tile), lane, lanes_of[tile->sharers], row);
}

// A tile does not hold a row that is too wide for it.
const char *tiled_read(const Emitter *e, const Node *read, const char *untiled) {
  for (int i = 0; i < e->sweep.tiles.count; i++) {
    const Tile *tile = &e->sweep.tiles.at[i];
    if (tile->read != read) continue;
    const char *cell = cell_of(e, tile, own_lane[tile->sharers]);
    return tile->across ? FORMAT(e, "%s ? %s : %s", row_fits(e, tile), cell, untiled) : cell;
  }
  return stencil_read(e, read) ? stencil_read(e, read) : untiled;
}

static void emit_subscript(Emitter *e, Node *value, int mark) {
  if (is_from_host(e, value) || value->op == OP_INDEX || value->mark == mark) return;
  value->mark = mark;
  for (int i = 0; i < value->args.count; i++) emit_subscript(e, arg(value, i), mark);
  emit_statements(e, value, value->next);
}

static void declare_index(Emitter *e, const Node *loop, const char *value) {
  LINE(e, "const long %s = %s;", variable_of(e, index_of(loop)), value);
}

// The checks that guard the read have not been made, so the subscript may be anything.
void fetch_into(Emitter *e, const char *cell, const Node *read) {
  emit_subscript(e, arg(read, 1), new_mark(e->fn));
  LINE(e, "%s = %s[%s];", cell, variable_of(e, arg(read, 0)), index_within_bounds(e, read));
}

// Neighbouring work-items fetch neighbouring elements.
static void open_fetching(Emitter *e, const Tile *tile) {
  const char *others = tile->across
                           ? FORMAT(e, "(%s ? (int)%s : 0)", row_fits(e, tile), width_of(e, tile))
                           : lanes_of[tile->sharers];
  const bool rows_go_first = tile->is_contiguous || tile->sharers == SHARED_BY_ALL;
  const char *first = rows_go_first ? "tile_rows" : others;
  LINE(e, "for (int cell = item; cell < tile_rows * %s; cell += items) {", others);
  LINE(e, "const int lane = cell %c %s;", rows_go_first ? '/' : '%', first);
  declare_index(e, e->sweep.loop,
                FORMAT(e, "tile_start + cell %c %s", rows_go_first ? '%' : '/', first));
}

static void fetch_tile(Emitter *e, const Tile *tile) {
  open_fetching(e, tile);
  if (tile->across) declare_index(e, tile->across, "lane");
  if (tile->sharers == SHARED_BY_ROW) LINE(e, "const long row = top + lane;");
  if (tile->sharers == SHARED_BY_COLUMN) LINE(e, "const long column = left + lane;");
  if (tile->sharers == SHARED_BY_NONE) declare_index(e, e->kernel->loop, "leader + lane");
  fetch_into(e, cell_of(e, tile, "lane"), tile->read);
  LINE(e, "}");
}

static const char *rows_that_fit(const Emitter *e, const Tile *tile) {
  if (tile->across) return FORMAT(e, "ROWS_THAT_FIT(%s, %d)", width_of(e, tile), room_of(e, tile));
  if (tile->sharers == SHARED_BY_ALL) return FORMAT(e, "%d", room_of(e, tile));
  return FORMAT(e, "%d / (%s + 1)", room_of(e, tile), lanes_of[tile->sharers]);
}

static const char *rows_per_tile(const Emitter *e) {
  const char *rows = rows_that_fit(e, &e->sweep.tiles.at[0]);
  for (int i = 1; i < e->sweep.tiles.count; i++)
    rows = FORMAT(e, "min(%s, %s)", rows, rows_that_fit(e, &e->sweep.tiles.at[i]));
  return rows;
}

// A barrier at each end keeps the work-items' own branches apart from those that the whole group
// takes. PoCL 7.1 makes code that crashes if the two share the space between barriers.
void begin_stretch(Emitter *e) {
  LINE(e, "barrier(CLK_LOCAL_MEM_FENCE);");
  LINE(e, "#define stopped skipped%d", ++e->labels);
  LINE(e, "BEGIN_STRETCH();");
}

void end_stretch(Emitter *e) {
  LINE(e, "END_STRETCH();");
  LINE(e, "#undef stopped");
}

void emit_brace(Emitter *e, const Node *owner, const char *line) {
  bool holds_barrier = e->sweep.loop && is_within(e->sweep.loop, owner);
  if (holds_barrier) end_stretch(e);
  emit_line(e, line);
  if (holds_barrier) begin_stretch(e);
}

// The group gives up if its first work-item, the leader, has stopped for a trap.
void emit_sweep(Emitter *e) {
  const Node *sweep = e->sweep.loop;
  const char *count = value_of(e, arg(sweep, 0));
  declare_carries(e, sweep, CARRIES_START_AS_WRITTEN);
  end_stretch(e);
  LINE(e, "for (long tile_start = 0, step = %s; tile_start < %s; tile_start += step) {",
       rows_per_tile(e), count);
  LINE(e, "const int tile_rows = min(%s - tile_start, step);", count);
  LINE(e, "if (item == 0) leader_is_running = is_running || !has_work;");
  for (int i = 0; i < e->sweep.tiles.count; i++) fetch_tile(e, &e->sweep.tiles.at[i]);
  LINE(e, "barrier(CLK_LOCAL_MEM_FENCE);");
  LINE(e, "is_running &= leader_is_running;");
  LINE(e, "if (!leader_is_running) break;");
  begin_stretch(e);
  emit_for(e, sweep, (Span){.from = "tile_start", .to = "tile_start + tile_rows", .stride = "1"});
  end_stretch(e);
  LINE(e, "}");
  begin_stretch(e);
}

void emit_chunk_in_step(Emitter *e) {
  const Node *loop = e->kernel->loop;
  declare_carries(e, loop, CARRIES_START_AFRESH);
  LINE(e, "bool is_running = true;");
  LINE(e, "for (long leader = first + part * items; leader < last; leader += chunks) {");
  declare_index(e, loop, "leader + item");
  LINE(e, "const bool has_work = leader + item < last;");
  LINE(e, "is_running &= has_work;");
  begin_stretch(e);
  LINE(e, "LEAVE_IF_BEHIND_A_TRAP();");
  emit_round(e, loop, NULL);
  end_stretch(e);
  LINE(e, "}");
}
