#include "container/stream.h"

#include <stdio.h>
#include <zlib.h>

bool gfxd_fail_archive(const gfxd_libarchive *lib, struct archive *archive, uint64_t offset, const char *what,
                       gfxd_error *err) {
    const char *cause = lib->error_string(archive);
    cause = cause ? cause : "it ends too soon";
    return gfxd_fail(err, offset, "%s: %.*s", what, (int)strcspn(cause, "\n"), cause);
}

static gfxd_text read_stored(gfxd_stream *s) {
    enum { FIRST_STEP = 4096 };
    s->step = !s->step ? FIRST_STEP : s->step < GFXD_STREAM_STEP ? 2 * s->step : s->step;
    gfxd_reader r =
        gfxd_range_head(gfxd_range_from(s->range, s->position), s->buffer, (size_t)s->step, &s->err);
    gfxd_walker_reach(s->walker, gfxd_range_from(s->range, s->position));
    s->position += r.size;
    return gfxd_read_text(&r, r.size);
}

/* libarchive leaves gzip's checksum alone. The file's last words are the whole's, unless several are joined.
 */
static void check_gzip(gfxd_stream *s) {
    uint8_t buffer[8];
    gfxd_reader r =
        gfxd_range_read(gfxd_range_from(s->range, s->range.size - sizeof buffer), buffer, &s->err);
    const uint64_t crc = gfxd_read_le(&r, 4), size = gfxd_read_le(&r, 4);
    if (size == (s->unpacked & UINT32_MAX) && crc != s->crc)
        gfxd_fail(&s->err, r.origin, "the compressed data is damaged: its checksum is wrong");
}

static void fail_filters(gfxd_stream *s) {
    const la_int64_t used = s->lib->filter_bytes(s->filters, -1);
    gfxd_fail_archive(s->lib, s->filters, s->range.offset + (used > 0 ? (uint64_t)used : 0),
                      "the compressed data is damaged or truncated", &s->err);
}

static gfxd_text read_unpacked(gfxd_stream *s) {
    const void *data = NULL;
    size_t size = 0;
    la_int64_t offset = 0;
    const int status = s->lib->read_data_block(s->filters, &data, &size, &offset);
    const bool is_gzip =
        s->lib->filter_count(s->filters) == 2 && s->lib->filter_code(s->filters, 0) == ARCHIVE_FILTER_GZIP;
    s->ended = status != ARCHIVE_OK;
    if (status == ARCHIVE_EOF && is_gzip)
        check_gzip(s);
    else if (s->ended && status != ARCHIVE_EOF)
        fail_filters(s);
    if (s->ended ||
        !gfxd_budget_unpack(&s->walker->budget, GFXD_PACKAGE_ALLOWANCE, size, s->range.offset, &s->err))
        return gfxd_text_of("");
    s->unpacked += size;
    s->crc = is_gzip ? (uint32_t)crc32_z(s->crc, data, size) : 0;
    return (gfxd_text){data, size};
}

gfxd_text gfxd_stream_read(gfxd_stream *stream) {
    const gfxd_text peeked = stream->peeked;
    stream->peeked.size = 0;
    if (peeked.size)
        return peeked;
    if (stream->ended || gfxd_failed(&stream->err))
        return gfxd_text_of("");
    return stream->filters ? read_unpacked(stream) : read_stored(stream);
}

static la_ssize_t hand_over(const gfxd_stream *s, gfxd_text block, const void **data) {
    *data = block.data;
    return gfxd_failed(&s->err) ? ARCHIVE_FATAL : (la_ssize_t)block.size;
}

static la_ssize_t on_read_stored(struct archive *archive, void *stream, const void **data) {
    (void)archive;
    return hand_over(stream, read_stored(stream), data);
}

static la_ssize_t on_read(struct archive *archive, void *stream, const void **data) {
    (void)archive;
    return hand_over(stream, gfxd_stream_read(stream), data);
}

static la_int64_t on_seek(struct archive *archive, void *stream, la_int64_t offset, int whence) {
    (void)archive;
    gfxd_stream *s = stream;
    const uint64_t base = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? s->position : s->range.size;
    if (base + (uint64_t)offset > s->range.size)
        return ARCHIVE_FATAL;
    s->position = base + (uint64_t)offset;
    s->step = 0;
    return (la_int64_t)s->position;
}

/* It stops at the end, so that libarchive notices a member that is cut. */
static la_int64_t on_skip(struct archive *archive, void *stream, la_int64_t wanted) {
    const gfxd_stream *s = stream;
    const la_int64_t size = (la_int64_t)gfxd_range_clip(s->range, s->position, (uint64_t)wanted).size;
    on_seek(archive, stream, size, SEEK_CUR);
    return size;
}

int gfxd_stream_feed(gfxd_stream *stream, struct archive *archive) {
    if (!stream->filters)
        stream->lib->read_set_seek_callback(archive, on_seek);
    return stream->lib->read_open2(archive, stream, NULL, on_read, stream->filters ? NULL : on_skip, NULL);
}

gfxd_text gfxd_stream_unwrap(gfxd_stream *stream) {
    static const int codes[] = {ARCHIVE_FILTER_GZIP, ARCHIVE_FILTER_XZ,    ARCHIVE_FILTER_LZMA,
                                ARCHIVE_FILTER_ZSTD, ARCHIVE_FILTER_BZIP2, ARCHIVE_FILTER_LZ4,
                                ARCHIVE_FILTER_RPM};
    const gfxd_libarchive *lib = stream->lib;
    struct archive *filters = stream->filters = lib->read_new();
    if (!filters) {
        gfxd_fail_no_memory(&stream->err);
        return gfxd_text_of("");
    }
    for (size_t i = 0; i < GFXD_COUNT(codes); i++)
        lib->read_support_filter_by_code(filters, codes[i]);
    lib->read_support_format_by_code(filters, ARCHIVE_FORMAT_RAW);
    lib->read_support_format_by_code(filters, ARCHIVE_FORMAT_EMPTY);
    struct archive_entry *entry = NULL;
    int status = lib->read_open2(filters, stream, NULL, on_read_stored, NULL, NULL);
    status = status == ARCHIVE_OK ? lib->read_next_header(filters, &entry) : status;
    stream->ended = status == ARCHIVE_EOF;
    if (status != ARCHIVE_OK && !stream->ended)
        gfxd_fail_archive(lib, filters, stream->range.offset, "the compressed data is damaged or truncated",
                          &stream->err);
    else if (lib->filter_count(filters) < 2)
        gfxd_fail(&stream->err, stream->range.offset,
                  "the header of the compressed data is damaged or truncated");
    stream->peeked = gfxd_stream_read(stream);
    const bool is_rpm = lib->filter_code(filters, lib->filter_count(filters) - 2) == ARCHIVE_FILTER_RPM;
    if (is_rpm && !gfxd_text_starts(stream->peeked, "07070"))
        gfxd_fail(&stream->err, stream->range.offset,
                  "the RPM package has no archive of files (truncated file?)");
    return stream->peeked;
}

void gfxd_stream_close(gfxd_stream *stream) {
    if (stream->filters)
        stream->lib->read_free(stream->filters);
}
