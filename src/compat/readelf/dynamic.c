/* -d: the dynamic table. */
#include "compat/readelf/view.h"
#include "elf/dynamic_tags.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct {
    char text[32];
} tag_name;

static tag_name name_of(const readelf_file *f, uint64_t tag) {
    const gfxd_dynamic_tag *known = gfxd_dynamic_tag_of(f->elf.header.machine, tag);
    tag_name name;
    if (known)
        (void)snprintf(name.text, sizeof name.text, "(%s)", known->name);
    else
        (void)snprintf(name.text, sizeof name.text, "(<unknown:>0x%" PRIx64 ")", tag);
    return name;
}

static void write_string(readelf_file *f, const char *label, const gfxd_reader *strings, uint64_t offset) {
    gfxd_out_format(f->out, "%s: [", label);
    if (offset < strings->size && offset <= UINT32_MAX) {
        readelf_text(f, gfxd_elf_string(strings, (uint32_t)offset));
    } else {
        gfxd_out_string(f->out, READELF_LOST);
        readelf_warn(f, GFXD_NO_OFFSET, "the dynamic table has a name at byte %" PRIu64 " of only %zu",
                     offset, strings->size);
    }
    gfxd_out_char(f->out, ']');
}

static void write_flags(gfxd_out *out, const char *names, uint64_t flags) {
    for (; *names; flags >>= 1) {
        const gfxd_text name = readelf_next_word(&names);
        if ((flags & 1) && !gfxd_text_is(name, "-"))
            gfxd_out_format(out, "%.*s ", (int)name.size, name.data);
    }
}

static void write_choice(gfxd_out *out, const char *names, uint64_t value) {
    gfxd_text name = readelf_next_word(&names);
    for (uint64_t i = 0; i < value && name.size; i++)
        name = readelf_next_word(&names);
    name = name.size ? name : gfxd_text_of("Unknown");
    gfxd_out_format(out, "%.*s (%" PRIu64 ")", (int)name.size, name.data, value);
}

static void write_value(readelf_file *f, gfxd_dynamic_entry entry, const gfxd_reader *strings) {
    const gfxd_dynamic_tag *tag = gfxd_dynamic_tag_of(f->elf.header.machine, entry.tag);
    const gfxd_dynamic_value kind = tag ? tag->value : GFXD_VALUE_ADDRESS;
    const uint64_t value = entry.value;
    if (kind == GFXD_VALUE_STRING)
        write_string(f, tag->words, strings, value);
    else if (kind == GFXD_VALUE_FLAGS)
        write_flags(f->out, tag->words, value);
    else if (kind == GFXD_VALUE_CHOICE)
        write_choice(f->out, tag->words, value);
    else if (kind == GFXD_VALUE_NUMBER || kind == GFXD_VALUE_BYTES)
        gfxd_out_format(f->out, "%" PRIu64 "%s", value, kind == GFXD_VALUE_BYTES ? " (bytes)" : "");
    else if (kind == GFXD_VALUE_TAG &&
             (value == GFXD_DT_REL || value == GFXD_DT_RELA || value == GFXD_DT_CREL))
        gfxd_out_string(f->out, gfxd_dynamic_tag_of(0, value)->name);
    else
        gfxd_out_format(f->out, "0x%" PRIx64, value);
}

void readelf_dynamic(readelf_file *f) {
    const gfxd_dynamic table = gfxd_elf_dynamic(&f->elf, &f->err);
    if (!table.count)
        return;
    const gfxd_reader strings = gfxd_elf_dynamic_strings(&f->elf, &table, &f->err);
    int width = 0;
    for (size_t i = 0; i < table.count; i++) {
        const uint64_t tag = table.entries[i].tag; /* LLVM measures a 32-bit one with its sign extended */
        const int size = (int)strlen(name_of(f, f->elf.header.is_64_bit ? tag : (uint64_t)(int32_t)tag).text);
        width = size > width ? size : width;
    }
    gfxd_out_format(f->out,
                    "Dynamic section at offset 0x%" PRIx64 " contains %zu entries:\n  %-*s %-*s Name/Value\n",
                    table.offset, table.count, readelf_digits(f) + 2, "Tag", width, "Type");
    for (const gfxd_dynamic_entry *entry = table.entries; entry < table.entries + table.count; entry++) {
        gfxd_out_format(f->out, "  0x%0*" PRIx64 " %-*s ", readelf_digits(f), entry->tag, width,
                        name_of(f, entry->tag).text);
        write_value(f, *entry, &strings);
        gfxd_out_char(f->out, '\n');
    }
}
