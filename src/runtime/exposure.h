// Whether code that R runs could tell that a region keeps its variables to itself until it ends.
#ifndef GPUCOMPILE_EXPOSURE_H
#define GPUCOMPILE_EXPOSURE_H

#include "runtime/region.h"

// Whether a variable might be read that the rest of the function does not name. Before the
// region has inputs, `found` is NULL.
bool is_frame_exposed(Region *region, const Site *site, const Found *found);
// Makes the regions that are compiled from now on drop no variable.
void keep_all_variables(const Site *site);
// Whether a handler of a warning might look into the frame, or assign what the region has read.
bool may_handlers_interfere(Region *region, SEXP frame);
// The same for a handler of any condition, which must not read what the region assigns either.
bool may_handlers_see_work(Region *region, SEXP frame);

#endif
