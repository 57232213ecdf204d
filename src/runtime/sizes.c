// Reads the sizes of variables. No object is kept, and code is only compared, by its address.
#include "runtime/sizes.h"

#include <math.h>

#include "bytecode/lookup.h"

static Size size_of_list(SEXP list) {
  enum { SAMPLED = 4 };
  double rows = 1;
  for (int i = 0; i < SAMPLED && i < XLENGTH(list); i++)
    if (Rf_isVector(VECTOR_ELT(list, i))) rows = fmax(rows, (double)XLENGTH(VECTOR_ELT(list, i)));
  return (Size){rows * (double)XLENGTH(list), rows, NAN, .is_list = true};
}

// It is a hash of the first letters, and is small in case it is taken for a count.
static double code_of_string(SEXP string) {
  enum { LETTERS = 32, PRIME = 16777619 };
  uint32_t hash = 0;
  for (int i = 0; i < LETTERS && i < LENGTH(string); i++)
    hash = (hash ^ (unsigned char)CHAR(string)[i]) * PRIME;
  return 1 + (double)hash / UINT32_MAX;
}

Size size_of(SEXP object) {
  if (TYPEOF(object) == VECSXP) return size_of_list(object);
  if (!Rf_isVectorAtomic(object)) return (Size){1, 1, NAN, .is_guess = object != R_NilValue};
  Size size = {.length = (double)XLENGTH(object), .value = NAN};
  size.rows = Rf_isArray(object) ? Rf_nrows(object) : size.length;
  if (size.length == 1 && Rf_isNumeric(object)) size.value = Rf_asReal(object);
  size.is_string = size.length == 1 && Rf_isString(object);
  if (size.is_string) size.value = code_of_string(STRING_ELT(object, 0));
  return size;
}

// Gauging must be quick, so it searches only the start of a long list.
static Found find_early_field(SEXP holder, SEXP symbol) {
  if (TYPEOF(holder) == ENVSXP) {
    Binding binding = peek_binding(holder, symbol);
    if (binding.state == BINDING_VALUE) return (Found){FOUND_VALUE, .value = binding.value};
  }
  enum { MAX_FIELDS = 64 };
  SEXP names = TYPEOF(holder) == VECSXP ? Rf_getAttrib(holder, R_NamesSymbol) : R_NilValue;
  for (int i = 0; i < MAX_FIELDS && i < Rf_xlength(names); i++)
    if (STRING_ELT(names, i) == PRINTNAME(symbol))
      return (Found){FOUND_VALUE, .value = VECTOR_ELT(holder, i)};
  return (Found){.state = FOUND_NOTHING};
}

static Found find(const Sighting *sighting, SEXP holder) {
  if (holder && sighting->look == SEE_FIELD) return find_early_field(holder, sighting->symbol);
  if (!holder || TYPEOF(holder) != ENVSXP) return (Found){.state = FOUND_NOTHING};
  Lookup lookup = {.mode = sighting->look == SEE_FUNCTION ? LOOKUP_FUNCTION : LOOKUP_VARIABLE,
                   .from = FROM_FRAME,
                   .symbol = sighting->symbol};
  return look_up(&lookup, holder, NULL);
}

// A compiled function's is in its state (R/state.R).
static SEXP code_of_closure(SEXP closure) {
  SEXP body = R_ClosureExpr(closure);
  SEXP state = TYPEOF(body) == LANGSXP ? CADDR(body) : R_NilValue;
  SEXP original = TYPEOF(state) == ENVSXP ? find_early_field(state, Rf_install("fun")).value : NULL;
  return original && TYPEOF(original) == CLOSXP ? R_ClosureExpr(original) : body;
}

// Fills in what is there now.
static void look_again(const Sightings *seen, Sighting *sighting, SEXP frame) {
  int from = sighting->from;
  Found found = find(sighting, from == SEEN_FROM_FRAME ? frame : seen->list.at[from].holder);
  sighting->size = (Size){1, 1, NAN, .is_guess = true};
  sighting->code = sighting->function = sighting->holder = NULL;
  if (found.state == FOUND_PENDING) {
    sighting->code = found.value;
    sighting->holder = peek_variable(found.environment, sighting->symbol).environment;
  } else if (found.state == FOUND_VALUE && TYPEOF(found.value) == CLOSXP) {
    sighting->code = code_of_closure(found.value);
    sighting->function = found.value;
    sighting->holder = R_ClosureEnv(found.value);
  } else if (found.state == FOUND_VALUE && Rf_isFunction(found.value)) {
    sighting->function = found.value;
  } else if (found.state == FOUND_VALUE) {
    sighting->size = size_of(found.value);
    sighting->holder = found.value;
  }
}

Sighting peek_sighting(const Sightings *seen, Look look, SEXP symbol, int from, SEXP frame) {
  Sighting sighting = {look, symbol, .from = from};
  look_again(seen, &sighting, frame);
  return sighting;
}

int sight(Arena *arena, Sightings *seen, Look look, SEXP symbol, int from, SEXP frame) {
  for (int i = 0; i < seen->list.count; i++) {
    const Sighting *known = &seen->list.at[i];
    if (known->symbol == symbol && known->look == look && known->from == from) return i;
  }
  if (seen->list.count == MAX_SIGHTINGS) return -1;
  Sighting sighting = peek_sighting(seen, look, symbol, from, frame);
  PUSH(arena, seen->list, sighting);
  return seen->list.count - 1;
}

static bool is_same_size(Size a, Size b, bool is_counted) {
  return a.length == b.length && a.rows == b.rows && a.is_list == b.is_list &&
         a.is_guess == b.is_guess &&
         (!is_counted || a.value == b.value || (isnan(a.value) && isnan(b.value)));
}

bool are_seen_again(Sightings *seen, SEXP frame) {
  for (int i = 0; i < seen->list.count; i++) {
    Sighting *sighting = &seen->list.at[i];
    Size size = sighting->size;
    SEXP code = sighting->code;
    look_again(seen, sighting, frame);
    if (sighting->code != code || !is_same_size(size, sighting->size, seen->counted >> i & 1))
      return false;
  }
  return true;
}
