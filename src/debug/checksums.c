#include "debug/checksums.h"

#include "base/text.h"
#include "debug/units.h"

#include <dwarf.h>
#include <md5.h>

gfxd_checksum gfxd_checksum_of(gfxd_text file) {
    gfxd_checksum checksum;
    MD5_CTX md5;
    MD5Init(&md5);
    MD5Update(&md5, (const uint8_t *)file.data, file.size);
    MD5Final(checksum.bytes, &md5);
    return checksum;
}

static uint64_t read_uleb(gfxd_reader *r) {
    uint64_t value = 0, byte = 0x80;
    for (unsigned shift = 0; (byte & 0x80) && shift < 64; shift += 7) {
        byte = gfxd_read_le(r, 1);
        value |= (byte & 0x7f) << shift;
    }
    return value;
}

/* False unless each is only a path, as compilers write them. */
static bool skip_directories(gfxd_reader *r, size_t offset_size) {
    if (gfxd_read_le(r, 1) != 1 || read_uleb(r) != DW_LNCT_path)
        return false;
    const uint64_t form = read_uleb(r);
    for (uint64_t left = read_uleb(r); left && gfxd_reader_left(r); left--) {
        if (form == DW_FORM_line_strp)
            gfxd_read_bytes(r, offset_size);
        else if (form != DW_FORM_string)
            return false;
        while (form == DW_FORM_string && gfxd_read_le(r, 1))
            continue;
    }
    return true;
}

/* `header` starts after its length (DWARF 5, section 6.2.4). */
static bool header_rules_out(gfxd_reader header, size_t offset_size, const gfxd_checksum *checksum) {
    enum { BEFORE_OPCODE_BASE = 5 };
    gfxd_read_bytes(&header, BEFORE_OPCODE_BASE);
    const size_t opcode_base = (size_t)gfxd_read_le(&header, 1);
    gfxd_read_bytes(&header, opcode_base ? opcode_base - 1 : 0);
    bool has_checksums = false;
    for (uint64_t left = skip_directories(&header, offset_size) ? gfxd_read_le(&header, 1) : 0; left;
         left--) {
        has_checksums |= read_uleb(&header) == DW_LNCT_MD5;
        read_uleb(&header);
    }
    const gfxd_text files = gfxd_read_text(&header, gfxd_reader_left(&header));
    return has_checksums && !memmem(files.data, files.size, checksum->bytes, sizeof checksum->bytes);
}

static bool tables_rule_out(gfxd_reader tables, const gfxd_checksum *checksum) {
    bool is_ruled_out = gfxd_reader_left(&tables) != 0;
    while (is_ruled_out && gfxd_reader_left(&tables)) {
        const uint64_t length = gfxd_read_le(&tables, 4);
        const size_t offset_size = length == DWARF3_LENGTH_64_BIT ? 8 : 4;
        gfxd_reader table = gfxd_read_part(&tables, offset_size == 8 ? gfxd_read_le(&tables, 8) : length);
        const uint64_t version = gfxd_read_le(&table, 2);
        gfxd_read_bytes(&table, 2); /* the sizes of an address and of a segment selector */
        const gfxd_reader header = gfxd_read_part(&table, gfxd_read_le(&table, offset_size));
        is_ruled_out =
            version == 5 && header_rules_out(header, offset_size, checksum) && !gfxd_failed(tables.err);
    }
    return is_ruled_out;
}

bool gfxd_debug_rules_out(const gfxd_debug *debug, const gfxd_checksum *checksum, gfxd_error *err) {
    gfxd_source *source = debug ? gfxd_source_from_memory(debug->copy.data, debug->copy.size, err) : NULL;
    if (!source)
        return false;
    gfxd_elf copy;
    gfxd_error damage = {0}; /* libdw reports it */
    gfxd_elf_open(&copy, gfxd_source_range(source), err);
    const gfxd_section *tables = gfxd_elf_section_named(&copy, ".debug_line");
    const bool is_ruled_out =
        tables && tables_rule_out(
                      gfxd_range_load(gfxd_elf_section_range(&copy, tables), &copy.arena, &damage), checksum);
    gfxd_elf_close(&copy);
    gfxd_source_release(source);
    return is_ruled_out;
}
