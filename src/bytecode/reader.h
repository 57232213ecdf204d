// The bytecode reader's own state, shared by its files.
//
// The reader runs R's stack machine abstractly. Data become IR nodes. Functions, promises and
// `...` exist only while reading, since a call is inlined unless it is on data alone (templates.c).
// It knows no types but its inputs'.
//
// Its clock ticks at each assignment, promise, loop and draw. A field that ends in `_at` is a time.
#ifndef GPUCOMPILE_READER_H
#define GPUCOMPILE_READER_H

#include "bytecode/callback.h"
#include "bytecode/read.h"
#include "ir/build.h"

typedef struct Reader Reader;
typedef struct Scope Scope;
typedef struct Function Function;
typedef struct Promise Promise;
typedef struct Call Call;
typedef struct Journal Journal;
typedef struct Template Template;
typedef struct Parameter Parameter;
typedef struct Formal Formal;
typedef struct Dispatching Dispatching;

typedef enum { VALUE_MISSING, VALUE_DATA, VALUE_FUNCTION, VALUE_PROMISE, VALUE_CALL } ValueKind;

typedef struct {
  ValueKind kind;
  union {
    Node *node;
    const Function *function;
    Promise *promise;
    Call *call; // under construction, or the contents of `...`
  };
  int pushed_at, drew_at; // on the stack: the reader's clock, and its last draw, when it got there
} Value;
typedef LIST_OF(Value) Values;

typedef struct {
  SEXP tag; // NULL if it has none
  Value value;
} Argument;

struct Call {
  SEXP code; // as the user wrote it, or NULL
  const Function *function;
  LIST_OF(Argument) arguments;
  const Dispatching *dispatching; // how its function was found, if that is an S3 method
  bool is_unused;                 // its value is thrown away
  bool is_over;                   // so nothing can use its promises any more
};

typedef Value Intrinsic(Reader *r, const Call *call);

struct Function {
  const char *name;
  Intrinsic *intrinsic; // if the reader itself implements it
  Op op;                // of a primitive
  Math math;
  const Node *model; // the operation that a method stands in for, if this is that operation
  const Call *bound; // the call that it completes, if it does
  const Code *code;  // of a closure
  SEXP formals;
  SEXP dispatched; // of an S3 generic: the formal that it dispatches on
  SEXP order;      // of a definition in the vocabulary: the formals that it evaluates on entry
  Scope *scope;
  bool is_eager;   // its arguments are evaluated before the call
  bool is_builtin; // of R's, which are all eager
  bool is_shared;  // a definition in the vocabulary that asks not to be inlined
};

typedef struct {
  SEXP symbol; // NULL for an activation's own state
  Value value;
  Value choices;  // its default, for match.arg()
  int position;   // among the reader's variables
  int changed_at; // or 0
  bool is_users;  // rather than the vocabulary's
  bool was_missing, is_assigned, is_superassigned;
  bool held_function;      // on some path
  Promise *timed;          // what it stands for while it is unset, or NULL
  Promise *cell_of;        // the timed promise whose value it holds, or NULL
  bool was_skipped;        // by a search for a function, since it held data
  Node *entry;             // in the frame or beyond: the input that it holds until it is assigned
  const Journal *noted_in; // the innermost that has its old value
} Variable;
typedef LIST_OF(Variable *) Variables;

typedef struct {
  Variable *variable;
  const Journal *noted_before;
  Value before, after; // the second is for whoever opened the journal
} Change;

// The changes to the reader's first so many variables, since the journal was opened.
struct Journal {
  Journal *outer;
  int variable_count;
  LIST_OF(Change) changes;
};

// The variables of an inlined call. A scope with no parent stands for one of R's environments.
struct Scope {
  Scope *parent, *caller;
  Variables variables;
  SEXP code; // of the function
  const Call *call;
  int from; // as in Lookup
  bool is_vocabulary;
  bool looks_unshareable; // its code, or what that calls, draws or has a subscript of the user's
};

struct Promise {
  const Code *code;
  SEXP dot;             // instead of code: which of R's own `..1`, `..2` and so on it is
  Parameter *parameter; // or this: an argument of a template
  Formal *formal;       // or of a recursion
  Scope *scope;
  int origin, made_at;
  Value value;
  Block *block; // where it was last evaluated, or NULL
  int forced_at;
  Variable *cell;        // of a timed promise (draws.c): its value, or unset
  Block *made_in;        // likewise
  bool was_repeated;     // it has been read twice along one path
  bool is_for_recursion; // and is evaluated early for that, which sees to it that R would
  const Call *call;      // that it is an argument of
};

// A variable that `<<-` assigns: in the function with this code, or if NULL, in the frame or
// beyond.
typedef struct {
  SEXP symbol, code;
} SharedVariable;
typedef LIST_OF(SharedVariable) SharedVariables;

// An argument that is to be timed: its code, and the name of the function that it is given to.
typedef struct {
  SEXP expression;
  const char *callee;
} TimedArgument;
typedef LIST_OF(TimedArgument) TimedArguments;

// How the current statement is being left.
typedef enum { FLOW_RUN, FLOW_NEXT, FLOW_BREAK, FLOW_RETURN } Flow;

// One run of a function's body or a promise.
typedef struct Activation {
  struct Activation *outer;
  const Function *function; // or NULL
  int depth, nodes_before;
  Variable flow, result, visible;
  bool may_be_invisible;
  int next_label; // where `next` jumps to in the innermost loop, or 0
  bool is_unused; // its result is thrown away
} Activation;

typedef struct OpenLoop {
  struct OpenLoop *outer;
  Node *node;
  Builder outside;
  int opened_at, variable_count, outer_next_label;
  Node **carries; // by variable; NULL for those that the loop cannot assign
} OpenLoop;

// Set while code is read at another time than R would run it (see promises.c).
typedef struct Displacement {
  struct Displacement *outer;
  int variable_count; // it may not assign the reader's first so many variables,
  int since;          // nor read one of them that has changed since this time
  Promise *proviso;   // if set, it may do both, but an effect first makes this check (.provided())
  bool is_repeat;     // the same code may already have run
  Promise *early;     // the promise, if R may evaluate it later than this
} Displacement;

// A variable that must keep its value for as long as the promise can be used.
typedef struct {
  const Variable *variable;
  const Promise *promise;
} Pin;

// A call of `~`, and where its variables are. Without a scope it stands for none.
typedef struct {
  SEXP code;
  Scope *scope;
} Formula;

// A place in a range of code, with the stack that the range has built so far.
typedef struct {
  const Code *code;
  int pc, end;
  Values stack;
  const Instruction *instruction;
} Cursor;

struct Reader {
  Arena *arena;
  Arena *scratch; // keeps the user's data alive, but only while reading
  const Source *source;
  Reading reading;
  Builder b;
  LIST_OF(Found) found;                           // by lookup
  Nodes inputs;                                   // by lookup; NULL until wanted
  Map helpers;                                    // by lookup: the Function that it found
  Map homes;                                      // by environment: the Scope that stands for it
  Map origins;                                    // by marker: its last place among the origins
  Node *nothing, *truth, *flows[FLOW_RETURN + 1]; // the commonest constants
  Map tallies, templates;                         // by Callee
  Map deferred;                                   // by holder: its Code
  Map objects;                                    // by record: the call that gave it members
  Map bulks;                                      // by a function's code
  Template *template;                             // the innermost that is being read
  Journal *journal;
  Variables variables;
  SharedVariables *superassigned;
  TimedArguments *timed;
  Scope *scope, *frame, *enclosure;
  Scope *outer; // the variables beyond the frame that `<<-` assigns
  Activation *activation;
  OpenLoop *loop;
  Displacement *displacement;
  LIST_OF(Pin) pins;
  Node *visible; // whether the last value was
  int statement; // of the region
  int clock;
  int depth;           // of ranges within ranges
  int size;            // of the code so far: the vocabulary's instructions, and 16 for each other
  int oldest_assigned; // the least position of a variable that has been
  int effects;         // draws from R's stream, and promises of R's that are to be forced
  int doubts;          // how many arguments are being evaluated that R might leave alone
  int handlers;        // how many tryCatch() and the like are around this point
  bool is_muffled;     // the innermost of them is suppressWarnings()
  int timed_at;        // when a timed promise was last read
  int drew_at;         // when R's stream was last drawn on
  bool has_assigned;   // the statement has, so far, changed a variable of R's
  bool is_dead;        // nothing after this point runs
  bool is_in_for;      // the statement is a `for` loop
  Forcing may_force;   // what the code so far allows; it only narrows
};

static inline Value data(Node *node) { return (Value){VALUE_DATA, .node = node}; }
static inline Value function_value(const Function *function) {
  return (Value){VALUE_FUNCTION, .function = function};
}

// A name that R/idioms.R has put in the user's code.
static inline bool is_made_up(SEXP symbol) {
  const char *name = symbol_text(symbol);
  return name[0] == '*' && name[1];
}

// constants.c
void make_common_constants(Reader *r);
// What a path gives that does not run on.
static inline Value no_value(const Reader *r) { return data(r->nothing); }
Node *r_kind(Reader *r, Kind kind);
Node *r_logical(Reader *r, bool value);
Node *r_integer(Reader *r, int value);
Node *r_string(Reader *r, const char *text);
Value read_constant(Reader *r, SEXP constant);
// Nothing after this runs, on this path.
Value end_path(Reader *r);
// Ends this path, as something that compiled code cannot do.
Value refuse(Reader *r, const char *reason);
#define REFUSE(r, ...) refuse(r, arena_format((r)->arena, __VA_ARGS__))
Node *as_data(Reader *r, Value value);
// The operation, or a constant in its place if its operands decide it.
Node *settled(Reader *r, Node *node);

// instructions.c
Value read_range(Reader *r, const Code *code, int from, int to);
void push(Reader *r, Cursor *c, Value value);
Value pop(Cursor *c);
// `second` is the value to assign, or for a subset the default of `drop`.
Value subscripted(Reader *r, Op op, Value x, const Call *call, Node *second, int flags);

// read.c
// Notes the user's call for an operation that runs just once, so that the host can warn for it.
Node *blame(Reader *r, Node *node, SEXP call);
void set_origin(Reader *r, SEXP marker);

// deferred.c
// The code of a statement whose value is not used, which is compiled as `{ statement; NULL }`.
Value read_unused(Reader *r, const Code *code);
Value read_deferred(Reader *r, SEXP deferral);

// journal.c
void open_journal(Reader *r);
// For any variable that may be older than the innermost journal.
void set_value(Reader *r, Variable *variable, Value value);
// Puts the variables back as they were.
void close_journal(Reader *r);

// control.c
// An if whose arms are being read: begin_if(), the first arm, begin_else(), the second, end_if().
typedef struct {
  Node *branch;
  Builder outside;
  Value first_value;
  bool first_is_dead, first_runs_on;
} Fork;

Fork begin_if(Reader *r, Node *condition, unsigned flags);
void begin_else(Reader *r, Fork *fork, Value first_value);
Value end_if(Reader *r, Fork *fork, Value second_value);
// The same for arms that are calls, whose visibility is joined too.
typedef struct {
  Fork fork;
  Variable *visible;
} CallFork;

CallFork begin_first_call(Reader *r, Node *condition);
void begin_second_call(Reader *r, CallFork *calls, Value first_value);
Value end_calls(Reader *r, CallFork *calls, Value second_value);
bool is_same(Value a, Value b);
// What is known of the flow here. To leave is to have met `next`, `break` or `return`.
bool may_flow(Reader *r, Flow flow);
bool may_leave(Reader *r);
bool has_left(Reader *r);
void set_flow(Reader *r, Flow flow);
Node *flow_is(Reader *r, Flow flow);
// Opens an if around what runs only when nothing has left.
Fork begin_unless_left(Reader *r);
Value end_unless_left(Reader *r, Fork *fork, Value value);
void read_if(Reader *r, Cursor *c);
void read_short_circuit(Reader *r, Cursor *c, Op op);
// Whether the value that is on the stack at `pc` is thrown away.
bool is_unused(const Reader *r, const Code *code, int pc);
// Where an arm ends, given where the next begins. May set `after`, the end of the whole.
int arm_end(const Cursor *c, int next_arm, int *after);

// switch.c
void read_switch(Reader *r, Cursor *c);

// loops.c
void read_for(Reader *r, Cursor *c);
void read_while(Reader *r, Cursor *c, int closing_jump);

// variables.c
Variable *new_variable(Reader *r, Scope *scope, SEXP symbol, Value value);
Variable *own_variable(const Scope *scope, SEXP symbol);
Value get_variable(Reader *r, Scope *scope, SEXP symbol);
Value get_enclosing(Reader *r, SEXP symbol);
void set_variable(Reader *r, SEXP symbol, Value value);
void set_enclosing(Reader *r, SEXP symbol, Value value);
// Assigns a variable that already exists in the environment for which `root` stands.
void set_outer(Reader *r, const Scope *root, SEXP symbol, Value value);
Value get_function(Reader *r, Scope *scope, SEXP symbol);
Scope *root_of(Scope *scope);
const Call *get_dots(Reader *r);

// inputs.c
// An input that has no value, until a lookup is tied to it.
Node *new_entry(Reader *r);
// Gives the place of the lookup, which is made only the first time.
int resolve_name(Reader *r, Lookup lookup);
Value found_function(Reader *r, int at);
// The variable of `outer` that this name means from this root, or NULL.
Variable *outer_variable(Reader *r, const Scope *root, SEXP symbol);
// Ties the variable's entry to what R's frame holds, for the paths that do not assign it.
void bind_entry(Reader *r, Variable *variable);
Value get_input(Reader *r, const Scope *root, SEXP symbol, LookupMode mode);
Value get_export(Reader *r, SEXP package, SEXP symbol);
Formula get_input_formula(Reader *r, const Scope *root, SEXP symbol);
// Refuses an argument of the frame that is missing, here or in the caller that passed it on.
void require_argument(Reader *r, SEXP symbol);
const Call *get_input_dots(Reader *r, Scope *root);
// The value, which traps on a path where the variable has none.
Node *checked_variable(Reader *r, Node *value, SEXP symbol);
void check_syntax(Reader *r, const Scope *scope, SEXP definition);

// fields.c
Value get_field(Reader *r, Node *object, SEXP name);
// `list[[key]]`. Missing unless that is looked up, rather than left to an operation.
Value get_element(Reader *r, Value list, Value key);
// Gives the object as it then is.
Node *set_field(Reader *r, Node *object, SEXP name, Node *value);

// generics.c
Intrinsic call_generic, next_method;
// The generic of R's that a definition in the vocabulary stands for, if this call of it leads to a
// method of the user's. Otherwise NULL.
const Function *generic_behind(Reader *r, const Call *call);
// For a primitive, which is the call's function if no method is found. It `is_indirect` if one of
// R's functions calls it.
Value dispatch_on(Reader *r, const Call *call, Value object, bool is_indirect);
// The lookup that found the value, or -1.
int lookup_of(const Reader *r, Value value);
// Has guards check that what this lookup finds has the same classes again.
void pin_classes(Reader *r, int at);

// primitives.c
// These three are missing unless the object is an input for which R would dispatch.
Value subset_object(Reader *r, Value object, const Call *subscripts, bool is_exact);
Value field_of_object(Reader *r, Node *object, SEXP name);
// For a call of length(), unclass(), attr() or their like.
Value ask_object(Reader *r, const Call *call);
Intrinsic get_slot, get_attribute;

// s4.c
Intrinsic call_s4_generic;

// lists.c
// Call once all is read.
void loosen_lists(Reader *r);

// promises.c
Value new_promise(Reader *r, const Code *code, const Call *call);
// Gives anything but a promise back as it is.
Value force(Reader *r, Value value);
// For a variable that is about to be joined or carried, though R would not force it yet.
Value force_early(Reader *r, Value value);
bool can_still_be_used(const Promise *promise);
// The variable that a promise consists of, or NULL.
SEXP promised_symbol(const Promise *promise);
// Call before reading a variable. This and the next refuse when they give false.
bool may_read(Reader *r, const Variable *variable);
// Call before an effect: assigning this variable, or with NULL, forcing one of R's promises.
bool may_affect(Reader *r, const Variable *variable);

// draws.c
// Whether this is read only to find the shape of what a loop will compute.
bool is_probing(const Reader *r);
static inline bool is_in_loop(const Reader *r) { return r->loop || is_probing(r); }
Intrinsic draw_uniform, draw_from_stream, is_timed;
// Call for each new promise.
void time_if_noted(Reader *r, Promise *promise);
// Call after reading a promise that is not timed. The times are from before that.
void check_draws_of(Reader *r, const Promise *promise, bool is_moved, int drew_at, int timed_at);
Value force_timed(Reader *r, Promise *promise);
// For a formal that holds its timed promise on some paths, and so is unset on those.
Value get_timed(Reader *r, const Variable *formal);
// Whether a loop that opens here may give the variable a value, by forcing a promise.
bool is_live_cell(const Reader *r, const Variable *variable);

// order.c
// Call once the formals of a definition in the vocabulary are bound.
void evaluate_on_entry(Reader *r, const Scope *scope);
// Call before reading the subscripts of `x`, with the R call that has them.
void evaluate_column_first(Reader *r, Value x, SEXP call);
bool has_assigned_since(const Reader *r, int time);
// Call before subscripting `x`, which is the value from the stack.
void check_subscript_order(Reader *r, Value x, const Call *subscripts);

// calls.c
void open_activation(Reader *r, Activation *activation);
// `call` is NULL for a promise.
Value activate(Reader *r, const Code *code, Scope *scope, const Call *call);
Value new_closure(Reader *r, const char *name, const Code *code, SEXP formals, Scope *scope);
Value call_function(Reader *r, const Call *call);
// Of a closure. `made` is given its scope, or NULL.
Value inline_call(Reader *r, const Call *call, const Scope **made);

// limits.c
// These two refuse when they say so.
bool is_within_limits(Reader *r);
bool refuse_if_culprit(Reader *r, const Function *function);
// After each call of a function of the user's.
void count_bulk(Reader *r, const Function *function, int nodes);

// pure.c
// NULL unless R's function of this name is pure.
const Function *pure_function(SEXP name, Arena *arena);
// Of a definition in the vocabulary.
Value inline_or_leave_to_r(Reader *r, const Call *call);
// The nodes from now on are for this call of a pure function, or NULL. Gives the one before.
SEXP attribute_nodes(Reader *r, SEXP call);
Node *build_field(Reader *r, Node *record, const char *name);

// sharing.c
Value inline_or_share(Reader *r, const Call *call);
Value give_up_sharing(Reader *r, Callee *callee);

// templates.c
// `arguments` are as match_call() gives them.
Value invoke(Reader *r, const Function *function, const Call *arguments, Callee *callee);
// `is_evaluated` is false if R would only ask about it, or might evaluate it later.
Value use_parameter(Reader *r, Parameter *parameter, bool is_evaluated);
void note_read(Reader *r, const Variable *variable);

// recursion.c
// Of a function of the user's: it is under way here, or has been found to call itself.
bool is_recursive(const Reader *r, const Function *function);
Value call_recursive(Reader *r, const Call *call);
// As use_parameter().
Value use_formal(Reader *r, Formal *formal, bool is_evaluated);
Intrinsic recall;

// matching.c
// Gives the scope's variables, which are the formals, their values. False if they do not match.
bool bind_arguments(Reader *r, const Call *call, const Scope *scope);
// The arguments in the order of a closure's formals, and tagged with them. What goes to `...` is
// one that has no tag. NULL if they do not match.
const Call *match_call(Reader *r, const Call *call);

// arguments.c
void add_argument(Reader *r, Call *call, SEXP tag, Value value);
// NULL for "".
SEXP tag_for(const char *name);
// Missing if there are not so many.
Value argument(const Call *call, int i);
// The variable that the argument consists of, or NULL.
SEXP argument_symbol(const Call *call, int i);
Intrinsic bind_default, ask_missing, match_choice, titles, columns;

// functionals.c
Value call_with(Reader *r, const Function *function, Value value);
Intrinsic as_function, fold_arguments, map_arguments, map_fields, is_builtin, is_written_out,
    with_arguments, split_arguments;

// with.c
Intrinsic with_variables;

// objects.c
Intrinsic make_object, has_member;
// Whether `x[[subscripts]]` is a member of an object.
bool names_member(const Reader *r, Value x, const Call *subscripts);
// `record$name`
Value get_member(Reader *r, Node *record, const char *name);

// formulas.c
Intrinsic model_frame, evaluate_again, written_name, is_direct, slow_in_r;
// The same call of the vocabulary's `.formula_<name>`, if there is one and it starts with a
// formula.
const Call *dispatch_on_formula(Reader *r, const Call *call);

// resamples.c
// Whether it is `x[i]` or `x[i, ]`.
bool takes_rows(const Node *node);
Intrinsic find_source, taken_from;

// intrinsics.c
const Function *find_intrinsic(const char *name);

// builtins.c
Intrinsic primitive;
// As the vocabulary spells it, after the dot. `math` matters only for r.math.
const char *operation_name(Op op, Math math);
// What a name means within the vocabulary.
Value find_builtin(Reader *r, SEXP symbol);
// The same, or NULL.
const Function *builtin_named(const Reader *r, SEXP symbol);
// The scope that its definitions are made in.
extern Scope vocabulary_scope;
// The function of R's that identify_builtin() has named, or a refusal if it gave a reason instead.
Value identified_builtin(Reader *r, SEXP identity);

#endif
