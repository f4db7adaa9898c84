#include "render/abbreviate.h"

#include "base/escape.h"
#include "base/text.h"

#include <ctype.h>

#define ELLIPSIS "..."
#define ANONYMOUS "(anonymous namespace)"

enum { MOST_KEPT = 2048 };

/* The size of the "name::" that `text` ends with, or 0. */
static size_t final_qualifier(gfxd_text text) {
    if (gfxd_text_ends(text, ANONYMOUS "::"))
        return strlen(ANONYMOUS "::");
    if (!gfxd_text_ends(text, "::"))
        return 0;
    size_t start = text.size - strlen("::");
    while (start && (isalnum((unsigned char)text.data[start - 1]) || text.data[start - 1] == '_'))
        start--;
    return start + strlen("::") < text.size ? text.size - start : 0;
}

void gfxd_write_abbreviated(gfxd_out *out, gfxd_text name, size_t width) {
    if (gfxd_printable_width(name) <= width) {
        gfxd_out_printable(out, name);
        return;
    }
    char buffer[MOST_KEPT];
    gfxd_text kept = {buffer, 0};
    for (size_t i = gfxd_text_starts(name, "void ") ? strlen("void ") : 0;
         i < name.size && kept.size < sizeof buffer; i++) {
        buffer[kept.size++] = name.data[i];
        kept.size -= final_qualifier(kept);
    }
    gfxd_out_printable(out, gfxd_printable_prefix(kept, width - strlen(ELLIPSIS)));
    gfxd_out_string(out, ELLIPSIS);
}

size_t gfxd_write_path_end(gfxd_out *out, gfxd_text path, size_t width) {
    const char *start = gfxd_printable_width(path) > width ? ELLIPSIS : "";
    while (path.size && strlen(start) + gfxd_printable_width(path) > width)
        do
            path = (gfxd_text){path.data + 1, path.size - 1};
        while (path.size && (path.data[0] & 0xc0) == 0x80); /* the rest of a UTF-8 character */
    gfxd_out_string(out, start);
    gfxd_out_printable(out, path);
    return strlen(start) + gfxd_printable_width(path);
}
