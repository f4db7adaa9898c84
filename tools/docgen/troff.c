#include "troff.h"

#include "base/text.h"

/* troff would set these as typography, which cannot be pasted into a shell. */
void write_text(gfxd_out *out, gfxd_text text) {
    static const char *const escapes[UINT8_MAX + 1] = {['-'] = "\\-",   ['\\'] = "\\e",  ['\''] = "\\(aq",
                                                       ['`'] = "\\(ga", ['^'] = "\\(ha", ['~'] = "\\(ti"};
    for (size_t i = 0; i < text.size; i++) {
        const char c = text.data[i], *escape = escapes[(uint8_t)c];
        if (c == '.' && (!i || text.data[i - 1] == '\n'))
            gfxd_out_string(out, "\\&");
        gfxd_out_string(out, escape ? escape : (const char[]){c, '\0'});
    }
}

void write_between(gfxd_out *out, const char *before, const char *text, const char *after) {
    gfxd_out_string(out, before);
    write_text(out, gfxd_text_of(text));
    gfxd_out_string(out, after);
}
