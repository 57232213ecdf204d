// Helpers that R calls with guards of their own (R/twins.R).
#ifndef GPUCOMPILE_TWINS_H
#define GPUCOMPILE_TWINS_H

#include "runtime/budget.h"

// An external pointer to the twins of one report, which is an environment (R/twins.R).
SEXP ffi_new_twins(SEXP report);
// The twin of any object, or the object. If it is of no use to match.fun(), and the list `name`
// holds a symbol, that symbol.
SEXP ffi_twin(SEXP twins, SEXP object, SEXP name);
// .External2(C_callee, twins, name): the twin of the function that the symbol in a list names.
SEXP ffi_callee(SEXP call, SEXP op, SEXP arguments, SEXP frame);
// NULL once they have been saved and loaded.
Budget *budget_of_twins(SEXP twins);
// The twin of a method for the generic whose frame this is, or the method. Needs that budget.
SEXP twin_of_method(SEXP twins, SEXP method, SEXP frame);
// Turns each call within `code` into its attribute "gpucompile_shown", in place (R/disguise.R).
// Given bytecode, it turns aliases back into their names instead (R/aliases.R).
SEXP ffi_undisguise(SEXP code);
// The body of a closure as eval() can run it, which is bytecode if it has been compiled.
SEXP ffi_body_of(SEXP closure);
// The bytecode of the first promise that some bytecode makes, or NULL.
SEXP ffi_promise_in(SEXP bytecode);
// The bytecode that some bytecode has for the body of a call of `function`, or NULL.
SEXP ffi_literal_in(SEXP bytecode, SEXP literal);

#endif
