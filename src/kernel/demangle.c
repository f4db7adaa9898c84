#include "kernel/demangle.h"

#include "base/text.h"
#include "kernel/return_types.h"

#define HAVE_DECL_BASENAME 1 /* or libiberty's header declares its own */
#include <libiberty/demangle.h>
#include <setjmp.h>
#include <stdlib.h>

/* libiberty keeps its tables on the stack and by itself refuses names past 1 KiB, which real kernels have.
 * These and GFXD_MAX_MANGLED replace that limit, and keep its tables within about 2 MiB. */
enum { SHORT_NAME = 1024, MOST_SAVED_TEMPLATES = 1 << 15 };
/* Each back reference can double the size of a name's tree. */
enum { HARMLESS_REFERENCES = 22 };
enum { OPTIONS = DMGL_PARAMS | DMGL_ANSI | DMGL_NO_RECURSE_LIMIT };

typedef struct {
    char *buffer;
    size_t size;
    int options;
    bool is_whole; /* with the return types of the functions that local names are in */
    void *tree;    /* if libiberty has allocated one */
    jmp_buf too_long;
} collector;

/* Printing to a callback allocates nothing, so it is safe to jump out of. */
static void collect(const char *piece, size_t size, void *context) {
    collector *c = context;
    if (size >= GFXD_DEMANGLED_MAX - c->size)
        longjmp(c->too_long, 1);
    memcpy(c->buffer + c->size, piece, size);
    c->size += size;
}

/* Replaces each `from` by `to`, which has two characters too, and returns whether there was one. */
static bool swap_pairs(char *name, const char *from, const char *to) {
    char *first = strstr(name, from);
    for (char *at = first; at; at = strstr(at, from))
        memcpy(at, to, 2);
    return first != NULL;
}

/* The arguments after each `marker` and the type that follows it, at the start of a list. */
static struct demangle_component *past_declarations(struct demangle_component *list,
                                                    const struct demangle_component *marker) {
    while (list && list->type == DEMANGLE_COMPONENT_TEMPLATE_ARGLIST) {
        const struct demangle_component *first = list->u.s_binary.left, *second = list->u.s_binary.right;
        if (!first || !second || first->type != marker->type ||
            first->u.s_builtin.type != marker->u.s_builtin.type)
            break;
        list = second->u.s_binary.right;
    }
    return list;
}

static bool print_tree(collector *c, struct demangle_component *root) {
    c->size = 0;
    if (root && c->is_whole)
        gfxd_restore_return_types(c->tree, root);
    return root && cplus_demangle_print_callback(c->options, root, collect, c);
}

static bool print_as_it_is(collector *c, const char *name) {
    if (!c->is_whole || !strchr(name + strlen("_Z"), 'Z'))
        return cplus_demangle_v3_callback(name, c->options, collect, c);
    const bool is_printed = print_tree(c, cplus_demangle_v3_components(name, c->options, &c->tree));
    free(c->tree);
    c->tree = NULL;
    return is_printed;
}

/* From version 18 on, clang writes "Tn TYPE" before a template argument whose type is dependent, as that of
 * an enable_if is. libiberty does not know the form, and back references may point into TYPE. So "Tn" is
 * parsed as a type that no GPU has, and that and TYPE are then taken out of the tree. */
static bool print_without_declarations(collector *c, const char *name) {
    char copy[GFXD_MAX_MANGLED + 1];
    const size_t size = strlen(name) + 1;
    struct demangle_component marker;
    if (!swap_pairs(memcpy(copy, name, size), "Tn", "Dd") ||
        !cplus_demangle_fill_builtin_type(&marker, "decimal64"))
        return false;
    struct demangle_component *root = cplus_demangle_v3_components(copy, c->options, &c->tree);
    if (!root)
        return false;
    memcpy(copy, name, size); /* identifiers point into it, and may have held those letters */
    /* The nodes are one array, in which the root comes after all that it leads to. */
    for (struct demangle_component *node = c->tree; node <= root; node++)
        if (node->type == DEMANGLE_COMPONENT_TEMPLATE || node->type == DEMANGLE_COMPONENT_TEMPLATE_ARGLIST)
            node->u.s_binary.right = past_declarations(node->u.s_binary.right, &marker);
    return print_tree(c, root);
}

typedef enum { DEMANGLED, NOT_UNDERSTOOD, TOO_LONG } outcome;

static outcome print(collector *c, const char *name) {
    if (setjmp(c->too_long))
        return TOO_LONG;
    if (print_as_it_is(c, name) || print_without_declarations(c, name))
        return DEMANGLED;
    return NOT_UNDERSTOOD;
}

static outcome demangle_into(collector *c, const char *name) {
    c->size = 0;
    c->tree = NULL;
    const outcome result = print(c, name);
    free(c->tree);
    return result;
}

static size_t count_of(gfxd_text text, char c) {
    unsigned count = 0;
    for (size_t i = 0; i < text.size; i++)
        count += text.data[i] == c;
    return count;
}

static bool fits_the_stack(gfxd_text name) {
    return name.size <= SHORT_NAME ||
           (name.size <= GFXD_MAX_MANGLED &&
            count_of(name, 'I') * (count_of(name, 'R') + count_of(name, 'O')) <= MOST_SAVED_TEMPLATES);
}

/* To expand a parameter pack, libiberty searches a tree without printing, so the limit on output would not
 * stop it. A trial with the pack operators swapped for ordinary ones prints that tree instead. */
static bool hides_a_huge_tree(collector *c, gfxd_text name) {
    static const char swaps[][2][3] = {{"Dp", "rK"}, {"sp", "ng"}, {"sZ", "ng"}};
    if (count_of(name, 'S') <= HARMLESS_REFERENCES)
        return false;
    char trial[GFXD_MAX_MANGLED + 1];
    memcpy(trial, name.data, name.size + 1);
    bool swapped = false;
    for (size_t i = 0; i < GFXD_COUNT(swaps); i++)
        swapped |= swap_pairs(trial, swaps[i][0], swaps[i][1]);
    return swapped && demangle_into(c, trial) == TOO_LONG;
}

static gfxd_text demangle(gfxd_text name, int options, bool is_whole, char *buffer) {
    collector c;
    c.options = options;
    c.is_whole = is_whole;
    c.buffer = buffer;
    if (!gfxd_text_starts(name, "_Z") || !fits_the_stack(name) || hides_a_huge_tree(&c, name) ||
        demangle_into(&c, name.data) != DEMANGLED)
        return name;
    buffer[c.size] = '\0';
    return (gfxd_text){buffer, c.size};
}

gfxd_text gfxd_demangle(gfxd_text name, char buffer[GFXD_DEMANGLED_MAX]) {
    return demangle(name, OPTIONS, false, buffer);
}

gfxd_text gfxd_demangle_whole(gfxd_text name, char buffer[GFXD_DEMANGLED_MAX]) {
    return demangle(name, OPTIONS, true, buffer);
}

gfxd_text gfxd_demangle_without_parameters(gfxd_text name, char buffer[GFXD_DEMANGLED_MAX]) {
    return demangle(name, OPTIONS & ~DMGL_PARAMS, false, buffer);
}
