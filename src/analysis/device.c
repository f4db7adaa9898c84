#include "analysis/device.h"

#include "base/text.h"
#include "elf/identity.h"

#include <ctype.h>
#include <stdio.h>

static bool take_feature(const char *word, const char *name, bool is_there, char *setting) {
    const size_t size = strlen(name);
    if (strncmp(word, name, size) != 0 || !word[size] || !strchr(is_there ? "+-" : "-", word[size]) ||
        word[size + 1])
        return false;
    *setting = word[size];
    return true;
}

bool gfxd_device_parse(const char *text, gfxd_target *device, gfxd_error *err) {
    char lower[2 * GFXD_TARGET_ID_SIZE] = "";
    const char *triple_end = strcasestr(text, "-gfx"),
               *start = triple_end ? triple_end + 1 : text + (*text == '"');
    for (size_t i = 0; i + 1 < sizeof lower && start[i] && start[i] != '"'; i++)
        lower[i] = (char)tolower((unsigned char)start[i]);
    char *rest = lower;
    const gfxd_processor *processor = gfxd_processor_called(gfxd_text_of(strsep(&rest, ":")));
    if (!processor || (processor->features & GFXD_IS_GENERIC))
        return gfxd_fail(err, GFXD_NO_OFFSET,
                         "'%.80s' is no device that we know; name one such as gfx1031 or mi300x", text);
    const bool has_sramecc = processor->features & GFXD_HAS_SRAMECC,
               has_xnack = processor->features & GFXD_HAS_XNACK;
    char sramecc[] = ":sramecc+", xnack[] = ":xnack-";
    while (rest) {
        const char *word = strsep(&rest, ":");
        if (!take_feature(word, "sramecc", has_sramecc, &sramecc[sizeof sramecc - 2]) &&
            !take_feature(word, "xnack", has_xnack, &xnack[sizeof xnack - 2]))
            return gfxd_fail(err, GFXD_NO_OFFSET, "%s has no setting '%s'", processor->name, word);
    }
    (void)snprintf(lower, sizeof lower, "%s%s%s", processor->name, has_sramecc ? sramecc : "",
                   has_xnack ? xnack : "");
    *device = gfxd_target_parse(gfxd_text_of(lower));
    return true;
}

static bool is_spirv(const gfxd_target *target) {
    return strcmp(target->id, "amdgcnspirv") == 0;
}

/* Bitcode and source text count for their target, which they will be code for once they are linked. */
bool gfxd_candidate_of(const gfxd_image *image, const gfxd_elf *elf, gfxd_candidate_image *candidate) {
    static const char *const languages[] = {"hip-", "hipv4-", "hcc-", "openmp-"};
    bool is_read = !image->entry_id;
    for (size_t i = 0; i < GFXD_COUNT(languages) && !is_read; i++)
        is_read = gfxd_text_starts(gfxd_text_of(image->entry_id), languages[i]);
    *candidate = (gfxd_candidate_image){image->target, image->target};
    if (image->kind == GFXD_IMAGE_CODE_OBJECT) {
        candidate->own = gfxd_identify(image->range, &elf->header).target;
        candidate->lacks_generic_version = !(elf->header.flags >> 24);
        candidate->is_for_other_system = elf->header.osabi != GFXD_OSABI_HSA && !image->version;
        candidate->is_unlinked = elf->header.type == GFXD_ET_REL;
    } else if (image->kind == GFXD_IMAGE_OTHER && !image->is_text) {
        candidate->own = (gfxd_target){0};
    } else {
        candidate->is_unlinked = image->kind != GFXD_IMAGE_SPIRV;
    }
    return is_read && (gfxd_text_starts(gfxd_text_of(image->target.id), "gfx") || is_spirv(&image->target) ||
                       image->kind == GFXD_IMAGE_CODE_OBJECT);
}

static bool allows(gfxd_feature asked, gfxd_feature setting) {
    return asked == GFXD_FEATURE_ANY || asked == setting;
}

static gfxd_load_kind fit(const gfxd_target *code, const gfxd_target *device) {
    if (is_spirv(code))
        return GFXD_LOADS_SPIRV;
    if (!code->processor || !allows(code->xnack, device->xnack) || !allows(code->sramecc, device->sramecc))
        return GFXD_LOADS_NOT;
    if (code->processor == device->processor)
        return GFXD_LOADS_EXACT;
    const char *generic = device->processor->generic;
    return generic && strcmp(generic, code->processor->name) == 0 ? GFXD_LOADS_GENERIC : GFXD_LOADS_NOT;
}

/* The first of the best kind is chosen by its id. If the loader then refuses it, no other is tried. */
gfxd_load gfxd_device_choose(const gfxd_target *device, const gfxd_candidate_image *candidates,
                             size_t count) {
    gfxd_load load = {GFXD_LOADS_NOT};
    for (const gfxd_candidate_image *c = candidates; c < candidates + count; c++) {
        const gfxd_load_kind kind = fit(&c->listed, device);
        if (kind < load.kind)
            load = (gfxd_load){kind, c};
    }
    if (load.chosen)
        load.kind = load.chosen->is_for_other_system ? GFXD_LOADS_NOT : fit(&load.chosen->own, device);
    if (load.kind == GFXD_LOADS_GENERIC && load.chosen->lacks_generic_version)
        load.kind = GFXD_LOADS_NOT;
    return load;
}
