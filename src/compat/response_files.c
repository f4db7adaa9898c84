#include "compat/response_files.h"

#include "base/source.h"
#include "base/text.h"

#define HAVE_DECL_BASENAME 1 /* or libiberty's header declares its own */
#include <libiberty/libiberty.h>

static void note_files_named_in(gfxd_reads *reads, const char *path) {
    gfxd_error err = {0};
    gfxd_arena scratch = {0};
    gfxd_source *source = gfxd_source_open_regular(path, &err);
    if (source) {
        gfxd_reader r = gfxd_range_load(gfxd_source_range(source), &scratch, &err);
        char **words = buildargv(gfxd_text_copy(gfxd_read_text(&r, r.size), &scratch, &err).data);
        compat_note_response_files(reads, words);
        freeargv(words);
    }
    if (gfxd_lacks_memory(&err))
        reads->has_gaps = true;
    gfxd_source_release(source);
    gfxd_arena_free(&scratch);
}

/* libiberty expands them, and does not tell which files it has read. */
void compat_note_response_files(gfxd_reads *reads, char *const *words) {
    for (; *words; words++) {
        struct stat file;
        if (**words != '@' || stat(*words + 1, &file) != 0 ||
            gfxd_read_state_of(reads, &file) != GFXD_NOT_READ)
            continue;
        gfxd_note_read_as(reads, &file, GFXD_READ);
        note_files_named_in(reads, *words + 1);
    }
}
