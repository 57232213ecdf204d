// Looks at bindings without forcing them: through the API of R 4.6, or else at the promise itself.
#include "bytecode/compat.h"

#if R_VERSION >= R_Version(4, 6, 0)

Binding peek_binding(SEXP environment, SEXP symbol) {
  switch (R_GetBindingType(symbol, environment)) {
  case R_BindingTypeUnbound: return (Binding){.state = BINDING_NONE};
  case R_BindingTypeValue:
  case R_BindingTypeForced: return (Binding){BINDING_VALUE, Rf_eval(symbol, environment), NULL};
  case R_BindingTypeDelayed:
    return (Binding){BINDING_PROMISE, R_DelayedBindingExpression(symbol, environment),
                     R_DelayedBindingEnvironment(symbol, environment)};
  default: return (Binding){.state = BINDING_UNREADABLE};
  }
}

Binding peek_dot(SEXP environment, int k) {
  if (k > R_DotsLength(environment) || R_GetDotType(k, environment) == R_DotTypeMissing)
    return (Binding){.state = BINDING_UNREADABLE};
  if (R_GetDotType(k, environment) != R_DotTypeDelayed)
    return (Binding){BINDING_VALUE, R_DotsElt(k, environment), NULL};
  return (Binding){BINDING_PROMISE, R_DotDelayedExpression(k, environment),
                   R_DotDelayedEnvironment(k, environment)};
}

int count_attributes(SEXP object) { return (int)R_getAttribCount(object); }

#else

static Binding binding_of(SEXP value) {
  while (TYPEOF(value) == PROMSXP) {
    if (PRVALUE(value) != R_UnboundValue)
      value = PRVALUE(value);
    else if (TYPEOF(PRCODE(value)) == PROMSXP)
      value = PRCODE(value); // passed on through `...`
    else
      return (Binding){BINDING_PROMISE, R_BytecodeExpr(PRCODE(value)), PRENV(value)};
  }
  if (value == R_MissingArg) return (Binding){.state = BINDING_UNREADABLE};
  return (Binding){BINDING_VALUE, value, NULL};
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

int count_attributes(SEXP object) { return Rf_length(ATTRIB(object)); }

#endif
