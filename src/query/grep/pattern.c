#include "query/grep/pattern.h"

#include <stdlib.h>
#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

struct gfxd_pattern {
    pcre2_code *code;
};

/* Copies a bracket expression, in which a backslash stands for itself. Returns what follows it. */
static const char *put_brackets(const char *from, char **to) {
    const char *first = from + 1 + (from[1] == '^');
    *to = mempcpy(*to, from, (size_t)(first - from));
    for (from = first; *from && (*from != ']' || from == first);) {
        const char *class_end = from[0] == '[' && from[1] == ':' ? strstr(from, ":]") : NULL;
        const size_t size = class_end ? (size_t)(class_end + 2 - from) : 1;
        *to = mempcpy(stpcpy(*to, *from == '\\' ? "\\" : ""), from, size);
        from += size;
    }
    return from;
}

/* PCRE2 reads grep -E's expressions alike but for these, and for the brackets. `to` has four times the room.
 */
static void translate(const char *from, char *to) {
    static const char *const spellings[][2] = {
        {"\\<", "\\b(?=\\w)"}, {"\\>", "\\b(?!\\w)"}, {"{,", "{0,"}, {"\n", "|"}};
    while (*from) {
        size_t i = 0;
        while (i < GFXD_COUNT(spellings) && strncmp(from, spellings[i][0], strlen(spellings[i][0])) != 0)
            i++;
        const size_t size =
            i < GFXD_COUNT(spellings) ? strlen(spellings[i][0]) : 1U + (*from == '\\' && from[1]);
        if (*from == '[') {
            from = put_brackets(from, &to);
            continue;
        }
        to = i < GFXD_COUNT(spellings) ? stpcpy(to, spellings[i][1]) : mempcpy(to, from, size);
        from += size;
    }
    *to = '\0';
}

static void fail(gfxd_error *err, const char *what, int code) {
    PCRE2_UCHAR cause[128] = "";
    pcre2_get_error_message(code, cause, sizeof cause);
    gfxd_fail(err, GFXD_NO_OFFSET, "%s: %s", what, (const char *)cause);
}

gfxd_pattern *gfxd_pattern_compile(const char *text, bool ignores_case, gfxd_error *err) {
    char *translated = malloc(4 * strlen(text) + 1);
    gfxd_pattern *pattern = translated ? malloc(sizeof *pattern) : NULL;
    int failure = PCRE2_ERROR_NOMEMORY;
    if (pattern) {
        translate(text, translated);
        pattern->code = pcre2_compile((PCRE2_SPTR)translated, PCRE2_ZERO_TERMINATED,
                                      PCRE2_MULTILINE | (ignores_case ? PCRE2_CASELESS : 0), &failure,
                                      &(PCRE2_SIZE){0}, NULL);
    }
    free(translated);
    if (pattern && pattern->code)
        return pattern;
    fail(err, "the pattern is no extended regular expression", failure);
    free(pattern);
    return NULL;
}

void gfxd_pattern_speed_up(gfxd_pattern *pattern) {
    pcre2_jit_compile(pattern->code, PCRE2_JIT_COMPLETE);
}

void gfxd_pattern_free(gfxd_pattern *pattern) {
    if (pattern)
        pcre2_code_free(pattern->code);
    free(pattern);
}

static int match(const gfxd_pattern *pattern, const char *start, const char *end, pcre2_match_data *found) {
    return pcre2_match(pattern->code, (PCRE2_SPTR)start, (size_t)(end - start), 0, 0, found, NULL);
}

/* A match may run across lines, as one of "[^,]*" does, and may then take long. So once one has, or the
 * search has given up, each line is tried alone. */
void gfxd_pattern_search(const void *pattern, gfxd_text lines, gfxd_match_visitor *visit, void *context,
                         gfxd_error *err) {
    pcre2_match_data *found = pcre2_match_data_create(1, NULL);
    int status = found ? 0 : PCRE2_ERROR_NOMEMORY;
    const char *at = lines.data, *last = lines.data + lines.size - 1;
    for (bool is_by_line = false; found && at <= last;) {
        const char *end = is_by_line ? memchr(at, '\n', (size_t)(last + 1 - at)) : last;
        status = match(pattern, at, end, found);
        const PCRE2_SIZE *span = pcre2_get_ovector_pointer(found);
        if (status < PCRE2_ERROR_NOMATCH && is_by_line)
            break;
        if (status < PCRE2_ERROR_NOMATCH ||
            (status >= 0 && span[1] > span[0] && memchr(at + span[0], '\n', span[1] - span[0]))) {
            is_by_line = true;
            continue;
        }
        if (status >= 0) {
            const char *before = memrchr(at, '\n', span[0]);
            end = memchr(at + span[0], '\n', (size_t)(last + 1 - at) - span[0]);
            visit(context, (size_t)((before ? before + 1 : at) - lines.data));
        }
        at = end + 1;
    }
    if (status < PCRE2_ERROR_NOMATCH)
        fail(err, "the pattern cannot be matched", status);
    pcre2_match_data_free(found);
}
