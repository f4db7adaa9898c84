/* Each writes one whole file. */
#ifndef DOCGEN_WRITERS_H
#define DOCGEN_WRITERS_H

#include "base/out.h"

void write_man(gfxd_out *out);
void write_bash(gfxd_out *out);
void write_zsh(gfxd_out *out);
void write_fish(gfxd_out *out);

#endif
