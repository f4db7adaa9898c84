#include "run/selection.h"

#include "base/text.h"
#include "kernel/demangle.h"
#include "kernel/kernel.h"
#include "kernel/metadata.h"

#include <fnmatch.h>

static void note_present(gfxd_selection *s, const gfxd_target *target) {
    size_t at = 0;
    while (at < s->present_count && gfxd_target_compare(&s->present[at], target) < 0)
        at++;
    if (at < s->present_count && gfxd_target_compare(&s->present[at], target) == 0)
        return;
    if (s->present_count == GFXD_TARGETS_NAMED) {
        s->more_present = true;
        return;
    }
    memmove(&s->present[at + 1], &s->present[at], (s->present_count++ - at) * sizeof *target);
    s->present[at] = *target;
}

bool gfxd_selects_target(gfxd_selection *selection, const gfxd_target *target) {
    const gfxd_strings patterns = selection->scope->targets;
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
    size_t return_type; /* its size, at the start of `demangled` */
    char buffer[GFXD_DEMANGLED_MAX];
} lazy_name;

static void set_name(lazy_name *name, gfxd_text mangled) {
    name->mangled = mangled;
    name->demangled = (gfxd_text){0};
}

gfxd_text gfxd_without_spaces(gfxd_text text, char *buffer) {
    size_t size = 0;
    for (size_t i = 0; i < text.size; i++)
        if (text.data[i] != ' ')
            buffer[size++] = text.data[i];
    buffer[size] = '\0';
    return (gfxd_text){buffer, size};
}

/* Without spaces; empty if the name is not mangled. */
static gfxd_text demangled(lazy_name *name) {
    if (!name->demangled.data) {
        const gfxd_text text = gfxd_demangle(name->mangled, name->buffer);
        name->return_type = gfxd_text_starts(text, "void ") ? strlen("void") : 0;
        name->demangled =
            gfxd_without_spaces(text.data == name->buffer ? text : gfxd_text_of(""), name->buffer);
    }
    return name->demangled;
}

static bool matches_loosely(gfxd_text pattern, bool is_glob, gfxd_text name) {
    return name.size &&
           (strstr(name.data, pattern.data) || (is_glob && fnmatch(pattern.data, name.data, 0) == 0));
}

/* So that "scale*" and "scale<*>" find "void scale<float>(float*)". Call demangled() first. */
static bool glob_matches_bare_name(const char *glob, lazy_name *name) {
    size_t end = name->demangled.size;
    if (!gfxd_text_ends(name->demangled, ")"))
        return false;
    for (int depth = 0; end > name->return_type && (depth || end == name->demangled.size); end--)
        depth += (name->buffer[end - 1] == ')') - (name->buffer[end - 1] == '(');
    const char *bare = name->buffer + name->return_type;
    const char bracket = name->buffer[end];
    name->buffer[end] = '\0';
    const bool matched = fnmatch(glob, bare, 0) == 0;
    name->buffer[end] = bracket;
    return matched || (name->return_type && fnmatch(glob, bare, 0) == 0);
}

static bool matches(const gfxd_kernel_pattern *pattern, lazy_name *name) {
    if (pattern->mode == GFXD_EXACT_MANGLED)
        return gfxd_text_equal(pattern->text, name->mangled);
    if (pattern->mode == GFXD_EXACT_DEMANGLED)
        return gfxd_text_equal(pattern->compact, demangled(name));
    return matches_loosely(pattern->text, pattern->is_glob, name->mangled) ||
           matches_loosely(pattern->compact, pattern->is_glob, demangled(name)) ||
           (pattern->is_glob && glob_matches_bare_name(pattern->compact.data, name));
}

bool gfxd_selects_kernel(gfxd_selection *selection, gfxd_text name) {
    const size_t count = selection->scope->kernels.count;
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

/* Whether `test` is true of a name in the image that -k could select. */
static bool any_name(const gfxd_selection *s, const gfxd_image *image, gfxd_name_test *test, void *context,
                     gfxd_error *err) {
    if (image->kind != GFXD_IMAGE_CODE_OBJECT)
        return false;
    gfxd_elf elf;
    gfxd_image_open_elf(image, &elf, err);
    const gfxd_symbols symbols = gfxd_elf_symbols(&elf, err);
    bool found = false, has_descriptors = false;
    for (size_t i = 0; i < symbols.count && !found; i++) {
        const gfxd_symbol *symbol = &symbols.items[i];
        const gfxd_text owner = gfxd_descriptor_owner(symbol);
        has_descriptors |= owner.size != 0;
        if (owner.size)
            found = test(context, gfxd_text_copy(owner, &elf.arena, err));
        else if (s->scope->kernels_are_functions && symbol->type == GFXD_STT_FUNC && symbol->section)
            found = test(context, symbol->name);
    }
    const gfxd_kernel_list others =
        found || has_descriptors ? (gfxd_kernel_list){0} : gfxd_kernels_load(&elf, GFXD_FROM_ALL, err);
    for (size_t i = 0; i < others.count && !found; i++)
        found = test(context, others.items[i].name);
    gfxd_elf_close(&elf);
    return found;
}

typedef struct {
    gfxd_selection *selection;
    size_t loose; /* patterns not yet found to be exact */
    size_t target_width;
    bool selected;
    bool lacks_memory; /* so that a name may have been missed */
} survey;

/* It goes on after a match, so that every pattern has the chance to be seen matching. */
static bool note_selected(void *context, gfxd_text name) {
    survey *s = context;
    s->selected |= gfxd_selects_kernel(s->selection, name);
    return false;
}

bool gfxd_selects_image(gfxd_selection *selection, const gfxd_image *image, gfxd_error *err) {
    survey s = {selection, .selected = !selection->scope->kernels.count};
    if (!s.selected)
        any_name(selection, image, note_selected, &s, err);
    return s.selected;
}

/* Returns whether every pattern is now known to be exact. */
static bool try_exact(void *context, gfxd_text name) {
    survey *s = context;
    lazy_name lazy;
    set_name(&lazy, name);
    for (size_t i = 0; i < s->selection->scope->kernels.count; i++) {
        gfxd_kernel_pattern *pattern = &s->selection->kernels[i];
        if (pattern->mode != GFXD_LOOSE)
            continue;
        if (gfxd_text_equal(pattern->text, name))
            pattern->mode = GFXD_EXACT_MANGLED;
        /* A demangled function has its parameters in brackets. */
        else if (strchr(pattern->text.data, '(') && gfxd_text_equal(pattern->compact, demangled(&lazy)))
            pattern->mode = GFXD_EXACT_DEMANGLED;
        else if (pattern->is_glob && !pattern->glob_has_match)
            pattern->glob_has_match = matches(pattern, &lazy);
        s->loose -= pattern->mode != GFXD_LOOSE;
    }
    return !s->loose;
}

static bool survey_names(void *context, gfxd_image *image) {
    survey *s = context;
    gfxd_error err = {0};
    const bool are_exact = any_name(s->selection, image, try_exact, s, &err);
    s->lacks_memory |= gfxd_lacks_memory(&err);
    return !are_exact;
}

static bool wants_names(void *context, const gfxd_target *target) {
    return gfxd_selects_target(((const survey *)context)->selection, target);
}

static bool note_target_width(void *context, const gfxd_target *target) {
    survey *s = context;
    const size_t width = strlen(gfxd_target_name(target));
    if (width > s->target_width && gfxd_selects_target(s->selection, target))
        s->target_width = width;
    return false;
}

static void note_problem(void *context, const gfxd_problem *problem) {
    ((survey *)context)->lacks_memory |= gfxd_lacks_memory(problem->err);
}

/* Damage is left for the walk that follows to report. */
static void survey_file(survey *s, gfxd_file *file, const gfxd_walk_options *walk,
                        bool (*wants)(void *, const gfxd_target *)) {
    gfxd_file_walk(file, *walk, &(gfxd_visitor){wants, survey_names, note_problem, s});
}

size_t gfxd_selection_target_width(gfxd_selection *selection, gfxd_files *files) {
    enum { FILES_SURVEYED = 16 };
    survey s = {selection, .target_width = files->count > FILES_SURVEYED ? strlen("gfx90a:xnack-") : 0};
    for (size_t i = 0; i < files->count && i < FILES_SURVEYED; i++)
        survey_file(&s, &files->items[i],
                    &(gfxd_walk_options){selection->scope->walk.limits, GFXD_READ_TABLES}, note_target_width);
    return s.target_width;
}

/* So that "init*philox" finds "void rocrand::init_kernel<philox>(int)". */
static gfxd_text between_stars(gfxd_text glob, gfxd_arena *arena, gfxd_error *err) {
    char *text = gfxd_arena_alloc(arena, glob.size + sizeof "**", 1, err);
    if (!text)
        return glob;
    memcpy(mempcpy(stpcpy(text, "*"), glob.data, glob.size), "*", sizeof "*");
    return gfxd_text_of(text);
}

bool gfxd_selection_prepare(gfxd_selection *selection, const gfxd_scope *scope, const gfxd_walk_options *walk,
                            gfxd_files *files, gfxd_error *err) {
    selection->scope = scope;
    selection->kernels =
        gfxd_arena_alloc(&files->arena, scope->kernels.count, sizeof(gfxd_kernel_pattern), err);
    selection->target_matched = gfxd_arena_alloc(&files->arena, scope->targets.count, sizeof(bool), err);
    if (!selection->kernels || !selection->target_matched)
        return false;
    memset(selection->target_matched, 0, scope->targets.count * sizeof(bool));
    for (size_t i = 0; i < scope->kernels.count; i++) {
        gfxd_text text = gfxd_text_of(scope->kernels.items[i]);
        /* ROCm's profiler and debugger call a kernel by its descriptor's name. */
        if (text.size > strlen(GFXD_DESCRIPTOR_SUFFIX) && gfxd_text_ends(text, GFXD_DESCRIPTOR_SUFFIX))
            text = gfxd_text_copy((gfxd_text){text.data, text.size - strlen(GFXD_DESCRIPTOR_SUFFIX)},
                                  &files->arena, err);
        char *room = gfxd_arena_alloc(&files->arena, text.size + 1, 1, err);
        if (!room || gfxd_failed(err))
            return false;
        selection->kernels[i] =
            (gfxd_kernel_pattern){text, gfxd_without_spaces(text, room), strpbrk(text.data, "*?[") != NULL};
    }
    survey s = {selection, scope->kernels.count};
    for (size_t i = 0; i < files->count && s.loose; i++)
        survey_file(&s, &files->items[i], walk, wants_names);
    if (s.lacks_memory)
        return gfxd_fail_no_memory(err);
    for (gfxd_kernel_pattern *p = selection->kernels; p < selection->kernels + scope->kernels.count; p++) {
        if (p->mode == GFXD_LOOSE && p->is_glob && !p->glob_has_match) {
            p->text = between_stars(p->text, &files->arena, err);
            p->compact = between_stars(p->compact, &files->arena, err);
        }
    }
    return !gfxd_failed(err);
}

static bool report_targets(const gfxd_selection *s, gfxd_client *client) {
    char present[GFXD_TARGETS_NAMED * (GFXD_TARGET_ID_SIZE + 2)] = "";
    char *at = present;
    for (size_t i = 0; i < s->present_count; i++)
        at = stpcpy(stpcpy(at, i ? ", " : ""), gfxd_target_name(&s->present[i]));
    bool any = s->scope->targets.count == 0;
    for (size_t i = 0; i < s->scope->targets.count; i++) {
        any |= s->target_matched[i];
        if (!s->target_matched[i])
            gfxd_say(client, "no target matches '%s'; the input has %s%s", s->scope->targets.items[i],
                     present, s->more_present ? " and more" : "");
    }
    return any;
}

bool gfxd_selection_report(const gfxd_selection *selection, gfxd_client *client) {
    if (!report_targets(selection, client))
        return false;
    bool any = selection->scope->kernels.count == 0;
    for (size_t i = 0; i < selection->scope->kernels.count; i++) {
        if (atomic_load(&selection->kernels[i].matched))
            any = true;
        else
            gfxd_say(client, "no kernel matches '%s'; 'gfxdump kernels' lists them",
                     selection->scope->kernels.items[i]);
    }
    return any;
}
