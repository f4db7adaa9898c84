/* What pruning saves for each target, and which kernels it leaves without code. */
#include "base/escape.h"
#include "cli/prune/prune.h"
#include "cli/table.h"
#include "kernel/demangle.h"

#include <inttypes.h>

enum { TARGET, OBJECTS, KEPT, BEFORE, AFTER, SAVED, COLUMN_COUNT };

static const cli_column columns[COLUMN_COUNT] = {
    [TARGET] = {"target", "TARGET", CLI_TARGET},  [OBJECTS] = {"objects", "OBJECTS", CLI_COUNT},
    [KEPT] = {"kept_objects", "KEPT", CLI_COUNT}, [BEFORE] = {"bytes", "BEFORE", CLI_BYTES},
    [AFTER] = {"kept_bytes", "AFTER", CLI_BYTES}, [SAVED] = {"saved_bytes", "SAVED", CLI_BYTES},
};

/* Returns the number of lines that it took. */
static size_t say_gap(const cli_run *run, const gfxd_gap *gap) {
    enum { MOST_NAMED = 10, LONGEST_NAME = 100 };
    cli_say("%s%s%s: bundle %" PRIu64 " has nothing for %s%s", run->file->path,
            gap->member ? GFXD_MEMBER_SEPARATOR : "", gap->member ? gap->member : "", gap->bundle,
            gap->requested->name, gap->kernel_count ? ", so these kernels cannot run there:" : "");
    size_t named = 0;
    for (; named < gap->kernel_count && named < MOST_NAMED; named++) {
        char buffer[GFXD_DEMANGLED_MAX];
        const gfxd_text name = gfxd_demangle(gap->kernels[named], buffer);
        cli_say("  %.*s%s", LONGEST_NAME, name.data, name.size > LONGEST_NAME ? "..." : "");
    }
    if (named < gap->kernel_count)
        cli_say("  and %zu more; --json names them all", gap->kernel_count - named);
    return 1 + named;
}

void cli_prune_say_gaps(cli_run *run, const gfxd_prune_plan *plan) {
    enum { ENOUGH_LINES = 20 };
    size_t said = 0;
    for (size_t lines = 0; said < plan->gap_count && lines < ENOUGH_LINES; said++)
        lines += say_gap(run, &plan->gaps[said]);
    if (said < plan->gap_count)
        cli_say("and %zu more like that; --json lists them all", plan->gap_count - said);
}

static void write_kernels(gfxd_out *out, const void *tree) {
    const gfxd_gap *gap = tree;
    gfxd_out_char(out, '[');
    for (size_t i = 0; i < gap->kernel_count; i++) {
        gfxd_out_string(out, i ? ", " : "");
        gfxd_out_json(out, gap->kernels[i]);
    }
    gfxd_out_char(out, ']');
}

static void write_gaps(gfxd_out *out, const void *tree) {
    static const cli_column keys[] = {{"member"}, {"bundle"}, {"keep"}, {"kernels"}};
    const gfxd_prune_plan *plan = tree;
    gfxd_out_char(out, '[');
    for (size_t i = 0; i < plan->gap_count; i++) {
        const gfxd_gap *gap = &plan->gaps[i];
        const cli_cell cells[] = {cli_string(gap->member), cli_number(gap->bundle),
                                  cli_string(gap->requested->name), cli_tree(write_kernels, gap)};
        gfxd_out_string(out, i ? ",\n" : "\n");
        cli_write_object(out, keys, GFXD_COUNT(keys), cells);
    }
    gfxd_out_char(out, ']');
}

static void end_json(cli_run *run, const gfxd_prune_plan *plan, uint64_t input_size, bool is_written) {
    static const cli_column keys[] = {{"file"}, {"output"}, {"input_bytes"}, {"output_bytes"}, {"missing"}};
    const cli_cell cells[] = {cli_string(run->file->path),
                              cli_string(is_written ? run->options->output : NULL), cli_number(input_size),
                              cli_number(plan->saving_count ? plan->rewrite.output.size : GFXD_UNKNOWN),
                              cli_tree(write_gaps, plan)};
    cli_run_rows_end(run);
    gfxd_out_string(cli_run_out(run), ", \"summary\": ");
    cli_write_object(cli_run_out(run), keys, GFXD_COUNT(keys), cells);
    cli_run_json_close(run);
}

static void end_text(cli_run *run, uint64_t before, uint64_t after, bool is_written) {
    gfxd_out *out = cli_run_out(run);
    gfxd_out_string(out, is_written ? "\nWrote " : "\nWould write ");
    cli_write_colored(run, out, CLI_BOLD,
                      gfxd_text_of(run->options->output ? run->options->output : "a copy"));
    gfxd_out_format(out, ": %s, which is %.0f%% of the input's %s\n", cli_bytes(after).text,
                    100.0 * (double)after / (double)before, cli_bytes(before).text);
}

static const cli_cell *fill(cli_cell cells[COLUMN_COUNT], const gfxd_target_saving *s) {
    cells[TARGET] = cli_string(s->target.id[0] ? s->target.id : NULL);
    cells[OBJECTS] = cli_number(s->images);
    cells[KEPT] = cli_number(s->kept_images);
    cells[BEFORE] = cli_number(s->bytes);
    cells[AFTER] = cli_number(s->kept_bytes);
    cells[SAVED] = cli_number(s->bytes - s->kept_bytes);
    return cells;
}

void cli_prune_summary(cli_run *run, const gfxd_prune_plan *plan, uint64_t input_size, bool is_written) {
    static const int shown[] = {TARGET, OBJECTS, KEPT, BEFORE, AFTER, SAVED, CLI_END};
    cli_table table;
    cli_cell cells[COLUMN_COUNT];
    gfxd_target_saving total = {{.id = "total"}};
    cli_table_init(&table, run, (cli_layout){"targets", columns, COLUMN_COUNT, shown});
    for (size_t i = 0; i < plan->saving_count; i++) {
        const gfxd_target_saving *s = &plan->savings[i];
        total =
            (gfxd_target_saving){total.target, total.images + s->images, total.kept_images + s->kept_images,
                                 total.bytes + s->bytes, total.kept_bytes + s->kept_bytes};
        cli_table_measure(&table, fill(cells, s));
    }
    cli_table_measure(&table, fill(cells, &total));
    cli_table_begin(&table);
    for (size_t i = 0; i < plan->saving_count; i++)
        cli_table_row(&table, cli_run_out(run), fill(cells, &plan->savings[i]));
    if (table.format == CLI_JSON) {
        end_json(run, plan, input_size, is_written);
        return;
    }
    if (table.format == CLI_TEXT)
        cli_table_row(&table, cli_run_out(run), fill(cells, &total));
    cli_table_end(&table);
    if (table.format == CLI_TEXT)
        end_text(run, input_size, plan->rewrite.output.size, is_written);
}
