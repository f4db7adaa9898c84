#include "compat/objdump/request.h"

#include "base/text.h"

bool objdump_is_among(gfxd_strings names, gfxd_text name) {
    for (size_t i = 0; i < names.count; i++)
        if (gfxd_text_is(name, names.items[i]))
            return true;
    return false;
}

bool objdump_takes_section(const objdump_request *request, const gfxd_section *section) {
    if (!request->sections.count)
        return true;
    if (!objdump_is_among(request->sections, section->name))
        return false;
    atomic_store(request->has_met_section, true);
    return true;
}
