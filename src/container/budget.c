#include "container/budget.h"

#include <inttypes.h>

enum { GIB_SHIFT = 30 };

static uint64_t saturated_product(uint64_t a, uint64_t b) {
    return b && a > UINT64_MAX / b ? UINT64_MAX : a * b;
}

gfxd_budget gfxd_budget_start(gfxd_limits limits, uint64_t on_disk) {
    limits.depth = limits.depth ? limits.depth : GFXD_DEFAULT_DEPTH;
    limits.size = limits.size ? limits.size : (uint64_t)GFXD_DEFAULT_SIZE_GIB << GIB_SHIFT;
    limits.expansion = limits.expansion ? limits.expansion : GFXD_DEFAULT_EXPANSION;
    return (gfxd_budget){limits, on_disk};
}

bool gfxd_budget_check_depth(const gfxd_budget *budget, unsigned depth, uint64_t offset, gfxd_error *err) {
    return depth <= budget->limits.depth ||
           gfxd_fail(err, offset,
                     "containers are nested more than %" PRIu64 " deep; --max-depth raises the limit",
                     budget->limits.depth);
}

bool gfxd_budget_check_size(const gfxd_budget *budget, uint64_t size, uint64_t offset, gfxd_error *err) {
    return size <= budget->limits.size ||
           gfxd_fail(err, offset,
                     "it would unpack to %" PRIu64 " bytes or more, and the limit is %" PRIu64
                     "; --max-size raises it",
                     size, budget->limits.size);
}

bool gfxd_budget_check_expansion(const gfxd_budget *budget, gfxd_allowance allowance, uint64_t size,
                                 uint64_t offset, gfxd_error *err) {
    const uint64_t earned = saturated_product(budget->on_disk, budget->limits.expansion);
    const uint64_t granted = (uint64_t)allowance << GIB_SHIFT, most = earned > granted ? earned : granted;
    return (size <= most && budget->unpacked <= most - size) ||
           gfxd_fail(err, offset,
                     "the input would unpack to more than %d GiB and %" PRIu64
                     " times its size; --max-expansion raises the limit",
                     allowance, budget->limits.expansion);
}

bool gfxd_budget_unpack(gfxd_budget *budget, gfxd_allowance allowance, uint64_t size, uint64_t offset,
                        gfxd_error *err) {
    if (!gfxd_budget_check_expansion(budget, allowance, size, offset, err))
        return false;
    budget->unpacked += size;
    return true;
}

/* Containers that only nest cover each byte once at each depth. */
bool gfxd_budget_visit(gfxd_budget *budget, uint64_t size, uint64_t offset, gfxd_error *err) {
    budget->visited += size;
    return budget->visited <=
               saturated_product(budget->on_disk + budget->unpacked, 2 * budget->limits.depth + 2) ||
           gfxd_fail(err, offset, "its containers overlap too often (damaged file?); the rest is not read");
}
