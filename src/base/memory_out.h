/* Output that stays in memory, in one block that grows. */
#ifndef GFXD_BASE_MEMORY_OUT_H
#define GFXD_BASE_MEMORY_OUT_H

#include "base/out.h"
#include "base/reader.h"

/* It must stay where it is. A lack of memory goes to `err` and makes `out` fail. */
typedef struct {
    gfxd_out out; /* its buffer is the rest of the block */
    char *text;
    gfxd_error *err;
} gfxd_memory_out;

/* `expected` is a guess at the size. If it returns false, there is nothing to write to or to close. */
bool gfxd_memory_out_open(gfxd_memory_out *memory, size_t expected, gfxd_error *err);
/* The text, from malloc and with a NUL after it; or NULL if some of it was lost. */
char *gfxd_memory_out_close(gfxd_memory_out *memory);

static inline size_t gfxd_memory_out_size(const gfxd_memory_out *memory) {
    return (size_t)(memory->out.pos - memory->text);
}

/* Writes a part of the text again. */
void gfxd_memory_out_repeat(gfxd_memory_out *memory, size_t offset, size_t size);

#endif
