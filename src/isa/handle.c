/* The decoder behind the public interface. */
#include "base/results.h"
#include "base/text.h"
#include "isa/instruction.h"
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
}

size_t gfxd_disassemble(const gfxd_isa *isa, const void *code, size_t code_size, char *text, size_t text_size,
                        gfxd_decoded *decoded) {
    gfxd_error unused = {0};
    gfxd_reader reader = {code, code_size, .err = &unused};
    gfxd_instruction instruction;
    gfxd_decoded ours = {sizeof ours};
    char whole[GFXD_MAX_TEXT];
    const bool is_valid = isa && code_size && gfxd_decode(isa, &reader, &instruction);
    const size_t length = is_valid ? (size_t)(gfxd_format(&instruction, whole) - whole) : 0;
    ours.text_length = gfxd_give_text(text, text_size, (gfxd_text){whole, length});
    if (is_valid)
        describe(&instruction, &ours);
    if (decoded)
        gfxd_give_struct(decoded, &ours);
    return is_valid ? instruction.size : 0;
}
