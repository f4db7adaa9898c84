#include "base/escape.h"
#include "base/number.h"
#include "cli/commands.h"
#include "cli/job.h"
#include "cli/origin.h"
#include "kernel/demangle.h"
#include "kernel/entry_point.h"
#include "kernel/kernel.h"

#include <inttypes.h>

enum { NAME = CLI_ORIGIN_COUNT, DEMANGLED, ADDRESS, BYTES, FIELDS, FAULTS, COLUMN_COUNT };

static const cli_column columns[COLUMN_COUNT] = {
    CLI_ORIGIN_COLUMNS,  [NAME] = {"name"},     [DEMANGLED] = {"demangled"}, [ADDRESS] = {"address"},
    [BYTES] = {"bytes"}, [FIELDS] = {"fields"}, [FAULTS] = {"faults"},
};

enum { BYTE_WIDTH = 6, BITS_WIDTH = 7, NAME_WIDTH = 46, VALUE_WIDTH = 10 };

typedef struct {
    const cli_job *job;
    const gfxd_kernel *kernel;
    gfxd_text demangled;
} subject;

typedef struct {
    const cli_run *run;
    gfxd_out *out;
    size_t count;
} fault_writer;

static void write_faults(const subject *s, gfxd_out *out, gfxd_fault_visitor *write) {
    gfxd_descriptor_check(s->kernel->descriptor, s->kernel->entry_fault, write,
                          &(fault_writer){s->job->run, out, 0});
}

static const char *severity_of(const gfxd_fault *fault) {
    return fault->is_remark ? "remark" : "error";
}

static cli_cell value_cell(uint64_t value, bool is_signed) {
    return (cli_cell){.kind = is_signed ? CLI_CELL_SIGNED : CLI_CELL_NUMBER, .number = value};
}

static void write_json_fault(void *context, const gfxd_fault *fault) {
    static const cli_column keys[] = {{"severity"}, {"register"}, {"field"},  {"byte"},   {"bit"},
                                      {"width"},    {"value"},    {"reason"}, {"message"}};
    fault_writer *w = context;
    const gfxd_fault_message message = gfxd_fault_describe(fault);
    const cli_cell cells[GFXD_COUNT(keys)] = {
        cli_string(severity_of(fault)), cli_string(fault->register_name), cli_string(fault->field),
        cli_number(fault->byte),        cli_number(fault->bit),           cli_number(fault->width),
        value_cell(fault->value, true), cli_string(fault->reason),        cli_string(message.text),
    };
    gfxd_out_string(w->out, w->count++ ? ", " : "");
    cli_write_object(w->out, keys, GFXD_COUNT(keys), cells);
}

static void write_json_faults(gfxd_out *out, const void *tree) {
    gfxd_out_char(out, '[');
    write_faults(tree, out, write_json_fault);
    gfxd_out_char(out, ']');
}

static void write_json_fields(gfxd_out *out, const void *tree) {
    const gfxd_descriptor *descriptor = tree;
    cli_column keys[GFXD_DESCRIPTOR_MOST_FIELDS];
    cli_cell cells[GFXD_DESCRIPTOR_MOST_FIELDS];
    size_t count = 0;
    for (const gfxd_field *f = NULL; (f = gfxd_descriptor_next_field(descriptor, f)); count++) {
        keys[count] = (cli_column){f->name};
        cells[count] = value_cell(gfxd_field_value(descriptor, f), f->kind == GFXD_FIELD_SIGNED);
    }
    cli_write_object(out, keys, count, cells);
}

static void write_row(const subject *s, gfxd_out *out) {
    const gfxd_descriptor *descriptor = s->kernel->descriptor;
    cli_cell cells[COLUMN_COUNT] = {
        [NAME] = cli_text(s->kernel->name),
        [DEMANGLED] = cli_text(s->demangled),
        [ADDRESS] = cli_number(s->kernel->descriptor_symbol->value),
        [BYTES] = cli_hex((gfxd_text){(const char *)descriptor->bytes, descriptor->size}),
        [FIELDS] = cli_tree(write_json_fields, descriptor),
        [FAULTS] = cli_tree(write_json_faults, s),
    };
    cli_origin_fill(s->job->run, s->job->image, cells);
    cli_table_row(s->job->context, out, cells);
}

static void write_text_fault(void *context, const gfxd_fault *fault) {
    const fault_writer *w = context;
    gfxd_out_string(w->out, "  ");
    cli_write_colored(w->run, w->out, fault->is_remark ? CLI_YELLOW : CLI_RED,
                      gfxd_text_of(severity_of(fault)));
    gfxd_out_format(w->out, ": %s\n", gfxd_fault_describe(fault).text);
}

static void write_right(gfxd_out *out, const char *start, const char *end, size_t width) {
    const size_t size = (size_t)(end - start);
    gfxd_out_repeat(out, ' ', size < width ? width - size : 0);
    gfxd_out_write(out, start, size);
}

/* Zeros are dimmed, since most fields are zero and the others are what people look for. */
static void write_text_field(gfxd_out *out, const gfxd_descriptor *descriptor, const gfxd_field *field,
                             bool color) {
    const uint64_t value = gfxd_field_value(descriptor, field);
    const gfxd_meaning meaning = gfxd_field_meaning(descriptor, field);
    const bool dim = color && !value && !meaning.text[0];
    char text[2 * GFXD_NUMBER_MAX], *end = text;
    gfxd_out_string(out, dim ? CLI_DIM : "");
    if (gfxd_field_register(field)) {
        if (field->width > 1)
            end = stpcpy(gfxd_put_decimal(end, field->shift + field->width - 1U), ":");
        write_right(out, text, gfxd_put_decimal(end, field->shift), BYTE_WIDTH + BITS_WIDTH);
    } else {
        write_right(out, text, gfxd_put_decimal(text, field->offset), BYTE_WIDTH);
        gfxd_out_repeat(out, ' ', BITS_WIDTH);
    }
    gfxd_out_string(out, "  ");
    const size_t size = strlen(field->name);
    gfxd_out_write(out, field->name, size);
    gfxd_out_repeat(out, ' ', size < NAME_WIDTH ? NAME_WIDTH + 1 - size : 1);
    write_right(out, text, gfxd_put_signed(text, (int64_t)value), VALUE_WIDTH);
    gfxd_out_string(out, meaning.text[0] ? "  " : "");
    gfxd_out_string(out, meaning.text);
    gfxd_out_string(out, dim ? CLI_PLAIN "\n" : "\n");
}

static void write_text(const subject *s, gfxd_out *out) {
    const gfxd_descriptor *descriptor = s->kernel->descriptor;
    const cli_run *run = s->job->run;
    cli_write_colored(run, out, CLI_BOLD, s->demangled);
    gfxd_out_string(out, "\n  ");
    cli_write_place(out, s->job->image);
    gfxd_out_format(out, ", %s at 0x%" PRIx64 "\n",
                    descriptor->size == GFXD_KERNEL_CODE_SIZE ? "amd_kernel_code_t" : "descriptor",
                    s->kernel->descriptor_symbol->value);
    write_faults(s, out, write_text_fault);
    gfxd_out_format(out, "  BYTE   BITS  %-*s %*s\n", NAME_WIDTH, "FIELD", VALUE_WIDTH, "VALUE");
    unsigned offset = 0;
    for (const gfxd_field *f = NULL; (f = gfxd_descriptor_next_field(descriptor, f)); offset = f->offset) {
        if (f->offset != offset && gfxd_field_register(f))
            gfxd_out_format(out, "  %4u         %-*s 0x%08" PRIx32 "\n", f->offset, NAME_WIDTH,
                            gfxd_field_register(f), gfxd_field_register_value(descriptor, f));
        write_text_field(out, descriptor, f, run->console.color);
    }
    gfxd_out_char(out, '\n');
}

static void show_descriptors(cli_job *job, gfxd_out *out) {
    const gfxd_kernel_list kernels = gfxd_kernels_load(&job->elf, GFXD_FROM_DESCRIPTORS, &job->err);
    gfxd_judge_entries(&job->elf, kernels, &job->err);
    for (size_t i = 0; i < kernels.count; i++) {
        const gfxd_kernel *kernel = &kernels.items[i];
        if (!kernel->descriptor || !cli_run_selects(job->run, kernel->name))
            continue;
        char buffer[GFXD_DEMANGLED_MAX];
        const subject s = {job, kernel, gfxd_demangle(kernel->name, buffer)};
        if (job->run->options->format == CLI_TEXT)
            write_text(&s, out);
        else
            write_row(&s, out);
        job->found = true;
    }
}

int cli_descriptors(const cli_options *options) {
    cli_run *run = cli_run_start(options);
    if (!run)
        return CLI_EXIT_TROUBLE;
    cli_table table;
    cli_table_init(&table, run, (cli_layout){"descriptors", columns, COLUMN_COUNT, NULL});
    cli_table_begin(&table);
    cli_run_jobs(run, (cli_work){show_descriptors, NULL, &table, CLI_CODE_OBJECTS, "kernel descriptors"});
    cli_table_end(&table);
    return cli_run_end(run);
}
