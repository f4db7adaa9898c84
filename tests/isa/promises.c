#include "promises.h"

#include "isa/tables.h"

static const char *read_first(const gfxd_isa *isa, const uint8_t *bytes, size_t size, reading *out) {
    gfxd_error err;
    err.what[0] = '\0';
    gfxd_reader code = {bytes, size, 0, 0, &err};
    const bool valid = gfxd_decode(isa, &code, &out->instruction);
    out->size = code.pos;
    out->text_size = valid ? (size_t)(gfxd_format(&out->instruction, out->text) - out->text) : 0;
    if (gfxd_failed(&err))
        return "decoding records no error";
    return code.pos == (valid ? out->instruction.size : 0) ? NULL
                                                           : "the cursor moves past an instruction only";
}

const char *check_reading(const gfxd_isa *isa, const uint8_t *bytes, size_t size, reading *out) {
    const char *broken = read_first(isa, bytes, size, out);
    if (broken || !out->size)
        return broken;
    if (out->size % 4 || out->size > GFXD_MAX_INSTRUCTION_SIZE || out->size > size)
        return "the size is a few words";
    if (out->size < gfxd_bucket_of(isa, (uint32_t)gfxd_bytes_le(bytes, 4))->least_size)
        return "the size is at least its bucket's";
    if (out->instruction.operand_count > GFXD_MAX_OPERANDS ||
        out->instruction.modifier_count > GFXD_MAX_MODIFIERS || out->text_size >= GFXD_MAX_TEXT)
        return "operands, modifiers and text fit their arrays";
    uint8_t unprintable = !out->text_size;
    for (size_t i = 0; i < out->text_size; i++)
        unprintable |= (uint8_t)(out->text[i] - ' ') > '~' - ' ';
    return unprintable ? "the text is printable" : NULL;
}

static const char *read_part(const uint8_t *bytes, const reading *whole, size_t size, reading *out) {
    uint8_t room[GFXD_MAX_INSTRUCTION_SIZE];
    return read_first(whole->instruction.isa, memcpy(room + sizeof room - size, bytes, size), size, out);
}

const char *check_cuts(const uint8_t *bytes, const reading *whole, size_t cut) {
    reading part;
    const char *broken = read_part(bytes, whole, whole->size, &part);
    if (part.text_size != whole->text_size || memcmp(part.text, whole->text, part.text_size) != 0)
        return "the bytes after an instruction do not matter";
    broken = broken ? broken : read_part(bytes, whole, cut % whole->size, &part);
    if (!broken && part.size && !part.instruction.is_fallback)
        return "the start of an instruction is at most a fallback";
    return broken;
}
