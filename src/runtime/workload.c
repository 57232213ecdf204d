// Runs R code abstractly, with a size in place of each value, and adds up the work.
//
// It goes once through each loop and both ways through each `if`, and follows the user's functions.
// It knows R's by their names alone. A wrong answer costs only speed, so it is rough: it has to
// tell a microsecond from a millisecond, in far less time than typing the code would take.
#include "runtime/workload.h"

#include <math.h>

#include "bytecode/callback.h"
#include "bytecode/dispatch.h"
#include "bytecode/lookup.h"
#include "bytecode/read.h"
#include "runtime/habits.h"

// Microseconds, about as R 4.2 takes them on a processor of 3 GHz.
static const double PER_OPERATION = 0.03, PER_CALL = 0.5, PER_UNKNOWN_CALL = 1, PER_ELEMENT = 0.002,
                    PER_COSTLY_ELEMENT = 0.015, PER_DRAW = 0.03;
static const double LEAST_START = 1.5; // of the work of a statement that may start a region
static const double GUESSED_COUNT = 100, GUESSED_ARGUMENT = 1e4, LARGEST_COUNT = 1e15;

enum { MAX_STEPS = 4000, MAX_BODY_STEPS = 50000 };
enum { MAX_CALL_DEPTH = 8, MAX_LOCALS = 48, MAX_ARGUMENTS = 8, MAX_CALLEES = 32 };

typedef struct Scope Scope;

typedef struct {
  Size size;
  int sighting;       // that it is, or -1
  double part;        // if it is a loop's value, the work up to the end of one iteration
  SEXP formals, body; // of a function of the user's, or NULL
  Scope *maker;       // where that function's literal stands, or NULL if it is a sighting
} Item;

// One function's variables.
struct Scope {
  const Scope *parent; // or NULL, and then the rest are in the holder of a sighting:
  int from;
  int forks; // ifs and loops that are open
  int count;
  struct {
    SEXP symbol;
    Item item;
  } locals[MAX_LOCALS];
};

typedef struct {
  Arena *arena;
  Sightings *seen;
  SEXP frame;
  Workload total;
  double limit; // it stops at this much work, or if that is finite at a guess
  int nesting, depth, callee_count;
  int doubts; // reasons why R may not get to this code
  bool is_new_callee;
  bool has_stranger; // a call of a function that is neither the user's nor known to the compiler
  bool has_gap;      // an obstacle, which R may or may not get to
  SEXP open[MAX_CALL_DEPTH], callees[MAX_CALLEES]; // bodies of functions, and promises
} Walk;

typedef struct {
  Item at[MAX_ARGUMENTS];
  SEXP code[MAX_ARGUMENTS], tag[MAX_ARGUMENTS];
  int count;
} Operands;

static Item walk(Walk *w, Scope *scope, SEXP code);

// Sizes

static Item sized(Size size) { return (Item){size, .sighting = -1}; }

static Item vector_of(double length, bool is_guess) {
  length = fmin(length, LARGEST_COUNT);
  return sized((Size){length, length, NAN, .is_guess = is_guess});
}

static Item number(double value, uint64_t basis) {
  return sized((Size){1, 1, value, .basis = basis});
}

static double columns_of(Size size) { return size.rows > 0 ? size.length / size.rows : 0; }

static double elements_of(Size size) { return size.is_list ? columns_of(size) : size.length; }

static Size larger(Size a, Size b) {
  Size size = a.length >= b.length ? a : b;
  size.value = isnan(a.value) || isnan(b.value) ? NAN : fmax(a.value, b.value);
  size.basis = a.basis | b.basis;
  size.is_guess = a.is_guess || b.is_guess;
  return size;
}

static Item largest(const Operands *x) {
  Size size = x->at[0].size;
  for (int i = 1; i < x->count; i++) size = larger(size, x->at[i].size);
  return sized(size);
}

static Item without_value(Item item) {
  item.size.value = NAN;
  return sized(item.size);
}

// A vector with as many elements as `size` says. A step such as 0.001 says 1000.
static Item counted(Walk *w, Size size) {
  if (size.length != 1) return vector_of(elements_of(size), size.is_guess);
  w->seen->counted |= size.basis;
  if (!isfinite(size.value)) return vector_of(GUESSED_COUNT, true);
  double value = fabs(size.value);
  return vector_of(value > 0 && value < 1 ? 1 / value : fmax(value, 1), false);
}

static Item worked(Walk *w, Item item, double per_element) {
  w->total.work += item.size.length * per_element;
  w->total.is_guess |= item.size.is_guess;
  w->total.has_vector |= item.size.length > 1;
  return item;
}

// Variables

// An initialiser would clear all the locals.
static void open_scope(Scope *scope, const Scope *parent, int from) {
  scope->parent = parent;
  scope->from = from;
  scope->forks = scope->count = 0;
}

static bool is_users(const Walk *w, SEXP closure) {
  SEXP top = top_environment(R_ClosureEnv(closure));
  return top == R_GlobalEnv ||
         (top == top_environment(w->frame) && !is_own_namespace(R_ClosureEnv(closure)));
}

static Item walk_promise(Walk *w, int sighting, SEXP code) {
  if (w->depth == MAX_CALL_DEPTH) return vector_of(GUESSED_COUNT, true);
  for (int i = 0; i < w->depth; i++)
    if (w->open[i] == code) return vector_of(1, true);
  Scope scope;
  open_scope(&scope, NULL, sighting);
  Workload before = w->total; // no guard can do its work
  w->open[w->depth++] = code;
  Item item = walk(w, &scope, code);
  w->depth--;
  before.steps = w->total.steps;
  w->total = before;
  if (item.size.is_guess) return vector_of(fmax(item.size.length, GUESSED_ARGUMENT), true);
  return item.maker ? sized(item.size) : item;
}

static Item seen_item(Walk *w, Look look, SEXP symbol, int from) {
  int at = sight(w->arena, w->seen, look, symbol, from, w->frame);
  if (at < 0) return vector_of(1, true);
  Sighting found = w->seen->list.at[at];
  if (found.code && !found.function) return walk_promise(w, at, found.code);
  Item item = {found.size, .sighting = at};
  item.size.basis = (uint64_t)1 << at;
  if (found.code && is_users(w, found.function))
    item.formals = R_ClosureFormals(found.function), item.body = found.code;
  return item;
}

static Item variable(Walk *w, const Scope *scope, SEXP symbol, Look look) {
  for (;; scope = scope->parent) {
    for (int i = 0; i < scope->count; i++)
      if (scope->locals[i].symbol == symbol) return scope->locals[i].item;
    if (!scope->parent) return seen_item(w, look, symbol, scope->from);
  }
}

static void bind(Scope *scope, SEXP symbol, Item item) {
  int at = 0;
  while (at < scope->count && scope->locals[at].symbol != symbol) at++;
  if (at == MAX_LOCALS) return;
  if (at == scope->count) scope->count++;
  item.part = 0;
  scope->locals[at].symbol = symbol, scope->locals[at].item = item;
}

// An assignment that may not happen leaves the larger of the two values.
static Item walk_assignment(Walk *w, Scope *scope, SEXP target, SEXP value) {
  Item item = walk(w, scope, value);
  if (TYPEOF(target) != SYMSXP) return walk(w, scope, target);
  Size old = scope->forks ? variable(w, scope, target, SEE_VARIABLE).size : item.size;
  bool is_known = !old.is_guess || old.length > 1;
  bind(scope, target,
       scope->forks && is_known && !item.body ? sized(larger(old, item.size)) : item);
  return item;
}

// Calls of the user's functions

static void bind_formals(Walk *w, Scope *scope, SEXP formals, const Operands *x) {
  int next = 0;
  for (; formals != R_NilValue; formals = CDR(formals)) {
    int at = 0;
    while (at < x->count && x->tag[at] != TAG(formals)) at++;
    while (next < x->count && x->tag[next] != R_NilValue) next++;
    if (at == x->count && next < x->count) at = next++;
    bind(scope, TAG(formals), at < x->count ? x->at[at] : walk(w, scope, CAR(formals)));
    if (TAG(formals) == R_DotsSymbol) next = x->count;
  }
}

static bool is_first_call(Walk *w, SEXP body) {
  for (int i = 0; i < w->callee_count; i++)
    if (w->callees[i] == body) return false;
  if (w->callee_count < MAX_CALLEES) w->callees[w->callee_count++] = body;
  return true;
}

// Recursion, and calls too deep to follow, count as a loop of unknown length.
static Item walk_callee(Walk *w, Item callee, const Operands *x) {
  bool is_open = w->depth == MAX_CALL_DEPTH;
  for (int i = 0; i < w->depth; i++) is_open |= w->open[i] == callee.body;
  w->total.has_parts = true;
  w->total.work += is_open ? GUESSED_COUNT * PER_CALL : PER_CALL;
  w->total.is_guess |= is_open;
  w->total.has_open_loop |= is_open;
  if (is_open) return vector_of(largest(x).size.length, true);
  Scope scope;
  open_scope(&scope, callee.maker, callee.sighting);
  bool was_new_callee = w->is_new_callee;
  w->is_new_callee = !callee.maker && is_first_call(w, callee.body);
  w->open[w->depth++] = callee.body;
  int doubts = w->doubts++; // a default may not be wanted
  bind_formals(w, &scope, callee.formals, x);
  w->doubts--;
  Item result = walk(w, &scope, callee.body);
  w->doubts = doubts;
  w->depth--;
  w->is_new_callee = was_new_callee;
  w->total.is_guess |= result.body != NULL;
  return sized(result.size);
}

// Loops

// The work since `start` is that of one iteration.
static Item repeated(Walk *w, double start, Size trips) {
  Item result = vector_of(elements_of(trips), trips.is_guess);
  result.part = w->total.work + PER_OPERATION;
  w->total.work = start + (result.part - start) * result.size.length;
  w->total.is_guess |= trips.is_guess;
  w->total.has_loop = w->total.has_parts = true;
  return result;
}

// An index is taken to be as large as it gets.
static Item element_of(Size sequence) {
  return sequence.is_list ? vector_of(sequence.rows, true) : number(sequence.length, 0);
}

static Item walk_all(Walk *w, Scope *scope, SEXP cells) {
  Item item = number(NAN, 0);
  for (; cells != R_NilValue; cells = CDR(cells)) item = walk(w, scope, CAR(cells));
  return item;
}

static Item walk_loop(Walk *w, Scope *scope, SEXP body, Size trips) {
  double start = w->total.work;
  scope->forks++;
  walk_all(w, scope, body);
  scope->forks--;
  w->total.has_open_loop |= trips.is_guess;
  return repeated(w, start, trips);
}

static Item walk_for(Walk *w, Scope *scope, SEXP arguments) {
  Size sequence = walk(w, scope, CADR(arguments)).size;
  bind(scope, CAR(arguments), element_of(sequence));
  return walk_loop(w, scope, CDDR(arguments), sequence);
}

static Item walk_choice(Walk *w, Scope *scope, SEXP arguments) {
  Size size = walk(w, scope, CAR(arguments)).size;
  double start = w->total.work, most = start;
  scope->forks++, w->doubts++;
  for (SEXP arm = CDR(arguments); arm != R_NilValue; arm = CDR(arm)) {
    w->total.work = start;
    Size given = walk(w, scope, CAR(arm)).size;
    size = arm == CDR(arguments) ? given : larger(size, given);
    most = fmax(most, w->total.work);
  }
  scope->forks--, w->doubts--;
  w->total.work = most;
  return sized(size);
}

// Calls each function among the operands `trips` times, with arguments like `argument`.
static Item apply_functions(Walk *w, const Operands *x, Size trips, Item argument) {
  Operands given = {.count = 0};
  for (; given.count < 2; given.count++)
    given.at[given.count] = argument, given.tag[given.count] = R_NilValue;
  double start = w->total.work;
  w->total.work += PER_CALL;
  worked(w, argument, PER_ELEMENT);
  for (int i = 0; i < x->count; i++)
    if (x->at[i].body) walk_callee(w, x->at[i], &given);
  return repeated(w, start, trips);
}

// R's functions

static bool has_function(const Operands *x) {
  for (int i = 0; i < x->count; i++)
    if (x->at[i].body) return true;
  return false;
}

static Item walk_unknown(Walk *w, const Operands *x) {
  Item result = without_value(largest(x));
  w->total.work += PER_UNKNOWN_CALL;
  w->total.has_unknown_call = true;
  worked(w, result, PER_ELEMENT);
  result.size.is_guess = true;
  if (!has_function(x)) return result;
  w->doubts++; // it may be a handler
  result = apply_functions(w, x, vector_of(GUESSED_COUNT, true).size, result);
  w->doubts--;
  return result;
}

static void find_obstacle(Walk *w, SEXP name, Item callee) {
  if (TYPEOF(name) == SYMSXP && is_compiled_name(name)) return;
  w->has_stranger = true;
  if (w->total.obstacle || TYPEOF(name) != SYMSXP || callee.sighting < 0) return;
  SEXP function = w->seen->list.at[callee.sighting].function;
  if (!function || !is_own_function(name, function)) return;
  w->has_gap = true;
  if (!w->doubts) w->total.obstacle = name;
}

static double arithmetic(char operator, const Operands * x) {
  double a = x->at[0].size.value, b = x->at[1].size.value;
  if (x->count == 1) return operator== '-' ? -a : a;
  switch (operator) {
  case '+': return a + b;
  case '-': return a - b;
  case '*': return a * b;
  case '^': return pow(a, b);
  default: return a / b;
  }
}

static bool is_exclusion(SEXP code) {
  return TYPEOF(code) == LANGSXP && CAR(code) == Rf_install("-") && CDDR(code) == R_NilValue;
}

static Item subset(const Operands *x) {
  Size whole = x->at[0].size, part = {1, 1, NAN, .is_list = whole.is_list};
  for (int i = 1; i < x->count; i++) {
    if (x->tag[i] != R_NilValue) continue;
    double extent = x->count == 2 ? whole.length : i == 1 ? whole.rows : columns_of(whole);
    bool is_all = x->code[i] == R_MissingArg || is_exclusion(x->code[i]);
    part.length *= is_all ? extent : x->at[i].size.length;
    part.is_guess |= is_all ? whole.is_guess : x->at[i].size.is_guess;
    if (i == 1) part.rows = part.length;
  }
  if ((whole.is_list && x->count == 2) || !isnan(whole.value)) return sized(whole);
  if (part.rows == 1) part.rows = part.length;
  part.is_list = false;
  return sized(part);
}

static Item field(Walk *w, Scope *scope, SEXP arguments) {
  Item holder = walk(w, scope, CAR(arguments));
  if (holder.sighting >= 0 && TYPEOF(CADR(arguments)) == SYMSXP)
    return seen_item(w, SEE_FIELD, CADR(arguments), holder.sighting);
  return vector_of(holder.size.rows, true);
}

static Item shaped(Walk *w, const Operands *x) {
  Item result = x->count == 1 ? counted(w, x->at[0].size) : without_value(x->at[0]);
  double rows = 0, product = 1;
  for (int i = 1; i < x->count; i++) {
    if (TYPEOF(x->code[i]) == LGLSXP || TYPEOF(x->code[i]) == STRSXP) continue;
    Size count = counted(w, x->at[i].size).size;
    if (!rows) rows = count.length;
    product *= count.length;
    result.size.is_guess |= count.is_guess || x->at[i].size.length > 1;
  }
  result = vector_of(fmax(product, result.size.length), result.size.is_guess);
  if (x->count > 2 && rows > 1) result.size.rows = rows;
  return result;
}

static Item joined(const Operands *x) {
  Item result = vector_of(0, largest(x).size.is_guess);
  for (int i = 0; i < x->count; i++) result.size.length += x->at[i].size.length;
  result.size.rows = result.size.length;
  return result;
}

static Item extent(Size size, double value) { return number(size.is_guess ? NAN : value, 0); }

static Item pairs(const Operands *x) {
  Size a = x->at[0].size, b = x->at[x->count > 1].size;
  Item result = vector_of(a.rows * b.rows, a.is_guess || b.is_guess);
  result.size.rows = a.rows;
  return result;
}

static Item product(Walk *w, const Operands *x) {
  Size a = x->at[0].size, b = x->at[x->count > 1].size;
  worked(w, vector_of(a.length * columns_of(b), a.is_guess || b.is_guess), PER_ELEMENT);
  return vector_of(a.rows * columns_of(b), a.is_guess || b.is_guess);
}

static Item sequence(Walk *w, Size from, Size to) {
  Size count = number(fabs(to.value - from.value) + 1, from.basis | to.basis).size;
  return counted(w, count);
}

// The size of the result, for a function that evaluates all its arguments.
static Item call_known(Walk *w, Habit habit, SEXP name, const Operands *x) {
  Size first = x->at[0].size;
  Item widest = largest(x);
  switch (habit) {
  case HABIT_ARITHMETIC: widest.size.value = arithmetic(symbol_text(name)[0], x); // fall through
  case HABIT_KEEPS_VALUE: return worked(w, widest, PER_ELEMENT);
  case HABIT_ELEMENTWISE: return worked(w, without_value(widest), PER_ELEMENT);
  case HABIT_COSTLY: return worked(w, without_value(widest), PER_COSTLY_ELEMENT);
  case HABIT_SUMMARY: return number(worked(w, widest, PER_ELEMENT).size.value, widest.size.basis);
  case HABIT_LENGTH: return extent(first, elements_of(first));
  case HABIT_ROWS: return extent(first, first.rows);
  case HABIT_COLUMNS: return extent(first, columns_of(first));
  case HABIT_EXTENTS: return extent(first, fmax(first.rows, columns_of(first)));
  case HABIT_WRAPS:
    w->total.is_guess |= has_function(x); // it may be called with anything
    return vector_of(widest.size.length, true);
  case HABIT_ALONG: return vector_of(elements_of(first), first.is_guess);
  case HABIT_COLON: return sequence(w, first, x->at[x->count > 1].size);
  case HABIT_COUNTED: return worked(w, counted(w, first), PER_ELEMENT);
  case HABIT_DRAWS:
    w->total.work += PER_UNKNOWN_CALL;
    return worked(w, counted(w, first), PER_DRAW);
  case HABIT_SHAPED: return worked(w, shaped(w, x), PER_ELEMENT);
  case HABIT_JOINS: return worked(w, joined(x), PER_ELEMENT);
  case HABIT_SUBSET: return worked(w, subset(x), PER_ELEMENT);
  case HABIT_ELEMENT: return first.is_list ? vector_of(first.rows, true) : number(NAN, 0);
  case HABIT_PAIRS: return worked(w, pairs(x), PER_COSTLY_ELEMENT);
  case HABIT_PRODUCT: return product(w, x);
  case HABIT_APPLY: return apply_functions(w, x, widest.size, element_of(widest.size));
  case HABIT_APPLY_MARGIN:
    return apply_functions(w, x, vector_of(first.rows, first.is_guess).size,
                           vector_of(columns_of(first), first.is_guess));
  default: return walk_unknown(w, x);
  }
}

static void walk_operands(Walk *w, Scope *scope, SEXP arguments, Operands *x) {
  x->at[0] = x->at[1] = number(NAN, 0);
  for (x->count = 0; arguments != R_NilValue; arguments = CDR(arguments)) {
    Item item = walk(w, scope, CAR(arguments));
    if (x->count == MAX_ARGUMENTS) continue;
    x->at[x->count] = item, x->code[x->count] = CAR(arguments), x->tag[x->count] = TAG(arguments);
    x->count++;
  }
}

static Item walk_function_call(Walk *w, Scope *scope, Habit habit, SEXP head, SEXP arguments) {
  Operands x;
  walk_operands(w, scope, arguments, &x);
  if (habit != HABIT_UNKNOWN) return call_known(w, habit, head, &x);
  Item callee =
      TYPEOF(head) == SYMSXP ? variable(w, scope, head, SEE_FUNCTION) : walk(w, scope, head);
  if (callee.body) return walk_callee(w, callee, &x);
  find_obstacle(w, head, callee);
  return walk_unknown(w, &x);
}

static Item walk_call(Walk *w, Scope *scope, SEXP head, SEXP arguments) {
  if (TYPEOF(head) == LANGSXP && CAR(head) == R_DoubleColonSymbol && habit_of(CADDR(head)))
    head = CADDR(head);
  Habit habit = habit_of(head);
  w->total.work += PER_OPERATION;
  w->total.has_parts |= head == R_BraceSymbol;
  switch (habit) {
  case HABIT_IDLE: return number(NAN, 0);
  case HABIT_PASSES: return walk_all(w, scope, arguments);
  case HABIT_JUMPS: {
    Item value = walk_all(w, scope, arguments);
    w->doubts++;
    return value;
  }
  case HABIT_ASSIGNS: return walk_assignment(w, scope, CAR(arguments), CADR(arguments));
  case HABIT_CHOOSES: return walk_choice(w, scope, arguments);
  case HABIT_FOR: return walk_for(w, scope, arguments);
  case HABIT_WHILE: return walk_loop(w, scope, arguments, vector_of(GUESSED_COUNT, true).size);
  case HABIT_REPLICATE:
    return walk_loop(w, scope, CDR(arguments),
                     counted(w, walk(w, scope, CAR(arguments)).size).size);
  case HABIT_FIELD: return field(w, scope, arguments);
  case HABIT_FUNCTION:
    if (!Rf_isList(CAR(arguments))) return number(NAN, 0);
    w->total.has_parts = true;
    return (Item){number(NAN, 0).size, -1, 0, CAR(arguments), CADR(arguments), scope};
  default: return walk_function_call(w, scope, habit, head, arguments);
  }
}

bool may_be_long(const Workload *workload) {
  return workload->has_loop && (workload->is_guess || workload->has_unknown_call);
}

// Scalar code that runs only once is no work for a region, however long it is.
static bool is_over(const Workload *workload, double limit) {
  return workload->is_guess || may_be_long(workload) ||
         workload->work - PER_OPERATION * workload->steps >= limit;
}

static bool must_stop(const Walk *w) {
  if (isfinite(w->limit)) return w->total.steps > MAX_BODY_STEPS || is_over(&w->total, w->limit);
  return w->total.steps > MAX_STEPS;
}

static Item walk(Walk *w, Scope *scope, SEXP code) {
  enum { MAX_NESTING = 100 };
  if (must_stop(w) || w->nesting == MAX_NESTING) return worked(w, vector_of(1, true), 0);
  w->total.steps++;
  w->total.callee_size += w->is_new_callee;
  if (code == R_MissingArg) return number(NAN, 0);
  if (code == R_DotsSymbol) return vector_of(1, true);
  if (TYPEOF(code) == SYMSXP) return variable(w, scope, code, SEE_VARIABLE);
  if (TYPEOF(code) != LANGSXP) return sized(size_of(code));
  R_CheckStack();
  w->nesting++;
  Item item = walk_call(w, scope, CAR(code), CDR(code));
  w->nesting--;
  return item;
}

// Whole walks

// A statement is better tried in a region of its own if it may fail, or would cost much to read for
// the little that it does. One that has no work takes in only what is sure to be compiled.
static bool may_join(const Walk *w, const Workload *before, bool has_start) {
  enum { FEW_STEPS = 100 };
  int steps = w->total.steps - before->steps;
  return !w->has_gap && (steps <= FEW_STEPS || w->total.work - before->work >= steps) &&
         (has_start || !w->has_stranger);
}

static Workload walk_statements(Walk *w, const SEXP *statements, int count, bool looks_ahead) {
  Scope scope;
  open_scope(&scope, NULL, SEEN_FROM_FRAME);
  Item value = walk(w, &scope, statements[0]);
  Workload first = w->total;
  first.part = value.part > 0 ? value.part : first.work;
  first.trips = value.size.is_guess ? INFINITY : value.size.length;
  first.is_guess |= value.body != NULL; // it may be called with anything
  first.has_start = first.work >= LEAST_START;
  first.together = first.work;
  bool goes_on = (first.has_start || looks_ahead || may_be_long(&first)) && !first.obstacle;
  for (first.usable = 1; goes_on && first.usable < count; first.usable++) {
    Workload before = w->total;
    w->has_gap = false;
    walk(w, &scope, statements[first.usable]);
    if (!may_join(w, &before, first.has_start)) break;
    first.together = w->total.work;
    first.callee_size = w->total.callee_size;
  }
  first.steps = w->total.steps;
  return first;
}

static const Workload *renewed(Arena *arena, Gauge *gauge, const SEXP *statements, int count,
                               bool looks_ahead, double limit, SEXP frame) {
  if (gauge->is_made && gauge->looks_ahead == looks_ahead && are_seen_again(&gauge->seen, frame))
    return &gauge->workload;
  gauge->is_made = false;
  gauge->looks_ahead = looks_ahead;
  gauge->seen.list.count = 0;
  gauge->seen.counted = 0;
  Walk w = {arena, &gauge->seen, frame, .limit = limit};
  gauge->workload = walk_statements(&w, statements, count, looks_ahead);
  gauge->is_made = true;
  return &gauge->workload;
}

Workload gauge_statements(Arena *arena, Gauge *gauge, const SEXP *statements, int count,
                          bool looks_ahead, SEXP frame) {
  return *renewed(arena, gauge, statements, count, looks_ahead, INFINITY, frame);
}

bool is_surely_below(Arena *arena, Gauge *gauge, SEXP code, double limit, SEXP frame) {
  const Workload *whole = renewed(arena, gauge, &code, 1, false, limit, frame);
  return !is_over(whole, limit);
}
