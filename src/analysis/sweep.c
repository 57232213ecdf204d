// Finds sweeps. The whole group must come to the tiles' barriers, so the host has to decide every
// count and condition between the kernel's loop and the sweep.
#include "analysis/sweep.h"

static bool is_decided_by_host(const Node *kernel, const Node *owner) {
  return !is_within(arg(owner, 0), kernel) && (owner->op == OP_IF || is_counted(owner));
}

static bool is_column(const Node *kernel, const Node *value) {
  return value->op == OP_QUOTIENT && arg(value, 0) == index_of(kernel) &&
         !is_within(arg(value, 1), kernel);
}

static bool is_the_only(const Node **known, const Node *node) {
  if (!*known) *known = node;
  return *known == node;
}

static bool is_common_index(const Node *kernel, const Node *sweep, Tile *tile, const Node *loop) {
  tile->follows_sweep |= loop == sweep;
  if (!is_within(loop, sweep)) return loop != kernel;
  return is_decided_by_host(kernel, loop) && is_the_only(&tile->across, loop);
}

// Whether any work-item could compute the value for the others. Notes what it follows in the tile.
static bool is_common(const Node *kernel, const Node *sweep, Tile *tile, const Node *value,
                      int depth) {
  if (!is_within(value, kernel)) return true;
  if (value->op == OP_INDEX) return is_common_index(kernel, sweep, tile, owner_of(value));
  if (is_column(kernel, value)) return is_the_only(&tile->column, value);
  if (!is_scalar_op(value->op) || depth == 0) return false;
  for (int i = 0; i < value->args.count; i++)
    if (!is_common(kernel, sweep, tile, arg(value, i), depth - 1)) return false;
  return true;
}

Sweep describe_sweep(Arena *arena, const Node *kernel, Node *loop) {
  enum { MOST_TILES = 16, MAX_DEPTH = 8 };
  Sweep sweep = {.loop = loop};
  EACH_NODE_WITHIN (node, loop) {
    Tile tile = {.read = node};
    sweep.cost += node_cost(node);
    if (node->op == OP_READ && sweep.tiles.count < MOST_TILES && !is_within(arg(node, 0), kernel) &&
        is_common(kernel, loop, &tile, arg(node, 1), MAX_DEPTH) && tile.follows_sweep &&
        !writes_to(kernel, arg(node, 0)))
      PUSH(arena, sweep.tiles, tile);
  }
  return sweep.tiles.count ? sweep : (Sweep){0};
}

// A loop around a sweep must be short, since a group that has trapped still goes round it.
Sweep costliest_sweep(Arena *arena, const Node *kernel, const Node *owner) {
  enum { SHORT_COUNT = 16 };
  Sweep best = {0};
  for (int i = 0; i < 2 && owner->blocks[i]; i++)
    EACH_NODE (node, owner->blocks[i]) {
      if (!node->blocks[0] || !is_decided_by_host(kernel, node)) continue;
      bool is_long = node->op == OP_LOOP && arg(node, 0)->range.high > SHORT_COUNT;
      Sweep sweep =
          is_long ? describe_sweep(arena, kernel, node) : costliest_sweep(arena, kernel, node);
      if (sweep.cost > best.cost) best = sweep;
    }
  return best;
}
