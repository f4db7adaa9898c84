#include "cli/objects.h"

#include "cli/origin.h"
#include "cli/uri.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    ENTRY_ID = CLI_ORIGIN_COUNT,
    KIND,
    VERSION,
    SIZE,
    OFFSET,
    URI,
    COMPRESSED,
    LOCATION,
    PATH,
    COLUMN_COUNT
};

static const cli_column columns[COLUMN_COUNT] = {
    CLI_ORIGIN_COLUMNS,
    [ENTRY_ID] = {"entry_id", "ENTRY ID", CLI_ASIDE, 38},
    [KIND] = {"kind", "KIND", CLI_WORD, 11},
    [VERSION] = {"code_object_version", "VERSION", CLI_COUNT},
    [SIZE] = {"size", "SIZE", CLI_COUNT, 9},
    [OFFSET] = {"offset", "OFFSET", CLI_ADDRESS, 10},
    [URI] = {"uri"},
    [COMPRESSED] = {"compressed"},
    [LOCATION] = {"location"},
    [PATH] = {"path", "WRITTEN TO"},
};

void cli_objects_begin(cli_objects *objects, cli_run *run, bool extracting) {
    static const int listed[] = {CLI_FILE_AT, CLI_BUNDLE_AT, CLI_TARGET_AT, KIND,   VERSION,
                                 SIZE,        OFFSET,        ENTRY_ID,      CLI_END};
    static const int extracted[] = {CLI_BUNDLE_AT, CLI_TARGET_AT, SIZE, PATH, CLI_END};
    objects->resolved = NULL;
    objects->absolute_path = NULL;
    cli_table_init(
        &objects->table, run,
        (cli_layout){"objects", columns, extracting ? COLUMN_COUNT : PATH, extracting ? extracted : listed});
    cli_table_begin(&objects->table);
}

static const char *uri_of(cli_objects *objects, const gfxd_image *image, char text[CLI_URI_MAX]) {
    const cli_file *file = objects->table.run->file;
    if (objects->table.format == CLI_TEXT || !image->in_file || file->is_stream)
        return NULL;
    if (objects->resolved != file) {
        free(objects->absolute_path);
        objects->absolute_path = realpath(file->path, NULL);
        objects->resolved = file;
    }
    if (!objects->absolute_path || strlen(objects->absolute_path) >= PATH_MAX)
        return NULL;
    cli_uri_format(&(cli_uri){objects->absolute_path, gfxd_image_offset(image), gfxd_image_size(image)}, "",
                   text);
    return text;
}

void cli_objects_row(cli_objects *objects, const gfxd_image *image, const char *written_path) {
    char uri[CLI_URI_MAX];
    char *location = NULL;
    const gfxd_place place = gfxd_image_place(image);
    if (objects->table.format != CLI_TEXT &&
        asprintf(&location, "%s%s%s", image->label, place.text[0] ? ": " : "", place.text) < 0) {
        location = NULL;
        cli_run_fail(objects->table.run, "out of memory");
    }
    cli_cell cells[COLUMN_COUNT] = {
        [ENTRY_ID] = cli_string(gfxd_image_entry_id(image)),
        [KIND] = cli_string(gfxd_image_kind_name(gfxd_image_get_kind(image))),
        [VERSION] = cli_number(image->version ? image->version : GFXD_UNKNOWN),
        [SIZE] = cli_number(gfxd_image_size(image)),
        [OFFSET] = cli_number(gfxd_image_offset(image)),
        [URI] = cli_string(uri_of(objects, image, uri)),
        [COMPRESSED] = cli_bool(image->compressed),
        [LOCATION] = cli_string(location),
        [PATH] = cli_string(written_path),
    };
    cli_origin_fill(objects->table.run, image, cells);
    cli_table_row(&objects->table, cli_run_out(objects->table.run), cells);
    free(location);
}

void cli_objects_end(cli_objects *objects) {
    cli_table_end(&objects->table);
    free(objects->absolute_path);
}
