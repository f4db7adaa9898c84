#include "rewrite/entry_id.h"

#include "base/limits.h"
#include "container/format.h"

#include <stdio.h>

const char *gfxd_modern_entry_id(const char *id, const gfxd_target *target, gfxd_arena *arena,
                                 gfxd_error *err) {
    enum { DASHES = 5 }; /* in KIND-ARCH-VENDOR-OS-ENVIRONMENT-TARGET */
    const char *name = target->processor && strstr(id, "-amdhsa-") ? strstr(id, "-gfx") : NULL,
               *end = name ? name + 1 : id + strlen(id);
    const bool is_hcc = gfxd_text_starts(gfxd_text_of(id), "hcc-");
    int dashes = 0;
    for (const char *at = id; at < end; at++)
        dashes += *at == '-';
    char text[GFXD_MAX_ID_SIZE + GFXD_TARGET_ID_SIZE + sizeof "-amdgcn-amd-amdhsa--"];
    if (name && (is_hcc || dashes != DASHES || !strstr(id, "-amdgcn-amd-amdhsa-")))
        (void)snprintf(text, sizeof text, "%.*s-amdgcn-amd-amdhsa--%s", (int)strcspn(id, "-"),
                       is_hcc ? "hip" : id, target->id);
    else if (dashes < DASHES - 1)
        (void)snprintf(text, sizeof text, "%s%.*s", id, DASHES - dashes, "-----");
    else
        return id;
    return strlen(text) > GFXD_MAX_ID_SIZE ? id : gfxd_text_copy(gfxd_text_of(text), arena, err).data;
}
