// Looks at bindings without forcing them: through the API of R 4.6, or else at the promise itself.
#include "bytecode/compat.h"

#if R_VERSION >= R_Version(4, 6, 0)

Binding peek_binding(SEXP environment, SEXP symbol) {
  switch (R_GetBindingType(symbol, environment)) {
  case R_BindingTypeUnbound: return (Binding){.state = BINDING_NONE};
  case R_BindingTypeValue: return (Binding){BINDING_VALUE, .value = Rf_eval(symbol, environment)};
  case R_BindingTypeForced:
    return (Binding){BINDING_VALUE, Rf_eval(symbol, environment), .was_promised = true};
  case R_BindingTypeDelayed:
    return (Binding){BINDING_PROMISE, R_DelayedBindingExpression(symbol, environment),
                     .environment = R_DelayedBindingEnvironment(symbol, environment)};
  default: return (Binding){.state = BINDING_UNREADABLE};
  }
}

Binding peek_dot(SEXP environment, int k) {
  if (k > R_DotsLength(environment) || R_GetDotType(k, environment) == R_DotTypeMissing)
    return (Binding){.state = BINDING_UNREADABLE};
  if (R_GetDotType(k, environment) != R_DotTypeDelayed)
    return (Binding){BINDING_VALUE, R_DotsElt(k, environment), .was_promised = true};
  return (Binding){BINDING_PROMISE, R_DotDelayedExpression(k, environment),
                   .environment = R_DotDelayedEnvironment(k, environment)};
}

int count_dots(SEXP environment) { return R_DotsLength(environment); }

int count_attributes(SEXP object) { return (int)R_getAttribCount(object); }

#else

// Before 4.6 R's API has no way to look into a promise, and 4.5 withdrew the accessors that it had.
// In all these versions a promise is laid out as a pair, and the accessors of pairs accept one.
static SEXP promise_code(SEXP promise) { return CDR(promise); }
static SEXP promise_environment(SEXP promise) { return TAG(promise); }

// R drops the environment once it has forced a promise, whose value may then be unboxed.
static bool is_forced(SEXP promise) {
  return promise_environment(promise) == R_NilValue || CAR(promise) != R_UnboundValue;
}

static Binding binding_of(SEXP value) {
  bool was_promised = TYPEOF(value) == PROMSXP;
  while (TYPEOF(value) == PROMSXP) {
    if (is_forced(value))
      value = Rf_eval(value, R_BaseEnv);
    else if (TYPEOF(promise_code(value)) == PROMSXP)
      value = promise_code(value); // passed on through `...`
    else
      return (Binding){BINDING_PROMISE, R_BytecodeExpr(promise_code(value)),
                       .environment = promise_environment(value)};
  }
  if (value == R_MissingArg) return (Binding){.state = BINDING_UNREADABLE};
  return (Binding){BINDING_VALUE, value, .was_promised = was_promised};
}

Binding peek_binding(SEXP environment, SEXP symbol) {
  if (!R_existsVarInFrame(environment, symbol)) return (Binding){.state = BINDING_NONE};
  if (R_BindingIsActive(symbol, environment)) return (Binding){.state = BINDING_UNREADABLE};
  return binding_of(Rf_findVarInFrame(environment, symbol));
}

Binding peek_dot(SEXP environment, int k) {
  SEXP dots = Rf_findVarInFrame(environment, R_DotsSymbol);
  bool is_there = TYPEOF(dots) == DOTSXP && k <= Rf_length(dots);
  return binding_of(is_there ? CAR(Rf_nthcdr(dots, k - 1)) : R_MissingArg);
}

int count_dots(SEXP environment) {
  SEXP dots = Rf_findVarInFrame(environment, R_DotsSymbol);
  return TYPEOF(dots) == DOTSXP ? Rf_length(dots) : 0;
}

int count_attributes(SEXP object) { return Rf_length(ATTRIB(object)); }

#endif
