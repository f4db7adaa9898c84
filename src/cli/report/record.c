/* The lines of a report's data. */
#include "base/escape.h"
#include "cli/report/report.h"

void cli_record_begin(gfxd_out *out, const char *kind) {
    gfxd_out_format(out, "[\"%s\"", kind);
}

void cli_record_number(gfxd_out *out, uint64_t number) {
    gfxd_out_char(out, ',');
    if (number == GFXD_UNKNOWN)
        gfxd_out_string(out, "null");
    else
        gfxd_out_decimal(out, number);
}

void cli_record_text(gfxd_out *out, gfxd_text text) {
    gfxd_out_char(out, ',');
    gfxd_out_json(out, text);
}

void cli_record_end(gfxd_out *out) {
    gfxd_out_string(out, "]\n");
}
