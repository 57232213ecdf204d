// Faulting in fresh memory page by page can take longer than the work that fills it.
#ifndef GPUCOMPILE_PAGES_H
#define GPUCOMPILE_PAGES_H

#include <stddef.h>

enum { HUGE_PAGE_BYTES = 1 << 21 };

// For those that lie wholly within the memory, if the system has any.
void ask_for_huge_pages(char *start, size_t bytes);

#endif
