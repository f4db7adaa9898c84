#include "isa/literal.h"
#include "isa/put.h"
#include "isa/symbolic.h"

static char *put_registers(char *at, gfxd_referent registers) {
    *at++ = registers.kind == GFXD_OPERAND_AGPR ? 'a' : 'v';
    if (registers.count == 1)
        return gfxd_put_signed(at, registers.index);
    at = PUT(gfxd_put_signed(PUT(at, "["), registers.index), ":");
    return PUT(gfxd_put_signed(at, registers.index + registers.count - 1), "]");
}

/* The registers as they are encoded, then in a comment as they are meant. */
static char *put_banked(char *at, const gfxd_operand *operand) {
    at = put_atom(at, operand->atom);
    const char half = at[-2] == '.' ? at[-1] : '\0';
    at = put_registers(PUT(at, " /*"), operand->is);
    if (half)
        at = half == 'h' ? PUT(at, ".h") : PUT(at, ".l");
    return PUT(at, "*/");
}

static char *put_bare_operand(char *at, const gfxd_instruction *instruction, const gfxd_operand *operand) {
    if (operand->is.kind == GFXD_OPERAND_IMMEDIATE)
        return gfxd_put_styled(at, instruction->isa, operand->shape.style, operand->value,
                               operand->shape.width);
    if (operand->is.kind <= GFXD_OPERAND_WIDE_LITERAL)
        return gfxd_put_literal(at, instruction, operand);
    if (!(operand->shape.decor & GFXD_DECOR_RESIZED))
        return put_atom(at, operand->atom);
    return operand->is.index < GFXD_BANK_SIZE ? put_registers(at, operand->is) : put_banked(at, operand);
}

static char *put_modified_operand(char *at, const gfxd_instruction *instruction,
                                  const gfxd_operand *operand) {
    const unsigned decor = operand->shape.decor;
    if (decor & GFXD_DECOR_SEXT)
        return PUT(put_bare_operand(PUT(at, "sext("), instruction, operand), ")");
    if (decor & GFXD_DECOR_ABS) {
        at = decor & GFXD_DECOR_NEG ? PUT(at, "-|") : PUT(at, "|");
        return PUT(put_bare_operand(at, instruction, operand), "|");
    }
    if (!(decor & GFXD_DECOR_NEG))
        return put_bare_operand(at, instruction, operand);
    /* A minus in front of a number would make it another number. */
    const bool is_literal = operand->is.kind <= GFXD_OPERAND_WIDE_LITERAL;
    if (is_literal ? !gfxd_literal_is_marked(instruction, operand) : operand->is.kind <= GFXD_OPERAND_FLOAT)
        return PUT(put_bare_operand(PUT(at, "neg("), instruction, operand), ")");
    return put_bare_operand(PUT(at, "-"), instruction, operand);
}

/* `at` follows the separator that the operand before has left. */
static GFXD_NOINLINE char *put_unusual_operand(char *at, const gfxd_instruction *instruction,
                                               const gfxd_operand *operand) {
    const unsigned decor = operand->shape.decor;
    if (decor & GFXD_DECOR_SPACED)
        at = PUT(operand == instruction->operands ? at : at - 2, " ");
    if (decor & GFXD_DECOR_SECOND_HALF)
        at = PUT(put_name(PUT(at - 2, " :: "), instruction->opcode->second_name), " ");
    if (decor & GFXD_DECOR_LIST_START)
        at = PUT(at, "[");
    at = put_modified_operand(at, instruction, operand);
    return decor & GFXD_DECOR_LIST_END ? PUT(at, "]") : at;
}

/* The mnemonic and the first `count` operands, with the separator that would come before one more. */
static GFXD_ALWAYS_INLINE char *put_start(char *at, const gfxd_instruction *instruction, unsigned count) {
    at = PUT(put_name(at, instruction->opcode->name), " ");
    for (unsigned i = 0; i < count; i++) {
        const gfxd_operand *operand = &instruction->operands[i];
        if (operand->is.kind > GFXD_OPERAND_WIDE_LITERAL && !operand->shape.decor)
            at = put_atom(at, operand->atom);
        else
            at = put_unusual_operand(at, instruction, operand);
        at = PUT(at, ", ");
    }
    return at;
}

char *gfxd_format(const gfxd_instruction *instruction, char *at) {
    at = put_start(at, instruction, instruction->operand_count) - (instruction->operand_count ? 2 : 1);
    for (unsigned i = 0; i < instruction->modifier_count; i++) {
        const gfxd_modifier modifier = instruction->modifiers[i];
        const gfxd_modifier_slot *slot = &gfxd_isa_modifier_slots[modifier.slot];
        at = put_name(at, slot->label);
        at = slot->space.mask
                 ? put_atom(at, modifier.atom)
                 : gfxd_put_styled(at, instruction->isa, slot->style, modifier.value, slot->width);
    }
    return at;
}
