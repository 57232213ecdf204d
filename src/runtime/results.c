// The size of the result of each of R's common functions, and the work that it takes (habits.h).
#include <math.h>

#include "bytecode/callback.h"
#include "runtime/gauging.h"

Item sized(Size size) { return (Item){size, .sighting = -1}; }

Item vector_of(double length, bool is_guess) {
  length = fmin(length, LARGEST_COUNT);
  return sized((Size){length, length, NAN, .is_guess = is_guess});
}

Item number(double value, uint64_t basis) { return sized((Size){1, 1, value, .basis = basis}); }

static double columns_of(Size size) { return size.rows > 0 ? size.length / size.rows : 0; }

double elements_of(Size size) { return size.is_list ? columns_of(size) : size.length; }

Size larger(Size a, Size b) {
  Size size = a.length >= b.length ? a : b;
  size.value = isnan(a.value) || isnan(b.value) ? NAN : fmax(a.value, b.value);
  size.basis = a.basis | b.basis;
  size.is_guess = a.is_guess || b.is_guess;
  size.is_string = a.is_string && b.is_string && a.value == b.value;
  return size;
}

Item largest(const Operands *x) {
  Size size = x->at[0].size;
  for (int i = 1; i < x->count; i++) size = larger(size, x->at[i].size);
  return sized(size);
}

Item without_value(Item item) {
  item.size.value = NAN;
  item.size.basis = 0;
  item.size.is_string = false;
  return sized(item.size);
}

Item counted(Walk *w, Size size) {
  if (size.length != 1) return vector_of(elements_of(size), size.is_guess);
  w->seen->counted |= size.basis;
  if (!isfinite(size.value)) return vector_of(GUESSED_COUNT, true);
  double value = fabs(size.value);
  return vector_of(value > 0 && value < 1 ? 1 / value : fmax(value, 1), false);
}

void add_known_work(Walk *w, double work) {
  w->total.work += work;
  if (!w->loop_count && !w->doubts) w->total.sure_work += work;
}

Item worked(Walk *w, Item item, double per_element) {
  if (item.size.is_guess)
    w->total.work += item.size.length * per_element;
  else
    add_known_work(w, item.size.length * per_element);
  w->total.is_guess |= item.size.is_guess;
  w->total.has_vector |= item.size.length > 1;
  return item;
}

Item element_of(Size sequence) {
  return sequence.is_list ? vector_of(sequence.rows, true) : number((sequence.length + 1) / 2, 0);
}

bool has_function(const Operands *x) {
  for (int i = 0; i < x->count; i++)
    if (x->at[i].body) return true;
  return false;
}

// R's functions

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

static Item remainder_of(Walk *w, const Operands *x) {
  Item result = without_value(largest(x));
  if (x->at[0].course != COURSE_INDEX) return result;
  w->seen->counted |= x->at[1].size.basis;
  if (2 * x->at[0].size.value - 1 >= x->at[1].size.value) result.course = COURSE_CYCLE;
  return result;
}

// Numbers may change as a loop goes round, but a string is nearly always an option.
static Item equality(Walk *w, const Operands *x) {
  const Size a = x->at[0].size, b = x->at[1].size;
  Item result = without_value(largest(x));
  if (a.is_string && b.is_string && !isnan(a.value + b.value)) {
    w->seen->counted |= a.basis | b.basis;
    result.course = a.value == b.value ? COURSE_ALWAYS : COURSE_NEVER;
  }
  if (x->at[0].course == COURSE_CYCLE) result.course = COURSE_COMES_TRUE;
  return result;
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

static Item model(Walk *w, SEXP name, const Operands *x) {
  const double per_test = 100, per_frame = 400, per_reweighting = 500;
  enum { NAMES = 250 }; // a helper with so many takes as long to compile
  bool has_formula =
      name == Rf_install("lm") || name == Rf_install("glm") ||
      (x->count && TYPEOF(x->code[0]) == LANGSXP && CAR(x->code[0]) == Rf_install("~"));
  w->total.callee_size += has_formula * NAMES;
  w->total.work +=
      per_test + has_formula * per_frame + (name == Rf_install("glm")) * per_reweighting;
  return vector_of(worked(w, largest(x), PER_COSTLY_ELEMENT).size.rows, false);
}

Item call_known(Walk *w, Habit habit, SEXP name, const Operands *x) {
  Size first = x->at[0].size;
  Item widest = largest(x);
  add_known_work(w, habit == HABIT_DRAWS ? PER_UNKNOWN_CALL : overhead_of(name));
  switch (habit) {
  case HABIT_ARITHMETIC: widest.size.value = arithmetic(symbol_text(name)[0], x); // fall through
  case HABIT_KEEPS_VALUE: return worked(w, widest, PER_ELEMENT);
  case HABIT_REMAINDER: return worked(w, remainder_of(w, x), PER_COSTLY_ELEMENT);
  case HABIT_EQUALS: return worked(w, equality(w, x), PER_ELEMENT);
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
  case HABIT_DRAWS: return worked(w, counted(w, first), PER_DRAW);
  case HABIT_SHAPED: return worked(w, shaped(w, x), PER_ELEMENT);
  case HABIT_JOINS: return worked(w, joined(x), PER_ELEMENT);
  case HABIT_SUBSET: return worked(w, subset(x), PER_ELEMENT);
  case HABIT_ELEMENT: return first.is_list ? vector_of(first.rows, true) : number(NAN, 0);
  case HABIT_PAIRS: return worked(w, pairs(x), PER_COSTLY_ELEMENT);
  case HABIT_PRODUCT: return product(w, x);
  case HABIT_MODEL: return model(w, name, x);
  case HABIT_APPLY: return apply_functions(w, x, widest.size, element_of(widest.size));
  case HABIT_APPLY_MARGIN:
    return apply_functions(w, x, vector_of(first.rows, first.is_guess).size,
                           vector_of(columns_of(first), first.is_guess));
  default: return walk_unknown(w, x);
  }
}
