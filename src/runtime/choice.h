// Whether a region's kernels run on a graphics card or on the processor, where there are both.
#ifndef GPUCOMPILE_CHOICE_H
#define GPUCOMPILE_CHOICE_H

#include "runtime/run.h"

// Chooses for the run's inputs. Returns false if the region has been specialised for the other
// device, so that these inputs need a region of their own.
bool choose_device(const Run *run, Forecast forecast);
// By its index. They are assumed unless a calibration has been kept.
const Rates *rates_of_card(int card);
// After a failure. Returns false unless the region was on a card, and the processor stands by.
bool leave_card(Region *region);
// Tells gpuExplain() where the run's kernels ran, and why.
void publish_device(const Run *run);

#endif
