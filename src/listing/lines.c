#include "listing/lines.h"

#include "base/number.h"
#include "base/text.h"
#include "isa/tables.h"

#include <sys/mman.h>

enum { FEWEST_SLOTS = 256, BYTES_A_SLOT = 64, PAGE = 4096, HUGE_PAGE = 2 << 20, SCOUT_DISTANCE = 64 };
/* Clearing more than these pays only for a long input. */
enum { USUAL_SLOTS = 1 << 15, BYTES_A_FURTHER_SLOT = 512 };
/* Whole huge pages, and one more to align them. */
enum { MAPPED_SIZE = (sizeof(gfxd_lines) / HUGE_PAGE + 2) * HUGE_PAGE };

/* Mapped memory starts as zeros. Slots are used at random, which is quicker within a few huge
 * pages than over many small ones. */
gfxd_lines *gfxd_lines_create(uint64_t bytes) {
    char *mapping = mmap(NULL, MAPPED_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED)
        return NULL;
    gfxd_lines *lines = (void *)(mapping + -(uintptr_t)mapping % HUGE_PAGE);
    size_t slots = FEWEST_SLOTS;
    while (slots < GFXD_KEPT_LINES &&
           slots < bytes / (slots < USUAL_SLOTS ? BYTES_A_SLOT : BYTES_A_FURTHER_SLOT))
        slots *= 2;
#ifdef MADV_HUGEPAGE
    if (slots * GFXD_LINE_BLOCK > HUGE_PAGE / 4)
        madvise(lines, MAPPED_SIZE - HUGE_PAGE, MADV_HUGEPAGE);
#endif
    /* A page that is read before it is written takes two faults, and does not stay huge. */
    for (size_t i = 0; i < slots; i += PAGE / sizeof(gfxd_kept_line))
        lines->kept[i].bits = 0;
    lines->kept[slots - 1].bits = 0;
    lines->mapping = mapping;
    lines->slot_mask = slots - 1;
    return lines;
}

void gfxd_lines_destroy(gfxd_lines *lines) {
    if (lines)
        munmap(lines->mapping, MAPPED_SIZE);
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

/* LLVM looks for the distance in the first operand of its own list. The subvector loops have it there too,
 * and are the only branches that write the register in front of it. */
static bool shows_target(const gfxd_instruction *instruction) {
    return instruction->operand_count == 1 || (instruction->opcode->category == GFXD_CLASS_BRANCH &&
                                               (instruction->operands[0].shape.role & GFXD_ROLE_WRITE));
}

static GFXD_ALWAYS_INLINE gfxd_line_facts facts_of(const gfxd_instruction *instruction, uint16_t context,
                                                   size_t length) {
    unsigned flags = instruction->opcode->reads >> GFXD_IMPLICIT_PC & 1 ? GFXD_LINE_READS_PC : 0;
    flags |= instruction->opcode->category >= GFXD_CLASS_BRANCH ? GFXD_LINE_TRANSFERS : 0;
    int64_t operand = 0;
    if (instruction->has_target) {
        flags |= GFXD_LINE_BRANCHES | (shows_target(instruction) ? GFXD_LINE_SHOWS_TARGET : 0);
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

gfxd_line gfxd_line_decode(gfxd_lines *lines, uint16_t context, const uint8_t *code, size_t size) {
    gfxd_error unused; /* nothing here reads past the end */
    gfxd_reader reader = {code, size, .err = &unused};
    uint64_t both = 0;
    gfxd_peek_le(&reader, 0, 8, &both);
    gfxd_instruction instruction;
    if (!gfxd_decode(&gfxd_isa_sets[context >> 8], &reader, &instruction))
        return format_data(lines, code, size);
    if (GFXD_UNLIKELY(context & UINT8_MAX))
        gfxd_apply_banks(&instruction, (uint8_t)context);
    char *end = gfxd_format(&instruction, lines->text);
    memset(end, ' ', GFXD_LINE_BLOCK);
    const gfxd_line line = {lines->text, facts_of(&instruction, context, (size_t)(end - lines->text))};
    if ((uint32_t)both && line.is.length <= GFXD_LINE_BLOCK && !instruction.is_fallback &&
        instruction.size <= 8) {
        const unsigned spare = 64 - 8U * instruction.size;
        gfxd_kept_line *kept = gfxd_line_slot(lines, both << spare, context);
        lines->spare_bits[gfxd_line_look((uint32_t)both)] = (uint8_t)spare;
        kept->bits = both << spare;
        kept->is = line.is;
        memcpy(kept->text, lines->text, GFXD_LINE_BLOCK);
    }
    return line;
}

gfxd_line gfxd_line_again_leniently(gfxd_lines *lines, const gfxd_isa *isa, gfxd_reader code, size_t offset,
                                    gfxd_warnings *warnings) {
    gfxd_read_bytes(&code, offset);
    gfxd_instruction instruction;
    const char *end = gfxd_read_leniently(isa, code, &instruction, lines->text, warnings);
    if (!end)
        return format_data(lines, code.data + code.pos, gfxd_reader_left(&code));
    return (gfxd_line){lines->text, facts_of(&instruction, 0, (size_t)(end - lines->text))};
}
