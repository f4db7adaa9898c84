#include "query/shared_options.h"

#include "analysis/occupancy.h"

#include <ctype.h>
#include <stdlib.h>

void gfxd_parse_block_size(const gfxd_setting *s) {
    uint64_t size = 1;
    const char *at = s->text;
    for (char *end = NULL; isdigit((unsigned char)*at); at = end + (*end && strchr("xX,*", *end) && end[1])) {
        const uint64_t count = strtoull(at, &end, 10);
        size = count <= GFXD_LARGEST_WORKGROUP && size * count <= GFXD_LARGEST_WORKGROUP ? size * count : 0;
    }
    if (*at || !size)
        gfxd_fail(s->err, GFXD_NO_OFFSET,
                  "--block-size needs 1 to %d work-items, as in 256 or 16x16, not '%s'",
                  GFXD_LARGEST_WORKGROUP, s->text);
    *(uint64_t *)s->member = size;
}

void gfxd_parse_dynamic_lds(const gfxd_setting *s) {
    if (strcmp(s->text, "0") == 0)
        *(uint64_t *)s->member = GFXD_NO_DYNAMIC_LDS;
    else
        gfxd_parse_size(s);
}

const char *gfxd_wave_size_choice(size_t index) {
    return index == 0 ? "32" : index == 1 ? "64" : NULL;
}

void gfxd_parse_wave_size(const gfxd_setting *s) {
    const bool is_32 = strcmp(s->text, "32") == 0;
    if (!is_32 && strcmp(s->text, "64") != 0)
        gfxd_fail(s->err, GFXD_NO_OFFSET, "--wave-size takes 32 or 64, not '%s'", s->text);
    *(unsigned *)s->member = is_32 ? 32 : 64;
}

void gfxd_parse_path_map(const gfxd_setting *s) {
    gfxd_strings_add(s->member, s->text, s->arena, s->err);
    if (!strchr(s->text, '='))
        gfxd_fail(s->err, GFXD_NO_OFFSET, "--path-map needs OLD=NEW, not '%s'", s->text);
}
