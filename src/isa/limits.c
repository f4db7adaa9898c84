#include "isa/limits.h"

#include "isa/literal.h"
#include "isa/semantics.h"

static unsigned unmet_demands(const gfxd_opcode *opcode, gfxd_reader bytes) {
    uint64_t quads[GFXD_RULED_QUADS] = {0};
    for (size_t i = 0; i < 2 * GFXD_COUNT(quads) && gfxd_reader_left(&bytes) >= 4; i++)
        quads[i / 2] |= gfxd_read_le(&bytes, 4) << 32 * (i % 2);
    unsigned refusers = 0;
    for (const gfxd_demand *d = &gfxd_isa_demands[opcode->demands];
         d < &gfxd_isa_demands[opcode->demands + opcode->demand_count]; d++)
        if (!gfxd_bits_differing(quads, d->guard_mask, d->guard_match) &&
            gfxd_bits_differing(quads, d->mask, d->match))
            refusers |= (unsigned)d->refuser;
    return refusers;
}

unsigned gfxd_field_refusers(const gfxd_instruction *instruction, gfxd_reader bytes) {
    unsigned refusers = instruction->opcode->demand_count ? unmet_demands(instruction->opcode, bytes) : 0;
    for (unsigned i = 0; i < instruction->operand_count; i++)
        refusers |= gfxd_isa_atoms[instruction->operands[i].atom].refusals;
    for (unsigned i = 0; i < instruction->modifier_count; i++)
        refusers |= gfxd_isa_atoms[instruction->modifiers[i].atom].refusals;
    return refusers;
}

static bool is_scalar_source(const gfxd_operand *operand) {
    const gfxd_operand_kind kind = (gfxd_operand_kind)operand->is.kind;
    const bool is_register = kind >= GFXD_OPERAND_SGPR && kind != GFXD_OPERAND_VGPR &&
                             kind != GFXD_OPERAND_AGPR && kind != GFXD_OPERAND_NULL;
    return gfxd_is_literal(operand) || (is_register && (operand->shape.role & GFXD_ROLE_READ));
}

/* A literal that is read at two sizes counts twice. */
static bool is_same_scalar(const gfxd_operand *a, const gfxd_operand *b) {
    if (gfxd_is_literal(a) && gfxd_is_literal(b))
        return (a->shape.type.bytes > 4) == (b->shape.type.bytes > 4);
    return a->atom == b->atom;
}

/* The vector ALU reads scalar registers and literals through one narrow path, the constant bus. */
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

/* The two halves run at once, so each port must find their registers in different banks of the file. */
static bool has_bank_conflict(const gfxd_instruction *instruction) {
    const gfxd_operand *operands = instruction->operands;
    const unsigned second = gfxd_second_half_start(instruction);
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

bool gfxd_operands_conflict(const gfxd_instruction *instruction) {
    return !fits_constant_bus(instruction) ||
           (gfxd_has_limit(instruction, GFXD_LIMIT_WHOLE_OVERLAP) && overlaps_in_part(instruction)) ||
           (gfxd_has_limit(instruction, GFXD_LIMIT_OTHER_BANKS) && has_bank_conflict(instruction));
}
