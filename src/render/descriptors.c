#include "render/descriptors.h"

#include "base/number.h"
#include "kernel/demangle.h"
#include "query/descriptors.h"
#include "render/words.h"

#include <inttypes.h>

enum { BYTE_WIDTH = 6, BITS_WIDTH = 7, NAME_WIDTH = 46, VALUE_WIDTH = 10 };

typedef struct {
    gfxd_item_visitor visitor;
    const gfxd_run *run;
    gfxd_out *out;
} fault_writer;

static void write_fault(gfxd_item_visitor *visitor, const char *name, const void *fault) {
    (void)name;
    const fault_writer *w = (const fault_writer *)visitor;
    const gfxd_fault_row *row = fault;
    gfxd_out_string(w->out, "  ");
    gfxd_write_colored(w->run, w->out, row->fault.is_remark ? GFXD_YELLOW : GFXD_RED,
                       gfxd_text_of(row->severity));
    gfxd_out_format(w->out, ": %s\n", row->message);
}

static void write_right(gfxd_out *out, const char *start, const char *end, size_t width) {
    const size_t size = (size_t)(end - start);
    gfxd_out_repeat(out, ' ', size < width ? width - size : 0);
    gfxd_out_write(out, start, size);
}

/* Zeros are dimmed, since most fields are zero and the others are what people look for. */
static void write_field(gfxd_out *out, const gfxd_descriptor *descriptor, const gfxd_field *field,
                        bool color) {
    const uint64_t value = gfxd_field_value(descriptor, field);
    const gfxd_meaning meaning = gfxd_field_meaning(descriptor, field);
    const bool dim = color && !value && !meaning.text[0];
    char text[2 * GFXD_NUMBER_MAX], *end = text;
    gfxd_out_string(out, dim ? GFXD_DIM : "");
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
    gfxd_out_string(out, dim ? GFXD_PLAIN "\n" : "\n");
}

static void write_descriptor(gfxd_run *run, const void *record, gfxd_out *out) {
    const gfxd_descriptor_row *row = record;
    const gfxd_descriptor *descriptor = row->descriptor;
    char buffer[GFXD_DEMANGLED_MAX];
    gfxd_write_colored(run, out, GFXD_BOLD, gfxd_demangle(row->name, buffer));
    gfxd_out_string(out, "\n  ");
    gfxd_write_place(out, row->image);
    gfxd_out_format(out, ", %s at 0x%" PRIx64 "\n",
                    descriptor->size == GFXD_KERNEL_CODE_SIZE ? "amd_kernel_code_t" : "descriptor",
                    row->address);
    row->faults.each(row->faults.source, &(fault_writer){{write_fault}, run, out}.visitor);
    gfxd_out_format(out, "  BYTE   BITS  %-*s %*s\n", NAME_WIDTH, "FIELD", VALUE_WIDTH, "VALUE");
    unsigned offset = 0;
    for (const gfxd_field *f = NULL; (f = gfxd_descriptor_next_field(descriptor, f)); offset = f->offset) {
        if (f->offset != offset && gfxd_field_register(f))
            gfxd_out_format(out, "  %4u         %-*s 0x%08" PRIx32 "\n", f->offset, NAME_WIDTH,
                            gfxd_field_register(f), gfxd_field_register_value(descriptor, f));
        write_field(out, descriptor, f, run->client->color);
    }
    gfxd_out_char(out, '\n');
}

const gfxd_view gfxd_descriptors_text = {.row = write_descriptor, .is_for_people = true};
