// Finds a sweep: an inner loop in which the work-items of a GPU's grid read the same elements, as
// in an n-body sum. Those reads can share tiles of local memory (tiles.c).
//
// The whole group must come to the tiles' barriers, so the host has to decide every count and
// condition between the kernel's loop and the sweep. A kernel has only one, its costliest, because
// PoCL's time to build doubles with each loop that holds a barrier.
#include "emit/emitter.h"

static bool is_decided_by_host(const Emitter *e, const Node *owner) {
  return is_from_host(e, arg(owner, 0)) && (owner->op == OP_IF || is_counted(owner));
}

static bool is_column(const Emitter *e, const Node *value) {
  return value->op == OP_QUOTIENT && arg(value, 0) == index_of(e->kernel->loop) &&
         is_from_host(e, arg(value, 1));
}

static bool is_the_only(const Node **known, const Node *node) {
  if (!*known) *known = node;
  return *known == node;
}

static bool is_common_index(const Emitter *e, const Node *sweep, Tile *tile, const Node *loop) {
  tile->follows_sweep |= loop == sweep;
  if (!is_within(loop, sweep)) return loop != e->kernel->loop;
  return is_decided_by_host(e, loop) && is_the_only(&tile->across, loop);
}

// Whether any work-item could compute the value for the others. Notes what it follows in the tile.
static bool is_common(const Emitter *e, const Node *sweep, Tile *tile, const Node *value,
                      int depth) {
  if (is_from_host(e, value)) return true;
  if (value->op == OP_INDEX) return is_common_index(e, sweep, tile, owner_of(value));
  if (is_column(e, value)) return is_the_only(&tile->column, value);
  if (!is_scalar_op(value->op) || depth == 0) return false;
  for (int i = 0; i < value->args.count; i++)
    if (!is_common(e, sweep, tile, arg(value, i), depth - 1)) return false;
  return true;
}

static Sweep as_sweep(const Emitter *e, const Node *loop) {
  enum { MOST_TILES = 16, MAX_DEPTH = 8 };
  Sweep sweep = {.loop = loop};
  EACH_NODE_WITHIN (node, loop) {
    Tile tile = {.read = node};
    sweep.cost += node_cost(node);
    if (node->op == OP_READ && sweep.tiles.count < MOST_TILES && is_from_host(e, arg(node, 0)) &&
        is_common(e, loop, &tile, arg(node, 1), MAX_DEPTH) && tile.follows_sweep &&
        !writes_to(e->kernel->loop, arg(node, 0)))
      PUSH(e->arena, sweep.tiles, tile);
  }
  return sweep.tiles.count ? sweep : (Sweep){0};
}

// A loop around a sweep must be short, since a group that has trapped still goes round it.
static Sweep costliest_within(const Emitter *e, const Node *owner) {
  enum { SHORT_COUNT = 16 };
  Sweep best = {0};
  for (int i = 0; i < 2 && owner->blocks[i]; i++)
    EACH_NODE (node, owner->blocks[i]) {
      if (!node->blocks[0] || !is_decided_by_host(e, node)) continue;
      bool is_long = node->op == OP_LOOP && arg(node, 0)->range.high > SHORT_COUNT;
      Sweep sweep = is_long ? as_sweep(e, node) : costliest_within(e, node);
      if (sweep.cost > best.cost) best = sweep;
    }
  return best;
}

Sweep find_sweep(const Emitter *e) {
  const KernelLayout *k = e->kernel;
  bool can_run_in_groups = is_gpu_grid(e) && (!k->carries.count || k->combines_in_groups);
  return can_run_in_groups ? costliest_within(e, k->loop) : (Sweep){0};
}
