#include "cli/selection.h"

#include "base/text.h"
#include "cli/console.h"
#include "container/walk.h"
#include "kernel/demangle.h"
#include "kernel/kernel.h"

#include <fnmatch.h>

static void note_present(cli_selection *s, const gfxd_target *target) {
    size_t at = 0;
    while (at < s->present_count && gfxd_target_compare(&s->present[at], target) < 0)
        at++;
    if (at < s->present_count && gfxd_target_compare(&s->present[at], target) == 0)
        return;
    if (s->present_count == CLI_TARGETS_NAMED) {
        s->more_present = true;
        return;
    }
    memmove(&s->present[at + 1], &s->present[at], (s->present_count++ - at) * sizeof *target);
    s->present[at] = *target;
}

bool cli_selects_target(cli_selection *selection, const gfxd_target *target) {
    const cli_strings patterns = selection->options->targets;
    if (!patterns.count)
        return true;
    note_present(selection, target);
    bool selected = false;
    for (size_t i = 0; i < patterns.count; i++)
        if (gfxd_target_matches(target, patterns.items[i]))
            selected = selection->target_matched[i] = true;
    return selected;
}

/* Demangling is the costly part, so it is done once and only if a pattern needs it. */
typedef struct {
    gfxd_text mangled, demangled;
    char buffer[GFXD_DEMANGLED_MAX];
} lazy_name;

static void set_name(lazy_name *name, gfxd_text mangled) {
    name->mangled = mangled;
    name->demangled = (gfxd_text){0};
}

static gfxd_text demangled(lazy_name *name) {
    if (!name->demangled.data)
        name->demangled = gfxd_demangle(name->mangled, name->buffer);
    return name->demangled;
}

static bool matches_loosely(const cli_kernel_pattern *pattern, gfxd_text name) {
    return strstr(name.data, pattern->text.data) ||
           (pattern->is_glob && fnmatch(pattern->text.data, name.data, 0) == 0);
}

static bool matches(const cli_kernel_pattern *pattern, lazy_name *name) {
    if (pattern->mode == CLI_LOOSE)
        return matches_loosely(pattern, name->mangled) || matches_loosely(pattern, demangled(name));
    return gfxd_text_equal(pattern->text,
                           pattern->mode == CLI_EXACT_MANGLED ? name->mangled : demangled(name));
}

bool cli_selects_kernel(cli_selection *selection, gfxd_text name) {
    const size_t count = selection->options->kernels.count;
    bool selected = count == 0;
    lazy_name lazy;
    set_name(&lazy, name);
    for (size_t i = 0; i < count; i++)
        if (matches(&selection->kernels[i], &lazy)) {
            atomic_store_explicit(&selection->kernels[i].matched, true, memory_order_relaxed);
            selected = true;
        }
    return selected;
}

typedef struct {
    cli_selection *selection;
    size_t loose; /* patterns not yet found to be exact */
} survey;

static void try_exact(survey *s, gfxd_text name) {
    lazy_name lazy;
    set_name(&lazy, name);
    for (size_t i = 0; i < s->selection->options->kernels.count; i++) {
        cli_kernel_pattern *pattern = &s->selection->kernels[i];
        if (pattern->mode != CLI_LOOSE)
            continue;
        if (gfxd_text_equal(pattern->text, name))
            pattern->mode = CLI_EXACT_MANGLED;
        /* A demangled function has its parameters in brackets. */
        else if (strchr(pattern->text.data, '(') && gfxd_text_equal(pattern->text, demangled(&lazy)))
            pattern->mode = CLI_EXACT_DEMANGLED;
        s->loose -= pattern->mode != CLI_LOOSE;
    }
}

/* Problems are left for the walk that follows to report. */
static bool survey_image(void *context, gfxd_image *image) {
    survey *s = context;
    if (image->kind != GFXD_IMAGE_CODE_OBJECT)
        return true;
    gfxd_error ignored = {0};
    gfxd_elf elf;
    gfxd_elf_open(&elf, image->range, &ignored);
    const gfxd_symbols symbols = gfxd_elf_symbols(&elf, &ignored);
    for (size_t i = 0; i < symbols.count && s->loose; i++) {
        const gfxd_symbol *symbol = &symbols.items[i];
        const gfxd_text owner = gfxd_descriptor_owner(symbol);
        if (owner.size)
            try_exact(s, gfxd_text_copy(owner, &elf.arena, &ignored));
        else if (s->selection->options->kernels_are_functions && symbol->type == GFXD_STT_FUNC &&
                 symbol->section)
            try_exact(s, symbol->name);
    }
    gfxd_elf_close(&elf);
    return s->loose != 0;
}

static bool survey_wants(void *context, const gfxd_target *target) {
    return cli_selects_target(((const survey *)context)->selection, target);
}

static void survey_problem(void *context, gfxd_problem problem, const char *place, const gfxd_error *err) {
    (void)context, (void)problem, (void)place, (void)err;
}

bool cli_selection_prepare(cli_selection *selection, const cli_options *options, cli_files *files,
                           gfxd_error *err) {
    selection->options = options;
    selection->kernels =
        gfxd_arena_alloc(&files->arena, options->kernels.count, sizeof(cli_kernel_pattern), err);
    selection->target_matched = gfxd_arena_alloc(&files->arena, options->targets.count, sizeof(bool), err);
    if (!selection->kernels || !selection->target_matched)
        return false;
    memset(selection->target_matched, 0, options->targets.count * sizeof(bool));
    for (size_t i = 0; i < options->kernels.count; i++) {
        const char *text = options->kernels.items[i];
        selection->kernels[i] = (cli_kernel_pattern){gfxd_text_of(text), strpbrk(text, "*?[") != NULL};
    }
    survey s = {selection, options->kernels.count};
    for (size_t i = 0; i < files->count && s.loose; i++) {
        gfxd_error ignored = {0};
        const gfxd_range range = cli_file_open(&files->items[i], &ignored);
        if (range.source)
            gfxd_walk(range, "", &(gfxd_visitor){survey_wants, survey_image, survey_problem, &s});
        gfxd_source_release(range.source);
    }
    return true;
}

static bool report_targets(const cli_selection *s) {
    char present[CLI_TARGETS_NAMED * (GFXD_TARGET_ID_SIZE + 2)] = "";
    char *at = present;
    for (size_t i = 0; i < s->present_count; i++)
        at = stpcpy(stpcpy(at, i ? ", " : ""), gfxd_target_name(&s->present[i]));
    bool any = s->options->targets.count == 0;
    for (size_t i = 0; i < s->options->targets.count; i++) {
        any |= s->target_matched[i];
        if (!s->target_matched[i])
            cli_say("no target matches '%s'; the input has %s%s", s->options->targets.items[i], present,
                    s->more_present ? " and more" : "");
    }
    return any;
}

bool cli_selection_report(const cli_selection *selection) {
    if (!report_targets(selection))
        return false;
    bool any = selection->options->kernels.count == 0;
    for (size_t i = 0; i < selection->options->kernels.count; i++) {
        if (atomic_load(&selection->kernels[i].matched))
            any = true;
        else
            cli_say("no kernel matches '%s'; 'gfxdump kernels' lists them", selection->kernels[i].text.data);
    }
    return any;
}
