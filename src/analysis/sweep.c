// Finds sweeps. The whole group must come to the tiles' barriers, so the host has to decide every
// count and condition between the kernel's loop and the sweep.
#include "analysis/sweep.h"

#include "analysis/access.h"
#include "analysis/plane.h"

static bool is_decided_by_host(const Node *kernel, const Node *owner) {
  return !is_within(arg(owner, 0), kernel) && (owner->op == OP_IF || is_counted(owner));
}

typedef struct {
  const Node *kernel, *rows, *loop;
} Search;

static bool is_common_index(const Search *s, Tile *tile, const Node *loop) {
  tile->follows_sweep |= loop == s->loop;
  if (!is_within(loop, s->loop)) return true;
  if (!tile->across) tile->across = loop;
  return is_decided_by_host(s->kernel, loop) && tile->across == loop;
}

static bool narrow_sharers(Tile *tile, Sharers sharers) {
  if (tile->sharers == SHARED_BY_ALL) tile->sharers = sharers;
  return tile->sharers == sharers;
}

// Whether any work-item could compute the value for the others. Notes what it follows in the tile.
static bool is_common(const Search *s, Tile *tile, const Node *value, int depth) {
  if (!is_within(value, s->kernel)) return true;
  if (value == index_of(s->kernel)) return !s->rows && narrow_sharers(tile, SHARED_BY_NONE);
  if (value->op == OP_INDEX) return is_common_index(s, tile, owner_of(value));
  if (is_coordinate(value, s->kernel, s->rows))
    return narrow_sharers(tile, value->op == OP_MOD ? SHARED_BY_ROW : SHARED_BY_COLUMN);
  if (!is_scalar_op(value->op) || depth == 0) return false;
  for (int i = 0; i < value->args.count; i++)
    if (!is_common(s, tile, arg(value, i), depth - 1)) return false;
  return true;
}

// Tiles that nobody shares are large, and sums and tallies need local memory too.
static int room_for_own_tiles(const Node *kernel) {
  enum { MOST_CARRIES = 8, MOST_TILES = 2 };
  int carries = 0;
  EACH_CARRY (carry, kernel) carries++;
  return carries > MOST_CARRIES || contains_op(kernel, OP_ACCUMULATE) ? 0 : MOST_TILES;
}

static bool describe_tile(const Search *s, Tile *tile) {
  enum { MAX_DEPTH = 8 };
  const Node *read = tile->read;
  if (read->op != OP_READ || is_within(arg(read, 0), s->kernel) ||
      !is_common(s, tile, arg(read, 1), MAX_DEPTH) || !tile->follows_sweep ||
      (tile->across && tile->sharers != SHARED_BY_ALL) || writes_to(s->kernel, arg(read, 0)))
    return false;
  const Access within_sweep = describe_access(arg(read, 1), s->loop),
               within_kernel = describe_access(arg(read, 1), s->kernel);
  tile->is_contiguous = step_along(&within_sweep, s->loop) == STEP_NEXT;
  return tile->sharers != SHARED_BY_NONE ||
         (tile->is_contiguous && step_along(&within_kernel, s->kernel) == STEP_EVEN);
}

Sweep describe_sweep(Arena *arena, const Node *kernel, const Node *rows, Node *loop) {
  enum { MOST_TILES = 16, MOST_TILES_IN_PLANE = 4 };
  const Search search = {kernel, rows, loop};
  Sweep sweep = {.loop = loop};
  int own_room = room_for_own_tiles(kernel);
  EACH_NODE_WITHIN (node, loop) {
    Tile tile = {.read = node};
    sweep.cost += node_cost(node);
    if (sweep.tiles.count < (rows ? MOST_TILES_IN_PLANE : MOST_TILES) &&
        describe_tile(&search, &tile) && (tile.sharers != SHARED_BY_NONE || own_room-- > 0))
      PUSH(arena, sweep.tiles, tile);
  }
  return sweep.tiles.count ? sweep : (Sweep){0};
}

// A loop around a sweep must be short, since a group that has trapped still goes round it.
Sweep costliest_sweep(Arena *arena, const Node *kernel, const Node *rows, const Node *owner) {
  enum { SHORT_COUNT = 16 };
  Sweep best = {0};
  for (int i = 0; i < 2 && owner->blocks[i]; i++)
    EACH_NODE (node, owner->blocks[i]) {
      if (!node->blocks[0] || !is_decided_by_host(kernel, node)) continue;
      bool is_long = node->op == OP_LOOP && arg(node, 0)->range.high > SHORT_COUNT;
      Sweep sweep = is_long ? describe_sweep(arena, kernel, rows, node)
                            : costliest_sweep(arena, kernel, rows, node);
      if (sweep.cost > best.cost) best = sweep;
    }
  return best;
}
