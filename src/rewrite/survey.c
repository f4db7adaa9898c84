/* What the walker has to say of an input: its damage, and GPU code in forms that cannot be rewritten. */
#include "rewrite/pruner.h"

typedef struct {
    gfxd_pruner *pruner;
    gfxd_image *first;
    bool stops_at_first;
} survey;

static void note_damage(gfxd_pruner *p, gfxd_place place, const gfxd_error *err) {
    if (!gfxd_failed(p->err))
        p->place = place;
    gfxd_pass_on(p->err, err);
}

static bool on_image(void *context, gfxd_image *image) {
    survey *s = context;
    if (s->stops_at_first) {
        s->first = gfxd_image_retain(image);
        return false;
    }
    gfxd_error err = {0};
    if (gfxd_image_is_spoilt(image) && !gfxd_fail(&err, image->range.offset, GFXD_NO_CODE_OBJECT))
        note_damage(s->pruner, gfxd_image_place(image), &err);
    return !gfxd_failed(s->pruner->err);
}

/* Warnings count too: a wrong hash or a wrong id would be hidden, or acted on. */
static void on_problem(void *context, const gfxd_problem *problem) {
    note_damage(((const survey *)context)->pruner, problem->place, problem->err);
}

static void walk(survey *s, gfxd_range range) {
    const gfxd_walk_options options = {s->pruner->options->limits, GFXD_READ_NAMES};
    gfxd_walk(range, "", false, &options, &(gfxd_visitor){NULL, on_image, on_problem, s});
}

bool gfxd_pruner_survey(gfxd_pruner *p, gfxd_range range) {
    if (!gfxd_failed(p->err))
        walk(&(survey){p}, range);
    return !gfxd_failed(p->err);
}

static const char *reason(gfxd_range range, const gfxd_image *image, gfxd_error *err) {
    uint8_t buffer[512];
    gfxd_reader head = gfxd_range_head(range, buffer, sizeof buffer, err);
    gfxd_elf_header header;
    if (gfxd_is_coff(range, head))
        return "a Windows (PE or COFF) file cannot be rewritten";
    if (image->is_from_kpack)
        return "a kpack archive cannot be rewritten; delete those of the targets that are not needed";
    if (image->member)
        return "its GPU code is inside members that cannot be rewritten; unpack it, and prune those that can";
    if (image->range.size == range.size)
        return "it is the code for one target, and no bundle";
    head.err = &(gfxd_error){0};
    if (!gfxd_elf_read_header(&head, &header))
        return "only binary bundles, ELF files and static libraries can be rewritten";
    if (!header.sections_offset)
        return "it has no section headers, without which the pointers to its bundles cannot all be found";
    return "its GPU code is outside .hip_fatbin, where what points at it cannot be found";
}

void gfxd_explain_unpruned(gfxd_pruner *p, gfxd_range range, gfxd_error *why) {
    survey s = {p, .stops_at_first = true};
    walk(&s, range);
    if (s.first && !gfxd_failed(p->err))
        gfxd_fail(why, GFXD_NO_OFFSET, "%s", reason(range, s.first, p->err));
    gfxd_image_release(s.first);
}
