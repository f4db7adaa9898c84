#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* An allocation by an unchecked count fails, and "out of memory" is then a finding. The libraries that unpack
 * reserve what a header declares, and have messages of their own. */
const char *sanitizer_options(void) __asm__("__asan_default_options");
const char *sanitizer_options(void) {
    return "allocator_may_return_null=1:max_allocation_size_mb=256";
}

bool lacks_memory(const gfxd_error *err) {
    return gfxd_text_starts(gfxd_text_of(err->what), "out of memory");
}

_Noreturn void report_broken(const char *promise, const char *file, int line) {
    (void)fprintf(stderr, "%s:%d: broken promise: %s\n", file, line, promise);
    abort();
}

void expect_none(const char *broken) {
    if (broken)
        report_broken(broken, __FILE__, __LINE__);
}

bool lies_in(gfxd_text part, const void *whole, size_t size) {
    const uintptr_t offset = (uintptr_t)part.data - (uintptr_t)whole;
    return !part.size || (offset <= size && part.size <= size - offset);
}

bool has_terminator(gfxd_text text) {
    return memchr(text.data, '\0', text.size + 1) && !text.data[text.size];
}

uint64_t hash_of(uint64_t start, const void *data, size_t size) {
    gfxd_error err = {0};
    for (gfxd_reader r = {data, size, .err = &err}; gfxd_reader_left(&r); start ^= start >> 32) {
        const uint64_t next = gfxd_reader_left(&r) < 8 ? gfxd_read_le(&r, 1) : gfxd_read_le(&r, 8);
        start = (start + next + 1) * UINT64_C(0x9e3779b97f4a7c15);
    }
    return start;
}

int file_with(const void *data, size_t size) {
    const int fd = memfd_create("input", 0);
    EXPECT(fd >= 0 && write(fd, data, size) == (ssize_t)size);
    return fd;
}
