/* `check --device`: images are gathered by the bundle that the runtime would choose among, and judged at the
 * end. */
#ifndef GFXD_CLI_CHECK_DEVICES_H
#define GFXD_CLI_CHECK_DEVICES_H

#include "analysis/device.h"
#include "analysis/intern.h"
#include "cli/check/findings.h"
#include "kernel/kernel.h"

/* Start from a zeroed one. */
typedef struct {
    gfxd_target *devices;
    size_t device_count;
    struct cli_library **libraries; /* in the order of the input */
    size_t library_count;
    void *library_tree, *unit_tree;
    void *damage_tree; /* the labels at which damage was met, and those of all that holds them */
    gfxd_arena arena;
} cli_devices;

/* Returns false after a message. */
bool cli_devices_choose(cli_devices *devices, const cli_options *options);
/* In turn. */
void cli_devices_add(cli_devices *devices, const cli_run *run, const gfxd_image *image, const gfxd_elf *elf,
                     gfxd_kernel_list kernels, gfxd_error *err);
void cli_devices_add_damage(void *devices, const char *file, const gfxd_problem *problem);
void cli_devices_judge(cli_devices *devices, cli_findings *findings);
/* After that: libraries by devices, as text or as a further member of the JSON document. */
void cli_devices_write_matrix(const cli_devices *devices, cli_run *run);
void cli_devices_free(cli_devices *devices);

/* What the files of this folder share. */
typedef struct cli_library {
    const char *file, *member; /* the second may be NULL */
    const char *name;          /* for people */
    const char *key;
    struct cli_unit **units;
    size_t unit_count;
    bool is_damaged; /* so that it may have units that were not seen */
    struct {
        gfxd_load_kind worst;
        size_t failed; /* units */
        bool is_unlinked;
    } *verdicts; /* for each device */
} cli_library;

/* What the runtime chooses one image from: a bundle, a bare code object, or those embedded in one file. */
typedef struct cli_unit {
    const cli_library *library;
    const char *member;
    uint64_t bundle;
    gfxd_candidate_image *candidates;
    size_t candidate_count;
    gfxd_text *kernels; /* of all its images, each once */
    size_t kernel_count;
    gfxd_intern_table names;
} cli_unit;

bool cli_devices_saw_damage(const cli_devices *devices, const cli_library *library);

#endif
