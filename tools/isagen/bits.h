/* Sets of an instruction's bits, and fields made of them. */
#ifndef ISAGEN_BITS_H
#define ISAGEN_BITS_H

#include "description.h"

void add_bits(bits *to, bits more);
bits without(bits all, bits some);
bool no_bits(bits b);
bits shifted(bits b, unsigned distance);
bits first_bits(unsigned count);

/* The bits that are set when the field has `value`, and all of the field's bits. */
bits field_with(const field *f, uint64_t value);
bits field_bits(const field *f);
field shifted_field(field f, unsigned distance);
/* Fills `pieces` so that they give the field's value times `scale`. */
void make_pieces(place at, const field *f, unsigned scale, gfxd_piece *pieces, size_t room);

pattern shifted_pattern(pattern p, unsigned distance);
/* Whether some bits fit both. */
bool agree(pattern a, pattern b);
/* Adds `more` to `p`, or returns false if they contradict each other. */
bool narrow(pattern *p, pattern more);
/* Whether all that fits `p` also fits `wider`. */
bool implies(pattern p, pattern wider);

#endif
