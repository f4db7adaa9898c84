#include "isa/counters.h"

#include "isa/semantics.h"
#include "isa/tables.h"

const char *gfxd_counter_name(gfxd_wait_counter counter) {
    static const char names[][sizeof "depctr_hold_cnt"] = {GFXD_WAIT_COUNTERS(GFXD_AS_WORD)};
    return names[counter];
}

unsigned gfxd_counter_limit(const gfxd_isa *isa, gfxd_wait_counter counter) {
    return isa->counter_limits[counter];
}

uint32_t gfxd_counters_moved(const gfxd_instruction *instruction) {
    const uint16_t *counters = gfxd_semantics_of(instruction)->counters;
    return counters[counters[0] != counters[1] && gfxd_result_of(instruction)];
}

/* A count that is too large for its counter is taken for no wait, which errs on the side of a finding. */
static void add_wait(gfxd_wait_counts *waits, const gfxd_isa *isa, unsigned counter, uint32_t count) {
    if (count >= gfxd_counter_limit(isa, (gfxd_wait_counter)counter))
        return;
    waits->counters |= 1U << counter;
    waits->counts[counter] = (uint8_t)count;
}

static void add_fields(gfxd_wait_counts *waits, const gfxd_isa *isa, gfxd_counter_set set, uint32_t value) {
    const gfxd_isa_span span = isa->counters[set];
    for (uint32_t i = span.start; i < span.start + span.count; i++)
        add_wait(waits, isa, gfxd_isa_counters[i].id, gfxd_counter_field(&gfxd_isa_counters[i], value));
}

static void add_modifiers(gfxd_wait_counts *waits, const gfxd_instruction *instruction) {
    for (unsigned i = 0; i < instruction->modifier_count; i++) {
        const gfxd_modifier modifier = instruction->modifiers[i];
        const unsigned id = gfxd_isa_modifier_slots[modifier.slot].id;
        if (id == GFXD_MODIFIER_WAIT_EXP)
            add_wait(waits, instruction->isa, GFXD_COUNTER_EXPCNT, modifier.value);
        else if (id == GFXD_MODIFIER_WAIT_VDST || id == GFXD_MODIFIER_WAIT_VA_VDST)
            add_wait(waits, instruction->isa, GFXD_COUNTER_VA_VDST, modifier.value);
        else if (id == GFXD_MODIFIER_WAIT_VM_VSRC && !modifier.value) /* one bit, so 1 is no wait */
            add_wait(waits, instruction->isa, GFXD_COUNTER_VM_VSRC, 0);
    }
}

static void add_immediate(gfxd_wait_counts *waits, const gfxd_instruction *instruction) {
    const gfxd_isa *isa = instruction->isa;
    const gfxd_operand *last = &instruction->operands[instruction->operand_count - 1];
    const uint8_t *counters = gfxd_semantics_of(instruction)->waits;
    if (last->shape.style == GFXD_STYLE_WAITCNT) {
        add_fields(waits, isa, GFXD_COUNTERS_WAIT, last->value);
    } else if (last->shape.style == GFXD_STYLE_DEPCTR) {
        add_fields(waits, isa, GFXD_COUNTERS_DEPENDENCY, last->value);
    } else if (counters[1] != GFXD_COUNTER_COUNT) {
        add_wait(waits, isa, counters[0], last->value & UINT8_MAX);
        add_wait(waits, isa, counters[1], last->value >> 8);
    } else if (counters[0] != GFXD_COUNTER_COUNT) {
        if (last != instruction->operands && instruction->operands[0].is.kind != GFXD_OPERAND_NULL)
            waits->counters = waits->unknown = 1U << counters[0];
        else
            add_wait(waits, isa, counters[0], last->value);
    }
}

gfxd_wait_counts gfxd_wait_counts_of(const gfxd_instruction *instruction) {
    gfxd_wait_counts waits = {0};
    if (gfxd_class_of(instruction) != GFXD_CLASS_WAIT) {
        add_modifiers(&waits, instruction);
    } else if (gfxd_has_property(instruction, GFXD_PROPERTY_WAITS_FOR_ALL)) {
        for (unsigned counter = 0; counter < GFXD_COUNTER_COUNT; counter++)
            add_wait(&waits, instruction->isa, counter, 0);
    } else if (instruction->operand_count) {
        add_immediate(&waits, instruction);
    }
    return waits;
}
