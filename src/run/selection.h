/* Which targets and kernels -t and -k select, and which of their patterns have selected nothing. */
#ifndef GFXD_RUN_SELECTION_H
#define GFXD_RUN_SELECTION_H

#include "container/image.h"
#include "run/client.h"
#include "run/inputs.h"

#include <stdatomic.h>

enum { GFXD_TARGETS_NAMED = 64 };

typedef struct {
    gfxd_text text;
    gfxd_text compact; /* without spaces, in which demanglers differ */
    bool is_glob;
    bool glob_has_match; /* as it was given */
    enum { GFXD_LOOSE, GFXD_EXACT_MANGLED, GFXD_EXACT_DEMANGLED } mode;
    atomic_bool matched;
} gfxd_kernel_pattern;

typedef struct {
    const gfxd_scope *scope;
    gfxd_kernel_pattern *kernels;
    bool *target_matched;
    gfxd_target present[GFXD_TARGETS_NAMED]; /* in order, for the message */
    size_t present_count;
    bool more_present;
} gfxd_selection;

/* An exact name anywhere in the input rules out loose matches everywhere, and output cannot wait for the end
 * of the input. So with -k, this first looks through the symbols of `files`. Fails for lack of memory. */
bool gfxd_selection_prepare(gfxd_selection *selection, const gfxd_scope *scope, const gfxd_walk_options *walk,
                            gfxd_files *files, gfxd_error *err);

/* From the walking thread. */
bool gfxd_selects_target(gfxd_selection *selection, const gfxd_target *target);
/* From any thread. `name` is as in the file, with a NUL after it. True for all if there is no -k. */
bool gfxd_selects_kernel(gfxd_selection *selection, gfxd_text name);

/* Whether the image holds a kernel that -k selects. True for all if there is no -k. */
bool gfxd_selects_image(gfxd_selection *selection, const gfxd_image *image, gfxd_error *err);
/* The longest selected target id in the first few files, to lay out a table whose rows are yet to come. */
size_t gfxd_selection_target_width(gfxd_selection *selection, gfxd_files *files);

/* A name in the form in which it is compared. `buffer` has room for it and a NUL, and may be where it is. */
gfxd_text gfxd_without_spaces(gfxd_text text, char *buffer);

/* Says which patterns matched nothing. Returns false if -t or -k as a whole matched nothing. */
bool gfxd_selection_report(const gfxd_selection *selection, gfxd_client *client);

#endif
