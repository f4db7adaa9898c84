#include "rewrite/entries.h"

#include "analysis/device.h"
#include "kernel/kernel.h"
#include "rewrite/strip.h"

#include <stdio.h>

static void add_devices(gfxd_pruner *p, gfxd_wish *wish, const gfxd_processor *processor) {
    for (unsigned settings = 0; settings < 4; settings++) {
        char id[GFXD_TARGET_ID_SIZE];
        (void)snprintf(id, sizeof id, "%s:sramecc%c:xnack%c", processor->name, "-+"[settings / 2],
                       "-+"[settings % 2]);
        gfxd_target device;
        if (!gfxd_device_parse(id, &device, &(gfxd_error){0}) || !gfxd_target_matches(&device, wish->name))
            continue;
        gfxd_target *devices =
            gfxd_arena_grow(p->arena, wish->devices, wish->device_count, sizeof device, p->err);
        if (!devices)
            return;
        wish->devices = devices;
        devices[wish->device_count++] = device;
    }
}

bool gfxd_wishes_prepare(gfxd_pruner *p) {
    gfxd_wish *wishes = gfxd_arena_alloc(p->arena, p->options->keep_count, sizeof *wishes, p->err);
    p->plan->wishes = wishes;
    for (size_t i = 0; wishes && i < p->options->keep_count; i++) {
        wishes[i] = (gfxd_wish){p->options->keep[i]};
        for (unsigned id = 0; id <= UINT8_MAX; id++) {
            const gfxd_processor *processor = gfxd_processor_by_id(id);
            if (processor && (processor->family & GFXD_AMDGCN))
                add_devices(p, &wishes[i], processor);
        }
    }
    return !gfxd_failed(p->err);
}

/* The host's entry and other makers' code are not ours to judge. */
static bool is_for_amd(const gfxd_target *target) {
    return gfxd_text_starts(gfxd_text_of(target->id), "gfx") ||
           gfxd_text_starts(gfxd_text_of(target->id), "amdgcn");
}

static gfxd_load_kind fit(const gfxd_target *device, const gfxd_target *code) {
    return gfxd_device_choose(device, &(gfxd_candidate_image){*code, *code}, 1).kind;
}

/* Keeps the entries that fit the device in a way from `best` to `worst`, and returns whether there are any.
 */
static bool keep_fitting(const gfxd_target *device, gfxd_fate *fates, size_t count, gfxd_load_kind best,
                         gfxd_load_kind worst) {
    bool found = false;
    for (size_t i = 0; i < count; i++) {
        const gfxd_load_kind kind = fit(device, &fates[i].target);
        if (kind >= best && kind <= worst)
            found = fates[i].is_kept = true;
    }
    return found;
}

static bool grant(const gfxd_wish *wish, gfxd_fate *fates, size_t count) {
    bool found = false;
    for (size_t i = 0; i < count; i++)
        if (is_for_amd(&fates[i].target) && gfxd_target_matches(&fates[i].target, wish->name))
            found = fates[i].is_kept = true;
    for (size_t i = 0; i < wish->device_count; i++)
        found |= keep_fitting(&wish->devices[i], fates, count, GFXD_LOADS_EXACT, GFXD_LOADS_GENERIC) ||
                 keep_fitting(&wish->devices[i], fates, count, GFXD_LOADS_SPIRV, GFXD_LOADS_SPIRV);
    return found;
}

/* A name stands for a processor with any settings, but most people mean the usual ones. */
static void say_if_unusual(const gfxd_pruner *p, const gfxd_wish *wish, const gfxd_fate *fates,
                           size_t count) {
    gfxd_target usual;
    gfxd_error warning = {0};
    if (!gfxd_device_parse(wish->name, &usual, &warning))
        return;
    for (size_t i = 0; i < count; i++)
        if (fit(&usual, &fates[i].target) != GFXD_LOADS_NOT)
            return;
    gfxd_fail(&warning, GFXD_NO_OFFSET, "its code for %.40s needs other settings than the usual %s",
              wish->name, usual.id);
    gfxd_pruner_warn(p, GFXD_NO_OFFSET, warning.what);
}

/* Returns false, with no error, for bitcode and the like. Close it in any case. */
static bool open_code_object(gfxd_pruner *p, gfxd_range range, gfxd_elf *elf) {
    *elf = (gfxd_elf){0};
    return gfxd_range_starts(range, GFXD_ELF_MAGIC, p->err) && gfxd_elf_open(elf, range, p->err) &&
           elf->header.machine == GFXD_EM_AMDGPU;
}

/* Each target has the same kernels, as a rule, so the first code object speaks for all. */
static void name_kernels(gfxd_pruner *p, const gfxd_bundle_table *table, gfxd_gap *gap) {
    for (size_t i = 0; i < table->count && !gap->kernel_count; i++) {
        gfxd_elf elf;
        const gfxd_kernel_list kernels = open_code_object(p, table->entries[i].range, &elf)
                                             ? gfxd_kernels_load(&elf, GFXD_FROM_DESCRIPTORS, p->err)
                                             : (gfxd_kernel_list){0};
        gfxd_text *names = gfxd_arena_alloc(p->arena, kernels.count, sizeof *names, p->err);
        gap->kernels = names;
        for (size_t j = 0; names && j < kernels.count; j++)
            names[gap->kernel_count++] = gfxd_text_copy(kernels.items[j].name, p->arena, p->err);
        gfxd_elf_close(&elf);
    }
}

static void add_gap(gfxd_pruner *p, const gfxd_bundle_table *table, const gfxd_wish *wish) {
    gfxd_prune_plan *plan = p->plan;
    gfxd_gap *gaps = gfxd_arena_grow(p->arena, plan->gaps, plan->gap_count, sizeof *gaps, p->err);
    if (!gaps)
        return;
    plan->gaps = gaps;
    gaps[plan->gap_count] = (gfxd_gap){wish, p->member, p->bundle_count};
    name_kernels(p, table, &gaps[plan->gap_count++]);
}

static void add_saving(gfxd_pruner *p, const gfxd_fate *fate, uint64_t size) {
    gfxd_prune_plan *plan = p->plan;
    size_t at = 0;
    while (at < plan->saving_count && gfxd_target_compare(&plan->savings[at].target, &fate->target) < 0)
        at++;
    if (at == plan->saving_count || gfxd_target_compare(&plan->savings[at].target, &fate->target) != 0) {
        gfxd_target_saving *savings =
            gfxd_arena_grow(p->arena, plan->savings, plan->saving_count, sizeof *savings, p->err);
        if (!savings)
            return;
        plan->savings = savings;
        memmove(&savings[at + 1], &savings[at], (plan->saving_count++ - at) * sizeof *savings);
        savings[at] = (gfxd_target_saving){fate->target};
    }
    gfxd_target_saving *saving = &plan->savings[at];
    saving->images++;
    saving->kept_images += fate->is_kept;
    saving->bytes += size;
    saving->kept_bytes += fate->content.size;
}

static void say_if_bitcode(gfxd_pruner *p, gfxd_range range) {
    if (p->has_said_bitcode || !gfxd_range_starts(range, GFXD_BITCODE_MAGIC, p->err))
        return;
    p->has_said_bitcode = true;
    gfxd_pruner_warn(p, GFXD_NO_OFFSET, "bitcode keeps any debug information that it has");
}

/* Those readers are newer than some of the ids that plain bundles have. They refuse a whole bundle for an id
 * of fewer than five parts, and find code only under a triple of four and the kinds hip and hipv4. */
static const char *modern_id(gfxd_pruner *p, const char *id, const gfxd_target *target) {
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
    return strlen(text) > GFXD_MAX_ID_SIZE ? id : gfxd_text_copy(gfxd_text_of(text), p->arena, p->err).data;
}

static void keep(gfxd_pruner *p, const gfxd_bundle_entry *entry, gfxd_fate *fate) {
    gfxd_elf elf = {0};
    if (is_for_amd(&fate->target) && open_code_object(p, entry->range, &elf))
        fate->is_stripped = p->options->strips_debug && gfxd_strip_debug(&elf, &fate->content);
    else if (p->options->strips_debug)
        say_if_bitcode(p, entry->range);
    gfxd_elf_close(&elf);
    if (!fate->is_stripped)
        gfxd_add_range(&fate->content, entry->range);
    fate->modern_id = modern_id(p, entry->id, &fate->target);
    gfxd_pruner_fingerprint(p, fate->modern_id, fate->content.size);
}

const gfxd_fate *gfxd_decide_entries(gfxd_pruner *p, const gfxd_bundle_table *table) {
    gfxd_fate *fates = gfxd_arena_alloc(p->arena, table->count, sizeof *fates, p->err);
    if (!fates)
        return NULL;
    bool has_code = false;
    for (size_t i = 0; i < table->count; i++) {
        const gfxd_target target = gfxd_target_parse(gfxd_text_of(table->entries[i].id));
        fates[i] = (gfxd_fate){target, .is_kept = !is_for_amd(&target), .content = {p->arena, p->err}};
        has_code |= is_for_amd(&target);
    }
    for (gfxd_wish *wish = p->plan->wishes; has_code && wish < p->plan->wishes + p->options->keep_count;
         wish++) {
        if (!grant(wish, fates, table->count)) {
            add_gap(p, table, wish);
        } else if (!wish->is_served) {
            wish->is_served = true;
            say_if_unusual(p, wish, fates, table->count);
        }
    }
    for (size_t i = 0; i < table->count && !gfxd_failed(p->err); i++) {
        p->place = gfxd_place_of(p->bundle_count, GFXD_UNKNOWN, &fates[i].target);
        if (fates[i].is_kept)
            keep(p, &table->entries[i], &fates[i]);
        if (!gfxd_is_host_id(table->entries[i].id))
            add_saving(p, &fates[i], table->entries[i].range.size);
    }
    if (gfxd_failed(p->err))
        return NULL;
    p->place = gfxd_place_of(p->bundle_count++, GFXD_UNKNOWN, NULL);
    return fates;
}

const gfxd_fate *gfxd_decide_unlinked(gfxd_pruner *p, const gfxd_bundle_table *table) {
    const gfxd_fate *fates = gfxd_decide_entries(p, table);
    if (!fates)
        return NULL;
    if (p->options->compresses)
        gfxd_pruner_warn(p, GFXD_NO_OFFSET, "code that waits for the device link has no compressed form");
    p->place = (gfxd_place){""};
    return fates;
}
