/* The decoder behind the public interface. */
#include "base/results.h"
#include "base/text.h"
#include "isa/registers.h"
#include "isa/semantics.h"
#include "target/target.h"

const gfxd_isa *gfxd_isa_for_target(const char *target, uint64_t wave_size) {
    const gfxd_processor *processor = target ? gfxd_target_parse(gfxd_text_of(target)).processor : NULL;
    return processor ? gfxd_isa_find(processor->name, wave_size <= 64 ? (unsigned)wave_size : 0) : NULL;
}

static void describe(const gfxd_instruction *instruction, gfxd_decoded *decoded) {
    static const gfxd_control controls[GFXD_CLASS_COUNT] = {[GFXD_CLASS_BRANCH] = GFXD_CONTROL_BRANCH,
                                                            [GFXD_CLASS_JUMP] = GFXD_CONTROL_JUMP,
                                                            [GFXD_CLASS_CALL] = GFXD_CONTROL_CALL,
                                                            [GFXD_CLASS_END] = GFXD_CONTROL_END};
    decoded->control = controls[instruction->opcode->category];
    decoded->has_target = instruction->has_target;
    decoded->target_distance = instruction->has_target ? gfxd_branch_distance(instruction) : 0;
    decoded->mnemonic = gfxd_mnemonic(instruction).data;
    decoded->second_mnemonic = gfxd_second_mnemonic(instruction).data;
    decoded->class_name = gfxd_class_word(gfxd_class_of(instruction));
}

static bool decode_first(const gfxd_isa *isa, const void *code, size_t code_size, gfxd_instruction *out) {
    gfxd_error unused = {0};
    gfxd_reader reader = {code, code_size, .err = &unused};
    return isa && code_size && gfxd_decode(isa, &reader, out);
}

size_t gfxd_disassemble(const gfxd_isa *isa, const void *code, size_t code_size, char *text, size_t text_size,
                        gfxd_decoded *decoded) {
    gfxd_instruction instruction;
    gfxd_decoded ours = {sizeof ours};
    char whole[GFXD_MAX_TEXT];
    const bool is_valid = decode_first(isa, code, code_size, &instruction);
    const size_t length = is_valid ? (size_t)(gfxd_format(&instruction, whole) - whole) : 0;
    ours.text_length = gfxd_give_text(text, text_size, (gfxd_text){whole, length});
    if (is_valid)
        describe(&instruction, &ours);
    if (decoded)
        gfxd_give_struct(decoded, &ours);
    return is_valid ? instruction.size : 0;
}

_Static_assert(sizeof(gfxd_register_name) >= GFXD_MAX_REGISTER_NAME, "a register's name must fit");

static uint64_t name_registers(const gfxd_isa *isa, const void *code, size_t code_size, unsigned vgpr_msb,
                               unsigned role, gfxd_register_name *names, size_t capacity) {
    gfxd_instruction instruction;
    if (!decode_first(isa, code, code_size, &instruction))
        return GFXD_UNKNOWN;
    gfxd_apply_banks(&instruction, (uint8_t)vgpr_msb);
    gfxd_register_list list;
    gfxd_list_registers(&instruction, role, &list);
    for (size_t i = 0; i < list.count && i < capacity; i++)
        gfxd_put_register_name(names[i].text, list.items[i]);
    return list.count;
}

uint64_t gfxd_registers_read(const gfxd_isa *isa, const void *code, size_t code_size, unsigned vgpr_msb,
                             gfxd_register_name *names, size_t capacity) {
    return name_registers(isa, code, code_size, vgpr_msb, GFXD_ROLE_READ, names, capacity);
}

uint64_t gfxd_registers_written(const gfxd_isa *isa, const void *code, size_t code_size, unsigned vgpr_msb,
                                gfxd_register_name *names, size_t capacity) {
    return name_registers(isa, code, code_size, vgpr_msb, GFXD_ROLE_WRITE, names, capacity);
}
