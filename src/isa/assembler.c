/* What LLVM's assembler asks of an instruction beyond what its disassembler does. The ISA text has the rules
 * about single fields; those here are about several operands together. */
#include "isa/image.h"
#include "isa/literal.h"
#include "isa/tables.h"

enum { LAST_ATTRIBUTE = 32 };

static bool meets_demands(const gfxd_opcode *opcode, gfxd_reader bytes) {
    uint64_t quads[GFXD_RULED_QUADS] = {0};
    for (size_t i = 0; i < 2 * GFXD_COUNT(quads) && gfxd_reader_left(&bytes) >= 4; i++)
        quads[i / 2] |= gfxd_read_le(&bytes, 4) << 32 * (i % 2);
    for (const gfxd_demand *d = &gfxd_isa_demands[opcode->demands];
         d < &gfxd_isa_demands[opcode->demands + opcode->demand_count]; d++)
        if (!gfxd_bits_differing(quads, d->guard_mask, d->guard_match) &&
            gfxd_bits_differing(quads, d->mask, d->match))
            return false;
    return true;
}

static bool is_literal(const gfxd_operand *operand) {
    return operand->is.kind == GFXD_OPERAND_LITERAL || operand->is.kind == GFXD_OPERAND_WIDE_LITERAL;
}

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
        if (gfxd_isa_atoms[operand->atom].is_refused ||
            (is_literal(operand) && !gfxd_literal_assembles_again(instruction, operand)) ||
            (operand->shape.style == GFXD_STYLE_ATTRIBUTE && (operand->value & 63) > LAST_ATTRIBUTE))
            return false;
    }
    for (unsigned i = 0; i < instruction->modifier_count; i++)
        if (gfxd_isa_atoms[instruction->modifiers[i].atom].is_refused ||
            !is_usual_swizzle(instruction->modifiers[i]))
            return false;
    return !(kinds >> GFXD_OPERAND_LITERAL & kinds >> GFXD_OPERAND_WIDE_LITERAL & 1);
}

static bool is_scalar_source(const gfxd_operand *operand) {
    const gfxd_operand_kind kind = (gfxd_operand_kind)operand->is.kind;
    const bool is_register = kind >= GFXD_OPERAND_SGPR && kind != GFXD_OPERAND_VGPR &&
                             kind != GFXD_OPERAND_AGPR && kind != GFXD_OPERAND_NULL;
    return is_literal(operand) || (is_register && (operand->shape.role & GFXD_ROLE_READ));
}

/* A literal that is read at two sizes counts twice. */
static bool is_same_scalar(const gfxd_operand *a, const gfxd_operand *b) {
    if (is_literal(a) && is_literal(b))
        return (a->shape.type.bytes > 4) == (b->shape.type.bytes > 4);
    return a->atom == b->atom;
}

/* The vector ALU has a narrow way in for scalar registers and literals, the constant bus. */
static bool fits_constant_bus(const gfxd_instruction *instruction) {
    if (!gfxd_has_limit(instruction, GFXD_LIMIT_ONE_SCALAR) &&
        !gfxd_has_limit(instruction, GFXD_LIMIT_TWO_SCALARS))
        return true;
    const gfxd_operand *operands = instruction->operands;
    if (gfxd_has_limit(instruction, GFXD_LIMIT_LANE_IN_M0) && operands[2].is.kind == GFXD_OPERAND_M0)
        return true;
    unsigned implicit = instruction->opcode->reads & (1 << GFXD_IMPLICIT_VCC | 1 << GFXD_IMPLICIT_M0),
             count = 0;
    for (unsigned i = 0; i < instruction->operand_count; i++) {
        bool is_new = is_scalar_source(&operands[i]);
        for (unsigned j = 0; j < i && is_new; j++)
            is_new = !is_scalar_source(&operands[j]) || !is_same_scalar(&operands[i], &operands[j]);
        count += is_new;
        if (is_new && operands[i].is.kind == GFXD_OPERAND_M0)
            implicit &= ~(1U << GFXD_IMPLICIT_M0);
    }
    return count + (implicit != 0) <= (gfxd_has_limit(instruction, GFXD_LIMIT_ONE_SCALAR) ? 1 : 2);
}

static bool overlap(gfxd_referent a, gfxd_referent b) {
    return a.kind == b.kind && a.index < b.index + b.count && b.index < a.index + a.count;
}

/* A large matrix may be added to in place or go elsewhere, but not slide over itself. */
static bool overlaps_in_part(const gfxd_instruction *instruction) {
    enum { LARGEST_FREE = 4 };
    const gfxd_referent result = instruction->operands[0].is, addend = instruction->operands[3].is;
    return result.count > LARGEST_FREE && result.index != addend.index && overlap(result, addend);
}

/* The VGPRs of one half of a pair, by the port that they go through. A count of 0 is none. */
typedef struct {
    gfxd_referent sources[3];
} ports;

static ports ports_of(const gfxd_operand *operands, unsigned count) {
    ports p = {0};
    for (unsigned i = 1; i < count && i <= GFXD_COUNT(p.sources); i++)
        if (operands[i].is.kind == GFXD_OPERAND_VGPR)
            p.sources[i - 1] = operands[i].is;
    if (operands[0].shape.role & GFXD_ROLE_READ)
        p.sources[2] = operands[0].is;
    return p;
}

static bool share_a_bank(gfxd_referent a, gfxd_referent b, int banks) {
    for (int i = 0; i < a.count; i++)
        for (int j = 0; j < b.count; j++)
            if ((a.index + i) % banks == (b.index + j) % banks)
                return true;
    return false;
}

static unsigned second_half(const gfxd_instruction *instruction) {
    unsigned first = 1;
    while (!(instruction->operands[first].shape.decor & GFXD_DECOR_SECOND_HALF))
        first++;
    return first;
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
    return negates_constant || (operands[0].is.index ^ operands[second_half(instruction)].is.index) & 1;
}

/* The two halves run at once, so each port must find their registers in different banks of the file. */
static bool has_bank_conflict(const gfxd_instruction *instruction) {
    const gfxd_operand *operands = instruction->operands;
    const unsigned second = second_half(instruction);
    if (overlap(operands[0].is, operands[second].is))
        return true;
    if (instruction->operand_count == 4 && gfxd_has_limit(instruction, GFXD_LIMIT_FREE_MOVES) &&
        !gfxd_has_limit(instruction, GFXD_LIMIT_FOUR_BANKS))
        return false;
    const ports x = ports_of(operands, second),
                y = ports_of(operands + second, instruction->operand_count - second);
    for (unsigned i = 0; i < GFXD_COUNT(x.sources); i++) {
        const gfxd_referent a = x.sources[i], b = y.sources[i];
        const bool is_shared =
            a.index == b.index && a.count == b.count && gfxd_has_limit(instruction, GFXD_LIMIT_SAME_SOURCE);
        if (!is_shared &&
            share_a_bank(a, b, i < 2 || gfxd_has_limit(instruction, GFXD_LIMIT_FOUR_BANKS) ? 4 : 2))
            return true;
    }
    return false;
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
    return instruction->is_plain && meets_demands(instruction->opcode, bytes) &&
           has_clean_end(instruction, bytes) && has_writable_parts(instruction) &&
           fits_constant_bus(instruction) &&
           !(gfxd_has_limit(instruction, GFXD_LIMIT_WHOLE_OVERLAP) && overlaps_in_part(instruction)) &&
           !(gfxd_has_limit(instruction, GFXD_LIMIT_OTHER_BANKS) && has_bank_conflict(instruction)) &&
           !(gfxd_has_limit(instruction, GFXD_LIMIT_SHORT_TOO) && fits_short_pair(instruction)) &&
           (!instruction->opcode->image || gfxd_image_assembles_again(instruction));
}
