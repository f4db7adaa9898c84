#include "cli/uri.h"

#include "base/number.h"
#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#define SCHEME "file://"

bool cli_is_uri(const char *text) {
    return gfxd_text_starts(gfxd_text_of(text), SCHEME) || gfxd_text_starts(gfxd_text_of(text), "memory://");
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

bool cli_uri_parse(const char *text, cli_uri *uri, gfxd_arena *arena, gfxd_error *err) {
    if (!gfxd_text_starts(gfxd_text_of(text), SCHEME))
        return gfxd_fail(err, GFXD_NO_OFFSET, "only file:// URIs can be read; save that memory to a file");
    char *path = gfxd_arena_alloc(arena, strlen(text), 1, err);
    if (!path)
        return false;
    *uri = (cli_uri){path, 0, UINT64_MAX};
    const char *at = text + strlen(SCHEME);
    for (; *at && *at != '#' && *at != '?'; at++) {
        const bool escaped = *at == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2]);
        *path++ = (char)(escaped ? strtol((char[]){at[1], at[2], '\0'}, NULL, 16) : *at);
        at += escaped ? 2 : 0;
    }
    *path = '\0';
    while (*at) {
        at++;
        if (*at == 'o' ? !parse_parameter(&at, "offset=", &uri->offset)
                       : !parse_parameter(&at, "size=", &uri->size))
            return gfxd_fail(err, GFXD_NO_OFFSET, "a URI has the form " SCHEME "PATH#offset=N&size=N");
    }
    return true;
}

void cli_uri_format(const cli_uri *uri, char text[CLI_URI_MAX]) {
    char *at = stpcpy(text, SCHEME);
    for (const char *c = uri->path; *c; c++) {
        if (isalnum((unsigned char)*c) || strchr("/_.~-", *c))
            *at++ = *c;
        else
            at += snprintf(at, sizeof "%FF", "%%%02X", (unsigned char)*c);
    }
    at = gfxd_put_decimal(stpcpy(at, "#offset="), uri->offset);
    *gfxd_put_decimal(stpcpy(at, "&size="), uri->size) = '\0';
}
