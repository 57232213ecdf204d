// The parts of R's C API that differ between versions.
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

int count_attributes(SEXP object) { return (int)R_getAttribCount(object); }

#else

Binding peek_binding(SEXP environment, SEXP symbol) {
  if (!R_existsVarInFrame(environment, symbol)) return (Binding){.state = BINDING_NONE};
  if (R_BindingIsActive(symbol, environment)) return (Binding){.state = BINDING_UNREADABLE};
  SEXP value = Rf_findVarInFrame(environment, symbol);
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

int count_attributes(SEXP object) { return Rf_length(ATTRIB(object)); }

#endif
