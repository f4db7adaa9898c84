#include "analysis/inventory.h"

#include "base/escape.h"
#include "target/target.h"

#include <ctype.h>

static gfxd_interned *keep(gfxd_inventory *inventory, gfxd_intern_table *table, gfxd_text text,
                           gfxd_error *err) {
    return gfxd_intern(table, inventory->has_baseline ? gfxd_valid_utf8(text, &inventory->arena, err) : text,
                       &inventory->arena, err);
}

static const char *kept_word(gfxd_inventory *inventory, const char *word, gfxd_error *err) {
    const gfxd_interned *kept = word ? keep(inventory, &inventory->words, gfxd_text_of(word), err) : NULL;
    return kept ? kept->text.data : NULL;
}

/* A kernel mostly has the words of the one before it, and a comparison costs less than a look-up. */
static const char *kept_as_before(gfxd_inventory *inventory, const char *word, const char *before,
                                  gfxd_error *err) {
    return word && before && strcmp(word, before) == 0 ? before : kept_word(inventory, word, err);
}

static void describe_target(gfxd_inventory *inventory, gfxd_unit *unit, gfxd_error *err) {
    static const unsigned by_xnack[] = {
        [GFXD_FEATURE_ANY] = GFXD_ALL_SETTINGS, [GFXD_FEATURE_OFF] = 0x5, [GFXD_FEATURE_ON] = 0xa};
    static const unsigned by_sramecc[] = {
        [GFXD_FEATURE_ANY] = GFXD_ALL_SETTINGS, [GFXD_FEATURE_OFF] = 0x3, [GFXD_FEATURE_ON] = 0xc};
    gfxd_target target = gfxd_target_parse(gfxd_text_of(unit->target ? unit->target : ""));
    target.id[strcspn(target.id, ":")] = '\0';
    unit->processor = target.id[0] ? kept_word(inventory, target.id, err) : unit->target;
    unit->settings = by_xnack[target.xnack] & by_sramecc[target.sramecc];
    unit->lacks_agprs =
        target.processor && !(target.processor->family & GFXD_UNIFIED) && strcmp(target.id, "gfx908") != 0;
}

const gfxd_unit *gfxd_inventory_unit(gfxd_inventory *inventory, gfxd_side side, gfxd_unit model,
                                     gfxd_error *err) {
    model.file = kept_word(inventory, model.file, err);
    model.member = kept_word(inventory, model.member, err);
    model.target = kept_word(inventory, model.target, err);
    const uint64_t key[] = {side, (uintptr_t)model.file, (uintptr_t)model.member, (uintptr_t)model.target,
                            model.bundle};
    gfxd_interned *entry =
        gfxd_intern(&inventory->units, (gfxd_text){(const char *)key, sizeof key}, &inventory->arena, err);
    if (!entry || entry->value)
        return entry ? entry->value : NULL;
    model.number = entry->number;
    describe_target(inventory, &model, err);
    gfxd_unit *unit = gfxd_arena_alloc(&inventory->arena, 1, sizeof *unit, err);
    if (unit)
        *unit = model;
    return entry->value = unit;
}

gfxd_compared_kernel *gfxd_inventory_add(gfxd_inventory *inventory, gfxd_side side, gfxd_text name,
                                         const gfxd_compared_kernel *model, gfxd_error *err) {
    gfxd_compared_kernel *kernel = gfxd_arena_alloc(&inventory->arena, 1, sizeof *kernel, err);
    if (!kernel)
        return NULL;
    *kernel = *model;
    kernel->next = NULL;
    kernel->stable_name = kernel->name = keep(inventory, &inventory->names, name, err);
    const gfxd_text stable = gfxd_stable_name(name);
    if (stable.size != name.size)
        kernel->stable_name = keep(inventory, &inventory->names, stable, err);
    if (!kernel->name || !kernel->stable_name)
        return NULL;
    gfxd_stated_occupancy *o = &kernel->occupancy;
    gfxd_compared_kernel *last = inventory->sides[side].last;
    o->limiter = kept_as_before(inventory, o->limiter, last ? last->occupancy.limiter : NULL, err);
    o->block_source =
        kept_as_before(inventory, o->block_source, last ? last->occupancy.block_source : NULL, err);
    o->next_step = kept_word(inventory, o->next_step, err);

    *(last ? &last->next : &inventory->sides[side].first) = kernel;
    inventory->sides[side].count++;
    return inventory->sides[side].last = kernel;
}

gfxd_text gfxd_stable_name(gfxd_text name) {
    /* From -fgpu-rdc for kernels and for variables, from ThinLTO, and from -funique-internal-linkage-names.
     */
    static const char *const marks[] = {".intern.", ".static.", ".llvm.", ".__uniq."};
    gfxd_text start = name;
    while (start.size && isxdigit((unsigned char)start.data[start.size - 1]))
        start.size--;
    for (size_t i = 0; i < GFXD_COUNT(marks) && start.size < name.size; i++)
        if (gfxd_text_ends(start, marks[i]))
            return (gfxd_text){start.data, start.size - strlen(marks[i])};
    return name;
}
