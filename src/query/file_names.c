#include "query/file_names.h"

#include "base/number.h"
#include "base/text.h"

#include <ctype.h>
#include <limits.h>
#include <search.h>

enum { LONGEST_STEM = 100 };

typedef struct {
    uint64_t uses; /* as the start of a name, which spares trying each number again */
    char text[NAME_MAX + 1];
} taken_name;

static char *put_portable(char *at, gfxd_text text) {
    for (size_t i = 0; i < text.size; i++)
        *at++ = isalnum((unsigned char)text.data[i]) || (text.data[i] == '-' && i) ? text.data[i] : '_';
    return at;
}

/* "lib/librocrand.so.1.1" gives "librocrand", and so does "a.tar!librocrand.so". */
static gfxd_text stem_of(const char *path, const char *separators) {
    if (strcmp(path, "-") == 0)
        return gfxd_text_of("stdin");
    const char *name = strchr(path, '\0');
    while (name > path && !strchr(separators, name[-1]))
        name--;
    const char *end = strstr(name, ".so.") ? strstr(name, ".so.") : strrchr(name, '.');
    const size_t size = end && end != name ? (size_t)(end - name) : strlen(name);
    return (gfxd_text){name, size < LONGEST_STEM ? size : LONGEST_STEM};
}

static char *put_target(char *at, const gfxd_target *target) {
    static const char *const settings[] = {[GFXD_FEATURE_OFF] = "-off", [GFXD_FEATURE_ON] = "-on"};
    const char *id = gfxd_target_name(target);
    at = put_portable(at, (gfxd_text){id, strcspn(id, ":")});
    if (target->sramecc)
        at = stpcpy(stpcpy(at, "_sramecc"), settings[target->sramecc]);
    if (target->xnack)
        at = stpcpy(stpcpy(at, "_xnack"), settings[target->xnack]);
    return at;
}

static int compare_names(const void *a, const void *b) {
    return strcasecmp(((const taken_name *)a)->text, ((const taken_name *)b)->text);
}

/* A number that sets a name apart follows a dot, which no other part can hold, so it makes no new clash. */
const char *gfxd_file_name(gfxd_file_names *names, const gfxd_image *image, gfxd_error *err) {
    static const char *const extensions[] = {
        [GFXD_IMAGE_OTHER] = ".bin",
        [GFXD_IMAGE_CODE_OBJECT] = ".co",
        [GFXD_IMAGE_BITCODE] = ".bc",
        [GFXD_IMAGE_SPIRV] = ".spv",
    };
    taken_name *name = gfxd_arena_alloc(&names->arena, 1, sizeof *name, err);
    if (!name)
        return NULL;
    name->uses = 0;
    char *end = put_portable(name->text, image->member ? stem_of(image->member, "/\\" GFXD_MEMBER_SEPARATOR)
                                                       : stem_of(image->file, "/"));
    const uint64_t index = image->embedded != GFXD_UNKNOWN ? image->embedded : image->bundle;
    if (index != GFXD_UNKNOWN)
        end = gfxd_put_decimal(stpcpy(end, "-"), index);
    end = put_target(stpcpy(end, "-"), &image->target);
    const char *extension = image->is_text ? ".txt" : extensions[image->kind];
    memcpy(end, extension, strlen(extension) + 1);

    taken_name *const *first = (taken_name *const *)tsearch(name, &names->taken, compare_names);
    if (!first) {
        gfxd_fail_no_memory(err);
        return NULL;
    }
    if ((*first)->uses++)
        memcpy(gfxd_put_decimal(stpcpy(end, "."), (*first)->uses), extension, strlen(extension) + 1);
    return name->text;
}

void gfxd_file_names_free(gfxd_file_names *names) {
    tdestroy(names->taken, gfxd_arena_keep);
    gfxd_arena_free(&names->arena);
}
