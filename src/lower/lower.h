// Lowering, shared by its files: R operations become machine operations on the parts of R values.
//
// Each vector operation becomes a loop of its own that fills a new array, with every check that R
// would make. Nothing here tries to be economical: fusion and folding see to that.
#ifndef GPUCOMPILE_LOWER_H
#define GPUCOMPILE_LOWER_H

#include "passes/pass.h"

// Where the vectors of a series lie in the array that they share (see series.c).
typedef enum {
  LAYOUT_STARTS,
  LAYOUT_ROOMS,
  LAYOUT_PACKED,
  LAYOUT_SHORTEST,
  LAYOUT_LONGEST,
  LAYOUT_COUNT
} Layout;

typedef struct Edit Edit;

// Where in a series a value was got, and what has been assigned to its elements since. If it is put
// back there, only those assignments have to be made.
typedef struct {
  Node *cells, *position, *start;
  Node *data;       // the value's own array; if it has another by now, this says nothing
  const Edit *last; // or NULL
} Home;

typedef struct Parts {
  Type type;
  Node *of[PART_COUNT]; // the data are an array, or one machine value if the type is scalar
  struct Parts **fields;
  Node *object;      // the R object that it came from, if it is still just that
  Node *counts_from; // its first element, if it is a:b and counts up
  Node *as_labels;   // a handle to the same strings, if it is text that has one
  Node *layout[LAYOUT_COUNT];
  Home home;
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
// A matrix may be by rows.
Parts *parts_as_held(Builder *b, const Node *value);
// Whether values of the type can differ in this part, in a way that is needed.
bool can_vary(Type type, unsigned need, Part part);
// The value's tag, with one kind standing for another.
Node *retagged(Builder *b, const Parts *x, Kind old, Kind new);
// The place outside all the loops and ifs that neither value is computed in.
Builder outermost(const Builder *b, Node *value, Node *other);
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
// Traps unless the data have a place for each cell of this many dimensions.
void check_cells(Builder *b, const Parts *x, int rank);
Node *na_constant(Func *fn, Rep rep);

// A loop that gives each element of a new array its value.
typedef struct {
  Builder body;
  Node *index, *carry;
} Fill;
Fill begin_fill(Builder *b, Rep storage, Node *length);
// Says that R has no such loop to run.
static inline void mark_overhead(Fill fill) { owner_of(fill.index)->flags |= FLAG_OVERHEAD; }
Node *end_fill(Fill *fill, Node *value);
Node *filled(Builder *b, Rep storage, Node *length, Node *value);
// Extends an array from `old` elements to `length`.
Node *padded(Builder *b, Node *array, Node *old, Node *length, Node *value);
// A loop with one carry, which close_carry() ends.
Fill begin_update(Builder *b, Node *first, Node *count);

// coerce.c

// A matrix is by columns.
Parts *parts_of(Builder *b, const Node *value);
// The same value, held as a wider type holds it.
Parts *coerce(Builder *b, Parts *x, Type type);
// The same, but `x` itself if it has that type.
Parts *fit(Builder *b, Parts *x, Type type);

typedef Parts *Lowering(Builder *b, const Node *node);

// lower.c
void lower_node(Builder *b, Node *node);
void lower_block(Builder *b, const Block *block);
bool is_elementwise(const Node *node);
// Unless the value is NULL or a constant, or has a name already.
void name_data(Node *value, const char *name);

// certify.c
void certify(Func *fn);

// control.c
// The parts of a value that can vary and are needed.
typedef LIST_OF(Node **) Slots;
Slots slots_of(Func *fn, Parts *x, unsigned need);
// A value as `join` holds its values, or NULL if nothing needs it.
Parts *incoming(Builder *b, const Node *join, const Node *value);
// Gives the join its parts, of which the varying ones are still to be filled in.
Slots own_slots(Builder *b, Node *join, unsigned need);
void lower_if(Builder *b, const Node *source);
void lower_loop(Builder *b, const Node *source);
void lower_function(Builder *b, Node *source);
Lowering lower_invoke, lower_probe;
// Whether its type says all, so that its block is not run.
bool is_idle_probe(const Node *probe);

// recursion.c
// Gives the results of its outer call their parts.
void lower_recursion(Builder *b, Node *recursion);

// operators.c
typedef struct {
  Node *is_na, *is_zero;
} Truth;
Truth truth_of(Builder *b, Node *value, Type type);
Node *logical_from(Builder *b, Node *is_na, Node *is_true);
// For an if or a while: traps on NA.
Node *lower_condition(Builder *b, const Parts *x);

// inherit.c
void inherit_attributes(Builder *b, const Node *node, Parts *result,
                        const Parts *const operands[2]);

// elementwise.c
Lowering lower_elementwise;
// Traps unless a vector can be recycled to the length, and tells whether it may have to be.
bool check_recycling(Builder *b, const Parts *x, Node *length, bool expects_same);
Node *recycled_index(Builder *b, const Parts *x, Node *k, bool is_recycled);

// assign.c
// Gives the cells of its series with the assignments made.
Node *assign_at_home(Builder *b, Home home);

// The files that offer nothing else
Lowering lower_select, lower_summary, lower_cumsum, lower_sort, lower_order, lower_colon,
    lower_count_to, lower_combine, lower_subset, lower_assign, lower_call, lower_evaluate,
    lower_letters;

// random.c
Lowering lower_uniform, lower_draw;
// Lowers the block of a probe, and then takes back what it has drawn from R's stream.
void lower_undrawn(Builder *b, const Node *probe);

// lists.c
Lowering lower_list, lower_field, lower_set_field, lower_new_series;
Node *measure_of_list(Builder *b, const Node *node, const Parts *list);
Parts *as_series(Builder *b, Parts *list);

// wrapped.c
Lowering lower_complex, lower_imaginary, lower_unwrap, lower_rewrap, lower_classed, lower_companion,
    lower_categories, lower_as_time, lower_as_table, lower_text, lower_strings, lower_label_text,
    lower_as_labels, lower_made_labels;
// A constant string as text.
Parts *as_text(Builder *b, const Parts *string);
// The R object of a constant string.
Node *string_object(Func *fn, Type string);

// boxes.c
Lowering lower_input;
void lower_output(Builder *b, const Node *output);
Parts *take_apart(Builder *b, Node *object, Type type);
Node *box(Builder *b, const Parts *x);
Node *box_record(Builder *b, Type type, Node *tag, Node *const *fields);

// attributes.c
Lowering lower_measure, lower_place, lower_attributes, lower_flip;
// The handle of a label that is written in the code. Successive ones are consecutive.
Node *constant_label(Func *fn, const char *name);
static inline bool wants_labels(const Node *node) {
  return node->type->labelled && node->need & NEED_LABELS;
}
// The handle of label `k` of a dimension, or 0 if it has none.
Node *label_at(Builder *b, Node *handle, Node *k);

#endif
