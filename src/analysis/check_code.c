/* A kernel's own instructions: whether they are any, and whether they keep to its registers. */
#include "analysis/check.h"
#include "analysis/register_set.h"
#include "isa/instruction.h"
#include "kernel/kernel.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct {
    uint32_t ends[GFXD_REGISTER_FILES]; /* one past the highest register that is named */
    uint64_t offsets[GFXD_REGISTER_FILES];
    uint64_t bad_words, first_bad;
} usage;

static void note_registers(usage *u, const gfxd_instruction *instruction, uint64_t offset) {
    for (const gfxd_operand *o = instruction->operands;
         o < instruction->operands + instruction->operand_count; o++) {
        const gfxd_register_file file = gfxd_register_file_of(o);
        const uint32_t end = (uint32_t)o->is.index + o->is.count;
        if (file != GFXD_REGISTER_FILES && end > u->ends[file]) {
            u->ends[file] = end;
            u->offsets[file] = offset;
        }
    }
}

/* Banks are followed only to the next branch, so a register may be taken for a lower one, but never a higher.
 */
static usage survey(const gfxd_isa *isa, gfxd_reader code) {
    usage u = {0};
    uint8_t banks = 0;
    while (gfxd_reader_left(&code) >= 4) {
        const uint64_t offset = gfxd_reader_offset(&code);
        gfxd_instruction instruction;
        if (!gfxd_decode(isa, &code, &instruction)) {
            u.first_bad = u.bad_words++ ? u.first_bad : offset;
            gfxd_read_bytes(&code, 4);
            continue;
        }
        if (banks)
            gfxd_apply_banks(&instruction, banks);
        note_registers(&u, &instruction, offset);
        if (instruction.opcode->sets_banks)
            banks = (uint8_t)instruction.operands[0].value;
        else if (instruction.opcode->category >= GFXD_CLASS_BRANCH)
            banks = 0;
    }
    return u;
}

static void compare_with_descriptor(const gfxd_check *check, const gfxd_kernel *kernel, const usage *u) {
    static const char *const letters[GFXD_REGISTER_FILES] = {"vV", "aA", "sS"};
    const gfxd_reservation r = gfxd_descriptor_reservation(kernel->descriptor);
    /* Hand-written code may reach its AGPRs by the numbers of VGPRs. */
    uint64_t allocated[GFXD_REGISTER_FILES] = {r.vgprs, r.agprs == GFXD_UNKNOWN ? r.vgprs : r.agprs, r.sgprs};
    if (u->ends[GFXD_VGPRS] > allocated[GFXD_VGPRS])
        allocated[GFXD_VGPRS] += 8 * gfxd_descriptor_value(kernel->descriptor, "shared_vgpr_count");
    char split[64] = "";
    if (r.agprs && r.agprs != GFXD_UNKNOWN)
        (void)snprintf(split, sizeof split, ", of which %" PRIu64 " are AGPRs", r.agprs);
    for (gfxd_register_file file = GFXD_VGPRS; file < GFXD_REGISTER_FILES; file++)
        if (u->ends[file] > allocated[file] &&
            !gfxd_descriptor_value(kernel->descriptor, "enable_dynamic_vgpr"))
            gfxd_find(check, GFXD_RULE_CODE_REGISTERS, kernel->name, u->offsets[file],
                      "the code uses %c%" PRIu32 ", and the descriptor allocates %" PRIu64 " %cGPRs%s",
                      letters[file][0], u->ends[file] - 1, allocated[file], letters[file][1],
                      file == GFXD_VGPRS ? split : "");
}

void gfxd_check_code(const gfxd_check *check, const gfxd_kernel *kernel, uint64_t *surveyed,
                     gfxd_error *err) {
    const gfxd_processor *processor = kernel->footprint.processor;
    const uint64_t size = kernel->value[GFXD_KERNEL_CODE_BYTES], header = gfxd_kernel_header_size(kernel);
    const uint64_t wave_size = gfxd_kernel_code_wave_size(kernel);
    const gfxd_isa *isa = processor ? gfxd_isa_find(processor->name, (unsigned)(wave_size & 0xff)) : NULL;
    if (!isa || !kernel->function || size == GFXD_UNKNOWN)
        return;
    gfxd_arena arena = {0};
    const gfxd_range code =
        gfxd_range_clip(gfxd_elf_symbol_range(check->elf, kernel->function, UINT64_MAX), header, size);
    *surveyed += code.size;
    if (*surveyed > GFXD_MAX_OVERLAP * check->elf->range.size + ((uint64_t)GFXD_SHARED_CODE_MIB << 20)) {
        gfxd_fail(err, code.offset,
                  "the kernels overlap too often (damaged file?); the code of the rest is not checked");
        return;
    }
    const usage u = survey(isa, gfxd_range_load(code, &arena, err));
    gfxd_arena_free(&arena);
    if (u.bad_words)
        gfxd_find(check, GFXD_RULE_CODE_UNDECODABLE, kernel->name, u.first_bad,
                  "%" PRIu64 " %s no instruction of %s, the first at address 0x%" PRIx64, u.bad_words,
                  u.bad_words == 1 ? "word is" : "words are", processor->name,
                  kernel->value[GFXD_KERNEL_ADDRESS] + (u.first_bad - code.offset));
    if (kernel->descriptor)
        compare_with_descriptor(check, kernel, &u);
}
