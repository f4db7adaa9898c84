#include "query/report/destination.h"

#include "base/text.h"
#include "container/format.h"
#include "run/writer.h"

#define DOCTYPE "<!doctype html>"
#define TITLE "<title>gfxdump report</title>"

enum { HEAD_SIZE = 64 << 10 };

typedef enum { NOTHING, PAGE, TEXT, BINARY, UNREADABLE } content;

static bool is_text(gfxd_text text) {
    for (size_t i = 0; i < text.size; i++)
        if ((unsigned char)text.data[i] < ' ' && (text.data[i] < '\t' || text.data[i] > '\r'))
            return false;
    return true;
}

/* A thin archive is all text. */
static content classify(gfxd_text head) {
    if (!is_text(head) || gfxd_text_starts(head, GFXD_THIN_MAGIC) || gfxd_text_starts(head, GFXD_AR_MAGIC))
        return BINARY;
    return gfxd_text_starts(head, DOCTYPE) && memmem(head.data, head.size, TITLE, strlen(TITLE)) ? PAGE
                                                                                                 : TEXT;
}

static content content_at(const char *path, gfxd_error *err) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || !status.st_size)
        return NOTHING;
    gfxd_source *source = gfxd_source_open_regular(path, err);
    if (!source)
        return UNREADABLE;
    char buffer[HEAD_SIZE];
    gfxd_reader head = gfxd_range_head(gfxd_source_range(source), buffer, sizeof buffer, err);
    const content found = gfxd_failed(err) ? UNREADABLE : classify(gfxd_read_text(&head, head.size));
    gfxd_source_release(source);
    return found;
}

bool gfxd_report_is_own_output(const char *path) {
    return content_at(path, &(gfxd_error){0}) <= PAGE;
}

static bool is_named_as_page(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && (strcasecmp(dot, ".html") == 0 || strcasecmp(dot, ".htm") == 0);
}

bool gfxd_report_may_write(gfxd_run *run, const char *path) {
    gfxd_error why = {0}, unread = {0};
    const content found = content_at(path, &unread);
    const int failure = gfxd_check_destination(run, path, found <= PAGE);
    if (failure)
        gfxd_fail(&why, GFXD_NO_OFFSET, "%s", gfxd_failure_text(failure));
    else if (found == UNREADABLE)
        gfxd_fail(&why, GFXD_NO_OFFSET, "it may be no page: %s", unread.what);
    else if (found == BINARY || (found == TEXT && !is_named_as_page(path) && !gfxd_is_stream(path)))
        gfxd_fail(&why, GFXD_NO_OFFSET, "it is %s; -o names the page, as in -o page.html",
                  found == BINARY ? "a binary file" : "a file of another kind");
    if (gfxd_failed(&why))
        gfxd_run_fail(run, "cannot write %s: %s", path, why.what);
    return !gfxd_failed(&why);
}
