#include "cli/check/devices.h"

#include "base/number.h"

#include <search.h>
#include <stdio.h>
#include <stdlib.h>

bool cli_devices_choose(cli_devices *devices, const cli_options *options) {
    gfxd_error err = {0};
    if (options->devices.count && (options->targets.count || options->kernels.count))
        gfxd_fail(&err, GFXD_NO_OFFSET,
                  "the runtime chooses among all images, so -t and -k cannot go with it");
    devices->devices = gfxd_arena_alloc(&devices->arena, options->devices.count, sizeof(gfxd_target), &err);
    for (size_t i = 0; i < options->devices.count && !gfxd_failed(&err); i++) {
        gfxd_target *device = &devices->devices[devices->device_count];
        bool is_new = gfxd_device_parse(options->devices.items[i], device, &err);
        for (const gfxd_target *other = devices->devices; is_new && other < device; other++)
            is_new = strcmp(other->id, device->id) != 0;
        devices->device_count += is_new;
    }
    if (gfxd_failed(&err))
        cli_say("--device: %s", err.what);
    return !gfxd_failed(&err);
}

static int compare_libraries(const void *a, const void *b) {
    return strcmp(((const cli_library *)a)->key, ((const cli_library *)b)->key);
}

static int compare_units(const void *left, const void *right) {
    const cli_unit *a = left, *b = right;
    if (a->library != b->library)
        return compare_libraries(a->library, b->library);
    return a->bundle != b->bundle ? gfxd_compare(a->bundle, b->bundle) : strcmp(a->member, b->member);
}

/* Returns the item of the tree that equals `model`. If there is none, a copy goes there. */
static void *find_or_add(cli_devices *d, void **tree, int (*compare)(const void *, const void *),
                         const void *model, size_t size, bool *is_new, gfxd_error *err) {
    void *const *found = (void *const *)tfind(model, tree, compare);
    *is_new = !found;
    void *item = found ? *found : gfxd_arena_alloc(&d->arena, 1, size, err);
    if (item && !found && !tsearch(memcpy(item, model, size), tree, compare))
        item = NULL;
    if (!item)
        gfxd_fail_no_memory(err);
    return item;
}

static const char *copy(cli_devices *d, const char *text, size_t size, gfxd_error *err) {
    return gfxd_text_copy((gfxd_text){text, size}, &d->arena, err).data;
}

/* Each kpack archive has only some targets of a binary, so all archives' code for it is taken together. */
static cli_library *library_of(cli_devices *d, const cli_run *run, const gfxd_image *image, gfxd_error *err) {
    const char *name = cli_run_name_of(run, image), *member = image->library_size ? image->member : NULL;
    const char *key =
        copy(d, image->label, strlen(image->file) + (member ? 1 + image->library_size : 0), err);
    const char *binary = member && image->is_from_kpack && !member[image->library_size]
                             ? strrchr(image->label, GFXD_MEMBER_SEPARATOR[0])
                             : NULL;
    const cli_library model = {
        .file = copy(d, image->file, strlen(image->file), err),
        .member = member ? copy(d, member, image->library_size, err) : NULL,
        .name = binary                     ? copy(d, binary + 1, strlen(binary + 1), err)
                : member && name == member ? copy(d, member, image->library_size, err)
                                           : key,
        .key = binary ? copy(d, binary, strlen(binary), err) : key,
    };
    bool is_new = false;
    cli_library *library =
        find_or_add(d, &d->library_tree, compare_libraries, &model, sizeof model, &is_new, err);
    cli_library **all = library && is_new
                            ? (cli_library **)gfxd_arena_grow(&d->arena, (void *)d->libraries,
                                                              d->library_count, sizeof *all, err)
                            : NULL;
    if (all) {
        d->libraries = all;
        all[d->library_count++] = library;
    }
    return library;
}

static cli_unit *unit_of(cli_devices *d, cli_library *library, const gfxd_image *image, gfxd_error *err) {
    const bool has_own_member = image->member && !image->is_from_kpack;
    const cli_unit model = {library, has_own_member ? copy(d, image->member, strlen(image->member), err) : "",
                            image->bundle};
    bool is_new = false;
    cli_unit *u = find_or_add(d, &d->unit_tree, compare_units, &model, sizeof model, &is_new, err);
    cli_unit **all = u && is_new ? (cli_unit **)gfxd_arena_grow(&d->arena, (void *)library->units,
                                                                library->unit_count, sizeof *all, err)
                                 : NULL;
    if (all) {
        library->units = all;
        all[library->unit_count++] = u;
    }
    return u;
}

void cli_devices_add(cli_devices *devices, const cli_run *run, const gfxd_image *image, const gfxd_elf *elf,
                     gfxd_kernel_list kernels, gfxd_error *err) {
    gfxd_candidate_image candidate;
    if (!devices->device_count || !gfxd_candidate_of(image, elf, &candidate))
        return;
    cli_library *library = library_of(devices, run, image, err);
    cli_unit *u = library ? unit_of(devices, library, image, err) : NULL;
    gfxd_candidate_image *all =
        u ? gfxd_arena_grow(&devices->arena, u->candidates, u->candidate_count, sizeof *all, err) : NULL;
    if (!all)
        return;
    u->candidates = all;
    all[u->candidate_count++] = candidate;
    for (size_t i = 0; i < kernels.count; i++) {
        const gfxd_interned *name = gfxd_intern(&u->names, kernels.items[i].name, &devices->arena, err);
        gfxd_text *names =
            name && name->number == u->kernel_count
                ? gfxd_arena_grow(&devices->arena, u->kernels, u->kernel_count, sizeof *names, err)
                : NULL;
        if (names) {
            u->kernels = names;
            names[u->kernel_count++] = name->text;
        }
    }
}

static int compare_labels(const void *a, const void *b) {
    return strcmp(a, b);
}

void cli_devices_add_damage(void *devices, const char *file, const gfxd_problem *problem) {
    const char *member = problem->member;
    cli_devices *d = devices;
    gfxd_error err = {0};
    char *label = NULL;
    if (!d->device_count ||
        asprintf(&label, "%s%s%s", file, member ? GFXD_MEMBER_SEPARATOR : "", member ? member : "") < 0)
        return;
    for (char *end = label + strlen(label); end; end = strrchr(label, GFXD_MEMBER_SEPARATOR[0])) {
        *end = '\0';
        bool is_new = false;
        find_or_add(d, &d->damage_tree, compare_labels, label, strlen(label) + 1, &is_new, &err);
    }
    free(label);
}

bool cli_devices_saw_damage(const cli_devices *devices, const cli_library *library) {
    const bool is_from_kpack = library->key[0] == GFXD_MEMBER_SEPARATOR[0];
    return tfind(is_from_kpack ? library->file : library->key, &devices->damage_tree, compare_labels) != NULL;
}

void cli_devices_free(cli_devices *devices) {
    tdestroy(devices->library_tree, gfxd_arena_keep);
    tdestroy(devices->unit_tree, gfxd_arena_keep);
    tdestroy(devices->damage_tree, gfxd_arena_keep);
    gfxd_arena_free(&devices->arena);
}
