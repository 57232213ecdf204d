// The intermediate form that every stage shares: SSA with structured loops and ifs.
//
// A function starts as R operations on R values and is lowered, in place, to machine operations.
// Every node yields at most one value. Constants belong to no block. Read operands with arg(),
// which follows replacements.
#ifndef GPUCOMPILE_IR_H
#define GPUCOMPILE_IR_H

#include "ir/map.h"
#include "ir/ops.h"
#include "ir/schedule.h"
#include "ir/type.h"

// How a value is held.
typedef enum {
  REP_NONE,
  REP_R,
  REP_BOOL,
  REP_INT,
  REP_REAL,
  REP_LOGICALS, // the arrays, laid out as R's are
  REP_INTS,
  REP_REALS
} Rep;

#define INT_NA ((int64_t)INT_MIN)
// The count of a loop that only its condition ends.
#define UNBOUNDED ((int64_t)1 << 62)

typedef enum {
  FLAG_LIKELY = 1 << 0,      // if: the first arm is the normal course, not a special case
  FLAG_EXACT = 1 << 1,       // r.subset, r.assign: [[ rather than [
  FLAG_OVERFLOW = 1 << 2,    // check: of an integer sum
  FLAG_SPECULATED = 1 << 3,  // access: see speculate()
  FLAG_WRITTEN = 1 << 4,     // loop, function: R would interpret what it holds
  FLAG_UNSUPPORTED = 1 << 5, // check: stands for code that cannot be compiled
  FLAG_MAY_WARN = 1 << 6,    // R operation: runs once, and the host knows the call to warn about
  FLAG_LONG = 1 << 7,        // part: of a vector that may be long
  FLAG_RARE = 1 << 8,        // if: its first arm seldom runs
  FLAG_HOISTED = 1 << 9,     // loop, if, invoke: R would repeat it throughout the next loop
  FLAG_APPLIES = 1 << 10,    // loop, draws: R would call a closure for each
  FLAG_TRIAL = 1 << 11,      // call, loop, invoke: made ahead of its turn, and dropped if unused
  FLAG_BLOCKS = 1 << 12,     // loop: goes over blocks of `count` iterations; carry: a block's room
  FLAG_DONE = 1 << 13,       // carry: the iterations in the blocks so far
  FLAG_REPLACED = 1 << 14,   // input: the region gives its variable a new value
  FLAG_OVERHEAD = 1 << 15,   // loop: makes a copy that R would not
  FLAG_SEARCH = 1 << 16,     // loop: R would stop at what it looks for
  FLAG_FILTERS = 1 << 17,    // if: assigns the elements that a mask selects
  FLAG_HARMLESS = 1 << 18,   // if: has one arm, which may run whatever the condition
  FLAG_RECURSIVE = 1 << 19,  // loop: runs a recursion
  FLAG_MODEL = 1 << 20,      // r.assume, check: R would build a model frame for each time
  FLAG_ARGUMENT = 1 << 21    // box: makes a copy for a call into R, which lasts until it runs again
} Flag;

// What compiled code takes for granted until a check shows otherwise. It is then compiled again
// without that guess at that site. A check that guards no guess hands the region back to R.
typedef enum {
  GUESS_NONE,
  GUESS_SAME_LENGTH, // nothing is recycled
  GUESS_POSITIVE,    // a subscript has the sign that it appears to have, and is not 0 or NA
  GUESS_WITHIN,      // a subscript is not past the end
  GUESS_DIRECTION,   // a:b counts the way it appears to
  GUESS_WHOLE,       // a double that is used as an index is a whole number
  GUESS_WHOLE_START, // a:b is an integer vector
  GUESS_NOT_NA,      // integer arithmetic meets no NA
  GUESS_FINITE,      // a sum is not infinite or NaN
  GUESS_COUNTING,    // an integer accumulator only grows
  GUESS_DISJOINT,    // iterations write to separate stretches of a vector
  GUESS_USUAL,       // what the vocabulary expects, or that the first operand has the names
  GUESS_NO_WARNING,  // vector arithmetic neither overflows nor makes a NaN
  GUESS_EVEN,        // the vectors that are put in a series have one length
  GUESS_FITS_FLOAT,  // single precision holds each whole number
  GUESS_FORGETS,     // a recurrence forgets its start everywhere, if it does at first
  GUESS_APART,       // no comparison hangs on the last digits of a sum
  GUESS_ENTERED,     // a loop runs at least once
  GUESS_FEW_DRAWS,   // the draws of many iterations fit in a block
  GUESS_SMALL,       // integers that are added are far from overflowing
  GUESS_UNCALLED,    // a call into R under an `if` is not reached
  GUESS_CALLED,      // any other is
  GUESS_RESULT,      // what it gives has the type that has been learnt
  GUESS_COUNT
} Guess;

// How the carries of iterations that ran apart are put together. A sum may have a partner that
// holds its rounding error. A last value and a running best have one that holds the iteration that
// assigned them.
typedef enum {
  COMBINE_NONE,
  COMBINE_SUM,
  COMBINE_PRODUCT,
  COMBINE_MIN,
  COMBINE_MAX,
  COMBINE_LAST,
  COMBINE_PARTNER,
  COMBINE_FIRST_MIN, // a running best, named for which of several equal ones it keeps
  COMBINE_LAST_MIN,
  COMBINE_FIRST_MAX,
  COMBINE_LAST_MAX,
  COMBINE_PAYLOAD // goes with the running best that is the nearest such carry before it
} Combine;

// The machine values that make up an R vector. A label part is a handle: the position of the
// first name in a table of strings that the host keeps, or 0. Names are the first dimension's
// labels. PART_EXTRAS is a handle to the remaining attributes, negative once they are lost track
// of.
typedef enum {
  PART_DATA,
  PART_LENGTH,
  PART_TAG,
  PART_RANK,
  PART_EXTENT,
  PART_LABELS = PART_EXTENT + MAX_RANK,
  PART_EXTRAS = PART_LABELS + MAX_RANK,
  PART_COUNT
} Part;

// What an output tells the host: a variable's new value, or how and with what the function returns.
typedef enum {
  OUTPUT_VARIABLE,
  OUTPUT_ENCLOSING,
  OUTPUT_RESULT,
  OUTPUT_VISIBLE,
  OUTPUT_RETURNS
} Output;

// What the rest of the region wants of an R value.
typedef enum {
  NEED_VALUE = 1 << 0,
  NEED_TYPE = 1 << 1,
  NEED_LABELS = 1 << 2,
  NEED_EXTRAS = 1 << 3,
  NEED_DIMNAMES = 1 << 4, // whether an array without labels has a list of NULLs for them
  NEED_ALL = 31
} Need;

// How a value differs between the lanes of a vector: not at all, by 1 from each to the next, or so.
typedef enum { UNIFORM, CONSECUTIVE, VARYING } Variance;

typedef struct {
  int64_t low, high;
} Range;

typedef union {
  int64_t integer; // and bool
  double real;
} Scalar;

typedef struct Node Node;
typedef LIST_OF(Node *) Nodes;

typedef struct {
  Node *owner; // NULL for the function's body
  Node *first, *last;
} Block;

struct Node {
  Op op;
  Rep rep;
  int id;
  Nodes args;
  Nodes tokens;     // of an access: see ir/tokens.h
  Block *blocks[2]; // an if's arms; the body of a loop, a probe, a function or a recursion
  Block *parent;
  Node *prev, *next;
  Node *replacement;

  unsigned flags;
  Schedule schedule; // of a loop
  int which;         // the Math, Guess, Combine, Part or Output; an input's position
  Scalar value;      // of a machine constant
  const char *text;  // a trap's cause, why a loop is serial, an output's variable
  const char *name;  // the user's name for the value
  int origin;        // the statement it comes from
  int site;          // the R operation it comes from, which guesses are about

  Type *type;              // of an R value
  unsigned need;           // of an R value
  unsigned dispatched;     // of an R operation: the classes whose methods it is the work of
  struct Parts *parts;     // what an R value was lowered to
  Range range;             // of an integer
  Variance variance;       // in a loop that has lanes
  struct Summary *summary; // of a function

  // Scratch space, which whoever sets it may rely on until its pass ends.
  Nodes users;
  Node *copy;
  struct Premises *premises;
  int position, mark;
};

typedef struct {
  int site; // or ANY_SITE
  Guess guess;
  const Type *result; // for GUESS_RESULT: one that takes all that the call has given
} WrongGuess;
typedef LIST_OF(WrongGuess) WrongGuesses;
enum { ANY_SITE = -1 };

// See ir/sizes.h.
enum { MOST_FIXED_SIZES = 12 };
typedef struct {
  int count;
  struct {
    uint64_t key;
    int value;
  } at[MOST_FIXED_SIZES];
} FixedSizes;

// A region is refused once reading, lowering or inlining would make so many.
enum { MAX_NODES = 100000 };
enum { MAX_HEADROOM = 5000 };
#define TOO_LARGE "the statement is too large, with all that it calls"

typedef struct {
  Arena *arena;
  Block body;
  int node_count;
  int last_mark;
  bool has_fresh_users;         // see refresh_users()
  Map constants;                // by a hash of the value; those that share one are linked by `next`
  LIST_OF(const char *) labels; // those written in the code; the handle of the first is 1
  WrongGuesses wrong_guesses;
  FixedSizes fixed_sizes;
  bool has_long_vectors, awaits_promise, always_offloads;
  bool has_small_blocks;       // see block_size()
  LIST_OF(const char *) cases; // see note_case()
} Func;

// Null-terminated. The flags have a word for each bit.
extern const char *const rep_names[], *const flag_names[];
// The words for a node's `which`, or NULL if it is a plain number.
const char *const *which_names(Op op);

Func *func_new(Arena *arena);
bool trusts(const Func *fn, int site, Guess guess);
// Of a call into R, or NULL if it has not been made yet.
const Type *learnt_result(const Func *fn, int site);
// The size of a strip, tile, band or chunk. Tests ask for the small one, so that short inputs reach
// a second block.
static inline int64_t block_size(const Func *fn, int64_t usual, int64_t small) {
  return fn->has_small_blocks ? small : usual;
}
// A value that no node's `mark` has yet.
int new_mark(Func *fn);

// A node in no block, with the blocks that its op calls for.
Node *node_new(Func *fn, Op op, Rep rep);
void add_arg(Func *fn, Node *node, Node *operand);
// The signature's letter for an operand, or 0 if there is no such operand.
char operand_letter(Op op, int position);
// What the signature implies for the result, or REP_NONE if it implies nothing.
Rep implied_rep(const Node *node);

// Puts a node, taken from wherever it is, in front of `before`, or last if that is NULL.
void place(Node *node, Block *block, Node *before);
void remove_node(Node *node);
// Removes the node and redirects its uses.
void replace(Node *node, Node *by);

static inline int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }
static inline int64_t most(int64_t a, int64_t b) { return a > b ? a : b; }

static inline Node *resolve(Node *node) {
  while (node->replacement) node = node->replacement;
  return node;
}
static inline Node *arg(const Node *node, int i) { return resolve(node->args.at[i]); }
static inline bool has(const Node *node, OpProperty p) { return op_info[node->op].properties & p; }
static inline bool is_host_step(const Node *node) { return has(node, HOST) && has(node, EFFECT); }
static inline bool is_array(Rep rep) { return rep >= REP_LOGICALS; }
static inline Rep element_rep(Rep array) { return array == REP_REALS ? REP_REAL : REP_INT; }
static inline bool is_const(const Node *node) { return node->op == OP_CONST; }
// Unlike other values with such a type, these keep it however much types widen.
static inline bool is_known_string(const Node *node) {
  return (is_const(node) || node->op == OP_INPUT) && node->type && node->type->text;
}
static inline bool is_r_op(Op op) { return op_info[op].properties & R_LEVEL; }
static inline bool is_scalar_op(Op op) { return op_info[op].properties & SCALAR; }
// A value that comes from one path or another.
static inline bool is_join(const Node *node) {
  return node->op == OP_PHI || node->op == OP_CARRY || node->op == OP_EXIT ||
         node->op == OP_FORMAL || node->op == OP_RESULT;
}
static inline Node *owner_of(const Node *node) { return node->parent ? node->parent->owner : NULL; }
static inline Node *partner_of(const Node *carry) {
  return carry->args.count > 2 ? arg(carry, 2) : NULL;
}

static inline bool seeks_least(Combine c) {
  return c == COMBINE_FIRST_MIN || c == COMBINE_LAST_MIN;
}
static inline bool keeps_first(Combine c) {
  return c == COMBINE_FIRST_MIN || c == COMBINE_FIRST_MAX;
}
static inline bool is_running_best(Combine c) {
  return c >= COMBINE_FIRST_MIN && c <= COMBINE_LAST_MAX;
}
static inline bool is_payload(const Node *node) {
  return node && node->op == OP_CARRY && node->which == COMBINE_PAYLOAD;
}

static inline bool is_independent(const Node *node) { return node->schedule.is_independent; }
static inline bool is_kernel(const Node *node) { return node->schedule.runner >= RUNS_SERIAL; }
static inline bool is_grid(const Node *node) { return node->schedule.runner == RUNS_GRID; }
static inline bool may_be_stepped(const Node *node) {
  return node->schedule.runner == RUNS_STEPPED || node->schedule.runner == RUNS_EITHER;
}
static inline bool has_lanes(const Node *node) { return node->schedule.rounds >= ROUNDS_LANES; }

bool is_int(const Node *node, int64_t value);
bool is_bool(const Node *node, bool value);
// True if the loop runs exactly `count` times.
bool is_counted(const Node *loop);
static inline bool can_end_early(const Node *loop) { return !is_bool(arg(loop, 1), true); }
// A loop's body starts with its index, which its carries follow.
static inline bool is_whole_sort(const Node *sort) {
  return is_int(arg(sort, SORT_FIRST), 0) && arg(sort, SORT_END) == arg(sort, SORT_LENGTH);
}
static inline Node *index_of(const Node *loop) { return loop->blocks[0]->first; }
static inline bool has_carries(const Node *loop) {
  return index_of(loop)->next && index_of(loop)->next->op == OP_CARRY;
}
// The first node after a loop or an if that is not one of its results.
Node *after_results(const Node *owner);
// NULL if nothing uses the carry after its loop.
Node *exit_of(const Node *carry);

bool is_within(const Node *node, const Node *owner);
// False once the node has been removed, or anything around it.
bool is_in_function(const Func *fn, const Node *node);
// Outer ones first, and none of those in functions.
Nodes list_loops(Func *fn);
bool block_encloses(const Block *outer, const Block *inner);
// True if the blocks lie in opposite arms of one if.
bool are_exclusive(const Block *a, const Block *b);
Node *enclosing_loop(const Node *node);
// The node after this one in program order, at any depth below `root` (NULL for the function).
Node *following(const Node *node, const Node *root);
Node *first_within(const Node *root);
// Whether a value is from outside the loop, or a little arithmetic on such values.
bool is_invariant(const Node *value, const Node *loop);
bool contains_op(const Node *root, Op op);
// Whether an array is the data of a replaced input, or of a field of one.
bool is_replaced(const Node *array);
// Whether it is the result of a call into R, or is taken from one.
bool comes_of_call(const Node *node);
// Whether a launch might pay for a loop.
bool can_be_long(const Node *loop);
// Such a loop must stay whole and in its place, and the host runs it.
bool has_host_step(const Node *loop);
bool writes_to(const Node *loop, const Node *buffer);
// Whether each iteration fills the part of a buffer that it then accumulates into.
bool starts_own_copy(const Node *loop, const Node *copies);
// In any way, a change of size included. Needs `users`.
bool is_changed_in(const Node *loop, const Node *buffer);
// The node that stands directly in `owner` and is this one or holds it.
Node *statement_of(const Node *node, const Node *owner);
// For an op that holds no block and has no value.
void remove_within(const Node *root, Op op);
// Marks a value and all that one iteration of the loop computes it from.
void mark_slice(Node *value, const Node *loop, int mark);
// The last node of a loop or an if, at any depth, or the node itself if it holds none.
const Node *last_within(const Node *node);
// A rough count of the additions that one evaluation costs.
int node_cost(const Node *node);

// The first two allow the current node to be removed or moved.
// NOLINTBEGIN(bugprone-macro-parentheses): they declare their argument
#define EACH_NODE(node, block)                                                                     \
  for (Node *node = (block)->first, *node##_next; (node) && (node##_next = (node)->next, true);    \
       (node) = node##_next)
#define EACH_NODE_BACKWARD(node, block)                                                            \
  for (Node *node = (block)->last, *node##_prev; (node) && (node##_prev = (node)->prev, true);     \
       (node) = node##_prev)
#define EACH_NODE_WITHIN(node, root)                                                               \
  for (Node *node = first_within(root); node; (node) = following(node, root))
#define EACH_NODE_OF(node, fn)                                                                     \
  for (Node *node = (fn)->body.first; node; (node) = following(node, NULL))
#define EACH_CARRY(carry, loop)                                                                    \
  for (Node *carry = index_of(loop)->next; (carry) && (carry)->op == OP_CARRY;                     \
       (carry) = (carry)->next)
#define EACH_RESULT(result, owner)                                                                 \
  for (Node *result = (owner)->next;                                                               \
       (result) &&                                                                                 \
       ((result)->op == OP_PHI || (result)->op == OP_EXIT || (result)->op == OP_RESULT);           \
       (result) = (result)->next)
// NOLINTEND(bugprone-macro-parentheses)

// Sets every node's `users` and `position`.
void find_users(Func *fn);
// The same, unless no rewrite has reported a change since. For one that has yet to make its own.
void refresh_users(Func *fn);
// Sets `users` just for the nodes within a loop, and only with it and those that are within it too.
void find_users_within(Func *fn, const Node *loop);

#endif
