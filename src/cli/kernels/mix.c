#include "cli/kernels/mix.h"

#include "cli/table.h"

#include <inttypes.h>

static const char *const classes[] = {GFXD_CLASSES(GFXD_AS_WORD)};
static const char *const directions[] = {[GFXD_LOAD] = "load", [GFXD_STORE] = "store"};
static const struct {
    const char *key, *noun;
} spill_kinds[GFXD_SPILL_KINDS] = {
    [GFXD_SCRATCH_LOADS] = {"scratch_loads", "scratch load"},
    [GFXD_SCRATCH_STORES] = {"scratch_stores", "scratch store"},
    [GFXD_SGPR_RELOADS] = {"sgpr_reloads", "SGPR reload"},
    [GFXD_SGPR_SPILLS] = {"sgpr_spills", "SGPR spill"},
};

static void write_spills(gfxd_out *out, const char *heading, const uint32_t spills[GFXD_SPILL_KINDS]) {
    bool has_any = false;
    for (size_t i = 0; i < GFXD_SPILL_KINDS; i++) {
        if (!spills[i])
            continue;
        gfxd_out_string(out, has_any ? ", " : heading);
        cli_write_count(out, spills[i], spill_kinds[i].noun);
        has_any = true;
    }
    gfxd_out_string(out, has_any ? "\n" : "");
}

static void write_tally(gfxd_out *out, const gfxd_tally *t) {
    const char *separator = ": ";
    cli_write_count(out, t->instructions, "instruction");
    for (size_t i = 0; i < GFXD_CLASS_COUNT; i++) {
        if (t->classes[i]) {
            gfxd_out_format(out, "%s%" PRIu32 " %s", separator, t->classes[i], classes[i]);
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
            gfxd_out_format(out, "\n    %s %ss: ", classes[a->category], directions[a->direction]);
        gfxd_out_format(out, "%" PRIu32 " x %u B", a->count, (unsigned)a->bytes);
    }
    gfxd_out_char(out, '\n');
    write_spills(out, "    spill traffic: ", t->spills);
}

void cli_mix_text(gfxd_out *out, const gfxd_mix *mix) {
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

static void write_member(gfxd_out *out, size_t position, const char *key, uint64_t value) {
    gfxd_out_string(out, position ? ", \"" : "{\"");
    gfxd_out_string(out, key);
    gfxd_out_string(out, "\": ");
    gfxd_out_decimal(out, value);
}

static void write_spills_json(gfxd_out *out, const uint32_t spills[GFXD_SPILL_KINDS]) {
    for (size_t i = 0; i < GFXD_SPILL_KINDS; i++)
        write_member(out, i, spill_kinds[i].key, spills[i]);
    gfxd_out_char(out, '}');
}

/* Leaves the object open. */
static void write_tally_json(gfxd_out *out, const gfxd_tally *t) {
    static const cli_column columns[] = {{"class"}, {"direction"}, {"bytes"}, {"count"}};
    write_member(out, 0, "instructions", t->instructions);
    write_member(out, 1, "undecoded", t->undecoded);
    gfxd_out_string(out, ", \"classes\": ");
    for (size_t i = 0; i < GFXD_CLASS_COUNT; i++)
        write_member(out, i, classes[i], t->classes[i]);
    gfxd_out_string(out, "}, \"accesses\": [");
    for (size_t i = 0; i < t->access_count; i++) {
        const gfxd_access_count *a = &t->accesses[i];
        const cli_cell cells[GFXD_COUNT(columns)] = {cli_string(classes[a->category]),
                                                     cli_string(directions[a->direction]),
                                                     cli_number(a->bytes), cli_number(a->count)};
        gfxd_out_string(out, i ? ", " : "");
        cli_write_object(out, columns, GFXD_COUNT(columns), cells);
    }
    gfxd_out_string(out, "], \"spills\": ");
    write_spills_json(out, t->spills);
}

void cli_mix_json(gfxd_out *out, const void *tree) {
    const gfxd_mix *mix = tree;
    write_tally_json(out, &mix->whole);
    gfxd_out_string(out, ", \"spills_in_loops\": ");
    write_spills_json(out, mix->spills_in_loops);
    gfxd_out_string(out, ", \"loops\": [");
    for (size_t i = 0; i < mix->loop_count; i++) {
        gfxd_out_string(out, i ? ", " : "");
        write_tally_json(out, &mix->loops[i].tally);
        write_member(out, 1, "address", mix->loops[i].address);
        write_member(out, 1, "depth", mix->loops[i].depth);
        gfxd_out_char(out, '}');
    }
    gfxd_out_string(out, "]}");
}
