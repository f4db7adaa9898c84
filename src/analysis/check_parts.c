#include "analysis/check_parts.h"

#include <stdarg.h>
#include <stdio.h>

void gfxd_find(const gfxd_check *check, gfxd_rule_id rule, gfxd_text kernel, uint64_t offset,
               const char *format, ...) {
    char message[512];
    va_list args;
    va_start(args, format);
    (void)vsnprintf(message, sizeof message, format, args);
    va_end(args);
    check->visit(check->context, &(gfxd_finding){rule, kernel, offset, message});
}

uint64_t gfxd_descriptor_offset(const gfxd_check *check, const gfxd_kernel *kernel) {
    return kernel->descriptor_symbol ? gfxd_elf_symbol_range(check->elf, kernel->descriptor_symbol, 0).offset
                                     : GFXD_NO_OFFSET;
}
