#include "cli/check/subject.h"

#include "base/escape.h"

void cli_subject_write_place(gfxd_out *out, const cli_subject *s) {
    const cli_finding_place *place = s->place;
    const gfxd_place inside = gfxd_place_of(place->bundle, place->embedded, NULL);
    const char *const parts[][2] = {{"", place->file},
                                    {GFXD_MEMBER_SEPARATOR, place->member},
                                    {", ", inside.text},
                                    {", ", place->target},
                                    {", ", s->demangled.data}};
    for (size_t i = 0; i < GFXD_COUNT(parts); i++) {
        if (parts[i][1] && *parts[i][1]) {
            gfxd_out_string(out, parts[i][0]);
            gfxd_out_printable(out, gfxd_text_of(parts[i][1]));
        }
    }
}

void cli_subject_write_sentence(gfxd_out *out, const cli_subject *s) {
    cli_subject_write_place(out, s);
    gfxd_out_string(out, ": ");
    gfxd_out_printable(out, gfxd_text_of(s->finding->message));
    gfxd_out_format(out, ". Way out: %s", gfxd_way_out(s->finding));
}

bool cli_write_percent_escaped(void *context, const char *data, size_t size) {
    const cli_percent_escaper *e = context;
    for (size_t i = 0; i < size; i++) {
        if (e->needs_escape(data[i]))
            gfxd_out_format(e->out, "%%%02X", (unsigned char)data[i]);
        else
            gfxd_out_char(e->out, data[i]);
    }
    return true;
}
