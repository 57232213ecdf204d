// What is known of an R value before it exists.
//
// Kinds and shapes are sets, so the lattice is
//   unreached  <  logical, integer, double  <  numeric (two or three of them)  <  any.
// A value of more than one kind carries a run-time tag, which is one of the Kind constants.
//
// Complex numbers, text and factors are numbers in a wrapping. Few operations know of them: the
// others are turned into methods, which the vocabulary defines (see infer/methods.c).
#ifndef GPUCOMPILE_TYPE_H
#define GPUCOMPILE_TYPE_H

#include <limits.h>

#include "ir/arena.h"

enum { MAX_RANK = 4, MAX_LENGTH = INT_MAX - 1 };
// A vector beyond MAX_LENGTH is long. Only arithmetic and summaries are compiled for those.
#define MAX_LONG_LENGTH ((int64_t)1 << 48)

// Ordered as R promotes, so that the tag of c(x, y) is the larger tag.
typedef enum {
  KIND_VOID = 1 << 0,  // the NULL that a loop over nothing leaves in its variable
  KIND_UNSET = 1 << 1, // a variable that compiled code has not assigned and cannot read
  KIND_NULL = 1 << 2,
  KIND_LOGICAL = 1 << 3,
  KIND_INTEGER = 1 << 4,
  KIND_DOUBLE = 1 << 5,
  KIND_COMPLEX = 1 << 6, // held as its real part; its one field is the imaginary part
  KIND_STRING = 1 << 7,  // one constant string
  KIND_TEXT = 1 << 8,    // any strings, held as codes that are equal just if the strings are
  KIND_FACTOR = 1 << 9,  // its one field is its levels
  KIND_LIST = 1 << 10,   // a record: a list with constant names and length
  KIND_SERIES = 1 << 11, // a list of any length; its one field stands for every element
  KIND_OPAQUE = 1 << 12, // an environment, or an element of a list, that is only passed along
  KIND_ODD = 1 << 13,    // numbers with attributes that only R follows: see OddField
  KIND_TIME = 1 << 14,   // doubles with a class: see Variety
  KIND_EMPTY = 1 << 15,  // the empty subscript of x[i, ]
  KIND_ANY = 1 << 16,
  KINDS_ABSENT = KIND_VOID | KIND_UNSET,
  KINDS_NUMERIC = KIND_LOGICAL | KIND_INTEGER | KIND_DOUBLE,
  KINDS_VECTOR = KINDS_NUMERIC | KIND_NULL,
  KINDS_ATOMIC = KINDS_VECTOR | KIND_COMPLEX | KIND_TEXT,
  KINDS_LISTS = KIND_LIST | KIND_SERIES
} Kind;
typedef unsigned Kinds;

// The fields of a time series, a table, or an array with rank 1 or with names on its dimnames.
typedef enum {
  ODD_NUMBERS, // with plain names or dimnames
  ODD_IS_LINE, // a constant: whether a slice is again an array of rank 1
  ODD_FIELD_COUNT
} OddField;

// The class of a table, a time or an odd vector. Values of different varieties do not join.
typedef enum {
  VARIETY_NONE,
  VARIETY_TIBBLE,
  VARIETY_DATA_TABLE,
  VARIETY_WIDE,      // a data frame of so many columns that they are a series
  VARIETY_DISTANCES, // the odd vector that dist() gives
  VARIETY_DATE,
  VARIETY_DATE_TIME,
  // The units of a difftime. The last are chosen at run time.
  VARIETY_SECS,
  VARIETY_MINS,
  VARIETY_HOURS,
  VARIETY_DAYS,
  VARIETY_WEEKS,
  VARIETY_AUTO,
  VARIETY_SEALED // an opaque object that is no environment (bytecode/primitives.c)
} Variety;

// An array of rank r has the shape 1 << r.
typedef enum {
  SHAPE_SCALAR = 1 << 0,
  SHAPE_VECTOR = 1 << 1,
  SHAPE_MATRIX = 1 << 2,
  SHAPES_FLAT = SHAPE_SCALAR | SHAPE_VECTOR
} Shape;
typedef unsigned Shapes;

typedef struct Field Field;

// An input that is one string. Typing treats it as a constant, so that it can choose a method or a
// field, and notes here what it relied on. The code serves for any other string that would do.
typedef struct {
  struct Node *node;
  bool is_fixed;                // no other would
  LIST_OF(const char *) unlike; // the strings that it was found not to be
} StringInput;

typedef struct {
  Kinds kinds;
  Shapes shapes;
  Variety variety;
  bool may_be_na; // of logicals and integers; a double always may
  bool labelled;  // may have names, dimnames or attributes that R attaches no meaning to
  bool negated;   // written as -i, so probably a subscript that excludes
  bool by_rows;   // a matrix is held row after row, so that rbind() can extend it in place
  bool constant;  // a scalar whose value is `value`, or the string `text`
  int columns;    // of an input that is a tall, thin matrix, or else 0. Only lowering reads it.
  double value;
  const char *text;
  StringInput *input; // where that string comes from, unless it is written in the code
  int field_count;
  const Field *fields;
} Type;

struct Field {
  const char *name; // "" if it has none
  Type type;
};

// Null-terminated, a word for each bit.
extern const char *const kind_names[], *const shape_names[];
// Null-terminated too.
extern const char *const variety_names[];

// VARIETY_NONE for any other word.
Variety variety_named(const char *name);
// KIND_ANY for a word that is not in that list.
Kind kind_named(const char *name);
Type type_of(Kinds kinds, Shapes shapes);
Type type_constant(Kind kind, double value);
Type type_string(const char *text);
Type type_opaque(void);
// With its fields and their names in this arena.
const Type *type_copy(Arena *arena, Type type);
Type type_join(Arena *arena, Type a, Type b);
// Whether both are records, and `a` has the names of `b` and then more.
bool has_more_fields(Type a, Type b);
bool type_equal(Type a, Type b);

// These two ask about a constant string, and note what the answer rests on (see StringInput).
const char *fixed_text(Type string);
bool is_text(Arena *arena, Type string, const char *text);

// With the field that goes with its kinds and shapes, if it may be complex or a factor.
Type type_completed(Type type);
// A constant string as text. Any other type is left as it is.
Type type_as_text(Type type);
// KIND_ANY if a series cannot hold such elements.
Type type_series(Arena *arena, Type element, bool labelled);
// The same list as a series, or KIND_ANY.
Type type_as_series(Arena *arena, Type list);
// Whether a list may have names.
bool has_names(Type list);
// How many lists lie one within another.
int type_depth(Type type);

// The position of the field with exactly this name, or -1.
int type_field(Type list, const char *name);
// The kinds that can result from promoting one of `a` with one of `b`.
Kinds kinds_promote(Kinds a, Kinds b);

static inline bool is_unreached(Type type) { return !type.kinds && !type.shapes; }
static inline bool is_scalar(Type type) { return !(type.shapes & ~(Shapes)SHAPE_SCALAR); }
static inline bool may_have_dim(Type type) { return type.shapes & ~(Shapes)SHAPES_FLAT; }
// A data frame. A column that it has only on some paths is NULL on the others.
static inline bool is_table(Type type) {
  return (type.kinds & KIND_LIST && type.labelled) || type.variety == VARIETY_WIDE;
}
bool may_lack_columns(Type type);
// A list with a class has a further, opaque field of this name. Only its known fields can be read.
#define REST_OF_INSTANCE "*rest*"
static inline bool is_instance(Type type) { return type_field(type, REST_OF_INSTANCE) >= 0; }
// A fitted model has one more, and is worth nothing without its members (bytecode/objects.c).
static inline bool is_model(Type type) { return type_field(type, "*members*") >= 0; }
static inline Type by_columns(Type type) {
  type.by_rows = false;
  return type;
}
static inline Type element_type(Type series) { return series.fields[0].type; }
static inline bool can_be_na(Type type) { return type.may_be_na || type.kinds & KIND_DOUBLE; }
// These three are for any set of bits.
static inline bool is_only(Kinds kinds, Kinds allowed) { return !(kinds & ~allowed); }
static inline bool has_several(unsigned set) { return set & (set - 1); }
static inline unsigned lowest_of(unsigned set) { return set & -set; }

#endif
