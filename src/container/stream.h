/* The bytes of a package from its start on, with any gzip, xz, zstd, bzip2, LZ4 or RPM around them taken off.
 */
#ifndef GFXD_CONTAINER_STREAM_H
#define GFXD_CONTAINER_STREAM_H

#include "container/codec.h"
#include "container/format.h"
#include "container/libarchive.h"

enum { GFXD_STREAM_STEP = 128 << 10 };

/* Start with the first three set and the rest zero. */
typedef struct {
    const gfxd_libarchive *lib;
    gfxd_walker *walker;
    gfxd_range range;
    uint64_t position; /* in the range */
    uint64_t step;     /* the next read: it grows, as a seek is often followed by only a header's worth */
    bool is_unwrapped; /* by one of the next two */
    struct archive *filters;
    bool is_rpm;
    gfxd_decompressor *decompressor;
    gfxd_reader packed; /* what that has yet to take of `buffer` */
    bool is_between;    /* two of its streams */
    gfxd_text peeked;
    bool ended;
    gfxd_error err, coming; /* the second takes effect after the bytes before it have been read */
    uint8_t buffer[GFXD_STREAM_STEP], unpacked[GFXD_STREAM_STEP];
} gfxd_stream;

/* Starts to take that off, and gives the first block, which the next read gives again. */
gfxd_text gfxd_stream_unwrap(gfxd_stream *stream);
/* The next block, which lasts until the one after. Empty at the end, and with `err` set on failure. */
gfxd_text gfxd_stream_read(gfxd_stream *stream);
/* Makes the stream the input of `archive`, and returns libarchive's status. */
int gfxd_stream_feed(gfxd_stream *stream, struct archive *archive);
void gfxd_stream_close(gfxd_stream *stream);

/* Fails with what libarchive says of `archive`, after `what`. */
bool gfxd_fail_archive(const gfxd_libarchive *lib, struct archive *archive, uint64_t offset, const char *what,
                       gfxd_error *err);

#endif
