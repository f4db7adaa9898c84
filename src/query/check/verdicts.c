#include "query/check/verdicts.h"

#include "base/memory_out.h"
#include "kernel/demangle.h"
#include "query/check/findings.h"

#include <stdlib.h>

static const char *const load_words[] = {[GFXD_LOADS_EXACT] = "exact",
                                         [GFXD_LOADS_GENERIC] = "generic",
                                         [GFXD_LOADS_SPIRV] = "spirv",
                                         [GFXD_LOADS_NOT] = NULL};

static const gfxd_key keys[] = {
    {GFXD_KEY(gfxd_device_row, file)},
    {GFXD_KEY(gfxd_device_row, member)},
    {GFXD_KEY(gfxd_device_row, device)},
    {GFXD_KEY_AS(gfxd_device_row, loads, "loads", GFXD_KIND_BOOL)},
    {GFXD_KEY_WORD(gfxd_device_row, by, "by", load_words)},
    {GFXD_KEY(gfxd_device_row, bundles)},
    {GFXD_KEY(gfxd_device_row, bundles_without)},
    {GFXD_KEY(gfxd_device_row, linked)},
    GFXD_END_OF_KEYS,
};

const gfxd_table gfxd_devices_table = {"devices", keys};

/* One library on one device. */
typedef struct {
    gfxd_run *run;
    gfxd_item_visitor *findings;
    const gfxd_library *library;
    const gfxd_target *device;
} question;

static bool is_listed_before(gfxd_load_unit *const *units, const gfxd_load_unit *u,
                             const gfxd_candidate_image *candidate) {
    for (;; units++)
        for (const gfxd_candidate_image *c = (*units)->candidates;
             c < (*units)->candidates + (*units)->candidate_count; c++)
            if (strcmp(c->listed.id, candidate->listed.id) == 0)
                return *units != u || c != candidate;
}

static void write_present(gfxd_out *text, gfxd_load_unit *const *units, size_t count) {
    const char *separator = "";
    for (size_t i = 0; i < count; i++) {
        for (const gfxd_candidate_image *c = units[i]->candidates;
             c < units[i]->candidates + units[i]->candidate_count; c++) {
            if (!is_listed_before(units, units[i], c)) {
                gfxd_out_format(text, "%s%s", separator, gfxd_target_name(&c->listed));
                separator = ", ";
            }
        }
    }
}

static void write_missing(gfxd_out *text, const gfxd_finding_row *row) {
    enum { MOST_NAMED = 10, LONGEST_NAME = 100 };
    if (row->missing_count)
        gfxd_out_format(text, ". %zu kernel%s would be missing", row->missing_count,
                        row->missing_count == 1 ? "" : "s");
    for (size_t i = 0; i < row->missing_count && i < MOST_NAMED; i++) {
        char buffer[GFXD_DEMANGLED_MAX];
        const gfxd_text name = gfxd_demangle(row->missing[i], buffer);
        gfxd_out_format(text, "%s%.*s%s", i ? "; " : ": ", LONGEST_NAME, name.data,
                        name.size > LONGEST_NAME ? "..." : "");
    }
    if (row->missing_count > MOST_NAMED)
        gfxd_out_format(text, "; and %zu more", row->missing_count - MOST_NAMED);
}

/* The bundler refuses a processor's code with a feature left open beside code that states it. */
static void write_suggested_flag(gfxd_out *text, const gfxd_target *device, const gfxd_load_unit *u) {
    bool states_xnack = false, states_sramecc = false;
    for (const gfxd_candidate_image *c = u->candidates; c < u->candidates + u->candidate_count; c++) {
        states_xnack |= c->listed.processor == device->processor && c->listed.xnack;
        states_sramecc |= c->listed.processor == device->processor && c->listed.sramecc;
    }
    states_xnack &= device->xnack != GFXD_FEATURE_ANY;
    states_sramecc &= device->sramecc != GFXD_FEATURE_ANY;
    gfxd_out_format(text, ". --offload-arch=%s", device->processor->name);
    if (states_sramecc)
        gfxd_out_format(text, ":sramecc%c", device->sramecc == GFXD_FEATURE_ON ? '+' : '-');
    if (states_xnack)
        gfxd_out_format(text, ":xnack%c", device->xnack == GFXD_FEATURE_ON ? '+' : '-');
    gfxd_out_string(text, " would fix it");
    if (states_xnack || states_sramecc)
        gfxd_out_string(text, ", unless the device has other settings, which --device can state");
}

static void write_cause(gfxd_out *text, const gfxd_target *device, gfxd_load_unit *const *units,
                        size_t count) {
    const gfxd_candidate_image *chosen =
        gfxd_device_choose(device, units[0]->candidates, units[0]->candidate_count).chosen;
    gfxd_out_format(text, "it will not load on %s: ", device->id);
    if (chosen && chosen->is_for_other_system) {
        gfxd_out_format(text, "its %s code is for a graphics driver, and HIP loads only code for amdhsa",
                        chosen->listed.id);
    } else if (chosen && strcmp(chosen->listed.id, chosen->own.id) == 0) {
        gfxd_out_format(text, "its %s code has generic version 0, and 1 is needed", chosen->listed.id);
    } else if (chosen) {
        gfxd_out_format(text, "the image that is listed for %s is %s%s", chosen->listed.id,
                        chosen->own.id[0] ? "code for " : "no code that we know", chosen->own.id);
    } else {
        if (count > 1)
            gfxd_out_format(text, "its %zu bundles have only ", count);
        else
            gfxd_out_string(text, "it has only ");
        write_present(text, units, count);
    }
}

static void gather_missing(gfxd_finding_row *row, gfxd_load_unit *const *units, size_t count,
                           gfxd_arena *arena, gfxd_error *err) {
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += units[i]->kernel_count;
    gfxd_text *names = gfxd_arena_alloc(arena, total, sizeof *names, err);
    row->missing = names;
    for (size_t i = 0; names && i < count; i++)
        for (size_t j = 0; j < units[i]->kernel_count; j++)
            names[row->missing_count++] = units[i]->kernels[j];
}

static gfxd_finding_row finding_about(const question *q, gfxd_rule_id rule, const char *message) {
    const gfxd_library *library = q->library;
    return gfxd_finding_row_of(
        (gfxd_origin){library->file, library->member, GFXD_UNKNOWN, q->device->id, library->name},
        &(gfxd_finding){rule, GFXD_TEXT(""), GFXD_NO_OFFSET, message});
}

/* For one unit, or for all of a library's together. */
static void report_failure(const question *q, gfxd_load_unit *const *units, size_t count) {
    const gfxd_load_unit *first = units[0];
    gfxd_finding_row row = finding_about(
        q, first->bundle == GFXD_UNKNOWN ? GFXD_RULE_DEVICE_OBJECT : GFXD_RULE_DEVICE_BUNDLE, NULL);
    if (count == 1) {
        row.origin.member = first->member[0] ? first->member : row.origin.member;
        row.origin.bundle = first->bundle;
    }
    gfxd_error err = {0};
    gfxd_arena arena = {0};
    gather_missing(&row, units, count, &arena, &err);
    if (row.missing_count == 1)
        row.kernel = row.missing[0];
    char *message = NULL;
    gfxd_memory_out text;
    if (gfxd_memory_out_open(&text, 0, &err)) {
        write_cause(&text.out, q->device, units, count);
        write_suggested_flag(&text.out, q->device, first);
        write_missing(&text.out, &row);
        row.message = message = gfxd_memory_out_close(&text);
    }
    if (gfxd_failed(&err))
        gfxd_run_fail(q->run, "%s", err.what);
    else
        gfxd_visit_item(q->findings, &row);
    free(message);
    gfxd_arena_free(&arena);
}

static gfxd_load load_of(const question *q, const gfxd_load_unit *u) {
    return gfxd_device_choose(q->device, u->candidates, u->candidate_count);
}

static void remark(const question *q, gfxd_rule_id rule, const char *message) {
    const gfxd_finding_row row = finding_about(q, rule, message);
    gfxd_visit_item(q->findings, &row);
}

static gfxd_device_row judge(const question *q) {
    const gfxd_library *library = q->library;
    gfxd_load_kind worst = GFXD_LOADS_EXACT;
    size_t failed = 0;
    bool is_unlinked = false;
    for (size_t i = 0; i < library->unit_count; i++) {
        const gfxd_load load = load_of(q, library->units[i]);
        is_unlinked |= load.kind != GFXD_LOADS_NOT && load.chosen->is_unlinked;
        if (load.kind > worst)
            worst = load.kind;
        failed += load.kind == GFXD_LOADS_NOT;
    }
    if (failed && failed == library->unit_count)
        report_failure(q, library->units, failed);
    for (size_t i = 0; failed && failed < library->unit_count && i < library->unit_count; i++)
        if (load_of(q, library->units[i]).kind == GFXD_LOADS_NOT)
            report_failure(q, &library->units[i], 1);
    if (worst == GFXD_LOADS_SPIRV)
        remark(q, GFXD_RULE_DEVICE_SPIRV,
               "the runtime will compile SPIR-V for this device, if it is one that can");
    if (!failed && is_unlinked)
        remark(q, GFXD_RULE_DEVICE_UNLINKED,
               "it has code for this device, which will load only once it is linked");
    return (gfxd_device_row){library->file,
                             library->member,
                             library->name,
                             q->device->id,
                             .loads = !failed,
                             .by = worst,
                             .bundles = library->unit_count,
                             .bundles_without = failed,
                             .linked = !is_unlinked};
}

gfxd_array gfxd_judge_libraries(gfxd_run *run, gfxd_libraries *libraries, gfxd_devices devices,
                                gfxd_item_visitor *findings) {
    gfxd_error err = {0};
    gfxd_device_row *rows =
        gfxd_arena_alloc(&libraries->arena, libraries->count * devices.count, sizeof *rows, &err);
    if (!rows) {
        gfxd_run_fail(run, "%s", err.what);
        return (gfxd_array){0};
    }
    size_t count = 0;
    for (size_t i = 0; i < libraries->count; i++) {
        const gfxd_library *library = libraries->items[i];
        const bool is_damaged = gfxd_library_is_damaged(libraries, library);
        for (size_t j = 0; j < devices.count; j++) {
            gfxd_device_row *row = &rows[count++];
            *row = judge(&(question){run, findings, library, &devices.items[j]});
            row->device_index = j;
            if (is_damaged && row->loads)
                row->loads = row->by = GFXD_UNSETTLED;
        }
    }
    return (gfxd_array){rows, count, sizeof *rows};
}
