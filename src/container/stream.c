#include "container/stream.h"

#include <stdio.h>

#define DAMAGED "the compressed data is damaged or truncated"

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

/* libarchive takes an RPM file that ends in its headers for an empty one. */
static void check_rpm(gfxd_stream *s) {
    enum { SMALLEST_ARCHIVE = 20 };
    if (s->is_rpm && s->ended && s->lib->filter_bytes(s->filters, 0) < SMALLEST_ARCHIVE)
        gfxd_fail(&s->err, s->range.offset, "the RPM package has no archive of files (truncated file?)");
}

static gfxd_text read_filtered(gfxd_stream *s) {
    const void *data = NULL;
    size_t size = 0;
    la_int64_t offset = 0;
    const int status = s->lib->read_data_block(s->filters, &data, &size, &offset);
    const la_int64_t used = s->lib->filter_bytes(s->filters, -1);
    s->ended = status != ARCHIVE_OK;
    if (s->ended && status != ARCHIVE_EOF)
        gfxd_fail_archive(s->lib, s->filters, s->range.offset + (used > 0 ? (uint64_t)used : 0), DAMAGED,
                          &s->err);
    check_rpm(s);
    return s->ended ? gfxd_text_of("") : (gfxd_text){data, size};
}

/* Streams may follow one another, with zeros between or after them. */
static void decompress_some(gfxd_stream *s, gfxd_room *room) {
    if (!gfxd_reader_left(&s->packed)) {
        const uint64_t offset = s->range.offset + s->position;
        s->packed = gfxd_text_reader(read_stored(s), offset, &s->coming);
    }
    const bool is_at_end = !s->packed.size;
    for (uint64_t byte = 0; s->is_between && gfxd_peek_le(&s->packed, s->packed.pos, 1, &byte) && !byte;)
        gfxd_read_bytes(&s->packed, 1);
    s->ended = is_at_end && s->is_between;
    if (s->is_between && !gfxd_reader_left(&s->packed))
        return;
    const size_t before = room->pos;
    const gfxd_decompressed done = gfxd_decompress(s->decompressor, &s->packed, room);
    s->is_between = done.has_ended;
    if (done.damage)
        gfxd_fail(&s->coming, gfxd_reader_offset(&s->packed), "the compressed data is damaged: %s",
                  done.damage);
    else if (is_at_end && !done.has_ended && room->pos == before)
        gfxd_fail(&s->coming, gfxd_reader_offset(&s->packed),
                  "the compressed data ends too soon (truncated file?)");
}

static gfxd_text read_decompressed(gfxd_stream *s) {
    gfxd_room room = {s->unpacked, sizeof s->unpacked};
    while (room.pos < room.size && !s->ended && !gfxd_failed(&s->coming))
        decompress_some(s, &room);
    if (!room.pos)
        gfxd_pass_on(&s->err, &s->coming);
    return (gfxd_text){(const char *)room.data, room.pos};
}

gfxd_text gfxd_stream_read(gfxd_stream *stream) {
    const gfxd_text peeked = stream->peeked;
    stream->peeked.size = 0;
    if (peeked.size)
        return peeked;
    if (stream->ended || gfxd_failed(&stream->err))
        return gfxd_text_of("");
    if (!stream->is_unwrapped)
        return read_stored(stream);
    const gfxd_text block = stream->filters ? read_filtered(stream) : read_decompressed(stream);
    const bool is_allowed = gfxd_budget_unpack(&stream->walker->budget, GFXD_PACKAGE_ALLOWANCE, block.size,
                                               stream->range.offset, &stream->err);
    return is_allowed ? block : gfxd_text_of("");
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
    if (!stream->is_unwrapped)
        stream->lib->read_set_seek_callback(archive, on_seek);
    return stream->lib->read_open2(archive, stream, NULL, on_read, stream->is_unwrapped ? NULL : on_skip,
                                   NULL);
}

static void open_filters(gfxd_stream *s) {
    static const int codes[] = {ARCHIVE_FILTER_XZ, ARCHIVE_FILTER_LZMA, ARCHIVE_FILTER_BZIP2,
                                ARCHIVE_FILTER_LZ4, ARCHIVE_FILTER_RPM};
    const gfxd_libarchive *lib = s->lib;
    for (size_t i = 0; i < GFXD_COUNT(codes); i++)
        lib->read_support_filter_by_code(s->filters, codes[i]);
    lib->read_support_format_by_code(s->filters, ARCHIVE_FORMAT_RAW);
    lib->read_support_format_by_code(s->filters, ARCHIVE_FORMAT_EMPTY);
    struct archive_entry *entry = NULL;
    int status = lib->read_open2(s->filters, s, NULL, on_read_stored, NULL, NULL);
    status = status == ARCHIVE_OK ? lib->read_next_header(s->filters, &entry) : status;
    s->ended = status == ARCHIVE_EOF;
    if (status != ARCHIVE_OK && !s->ended)
        gfxd_fail_archive(lib, s->filters, s->range.offset, DAMAGED, &s->err);
    else if (lib->filter_count(s->filters) < 2)
        gfxd_fail(&s->err, s->range.offset, DAMAGED " in its header");
    check_rpm(s);
}

/* libarchive tests no gzip checksum and refuses zstd's long windows, so those two go to their own libraries.
 */
gfxd_text gfxd_stream_unwrap(gfxd_stream *stream) {
    const gfxd_text head = read_stored(stream);
    const bool is_gzip = gfxd_text_starts(head, GFXD_GZIP_MAGIC);
    stream->is_rpm = gfxd_text_starts(head, GFXD_RPM_MAGIC);
    stream->position = 0;
    stream->is_unwrapped = true;
    if (is_gzip || gfxd_text_starts(head, GFXD_ZSTD_MAGIC) || gfxd_text_starts(head, GFXD_ZSTD_INDEX_MAGIC))
        stream->decompressor = gfxd_decompressor_open(is_gzip ? GFXD_GZIP : GFXD_ZSTD, false);
    else
        stream->filters = stream->lib->read_new();
    if (stream->filters)
        open_filters(stream);
    else if (!stream->decompressor)
        gfxd_fail_no_memory(&stream->err);
    stream->peeked = gfxd_stream_read(stream);
    return stream->peeked;
}

void gfxd_stream_close(gfxd_stream *stream) {
    if (stream->filters)
        stream->lib->read_free(stream->filters);
    gfxd_decompressor_close(stream->decompressor);
}
