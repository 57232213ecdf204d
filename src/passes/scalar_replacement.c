// Holds a short vector in one variable for each element, where paths join.
//
//   for t: y = c(f(y[1], y[2]), g(y[1]))   =>   for t: y1, y2 = f(y1, y2), g(y1)
//
// The vector is put together again after the join. `simplify` then takes each load at a constant
// subscript straight from its store, and the vector is dead unless something else wants it.
#include "ir/tokens.h"
#include "passes/nest.h"
#include "passes/pass.h"
#include "passes/producer.h"

enum { MOST_ELEMENTS = 36, MAX_DEPTH = 6 };
enum { UNKNOWN = -1, AS_CARRIED = 0 };

static int64_t agreed(int64_t a, int64_t b) {
  return a == AS_CARRIED ? b : b == AS_CARRIED || a == b ? a : UNKNOWN;
}

static int64_t constant_length(const Node *array) {
  const Node *length = allocated_length(array);
  return length && is_const(length) && length->value.integer > 0 ? length->value.integer : UNKNOWN;
}

// Of an array that is only changed at constant subscripts. `carry` is one that it may come from.
static int64_t length_of(const Node *array, const Node *carry, int depth) {
  while (array->op == OP_STORE && is_const(arg(array, 1))) array = arg(array, 0);
  if (array == carry) return AS_CARRIED;
  if (constant_length(array) != UNKNOWN || depth == MAX_DEPTH) return constant_length(array);
  if (array->op == OP_PHI)
    return agreed(length_of(arg(array, 1), carry, depth + 1),
                  length_of(arg(array, 2), carry, depth + 1));
  if (array->op != OP_EXIT || arg(array, 1)->op != OP_CARRY) return UNKNOWN;
  const Node *inner = arg(array, 1);
  return agreed(length_of(arg(inner, 0), carry, depth + 1),
                length_of(arg(inner, 1), inner, depth + 1));
}

static Node *load_element(Builder *b, Node *array, int64_t k, Node *token) {
  return add_token(b->fn, BUILD(b, OP_LOAD, array, const_int(b->fn, k)), token);
}

static void replace_by_elements(Builder b, Node *array, Node *const *elements, int64_t length) {
  Node *whole = build_allocate(&b, array->rep, const_int(b.fn, length));
  for (int64_t k = 0; k < length; k++)
    whole = add_token(b.fn, BUILD(&b, OP_STORE, whole, const_int(b.fn, k), elements[k]), NULL);
  replace(array, whole);
}

// As a node, or NULL.
static Node *first_length(Builder *b, const Node *carry) {
  Node *first = arg(carry, 0);
  if (first->op == OP_PART) return build_part(b, arg(first, 0), PART_LENGTH, REP_INT);
  int64_t length = length_of(first, NULL, 0);
  return length > 0 ? const_int(b->fn, length) : allocated_length(first);
}

static bool split_carry(Func *fn, Node *carry) {
  Node *loop = owner_of(carry), *elements[MOST_ELEMENTS], *ends[MOST_ELEMENTS];
  Builder before = build_before(fn, loop), end = build_in(&before, loop->blocks[0]);
  int64_t length = length_of(arg(carry, 1), carry, 0);
  Node *given = length == UNKNOWN ? NULL : first_length(&before, carry);
  if (given && is_const(given)) length = agreed(length, given->value.integer);
  if (!given || length <= 0 || length > MOST_ELEMENTS || !trusts(fn, loop->site, GUESS_SAME_LENGTH))
    return false;
  Node *fits = build_guess(&before, build_equals(&before, given, length), GUESS_SAME_LENGTH);
  for (int64_t k = 0; k < length; k++) {
    elements[k] = build_carry(fn, loop, load_element(&before, arg(carry, 0), k, fits));
    elements[k]->name = carry->name;
    ends[k] = close_carry(fn, elements[k], load_element(&end, arg(carry, 1), k, NULL));
  }
  for (Node *exit; (exit = exit_of(carry));)
    replace_by_elements(build_after(fn, loop), exit, ends, length);
  replace_by_elements(build_at_start(fn, loop), carry, elements, length);
  return true;
}

static bool split_phi(Func *fn, Node *phi) {
  Node *branch = arg(phi, 0), *elements[MOST_ELEMENTS];
  int64_t length = length_of(arg(phi, 1), NULL, MAX_DEPTH);
  if (length <= 0 || length > MOST_ELEMENTS || length != length_of(arg(phi, 2), NULL, MAX_DEPTH))
    return false;
  Builder after = build_after(fn, branch);
  Builder yes = build_in(&after, branch->blocks[0]), no = build_in(&after, branch->blocks[1]);
  for (int64_t k = 0; k < length; k++)
    elements[k] = build_phi(fn, branch, load_element(&yes, arg(phi, 1), k, NULL),
                            load_element(&no, arg(phi, 2), k, NULL));
  replace_by_elements(after, phi, elements, length);
  return true;
}

static bool is_join_of_arrays(const Context *context, const Node *node) {
  return context->loop && is_array(node->rep) && (node->op == OP_CARRY || node->op == OP_PHI);
}

static bool split(const Context *context, Node *join) {
  return (join->op == OP_CARRY ? split_carry : split_phi)(context->fn, join);
}

const Pass pass_scalar_replacement = {.name = "scalar-replacement",
                                      .forms = FORM_ARRAYS,
                                      .prepare = find_users,
                                      .check = is_join_of_arrays,
                                      .rewrite = split};
