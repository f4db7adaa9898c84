#include "bits.h"

enum { ALL_BITS = 64 * GFXD_QUADS };

static void set_bit(bits *b, unsigned bit) {
    b->quads[bit / 64] |= (uint64_t)1 << bit % 64;
}

void add_bits(bits *to, bits more) {
    for (size_t i = 0; i < GFXD_QUADS; i++)
        to->quads[i] |= more.quads[i];
}

bits without(bits all, bits some) {
    for (size_t i = 0; i < GFXD_QUADS; i++)
        all.quads[i] &= ~some.quads[i];
    return all;
}

bool no_bits(bits b) {
    return !(b.quads[0] | b.quads[1] | b.quads[2]);
}

bits shifted(bits b, unsigned distance) {
    if (!distance || no_bits(b))
        return b;
    bits result = {{0}};
    for (unsigned bit = 0; bit + distance < ALL_BITS; bit++) {
        if (b.quads[bit / 64] >> bit % 64 & 1)
            set_bit(&result, bit + distance);
    }
    return result;
}

bits first_bits(unsigned count) {
    bits result = {{0}};
    for (unsigned i = 0; i < GFXD_QUADS && count > 64 * i; i++)
        result.quads[i] = count >= 64 * (i + 1) ? UINT64_MAX : ((uint64_t)1 << count % 64) - 1;
    return result;
}

bits field_with(const field *f, uint64_t value) {
    bits result = {{0}};
    for (unsigned i = 0; i < f->run_count; i++) {
        const unsigned low = (unsigned)f->runs[i].low, width = f->runs[i].width;
        if (f->runs[i].low != ZERO_RUN)
            result.quads[low / 64] |= (value & first_bits(width).quads[0]) << low % 64;
        value = width < 64 ? value >> width : 0;
    }
    return result;
}

bits field_bits(const field *f) {
    return field_with(f, UINT64_MAX);
}

field shifted_field(field f, unsigned distance) {
    for (unsigned i = 0; i < f.run_count; i++)
        f.runs[i].low += f.runs[i].low == ZERO_RUN ? 0 : (int)distance;
    return f;
}

void make_pieces(place at, const field *f, unsigned scale, gfxd_piece *pieces, size_t room) {
    unsigned position = 0;
    for (; scale > 1; scale /= 2)
        position++;
    size_t count = 0;
    for (unsigned i = 0; i < f->run_count; position += f->runs[i++].width) {
        if (f->runs[i].low == ZERO_RUN)
            continue;
        if (count == room || position >= 32 || f->runs[i].width > 32 - position)
            die(at, "a field here has at most %zu parts and 32 bits", room);
        const unsigned low = (unsigned)f->runs[i].low;
        pieces[count++] = (gfxd_piece){(uint32_t)(first_bits(f->runs[i].width).quads[0] << position),
                                       (uint16_t)(low / 64), (uint16_t)((low - position) % 64)};
    }
}

pattern shifted_pattern(pattern p, unsigned distance) {
    return (pattern){shifted(p.mask, distance), shifted(p.match, distance)};
}

bool agree(pattern a, pattern b) {
    uint64_t conflicts = 0;
    for (size_t i = 0; i < GFXD_QUADS; i++)
        conflicts |= a.mask.quads[i] & b.mask.quads[i] & (a.match.quads[i] ^ b.match.quads[i]);
    return !conflicts;
}

bool narrow(pattern *p, pattern more) {
    if (!agree(*p, more))
        return false;
    add_bits(&p->mask, more.mask);
    add_bits(&p->match, more.match);
    return true;
}

bool implies(pattern p, pattern wider) {
    return no_bits(without(wider.mask, p.mask)) && agree(p, wider);
}
