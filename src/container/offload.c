#include "container/offload.h"

#include "container/window.h"

#include <inttypes.h>
#include <stdio.h>
#include <zlib.h>

enum { HEADER_SIZE = 32, ENTRY_SIZE = 40, IMAGE_AT = 24, LONGEST_VALUE = 200 };

typedef struct {
    uint64_t version, size, entries_offset, entry_count;
} header;

static bool read_header(gfxd_reader r, header *h) {
    const uint64_t start = gfxd_reader_offset(&r);
    if (!gfxd_text_is(gfxd_read_text(&r, 4), GFXD_OFFLOAD_MAGIC))
        return gfxd_fail(r.err, start, "expected the start of an offload binary");
    h->version = gfxd_read_le(&r, 4);
    h->size = gfxd_read_le(&r, 8);
    h->entries_offset = gfxd_read_le(&r, 8);
    h->entry_count = gfxd_read_le(&r, 8);
    if (h->version == 1) /* that field is the size of its only entry */
        h->entry_count = 1;
    else if (h->version != 2)
        return gfxd_fail(r.err, start, "the offload binary has version %" PRIu64 "; 1 and 2 are known",
                         h->version);
    if (h->entries_offset < HEADER_SIZE || h->entries_offset > h->size ||
        h->entry_count > (h->size - h->entries_offset) / ENTRY_SIZE)
        return gfxd_fail(r.err, start, "the offload binary's entries lie outside its %" PRIu64 " bytes",
                         h->size);
    return !gfxd_failed(r.err);
}

static bool is_offload_binary(gfxd_range range, gfxd_reader head) {
    (void)range;
    gfxd_error unsound = {0};
    head.err = &unsound;
    header h = {0};
    return read_header(head, &h) && h.entries_offset == HEADER_SIZE;
}

const gfxd_signature gfxd_offload_signature = {GFXD_TEXT(GFXD_OFFLOAD_MAGIC), 3, is_offload_binary};

static uint64_t find_next(gfxd_range range, uint64_t from) {
    return gfxd_search_quietly(range, from, &(const gfxd_signature *){&gfxd_offload_signature}, 1);
}

/* It lasts until the window's next use. */
static gfxd_text string_at(gfxd_window *w, uint64_t offset, gfxd_error *err) {
    gfxd_range_slice(w->range, offset, 1, "a string", err);
    gfxd_reader r = gfxd_window_look(w, offset, LONGEST_VALUE, err);
    const size_t most = gfxd_reader_left(&r) < LONGEST_VALUE ? gfxd_reader_left(&r) : LONGEST_VALUE;
    const gfxd_text text = gfxd_read_text(&r, most);
    return (gfxd_text){text.data, strnlen(text.data, text.size)};
}

static const char *language_of(uint64_t offload_kind) {
    /* LLVM 19 and before have 3 for HIP. */
    static const char *const names[] = {[1] = "openmp", "cuda", "hip", "hip", [8] = "sycl", [16] = "openacc"};
    return offload_kind < GFXD_COUNT(names) && names[offload_kind] ? names[offload_kind] : "none";
}

/* Spells the entry's triple and processor as a bundle's id would. */
static gfxd_declaration compose_id(gfxd_window *w, const header *h, gfxd_reader entry,
                                   char id[GFXD_MAX_ID_SIZE]) {
    const uint16_t kind = (uint16_t)gfxd_read_le(&entry, 2);
    const char *language = language_of(gfxd_read_le(&entry, 2));
    gfxd_read_bytes(&entry, 4);
    const uint64_t strings = gfxd_read_le(&entry, 8), count = gfxd_read_le(&entry, 8);
    const size_t pair_size = h->version == 1 ? 16 : 24;
    if (count > GFXD_MAX_OFFLOAD_STRINGS)
        gfxd_fail(entry.err, entry.origin, "an entry has %" PRIu64 " strings; up to %d are allowed", count,
                  GFXD_MAX_OFFLOAD_STRINGS);
    char triple[LONGEST_VALUE + 1] = "", arch[LONGEST_VALUE + 1] = "";
    for (uint64_t i = 0; i < count && !gfxd_failed(entry.err); i++) {
        gfxd_reader pair =
            gfxd_window_need(w, strings + i * pair_size, pair_size, "an entry's strings", entry.err);
        const uint64_t key_offset = gfxd_read_le(&pair, 8), value_offset = gfxd_read_le(&pair, 8);
        const gfxd_text key = string_at(w, key_offset, entry.err);
        char *kept = gfxd_text_is(key, "triple") ? triple : gfxd_text_is(key, "arch") ? arch : NULL;
        if (kept) {
            const gfxd_text value = string_at(w, value_offset, entry.err);
            *(char *)mempcpy(kept, value.data, value.size) = '\0';
        }
    }
    size_t parts = 1;
    for (const char *c = triple; *c; c++)
        parts += *c == '-';
    (void)snprintf(id, GFXD_MAX_ID_SIZE, "%s-%s%s%s", language, triple, parts < 4 ? "--" : "-", arch);
    return (gfxd_declaration){true, kind, (uint16_t)(strlen(language) + 1), (uint16_t)strlen(triple),
                              (uint16_t)(strlen(id) - strlen(arch))};
}

static void walk_entry(gfxd_walker *walker, const gfxd_member *binary, gfxd_window *w, const header *h,
                       uint64_t at) {
    enum { FLAGS_AT = 4, METADATA_ONLY = 1 };
    gfxd_error err = {0};
    uint8_t buffer[ENTRY_SIZE];
    const gfxd_reader entry =
        gfxd_range_read(gfxd_range_slice(binary->range, at, ENTRY_SIZE, "an entry", &err), buffer, &err);
    uint64_t flags = 0, offset = 0, size = 0;
    gfxd_peek_le(&entry, FLAGS_AT, 4, &flags);
    gfxd_peek_le(&entry, IMAGE_AT, 8, &offset);
    gfxd_peek_le(&entry, IMAGE_AT + 8, 8, &size);
    char id[GFXD_MAX_ID_SIZE];
    const gfxd_declaration declared = compose_id(w, h, entry, id);
    if (size && offset < HEADER_SIZE)
        gfxd_fail(&err, entry.origin, "the image starts inside the offload binary's header");
    if (!gfxd_walker_check(walker, binary, &err) || (h->version > 1 && (flags & METADATA_ONLY)))
        return;
    gfxd_member image =
        gfxd_member_inside(binary, gfxd_range_slice(binary->range, offset, size, "the image", &err));
    const bool is_wanted = gfxd_member_enter(walker, &image, id);
    image.declared = declared;
    image.truncated = binary->truncated; /* which has been said */
    image.truncated = !gfxd_walker_check(walker, &image, &err);
    if (is_wanted && (image.range.size || !image.truncated))
        gfxd_walk_member(walker, &image);
}

gfxd_extent gfxd_walk_offload_binary(gfxd_walker *walker, const gfxd_member *bundle) {
    gfxd_error err = {0};
    gfxd_window w;
    gfxd_window_open(&w, bundle->range);
    header h = {0};
    const bool is_sound = read_header(gfxd_window_need(&w, 0, HEADER_SIZE, "the header", &err), &h);
    gfxd_member binary = *bundle;
    binary.range = gfxd_range_slice(bundle->range, 0, h.size, "the offload binary", &err);
    binary.truncated = !gfxd_walker_check(walker, bundle, &err);
    gfxd_window_open(&w, binary.range);
    uint64_t at = h.entries_offset;
    for (uint64_t i = 0; is_sound && i < h.entry_count && at < binary.range.size && !walker->stopped; i++) {
        walk_entry(walker, &binary, &w, &h, at);
        at += ENTRY_SIZE;
    }
    return is_sound ? (gfxd_extent){binary.range.size, true} : (gfxd_extent){1, false};
}

enum { MOST_TARGETS = 128 };

typedef struct {
    uint32_t hashes[MOST_TARGETS];
    size_t count;
} seen_ids;

/* Whether the binary is for a target that was seen, in which case the others are forgotten. */
static bool repeats_target(seen_ids *seen, gfxd_range range) {
    gfxd_error unread = {0}; /* the walk will say so */
    gfxd_window w;
    gfxd_window_open(&w, range);
    header h = {0};
    uint8_t buffer[ENTRY_SIZE];
    char id[GFXD_MAX_ID_SIZE];
    if (!read_header(gfxd_window_need(&w, 0, HEADER_SIZE, "the header", &unread), &h))
        return false;
    compose_id(&w, &h, gfxd_range_read(gfxd_range_clip(range, h.entries_offset, ENTRY_SIZE), buffer, &unread),
               id);
    const uint32_t hash = (uint32_t)crc32(0, (const Bytef *)id, (uInt)strlen(id));
    bool repeats = false;
    for (size_t i = 0; i < seen->count; i++)
        repeats |= seen->hashes[i] == hash;
    seen->count = repeats ? 0 : seen->count;
    if (seen->count < MOST_TARGETS)
        seen->hashes[seen->count++] = hash;
    return repeats;
}

uint64_t gfxd_offload_read_entry(gfxd_range range, gfxd_bundle_entry *entry, gfxd_arena *arena,
                                 gfxd_error *err) {
    gfxd_window w;
    gfxd_window_open(&w, range);
    header h = {0};
    if (read_header(gfxd_window_need(&w, 0, HEADER_SIZE, "the header", err), &h) && h.entry_count != 1)
        gfxd_fail(err, range.offset, "the offload binary has %" PRIu64 " images, which cannot be parted",
                  h.entry_count);
    gfxd_window_open(&w, gfxd_range_slice(range, 0, h.size, "the offload binary", err));
    uint8_t buffer[ENTRY_SIZE];
    const gfxd_reader r =
        gfxd_range_head(gfxd_range_from(w.range, h.entries_offset), buffer, ENTRY_SIZE, err);
    uint64_t offset = 0, size = 0;
    gfxd_peek_le(&r, IMAGE_AT, 8, &offset);
    gfxd_peek_le(&r, IMAGE_AT + 8, 8, &size);
    char id[GFXD_MAX_ID_SIZE];
    compose_id(&w, &h, r, id);
    *entry = (gfxd_bundle_entry){gfxd_text_copy(gfxd_text_of(id), arena, err).data,
                                 gfxd_range_slice(w.range, offset, size, "the image", err)};
    return gfxd_failed(err) ? 0 : h.size;
}

/* Each holds one target's image, so those that follow one another count as one bundle until a target comes
 * again. That is where a linker has joined two translation units. */
void gfxd_walk_offload_binaries(gfxd_walker *walker, const gfxd_member *member) {
    gfxd_error err = {0};
    gfxd_window w;
    gfxd_window_open(&w, member->range);
    gfxd_member bundle = gfxd_member_bundle(walker, member, member->range);
    seen_ids seen = {.count = 0};
    for (uint64_t at = 0; !walker->stopped;) {
        at = gfxd_window_skip_zeros(&w, at, &err);
        if (!gfxd_walker_check(walker, &bundle, &err) || at >= member->range.size)
            return;
        if (repeats_target(&seen, gfxd_range_from(member->range, at)))
            bundle = gfxd_member_bundle(walker, member, member->range);
        bundle.range = gfxd_range_from(member->range, at);
        const gfxd_extent extent = gfxd_walk_offload_binary(walker, &bundle);
        at += extent.is_sure ? extent.size : find_next(bundle.range, extent.size);
    }
}
