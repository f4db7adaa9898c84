/* From libiberty's spelling of a C++ name to LLVM's. */
#include "base/number.h"
#include "base/text.h"
#include "kernel/demangle.h"

#include <stdlib.h>

static const struct {
    gfxd_text ours, theirs;
} phrases[] = {
    {GFXD_TEXT("decltype(nullptr)"), GFXD_TEXT("std::nullptr_t")},
    {GFXD_TEXT("decltype ("), GFXD_TEXT("decltype(")},
    {GFXD_TEXT("operator<< <"), GFXD_TEXT("operator<<<")},
    {GFXD_TEXT("operator< <"), GFXD_TEXT("operator<<")},
    {GFXD_TEXT("reference temporary #0 for"), GFXD_TEXT("reference temporary for")},
    {GFXD_TEXT("TLS init function for"), GFXD_TEXT("thread-local initialization routine for")},
    {GFXD_TEXT("TLS wrapper function for"), GFXD_TEXT("thread-local wrapper routine for")},
};

/* The most that one step below writes beyond what it reads. */
enum { STEP_ROOM = 64 };

typedef struct {
    const char *from;
    char *to, *end;
} respelling;

static bool skip(respelling *r, const char *text) {
    const size_t size = strlen(text);
    const bool is_there = strncmp(r->from, text, size) == 0;
    r->from += is_there ? size : 0;
    return is_there;
}

static const char *closing_brace(const char *at) {
    for (unsigned depth = 1; *at && (depth += (unsigned)((*at == '{') - (*at == '}'))); at++)
        ;
    return at;
}

/* "{lambda(int)#2}" is "'lambda0'(int)": the first has no number. Its end is dropped when that comes. */
static void put_unnamed(respelling *r, const char *word) {
    const char *number = closing_brace(r->from);
    while (number > r->from && number[-1] != '#')
        number--;
    const uint64_t count = strtoull(number, NULL, 10);
    r->to = stpcpy(r->to, word);
    r->to = count > 1 ? gfxd_put_decimal(r->to, count - 2) : r->to;
    *r->to++ = '\'';
}

static bool skip_number(respelling *r, const char *before, const char *after) {
    respelling ahead = *r;
    const size_t digits = skip(&ahead, before) ? strspn(ahead.from, "0123456789") : 0;
    ahead.from += digits;
    const bool is_there = digits && skip(&ahead, after);
    *r = is_there ? ahead : *r;
    return is_there;
}

static bool put_phrase(respelling *r) {
    for (size_t i = 0; i < GFXD_COUNT(phrases); i++) {
        if (*r->from == phrases[i].ours.data[0] && skip(r, phrases[i].ours.data)) {
            r->to = mempcpy(r->to, phrases[i].theirs.data, phrases[i].theirs.size);
            return true;
        }
    }
    return false;
}

static void step(respelling *r) {
    const char *start = r->from;
    if (skip(r, "{lambda")) {
        put_unnamed(r, "'lambda");
    } else if (skip(r, "{unnamed type")) {
        put_unnamed(r, "'unnamed");
    } else if (skip_number(r, "auto:", "")) {
        r->to = stpcpy(r->to, "auto");
    } else if (skip_number(r, "__vector(", ")")) {
        const char *digits = start + strlen("__vector(");
        const size_t size = (size_t)(r->from - 1 - digits);
        r->to = stpcpy(mempcpy(stpcpy(r->to, "vector["), digits, size < GFXD_NUMBER_MAX ? size : 0), "]");
    } else if (!skip_number(r, "#", "}") && !put_phrase(r)) {
        *r->to++ = *r->from++;
        r->from += *start == '>' && start[1] == ' ' && start[2] == '>';
    }
}

gfxd_text gfxd_demangle_as_llvm(gfxd_text name, char buffer[GFXD_DEMANGLED_MAX]) {
    /* LLVM does not know clones for transactional memory. */
    if (!gfxd_text_starts(name, "_Z") || gfxd_text_starts(name, "_ZGT") || name.size > GFXD_DEMANGLED_MAX / 2)
        return name;
    const size_t size = strcspn(name.data, "."), suffix_size = name.size - size;
    char ours[GFXD_DEMANGLED_MAX];
    *(char *)mempcpy(buffer, name.data, size) = '\0';
    if (gfxd_demangle_whole((gfxd_text){buffer, size}, ours).data != ours)
        return name;
    respelling r = {ours, buffer, buffer + GFXD_DEMANGLED_MAX - STEP_ROOM - suffix_size};
    while (*r.from && r.to < r.end) {
        const size_t plain = strcspn(r.from, "{#>adorT_"), room = (size_t)(r.end - r.to);
        r.to = mempcpy(r.to, r.from, plain < room ? plain : room);
        r.from += plain < room ? plain : room;
        if (*r.from)
            step(&r);
    }
    if (*r.from)
        return name;
    if (suffix_size)
        r.to = stpcpy(mempcpy(stpcpy(r.to, " ("), name.data + size, suffix_size), ")");
    *r.to = '\0';
    return (gfxd_text){buffer, (size_t)(r.to - buffer)};
}
