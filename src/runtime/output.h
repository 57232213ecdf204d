// Printing that a loop puts off until a span of its iterations has run (R/output.R).
#ifndef GPUCOMPILE_OUTPUT_H
#define GPUCOMPILE_OUTPUT_H

#include "runtime/run.h"

typedef struct Printing {
  Arena *arena;
  SEXP plan;   // see plan_output()
  SEXP values; // of the loop's variable in this span, which the caller protects
  Dispatch dispatch;
} Printing;

// Whether it names one of R's functions whose calls can be put off.
bool is_output_name(SEXP name);
// Call just before the run commits. False if nothing is printed, because R could then tell that the
// work was done first.
bool print_logs(const Run *run, Printing *printing, SEXP frame);
// Whether a variable is one that only the logging assigns.
bool is_log_name(const char *name);

#endif
