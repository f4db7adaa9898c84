#include "container/scan.h"

#include "container/compressed.h"
#include "container/offload.h"

typedef enum { PLAIN_BUNDLE, COMPRESSED_BUNDLE, OFFLOAD_BINARY, CODE_OBJECT, ZIP_MEMBER, NOTHING } finding;

static gfxd_format_test is_code_object;

static const struct {
    gfxd_text magic;
    size_t rare; /* the index of the byte to look for, which is seldom in code or text */
    gfxd_format_test *test;
} signatures[NOTHING] = {
    [PLAIN_BUNDLE] = {GFXD_TEXT(GFXD_BUNDLE_MAGIC), 6, gfxd_is_bundle},
    [COMPRESSED_BUNDLE] = {GFXD_TEXT(GFXD_COMPRESSED_MAGIC), 2, gfxd_is_compressed},
    [OFFLOAD_BINARY] = {GFXD_TEXT(GFXD_OFFLOAD_MAGIC), 3, gfxd_is_offload_binary},
    [CODE_OBJECT] = {GFXD_TEXT(GFXD_ELF_MAGIC), 0, is_code_object},
    [ZIP_MEMBER] = {GFXD_TEXT(GFXD_ZIP_MAGIC), 1},
};

/* Each test needs no more than this of what starts with its magic. */
enum { TESTED_SIZE = 64 };

static bool is_code_object(gfxd_range range, gfxd_reader head) {
    (void)range;
    gfxd_error unsound = {0};
    head.err = &unsound;
    gfxd_elf_header header;
    return gfxd_elf_read_header(&head, &header) && header.machine == GFXD_EM_AMDGPU && header.type &&
           header.type <= GFXD_ET_DYN && (header.sections_offset || header.segment_count);
}

/* The first place before `end` where that signature stands in `chunk`, or else `end`. */
static size_t find_in_chunk(gfxd_range range, gfxd_reader chunk, size_t end, finding sought) {
    const gfxd_text magic = signatures[sought].magic;
    const size_t rare = signatures[sought].rare;
    const size_t fitting = chunk.size < magic.size ? 0 : chunk.size - magic.size + 1;
    const size_t last = fitting < end ? fitting : end;
    for (size_t pos = 0; pos < last; pos++) {
        const uint8_t *hit = memchr(chunk.data + pos + rare, magic.data[rare], last - pos);
        if (!hit)
            break;
        pos = (size_t)(hit - chunk.data) - rare;
        if (chunk.data[pos] != (uint8_t)magic.data[0] ||
            memcmp(chunk.data + pos, magic.data, magic.size) != 0)
            continue;
        chunk.pos = pos;
        const gfxd_reader head = gfxd_read_part(&chunk, gfxd_reader_left(&chunk));
        if (!signatures[sought].test || signatures[sought].test(gfxd_range_from(range, pos), head))
            return pos;
    }
    return end;
}

/* Moves `*at` to the next of the signatures from `first` to `last`, or to the end. Reads start small and
 * grow, so the work is in step with the distance. Not inlined, to keep the buffer out of the recursion. */
static GFXD_NOINLINE finding find(gfxd_range range, uint64_t *at, finding first, finding last,
                                  gfxd_error *err) {
    enum { FIRST_STEP = 512, LONGEST_STEP = 64 << 10 };
    uint8_t buffer[LONGEST_STEP + TESTED_SIZE];
    for (size_t step = FIRST_STEP; *at < range.size && !gfxd_failed(err);
         step *= step < LONGEST_STEP ? 2 : 1) {
        const gfxd_range rest = gfxd_range_from(range, *at);
        const gfxd_reader chunk = gfxd_range_head(rest, buffer, step + TESTED_SIZE, err);
        finding found = NOTHING;
        size_t end = step;
        for (finding sought = first; sought <= last; sought++) {
            const size_t pos = find_in_chunk(rest, chunk, end, sought);
            found = pos < end ? sought : found;
            end = pos;
        }
        *at += end;
        if (found != NOTHING)
            return found;
    }
    *at = range.size;
    return NOTHING;
}

/* A failure to read ends the search. Whoever reads those bytes next reports it. */
static uint64_t find_quietly(gfxd_range range, uint64_t from, finding first, finding last) {
    find(range, &from, first, last, &(gfxd_error){0});
    return from;
}

uint64_t gfxd_find_bundle(gfxd_range range, uint64_t from) {
    return find_quietly(range, from, PLAIN_BUNDLE, COMPRESSED_BUNDLE);
}

uint64_t gfxd_find_offload_binary(gfxd_range range, uint64_t from) {
    return find_quietly(range, from, OFFLOAD_BINARY, OFFLOAD_BINARY);
}

uint64_t gfxd_find_any(gfxd_range range, uint64_t from) {
    return find_quietly(range, from, PLAIN_BUNDLE, CODE_OBJECT);
}

uint64_t gfxd_find_zip_member(gfxd_range range, uint64_t from) {
    return find_quietly(range, from, ZIP_MEMBER, ZIP_MEMBER);
}

/* Returns how far to go on. An ELF file states no size, so its tables decide. */
static uint64_t walk_embedded(gfxd_walker *walker, const gfxd_member *data, gfxd_range rest) {
    gfxd_elf elf;
    gfxd_error damage = {0}, cut = {0}, err = {0};
    gfxd_elf_open(&elf, rest, &damage);
    gfxd_member object = gfxd_member_inside(data, gfxd_range_clip(rest, 0, gfxd_elf_extent(&elf)));
    const bool is_cut = !gfxd_elf_check_tables(&elf.header, rest, &cut);
    gfxd_arena_check(&elf.arena, &err);
    gfxd_elf_close(&elf);
    if (!gfxd_walker_check(walker, data, &err) || !gfxd_walker_enter(walker, &object))
        return 1;
    if (gfxd_failed(&damage) && !is_cut) {
        gfxd_fail(&err, rest.offset, "what starts like a code object here is passed over: %s", damage.what);
        gfxd_walker_warn(walker, data, &err);
        return 1;
    }
    object.embedded = walker->embedded_count++;
    gfxd_walk_member(walker, &object);
    return is_cut ? 1 : object.range.size;
}

void gfxd_scan(gfxd_walker *walker, const gfxd_member *member) {
    if (walker->options->reading == GFXD_READ_TABLES)
        return;
    gfxd_error err = {0};
    gfxd_read_ahead ahead = {0};
    finding found = NOTHING;
    for (uint64_t at = 0; !walker->stopped &&
                          (found = find(member->range, &at, PLAIN_BUNDLE, CODE_OBJECT, &err)) != NOTHING;) {
        const gfxd_range rest = gfxd_range_from(member->range, at);
        if (found == CODE_OBJECT) {
            at += walk_embedded(walker, member, rest);
            continue;
        }
        const gfxd_member bundle = gfxd_member_bundle(walker, member, rest);
        if (found == OFFLOAD_BINARY) {
            at += gfxd_walk_offload_binary(walker, &bundle).size;
            continue;
        }
        const gfxd_extent extent = found == PLAIN_BUNDLE ? gfxd_walk_bundle(walker, &bundle, NULL, NULL)
                                                         : gfxd_walk_compressed(walker, &bundle, &ahead);
        /* An entry that is cut short is not to be found a second time. */
        at += extent.is_sure || found != PLAIN_BUNDLE ? extent.size : gfxd_find_bundle(rest, extent.size);
    }
    gfxd_read_ahead_end(&ahead);
    gfxd_walker_check(walker, member, &err);
}
