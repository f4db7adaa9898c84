/* Keeps an input within the limits on depth and size. */
#ifndef GFXD_CONTAINER_BUDGET_H
#define GFXD_CONTAINER_BUDGET_H

#include "base/error.h"
#include "base/limits.h"

/* Zero is the default for each. */
typedef struct {
    uint64_t depth, size, expansion;
} gfxd_limits;

/* What one input has used so far. */
typedef struct {
    gfxd_limits limits;
    uint64_t on_disk;  /* bytes of the input, and of the files that it points to */
    uint64_t unpacked; /* bytes that have come out, at any depth */
    uint64_t visited;  /* bytes of the containers that have been entered */
} gfxd_budget;

gfxd_budget gfxd_budget_start(gfxd_limits limits, uint64_t on_disk);

/* Each fails with a message, about that offset, which names the flag to raise the limit. */
bool gfxd_budget_check_depth(const gfxd_budget *budget, unsigned depth, uint64_t offset, gfxd_error *err);
bool gfxd_budget_check_size(const gfxd_budget *budget, uint64_t size, uint64_t offset, gfxd_error *err);
/* Whether `size` more may come out of the input. */
bool gfxd_budget_check_expansion(const gfxd_budget *budget, gfxd_allowance allowance, uint64_t size,
                                 uint64_t offset, gfxd_error *err);
/* The same, for bytes that have come out and are now counted. */
bool gfxd_budget_unpack(gfxd_budget *budget, gfxd_allowance allowance, uint64_t size, uint64_t offset,
                        gfxd_error *err);

/* Fails once containers have overlapped so often that the work is no longer in step with the input. */
bool gfxd_budget_visit(gfxd_budget *budget, uint64_t size, uint64_t offset, gfxd_error *err);

#endif
