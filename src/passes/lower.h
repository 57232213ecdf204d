// Lowering, shared by its files: R operations become machine operations on the parts of R values.
//
// Each vector operation becomes a loop of its own that fills a new array, with every check that R
// would make. Nothing here tries to be economical: fusion and folding see to that.
#ifndef GPUCOMPILE_LOWER_H
#define GPUCOMPILE_LOWER_H

#include "passes/pass.h"

typedef struct Parts {
  Type type;
  Node *of[PART_COUNT]; // the data are an array, or one machine value if the type is scalar
  struct Parts **fields;
  Node *object;      // the R object that it came from, if it is still just that
  Node *counts_from; // its first element, if it is a:b and counts up
} Parts;

// parts.c

// A value is held as the highest kind that it may have.
Rep storage_of(Type type);
static inline Rep rep_of_element(Type type) { return element_rep(storage_of(type)); }
static inline Node *length_of(const Parts *x) { return x->of[PART_LENGTH]; }

// With no attributes. `length` is NULL for a scalar.
Parts *new_parts(Builder *b, Type type, Node *data, Node *length);
Parts *copy_parts(Builder *b, const Parts *x, Type type);
// Some value of the type, for a path on which nothing reads it.
Parts *placeholder(Builder *b, Type type);
Parts *parts_of(Builder *b, const Node *value);
// The same value, held as a wider type holds it.
Parts *coerce(Builder *b, Parts *x, Type type);
// Element `k`, from 0, as `rep`.
Node *element(Builder *b, const Parts *x, Node *k, Rep rep);
// Traps unless there is just one element.
Node *only_element(Builder *b, const Parts *x, Rep rep);
// Truncated to an integer, or INT_NA.
Node *index_at(Builder *b, const Parts *x, Node *k);
// A count that R would accept as it is: traps on NA, on negatives, and on anything but one number.
Node *count_from(Builder *b, const Parts *x);
// The tag of R's promotion of both.
Node *promoted_tag(Builder *b, Node *tag, const Parts *x);
void check_not_null(Builder *b, const Parts *x);
void check_length(Builder *b, Node *length);
Node *na_constant(Func *fn, Rep rep);

// A loop that gives each element of a new array its value.
typedef struct {
  Builder body;
  Node *index, *carry;
} Fill;
Fill begin_fill(Builder *b, Rep storage, Node *length);
Node *end_fill(Fill *fill, Node *value);
// A loop with one carry, which close_carry() ends.
Fill begin_update(Builder *b, Node *first, Node *count);

// lower_elementwise.c
typedef struct {
  Node *is_na, *is_zero;
} Truth;
Truth truth_of(Builder *b, Node *value, Type type);
Node *logical_from(Builder *b, Node *is_na, Node *is_true);
// For an if or a while: traps on NA.
Node *lower_condition(Builder *b, const Parts *x);
// Traps unless a vector can be recycled to the length, and tells whether it may have to be.
bool check_recycling(Builder *b, const Parts *x, Node *length, bool expects_same);
Node *recycled_index(Builder *b, const Parts *x, Node *k, bool is_recycled);

typedef Parts *Lowering(Builder *b, const Node *node);
Lowering lower_elementwise, lower_select, lower_summary, lower_colon, lower_count_to, lower_combine,
    lower_subset, lower_assign, lower_uniform, lower_draw, lower_call;

// lower_objects.c
Lowering lower_input, lower_list, lower_field, lower_set_field, lower_measure, lower_attributes;
void lower_output(Builder *b, const Node *output);
static inline bool wants_labels(const Node *node) {
  return node->type->labelled && node->need & NEED_LABELS;
}
// The handle of label `k` of a dimension, or 0 if it has none.
Node *label_at(Builder *b, Node *handle, Node *k);

#endif
