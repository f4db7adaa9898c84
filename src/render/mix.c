#include "render/mix.h"

#include "query/kernels/mix_keys.h"
#include "render/words.h"

#include <inttypes.h>

static const char *const spill_nouns[GFXD_SPILL_KINDS] = {
    [GFXD_SCRATCH_LOADS] = "scratch load",
    [GFXD_SCRATCH_STORES] = "scratch store",
    [GFXD_SGPR_RELOADS] = "SGPR reload",
    [GFXD_SGPR_SPILLS] = "SGPR spill",
};

static void write_spills(gfxd_out *out, const char *heading, const uint32_t spills[GFXD_SPILL_KINDS]) {
    bool has_any = false;
    for (size_t i = 0; i < GFXD_SPILL_KINDS; i++) {
        if (!spills[i])
            continue;
        gfxd_out_string(out, has_any ? ", " : heading);
        gfxd_out_count(out, spills[i], spill_nouns[i]);
        has_any = true;
    }
    gfxd_out_string(out, has_any ? "\n" : "");
}

static void write_tally(gfxd_out *out, const gfxd_tally *t) {
    const char *separator = ": ";
    gfxd_out_count(out, t->instructions, "instruction");
    for (size_t i = 0; i < GFXD_CLASS_COUNT; i++) {
        if (t->classes[i]) {
            gfxd_out_format(out, "%s%" PRIu32 " %s", separator, t->classes[i], gfxd_class_words[i]);
            separator = ", ";
        }
    }
    if (t->undecoded)
        gfxd_out_format(out, "; %" PRIu32 " not decoded", t->undecoded);
    for (size_t i = 0; i < t->access_count; i++) {
        const gfxd_access_count *a = &t->accesses[i];
        if (i && a[-1].category == a->category && a[-1].direction == a->direction)
            gfxd_out_string(out, ", ");
        else
            gfxd_out_format(out, "\n    %s %ss: ", gfxd_class_words[a->category],
                            gfxd_direction_words[a->direction]);
        gfxd_out_format(out, "%" PRIu32 " x %u B", a->count, (unsigned)a->bytes);
    }
    gfxd_out_char(out, '\n');
    write_spills(out, "    spill traffic: ", t->spills);
}

void gfxd_write_mix(gfxd_out *out, const gfxd_mix *mix) {
    if (!mix) {
        gfxd_out_string(out, "  its code could not be read\n");
        return;
    }
    gfxd_out_string(out, "  ");
    write_tally(out, &mix->whole);
    write_spills(out, "    of that, in loops: ", mix->spills_in_loops);
    for (const gfxd_loop_mix *loop = mix->loops; loop < mix->loops + mix->loop_count; loop++) {
        gfxd_out_format(out, "  loop at %" PRIx64 ", depth %" PRIu32 ", ", loop->address, loop->depth);
        write_tally(out, &loop->tally);
    }
}
