/* Which library loads on which device. */
#include "base/escape.h"
#include "cli/check/devices.h"

#include <stdio.h>

enum { GAP = 2, WIDEST_NAME = 100, NARROWEST_CELL = 16 };

static const struct {
    const char *key, *word, *color;
} kinds[] = {
    [GFXD_LOADS_EXACT] = {"exact", "yes"},
    [GFXD_LOADS_GENERIC] = {"generic", "yes, generic"},
    [GFXD_LOADS_SPIRV] = {"spirv", "yes, SPIR-V", CLI_YELLOW},
    [GFXD_LOADS_NOT] = {NULL, "NO", CLI_RED},
};

static void write_json(const cli_devices *d, gfxd_out *out) {
    static const cli_column columns[] = {{"file"}, {"member"},  {"device"},          {"loads"},
                                         {"by"},   {"bundles"}, {"bundles_without"}, {"linked"}};
    gfxd_out_string(out, ", \"devices\": [");
    for (size_t i = 0; i < d->library_count; i++) {
        const cli_library *library = d->libraries[i];
        for (size_t j = 0; j < d->device_count; j++) {
            const bool is_known = !library->is_damaged || library->verdicts[j].failed;
            const cli_cell cells[GFXD_COUNT(columns)] = {
                cli_string(library->file),
                cli_string(library->member),
                cli_string(d->devices[j].id),
                is_known ? cli_bool(!library->verdicts[j].failed) : cli_string(NULL),
                cli_string(is_known ? kinds[library->verdicts[j].worst].key : NULL),
                cli_number(library->unit_count),
                cli_number(library->verdicts[j].failed),
                cli_bool(!library->verdicts[j].is_unlinked)};
            gfxd_out_string(out, i || j ? ",\n" : "\n");
            cli_write_object(out, columns, GFXD_COUNT(columns), cells);
        }
    }
    gfxd_out_string(out, d->library_count ? "\n]" : "]");
}

static size_t cell_width(const gfxd_target *device) {
    return strlen(device->id) > NARROWEST_CELL ? strlen(device->id) : NARROWEST_CELL;
}

/* Padding comes before a cell, so that no line ends in spaces. Returns what the next must be padded by. */
static size_t write_cell(const cli_run *run, gfxd_out *out, size_t padding, const char *text,
                         const char *color, size_t width) {
    gfxd_out_repeat(out, ' ', padding);
    cli_write_colored(run, out, color, gfxd_text_of(text));
    const size_t used = gfxd_printable_width(gfxd_text_of(text));
    return GAP + (used < width ? width - used : 0);
}

static void write_text(const cli_devices *d, const cli_run *run, gfxd_out *out) {
    size_t width = strlen("LOADS ON");
    for (size_t i = 0; i < d->library_count; i++) {
        const size_t wanted = gfxd_printable_width(gfxd_text_of(d->libraries[i]->name));
        width = wanted > width && wanted <= WIDEST_NAME ? wanted : width;
    }
    size_t padding = write_cell(run, out, 0, "LOADS ON", CLI_BOLD, width);
    for (size_t j = 0; j < d->device_count; j++)
        padding = write_cell(run, out, padding, d->devices[j].id, CLI_BOLD, cell_width(&d->devices[j]));
    for (size_t i = 0; i < d->library_count; i++) {
        const cli_library *library = d->libraries[i];
        gfxd_out_char(out, '\n');
        padding = write_cell(run, out, 0, library->name, NULL, width);
        for (size_t j = 0; j < d->device_count; j++) {
            const size_t failed = library->verdicts[j].failed;
            const gfxd_load_kind worst = library->verdicts[j].worst;
            char partly[64];
            (void)snprintf(partly, sizeof partly, "NO: %zu of %zu fail", failed, library->unit_count);
            const char *word = failed && failed < library->unit_count ? partly : kinds[worst].word;
            const char *doubt = failed                             ? NULL
                                : library->is_damaged              ? "unknown: damaged"
                                : library->verdicts[j].is_unlinked ? "once linked"
                                                                   : NULL;
            padding = write_cell(run, out, padding, doubt ? doubt : word,
                                 doubt ? CLI_YELLOW : kinds[worst].color, cell_width(&d->devices[j]));
        }
    }
    gfxd_out_string(out, "\n\n");
}

void cli_devices_write_matrix(const cli_devices *devices, cli_run *run) {
    if (run->options->format == CLI_JSON && devices->device_count)
        write_json(devices, cli_run_out(run));
    else if (run->options->format == CLI_TEXT && devices->library_count)
        write_text(devices, run, cli_run_out(run));
}
