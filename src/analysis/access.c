// Takes a subscript apart into dimensions and strides, and compares two that have the same strides.
#include "analysis/access.h"

// The one term of a sum that changes within the nest. Its atom is NULL if there is not just one.
static Term moving_term(Node *integer, const Node *nest) {
  const Affine form = affine_of(integer);
  Term moving = {0};
  for (int i = 0; i < form.count; i++) {
    if (!is_within(form.terms[i].atom, nest)) continue;
    if (moving.atom || form.overflowed) return (Term){0};
    moving = form.terms[i];
  }
  return moving;
}

// Its loop is NULL unless the term is an index, or the product of one with an invariant.
static Stride stride_of(Term term, const Node *nest) {
  Stride stride = {.factor = term.factor};
  if (term.atom->op == OP_MUL) {
    const int moving = is_within(arg(term.atom, 1), nest);
    stride.scale = arg(term.atom, !moving);
    term = moving_term(arg(term.atom, moving), nest);
    if (!term.atom || is_within(stride.scale, nest)) return stride;
    stride.factor *= term.factor;
  }
  if (term.atom->op == OP_INDEX) stride.loop = arg(term.atom, 0);
  return stride;
}

const Stride *stride_along(const Dimension *dim, const Node *loop) {
  for (int i = 0; i < dim->count; i++)
    if (dim->strides[i].loop == loop) return &dim->strides[i];
  return NULL;
}

static Dimension describe_dimension(Node *subscript, Node *extent, const Node *nest) {
  Dimension dim = {.subscript = subscript, .extent = extent, .form = affine_of(subscript)};
  dim.is_regular = !dim.form.overflowed;
  for (int i = 0; i < dim.form.count; i++) {
    if (!is_within(dim.form.terms[i].atom, nest)) continue;
    const Stride stride = stride_of(dim.form.terms[i], nest);
    if (stride.loop && !stride_along(&dim, stride.loop) && dim.count < MAX_STRIDES)
      dim.strides[dim.count++] = stride;
    else
      dim.is_regular = false;
  }
  return dim;
}

Access describe_access(Node *subscript, const Node *nest) {
  Access access = {.nest = nest};
  for (; subscript->op == OP_OFFSET && !is_within(arg(subscript, 1), nest) &&
         access.rank < MAX_RANK - 1;
       subscript = arg(subscript, 2))
    access.dims[access.rank++] = describe_dimension(arg(subscript, 0), arg(subscript, 1), nest);
  access.dims[access.rank++] = describe_dimension(subscript, NULL, nest);
  return access;
}

// A value that is read or carried within the loop is taken to move with it.
static bool moves_with(const Node *value, const Node *loop, int depth) {
  enum { MAX_DEPTH = 6 };
  if (!is_within(value, loop)) return false;
  if (value->op == OP_INDEX) return owner_of(value) == loop;
  for (int i = 0; i < value->args.count; i++)
    if (depth == MAX_DEPTH || moves_with(arg(value, i), loop, depth + 1)) return true;
  return !is_scalar_op(value->op);
}

static bool moves_irregularly(const Dimension *dim, const Node *loop) {
  for (int i = 0; !dim->is_regular && i < dim->form.count; i++) {
    const Term term = dim->form.terms[i];
    if (moves_with(term.atom, loop, 0) && !stride_of(term, loop).loop) return true;
  }
  return dim->form.overflowed;
}

Step step_along(const Access *access, const Node *loop) {
  Step step = STEP_NONE;
  for (int d = 0; d < access->rank; d++) {
    const Stride *stride = stride_along(&access->dims[d], loop);
    if (moves_irregularly(&access->dims[d], loop)) return STEP_IRREGULAR;
    if (!stride) continue;
    const int64_t elements = d == 0 && !stride->scale ? stride->factor : 0;
    step = elements == 1 ? STEP_NEXT : elements == -1 ? STEP_PREVIOUS : STEP_EVEN;
  }
  return step;
}

int count_unit_strides(const Node *nest, const Node *loop) {
  int count = 0;
  EACH_NODE_WITHIN (node, nest) {
    if (node->op != OP_READ && node->op != OP_WRITE) continue;
    const Access access = describe_access(arg(node, 1), nest);
    count += step_along(&access, loop) == STEP_NEXT;
  }
  return count;
}

// Whether x - y is a constant, in a dimension that they share.
static bool find_gap(const Dimension *x, const Dimension *y, int64_t *gap) {
  Affine difference = x->form;
  affine_add(&difference, &y->form, -1);
  *gap = difference.constant;
  return x->extent == y->extent && !difference.overflowed && !difference.count;
}

bool is_same_element(const Access *x, const Access *y) {
  int64_t gap = 0;
  for (int d = 0; d < x->rank; d++)
    if (!find_gap(&x->dims[d], &y->dims[d], &gap) || gap) return false;
  return true;
}

bool find_distance(const Access *x, const Access *y, const Node *loop, int64_t *distance) {
  bool is_found = false;
  for (int d = 0; d < x->rank; d++) {
    const Dimension *dim = &x->dims[d];
    int64_t gap = 0;
    if (!dim->is_regular || dim->count > 1 || !find_gap(dim, &y->dims[d], &gap)) return false;
    const Stride *stride = stride_along(dim, loop);
    if (!dim->count && gap) return false;
    if (!stride) continue;
    if (stride->scale || gap % stride->factor || (is_found && gap / stride->factor != *distance))
      return false;
    *distance = gap / stride->factor;
    is_found = true;
  }
  return is_found;
}

bool meet_only_at_distance(const Access *x, const Access *y, const Node *loop, int64_t *distance) {
  for (int d = 0; d < x->rank; d++)
    if (x->rank != y->rank || x->dims[d].extent != y->dims[d].extent) return false;
  for (int d = 0; d < x->rank; d++) {
    const Dimension *dim = &x->dims[d];
    const Stride *stride = stride_along(dim, loop);
    int64_t gap = 0;
    if (!dim->is_regular || dim->count != 1 || !stride || stride->scale ||
        !find_gap(dim, &y->dims[d], &gap))
      continue;
    *distance = gap / stride->factor;
    return true;
  }
  return false;
}

Node *build_subscript_at(Builder *b, const Access *access, int64_t iteration) {
  Node *index = index_of(access->nest), *subscript = NULL;
  const Affine change = affine_difference(const_int(b->fn, iteration), index);
  for (int d = access->rank - 1; d >= 0; d--) {
    Affine form = access->dims[d].form;
    affine_add(&form, &change, affine_factor(&form, index));
    Node *own = build_affine(b, &form);
    subscript = subscript ? BUILD(b, OP_OFFSET, own, access->dims[d].extent, subscript) : own;
  }
  return subscript;
}

bool is_cell_of(const Node *subscript, const Node *one, const Node *other) {
  if (subscript->op != OP_OFFSET) return false;
  const Node *row = arg(subscript, 0), *column = arg(subscript, 2);
  return (row == index_of(one) && column == index_of(other)) ||
         (row == index_of(other) && column == index_of(one));
}
