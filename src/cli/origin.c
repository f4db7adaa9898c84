#include "cli/origin.h"

#include "base/escape.h"

void cli_origin_fill(const cli_run *run, const gfxd_image *image, cli_cell cells[CLI_ORIGIN_COUNT]) {
    cells[CLI_FILE_AT] =
        cli_string(run->options->format == CLI_TEXT ? cli_run_name_of(run, image) : image->file);
    cells[CLI_MEMBER_AT] = cli_string(image->member);
    cells[CLI_BUNDLE_AT] = cli_number(image->bundle);
    cells[CLI_TARGET_AT] = cli_string(gfxd_image_target(image));
}

void cli_write_place(gfxd_out *out, const gfxd_image *image) {
    const gfxd_place place = gfxd_image_place(image);
    gfxd_out_printable(out, gfxd_text_of(image->label));
    gfxd_out_string(out, ", ");
    gfxd_out_printable(out, gfxd_text_of(place.text[0] ? place.text : gfxd_target_name(&image->target)));
}
