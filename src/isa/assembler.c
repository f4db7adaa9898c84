/* What LLVM's assembler asks of an instruction beyond what its disassembler does. */
#include "isa/tables.h"

bool gfxd_assembles_again(const gfxd_instruction *instruction) {
    return instruction->is_plain;
}
