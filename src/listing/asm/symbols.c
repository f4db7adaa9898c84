#include "listing/asm/symbols.h"

#include "base/text.h"
#include "listing/asm/names.h"
#include "listing/asm/targets.h"

#include <inttypes.h>

static void write_directive(const gfxd_asm *source, const char *directive, const gfxd_symbol *symbol,
                            const char *rest) {
    if (!directive)
        return;
    gfxd_out_format(source->out, "\t%s ", directive);
    gfxd_asm_write_name(source, symbol);
    gfxd_out_string(source->out, rest);
}

static void write_attributes(const gfxd_asm *source, const gfxd_symbol *symbol) {
    static const char *const visibilities[] = {NULL, ".internal", ".hidden", ".protected"};
    if (symbol->binding != GFXD_STB_LOCAL)
        write_directive(source, symbol->binding == GFXD_STB_WEAK ? ".weak" : ".globl", symbol, "\n");
    write_directive(source, visibilities[symbol->other & 3], symbol, "\n");
    if (symbol->type == GFXD_STT_FUNC || symbol->type == GFXD_STT_OBJECT)
        write_directive(source, ".type", symbol,
                        symbol->type == GFXD_STT_FUNC ? ",@function\n" : ",@object\n");
}

void gfxd_asm_define(const gfxd_asm *source, const gfxd_symbol *symbol) {
    if (symbol->type == GFXD_STT_SECTION || gfxd_is_left_to_linker(source->elf, symbol))
        return;
    write_attributes(source, symbol);
    gfxd_asm_write_name(source, symbol);
    gfxd_out_string(source->out, ":\n");
}

void gfxd_asm_write_size(const gfxd_asm *source, const gfxd_symbol *symbol, bool ends_here) {
    if (!symbol->size)
        return;
    write_directive(source, ".size", symbol, ", ");
    if (ends_here) {
        gfxd_out_string(source->out, ".-");
        gfxd_asm_write_name(source, symbol);
    } else {
        gfxd_out_decimal(source->out, symbol->size);
    }
    gfxd_out_char(source->out, '\n');
}

void gfxd_asm_write_sectionless_symbols(const gfxd_asm *source) {
    const gfxd_symbols symbols = gfxd_symbols_in_section(&source->program.symbols, 0);
    for (const gfxd_symbol *symbol = symbols.items; symbol < symbols.items + symbols.count; symbol++) {
        if (symbol->type == GFXD_STT_FILE)
            continue;
        if (symbol->raw_section != GFXD_SHN_ABS || symbol->binding != GFXD_STB_LOCAL)
            write_attributes(source, symbol);
        if (symbol->raw_section == GFXD_SHN_ABS) {
            write_directive(source, ".set", symbol, ", ");
            gfxd_out_format(source->out, "%" PRId64 "\n", (int64_t)symbol->value);
        } else if (symbol->raw_section == GFXD_SHN_AMDGPU_LDS || symbol->raw_section == GFXD_SHN_COMMON) {
            write_directive(source, symbol->raw_section == GFXD_SHN_COMMON ? ".comm" : ".amdgpu_lds", symbol,
                            ", ");
            gfxd_out_format(source->out, "%" PRIu64 ", %" PRIu64 "\n", symbol->size, symbol->value);
        }
    }
}

void gfxd_asm_begin_relocation(const gfxd_asm *source, const char *anchor, uint64_t offset, uint32_t type) {
    gfxd_out_format(source->out, "\t.reloc %s+%" PRIu64 ", %s, ", anchor, offset,
                    gfxd_amdgpu_relocation_of(type)->name);
}

void gfxd_asm_write_relocs(gfxd_asm *source, const char *anchor, uint32_t section, uint64_t address,
                           gfxd_reader bytes, uint64_t counter) {
    const gfxd_relocs relocs = gfxd_relocs_within(&source->program.relocs, section, address, bytes.size);
    for (size_t i = 0; i < relocs.count; i++) {
        const gfxd_reloc *reloc = &relocs.items[i];
        const uint32_t type = reloc->type == GFXD_R_RELATIVE64 ? GFXD_R_ABS64 : reloc->type;
        const size_t offset = (size_t)(reloc->address - address);
        uint64_t in_place = 0;
        if (reloc->addend_in_place && type != GFXD_R_REL16)
            gfxd_peek_le(&bytes, offset, 4, &in_place);
        const gfxd_asm_target target = gfxd_asm_target_of_reloc(source, reloc, counter);
        if (!gfxd_amdgpu_relocation_of(type) || !target.is_settled || target.is_got_entry) {
            gfxd_asm_note_unrelocated(source, "the file's own relocation cannot be written");
            gfxd_fail(source->err, bytes.origin + offset,
                      "a relocation of type %" PRIu32 " cannot be written as assembly", reloc->type);
            continue;
        }
        gfxd_asm_begin_relocation(source, anchor, offset, type);
        gfxd_asm_write_target(source, target, (uint64_t)(int32_t)in_place);
        gfxd_out_char(source->out, '\n');
    }
}
