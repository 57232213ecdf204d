// The dimensions, labels and other attributes that an elementwise result takes from its operands.
#include "infer/rules.h"
#include "lower/lower.h"

static Node *has_dim(Builder *b, const Parts *x) { return build_differs(b, x->of[PART_RANK], 1); }

// Each part has a check of its own, which later passes can take as a fact.
static void check_conforms(Builder *b, const Parts *x, const Parts *result, Part part) {
  Node *agrees = BUILD(b, OP_EQ, x->of[part], result->of[part]);
  build_check(b, BUILD(b, OP_OR, BUILD(b, OP_NOT, has_dim(b, x)), agrees),
              "arrays are not conformable");
}

static void merge_dims(Builder *b, Parts *result, const Parts *const operands[2]) {
  const Parts *x = operands[0], *y = operands[1];
  for (Part part = PART_RANK; part < PART_LABELS; part++)
    result->of[part] = BUILD(b, OP_SELECT, has_dim(b, x), x->of[part], y->of[part]);
  for (int i = 0; i < 2; i++) {
    check_conforms(b, operands[i], result, PART_LENGTH);
    for (Part part = PART_RANK; part < PART_LABELS; part++)
      check_conforms(b, operands[i], result, part);
  }
}

// The labels come from the first operand that has the result's shape and any labels at all.
static void take_labels(Builder *b, Parts *result, const Parts *x, bool is_guessed) {
  Node *has_labels = const_bool(b->fn, false);
  for (Part part = PART_LABELS; part < PART_EXTRAS; part++)
    has_labels = BUILD(b, OP_OR, has_labels, build_differs(b, x->of[part], 0));
  Node *fits = BUILD(b, OP_AND, BUILD(b, OP_EQ, x->of[PART_RANK], result->of[PART_RANK]),
                     BUILD(b, OP_EQ, length_of(x), length_of(result)));
  Node *applies = BUILD(b, OP_AND, fits, has_labels);
  if (is_guessed) build_guess(b, applies, GUESS_USUAL);
  for (Part part = PART_LABELS; part < PART_EXTRAS; part++)
    result->of[part] =
        is_guessed ? x->of[part] : BUILD(b, OP_SELECT, applies, x->of[part], result->of[part]);
}

// Arithmetic keeps the other attributes. We follow them while they come from one operand, and
// the result is not empty.
static Node *merged_extras(Builder *b, const Parts *result, const Parts *x, const Parts *y) {
  Node *merged = const_int(b->fn, 0), *lost = const_int(b->fn, -1);
  for (int i = 0; i < 2; i++) {
    const Parts *each = i ? y : x;
    Node *extras = each->of[PART_EXTRAS];
    Node *is_sole = BUILD(b, OP_OR, build_equals(b, merged, 0), BUILD(b, OP_EQ, merged, extras));
    Node *is_kept = BUILD(b, OP_AND, is_sole, BUILD(b, OP_EQ, length_of(each), length_of(result)));
    is_kept = BUILD(b, OP_AND, is_kept, build_differs(b, length_of(result), 0));
    merged = BUILD(b, OP_SELECT, build_equals(b, extras, 0), merged,
                   BUILD(b, OP_SELECT, is_kept, extras, lost));
  }
  return merged;
}

void inherit_attributes(Builder *b, const Node *node, Parts *result,
                        const Parts *const operands[2]) {
  if (may_have_dim(result->type)) merge_dims(b, result, operands);
  if (wants_labels(node)) {
    // R's operators disagree on whether an empty result has the second operand's names.
    Node *has_only_second = BUILD(b, OP_AND, build_equals(b, operands[0]->of[PART_LABELS], 0),
                                  build_differs(b, operands[1]->of[PART_LABELS], 0));
    if (operands[0] != operands[1])
      build_check(b,
                  BUILD(b, OP_OR, build_differs(b, length_of(result), 0),
                        BUILD(b, OP_NOT, has_only_second)),
                  "an empty vector has names");
    take_labels(b, result, operands[1], false);
    take_labels(b, result, operands[0], takes_first_labels(b->fn, node));
  }
  if (!result->type.labelled || !(node->need & NEED_EXTRAS)) return;
  bool keeps_extras = result->type.kinds != KIND_LOGICAL || node->op == OP_R_AS_LOGICAL ||
                      (node->op == OP_R_NOT && operands[0]->type.kinds == KIND_LOGICAL);
  bool is_sign = node->op == OP_R_NEGATE || node->op == OP_R_PLUS;
  if (is_sign && operands[0]->type.kinds & KIND_LOGICAL)
    build_check(b, build_equals(b, operands[0]->of[PART_EXTRAS], 0),
                "a logical with attributes is given a sign");
  if (keeps_extras) result->of[PART_EXTRAS] = merged_extras(b, result, operands[0], operands[1]);
}
