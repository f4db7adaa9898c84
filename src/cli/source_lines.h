/* Source lines for the commands that show code: where an instruction came from, and the text there.
 *
 * Nothing here is an error. Damaged DWARF and missing source files are warnings, which wait for
 * cli_source_lines_close so that they come in the same order for any number of threads. Every function
 * takes NULL for its first argument, and then knows nothing. */
#ifndef GFXD_CLI_SOURCE_LINES_H
#define GFXD_CLI_SOURCE_LINES_H

#include "cli/run.h"
#include "debug/debug.h"

/* The source files of a run, each read once, with the run's --path-map applied. */
typedef struct cli_sources cli_sources;
/* The lines of one code object. Once it is open, any number of threads may ask at once. */
typedef struct cli_source_lines cli_source_lines;

/* Before the walk. NULL, after a message that makes the exit code 2, if there is no memory. */
cli_sources *cli_sources_create(cli_run *run);
/* When all tasks have finished. It silently closes any lines that are still open. */
void cli_sources_destroy(cli_sources *sources);

/* From any thread that has `elf` to itself. `image` is to live until the close. NULL if the object has no
 * DWARF; `err` is only for lack of memory. */
cli_source_lines *cli_source_lines_open(cli_sources *sources, const gfxd_image *image, gfxd_elf *elf,
                                        gfxd_error *err);
/* In turn. Warns of damage, and of each source file that was wanted in vain or has changed, once in a run. */
void cli_source_lines_close(cli_source_lines *lines);

/* Whether the line table covers `address` in `section`. The line may still be 0. The file's name is as DWARF
 * has it, and lives until the close. */
bool cli_source_lines_at(const cli_source_lines *lines, uint32_t section, uint64_t address,
                         gfxd_source_place *place);
/* As gfxd_debug_frames. */
size_t cli_source_lines_frames(cli_source_lines *lines, uint32_t section, uint64_t address,
                               gfxd_frame frames[GFXD_MAX_FRAMES]);
/* Whether the text of that line is to be had. It has no line end, may hold any bytes, and lives as long as
 * the sources. */
bool cli_source_lines_text(cli_source_lines *lines, gfxd_source_place place, gfxd_text *text);

/* When all tasks have finished. The real paths of the files that such text has come from, sorted. */
cli_strings cli_sources_quoted(const cli_sources *sources, gfxd_arena *arena, gfxd_error *err);

static inline bool cli_is_same_line(gfxd_source_place a, gfxd_source_place b) {
    return a.line == b.line && a.file.size == b.file.size &&
           (!a.file.size || a.file.data == b.file.data || memcmp(a.file.data, b.file.data, a.file.size) == 0);
}

/* A line of source as printable text, with so many spaces for each tab. */
void cli_write_source_text(gfxd_out *out, gfxd_text text, size_t tab_width);

#endif
