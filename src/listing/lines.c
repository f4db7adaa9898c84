#include "listing/lines.h"

#include "base/number.h"
#include "base/text.h"
#include "isa/tables.h"

#include <stdlib.h>
#include <sys/mman.h>

enum { FEWEST_SLOTS = 256, BYTES_A_SLOT = 64, HUGE_PAGE = 2 << 20, SCOUT_DISTANCE = 64 };

/* Slots are used at random, which is quicker within a few huge pages than over many small ones. */
gfxd_lines *gfxd_lines_create(uint64_t bytes) {
    const size_t size = (sizeof(gfxd_lines) + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE;
    gfxd_lines *lines = aligned_alloc(HUGE_PAGE, size);
    if (!lines)
        return NULL;
    size_t slots = FEWEST_SLOTS;
    while (slots < GFXD_KEPT_LINES && slots < bytes / BYTES_A_SLOT)
        slots *= 2;
#ifdef MADV_HUGEPAGE
    if (slots * GFXD_LINE_BLOCK > HUGE_PAGE / 2)
        madvise(lines, size, MADV_HUGEPAGE);
#endif
    lines->slot_mask = slots - 1;
    memset(lines->keys, 0, slots * sizeof *lines->keys);
    memset(lines->was_long, 0, sizeof lines->was_long);
    return lines;
}

void gfxd_lines_destroy(gfxd_lines *lines) {
    free(lines);
}

gfxd_line_cursor gfxd_lines_start(gfxd_lines *lines, const gfxd_isa *isa, gfxd_reader code) {
    return (gfxd_line_cursor){lines, code, (uint16_t)((isa - gfxd_isa_sets) << 8), code.pos + SCOUT_DISTANCE};
}

static gfxd_line format_data(gfxd_lines *lines, const uint8_t *bytes, size_t left) {
    gfxd_error err = {0};
    const size_t size = left < 4 ? left : 4;
    gfxd_reader code = {bytes, size, .err = &err};
    char *at = lines->text;
    if (size == 4)
        at = gfxd_put_hex(stpcpy(at, ".long 0x"), gfxd_read_le(&code, 4), 8);
    for (size_t i = 0; size < 4 && i < size; i++)
        at = gfxd_put_hex(stpcpy(at, i ? ", 0x" : ".byte 0x"), gfxd_read_le(&code, 1), 2);
    memset(at, ' ', GFXD_LINE_BLOCK);
    return (gfxd_line){
        lines->text,
        {(uint8_t)size, GFXD_LINE_IS_DATA | GFXD_LINE_ENDS_BANKS, .length = (uint16_t)(at - lines->text)}};
}

gfxd_line gfxd_line_next_data(gfxd_line_cursor *cursor) {
    gfxd_reader *code = &cursor->code;
    const gfxd_line line = format_data(cursor->lines, code->data + code->pos, gfxd_reader_left(code));
    gfxd_read_bytes(code, line.is.size);
    return line;
}

/* LLVM, whose comments these are, takes the banks to be 0 again wherever it ends a basic block. */
static bool ends_banks(const gfxd_instruction *instruction) {
    const gfxd_class category = (gfxd_class)instruction->opcode->category;
    const gfxd_text mnemonic = gfxd_mnemonic(instruction);
    if (category == GFXD_CLASS_JUMP)
        return !gfxd_text_is(mnemonic, "s_rfe_i64");
    return category == GFXD_CLASS_BRANCH || category == GFXD_CLASS_END ||
           gfxd_text_is(mnemonic, "s_code_end");
}

static GFXD_ALWAYS_INLINE gfxd_line_facts facts_of(const gfxd_instruction *instruction, uint16_t context,
                                                   size_t length) {
    unsigned flags = instruction->opcode->reads >> GFXD_IMPLICIT_PC & 1 ? GFXD_LINE_READS_PC : 0;
    int64_t operand = 0;
    if (instruction->has_target) {
        flags |= GFXD_LINE_BRANCHES | (instruction->operand_count == 1 ? GFXD_LINE_ONLY_TARGET : 0);
        operand = (gfxd_branch_distance(instruction) - instruction->size) / 4;
    }
    if (GFXD_UNLIKELY(instruction->opcode->sets_banks)) {
        flags |= GFXD_LINE_SETS_BANKS;
        operand = instruction->operands[0].value & UINT8_MAX;
    } else if (GFXD_UNLIKELY(context & UINT8_MAX) && ends_banks(instruction)) {
        flags |= GFXD_LINE_ENDS_BANKS;
    }
    return (gfxd_line_facts){instruction->size, (uint8_t)flags, context, (uint16_t)length, (int16_t)operand};
}

static void learn_size(gfxd_lines *lines, uint32_t word, unsigned size) {
    const uint32_t look = gfxd_line_look(word);
    uint64_t *guesses = &lines->was_long[look / 64];
    *guesses = (*guesses & ~(UINT64_C(1) << look % 64)) | (uint64_t)(size > 4) << look % 64;
}

gfxd_line gfxd_line_decode(gfxd_lines *lines, uint16_t context, const uint8_t *code, size_t size) {
    gfxd_error unused; /* nothing here reads past the end */
    gfxd_reader reader = {code, size, .err = &unused};
    uint64_t both = 0;
    const bool can_keep = gfxd_peek_le(&reader, 0, 8, &both);
    gfxd_instruction instruction;
    if (!gfxd_decode(&gfxd_isa_sets[context >> 8], &reader, &instruction))
        return format_data(lines, code, size);
    if (GFXD_UNLIKELY(context & UINT8_MAX))
        gfxd_apply_banks(&instruction, (uint8_t)context);
    char *end = gfxd_format(&instruction, lines->text);
    memset(end, ' ', GFXD_LINE_BLOCK);
    const gfxd_line line = {lines->text, facts_of(&instruction, context, (size_t)(end - lines->text))};
    if (can_keep && line.is.length <= GFXD_LINE_BLOCK && !instruction.is_fallback && instruction.size <= 8) {
        const uint64_t bits = instruction.size == 4 ? (uint32_t)both : both;
        const size_t slot = gfxd_line_slot(lines, bits, context);
        learn_size(lines, (uint32_t)both, instruction.size);
        lines->keys[slot] = (struct gfxd_line_key){bits, line.is};
        memcpy(lines->texts[slot], lines->text, GFXD_LINE_BLOCK);
    }
    return line;
}
