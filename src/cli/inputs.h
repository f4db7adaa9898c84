/* From the inputs that were named to the files that are to be read. */
#ifndef GFXD_CLI_INPUTS_H
#define GFXD_CLI_INPUTS_H

#include "base/source.h"
#include "cli/options.h"

#include <sys/stat.h>

typedef struct {
    const char *path;      /* "-" for standard input */
    const char *memory;    /* the file to open instead, if the path is the URI of a process's memory */
    size_t argument;       /* the index of the input that led to it */
    bool searched;         /* found in a directory, rather than named */
    bool is_stream;        /* cannot be opened again, so has no URI */
    uint64_t offset, size; /* the part that a URI names, else 0 and UINT64_MAX */
    uint64_t image;        /* the one that a URI names, else 0 */
    uint64_t weight;       /* its bytes, for progress */
    const char *problem;   /* why it cannot be read, if that is known already */
    gfxd_source *kept;     /* a stream that has been read */
    char *owned_problem;   /* why that failed */
    struct cli_packed_notes *notes; /* Triton's JSON among its members, once a job has asked for some */
} cli_file;

typedef struct {
    cli_file *items;
    size_t count;
    uint64_t weight;
    void *seen; /* a search tree of the files' identities */
    bool has_noted_references;
    gfxd_arena arena;
} cli_files;

/* Notes them as read. Fails only for lack of memory. Free the files in any case. */
bool cli_files_find(cli_files *files, cli_strings inputs, gfxd_error *err);
void cli_files_free(cli_files *files);
/* Notes as read the files that they point to: members of thin archives, and kpack archives and manifests. */
void cli_files_note_references(cli_files *files, gfxd_limits limits);

/* Whether to read a file that one of them points to. One that a search has found is read by itself. */
bool cli_files_follow(const cli_files *files, const cli_file *from, const char *path);

/* The caller releases the range's source, which is NULL if nothing can be read. */
gfxd_range cli_file_open(cli_file *file, gfxd_error *err);
/* Opens and walks it. A failure to open goes to the visitor too. */
void cli_file_walk(cli_file *file, gfxd_walk_options options, const gfxd_visitor *visitor);

#endif
