#include "kernel/demangle.h"

#include "base/text.h"

#define HAVE_DECL_BASENAME 1 /* or libiberty's header declares its own */
#include <libiberty/demangle.h>
#include <setjmp.h>

/* libiberty keeps its tables on the stack and by itself refuses names past 1 KiB, which real kernels have.
 * These limits replace that one, and keep its tables within about 2 MiB. */
enum { SHORT_NAME = 1024, LONGEST_NAME = 8192, MOST_SAVED_TEMPLATES = 1 << 15 };
/* Each back reference can double the size of a name's tree. */
enum { HARMLESS_REFERENCES = 22 };

typedef struct {
    char *buffer;
    size_t size;
    jmp_buf too_long;
} collector;

/* The callback interface allocates nothing, so it is safe to jump out of. */
static void collect(const char *piece, size_t size, void *context) {
    collector *c = context;
    if (size >= GFXD_DEMANGLED_MAX - c->size)
        longjmp(c->too_long, 1);
    memcpy(c->buffer + c->size, piece, size);
    c->size += size;
}

typedef enum { DEMANGLED, NOT_UNDERSTOOD, TOO_LONG } outcome;

static outcome demangle_into(collector *c, const char *name) {
    c->size = 0;
    if (setjmp(c->too_long))
        return TOO_LONG;
    const int options = DMGL_PARAMS | DMGL_ANSI | DMGL_NO_RECURSE_LIMIT;
    return cplus_demangle_v3_callback(name, options, collect, c) ? DEMANGLED : NOT_UNDERSTOOD;
}

static size_t count_of(gfxd_text text, char c) {
    unsigned count = 0;
    for (size_t i = 0; i < text.size; i++)
        count += text.data[i] == c;
    return count;
}

static bool fits_the_stack(gfxd_text name) {
    return name.size <= SHORT_NAME ||
           (name.size <= LONGEST_NAME &&
            count_of(name, 'I') * (count_of(name, 'R') + count_of(name, 'O')) <= MOST_SAVED_TEMPLATES);
}

/* To expand a parameter pack, libiberty searches a tree without printing, so the limit on output would not
 * stop it. A trial with the pack operators swapped for ordinary ones prints that tree instead. */
static bool hides_a_huge_tree(collector *c, gfxd_text name) {
    static const char swaps[][2][3] = {{"Dp", "rK"}, {"sp", "ng"}, {"sZ", "ng"}};
    if (count_of(name, 'S') <= HARMLESS_REFERENCES)
        return false;
    char trial[LONGEST_NAME + 1];
    memcpy(trial, name.data, name.size + 1);
    bool swapped = false;
    for (size_t i = 0; i < GFXD_COUNT(swaps); i++)
        for (char *at = strstr(trial, swaps[i][0]); at; at = strstr(at, swaps[i][0])) {
            memcpy(at, swaps[i][1], 2);
            swapped = true;
        }
    return swapped && demangle_into(c, trial) == TOO_LONG;
}

gfxd_text gfxd_demangle(gfxd_text name, char buffer[GFXD_DEMANGLED_MAX]) {
    collector c;
    c.buffer = buffer;
    if (!gfxd_text_starts(name, "_Z") || !fits_the_stack(name) || hides_a_huge_tree(&c, name) ||
        demangle_into(&c, name.data) != DEMANGLED)
        return name;
    buffer[c.size] = '\0';
    return (gfxd_text){buffer, c.size};
}
