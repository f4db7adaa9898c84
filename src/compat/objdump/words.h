/* How llvm-objdump writes names, addresses and bytes, and how we name targets. */
#ifndef GFXD_COMPAT_OBJDUMP_WORDS_H
#define GFXD_COMPAT_OBJDUMP_WORDS_H

#include "base/escape.h"
#include "compat/objdump/request.h"
#include "kernel/demangle.h"

/* Programs get the bytes that LLVM would give them. A terminal must not obey those. */
static inline void objdump_write_text(const objdump_request *request, gfxd_out *out, gfxd_text text) {
    if (request->is_for_terminal)
        gfxd_out_printable(out, text);
    else
        gfxd_out_write(out, text.data, text.size);
}

/* The same, and spaces up to `width`. */
void objdump_write_padded(const objdump_request *request, gfxd_out *out, gfxd_text text, size_t width);

/* A symbol's name, which has a NUL after it, as -C has it. */
static inline gfxd_text objdump_name(const objdump_request *request, gfxd_text name,
                                     char buffer[GFXD_DEMANGLED_MAX]) {
    return request->has[OBJDUMP_DEMANGLE] ? gfxd_demangle_as_llvm(name, buffer) : name;
}

void objdump_write_name(const objdump_request *request, gfxd_out *out, gfxd_text name);

static inline unsigned objdump_address_digits(const gfxd_elf *elf) {
    return elf->header.is_64_bit ? 16 : 8;
}

static inline char objdump_character(uint64_t byte) {
    return (char)(byte >= ' ' && byte <= '~' ? byte : '.');
}

/* The targets of an input, for a message. Start from a zeroed one. */
typedef struct {
    char list[512]; /* as in "gfx1030, gfx90a"; it ends in "..." if there are more */
} objdump_targets;

void objdump_targets_add(objdump_targets *targets, const gfxd_target *target);

#endif
