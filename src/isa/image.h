/* The encoding of an image instruction gives only the first register of its data and of its address. */
#ifndef GFXD_ISA_IMAGE_H
#define GFXD_ISA_IMAGE_H

#include "isa/instruction.h"

/* Works out their sizes from the modifiers. Returns false if no instruction has such operands. */
bool gfxd_size_image_operands(gfxd_instruction *instruction);
/* Whether LLVM's assembler takes its settings. */
bool gfxd_image_assembles_again(const gfxd_instruction *instruction);

#endif
