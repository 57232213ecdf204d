// Runs a loop that now and then comes to a gap, such as a line of progress.
#ifndef GPUCOMPILE_SPANS_H
#define GPUCOMPILE_SPANS_H

#include "runtime/block.h"

// For a statement whose region has been interrupted, or with NULL one that is sure to be by its
// printing. Gives WAY_DONE or WAY_RETURNED.
Choice run_in_spans(GuardedBlock *block, Statement *statement, Region *interrupted, SEXP frame);

#endif
