/* The forms that metadata had before MessagePack. Each function packs all of `r`, or fails in its error. */
#ifndef GFXD_KERNEL_OLD_FORMATS_H
#define GFXD_KERNEL_OLD_FORMATS_H

#include "base/packed.h"

/* One document with no aliases. Whole numbers, truth values and nulls get their types; all else is text. */
void gfxd_pack_yaml(gfxd_packer *p, gfxd_reader *r);
/* The same for the runtime metadata of LLVM 4, which puts "- " lists inside braces, as YAML forbids. */
void gfxd_pack_loose_yaml(gfxd_packer *p, gfxd_reader *r);
/* The stream of numbered keys that came before that. It gets the names that those keys have there. */
void gfxd_pack_key_stream(gfxd_packer *p, gfxd_reader *r);

#endif
