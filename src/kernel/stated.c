#include "kernel/stated.h"

#include "base/packed.h"

void gfxd_refuse_count(const char *key, uint64_t offset, gfxd_error *err) {
    gfxd_fail(err, offset, "a kernel's %s in the metadata is not a count", key);
}

void gfxd_take_counts(gfxd_kernel *kernel, gfxd_text map, const gfxd_stated_count *counts, uint64_t offset,
                      gfxd_error *err) {
    for (; counts->key; counts++) {
        const gfxd_text value = gfxd_packed_get(map, counts->key);
        const uint64_t number = gfxd_packed_number(value);
        if (number != GFXD_UNKNOWN)
            kernel->value[counts->property] = number;
        else if (value.size)
            gfxd_refuse_count(counts->key, offset, err);
    }
}
