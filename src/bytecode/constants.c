// The R values that the reader makes up or finds in the code, and the paths that end without one.
#include "bytecode/describe.h"
#include "bytecode/reader.h"

void make_common_constants(Reader *r) {
  r->nothing = const_r(r->b.fn, type_of(0, 0));
  r->truth = const_r(r->b.fn, type_constant(KIND_LOGICAL, true));
  for (Flow flow = FLOW_RUN; flow <= FLOW_RETURN; flow++) r->flows[flow] = r_integer(r, flow);
}

Node *r_kind(Reader *r, Kind kind) { return const_r(r->b.fn, type_of(kind, 0)); }
Node *r_logical(Reader *r, bool value) {
  return value ? r->truth : const_r(r->b.fn, type_constant(KIND_LOGICAL, false));
}
Node *r_integer(Reader *r, int value) {
  return const_r(r->b.fn, type_constant(KIND_INTEGER, value));
}
Node *r_string(Reader *r, const char *text) { return const_r(r->b.fn, type_string(text)); }

Value end_path(Reader *r) {
  r->is_dead = true;
  r->may_force = FORCES_NONE;
  return no_value(r);
}

Value refuse(Reader *r, const char *reason) {
  if (!r->is_dead) build_bare(&r->b, OP_R_UNSUPPORTED, REP_R)->text = reason;
  return end_path(r);
}

Node *as_data(Reader *r, Value value) {
  value = force(r, value);
  if (value.kind == VALUE_FUNCTION) value = refuse(r, "a function is used as data");
  if (value.kind != VALUE_DATA) value = refuse(r, "an argument is missing");
  return resolve(value.node);
}

// Most options are constants, and the arms that they rule out need not be read.
// Whether inference will know no more of an operand than is known now, as far as the node cares. So
// the arms for other methods, or for an argument that is not NULL, are never read.
static bool is_decided(const Node *node, const Node *operand) {
  const Kinds kinds = operand->type->kinds;
  if (is_unreached(*operand->type)) return false;
  return is_const(operand) || is_known_string(operand) ||
         (node->op == OP_R_IS && operand->op == OP_INPUT && is_only(kinds, KINDS_ATOMIC));
}

Node *settled(Reader *r, Node *node) {
  if (is_const(node)) return node;
  for (int i = 0; i < node->args.count; i++)
    if (!is_decided(node, arg(node, i))) return node;
  Node *constant = r->source->settle(r->b.fn, node);
  if (constant) replace(node, constant);
  return resolve(node);
}

static Node *element_constant(Reader *r, SEXP vector, Kind kind, int i) {
  if (kind == KIND_DOUBLE) return const_r(r->b.fn, type_constant(kind, REAL_ELT(vector, i)));
  int value = kind == KIND_LOGICAL ? LOGICAL_ELT(vector, i) : INTEGER_ELT(vector, i);
  return const_r(r->b.fn, type_constant(kind, value == NA_INTEGER ? NA_REAL : value));
}

// R's compiler folds a short a:b, whose form is worth more to us than its values.
static bool is_range(SEXP vector) {
  if (TYPEOF(vector) != INTSXP || LENGTH(vector) < 2 || INTEGER_ELT(vector, 0) == NA_INTEGER)
    return false;
  int64_t first = INTEGER_ELT(vector, 0), step = INTEGER_ELT(vector, 1) > first ? 1 : -1;
  for (int i = 1; i < LENGTH(vector); i++)
    if (INTEGER_ELT(vector, i) != first + i * step) return false;
  return true;
}

static Node *vector_constant(Reader *r, SEXP vector, Kind kind) {
  if (is_range(vector))
    return BUILD(&r->b, OP_R_COLON, element_constant(r, vector, kind, 0),
                 element_constant(r, vector, kind, LENGTH(vector) - 1));
  Node *combined = build_bare(&r->b, OP_R_COMBINE, REP_R);
  for (int i = 0; i < LENGTH(vector); i++) {
    add_arg(r->b.fn, combined, r_string(r, ""));
    add_arg(r->b.fn, combined, element_constant(r, vector, kind, i));
  }
  return combined;
}

static Node *complex_constant(Reader *r, Rcomplex z) {
  return BUILD(&r->b, OP_R_COMPLEX, const_r(r->b.fn, type_constant(KIND_DOUBLE, z.r)),
               const_r(r->b.fn, type_constant(KIND_DOUBLE, z.i)));
}

Value read_constant(Reader *r, SEXP constant) {
  enum { MAX_ELEMENTS = 256 };
  Type type = describe(r->arena, constant);
  if (type.kinds == KIND_NULL || type.kinds == KIND_STRING) return data(const_r(r->b.fn, type));
  if (type.kinds == KIND_COMPLEX && is_scalar(type) && !type.labelled)
    return data(complex_constant(r, COMPLEX_ELT(constant, 0)));
  if (type.kinds == KIND_TEXT && is_scalar(type) && !type.labelled &&
      STRING_ELT(constant, 0) == NA_STRING)
    return data(BUILD(&r->b, OP_R_TEXT, const_r(r->b.fn, type_constant(KIND_INTEGER, NA_REAL))));
  if (!is_only(type.kinds, KINDS_NUMERIC))
    return REFUSE(r, "a constant is %s", describe_in_words(r->arena, constant));
  if (type.labelled || may_have_dim(type) || LENGTH(constant) == 0 ||
      LENGTH(constant) > MAX_ELEMENTS)
    return refuse(r, "the code has a large object pasted into it");
  return data(is_scalar(type) ? element_constant(r, constant, type.kinds, 0)
                              : vector_constant(r, constant, type.kinds));
}
