#include "isa/literal.h"

#include "isa/put.h"

static const gfxd_float_constant *find_constant(uint64_t bits, unsigned bytes, bool is_bfloat) {
    for (size_t i = 0; i < gfxd_isa_constants_count; i++) {
        const gfxd_float_constant *c = &gfxd_isa_constants[i];
        if (bits == (bytes == 8 ? c->f64 : bytes == 4 ? c->f32 : is_bfloat ? c->bf16 : c->f16))
            return c;
    }
    return NULL;
}

/* A value that an inline constant has is written as that constant. */
static char *put_value(char *at, uint64_t bits, unsigned bytes, bool is_bfloat) {
    const int64_t integer = sign_extend(bits, 8 * bytes);
    if (is_inline_integer(integer))
        return gfxd_put_signed(at, integer);
    const gfxd_float_constant *constant = find_constant(bits, bytes, is_bfloat);
    if (constant)
        return put_name(at, bytes == 8 ? constant->text_as_f64 : constant->text);
    return put_0x(at, bits);
}

static char *put_typed(char *at, uint64_t literal, gfxd_type type) {
    (void)type;
    return put_value(at, literal, 4, false);
}

char *gfxd_put_literal(char *at, const gfxd_instruction *instruction, const gfxd_operand *operand) {
    switch ((gfxd_literal_style)operand->is.index) {
    case GFXD_LITERAL_TYPED:
        return put_typed(at, instruction->literal, operand->shape.type);
    case GFXD_LITERAL_VALUE:
        return put_value(at, instruction->literal, 4, false);
    case GFXD_LITERAL_WIDE:
    case GFXD_LITERAL_HEX:
        break;
    }
    return put_0x(at, instruction->literal);
}
