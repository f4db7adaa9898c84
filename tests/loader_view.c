/* loader_view ORIGINAL COPY [KIND OFFSET SIZE NEW_ADDRESS]...: the loader's comparison, on files that gfxdump
 * would never write. KIND is the number of a gfxd_expectation_kind. */
#include "rewrite/loader_view.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_EXPECTATIONS = 16 };

int main(int argc, char **argv) {
    gfxd_error err = {0};
    gfxd_source *original = argc >= 3 ? gfxd_source_open(argv[1], &err) : NULL,
                *copy = original ? gfxd_source_open(argv[2], &err) : NULL;
    if (!copy)
        return 2;
    gfxd_expectation expectations[MOST_EXPECTATIONS];
    size_t count = 0;
    for (char **word = argv + 3; word + 4 <= argv + argc && count < MOST_EXPECTATIONS; word += 4)
        expectations[count++] =
            (gfxd_expectation){(gfxd_expectation_kind)strtol(word[0], NULL, 0), strtoull(word[1], NULL, 0),
                               strtoull(word[2], NULL, 0), strtoull(word[3], NULL, 0)};
    gfxd_elf elf;
    gfxd_elf_open(&elf, gfxd_source_range(original), &err);
    gfxd_piece_table bytes = {&elf.arena, &err};
    gfxd_add_range(&bytes, gfxd_source_range(copy));
    const bool is_same = gfxd_compare_loaded(&elf, &bytes, expectations, count, &err);
    puts(err.what);
    gfxd_elf_close(&elf);
    gfxd_source_release(original);
    gfxd_source_release(copy);
    return !is_same;
}
