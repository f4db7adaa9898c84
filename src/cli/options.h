/* What the command line asked for. */
#ifndef GFXD_CLI_OPTIONS_H
#define GFXD_CLI_OPTIONS_H

#include "analysis/occupancy.h"
#include "container/walk.h"

enum { CLI_EXIT_DONE = 0, CLI_EXIT_NO = 1, CLI_EXIT_TROUBLE = 2 };

typedef enum {
    CLI_TEXT,
    CLI_JSON,
    CLI_CSV,
    CLI_GITHUB,
    CLI_SARIF,
    CLI_MARKDOWN,
    CLI_FORMAT_COUNT
} cli_format;
typedef enum { CLI_COLOR_AUTO, CLI_COLOR_ALWAYS, CLI_COLOR_NEVER, CLI_COLOR_COUNT } cli_color_mode;

typedef struct {
    const char **items;
    size_t count;
} cli_strings;

/* For a list that only this function has grown. The item is not copied. */
static inline void cli_strings_add(cli_strings *list, const char *item, gfxd_arena *arena, gfxd_error *err) {
    const char **items =
        (const char **)gfxd_arena_grow(arena, (void *)list->items, list->count, sizeof *items, err);
    if (!items)
        return;
    list->items = items;
    items[list->count++] = item;
}

/* Zero is the default for each. */
typedef struct {
    cli_strings inputs, targets, kernels;
    unsigned threads; /* 0 for all cores */
    cli_format format;
    cli_color_mode color;
    const char *output, *sort;
    uint64_t top;       /* 0 for all */
    unsigned wave_size; /* 0 for each kernel's own */
    uint64_t most_code; /* in a report */
    gfxd_walk_options walk;
    gfxd_launch launch;
    cli_strings devices, ignored, fail_on; /* split at commas, and trimmed */
    bool is_strict, shows_code;
    cli_strings path_maps; /* each as OLD=NEW */
    const char *load_base; /* as it was given, or NULL */
    bool shows_mix, shows_lines, shows_source, shows_live, counts_hits, lists_hits, ignores_case;
    bool strips_debug, compresses, allows_missing, is_dry_run;
    bool args;
    bool as_assembly;
    bool kernels_are_functions; /* -k may name any function, not only a kernel */
} cli_options;

#endif
