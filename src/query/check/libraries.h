/* For `check --device`: images, gathered by library and by the bundle that the runtime would choose among. */
#ifndef GFXD_QUERY_CHECK_LIBRARIES_H
#define GFXD_QUERY_CHECK_LIBRARIES_H

#include "analysis/device.h"
#include "analysis/intern.h"
#include "kernel/kernel.h"
#include "run/run.h"

typedef struct {
    const char *file, *member; /* the second may be NULL */
    const char *name;          /* for people */
    const char *key;
    struct gfxd_load_unit **units;
    size_t unit_count;
} gfxd_library;

/* What the runtime chooses one image from: a bundle, a bare code object, or those embedded in one file. */
typedef struct gfxd_load_unit {
    const gfxd_library *library;
    const char *member;
    uint64_t bundle;
    gfxd_candidate_image *candidates;
    size_t candidate_count;
    gfxd_text *kernels; /* of all its images, each once */
    size_t kernel_count;
    gfxd_intern_table names;
} gfxd_load_unit;

/* Start from a zeroed one. */
typedef struct {
    gfxd_library **items; /* in the order of the input */
    size_t count;
    void *library_tree, *unit_tree;
    void *damage_tree;    /* the labels at which damage was met, and those of all that holds them */
    bool has_lost_damage; /* for lack of memory, so that any library may be damaged */
    gfxd_arena arena;
} gfxd_libraries;

/* Both in turn. */
void gfxd_libraries_add(gfxd_libraries *libraries, const gfxd_run *run, const gfxd_image *image,
                        const gfxd_elf *elf, gfxd_kernel_list kernels, gfxd_error *err);
void gfxd_libraries_add_damage(gfxd_libraries *libraries, const char *file, const gfxd_problem *problem,
                               gfxd_error *err);
/* If it is, it may have units that were not seen. */
bool gfxd_library_is_damaged(const gfxd_libraries *libraries, const gfxd_library *library);
void gfxd_libraries_free(gfxd_libraries *libraries);

#endif
