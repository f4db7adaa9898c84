#include "render/words.h"

#include "base/escape.h"

#include <inttypes.h>
#include <stdio.h>

gfxd_amount gfxd_amount_of_bytes(uint64_t bytes) {
    static const char units[] = "KMGTPE";
    gfxd_amount amount;
    double scaled = (double)bytes / 1024;
    size_t unit = 0;
    for (; scaled >= 1023.95; unit++)
        scaled /= 1024;
    if (bytes < 1024)
        (void)snprintf(amount.text, sizeof amount.text, "%" PRIu64 " B", bytes);
    else
        (void)snprintf(amount.text, sizeof amount.text, "%.1f %ciB", scaled, units[unit]);
    return amount;
}

void gfxd_out_count(gfxd_out *out, uint64_t count, const char *noun) {
    gfxd_out_format(out, "%" PRIu64 " %s%s", count, noun, count == 1 ? "" : "s");
}

void gfxd_write_colored(const gfxd_run *run, gfxd_out *out, const char *color, gfxd_text text) {
    const bool colored = color && run->client->color;
    if (colored)
        gfxd_out_string(out, color);
    gfxd_out_printable(out, text);
    if (colored)
        gfxd_out_string(out, GFXD_PLAIN);
}
