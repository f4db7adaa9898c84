#include "run/uri.h"

#include "base/number.h"
#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#define SCHEME "file://"
#define MEMORY_SCHEME "memory://"

static bool has_scheme(const char *text, const char *scheme) {
    return strncasecmp(text, scheme, strlen(scheme)) == 0;
}

bool gfxd_is_uri(const char *text) {
    return has_scheme(text, SCHEME) || has_scheme(text, MEMORY_SCHEME);
}

/* Numbers are C literals, so a leading 0 means octal. */
static bool parse_parameter(const char **at, const char *key, uint64_t *value) {
    const size_t size = strlen(key);
    if (strncmp(*at, key, size) != 0 || !isdigit((unsigned char)(*at)[size]))
        return false;
    char *end = NULL;
    errno = 0;
    *value = strtoull(*at + size, &end, 0);
    *at = end + strspn(end, " \t\r\n"); /* URIs are often taken from the lines of a log */
    return !errno && (!**at || **at == '&');
}

/* These two return where the parameters start. */
static const char *parse_path(const char *at, char *path) {
    at += gfxd_text_starts(gfxd_text_of(at), "localhost/") ? strlen("localhost") : 0;
    for (; *at && *at != '#' && *at != '?'; at++) {
        const bool escaped = *at == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2]);
        *path++ = (char)(escaped ? strtol((char[]){at[1], at[2], '\0'}, NULL, 16) : *at);
        at += escaped ? 2 : 0;
    }
    *path = '\0';
    return at;
}

static const char *parse_process(const char *at, char *path) {
    const size_t digits = strspn(at, "0123456789");
    memcpy(mempcpy(stpcpy(path, "/proc/"), at, digits), "/mem", sizeof "/mem");
    return digits && strchr("#?", at[digits]) ? at + digits : "";
}

bool gfxd_uri_parse(const char *text, gfxd_uri *uri, gfxd_arena *arena, gfxd_error *err) {
    char *path = gfxd_arena_alloc(arena, strlen(text) + sizeof "/proc//mem", 1, err);
    if (!path)
        return false;
    *uri = (gfxd_uri){path, 0, UINT64_MAX, has_scheme(text, MEMORY_SCHEME)};
    const char *at = uri->is_memory ? parse_process(text + strlen(MEMORY_SCHEME), path)
                                    : parse_path(text + strlen(SCHEME), path);
    while (*at) {
        at++;
        const bool is_sound = *at == 'o'   ? parse_parameter(&at, "offset=", &uri->offset)
                              : *at == 's' ? parse_parameter(&at, "size=", &uri->size)
                                           : parse_parameter(&at, "image=", &uri->image) && uri->image;
        if (!is_sound)
            return gfxd_fail(err, GFXD_NO_OFFSET, "a URI has the form " SCHEME "PATH#offset=N&size=N");
    }
    return !uri->is_memory || (uri->offset && uri->size != UINT64_MAX) ||
           gfxd_fail(err, GFXD_NO_OFFSET,
                     "a URI of memory has the form " MEMORY_SCHEME "PID#offset=ADDRESS&size=N");
}

void gfxd_uri_format(const gfxd_uri *uri, const char *kept, char text[GFXD_URI_MAX]) {
    char *at = stpcpy(text, SCHEME);
    for (const char *c = uri->path; *c; c++) {
        if (isalnum((unsigned char)*c) || strchr("/_.~-", *c) || strchr(kept, *c))
            *at++ = *c;
        else
            at += snprintf(at, sizeof "%FF", "%%%02X", (unsigned char)*c);
    }
    at = gfxd_put_decimal(stpcpy(at, "#offset="), uri->offset);
    at = gfxd_put_decimal(stpcpy(at, "&size="), uri->size);
    if (uri->image)
        at = gfxd_put_decimal(stpcpy(at, "&image="), uri->image);
    *at = '\0';
}
