// Turns a sliding scatter into a gather, by cutting what it writes into tiles.
//
//   for i: for j: y[i + j] = ...   =>   for each tile of y, in parallel:
//                                         for the i that reach it: for the j that do: y[i + j] =
//                                         ...
//
// Each element is still changed in the order of i, so the result is R's to the bit. On a CPU a
// tile stays in the nearest cache. On a GPU it is one element.
#include "ir/affine.h"
#include "passes/dependence.h"
#include "passes/nest.h"
#include "passes/pass.h"

static bool is_plain(const Node *loop) { return is_counted(loop) && !has_carries(loop); }

// The one loop within `outer`, if it is always run and for as long.
static Node *sole_inner_loop(const Node *outer) {
  Node *inner = NULL;
  EACH_NODE_WITHIN (node, outer) {
    if (node->op == OP_LOOP && inner) return NULL;
    if (node->op == OP_LOOP) inner = node;
    if (has(node, EFFECT) && node->op != OP_CHECK && node->op != OP_WRITE) return NULL;
  }
  return inner && owner_of(inner) == outer && !is_within(arg(inner, 0), outer) ? inner : NULL;
}

static bool slides(Node *subscript, const Node *outer, const Node *inner) {
  Affine rest = affine_difference(subscript, index_of(inner));
  return affine_follows_index(&rest, outer) && affine_factor(&rest, index_of(outer)) == 1;
}

static bool only_slides(const Node *outer, const Node *inner) {
  EACH_NODE_WITHIN (write, outer) {
    if (write->op != OP_WRITE) continue;
    if (!slides(arg(write, 1), outer, inner)) return false;
    EACH_NODE_WITHIN (other, outer)
      if ((other->op == OP_READ || other->op == OP_WRITE) && arg(other, 0) == arg(write, 0) &&
          !are_equal_integers(arg(other, 1), arg(write, 1)))
        return false;
  }
  return true;
}

static bool is_sliding_scatter(const Context *context, const Node *node) {
  if (!is_lone_dependent_loop(context, node) || !is_plain(node)) return false;
  const Node *inner = sole_inner_loop(node);
  return inner && is_plain(inner) && only_slides(node, inner);
}

// To the iterations from `low` to before `high` that the loop has.
static void clip(Func *fn, Node *loop, Node *low, Node *high) {
  Builder b = build_before(fn, loop);
  Node *first = BUILD(&b, OP_MAX, low, const_int(fn, 0));
  restrict_loop(fn, loop, first, BUILD(&b, OP_SUB, BUILD(&b, OP_MIN, high, arg(loop, 0)), first));
}

static bool tile(const Context *context, Node *outer) {
  enum { CPU_TILE = 1024 };
  Func *fn = context->fn;
  Node *inner = sole_inner_loop(outer), *size = build_by_device(fn, CPU_TILE, 1);
  Builder b = build_before(fn, outer);
  // Even if the inner loop is empty, each outer iteration has its checks to make.
  Node *reach = build_plus(&b, BUILD(&b, OP_MAX, arg(inner, 0), const_int(fn, 1)), -1);
  Node *span = BUILD(&b, OP_ADD, arg(outer, 0), reach);
  Node *tiles = nest_loop(fn, outer, build_ceiling_quotient(&b, span, size));
  tiles->flags |= FLAG_INDEPENDENT;
  b = build_before(fn, outer);
  Node *low = BUILD(&b, OP_MUL, index_of(tiles), size), *high = BUILD(&b, OP_ADD, low, size),
       *i = index_of(outer);
  clip(fn, outer, BUILD(&b, OP_SUB, low, reach), high);
  b = build_before(fn, inner);
  Node *from = BUILD(&b, OP_SUB, low, i);
  clip(fn, inner, from, BUILD(&b, OP_SUB, high, i));
  return true;
}

const Pass pass_tile = {
    .name = "tile", .forms = FORM_BUFFERS, .check = is_sliding_scatter, .rewrite = tile};
