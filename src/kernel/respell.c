/* From libiberty's spelling of a C++ name to LLVM's. */
#include "kernel/demangle.h"

gfxd_text gfxd_demangle_as_llvm(gfxd_text name, char buffer[GFXD_DEMANGLED_MAX]) {
    const gfxd_text text = gfxd_demangle(name, buffer);
    if (text.data != buffer)
        return text;
    size_t size = 0;
    for (size_t i = 0; i <= text.size; i++)
        if (buffer[i] != ' ' || !size || buffer[size - 1] != '>' || buffer[i + 1] != '>')
            buffer[size++] = buffer[i];
    return (gfxd_text){buffer, size - 1};
}
