/* isa-semantics PROCESSOR WAVE_SIZE [SEED EFFORT [tame]]
 *
 * Prints what each sample that is an instruction means, as a line of JSON. */
#include "request.h"

#include "isa/counters.h"
#include "isa/registers.h"
#include "isa/semantics.h"

#include <inttypes.h>
#include <stdio.h>

static const char *const units[] = {GFXD_UNITS(GFXD_AS_WORD)};
static const char *const properties[] = {GFXD_PROPERTIES(GFXD_AS_WORD)};
static const char *const purposes[] = {GFXD_PURPOSES(GFXD_AS_WORD) "other"};
static const char *const modifiers[] = {GFXD_MODIFIERS(GFXD_AS_WORD)};

/* Each list is a string of words, which spares the commas. */
static void start_list(const char *key) {
    (void)printf("\", \"%s\": \"", key);
}

static void print_operands(const gfxd_instruction *instruction) {
    start_list("operands");
    for (unsigned i = 0; i < instruction->operand_count; i++) {
        const gfxd_operand *o = &instruction->operands[i];
        char name[GFXD_MAX_REGISTER_NAME] = "-";
        if (o->is.kind >= GFXD_OPERAND_SGPR)
            gfxd_put_register_name(name, (gfxd_single_register){o->is.kind, (uint16_t)o->is.index});
        (void)printf("%s=%s ", o->shape.is_half_result ? "half" : purposes[o->shape.purpose], name);
    }
}

static void print_counters(const gfxd_instruction *instruction) {
    const gfxd_wait_counts waits = gfxd_wait_counts_of(instruction);
    start_list("moves");
    for (unsigned i = 0; i < GFXD_COUNTER_COUNT; i++)
        if (gfxd_counters_moved(instruction) >> i & 1)
            (void)printf("%s ", gfxd_counter_name(i));
    start_list("waits");
    for (unsigned i = 0; i < GFXD_COUNTER_COUNT; i++)
        if (waits.counters >> i & 1)
            (void)printf("%s=%d ", gfxd_counter_name(i), waits.unknown >> i & 1 ? -1 : waits.counts[i]);
}

static void describe(const sample *s, const gfxd_instruction *instruction) {
    (void)s;
    (void)printf("{\"operations\": [%d, %d], \"bytes\": %u, \"offsets\": [%" PRId64 ", %" PRId64
                 "], \"unit\": \"%s",
                 (int)gfxd_operation_of(instruction), (int)gfxd_second_operation_of(instruction),
                 gfxd_access_bytes(instruction), gfxd_constant_offset(instruction, 0),
                 gfxd_constant_offset(instruction, 1), units[gfxd_execution_unit_of(instruction)]);
    start_list("properties");
    for (unsigned i = 0; i < GFXD_PROPERTY_COUNT; i++)
        if (gfxd_has_property(instruction, i))
            (void)printf("%s ", properties[i]);
    start_list("modifiers");
    for (unsigned i = 0; i < GFXD_MODIFIER_COUNT; i++)
        if (gfxd_modifier_value(instruction, i))
            (void)printf("%s=%" PRId32 " ", modifiers[i], gfxd_modifier_value(instruction, i));
    print_operands(instruction);
    print_counters(instruction);
    (void)puts("\"}");
}

int main(int argc, char **argv) {
    return describe_requested(argc, argv, describe);
}
