/* An ELF file, and a byte that chooses a command for it. */
#include "commands.h"
#include "elf/elf.h"
#include "object.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < 2 || !gfxd_text_starts((gfxd_text){(const char *)data, size}, GFXD_ELF_MAGIC))
        return -1;
    check_object(data, size - 1);
    check_command(data[size - 1], data, size - 1);
    return 0;
}
