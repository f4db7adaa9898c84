/* -n for the notes of host files. */
#include "base/escape.h"
#include "compat/readelf/notes.h"
#include "elf/note_names.h"

#include <inttypes.h>

static uint32_t read_number(const readelf_file *f, gfxd_reader *r) {
    return (uint32_t)gfxd_elf_read(&f->elf.header, r, 4);
}

static void write_abi_tag(readelf_file *f, const gfxd_note *note, gfxd_reader *r) {
    static const char *const systems[] = {"Linux", "Hurd", "Solaris", "FreeBSD", "NetBSD", "Syllable"};
    const uint32_t system = read_number(f, r), major = read_number(f, r);
    const uint32_t minor = read_number(f, r), patch = read_number(f, r);
    if (gfxd_failed(r->err)) {
        gfxd_out_string(f->out, "    <corrupt GNU_ABI_TAG>\n");
        readelf_malformed_note(f, note, "is too short for an ABI tag");
        return;
    }
    gfxd_out_format(f->out, "    OS: %s, ABI: %" PRIu32 ".%" PRIu32 ".%" PRIu32 "\n",
                    system < GFXD_COUNT(systems) ? systems[system] : "Unknown", major, minor, patch);
}

static void write_freebsd_features(gfxd_out *out, uint32_t flags) {
    const char *names = "ASLR_DISABLE PROTMAX_DISABLE STKGAP_DISABLE WXNEEDED LA48 ASG_DISABLE";
    bool any = false;
    gfxd_out_string(out, "    Feature flags: ");
    for (uint32_t bit = 1; *names; bit <<= 1) {
        const gfxd_text name = readelf_next_word(&names);
        if (flags & bit)
            gfxd_out_format(out, "%.*s ", (int)name.size, name.data);
        any |= (flags & bit) != 0;
    }
    gfxd_out_format(out, "%s0x%" PRIx32 "%s\n", any ? "(" : "", flags, any ? ")" : "");
}

static void write_memory_tagging(gfxd_out *out, gfxd_reader *r) {
    static const char *const modes[] = {"NONE", "ASYNC", "SYNC", "Unknown (3)"};
    const uint64_t flags = gfxd_read_le(r, 1);
    if (gfxd_failed(r->err))
        gfxd_out_string(out, "    Invalid .note.android.memtag: \n");
    else
        gfxd_out_format(out, "    Tagging Mode: %s\n    Heap: %s\n    Stack: %s\n", modes[flags & 3],
                        flags & 4 ? "Enabled" : "Disabled", flags & 8 ? "Enabled" : "Disabled");
}

/* A count, the page size, three words for each file, and then their names. */
static void write_mapped_files(readelf_file *f, const gfxd_note *note, gfxd_reader *r) {
    enum { WORDS = 3 };
    const gfxd_elf_header *header = &f->elf.header;
    const uint64_t count = gfxd_elf_read_word(header, r), page_size = gfxd_elf_read_word(header, r);
    gfxd_reader places =
        gfxd_read_part(r, count > r->size ? UINT64_MAX : count * WORDS * gfxd_elf_word_size(header));
    const gfxd_text names = gfxd_read_text(r, gfxd_reader_left(r));
    uint64_t name_count = 0;
    for (size_t i = 0; i < names.size; i++)
        name_count += !names.data[i];
    if (gfxd_failed(r->err) || name_count < count) {
        readelf_malformed_note(f, note, "ends before its list of files does");
        return;
    }
    const int digits = readelf_digits(f), width = digits + 4;
    gfxd_out_format(f->out, "    Page size: %" PRIu64 "\n  %*s%*s  %*s\n", page_size, width, "Start", width,
                    "End", width - 2, "Page Offset");
    for (const char *name = names.data; gfxd_reader_left(&places); name += strlen(name) + 1) {
        gfxd_out_string(f->out, "  ");
        for (int i = 0; i < WORDS; i++)
            gfxd_out_format(f->out, "  0x%0*" PRIx64, digits, gfxd_elf_read_word(header, &places));
        gfxd_out_string(f->out, "\n        ");
        readelf_text(f, gfxd_text_of(name));
        gfxd_out_char(f->out, '\n');
    }
}

static void write_labelled(const readelf_file *f, const gfxd_host_note *type, gfxd_reader *r) {
    gfxd_out_format(f->out, "    %s: ", type->label);
    if (type->form == GFXD_HOST_NOTE_NUMBER)
        gfxd_out_decimal(f->out, read_number(f, r));
    else if (type->form == GFXD_HOST_NOTE_HEX)
        gfxd_out_hex_bytes(f->out, gfxd_read_text(r, r->size));
    else
        readelf_text(f, gfxd_read_text(r, r->size));
    gfxd_out_char(f->out, '\n');
}

void readelf_host_note(readelf_file *f, const gfxd_note *note, gfxd_text owner) {
    const gfxd_host_note *type = gfxd_host_note_of(&f->elf.header, owner, note->type);
    if (type)
        gfxd_out_format(f->out, "%s\n", type->title);
    else
        readelf_unknown_type(f, note);
    gfxd_reader r = gfxd_text_reader(note->data, note->offset, &(gfxd_error){0});
    const gfxd_host_note_form form = type ? type->form : GFXD_HOST_NOTE_BYTES;
    const bool is_number = form == GFXD_HOST_NOTE_NUMBER || form == GFXD_HOST_NOTE_FREEBSD_FEATURES;
    if (note->type == GFXD_NT_FILE && gfxd_text_is(owner, "CORE"))
        write_mapped_files(f, note, &r);
    else if (form == GFXD_HOST_NOTE_BYTES || (is_number && r.size != sizeof(uint32_t)))
        readelf_note_bytes(f, note);
    else if (form == GFXD_HOST_NOTE_ABI_TAG)
        write_abi_tag(f, note, &r);
    else if (form == GFXD_HOST_NOTE_PROPERTIES)
        readelf_properties(f, note);
    else if (form == GFXD_HOST_NOTE_FREEBSD_FEATURES)
        write_freebsd_features(f->out, read_number(f, &r));
    else if (form == GFXD_HOST_NOTE_MEMORY_TAGGING)
        write_memory_tagging(f->out, &r);
    else
        write_labelled(f, type, &r);
}
