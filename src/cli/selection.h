/* Which targets and kernels -t and -k select, and which of their patterns have selected nothing. */
#ifndef GFXD_CLI_SELECTION_H
#define GFXD_CLI_SELECTION_H

#include "cli/inputs.h"
#include "container/image.h"

#include <stdatomic.h>

enum { CLI_TARGETS_NAMED = 64 };

typedef struct {
    gfxd_text text;
    gfxd_text compact; /* without spaces, in which demanglers differ */
    bool is_glob;
    bool glob_has_match; /* as it was given */
    enum { CLI_LOOSE, CLI_EXACT_MANGLED, CLI_EXACT_DEMANGLED } mode;
    atomic_bool matched;
} cli_kernel_pattern;

typedef struct {
    const cli_options *options;
    cli_kernel_pattern *kernels;
    bool *target_matched;
    gfxd_target present[CLI_TARGETS_NAMED]; /* in order, for the message */
    size_t present_count;
    bool more_present;
} cli_selection;

/* An exact name anywhere in the input rules out loose matches everywhere, and output cannot wait for the end
 * of the input. So with -k, this first looks through the symbols of `files`. Fails for lack of memory. */
bool cli_selection_prepare(cli_selection *selection, const cli_options *options,
                           const gfxd_walk_options *walk, cli_files *files, gfxd_error *err);

/* From the walking thread. */
bool cli_selects_target(cli_selection *selection, const gfxd_target *target);
/* From any thread. `name` is as in the file, with a NUL after it. True for all if there is no -k. */
bool cli_selects_kernel(cli_selection *selection, gfxd_text name);

/* Whether the image holds a kernel that -k selects. True for all if there is no -k. */
bool cli_selects_image(cli_selection *selection, const gfxd_image *image, gfxd_error *err);
/* The longest selected target id in the first few files, to lay out a table whose rows are yet to come. */
size_t cli_selection_target_width(cli_selection *selection, cli_files *files);

/* A name in the form in which it is compared. `buffer` has room for it and a NUL, and may be where it is. */
gfxd_text cli_without_spaces(gfxd_text text, char *buffer);

/* Says which patterns matched nothing. Returns false if -t or -k as a whole matched nothing. */
bool cli_selection_report(const cli_selection *selection);

#endif
