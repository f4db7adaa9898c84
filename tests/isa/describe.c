/* isa-describe PROCESSOR WAVE_SIZE [SEED EFFORT [tame]]
 *
 * Prints what we make of each sample that is an instruction, with tabs between: its bytes, its text, whether
 * it is plain, its class, what it reads and what it writes, and the distance that it branches by. */
#include "request.h"

#include <inttypes.h>
#include <stdio.h>

static const char *const classes[] = {GFXD_CLASSES(GFXD_AS_WORD)};
static const char *const implicits[] = {GFXD_IMPLICITS(GFXD_AS_WORD)};
static const char *const kinds[] = {GFXD_OPERAND_KINDS(GFXD_AS_WORD)};

/* Registers that it names are KIND:FIRST:COUNT:BANK_FIELD, and those that it does not are words. */
static void print_registers(const gfxd_instruction *instruction, unsigned role, unsigned unnamed) {
    (void)putchar('\t');
    for (unsigned i = 0; i < instruction->operand_count; i++) {
        const gfxd_operand *operand = &instruction->operands[i];
        if ((operand->shape.role & role) && operand->is.count)
            (void)printf("%s:%d:%u:%u ", kinds[operand->is.kind], operand->is.index, operand->is.count,
                         operand->shape.bank_field);
    }
    for (unsigned i = 0; i < GFXD_IMPLICIT_COUNT; i++) {
        if (unnamed >> i & 1)
            (void)printf("%s ", implicits[i]);
    }
    if (role == GFXD_ROLE_WRITE && instruction->opcode->sets_banks)
        (void)fputs("banks ", stdout);
}

static void describe(const sample *s, const gfxd_instruction *instruction) {
    char text[GFXD_MAX_TEXT];
    const int size = (int)(gfxd_format(instruction, text) - text);
    print_bytes(s, instruction->size);
    (void)printf("\t%.*s\t%d\t%s", size, text, instruction->is_plain, classes[instruction->opcode->category]);
    print_registers(instruction, GFXD_ROLE_READ, instruction->opcode->reads);
    print_registers(instruction, GFXD_ROLE_WRITE, instruction->opcode->writes);
    (void)putchar('\t');
    if (instruction->has_target)
        (void)printf("%" PRId64, gfxd_branch_distance(instruction));
    (void)putchar('\n');
}

int main(int argc, char **argv) {
    return describe_requested(argc, argv, describe);
}
