#include "analysis/path_ends.h"

#include "container/image.h"

#include <ctype.h>

static size_t count_while(gfxd_text text, size_t at, int (*is_wanted)(int)) {
    size_t end = at;
    while (end < text.size && is_wanted((unsigned char)text.data[end]))
        end++;
    return end - at;
}

/* Of a piece such as the ".1" in "libm.so.1", the "-6" or "6" in "rocm-6.2" and "rocm6.2", or the hash that
 * auditwheel puts in "libm-1a2b3c4d.so". A number alone, as in "gemm_128.co", may be all that tells two files
 * apart. */
static size_t version_size(gfxd_text name, size_t at) {
    enum { SHORTEST_HASH = 7 };
    const char first = name.data[at];
    if ((first == '-' || first == '+') && count_while(name, at + 1, isxdigit) >= SHORTEST_HASH)
        return 1 + count_while(name, at + 1, isxdigit);
    if ((first == '-' || first == '.') && count_while(name, at + 1, isdigit))
        return 1 + count_while(name, at + 1, isalnum);
    const size_t digits = count_while(name, at, isdigit), end = at + digits;
    return end < name.size && name.data[end] == '.' && count_while(name, end + 1, isdigit) ? digits : 0;
}

static uint64_t hash_without_versions(uint64_t hash, gfxd_text name) {
    for (size_t at = 0; at < name.size;) {
        const size_t skipped = version_size(name, at);
        if (!skipped)
            hash = gfxd_hash_number(hash, (uint8_t)name.data[at]);
        at += skipped ? skipped : 1;
    }
    return gfxd_hash_number(hash, 0);
}

/* Takes the last name off the path. */
static gfxd_text take_name(gfxd_text *path) {
    size_t start = path->size;
    while (start && !strchr("/" GFXD_MEMBER_SEPARATOR, path->data[start - 1]))
        start--;
    const gfxd_text name = {path->data + start, path->size - start};
    path->size = start ? start - 1 : 0;
    return name;
}

gfxd_path_ends gfxd_path_ends_of(const gfxd_unit *unit) {
    gfxd_text file = gfxd_text_of(unit->file ? unit->file : "");
    gfxd_text member = gfxd_text_of(unit->member ? unit->member : "");
    gfxd_path_ends ends = {{0}, {0}};
    for (size_t count = 1; count <= GFXD_LONGEST_PATH_END; count++) {
        const gfxd_text name = take_name(member.size ? &member : &file);
        ends.exact[count] = gfxd_hash_text(ends.exact[count - 1], name);
        ends.without_versions[count] = hash_without_versions(ends.without_versions[count - 1], name);
    }
    return ends;
}
