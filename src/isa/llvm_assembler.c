/* Whether LLVM's assembler gives an instruction's bytes back. It checks the hardware's limits, and has quirks
 * besides: the ISA text has those of single fields, and this file the rest. */
#include "isa/image.h"
#include "isa/limits.h"
#include "isa/literal.h"
#include "isa/semantics.h"

enum { LAST_ATTRIBUTE = 32 };

/* A lane's number is ANDed, ORed and XORed with three masks. The text says only what comes of each bit. */
static bool is_usual_swizzle(gfxd_modifier modifier) {
    enum { FIELD = 31, OTHER_MODES = 0x8000, ROTATE = 0xc000, FFT = 0xe000, ROTATE_FIELDS = 0x7e0 };
    const gfxd_style style = (gfxd_style)gfxd_isa_modifier_slots[modifier.slot].style;
    const uint32_t value = modifier.value, kept = value & FIELD, set = value >> 5 & FIELD,
                   flipped = value >> 10 & FIELD;
    if (style != GFXD_STYLE_SWIZZLE && style != GFXD_STYLE_SWIZZLE_OR_ROTATE)
        return true;
    if (style == GFXD_STYLE_SWIZZLE_OR_ROTATE && value >= ROTATE)
        return value >= FFT ? value <= (FFT | FIELD) : !(value & ~(uint32_t)(ROTATE | ROTATE_FIELDS));
    return value >= OTHER_MODES || !((kept & set) | (flipped & ~kept));
}

static bool has_writable_parts(const gfxd_instruction *instruction) {
    unsigned kinds = 0;
    for (unsigned i = 0; i < instruction->operand_count; i++) {
        const gfxd_operand *operand = &instruction->operands[i];
        kinds |= 1U << operand->is.kind;
        if ((gfxd_is_literal(operand) && !gfxd_literal_assembles_again(instruction, operand)) ||
            (operand->shape.style == GFXD_STYLE_ATTRIBUTE && (operand->value & 63) > LAST_ATTRIBUTE))
            return false;
    }
    for (unsigned i = 0; i < instruction->modifier_count; i++)
        if (!is_usual_swizzle(instruction->modifiers[i]))
            return false;
    return !(kinds >> GFXD_OPERAND_LITERAL & kinds >> GFXD_OPERAND_WIDE_LITERAL & 1);
}

/* The assembler takes the short form of a pair if that can say the same. It tries that form for a negated
 * constant too, and then may refuse the results' registers. */
static bool fits_short_pair(const gfxd_instruction *instruction) {
    const gfxd_operand *operands = instruction->operands;
    bool negates_constant = false;
    for (unsigned i = 0; i < instruction->operand_count; i++) {
        const bool is_negated = operands[i].shape.decor & GFXD_DECOR_NEG;
        if ((is_negated && operands[i].is.count) || operands[i].shape.type.kind == GFXD_TYPE_MASK)
            return false;
        negates_constant |= is_negated;
    }
    return negates_constant ||
           (operands[0].is.index ^ operands[gfxd_second_half_start(instruction)].is.index) & 1;
}

/* Demands do not reach the fifth word, which only the longest lists of image addresses have. */
static bool has_clean_end(const gfxd_instruction *instruction, gfxd_reader bytes) {
    enum { LIST_AT = 8, NOT_IN_THE_LIST = 2 };
    if (instruction->opcode->category != GFXD_CLASS_IMAGE || instruction->size != GFXD_MAX_INSTRUCTION_SIZE)
        return true;
    size_t end = LIST_AT - NOT_IN_THE_LIST;
    for (unsigned i = 0; i < instruction->operand_count; i++)
        end += instruction->operands[i].is.kind == GFXD_OPERAND_VGPR;
    uint64_t byte = 0;
    while (!byte && gfxd_peek_le(&bytes, end++, 1, &byte))
        continue;
    return !byte;
}

bool gfxd_assembles_again(const gfxd_instruction *instruction, gfxd_reader bytes) {
    return instruction->is_plain && !gfxd_field_refusers(instruction, bytes) &&
           !gfxd_operands_conflict(instruction) && has_clean_end(instruction, bytes) &&
           has_writable_parts(instruction) &&
           !(gfxd_has_limit(instruction, GFXD_LIMIT_LLVM_PREFERS_SHORT) && fits_short_pair(instruction)) &&
           (!instruction->opcode->image || gfxd_image_assembles_again(instruction));
}
