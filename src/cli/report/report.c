/* `report`: the run's output is gathered in a spool, and written to the file once it is whole. */
#include "cli/report/report.h"

#include "base/escape.h"
#include "base/spool.h"
#include "cli/commands.h"
#include "cli/table.h"
#include "cli/writer.h"

#include <fcntl.h>
#include <unistd.h>

/* Its page takes some twelve times as much, and opens in well under a second. */
enum { USUAL_CODE_BUDGET = 2 << 20 };

typedef struct {
    gfxd_spool spool;
    gfxd_error err;
} page;

/* In JSON a < can only be in a string. With none left, nothing from a file can end the script element. */
static bool add_data(void *context, const char *data, size_t size) {
    static const char escape[] = "\\u003c";
    page *p = context;
    char buffer[4 * GFXD_OUT_RESERVE_MAX];
    for (const char *end = data + size; data < end;) {
        char *at = buffer;
        for (; data < end && at + sizeof escape < buffer + sizeof buffer; data++)
            at = *data == '<' ? stpcpy(at, escape) : mempcpy(at, data, 1);
        if (!gfxd_spool_add(&p->spool, buffer, (size_t)(at - buffer), &p->err))
            return false;
    }
    return true;
}

static gfxd_source *compose(cli_report_state *report) {
    page p = {.err = {0}};
    gfxd_out *out = cli_run_out(report->run);
    const gfxd_out console = *out;
    out->sink = add_data;
    out->context = &p;
    gfxd_spool_add(&p.spool, cli_page_start.data, cli_page_start.size, &p.err);
    cli_report_write_facts(report);
    cli_report_write_code(report, &p.err);
    gfxd_out_flush(out);
    *out = console;
    report->run->on_damage = (cli_damage_visitor){0};
    gfxd_spool_add(&p.spool, cli_page_end.data, cli_page_end.size, &p.err);
    gfxd_source *source = gfxd_spool_finish(&p.spool, &p.err);
    if (!gfxd_failed(&p.err))
        return source;
    cli_run_fail(report->run, "cannot make the page: %s", p.err.what);
    gfxd_source_release(source);
    return NULL;
}

static void write_to_console(cli_run *run, gfxd_range range) {
    char buffer[4 * GFXD_OUT_RESERVE_MAX];
    gfxd_error err = {0};
    for (uint64_t done = 0; done < range.size && !gfxd_failed(&err); done += sizeof buffer) {
        const gfxd_reader part = gfxd_range_head(gfxd_range_from(range, done), buffer, sizeof buffer, &err);
        gfxd_out_write(cli_run_out(run), (const char *)part.data, part.size);
    }
    if (gfxd_failed(&err))
        cli_run_fail(run, "cannot make the page: %s", err.what);
}

static void write_quoted_array(gfxd_out *out, const void *tree) {
    const cli_strings *quoted = tree;
    gfxd_out_char(out, '[');
    for (size_t i = 0; i < quoted->count; i++) {
        gfxd_out_string(out, i ? ", " : "");
        gfxd_out_json(out, gfxd_text_of(quoted->items[i]));
    }
    gfxd_out_char(out, ']');
}

static void list_quoted(const cli_strings *quoted, gfxd_out *out) {
    gfxd_out_string(out, quoted->count ? "\nThe page quotes lines of these files:\n" : "");
    for (size_t i = 0; i < quoted->count; i++) {
        gfxd_out_string(out, "  ");
        gfxd_out_printable(out, gfxd_text_of(quoted->items[i]));
        gfxd_out_char(out, '\n');
    }
}

static void say_what_was_written(const cli_report_state *report, const gfxd_range *written) {
    static const cli_column columns[] = {{"path", "WRITTEN TO"},
                                         {"size", "SIZE", CLI_BYTES},
                                         {"kernels", "KERNELS", CLI_COUNT},
                                         {"kernels_with_code", "WITH CODE", CLI_COUNT},
                                         {"quoted_files"}};
    static const int shown[] = {0, 1, 2, 3, CLI_END};
    const cli_cell cells[] = {cli_string(report->run->options->output),
                              cli_number(written ? written->size : 0), cli_number(report->kernels),
                              cli_number(report->shortlist.count),
                              cli_tree(write_quoted_array, &report->quoted)};
    cli_table table;
    report->run->has_members = false;
    cli_table_init(&table, report->run, (cli_layout){"reports", columns, GFXD_COUNT(columns), shown});
    cli_table_measure(&table, cells);
    cli_table_begin(&table);
    if (written)
        cli_table_row(&table, cli_run_out(report->run), cells);
    cli_table_end(&table);
    if (written && table.format == CLI_TEXT)
        list_quoted(&report->quoted, cli_run_out(report->run));
}

static bool is_standard_output(const char *path) {
    struct stat file, output;
    return cli_is_stream(path) && stat(path, &file) == 0 && fstat(STDOUT_FILENO, &output) == 0 &&
           file.st_dev == output.st_dev && file.st_ino == output.st_ino && !S_ISCHR(file.st_mode);
}

static int write_to_path(const char *path, gfxd_range range) {
    cli_content content = cli_content_of(&range);
    content.replaces_own_output = cli_report_is_own_output(path);
    return cli_is_stream(path) ? cli_write_stream(path, content, &(gfxd_error){0})
                               : cli_write_content(AT_FDCWD, path, content, &(gfxd_error){0});
}

/* The destination is checked again once the page is made, since only then are the source files known. */
static void write_page(cli_report_state *report) {
    cli_run *run = report->run;
    const bool is_dash = strcmp(run->options->output, "-") == 0;
    const char *path = is_dash ? "/dev/stdout" : run->options->output;
    const bool is_console = is_dash || is_standard_output(path);
    if (!cli_report_may_write(run, path)) {
        cli_run_stop(run);
        return;
    }
    gfxd_source *source = compose(report);
    const bool has_page = source && report->images && cli_report_may_write(run, path);
    const gfxd_range range = has_page ? gfxd_source_range(source) : (gfxd_range){0};
    const int failure = has_page && !is_console ? write_to_path(path, range) : 0;
    if (failure)
        cli_run_fail(run, "cannot write %s: %s", path, cli_failure_text(failure));
    for (size_t i = 0; is_console && has_page && i < report->quoted.count; i++)
        cli_say("the page quotes lines of %s", report->quoted.items[i]);
    if (is_console)
        write_to_console(run, range);
    else
        say_what_was_written(report, has_page && !failure ? &range : NULL);
    gfxd_source_release(source);
}

int cli_report(const cli_options *options) {
    cli_options with_liveness = *options;
    with_liveness.shows_live = true;
    cli_report_state report = {cli_run_start(&with_liveness), .shortlist.budget = options->most_code
                                                                                      ? options->most_code
                                                                                      : USUAL_CODE_BUDGET};
    if (!report.run)
        return CLI_EXIT_TROUBLE;
    if (options->path_maps.count && !options->shows_source)
        cli_say("warning: --path-map does nothing without --source");
    write_page(&report);
    cli_shortlist_free(&report.shortlist);
    gfxd_arena_free(&report.arena);
    return cli_run_end(report.run);
}
