/* Whether each library loads on each device, and the findings for those that do not. */
#include "cli/check/devices.h"
#include "kernel/demangle.h"

#include <stdio.h>
#include <stdlib.h>

static bool is_listed_before(cli_unit *const *units, const cli_unit *u,
                             const gfxd_candidate_image *candidate) {
    for (;; units++)
        for (const gfxd_candidate_image *c = (*units)->candidates;
             c < (*units)->candidates + (*units)->candidate_count; c++)
            if (strcmp(c->listed.id, candidate->listed.id) == 0)
                return *units != u || c != candidate;
}

static void print_present(FILE *text, cli_unit *const *units, size_t count) {
    const char *separator = "";
    for (size_t i = 0; i < count; i++) {
        for (const gfxd_candidate_image *c = units[i]->candidates;
             c < units[i]->candidates + units[i]->candidate_count; c++) {
            if (!is_listed_before(units, units[i], c)) {
                (void)fprintf(text, "%s%s", separator, gfxd_target_name(&c->listed));
                separator = ", ";
            }
        }
    }
}

static void print_missing(FILE *text, const cli_finding_place *place) {
    enum { MOST_NAMED = 10, LONGEST_NAME = 100 };
    if (place->missing_count)
        (void)fprintf(text, ". %zu kernel%s would be missing", place->missing_count,
                      place->missing_count == 1 ? "" : "s");
    for (size_t i = 0; i < place->missing_count && i < MOST_NAMED; i++) {
        char buffer[GFXD_DEMANGLED_MAX];
        const gfxd_text name = gfxd_demangle(place->missing[i], buffer);
        (void)fprintf(text, "%s%.*s%s", i ? "; " : ": ", LONGEST_NAME, name.data,
                      name.size > LONGEST_NAME ? "..." : "");
    }
    if (place->missing_count > MOST_NAMED)
        (void)fprintf(text, "; and %zu more", place->missing_count - MOST_NAMED);
}

/* The bundler refuses a processor's code with a feature left open beside code that states it. */
static void print_remedy(FILE *text, const gfxd_target *device, const cli_unit *u) {
    bool states_xnack = false, states_sramecc = false;
    for (const gfxd_candidate_image *c = u->candidates; c < u->candidates + u->candidate_count; c++) {
        states_xnack |= c->listed.processor == device->processor && c->listed.xnack;
        states_sramecc |= c->listed.processor == device->processor && c->listed.sramecc;
    }
    states_xnack &= device->xnack != GFXD_FEATURE_ANY;
    states_sramecc &= device->sramecc != GFXD_FEATURE_ANY;
    (void)fprintf(text, ". --offload-arch=%s", device->processor->name);
    if (states_sramecc)
        (void)fprintf(text, ":sramecc%c", device->sramecc == GFXD_FEATURE_ON ? '+' : '-');
    if (states_xnack)
        (void)fprintf(text, ":xnack%c", device->xnack == GFXD_FEATURE_ON ? '+' : '-');
    (void)fputs(" would mend it", text);
    if (states_xnack || states_sramecc)
        (void)fputs(", unless the device has other settings, which --device can state", text);
}

static void print_cause(FILE *text, const gfxd_target *device, cli_unit *const *units, size_t count) {
    const gfxd_candidate_image *chosen =
        gfxd_device_choose(device, units[0]->candidates, units[0]->candidate_count).chosen;
    (void)fprintf(text, "it will not load on %s: ", device->id);
    if (chosen && chosen->is_for_other_system) {
        (void)fprintf(text, "its %s code is for a graphics driver, and HIP loads only code for amdhsa",
                      chosen->listed.id);
    } else if (chosen && strcmp(chosen->listed.id, chosen->own.id) == 0) {
        (void)fprintf(text, "its %s code has generic version 0, and 1 is needed", chosen->listed.id);
    } else if (chosen) {
        (void)fprintf(text, "the image that is listed for %s is %s%s", chosen->listed.id,
                      chosen->own.id[0] ? "code for " : "no code that we know", chosen->own.id);
    } else {
        if (count > 1)
            (void)fprintf(text, "its %zu bundles have only ", count);
        else
            (void)fputs("it has only ", text);
        print_present(text, units, count);
    }
}

static void gather_missing(cli_finding_place *place, cli_unit *const *units, size_t count, gfxd_arena *arena,
                           gfxd_error *err) {
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += units[i]->kernel_count;
    gfxd_text *names = gfxd_arena_alloc(arena, total, sizeof *names, err);
    place->missing = names;
    for (size_t i = 0; names && i < count; i++)
        for (size_t j = 0; j < units[i]->kernel_count; j++)
            names[place->missing_count++] = units[i]->kernels[j];
}

/* For one unit, or for all of a library's together. */
static void report_failure(cli_findings *findings, const gfxd_target *device, cli_unit *const *units,
                           size_t count) {
    const cli_library *library = units[0]->library;
    const bool is_one = count == 1;
    cli_finding_place place = {library->file,
                               is_one && units[0]->member[0] ? units[0]->member : library->member, device->id,
                               is_one ? units[0]->bundle : GFXD_UNKNOWN, GFXD_UNKNOWN};
    gfxd_error err = {0};
    gfxd_arena arena = {0};
    gather_missing(&place, units, count, &arena, &err);
    char *message = NULL;
    size_t size = 0;
    FILE *text = open_memstream(&message, &size);
    if (text) {
        print_cause(text, device, units, count);
        print_remedy(text, device, units[0]);
        print_missing(text, &place);
    }
    const gfxd_finding finding = {
        units[0]->bundle == GFXD_UNKNOWN ? GFXD_RULE_DEVICE_OBJECT : GFXD_RULE_DEVICE_BUNDLE,
        place.missing_count == 1 ? place.missing[0] : gfxd_text_of(""), GFXD_NO_OFFSET,
        text && cli_close_memory_stream(text, &message) ? message : NULL};
    if (finding.message && !gfxd_failed(&err))
        cli_findings_write(findings, cli_run_out(findings->table.run), &place, &finding);
    else
        cli_run_fail(findings->table.run, "out of memory");
    free(message);
    gfxd_arena_free(&arena);
}

static gfxd_load_kind load_of(const gfxd_target *device, const cli_unit *u) {
    return gfxd_device_choose(device, u->candidates, u->candidate_count).kind;
}

static void remark(cli_findings *findings, const cli_library *library, const gfxd_target *device,
                   gfxd_rule_id rule, const char *message) {
    cli_findings_write(
        findings, cli_run_out(findings->table.run),
        &(cli_finding_place){library->file, library->member, device->id, GFXD_UNKNOWN, GFXD_UNKNOWN},
        &(gfxd_finding){rule, GFXD_TEXT(""), GFXD_NO_OFFSET, message});
}

static void judge(cli_findings *findings, cli_library *library, const gfxd_target *device, size_t index) {
    gfxd_load_kind worst = GFXD_LOADS_EXACT;
    size_t failed = 0;
    bool is_unlinked = false;
    for (size_t i = 0; i < library->unit_count; i++) {
        const cli_unit *u = library->units[i];
        const gfxd_load load = gfxd_device_choose(device, u->candidates, u->candidate_count);
        const gfxd_load_kind kind = load.kind;
        is_unlinked |= kind != GFXD_LOADS_NOT && load.chosen->is_unlinked;
        if (kind > worst)
            worst = kind;
        failed += kind == GFXD_LOADS_NOT;
    }
    library->verdicts[index].worst = worst;
    library->verdicts[index].failed = failed;
    library->verdicts[index].is_unlinked = is_unlinked;
    if (failed && failed == library->unit_count)
        report_failure(findings, device, library->units, failed);
    for (size_t i = 0; failed && failed < library->unit_count && i < library->unit_count; i++)
        if (load_of(device, library->units[i]) == GFXD_LOADS_NOT)
            report_failure(findings, device, &library->units[i], 1);
    if (worst == GFXD_LOADS_SPIRV)
        remark(findings, library, device, GFXD_RULE_DEVICE_SPIRV,
               "the runtime will compile SPIR-V for this device, if it is one that can");
    if (!failed && is_unlinked)
        remark(findings, library, device, GFXD_RULE_DEVICE_UNLINKED,
               "it has code for this device, which will load only once it is linked");
}

void cli_devices_judge(cli_devices *devices, cli_findings *findings) {
    for (size_t i = 0; i < devices->library_count; i++) {
        cli_library *library = devices->libraries[i];
        gfxd_error err = {0};
        library->verdicts =
            gfxd_arena_alloc(&devices->arena, devices->device_count, sizeof *library->verdicts, &err);
        if (!library->verdicts) {
            cli_run_fail(findings->table.run, "%s", err.what);
            devices->library_count = i;
            return;
        }
        library->is_damaged = cli_devices_saw_damage(devices, library);
        for (size_t j = 0; j < devices->device_count; j++)
            judge(findings, library, &devices->devices[j], j);
    }
}
