#include "container/signatures.h"

static gfxd_text at_most(gfxd_reader r, size_t size) {
    return gfxd_read_text(&r, size < gfxd_reader_left(&r) ? size : gfxd_reader_left(&r));
}

bool gfxd_has_small_version(gfxd_range range, gfxd_reader head) {
    (void)range;
    uint64_t high_byte = 0;
    gfxd_peek_le(&head, 5, 1, &high_byte);
    return !high_byte;
}

/* All of its header is digits. */
bool gfxd_is_cpio(gfxd_range range, gfxd_reader head) {
    enum { SHORTEST_HEADER = 76 };
    (void)range;
    const gfxd_text header = at_most(head, SHORTEST_HEADER);
    for (size_t i = 0; i < header.size; i++)
        if (!header.data[i] || !strchr("0123456789abcdefABCDEF", header.data[i]))
            return false;
    return header.size > strlen("070701") && strchr("127", header.data[5]);
}

/* A header's bytes add up to an octal number in it, for which spaces stand in the sum. */
bool gfxd_is_old_tar(gfxd_range range, gfxd_reader head) {
    enum { HEADER_SIZE = 512, SUM_AT = 148, SUM_DIGITS = 8 };
    (void)range;
    uint64_t sum = 0, stated = 0, byte = 0;
    for (size_t i = 0; i < HEADER_SIZE; i++) {
        const bool is_stated = i - SUM_AT < SUM_DIGITS, is_there = gfxd_peek_le(&head, i, 1, &byte);
        if (!is_there || (is_stated && !strchr(" 01234567", (int)byte)))
            return false;
        sum += is_stated ? ' ' : byte;
        stated = is_stated && byte >= '0' ? 8 * stated + byte - '0' : stated;
    }
    return sum == stated;
}

bool gfxd_ends_as_zip(gfxd_range range) {
    enum { END_RECORD_SIZE = 22 };
    uint8_t buffer[END_RECORD_SIZE];
    if (range.size < sizeof buffer)
        return false;
    gfxd_error left_for_the_scan = {0};
    gfxd_reader r =
        gfxd_range_read(gfxd_range_from(range, range.size - sizeof buffer), buffer, &left_for_the_scan);
    return gfxd_text_is(gfxd_read_text(&r, 4), "PK\x05\x06") && !gfxd_read_le(&r, 4) && gfxd_read_le(&r, 2);
}
