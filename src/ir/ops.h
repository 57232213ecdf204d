// Every operation of the IR, described once. The builder, verifier, printer, parser, reader and
// type inference all expand these tables.
//
// A signature lists the operands, then `>` and the result:
//   r an R value    b bool     i 64-bit integer    d double    n i or d, the same throughout
//   a an array      e its element    x anything, the same throughout    _ anything
//   o a loop or an if    f a function    c a recursion, or a call of one
//   ? stated by the node    - no result    * the operand before, repeated
#ifndef GPUCOMPILE_OPS_H
#define GPUCOMPILE_OPS_H

#include <stdbool.h>

#include "math/functions.h"

typedef enum {
  PURE = 1 << 0,       // may be moved, shared or dropped
  EFFECT = 1 << 1,     // is kept even if nothing uses it
  COMMUTES = 1 << 2,   // for every value, NaN payloads aside
  HOST = 1 << 3,       // touches R objects, so no kernel can hold it
  PRIMITIVE = 1 << 4,  // the vocabulary calls `r.name` as `.name()`
  VECTORISED = 1 << 5, // R computes it for each element, or over them all
  R_LEVEL = 1 << 6,    // every row of R_OPS
  SCALAR = 1 << 7,     // every row of SCALAR_OPS
  BOXES = 1 << 8,      // makes an R object out of machine values
  ACCESSES = 1 << 9,   // reads or writes an element, and so has tokens (ir/tokens.h)
  VIEWS = 1 << 10      // stands for a vector that is made only as it is read (runtime/views.h)
} OpProperty;

// clang-format off

// Control is structured, and a value that depends on the path is a node of its own.
#define CONTROL_OPS(X) \
  X(CONST,  "const",  ">?",     PURE) \
  X(IF,     "if",     "_>-",    0) \
  X(PHI,    "phi",    "oxx>x",  0) /* after its if: the value from each arm */ \
  X(LOOP,   "loop",   "__>-",   0) /* at most `count` times, and again only if `go` */ \
  X(INDEX,  "index",  "o>?",    0) /* counts from 0, or from 1 as an R value */ \
  X(CARRY,  "carry",  "xx_*>x", 0) /* first value, next value, and any partner (see Combine) */ \
  X(EXIT,   "exit",   "ox>x",   0) /* after its loop: what a carry ended as */ \
  /* see ir/functions.h */ \
  X(FUNCTION,  "function",  "_>-",   0) \
  X(PARAMETER, "parameter", ">?",    0) \
  X(INVOKE,    "invoke",    "f_*>?", EFFECT) \
  /* see ir/recursion.h */ \
  X(RECURSION, "recursion", "rrr*>-", 0) \
  X(FORMAL,    "formal",    ">r",     0) \
  X(RECURSE,   "recurse",   "cr*>-",  0) \
  X(RESULT,    "result",    "c>r",    0) \
  X(INPUT,  "input",  ">r",     HOST) \
  X(OUTPUT, "output", "r>-",    HOST | EFFECT)

// What R code means. The last columns are the typing rule (infer/rules.c) and the lowering
// (lower/lower.h). A comment is about the row below it.
#define R_OPS(X) \
  /* R would signal a condition */ \
  X(R_STOP,        "r.stop",        ">r",     0,                      stop,        trap) \
  X(R_UNSUPPORTED, "r.unsupported", ">r",     0,                      unsupported, trap) \
  /* it must have a value */ \
  X(R_VARIABLE,    "r.variable",    "r>r",    0,                      variable,    variable) \
  X(R_IS_UNSET,    "r.is_unset",    "r>r",    0,                      is_unset,    predicate) \
  /* an operand of && or || */ \
  X(R_TEST,        "r.test",        "r>r",    0,                      test,        test) \
  /* or replay, for this cause */ \
  X(R_ASSUME,      "r.assume",      "rr>r",   PRIMITIVE,              assume,      test) \
  /* TRUE, until found otherwise */ \
  X(R_EXPECT,      "r.expect",      "r>r",    PRIMITIVE,              expect,      test) \
  /* shaped as its block's value */ \
  X(R_PROBE,       "r.probe",       "r>r",    0,                      probe,       probe) \
  X(R_ADD,         "r.add",         "rr>r",   VECTORISED,             arithmetic,  elementwise) \
  X(R_SUB,         "r.sub",         "rr>r",   VECTORISED,             arithmetic,  elementwise) \
  X(R_MUL,         "r.mul",         "rr>r",   VECTORISED,             arithmetic,  elementwise) \
  X(R_MOD,         "r.mod",         "rr>r",   PRIMITIVE | VECTORISED, arithmetic,  elementwise) \
  X(R_QUOTIENT,    "r.quotient",    "rr>r",   PRIMITIVE | VECTORISED, arithmetic,  elementwise) \
  X(R_PMIN,        "r.pmin",        "rr>r",   PRIMITIVE | VECTORISED, arithmetic,  elementwise) \
  X(R_PMAX,        "r.pmax",        "rr>r",   PRIMITIVE | VECTORISED, arithmetic,  elementwise) \
  X(R_NEGATE,      "r.negate",      "r>r",    VECTORISED,             arithmetic,  elementwise) \
  X(R_PLUS,        "r.plus",        "r>r",    VECTORISED,             arithmetic,  elementwise) \
  X(R_ABS,         "r.abs",         "r>r",    PRIMITIVE | VECTORISED, arithmetic,  elementwise) \
  X(R_DIV,         "r.div",         "rr>r",   VECTORISED,             real,        elementwise) \
  X(R_POW,         "r.pow",         "rr>r",   VECTORISED,             real,        elementwise) \
  X(R_MATH,        "r.math",        "rr*>r",  VECTORISED,             real,        elementwise) \
  X(R_EQ,          "r.eq",          "rr>r",   VECTORISED,             comparison,  elementwise) \
  X(R_NE,          "r.ne",          "rr>r",   VECTORISED,             comparison,  elementwise) \
  X(R_LT,          "r.lt",          "rr>r",   VECTORISED,             comparison,  elementwise) \
  X(R_LE,          "r.le",          "rr>r",   VECTORISED,             comparison,  elementwise) \
  X(R_GT,          "r.gt",          "rr>r",   VECTORISED,             comparison,  elementwise) \
  X(R_GE,          "r.ge",          "rr>r",   VECTORISED,             comparison,  elementwise) \
  X(R_AND,         "r.and",         "rr>r",   VECTORISED,             logic,       elementwise) \
  X(R_OR,          "r.or",          "rr>r",   VECTORISED,             logic,       elementwise) \
  X(R_NOT,         "r.not",         "r>r",    VECTORISED,             logic,       elementwise) \
  X(R_IS_NA,       "r.is_na",       "r>r",    PRIMITIVE | VECTORISED, predicate,   elementwise) \
  X(R_IS_NAN,      "r.is_nan",      "r>r",    PRIMITIVE | VECTORISED, predicate,   elementwise) \
  /* attributes stay */ \
  X(R_AS_LOGICAL,  "r.as_logical",  "r>r",    PRIMITIVE | VECTORISED, conversion,  elementwise) \
  X(R_AS_INTEGER,  "r.as_integer",  "r>r",    PRIMITIVE | VECTORISED, conversion,  elementwise) \
  X(R_AS_DOUBLE,   "r.as_double",   "r>r",    PRIMITIVE | VECTORISED, conversion,  elementwise) \
  /* ifelse(), all evaluated */ \
  X(R_SELECT,      "r.select",      "rrr>r",  PRIMITIVE | VECTORISED, select,      select) \
  /* na.rm, then the vectors */ \
  X(R_SUM,         "r.sum",         "rr*>r",  PRIMITIVE | VECTORISED, summary,     summary) \
  X(R_MEAN,        "r.mean",        "rr>r",   PRIMITIVE | VECTORISED, summary,     summary) \
  X(R_PROD,        "r.prod",        "rr*>r",  PRIMITIVE | VECTORISED, summary,     summary) \
  X(R_MIN,         "r.min",         "rr*>r",  PRIMITIVE | VECTORISED, summary,     summary) \
  X(R_MAX,         "r.max",         "rr*>r",  PRIMITIVE | VECTORISED, summary,     summary) \
  X(R_ANY,         "r.any",         "rr*>r",  PRIMITIVE | VECTORISED, summary,     summary) \
  X(R_ALL,         "r.all",         "rr*>r",  PRIMITIVE | VECTORISED, summary,     summary) \
  /* a draw from (0, 1); the operand tells it from the region's other draws */ \
  X(R_UNIFORM,     "r.uniform",     "r>r",    0,                      uniform,     uniform) \
  /* the next from R's stream, with three parameters */ \
  X(R_DRAW,        "r.draw",        "rrr>r",  0,                      draw,        draw) \
  /* R code about matrices a and b, the length of its value, a, b */ \
  X(R_IN_R,        "r.in_r",        "rrrr>r", PRIMITIVE | VECTORISED, numbers,     call) \
  /* R calls the function that the node names, with this list of arguments (runtime/calls.c) */ \
  X(R_EVALUATE,    "r.evaluate",    "r>r",    0,                      evaluate,    evaluate) \
  /* of doubles, without names */ \
  X(R_CUMSUM,      "r.cumsum",      "r>r",    PRIMITIVE | VECTORISED, numbers,     cumsum) \
  /* doubles, and the first and last place that will be read: see inst/opencl/sort.cl */ \
  X(R_SORT,        "r.sort",        "rrr>r",  PRIMITIVE | VECTORISED, numbers,     sort) \
  /* keys, and the positions that they put in order */ \
  X(R_ORDER,       "r.order",       "rr>r",   PRIMITIVE | VECTORISED, count_to,    order) \
  X(R_COLON,       "r.colon",       "rr>r",   0,                      colon,       colon) \
  /* seq_len() */ \
  X(R_COUNT_TO,    "r.count_to",    "r>r",    PRIMITIVE,              count_to,    count_to) \
  /* takes the kind put into it */ \
  X(R_BLANK,       "r.blank",       "r>r",    PRIMITIVE,              blank,       blank) \
  /* name, value, name, ... */ \
  X(R_COMBINE,     "r.combine",     "r*>r",   PRIMITIVE,              combine,     combine) \
  /* likewise */ \
  X(R_LIST,        "r.list",        "r*>r",   PRIMITIVE,              list,        list) \
  X(R_FIELD,       "r.field",       "rr>r",   0,                      field,       field) \
  /* list, key, value */ \
  X(R_SET_FIELD,   "r.set_field",   "rrr>r",  0,                      set_field,   set_field) \
  /* likewise, but NULL is a value like any other */ \
  X(R_PUT,         "r.put",         "rrr>r",  PRIMITIVE,              set_field,   set_field) \
  /* a series of this length, whose elements are all to be put */ \
  X(R_BLANK_LIST,  "r.blank_list",  "r>r",    PRIMITIVE,              new_series,  new_series) \
  X(R_NULL_LIST,   "r.null_list",   "r>r",    PRIMITIVE,              new_series,  new_series) \
  /* these three keep attributes */ \
  X(R_COMPLEX,     "r.complex",     "rr>r",   PRIMITIVE,              complex,     complex) \
  X(R_REAL,        "r.real",        "r>r",    PRIMITIVE,              unwrap,      unwrap) \
  X(R_IMAGINARY,   "r.imaginary",   "r>r",    PRIMITIVE,              imaginary,   imaginary) \
  /* the codes of text or a factor, the columns of a table, the numbers of an odd vector */ \
  X(R_UNWRAP,      "r.unwrap",      "r>r",    PRIMITIVE,              unwrap,      unwrap) \
  /* contents, a value to be like, and any new number of rows */ \
  X(R_REWRAP,      "r.rewrap",      "rrr*>r", PRIMITIVE,              rewrap,      rewrap) \
  /* numbers as an odd array, or with levels as a factor; the handle is of a model, or -1 */ \
  X(R_CLASSED,     "r.classed",     "rrr*>r", PRIMITIVE,              classed,     classed) \
  /* numbers, the handle of a model, and a time to be like or the name of a Variety */ \
  X(R_AS_TIME,     "r.as_time",     "rrr>r",  PRIMITIVE,              as_time,     as_time) \
  /* columns, the number of rows, and 0 if they are just numbered or else -1 */ \
  X(R_AS_TABLE,    "r.as_table",    "rrr>r",  PRIMITIVE,              as_table,    as_table) \
  /* rbind(y, x), which is left to a method */ \
  X(R_ADD_ROWS,    "r.add_rows",    "rr>r",   PRIMITIVE,              add_rows,    trap) \
  /* whether two tables have the same names, among the columns that they may have */ \
  X(R_HAS_COLUMNS, "r.has_columns_of", "rr>r", PRIMITIVE,             has_columns, trap) \
  /* of one string; none unless each is one byte */ \
  X(R_LETTERS,     "r.letters",     "r>r",    PRIMITIVE,              letters,     letters) \
  /* numbers as a "ts" or a "dist", with the handle of a model or -1 */ \
  X(R_AS_ODD,      "r.as_odd",      "rrr>r",  PRIMITIVE,              as_odd,      classed) \
  /* the last field of a factor or an odd vector */ \
  X(R_COMPANION,   "r.companion",   "r>r",    PRIMITIVE,              companion,   companion) \
  /* numbers as they are; text and factors have methods, which the other operands are for */ \
  X(R_CATEGORIES,  "r.categories",  "rrr>r",  PRIMITIVE,              categories,  categories) \
  /* from codes */ \
  X(R_TEXT,        "r.text",        "r>r",    PRIMITIVE,              text,        text) \
  /* c() of constant strings */ \
  X(R_STRINGS,     "r.strings",     "rr*>r",  0,                      strings,     strings) \
  /* handle, count; NULL for the handle 0 */ \
  X(R_LABEL_TEXT,  "r.label_text",  "rr>r",   PRIMITIVE,              label_text,  label_text) \
  X(R_AS_LABELS,   "r.as_labels",   "r>r",    PRIMITIVE,              as_labels,   as_labels) \
  /* x, drop, the subscripts */ \
  X(R_SUBSET,      "r.subset",      "rrr*>r", 0,                      subset,      subset) \
  /* x, value, the subscripts */ \
  X(R_ASSIGN,      "r.assign",      "rrr*>r", 0,                      assign,      assign) \
  X(R_LENGTH,      "r.length",      "r>r",    PRIMITIVE,              measure,     measure) \
  /* 1 without a dim */ \
  X(R_RANK,        "r.rank",        "r>r",    PRIMITIVE,              measure,     measure) \
  X(R_EXTENT,      "r.extent",      "rr>r",   PRIMITIVE,              measure,     measure) \
  /* handles: see Part */ \
  X(R_LABELS,      "r.labels",      "rr>r",   PRIMITIVE,              measure,     measure) \
  X(R_EXTRAS,      "r.extras",      "r>r",    PRIMITIVE,              measure,     measure) \
  /* of the first element with this name, or 0 */ \
  X(R_PLACE,       "r.place",       "rr>r",   PRIMITIVE,              place,       place) \
  /* gathers handles into one */ \
  X(R_NEW_LABELS,  "r.new_labels",  "r>r",    PRIMITIVE,              measure,     measure) \
  /* of the kind with this name */ \
  X(R_IS,          "r.is",          "rr>r",   PRIMITIVE,              is,          predicate) \
  /* known to be, that is */ \
  X(R_IS_SCALAR,   "r.is_scalar",   "r>r",    PRIMITIVE,              is_scalar,   predicate) \
  /* of opaque values: whether they come from one input */ \
  X(R_IS_SAME,     "r.is_same",     "rr>r",   0,                      is_same,     predicate) \
  X(R_IS_TABLE,    "r.is_table",    "r>r",    PRIMITIVE,              is_table,    predicate) \
  X(R_IS_INSTANCE, "r.is_instance", "r>r",    PRIMITIVE,              is_instance, predicate) \
  X(R_IS_CONSTANT, "r.is_constant", "r>r",    PRIMITIVE,              is_constant, predicate) \
  /* bare; it must have length 1 */ \
  X(R_SCALAR,      "r.scalar",      "r>r",    PRIMITIVE,              scalar,      attributes) \
  /* bare, with these extents */ \
  X(R_RESHAPE,     "r.reshape",     "rr*>r",  PRIMITIVE,              reshape,     attributes) \
  /* x, dimension, handle */ \
  X(R_RELABEL,     "r.relabel",     "rrr>r",  PRIMITIVE,              relabel,     attributes) \
  /* with further attributes, which are not known */ \
  X(R_OBSCURE,     "r.obscure",     "r>r",    PRIMITIVE,              obscure,     attributes) \
  /* x, whose names are right only if the condition holds */ \
  X(R_NAMED_IF,    "r.named_if",    "rr>r",   PRIMITIVE,              obscure,     attributes) \
  /* the array x, which R gives a list of NULLs for dimnames unless the condition holds */ \
  X(R_LISTED,      "r.listed",      "rr>r",   PRIMITIVE,              listed,      attributes) \
  /* the handle of what this function of the package gives for a value */ \
  X(R_MADE_LABELS, "r.made_labels", "rr>r",   PRIMITIVE,              made_labels, made_labels) \
  /* t() of a matrix that is then held by rows, and of one that is to be; neither moves data */ \
  X(R_TO_ROWS,     "r.to_rows",     "r>r",    PRIMITIVE,              flip,        flip) \
  X(R_FROM_ROWS,   "r.from_rows",   "r>r",    PRIMITIVE,              flip,        flip) \
  /* x with the attributes of y */ \
  X(R_LIKE,        "r.like",        "rr>r",   PRIMITIVE,              like,        attributes)

// What a machine does. The last column is the OpenCL operator or library function.
#define SCALAR_OPS(X) \
  X(ADD,       "add",       "nn>n",  PURE | COMMUTES, "+") \
  X(SUB,       "sub",       "nn>n",  PURE,            "-") \
  X(MUL,       "mul",       "nn>n",  PURE | COMMUTES, "*") \
  X(DIV,       "div",       "dd>d",  PURE,            "/") \
  X(NEGATE,    "negate",    "d>d",   PURE,            "-") \
  X(MIN,       "min",       "nn>n",  PURE,            "min") /* NA beats NaN beats numbers */ \
  X(MAX,       "max",       "nn>n",  PURE,            "max") \
  X(QUOTIENT,  "quotient",  "nn>n",  PURE,            "quotient") /* floored; 0 by integer 0 */ \
  X(MOD,       "mod",       "nn>n",  PURE,            "mod") \
  X(MATH,      "math",      "dd*>d", PURE,            NULL) \
  X(ADD_ERROR, "add_error", "dd>d",  PURE,            "add_error") /* what a + b rounds away */ \
  X(SUB_APART, "sub_apart", "dd>d",  PURE,            "sub_apart") /* by a multiplier, if that helps */ \
  X(DIV_REST,  "div_rest",  "dd>d",  PURE,            "div_rest") /* a - (a / b) * b, exactly */ \
  X(OFFSET,    "offset",    "iii>i", PURE,            NULL) /* i + extent * j, for i < extent */ \
  X(ASSUME,    "assume",    "ii>i",  PURE,            NULL) /* a, guessed to be within -b and b - 1 */ \
  X(EQ,        "eq",        "nn>b",  PURE | COMMUTES, "==") \
  X(LT,        "lt",        "nn>b",  PURE,            "<") \
  X(LE,        "le",        "nn>b",  PURE,            "<=") \
  X(UNORDERED, "unordered", "dd>b",  PURE | COMMUTES, "unordered") /* either is NaN */ \
  X(IS_NA,     "is_na",     "d>b",   PURE,            "is_na") /* NA, and no other NaN */ \
  X(IS_WHOLE,  "is_whole",  "d>b",   PURE,            "is_whole") /* and fits an R integer */ \
  X(AND,       "and",       "bb>b",  PURE | COMMUTES, "&") \
  X(OR,        "or",        "bb>b",  PURE | COMMUTES, "|") \
  X(NOT,       "not",       "b>b",   PURE,            "!") \
  X(SELECT,    "select",    "bxx>x", PURE,            NULL) \
  X(RANDOM,    "random",    "iii>i", PURE,            "random") /* Philox: key, stream, counter */ \
  X(TO_UNIT,   "to_unit",   "i>d",   PURE,            "to_unit") /* random bits to (0, 1) */ \
  X(TO_REAL,   "to_real",   "i>d",   PURE,            "to_real") \
  X(TO_INDEX,  "to_index",  "d>i",   PURE,            "to_index") /* saturates; NaN gives NA */

#define MEMORY_OPS(X) \
  X(CHECK,      "check",      "bb>-",  EFFECT) /* traps unless the first holds, when the second does */ \
  X(WARN,       "warn",       "b>-",   HOST | EFFECT) /* if so, R's warning is due at the end */ \
  /* Arrays begin as values that never change... */ \
  X(ALLOCATE,   "allocate",   "i>?",   0) \
  X(RESIZE,     "resize",     "ai>a",  0) \
  X(LOAD,       "load",       "ai>e",  ACCESSES) \
  X(STORE,      "store",      "aie>a", ACCESSES) \
  /* see SortOperand; it needs twice the room */ \
  X(SORT,       "sort",       "aiiii>a", 0) \
  /* R computes it: the result and its length, then twice a matrix, its length and its rows */ \
  X(CALL,       "call",       "aiaiiaii>a", HOST | EFFECT) \
  /* draws for so many elements from this one, with three parameters */ \
  X(DRAWS,      "draws",      "aiiddd>a", HOST | EFFECT) \
  /* ...and end as buffers that do. */ \
  X(BUFFER,     "buffer",     ">?",    0) \
  X(RESERVE,    "reserve",    "ai>-",  EFFECT) /* room for this many, keeping what is there */ \
  X(READ,       "read",       "ai>e",  ACCESSES) \
  X(WRITE,      "write",      "aie>-", ACCESSES | EFFECT) \
  X(CALL_INTO,  "call_into",  "aiaiiaii>-", HOST | EFFECT) \
  X(DRAW_INTO,  "draw_into",  "aiiddd>-", HOST | EFFECT) \
  X(SORT_WITHIN, "sort_within", "aiiii>-", EFFECT) \
  X(ACCUMULATE, "accumulate", "aiei>-", ACCESSES | EFFECT) /* adds to an element; the last is a spare one */ \
  /* True if the array has become this input: lent, if R would change that in place. */ \
  X(BORROW,     "borrow",     "aa>b",  HOST | EFFECT) \
  X(MOVE,       "move",       "aai>-", EFFECT) /* to, from, length; copies, or swaps the two */ \
  X(DRAW,       "draw",       "ddd>d", HOST | EFFECT) /* the next from R's stream */ \
  /* R objects are taken apart on the way in and put together on the way out. */ \
  X(EVALUATE,   "evaluate",   "r>r",   HOST | EFFECT) /* as r.evaluate */ \
  X(RANDOM_KEY, "random_key", ">i",    HOST) /* taken from R's stream */ \
  X(HEADROOM,   "headroom",   ">i",    HOST) /* how many more frames R surely has room for */ \
  X(BY_DEVICE,  "by_device",  "ii>i",  HOST | PURE) /* the first on a CPU, the second on a GPU */ \
  X(PART,       "part",       "r>?",   HOST | PURE) \
  X(ELEMENT,    "element",    "ri>r",  HOST | PURE) /* of a list; the levels of a factor */ \
  X(CODES,      "codes",      "r>r",   HOST | PURE | VIEWS) /* of strings */ \
  X(LETTERS,    "letters",    "r>r",   HOST | PURE | VIEWS) /* their codes, of one string */ \
  X(REAL_PARTS, "real_parts", "r>r",   HOST | PURE | VIEWS) \
  X(IMAGINARY_PARTS, "imaginary_parts", "r>r", HOST | PURE | VIEWS) \
  X(PLUCK,      "pluck",      "ri>r",  HOST | PURE | VIEWS) /* this field of each record in a list */ \
  X(COLUMN,     "column",     "ri>r",  HOST | PURE | VIEWS) /* this Part of each element */ \
  X(CELLS,      "cells",      "r>r",   HOST | PURE | VIEWS) /* the data of them all, end to end */ \
  X(STARTS,     "starts",     "r>r",   HOST | PURE | VIEWS) /* of each element among those cells */ \
  X(ROUGH_CELLS, "rough_cells", "r>i", HOST | PURE) /* how many there are, judging by a sample */ \
  X(NEW_LABELS, "new_labels", "ai>i",  HOST) \
  X(FIND_LABEL, "find_label", "iir>i", HOST | PURE) /* its place among so many, from 1, or 0 */ \
  X(LABELS,     "labels",     "ii>r",  HOST | PURE) /* the strings at a handle, so many */ \
  X(MAKE_NAMES, "make_names", "rr>r",  HOST | PURE) /* by this function of the package */ \
  X(HANDLE,     "handle",     "r>i",   HOST | PURE) \
  X(BOX,        "box",        "_*>r",  HOST | BOXES) /* each Part, or a tag and an object */ \
  X(BOX_RANGE,  "box_range",  "ii>r",  HOST | BOXES) /* first, count: compact, as R's own are */ \
  X(BOX_LIST,   "box_list",   "ir*>r", HOST | BOXES) /* tag, name, value, name, ... */ \
  X(BOX_PAIR,   "box_pair",   "rr>r",  HOST | BOXES) /* gives complex numbers imaginary parts */ \
  X(BOX_EACH,   "box_each",   "ir*>r", HOST | BOXES) /* count, a column for each Part, the starts */ \
  X(BOX_ROWS,   "box_rows",   "irr>r", HOST | BOXES) /* count, tags, a record of lists */ \
  X(BOX_TABLES, "box_tables", "rrr>r", HOST | BOXES) /* records, and the rows and extras of each */ \
  X(BOX_WHOLE,  "box_whole",  "irii>r", HOST | BOXES) /* tag, contents, names or rows, extras */

// What can be drawn from R's stream, and how (runtime/stream.c), given the parameters a, b and c.
#define DISTRIBUTIONS(X) \
  X(UNIFORM,     "uniform",     unif_rand()) \
  X(NORMAL,      "normal",      norm_rand()) \
  X(EXPONENTIAL, "exponential", exp_rand()) \
  X(INDEX,       "index",       random_index(a)) \
  X(GAMMA,       "gamma",       Rf_rgamma(a, b)) \
  X(BETA,        "beta",        Rf_rbeta(a, b)) \
  X(CHISQ,       "chisq",       Rf_rchisq(a)) \
  X(NCHISQ,      "nchisq",      Rf_rnchisq(a, b)) \
  X(T,           "t",           Rf_rt(a)) \
  X(F,           "f",           Rf_rf(a, b)) \
  X(WEIBULL,     "weibull",     Rf_rweibull(a, b)) \
  X(LOGISTIC,    "logistic",    Rf_rlogis(a, b)) \
  X(CAUCHY,      "cauchy",      Rf_rcauchy(a, b)) \
  X(BINOMIAL,    "binomial",    Rf_rbinom(a, b)) \
  X(POISSON,     "poisson",     Rf_rpois(a)) \
  X(GEOMETRIC,   "geometric",   Rf_rgeom(a)) \
  X(NBINOM,      "nbinom",      Rf_rnbinom(a, b)) \
  X(NBINOM_MEAN, "nbinom_mean", Rf_rnbinom_mu(a, b)) \
  X(HYPER,       "hyper",       Rf_rhyper(a, b, c)) \
  X(WILCOX,      "wilcox",      are_few(a + b) ? Rf_rwilcox(a, b) : R_NaN) \
  X(SIGNRANK,    "signrank",    are_few(a) ? Rf_rsignrank(a) : R_NaN) \
  X(MULTINOMIAL, "multinomial", R_NaN) /* only for `draws`, whose array holds the probabilities */ \
  /* These draw nothing, but keep their turns among the draws. */ \
  X(SEED,        "seed",        fabs(a) <= INT_MAX ? call_with_number("set.seed", a) : R_NaN) \
  X(MARK,        "mark",        call_with_number("mark_seed", a)) \
  X(REWIND,      "rewind",      call_with_number("recall_seed", a)) \
  X(REJECTS,     "rejects",     rejects)

// clang-format on

#define ALL_OPS(X) CONTROL_OPS(X) R_OPS(X) SCALAR_OPS(X) MEMORY_OPS(X)

#define AS_OP(id, ...) OP_##id,
typedef enum { ALL_OPS(AS_OP) OP_COUNT } Op;
#undef AS_OP

// Of `sort` and `sort_within`. A record is SORT_WIDTH numbers, and only the numbers from SORT_FIRST
// up to SORT_END are put in their places.
typedef enum { SORT_ARRAY, SORT_LENGTH, SORT_WIDTH, SORT_FIRST, SORT_END } SortOperand;

#define AS_DISTRIBUTION(id, ...) DISTRIBUTION_##id,
typedef enum { DISTRIBUTIONS(AS_DISTRIBUTION) } Distribution;
#undef AS_DISTRIBUTION

typedef struct {
  const char *name, *signature;
  unsigned properties;
} OpInfo;

typedef struct {
  int arity, cost;
  bool warns;
} MathInfo;

extern const OpInfo op_info[OP_COUNT];
extern const MathInfo math_info[MATH_COUNT];
extern const char *const math_names[MATH_COUNT + 1], *const distribution_names[];

#endif
