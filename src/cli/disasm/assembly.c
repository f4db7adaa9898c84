/* `disasm --asm`. */
#include "cli/commands.h"
#include "cli/origin.h"
#include "cli/tree.h"
#include "listing/asm/source.h"

#include <inttypes.h>

typedef struct {
    gfxd_image *first;
    uint64_t count;
} choice;

static void choose(cli_run *run, gfxd_image *image, void *context) {
    (void)run;
    choice *c = context;
    if (!c->count++)
        c->first = gfxd_image_retain(image);
}

static void warn_of_unrelocated(cli_run *run, uint64_t count) {
    if (!count)
        return;
    cli_console_make_way(&run->console);
    cli_say("%" PRIu64
            " %s no relocation, and can be wrong after an edit; search the source for 'Not relocated'",
            count, count == 1 ? "address has" : "addresses have");
}

int cli_disasm_as_assembly(const cli_options *options) {
    cli_run *run = cli_run_start(options);
    if (!run)
        return CLI_EXIT_TROUBLE;
    choice chosen = {0};
    cli_run_walk(run, CLI_CODE_OBJECTS, choose, &chosen);
    gfxd_out *out = cli_run_out(run);
    if (chosen.count > 1) {
        cli_run_fail(run,
                     "--asm writes one code object, but there are %" PRIu64
                     "; choose with -t, or name one by its URI from 'gfxdump list --csv'",
                     chosen.count);
    } else if (chosen.count) {
        gfxd_error err = {0};
        const gfxd_asm_warnings warnings = gfxd_write_asm(
            chosen.first, &(gfxd_asm_options){options->wave_size, cli_write_place, cli_tree_llvm_yaml}, out,
            &err);
        cli_run_report(run, chosen.first, &err);
        warn_of_unrelocated(run, warnings.unrelocated);
    }
    gfxd_image_release(chosen.first);
    return cli_run_end(run);
}
