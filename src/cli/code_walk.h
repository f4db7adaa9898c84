/* The shape of a command that lists code: each code object is cut into chunks, and each chunk is a task. */
#ifndef GFXD_CLI_CODE_WALK_H
#define GFXD_CLI_CODE_WALK_H

#include "cli/run.h"
#include "cli/source_lines.h"
#include "program/program.h"
#include "render/lines.h"

/* A code object. It does not change while its chunks are being listed. */
typedef struct {
    cli_run *run;
    const void *context; /* the view's */
    gfxd_image *image;
    gfxd_elf elf;
    gfxd_program program;
    gfxd_regions regions; /* those that -k selects */

    cli_source_lines *source_lines; /* if the view has sources, and the object has DWARF */
    const void *own;                /* what the view's `load` has added */
} cli_code;

typedef struct {
    const cli_code *code;
    const gfxd_region *region;
    gfxd_reader bytes;       /* the region's, then those of its section that an instruction could run into */
    gfxd_function *function; /* NULL if the view reads the bytes */
    unsigned worker;
    gfxd_lines *lines;
    gfxd_arena *scratch; /* lasts for the chunk */
    gfxd_error *err;
} cli_code_piece;

typedef struct {
    gfxd_level level; /* that each function is built to */
    const void *context;
    bool reads_bytes;     /* in place of the program model, as the stand-ins do */
    cli_sources *sources; /* may be NULL */
    /* Fills the program and the regions in its own way, from the arena of the ELF file. May be NULL. */
    void (*load)(cli_code *code, gfxd_error *err);
    /* These run on any thread, and their output comes in order. With -k, an object that has nothing selected
     * is passed over. `begin` may be NULL. */
    void (*begin)(const cli_code *code, gfxd_out *out);
    void (*tabulate)(const cli_code *code, gfxd_out *out, gfxd_error *err); /* after `begin`; may be NULL */
    void (*list)(const cli_code_piece *piece, gfxd_out *out);
    void (*end)(const cli_code *code); /* in turn; may be NULL */
} cli_code_view;

/* Walks the inputs, and returns when all is listed. */
void cli_walk_code(cli_run *run, const cli_code_view *view);

/* The same in steps, for a command that walks the inputs itself. */
typedef struct {
    const cli_code_view *view;
    gfxd_lines *lines[GFXD_MAX_THREADS]; /* start from none */
    gfxd_decoder *decoders[GFXD_MAX_THREADS];
} cli_code_walk;

/* Takes a code object, and a cli_code_walk for its context. */
cli_image_visitor cli_code_walk_add;
void cli_code_walk_end(cli_run *run, cli_code_walk *walk);

#endif
