#include "base/pages.h"

#include <stdint.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20 };

gfxd_pages gfxd_pages_map(size_t size, size_t used) {
    /* Whole huge pages, and one more to align them. */
    const size_t mapped = ((size + HUGE_PAGE - 1) / HUGE_PAGE + 1) * HUGE_PAGE;
    char *mapping = mmap(NULL, mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED)
        return (gfxd_pages){0};
    char *start = mapping + -(uintptr_t)mapping % HUGE_PAGE;
#ifdef MADV_HUGEPAGE
    if (used > HUGE_PAGE / 4)
        madvise(start, mapped - HUGE_PAGE, MADV_HUGEPAGE);
#else
    (void)used;
#endif
    return (gfxd_pages){start, mapping, mapped};
}

void gfxd_pages_unmap(gfxd_pages pages) {
    if (pages.mapping)
        munmap(pages.mapping, pages.mapped);
}
