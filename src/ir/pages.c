// Asks the system for huge pages.
#define _DEFAULT_SOURCE // NOLINT(bugprone-reserved-identifier): for madvise()
#include "ir/pages.h"

#include <stdint.h>
#ifndef _WIN32
#include <sys/mman.h>
#endif

void ask_for_huge_pages(char *start, size_t bytes) {
#ifdef MADV_HUGEPAGE
  const size_t page = HUGE_PAGE_BYTES, lead = -(uintptr_t)start % page;
  if (bytes >= lead + page)
    (void)madvise(start + lead, (bytes - lead) / page * page, MADV_HUGEPAGE);
#else
  (void)start, (void)bytes;
#endif
}
