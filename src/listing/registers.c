#include "listing/registers.h"

#include "base/text.h"

typedef enum {
    OTHER,
    ADD_LOW,
    ADD_HIGH,
    SUBTRACT_LOW,
    SUBTRACT_HIGH,
    ADD,
    COPY,
    EXTEND_HIGH,
    LOAD,
    ADD_NUMBERS,
    TEST_SIGN,
    DROP_SIGN
} operation;

static const struct {
    gfxd_text mnemonic;
    operation does;
} operations[] = {
    {GFXD_TEXT("s_add_u32"), ADD_LOW},        {GFXD_TEXT("s_add_co_u32"), ADD_LOW},
    {GFXD_TEXT("s_addc_u32"), ADD_HIGH},      {GFXD_TEXT("s_add_co_ci_u32"), ADD_HIGH},
    {GFXD_TEXT("s_sub_u32"), SUBTRACT_LOW},   {GFXD_TEXT("s_sub_co_u32"), SUBTRACT_LOW},
    {GFXD_TEXT("s_subb_u32"), SUBTRACT_HIGH}, {GFXD_TEXT("s_sub_co_ci_u32"), SUBTRACT_HIGH},
    {GFXD_TEXT("s_add_nc_u64"), ADD},         {GFXD_TEXT("s_mov_b32"), COPY},
    {GFXD_TEXT("s_mov_b64"), COPY},           {GFXD_TEXT("s_sext_i32_i16"), EXTEND_HIGH},
    {GFXD_TEXT("s_load_dwordx2"), LOAD},      {GFXD_TEXT("s_load_b64"), LOAD},
    {GFXD_TEXT("s_add_i32"), ADD_NUMBERS},    {GFXD_TEXT("s_add_co_i32"), ADD_NUMBERS},
    {GFXD_TEXT("s_cmp_ge_i32"), TEST_SIGN},   {GFXD_TEXT("s_abs_i32"), DROP_SIGN},
};

typedef struct {
    gfxd_known_registers *known;
    const gfxd_instruction *instruction;
    uint64_t address;
    const gfxd_links *links;
    const gfxd_link *link; /* that applies to the instruction, or NULL */
    bool link_is_used;
    gfxd_reference reference;
    gfxd_known_half results[2];
    size_t result_count;
} effect;

static operation operation_of(const gfxd_instruction *instruction) {
    const gfxd_class category = (gfxd_class)instruction->opcode->category;
    const gfxd_text mnemonic = gfxd_mnemonic(instruction);
    for (size_t i = 0;
         (category == GFXD_CLASS_SALU || category == GFXD_CLASS_SMEM) && i < GFXD_COUNT(operations); i++)
        if (gfxd_text_equal(mnemonic, operations[i].mnemonic))
            return operations[i].does;
    return OTHER;
}

static bool same_pointer(gfxd_pointer a, gfxd_pointer b) {
    return a.symbol == b.symbol && a.value == b.value && a.is_got_entry == b.is_got_entry &&
           a.is_counter == b.is_counter;
}

static const gfxd_known_half *half_in(const gfxd_known_registers *known, int sgpr) {
    for (size_t i = 0; i < known->count; i++)
        if (known->halves[i].sgpr == sgpr)
            return &known->halves[i];
    return NULL;
}

bool gfxd_registers_agree(const gfxd_known_registers *known, const gfxd_known_half *half) {
    const gfxd_known_half *mine = half_in(known, half->sgpr);
    return mine && mine->is_high == half->is_high && mine->is_number == half->is_number &&
           mine->is_tested == half->is_tested && same_pointer(mine->of, half->of);
}

static const gfxd_known_half *known_in(const effect *e, const gfxd_operand *operand, bool is_number) {
    const gfxd_known_half *half =
        operand->is.kind == GFXD_OPERAND_SGPR ? half_in(e->known, operand->is.index) : NULL;
    return half && half->is_number == is_number ? half : NULL;
}

/* The low half of what an operand holds, if all its registers are known and belong together. */
static const gfxd_known_half *held_by(const effect *e, const gfxd_operand *operand) {
    const gfxd_known_half *first = known_in(e, operand, false);
    if (!first || operand->is.count == 1)
        return first;
    const gfxd_known_half second = {first->of, (int16_t)(first->sgpr + 1), true};
    return !first->is_high && gfxd_registers_agree(e->known, &second) ? first : NULL;
}

static bool read_constant(const effect *e, const gfxd_operand *operand, uint64_t *value) {
    const gfxd_operand_kind kind = (gfxd_operand_kind)operand->is.kind;
    *value = kind == GFXD_OPERAND_INTEGER ? (uint64_t)(int64_t)operand->is.index : e->instruction->literal;
    if (kind == GFXD_OPERAND_LITERAL && operand->shape.type.kind == GFXD_TYPE_SIGNED)
        *value = (uint64_t)(int64_t)(int32_t)*value;
    return kind == GFXD_OPERAND_INTEGER || kind == GFXD_OPERAND_LITERAL || kind == GFXD_OPERAND_WIDE_LITERAL;
}

/* The known source of an addition; the other must be a constant. */
static const gfxd_known_half *read_summands(const effect *e, bool commutes, uint64_t *constant) {
    const gfxd_operand *sources = &e->instruction->operands[1];
    if (read_constant(e, &sources[1], constant))
        return held_by(e, &sources[0]);
    return commutes && read_constant(e, &sources[0], constant) ? held_by(e, &sources[1]) : NULL;
}

/* Tensile puts the distance of a long branch in a register, tests its sign, and then has one arm that adds it
 * and one that subtracts its size. Only one can run, so both are taken to lead where that one does. */
static void follow_number(effect *e, operation does) {
    const gfxd_operand *o = e->instruction->operands;
    const gfxd_known_half *from = known_in(e, &o[does == DROP_SIGN], true);
    uint64_t a = 0, b = 0;
    if (o[0].is.kind != GFXD_OPERAND_SGPR || e->link)
        return;
    if (does == ADD_NUMBERS && read_constant(e, &o[1], &a) && read_constant(e, &o[2], &b))
        a = (uint64_t)(int32_t)(a + b);
    else if (does == TEST_SIGN && from && read_constant(e, &o[1], &b) && !b)
        a = from->of.value;
    else if (does == DROP_SIGN && from)
        a = from->is_tested || from->of.value >> 63 ? 0 - from->of.value : from->of.value;
    else
        return;
    e->results[e->result_count++] =
        (gfxd_known_half){{.value = a},
                          o[0].is.index,
                          .is_number = true,
                          .is_tested = does == TEST_SIGN || (does == DROP_SIGN && from->is_tested)};
}

static void write_half(effect *e, int sgpr, gfxd_pointer pointer, bool is_high) {
    e->results[e->result_count++] = (gfxd_known_half){pointer, (int16_t)sgpr, is_high};
}

static void write_pointer(effect *e, gfxd_pointer pointer) {
    const gfxd_referent to = e->instruction->operands[0].is;
    if (to.kind != GFXD_OPERAND_SGPR)
        return;
    write_half(e, to.index, pointer, false);
    write_half(e, to.index + 1, pointer, true);
}

static void refer(effect *e, gfxd_reference_kind kind, gfxd_pointer to) {
    e->reference = (gfxd_reference){e->address, kind, to};
}

/* The address of the literal that is added to `base`, if that is a program counter; else 0. */
static uint64_t distance_literal(const effect *e, gfxd_pointer base) {
    return base.is_counter && !e->link && e->instruction->size > 4 ? e->address + 4 : 0;
}

/* After an addition of all 64 bits. */
static void refer_by_distance(effect *e, gfxd_reference_kind kind, gfxd_pointer base, gfxd_pointer sum) {
    const uint64_t literal = distance_literal(e, base);
    refer(e, kind, sum);
    if (base.is_counter)
        e->reference.distance =
            (gfxd_distance){base.value, literal, e->instruction->size > 8 ? literal : 0, e->link};
}

/* A relocated constant is a symbol's distance from the constant's own place. */
static bool add_constant(effect *e, gfxd_pointer base, uint64_t constant, gfxd_pointer *sum) {
    *sum = base;
    sum->value += constant;
    sum->is_counter = false;
    if (!e->link)
        return true;
    const gfxd_amdgpu_relocation *type = gfxd_amdgpu_relocation_of(e->link->type);
    *sum = e->link->to;
    sum->value +=
        base.value - e->link->address + (e->link->addend_in_place ? (uint64_t)(int32_t)constant : 0);
    e->link_is_used = type && type->is_relative && !type->is_high_half && !base.symbol;
    return e->link_is_used;
}

static bool start_sum(effect *e, bool subtracts) {
    gfxd_known_registers *known = e->known;
    const gfxd_known_half *number = known_in(e, &e->instruction->operands[2], true);
    uint64_t constant = number ? number->of.value : 0;
    const gfxd_known_half *low =
        number ? held_by(e, &e->instruction->operands[1]) : read_summands(e, !subtracts, &constant);
    if (!low || low->is_high || e->instruction->operands[0].is.kind != GFXD_OPERAND_SGPR ||
        (subtracts && e->link))
        return false;
    known->base = low->of;
    known->low_literal = subtracts ? 0 : distance_literal(e, low->of);
    known->subtracts = subtracts;
    known->is_relocated = e->link;
    known->low_sgpr = e->instruction->operands[0].is.index;
    constant &= number && number->is_tested ? UINT64_MAX : UINT32_MAX;
    return add_constant(e, low->of, subtracts ? 0 - constant : constant, &known->sum);
}

static void finish_sum(effect *e, bool subtracts) {
    const gfxd_known_registers *known = e->known;
    const gfxd_referent to = e->instruction->operands[0].is;
    uint64_t constant;
    const gfxd_known_half *high = read_summands(e, !subtracts, &constant);
    if (!known->is_carrying || known->subtracts != subtracts || !high || !high->is_high ||
        !same_pointer(high->of, known->base) || to.kind != GFXD_OPERAND_SGPR || to.index == known->low_sgpr)
        return;
    gfxd_pointer sum = known->sum;
    if (!known->is_relocated)
        sum.value += (subtracts ? 0 - constant : constant) << 32;
    e->link_is_used = true;
    write_half(e, known->low_sgpr, sum, false);
    write_half(e, to.index, sum, true);
    refer(e, GFXD_REFERS_BY_ADDRESS, sum);
    if (known->base.is_counter)
        e->reference.distance = (gfxd_distance){known->base.value, known->low_literal,
                                                distance_literal(e, known->base), known->is_relocated};
}

static void add_whole(effect *e) {
    uint64_t constant;
    const gfxd_known_half *base = read_summands(e, true, &constant);
    gfxd_pointer sum;
    if (base && add_constant(e, base->of, constant, &sum)) {
        write_pointer(e, sum);
        refer_by_distance(e, GFXD_REFERS_BY_ADDRESS, base->of, sum);
    }
}

/* Extending the sign of a 48-bit program counter's high half leaves it the same address. */
static void copy(effect *e, bool only_high) {
    const gfxd_referent to = e->instruction->operands[0].is;
    const gfxd_known_half *from = held_by(e, &e->instruction->operands[1]);
    if (from && to.count == 2)
        write_pointer(e, from->of);
    else if (from && to.kind == GFXD_OPERAND_SGPR && (from->is_high || !only_high))
        write_half(e, to.index, from->of, from->is_high);
}

static void load(effect *e) {
    const gfxd_instruction *instruction = e->instruction;
    const gfxd_known_half *base = held_by(e, &instruction->operands[1]);
    const gfxd_operand *offset = &instruction->operands[2];
    const bool has_no_offset =
        offset->is.kind == GFXD_OPERAND_NULL || (offset->is.kind == GFXD_OPERAND_IMMEDIATE && !offset->value);
    if (!base || !has_no_offset || gfxd_has_modifier(instruction, "offset"))
        return;
    gfxd_pointer pointer = base->of;
    if (gfxd_links_follow(e->links, &pointer)) {
        write_pointer(e, pointer);
        refer(e, GFXD_REFERS_BY_ADDRESS, pointer);
    }
}

static void use_program_counter(effect *e) {
    const gfxd_instruction *instruction = e->instruction;
    const gfxd_class category = (gfxd_class)instruction->opcode->category;
    const gfxd_operand *last = &instruction->operands[instruction->operand_count - 1];
    const bool reads_pc = instruction->opcode->reads >> GFXD_IMPLICIT_PC & 1;
    const gfxd_pointer next = {.value = e->address + instruction->size, .is_counter = true};
    gfxd_pointer sum;
    const gfxd_known_half *target = held_by(e, last);
    uint64_t distance;
    if (category == GFXD_CLASS_SALU && reads_pc)
        write_pointer(e, next);
    else if (category == GFXD_CLASS_JUMP && reads_pc && read_constant(e, last, &distance) &&
             add_constant(e, next, distance, &sum))
        refer_by_distance(e, GFXD_REFERS_BY_JUMP, next, sum);
    else if (category == GFXD_CLASS_JUMP && !reads_pc && target)
        refer(e, GFXD_REFERS_BY_JUMP, target->of);
    else if (category == GFXD_CLASS_CALL && target)
        refer(e, GFXD_REFERS_BY_CALL, target->of);
}

static void forget(gfxd_known_registers *known, int first, int count) {
    size_t kept = 0;
    for (size_t i = 0; i < known->count; i++)
        if (known->halves[i].sgpr < first || known->halves[i].sgpr >= first + count)
            known->halves[kept++] = known->halves[i];
    known->count = kept;
    known->is_carrying &= known->low_sgpr < first || known->low_sgpr >= first + count;
}

static void commit(const effect *e) {
    gfxd_known_registers *known = e->known;
    for (unsigned i = 0; i < e->instruction->operand_count; i++) {
        const gfxd_operand *operand = &e->instruction->operands[i];
        if ((operand->shape.role & GFXD_ROLE_WRITE) && operand->is.kind == GFXD_OPERAND_SGPR)
            forget(known, operand->is.index, operand->is.count);
    }
    known->is_carrying &= !(e->instruction->opcode->writes >> GFXD_IMPLICIT_SCC & 1);
    for (size_t i = 0; i < e->result_count; i++) {
        if (e->results[i].is_number)
            forget(known, e->results[i].sgpr, 1);
        if (known->count < GFXD_MOST_KNOWN_HALVES)
            known->halves[known->count++] = e->results[i];
    }
}

gfxd_reference gfxd_registers_apply(gfxd_known_registers *known, const gfxd_instruction *instruction,
                                    uint64_t address, const gfxd_links *links, uint32_t section) {
    effect e = {known, instruction, address, links,
                gfxd_links_within(links, section, address, instruction->size).items};
    const operation does = known->count ? operation_of(instruction) : OTHER;
    bool carries = false;
    if (does == ADD_LOW || does == SUBTRACT_LOW)
        carries = start_sum(&e, does == SUBTRACT_LOW);
    else if (does == ADD_HIGH || does == SUBTRACT_HIGH)
        finish_sum(&e, does == SUBTRACT_HIGH);
    else if (does == ADD)
        add_whole(&e);
    else if (does == COPY || does == EXTEND_HIGH)
        copy(&e, does == EXTEND_HIGH);
    else if (does == LOAD)
        load(&e);
    else if (does >= ADD_NUMBERS)
        follow_number(&e, does);
    else if (instruction->operand_count && !instruction->has_target)
        use_program_counter(&e);
    commit(&e);
    if (e.link && !e.link_is_used)
        refer(&e, GFXD_REFERS_BY_RELOCATION, e.link->to);
    known->is_carrying = carries || (known->is_carrying && e.reference.kind == GFXD_REFERS_TO_NOTHING);
    return e.reference;
}
