#include "words.h"

#include "isa/tables.h"

#include <stdlib.h>

typedef struct {
    uint64_t quads[GFXD_QUADS];
} bits;

/* Draws for each layout and unit of effort, and the effort from which nothing is left to chance. */
enum { DRAWS = 6, THOROUGH = 8 };

typedef struct {
    uint64_t state;
    unsigned effort;
    bool only_tame;
    sample_visitor *visit;
    void *context;
    bool *swept; /* for each operand slot, then each modifier slot */
} stream;

static uint64_t draw(stream *s) {
    s->state = s->state * 6364136223846793005U + 1442695040888963407U;
    const uint64_t mixed = (s->state ^ s->state >> 32) * 0xd6e8feb86659fd93U;
    return mixed ^ mixed >> 32;
}

/* Half, a quarter or an eighth of the bits are set. */
static uint64_t draw_sparse(stream *s, uint64_t thinning) {
    uint64_t value = draw(s);
    for (uint64_t i = 0; i < thinning % 3; i++)
        value &= draw(s);
    return value;
}

static bool offer(const stream *s, bits b) {
    sample out;
    for (size_t i = 0; i < SAMPLE_SIZE; i++)
        out.bytes[i] = (uint8_t)(b.quads[i / 8] >> (i % 8 * 8));
    return s->visit(s->context, &out);
}

static uint64_t rotate_left(uint64_t value, unsigned by) {
    return value << (by & 63) | value >> (-by & 63);
}

static void set_field(bits *b, const gfxd_piece *pieces, size_t count, uint32_t value) {
    for (size_t i = 0; i < count; i++) {
        b->quads[pieces[i].quad] &= ~rotate_left(pieces[i].mask, pieces[i].rotation);
        b->quads[pieces[i].quad] |= rotate_left(value & pieces[i].mask, pieces[i].rotation);
    }
}

/* Prefers values that mean something, and gives literals and constants a fair share of those. */
static void draw_field(stream *s, bits *b, const gfxd_piece *pieces, size_t count, gfxd_space space) {
    for (int tries = 0; tries < 16; tries++) {
        const uint64_t dice = draw(s);
        const uint32_t value = dice % 8 == 0   ? 240 + (uint32_t)(dice >> 8) % 16
                               : dice % 8 == 1 ? 255
                                               : (uint32_t)(dice >> 8);
        set_field(b, pieces, count, value);
        if (gfxd_isa_spaces[space.start + (value & space.mask)] != GFXD_ATOM_INVALID)
            return;
    }
}

/* Literals are written in special ways when they equal an inline constant. */
static void draw_literal(stream *s, bits *b, unsigned offset) {
    const gfxd_float_constant *c = &gfxd_isa_constants[draw(s) % gfxd_isa_constants_count];
    const uint64_t small = draw(s) % 96 - 24;
    const uint64_t choices[] = {c->f16,
                                c->bf16,
                                c->f32,
                                c->f64,
                                c->f64 >> 32,
                                small,
                                small & 0xffffU,
                                small & ~0U,
                                draw(s) & 0xffffU,
                                draw(s) << 32,
                                draw(s),
                                c->f16 * 0x10001U,
                                draw(s) << 16 | c->f16,
                                draw(s) << 16 | (small & 0xffffU),
                                draw(s) >> 32};
    const uint64_t literal = choices[draw(s) % GFXD_COUNT(choices)];
    for (unsigned i = 0; i < 2 && offset + 4 * i < SAMPLE_SIZE; i++) {
        const unsigned bit = 8 * (offset + 4 * i);
        const gfxd_piece word = {UINT32_MAX, (uint16_t)(bit / 64), (uint16_t)(bit % 64)};
        set_field(b, &word, 1, (uint32_t)(literal >> 32 * i));
    }
}

/* An assembler limits the scalar operands and constants of one instruction, so a tame field avoids them. */
static void tame_field(stream *s, bits *b, const gfxd_operand_slot *slot) {
    for (int tries = 0; tries < 32; tries++) {
        const uint32_t value = (uint32_t)draw(s) & slot->space.mask;
        const gfxd_referent is = gfxd_isa_atoms[gfxd_isa_spaces[slot->space.start + value]].is;
        const bool is_vector = is.kind == GFXD_OPERAND_VGPR || is.kind == GFXD_OPERAND_AGPR;
        if (is_vector || is.kind == GFXD_OPERAND_SGPR)
            set_field(b, slot->pieces, GFXD_COUNT(slot->pieces), value ^ slot->flip);
        if (is_vector)
            return;
    }
}

static bits draw_instruction(stream *s, const gfxd_candidate *candidate, const gfxd_layout *layout,
                             bool tame) {
    const gfxd_bit_rules *rules = &gfxd_isa_rules[layout->rules];
    const uint16_t *slots = &gfxd_isa_slot_lists[layout->slots];
    const uint64_t thinning = draw(s);
    bits b = {{draw_sparse(s, thinning), draw_sparse(s, thinning), draw(s)}};
    for (unsigned i = 0; i < layout->operand_count; i++) {
        const gfxd_operand_slot *slot = &gfxd_isa_operand_slots[slots[i]];
        if (slot->space.mask)
            draw_field(s, &b, slot->pieces, GFXD_COUNT(slot->pieces), slot->space);
        if (slot->space.mask && tame)
            tame_field(s, &b, slot);
    }
    for (unsigned i = 0; i < layout->modifier_count; i++) {
        const gfxd_modifier_slot *slot = &gfxd_isa_modifier_slots[slots[layout->operand_count + i]];
        if (slot->space.mask)
            draw_field(s, &b, slot->pieces, GFXD_COUNT(slot->pieces), slot->space);
        else if (tame && slot->style == GFXD_STYLE_DMASK) /* the masks that gathers and atomics allow */
            set_field(&b, slot->pieces, GFXD_COUNT(slot->pieces), (uint32_t[]){1, 1, 3, 15}[draw(s) % 4]);
        else if (tame && draw(s) % 4)
            set_field(&b, slot->pieces, GFXD_COUNT(slot->pieces), slot->usual);
    }
    b.quads[0] &= tame ? ~rules->decor : UINT64_MAX;
    draw_literal(s, &b, layout->size);
    for (size_t i = 0; i < GFXD_RULED_QUADS; i++)
        b.quads[i] = (b.quads[i] & ~(rules->reserved[i] | rules->ignored[i] | rules->mask[i])) |
                     rules->match[i] | rules->filler[i];
    b.quads[0] = (b.quads[0] & ~(uint64_t)candidate->mask) | candidate->match;
    return b;
}

/* A field of up to 10 bits takes every value. The first sweep of one of 16 does too, if the effort allows. */
static void sweep_field(stream *s, bits base, const gfxd_piece *pieces, size_t count, bool *swept) {
    uint32_t mask = 0;
    for (size_t i = 0; i < count; i++)
        mask |= pieces[i].mask;
    const bool is_first = !*swept;
    *swept = true;
    if (!mask || (!is_first && s->effort < THOROUGH))
        return;
    const bool in_full = mask < 1024 || (mask <= UINT16_MAX && is_first && s->effort >= THOROUGH);
    const uint32_t last = in_full ? mask : is_first ? 1023 : 15;
    for (uint32_t i = 0; i <= last; i++) {
        set_field(&base, pieces, count, in_full || i < last / 2 ? i : (uint32_t)draw_sparse(s, i));
        /* Plain register numbers are all alike, and scalar and inline values lie between these two. */
        if (is_first || (i >= 100 && i <= 257) || mask < 255 || draw(s) % 8 == 0)
            (void)offer(s, base);
    }
}

static void sweep_fields(stream *s, bits base, const gfxd_layout *layout) {
    const uint16_t *slots = &gfxd_isa_slot_lists[layout->slots];
    for (unsigned i = 0; i < layout->operand_count; i++) {
        const gfxd_operand_slot *slot = &gfxd_isa_operand_slots[slots[i]];
        sweep_field(s, base, slot->pieces, GFXD_COUNT(slot->pieces), &s->swept[slots[i]]);
    }
    for (unsigned i = layout->operand_count; i < layout->operand_count + layout->modifier_count; i++) {
        const gfxd_modifier_slot *slot = &gfxd_isa_modifier_slots[slots[i]];
        sweep_field(s, base, slot->pieces, GFXD_COUNT(slot->pieces),
                    &s->swept[gfxd_isa_operand_slots_count + slots[i]]);
    }
}

/* Each step that stays an instruction is kept, which leads to bits and opcodes that our tables might lack. */
static void wander(stream *s, bits at, unsigned size, unsigned steps) {
    for (unsigned i = 0; i < steps; i++) {
        const unsigned bit = (unsigned)(draw(s) % (8 * (uint64_t)size));
        bits next = at;
        next.quads[bit / 64] ^= (i % 4 ? 1 : draw(s) % 256) << bit % 64;
        if (offer(s, next) && i % 8 == 0)
            at = next;
    }
}

/* This finds a bit that means something where our tables reserve or ignore it. */
static void flip_each_bit(const stream *s, bits base, unsigned size) {
    for (unsigned bit = 0; bit < 8 * size; bit++) {
        bits flipped = base;
        flipped.quads[bit / 64] ^= (uint64_t)1 << bit % 64;
        (void)offer(s, flipped);
    }
}

static void visit_layout(stream *s, const gfxd_candidate *candidate, const gfxd_layout *layout) {
    /* The modifiers of an image instruction size its operands, and few of their combinations are valid. */
    const unsigned draws = DRAWS * s->effort * (gfxd_isa_opcodes[candidate->opcode].image ? 4 : 1);
    bool swept = false;
    for (unsigned i = 0; i < draws; i++) {
        const bool tame = s->only_tame || i % 2 == 0;
        const bits b = draw_instruction(s, candidate, layout, tame);
        if (!offer(s, b) || s->only_tame || i >= DRAWS * s->effort)
            continue;
        wander(s, b, layout->size, 4);
        if (tame && !swept && draw(s) % 64 < s->effort * s->effort) {
            sweep_fields(s, b, layout);
            swept = true;
        }
        if (tame && draw(s) % 32 < s->effort)
            flip_each_bit(s, b, layout->size);
    }
}

static void visit_candidate(stream *s, const gfxd_candidate *candidate) {
    const gfxd_layout *layout = &gfxd_isa_layouts[candidate->layouts];
    do {
        visit_layout(s, candidate, layout);
    } while (!layout++->is_last);
}

static void visit_known(stream *s, const gfxd_isa *isa, bool *seen) {
    for (uint32_t top = 0; top < GFXD_BUCKETS; top++) {
        const gfxd_bucket *bucket = gfxd_bucket_of(isa, top << GFXD_BUCKET_SHIFT);
        for (uint32_t i = 0; i <= bucket->mask; i++) {
            for (size_t at = gfxd_isa_index[bucket->start + i]; !seen[at]; at++) {
                seen[at] = true;
                if (gfxd_isa_candidates[at].mask)
                    visit_candidate(s, &gfxd_isa_candidates[at]);
                if (gfxd_isa_candidates[at].is_last)
                    break;
            }
        }
    }
}

/* With the source at `position` set to each value that calls for an SDWA or DPP word, and usual such words.
 */
static void visit_extended(stream *s, uint64_t start, unsigned position) {
    static const uint64_t sources[] = {0xf9, 0xf9, 0xf9, 0xfa, 0xfa, 0xe9};
    static const uint64_t extensions[] = {0x060602, 0x06060602, 0x06060002, 0xff010102, 0xff015102, 0x02};
    for (size_t i = 0; i < GFXD_COUNT(sources); i++) {
        const uint64_t others =
            position ? (uint64_t)0x1c120c << 40 & draw(s) % 2 * UINT64_MAX : extensions[i] << 32;
        (void)offer(s, (bits){{start | sources[i] << position | others, extensions[i]}});
    }
}

/* These owe nothing to our tables. The top bits hold the opcode in all encodings but SOP1 and VOP1. */
static void visit_blindly(stream *s) {
    enum { SOP1 = 0x17d, VOP1 = 0xfc, VOPC = 0xf8, VOP3 = 0x1a8, VOP3P = 0x198 };
    for (uint64_t round = 0; round <= s->effort / 2; round++) {
        for (uint64_t top = 0; top < 1 << 17; top++) {
            const uint64_t rest = (draw_sparse(s, 2) & draw(s)) >> 32 << 32 | (draw_sparse(s, 2) & 0x7fff);
            const uint64_t sources = draw(s) % 2 ? (uint64_t)0x04020100 << 32 : 0;
            (void)offer(s, (bits){{(top << 15 | rest | sources), draw_sparse(s, top)}});
        }
        for (uint64_t opcode = 0; opcode < 1024; opcode++) {
            (void)offer(
                s, (bits){{(uint64_t)SOP1 << GFXD_BUCKET_SHIFT | opcode % 256 << 8 | (draw(s) & 0x40004)}});
            (void)offer(
                s, (bits){{(uint64_t)VOP1 << GFXD_BUCKET_SHIFT | opcode % 256 << 9 | (draw(s) & 0x80104)}});
            (void)offer(s, (bits){{draw(s), draw(s), draw(s)}});
            visit_extended(s, (uint64_t)VOP1 << GFXD_BUCKET_SHIFT | opcode % 256 << 9, 0);
            visit_extended(s, opcode % 64 << 25, 0);
            visit_extended(s, (uint64_t)VOPC << GFXD_BUCKET_SHIFT | opcode % 256 << 17, 0);
            visit_extended(s, (uint64_t)VOP3 << GFXD_BUCKET_SHIFT | opcode << 16 | (draw(s) % 2 ? 0x7e : 0),
                           32);
            visit_extended(s, (uint64_t)VOP3P << GFXD_BUCKET_SHIFT | opcode % 128 << 16, 32);
        }
    }
}

void visit_samples(const gfxd_isa *isa, sampling how, sample_visitor *visit, void *context) {
    const size_t slots = gfxd_isa_operand_slots_count + gfxd_isa_modifier_slots_count;
    bool *marks = calloc(slots + gfxd_isa_candidates_count, sizeof *marks);
    if (!marks)
        abort();
    stream s = {how.seed, how.effort, how.only_tame, visit, context, marks};
    visit_known(&s, isa, marks + slots);
    if (!how.only_tame)
        visit_blindly(&s);
    free(marks);
}
