#include "compat/objdump/words.h"

#include "base/text.h"

#include <stdio.h>

void objdump_write_padded(const objdump_request *request, gfxd_out *out, gfxd_text text, size_t width) {
    objdump_write_text(request, out, text);
    gfxd_out_repeat(out, ' ', text.size < width ? width - text.size : 0);
}

void objdump_write_name(const objdump_request *request, gfxd_out *out, gfxd_text name) {
    char buffer[GFXD_DEMANGLED_MAX];
    objdump_write_text(request, out, objdump_name(request, name, buffer));
}

void objdump_targets_add(objdump_targets *targets, const gfxd_target *target) {
    const char *name = gfxd_target_name(target);
    char *at = targets->list;
    for (; *at; at += strspn(at, ", ")) {
        const gfxd_text known = {at, strcspn(at, ",")};
        if (gfxd_text_is(known, name) || gfxd_text_is(known, "..."))
            return;
        at += known.size;
    }
    const size_t room = sizeof targets->list - (size_t)(at - targets->list);
    (void)snprintf(at, room, "%s%s", at == targets->list ? "" : ", ",
                   strlen(name) + sizeof ", , ..." <= room ? name : "...");
}
