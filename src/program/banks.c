#include "program/banks.h"

#include "program/dataflow.h"

/* Two bits for each field, as in gfxd_decoding. */
typedef struct {
    uint8_t banks, unknown;
} mode;

static void apply(mode *m, const gfxd_insn *insn) {
    if (!(insn->flags & GFXD_CHANGES_BANKS))
        return;
    *m = insn->is->opcode->sets_banks ? (mode){(uint8_t)insn->is->operands[0].value} : (mode){0, UINT8_MAX};
}

/* A wave starts in bank 0, and the calling convention enters a function there too. */
static void start(void *context, uint32_t block, void *state) {
    (void)context;
    *(mode *)state = (mode){0, block ? UINT8_MAX : 0};
}

static void transfer(void *context, uint32_t block, void *state) {
    const gfxd_function *f = context;
    for (uint32_t i = f->blocks[block].first; i <= gfxd_last_of(&f->blocks[block]); i++)
        apply(state, &f->insns[i]);
}

static bool join(void *context, void *into, const void *from) {
    enum { LOW_BITS = 0x55 };
    (void)context;
    mode *a = into;
    const mode *b = from;
    const unsigned differing = (unsigned)(a->banks ^ b->banks) | b->unknown, before = a->unknown;
    a->unknown |= (uint8_t)(((differing | differing >> 1) & LOW_BITS) * 3);
    return a->unknown != before;
}

bool gfxd_resolve_banks(gfxd_function *f) {
    const gfxd_dataflow problem = {sizeof(mode), .heeds_unreached = f->has_unresolved_jump, .start = start,
                                   .transfer = transfer, .join = join};
    mode *modes = gfxd_solve(f, &problem, f, &f->arena);
    for (uint32_t block = 0; modes && block < f->block_count; block++) {
        mode *m = &modes[block];
        for (uint32_t i = f->blocks[block].first; i <= gfxd_last_of(&f->blocks[block]); i++) {
            gfxd_insn *insn = &f->insns[i];
            insn->is = gfxd_decoder_with_banks(f->decoder, insn->is, m->banks, m->unknown, f->err);
            if (!insn->is)
                return false;
            apply(m, insn);
        }
        const gfxd_exit exit = f->blocks[block].exit;
        f->leaves_banks_set |=
            (m->banks || m->unknown) && (f->blocks[block].is_reached || f->has_unresolved_jump) &&
            (exit == GFXD_EXIT_RETURN || exit == GFXD_EXIT_OUTSIDE || exit == GFXD_EXIT_INDIRECT);
    }
    return modes;
}
