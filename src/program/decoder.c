#include "program/decoder.h"

#include "isa/tables.h"

#include <stdalign.h>
#include <stdlib.h>

enum { FEWEST_SLOTS = 64, USUAL_SLOTS = 1 << 15, MOST_SLOTS = 1 << 17, LONGEST_KEPT = 16 };
/* Each slot comes with room for half a record, so that the records run out while few slots clash. */
enum { ROOM_A_SLOT = 64, BYTES_A_SLOT = 32, BYTES_A_FURTHER_SLOT = 256, SMALLEST_MAPPED = 1 << 20 };

gfxd_decoder *gfxd_decoder_create(uint64_t bytes, gfxd_error *err) {
    size_t slots = FEWEST_SLOTS;
    while (slots < MOST_SLOTS && slots < bytes / (slots < USUAL_SLOTS ? BYTES_A_SLOT : BYTES_A_FURTHER_SLOT))
        slots *= 2;
    const size_t size = slots * ROOM_A_SLOT, head = sizeof(gfxd_decoder) + slots * sizeof(gfxd_encoding *);
    const gfxd_pages pages = size < SMALLEST_MAPPED ? (gfxd_pages){malloc(size)} : gfxd_pages_map(size, size);
    gfxd_decoder *decoder = pages.start;
    if (!decoder) {
        gfxd_fail_no_memory(err);
        return NULL;
    }
    memset(decoder, 0, head);
    decoder->pages = pages;
    decoder->slots = (const gfxd_encoding **)(decoder + 1);
    decoder->slot_mask = slots - 1;
    decoder->pool = (char *)decoder + head;
    decoder->pool_size = size - head;
    return decoder;
}

void gfxd_decoder_destroy(gfxd_decoder *decoder) {
    if (!decoder)
        return;
    gfxd_arena_free(&decoder->overflow);
    if (decoder->pages.mapping)
        gfxd_pages_unmap(decoder->pages);
    else
        free(decoder);
}

void gfxd_decoder_hold(gfxd_decoder *decoder) {
    if (decoder->users++ || !decoder->overflow.blocks)
        return;
    memset((void *)decoder->slots, 0, (decoder->slot_mask + 1) * sizeof *decoder->slots);
    gfxd_arena_free(&decoder->overflow);
    decoder->pool_used = decoder->record_count = 0;
    decoder->generation++;
}

void gfxd_decoder_release(gfxd_decoder *decoder) {
    decoder->users--;
}

gfxd_decoding gfxd_decoding_of(const gfxd_isa *isa) {
    return (gfxd_decoding){(uint8_t)(isa - gfxd_isa_sets)};
}

static gfxd_encoding *add_record(gfxd_decoder *decoder, size_t extra, gfxd_error *err) {
    const size_t size =
        (sizeof(gfxd_encoding) + extra + alignof(gfxd_encoding) - 1) & ~(alignof(gfxd_encoding) - 1);
    gfxd_encoding *record = (void *)(decoder->pool + decoder->pool_used);
    if (size <= decoder->pool_size - decoder->pool_used)
        decoder->pool_used += size;
    else
        record = gfxd_arena_alloc(&decoder->overflow, 1, size, err);
    if (record)
        *record = (gfxd_encoding){.category = GFXD_CLASS_DATA, .number = decoder->record_count++};
    return record;
}

/* The banks are bits 12 to 19 of the MODE register, which s_setreg can write too. */
static bool changes_banks(const gfxd_instruction *instruction) {
    enum { MODE = 1, FIRST_BANK_BIT = 12, BANK_BITS = 8 };
    if (instruction->opcode->sets_banks)
        return true;
    const gfxd_operand *to = instruction->operands;
    if (!instruction->isa->has_banks || !instruction->operand_count || to->shape.style != GFXD_STYLE_HWREG)
        return false;
    const unsigned id = to->value & 63, first = to->value >> 6 & 31, width = (to->value >> 11 & 31) + 1;
    return id == MODE && first < FIRST_BANK_BIT + BANK_BITS && first + width > FIRST_BANK_BIT;
}

static gfxd_encoding *compact(gfxd_decoder *decoder, const gfxd_instruction *from, gfxd_error *err) {
    gfxd_encoding *d = add_record(
        decoder,
        from->operand_count * sizeof *from->operands + from->modifier_count * sizeof *from->modifiers, err);
    if (!d)
        return NULL;
    d->opcode = from->opcode;
    d->properties = gfxd_semantics_of(from)->properties;
    d->literal = from->literal;
    d->category = from->opcode->category;
    d->operand_count = from->operand_count;
    d->modifier_count = from->modifier_count;
    d->flags = (uint8_t)((from->has_target ? GFXD_HAS_TARGET : 0) |
                         (from->opcode->reads >> GFXD_IMPLICIT_PC & 1 ? GFXD_READS_PC : 0) |
                         (d->category >= GFXD_CLASS_BRANCH ? GFXD_TRANSFERS : 0) |
                         (changes_banks(from) ? GFXD_CHANGES_BANKS : 0) |
                         (from->is_plain ? GFXD_IS_PLAIN : 0) | (from->is_fallback ? GFXD_IS_FALLBACK : 0));
    uint16_t ends[GFXD_REGISTER_FILES + 1] = {0};
    for (unsigned i = 0; i < from->operand_count; i++) {
        const gfxd_operand *o = &from->operands[i];
        const gfxd_register_file file = gfxd_register_file_of(o);
        const uint16_t end = (uint16_t)(o->is.index + o->is.count);
        ends[file] = end > ends[file] ? end : ends[file];
        d->operands[i] = *o;
    }
    memcpy(d->register_ends, ends, sizeof d->register_ends);
    if (from->modifier_count)
        memcpy(d->operands + d->operand_count, from->modifiers,
               from->modifier_count * sizeof *from->modifiers);
    return d;
}

void gfxd_expand(const gfxd_encoding *decoded, gfxd_instruction *out) {
    out->isa = &gfxd_isa_sets[decoded->as.isa];
    out->opcode = decoded->opcode;
    out->literal = decoded->literal;
    out->size = decoded->size;
    out->operand_count = decoded->operand_count;
    out->modifier_count = decoded->modifier_count;
    out->has_target = decoded->flags & GFXD_HAS_TARGET;
    out->is_fallback = decoded->flags & GFXD_IS_FALLBACK;
    out->is_plain = decoded->flags & GFXD_IS_PLAIN;
    for (unsigned i = 0; i < decoded->operand_count; i++)
        out->operands[i] = decoded->operands[i];
    if (decoded->modifier_count)
        memcpy(out->modifiers, decoded->operands + decoded->operand_count,
               decoded->modifier_count * sizeof *out->modifiers);
}

bool gfxd_knows_registers(const gfxd_encoding *decoded, unsigned role) {
    for (unsigned i = 0; decoded->as.unknown_banks && i < decoded->operand_count; i++)
        if ((decoded->operands[i].shape.role & role) && gfxd_has_unknown_bank(decoded, &decoded->operands[i]))
            return false;
    return true;
}

static uint64_t bits_at(const gfxd_reader *code, size_t pos, size_t size) {
    uint64_t bits = 0;
    if (gfxd_peek_le(code, pos, 8, &bits))
        return size < 8 ? bits & ((UINT64_C(1) << 8 * size) - 1) : bits;
    gfxd_peek_le(code, pos, size < 8 ? size : 8, &bits);
    return bits;
}

const gfxd_encoding *gfxd_decoder_read(gfxd_decoder *decoder, gfxd_decoding as, const gfxd_reader *at,
                                       gfxd_error *err) {
    gfxd_reader code = {at->data, at->size, at->pos, .err = at->err};
    const size_t pos = code.pos, left = gfxd_reader_left(&code);
    gfxd_instruction instruction;
    as.is_data = as.is_data || !gfxd_decode(&gfxd_isa_sets[as.isa], &code, &instruction);
    const unsigned size = !as.is_data ? instruction.size : left < 4 ? (unsigned)left : 4;
    const uint64_t low = bits_at(&code, pos, size), high = size > 8 ? bits_at(&code, pos + 8, size - 8) : 0;
    const gfxd_encoding **slot = gfxd_decoder_slot(decoder, as, low, high);
    /* Other bytes after it, or more of them, could make another instruction of the same start. */
    const bool is_settled =
        as.is_data || (size <= LONGEST_KEPT && !instruction.is_fallback && left >= size + 8);
    if (is_settled && !as.is_data)
        decoder->size_hints[gfxd_size_hint_of((uint32_t)low)] = (uint8_t)(size / 4 - 1);
    if (gfxd_encoding_is(*slot, as, low, high, size))
        return *slot;
    gfxd_encoding *record = as.is_data ? add_record(decoder, 0, err) : compact(decoder, &instruction, err);
    if (!record)
        return NULL;
    record->bits[0] = low;
    record->bits[1] = high;
    record->as = as;
    record->size = (uint8_t)size;
    if (is_settled)
        *slot = record;
    return record;
}

const gfxd_encoding *gfxd_decoder_with_banks(gfxd_decoder *decoder, const gfxd_encoding *decoded,
                                             uint8_t banks, uint8_t unknown_banks, gfxd_error *err) {
    unsigned used = 0;
    for (const gfxd_operand *o = decoded->operands; o < decoded->operands + decoded->operand_count; o++)
        if (o->is.kind == GFXD_OPERAND_VGPR && o->shape.bank_field)
            used |= 3U << 2 * (o->shape.bank_field - 1);
    const gfxd_decoding as = {decoded->as.isa, false, (uint8_t)(banks & used & ~(unsigned)unknown_banks),
                              (uint8_t)(unknown_banks & used)};
    if (!as.banks && !as.unknown_banks)
        return decoded;
    const gfxd_encoding **slot = gfxd_decoder_slot(decoder, as, decoded->bits[0], decoded->bits[1]);
    if (gfxd_encoding_is(*slot, as, decoded->bits[0], decoded->bits[1], decoded->size) &&
        (*slot)->opcode == decoded->opcode)
        return *slot;
    gfxd_instruction instruction;
    gfxd_expand(decoded, &instruction);
    gfxd_apply_banks(&instruction, as.banks);
    gfxd_encoding *record = compact(decoder, &instruction, err);
    if (!record)
        return NULL;
    memcpy(record->bits, decoded->bits, sizeof record->bits);
    record->as = as;
    record->size = decoded->size;
    if (record->size <= LONGEST_KEPT)
        *slot = record;
    return record;
}
