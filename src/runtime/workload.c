// Runs R code abstractly, with a size in place of each value, and adds up the work.
//
// It goes once through each loop and both ways through each `if` that no string decides, and
// follows the user's functions. It knows R's by their names. A wrong answer costs only speed, so it
// is rough: it has to tell a microsecond from a millisecond, in far less time than typing the code
// would take.
#include "runtime/workload.h"

#include <ctype.h>
#include <math.h>

#include "bytecode/callback.h"
#include "bytecode/dispatch.h"
#include "bytecode/read.h"
#include "runtime/gauging.h"
#include "runtime/output.h"

static const double LEAST_START = 1.5; // of the work of a statement that may start a region
enum { MAX_STEPS = 4000, MAX_BODY_STEPS = 50000 };
static Item walk(Walk *w, Scope *scope, SEXP code);

// Variables

// An initialiser would clear all the locals.
static void open_scope(Scope *scope, const Scope *parent, int from) {
  scope->parent = parent;
  scope->from = from;
  scope->forks = scope->loops = scope->count = 0;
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
  if (item.course >= COURSE_ALWAYS) item.course = COURSE_UNKNOWN; // a flag may be changed later
  scope->locals[at].symbol = symbol, scope->locals[at].item = item;
}

// An assignment that may not happen leaves the larger of the two values. What changes in a loop may
// go on changing.
static Size merged(const Scope *scope, Size old, Size assigned) {
  if (old.is_guess && old.length <= 1) return assigned;
  Size size = larger(old, assigned);
  if (scope->loops) size.value = NAN;
  size.is_guess |= scope->loops && assigned.length > old.length;
  return size;
}

static Item walk_assignment(Walk *w, Scope *scope, SEXP target, SEXP value) {
  Item item = walk(w, scope, value), left = item;
  if (TYPEOF(target) != SYMSXP) return walk(w, scope, target);
  if (scope->forks && !item.body)
    left = sized(merged(scope, variable(w, scope, target, SEE_VARIABLE).size, item.size));
  bind(scope, target, left);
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

// NaN unless all are known to be counts.
static double sum_of_counts(const Operands *x) {
  double sum = 0;
  for (int i = 0; i < x->count; i++) {
    const double value = x->at[i].size.value;
    sum += value >= 0 && value == floor(value) ? value : NAN;
  }
  return sum;
}

// How many calls a recursive one leads to, or infinity. A single chain is short, as R's stack
// bounds it. A tree that counts down is taken to grow as Fibonacci's does.
static double calls_below(Walk *w, int depth, const Operands *x) {
  const double chained = 10, growth = 1.6, many = 2000;
  const bool is_first = w->recursive_calls++ == 0;
  if (w->loop_depth > depth) return INFINITY;
  for (int i = 0; i < x->count; i++) w->seen->counted |= x->at[i].size.basis;
  const double sum = sum_of_counts(x), tree = sum < w->counts[depth] ? pow(growth, sum) : INFINITY;
  return is_first ? fmin(tree, chained) : tree < many ? tree : INFINITY;
}

// Recursion that may be long counts as a loop of unknown length.
static Item walk_recursion(Walk *w, double calls, const Operands *x) {
  const bool is_open = isinf(calls);
  w->total.has_parts = true;
  w->total.work += (is_open ? GUESSED_COUNT : calls) * PER_CALL;
  w->total.is_guess |= is_open;
  w->total.has_open_loop |= is_open;
  const Size size = largest(x).size;
  return vector_of(size.length, is_open || size.is_guess || size.length > 1);
}

// So do calls that are too deep to follow.
static Item walk_callee(Walk *w, Item callee, const Operands *x) {
  for (int i = 0; i < w->depth; i++)
    if (w->open[i] == callee.body) return walk_recursion(w, calls_below(w, i, x), x);
  if (w->depth == MAX_CALL_DEPTH) return walk_recursion(w, INFINITY, x);
  w->total.has_parts = true;
  add_known_work(w, PER_CALL);
  Scope scope;
  open_scope(&scope, callee.maker, callee.sighting);
  bool was_new_callee = w->is_new_callee;
  w->is_new_callee = !callee.maker && is_first_call(w, callee.body);
  w->counts[w->depth] = sum_of_counts(x);
  w->open[w->depth++] = callee.body;
  const int recursive_calls = w->recursive_calls;
  int doubts = w->doubts++; // a default may not be wanted
  bind_formals(w, &scope, callee.formals, x);
  w->doubts--;
  Item result = walk(w, &scope, callee.body);
  w->doubts = doubts;
  if (--w->depth == 0) w->recursive_calls = recursive_calls;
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

static Item walk_all(Walk *w, Scope *scope, SEXP cells) {
  Item item = number(NAN, 0);
  for (; cells != R_NilValue; cells = CDR(cells)) item = walk(w, scope, CAR(cells));
  return item;
}

static Item walk_loop(Walk *w, Scope *scope, SEXP body, Size trips) {
  double start = w->total.work;
  const int loop_depth = w->loop_depth;
  scope->forks++, scope->loops++, w->loop_count++, w->loop_depth = w->depth;
  walk_all(w, scope, body);
  scope->forks--, scope->loops--, w->loop_count--, w->loop_depth = loop_depth;
  w->total.has_open_loop |= trips.is_guess;
  return repeated(w, start, trips);
}

static Item walk_for(Walk *w, Scope *scope, SEXP arguments) {
  Size sequence = walk(w, scope, CADR(arguments)).size;
  Item index = element_of(sequence);
  index.course = sequence.is_guess ? COURSE_UNKNOWN : COURSE_INDEX;
  bind(scope, CAR(arguments), index);
  return walk_loop(w, scope, CDDR(arguments), sequence);
}

static bool comes_true(Walk *w, Item test) {
  w->seen->counted |= test.size.basis;
  return test.course == COURSE_COMES_TRUE || test.course == COURSE_ALWAYS || test.size.value == 1;
}

// The first arm is as good as taken if the test comes true.
static Item walk_choice(Walk *w, Scope *scope, SEXP arguments, bool is_if) {
  Item test = walk(w, scope, CAR(arguments));
  if (is_if && test.course == COURSE_ALWAYS) return sized(walk(w, scope, CADR(arguments)).size);
  if (is_if && test.course == COURSE_NEVER) return sized(walk(w, scope, CADDR(arguments)).size);
  Size size = test.size;
  double start = w->total.work, most = start;
  int calls = w->recursive_calls, most_calls = calls;
  scope->forks++;
  for (SEXP arm = CDR(arguments); arm != R_NilValue; arm = CDR(arm)) {
    bool is_first = arm == CDR(arguments),
         is_doubtful = !(is_if && is_first && comes_true(w, test));
    const bool is_periodic = test.course == COURSE_COMES_TRUE && scope->loops == 1 && !w->depth;
    w->total.work = start, w->recursive_calls = calls;
    w->doubts += is_doubtful;
    w->periodic_ifs += is_periodic;
    Size given = walk(w, scope, CAR(arm)).size;
    w->periodic_ifs -= is_periodic;
    w->doubts -= is_doubtful;
    size = is_first ? given : larger(size, given);
    most = fmax(most, w->total.work);
    if (w->recursive_calls > most_calls) most_calls = w->recursive_calls;
  }
  scope->forks--;
  w->total.work = most, w->recursive_calls = most_calls;
  return is_if ? sized(size) : without_value(sized(size));
}

static Item walk_and(Walk *w, Scope *scope, SEXP arguments) {
  Item left = walk(w, scope, CAR(arguments)), both = number(NAN, 0);
  if (left.course == COURSE_NEVER) return left;
  w->doubts++;
  Item right = walk(w, scope, CADR(arguments));
  w->doubts--;
  if (comes_true(w, left) && comes_true(w, right)) both.course = COURSE_COMES_TRUE;
  return both;
}

Item apply_functions(Walk *w, const Operands *x, Size trips, Item argument) {
  Operands given = {.count = 0};
  for (; given.count < 2; given.count++)
    given.at[given.count] = argument, given.tag[given.count] = R_NilValue;
  double start = w->total.work;
  w->total.work += PER_CALL;
  worked(w, argument, PER_ELEMENT);
  const int loop_depth = w->loop_depth;
  w->loop_count++, w->loop_depth = w->depth;
  for (int i = 0; i < x->count; i++)
    if (x->at[i].body) walk_callee(w, x->at[i], &given);
  w->loop_count--, w->loop_depth = loop_depth;
  return repeated(w, start, trips);
}

// R's functions

Item walk_unknown(Walk *w, const Operands *x) {
  Item result = without_value(largest(x));
  add_known_work(w, PER_UNKNOWN_CALL);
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
  if (TYPEOF(name) == SYMSXP && (is_compiled_name(name) || (w->loop_count && is_pure_name(name))))
    return;
  w->has_stranger = true;
  const bool is_qualified =
      TYPEOF(name) == LANGSXP && CAR(name) == R_DoubleColonSymbol && is_output_name(CADDR(name));
  if (is_qualified) name = CADDR(name);
  SEXP function = callee.sighting < 0 ? NULL : w->seen->list.at[callee.sighting].function;
  if (w->total.obstacle || TYPEOF(name) != SYMSXP) return;
  if (!is_qualified && (!function || !is_own_function(name, function))) return;
  w->has_gap = true;
  if (w->doubts) return;
  const bool prints = !w->periodic_ifs && w->loop_count == 1 && !w->depth && is_output_name(name);
  *(w->periodic_ifs || prints ? &w->total.interruption : &w->total.obstacle) = name;
  w->total.prints |= prints;
}

static Item field(Walk *w, Scope *scope, SEXP arguments) {
  Item holder = walk(w, scope, CAR(arguments));
  if (holder.sighting >= 0 && TYPEOF(CADR(arguments)) == SYMSXP)
    return seen_item(w, SEE_FIELD, CADR(arguments), holder.sighting);
  return vector_of(holder.size.rows, true);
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

// The formulas that purrr takes for functions.
static void find_lambdas(Scope *scope, Operands *x) {
  for (int i = 0; i < x->count; i++) {
    SEXP code = x->code[i];
    if (TYPEOF(code) != LANGSXP || CAR(code) != Rf_install("~") || Rf_length(code) != 2) continue;
    x->at[i].formals = R_NilValue, x->at[i].body = CADR(code), x->at[i].maker = scope;
  }
}

static Item walk_foreach(Walk *w, Scope *scope, SEXP arguments) {
  enum { PER_ITERATION = 100 };
  SEXP header = CAR(arguments), first = TYPEOF(header) == LANGSXP ? CDR(header) : R_NilValue;
  Size sequence = walk(w, scope, CAR(first)).size;
  if (TAG(first) != R_NilValue) bind(scope, TAG(first), element_of(sequence));
  w->total.work += PER_ITERATION * elements_of(sequence);
  return walk_loop(w, scope, CDR(arguments), sequence);
}

static Item walk_pipe(Walk *w, Scope *scope, SEXP arguments) {
  SEXP dot = Rf_install("."), step = CADR(arguments);
  bind(scope, dot, walk(w, scope, CAR(arguments)));
  w->total.work += PER_UNKNOWN_CALL;
  const bool is_call = TYPEOF(step) == LANGSXP;
  for (SEXP cell = step; is_call && cell != R_NilValue; cell = CDR(cell))
    if (CAR(cell) == dot) return walk(w, scope, step);
  SEXP piped = PROTECT(Rf_cons(dot, is_call ? CDR(step) : R_NilValue));
  Item item = walk(w, scope, PROTECT(Rf_lcons(is_call ? CAR(step) : step, piped)));
  UNPROTECT(2);
  return item;
}

static Item walk_function_call(Walk *w, Scope *scope, Habit habit, SEXP head, SEXP arguments) {
  Operands x;
  walk_operands(w, scope, arguments, &x);
  if (habit == HABIT_APPLY) find_lambdas(scope, &x);
  if (habit != HABIT_UNKNOWN) return call_known(w, habit, head, &x);
  Item callee =
      TYPEOF(head) == SYMSXP ? variable(w, scope, head, SEE_FUNCTION) : walk(w, scope, head);
  if (callee.body) return walk_callee(w, callee, &x);
  if (head == Rf_install("Recall"))
    return walk_recursion(w, calls_below(w, w->depth ? w->depth - 1 : 0, &x), &x);
  if (head == Rf_install("UseMethod") || head == Rf_install("standardGeneric"))
    w->total.is_guess = w->total.has_open_loop = true; // a method may hold any loop
  else
    find_obstacle(w, head, callee);
  return walk_unknown(w, &x);
}

// Whether the user has a function of this name, such as `dist`. Most have not, so it is no
// sighting.
static bool is_users_name(const Walk *w, const Scope *scope, SEXP name) {
  if (!isalpha((unsigned char)*symbol_text(name))) return false;
  for (;; scope = scope->parent) {
    for (int i = 0; i < scope->count; i++)
      if (scope->locals[i].symbol == name && scope->locals[i].item.body) return true;
    if (!scope->parent) break;
  }
  SEXP function = peek_sighting(w->seen, SEE_FUNCTION, name, scope->from, w->frame).function;
  return function && TYPEOF(function) == CLOSXP && is_users(w, function);
}

static Item walk_call(Walk *w, Scope *scope, SEXP head, SEXP arguments) {
  Habit habit = habit_of(head);
  if (habit > HABIT_FUNCTION && is_users_name(w, scope, head)) habit = HABIT_UNKNOWN;
  if (TYPEOF(head) == LANGSXP && CAR(head) == R_DoubleColonSymbol && habit_of(CADDR(head)))
    head = CADDR(head), habit = habit_of(head);
  add_known_work(w, PER_OPERATION);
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
  case HABIT_CHOOSES: return walk_choice(w, scope, arguments, head == Rf_install("if"));
  case HABIT_AND: return walk_and(w, scope, arguments);
  case HABIT_FOR: return walk_for(w, scope, arguments);
  case HABIT_WHILE: return walk_loop(w, scope, arguments, vector_of(GUESSED_COUNT, true).size);
  case HABIT_REPLICATE:
    return walk_loop(w, scope, CDR(arguments),
                     counted(w, walk(w, scope, CAR(arguments)).size).size);
  case HABIT_FOREACH: return walk_foreach(w, scope, arguments);
  case HABIT_PIPE: return walk_pipe(w, scope, arguments);
  case HABIT_FIELD: return field(w, scope, arguments);
  case HABIT_FUNCTION:
    if (!Rf_isList(CAR(arguments))) return number(NAN, 0);
    w->total.has_parts = true;
    return (Item){number(NAN, 0).size, .sighting = -1, .formals = CAR(arguments),
                  .body = CADR(arguments), .maker = scope};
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
  first.has_known_trips = value.part > 0 && !value.size.is_guess;
  first.is_guess |= value.body != NULL; // it may be called with anything
  first.has_start = first.work >= LEAST_START;
  first.together = first.work;
  bool goes_on = (first.has_start || looks_ahead || may_be_long(&first)) && !first.obstacle &&
                 !first.interruption;
  for (first.usable = 1; goes_on && first.usable < count; first.usable++) {
    Workload before = w->total;
    w->has_gap = false;
    walk(w, &scope, statements[first.usable]);
    if (!may_join(w, &before, first.has_start)) break;
    first.together = w->total.work;
    first.sure_work = w->total.sure_work;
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
