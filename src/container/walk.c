#include "base/text.h"
#include "container/format.h"
#include "elf/identity.h"

enum { HEAD_SIZE = 272, MAX_DEPTH = 8 };

/* Gets a member whose first bytes, in `head`, have the format's signature. */
typedef void format_walker(gfxd_walker *walker, const gfxd_member *member, gfxd_reader head);

static format_walker walk_elf, walk_bundles;

typedef struct {
    gfxd_text magic;
    format_walker *walk; /* NULL if we cannot read it */
    const char *name;
    gfxd_problem problem; /* that it is, if we cannot */
    gfxd_image_kind kind; /* that it has inside a bundle */
    size_t magic_offset;
} format;

static const format formats[] = {
    {GFXD_TEXT(GFXD_ELF_MAGIC), walk_elf},
    {GFXD_TEXT(GFXD_BUNDLE_MAGIC), walk_bundles},
    {GFXD_TEXT(GFXD_COMPRESSED_BUNDLE_MAGIC), walk_bundles},
    {GFXD_TEXT("BC\xc0\xde"), NULL, "LLVM bitcode outside a bundle", GFXD_PROBLEM_UNOPENED,
     GFXD_IMAGE_BITCODE},
    {GFXD_TEXT("\x03\x02\x23\x07"), NULL, "SPIR-V outside a bundle", GFXD_PROBLEM_UNOPENED, GFXD_IMAGE_SPIRV},
    {GFXD_TEXT("\x10\xff\x10\xad"), NULL, "an LLVM offload binary", GFXD_PROBLEM_UNREADABLE},
    {GFXD_TEXT("KPAK"), NULL, "a kpack archive", GFXD_PROBLEM_UNREADABLE},
    {GFXD_TEXT("\n// " GFXD_BUNDLE_MAGIC), NULL, "a text bundle", GFXD_PROBLEM_UNREADABLE},
    {GFXD_TEXT("\n# " GFXD_BUNDLE_MAGIC), NULL, "a text bundle", GFXD_PROBLEM_UNREADABLE},
    {GFXD_TEXT("\n; " GFXD_BUNDLE_MAGIC), NULL, "a text bundle", GFXD_PROBLEM_UNREADABLE},
    {GFXD_TEXT("!<arch>\ndebian"), NULL, "a Debian package (unpack it with dpkg -x)", GFXD_PROBLEM_UNOPENED},
    {GFXD_TEXT("!<arch>\n"), NULL, "a static library (unpack it with ar x)", GFXD_PROBLEM_UNOPENED},
    {GFXD_TEXT("!<thin>\n"), NULL, "a thin static library (name its members)", GFXD_PROBLEM_UNOPENED},
    {GFXD_TEXT("PK\x03\x04"), NULL, "a zip archive or wheel (unpack it first)", GFXD_PROBLEM_UNOPENED},
    {GFXD_TEXT("\xed\xab\xee\xdb"), NULL, "an RPM package (unpack it first)", GFXD_PROBLEM_UNOPENED},
    {GFXD_TEXT("\x1f\x8b\x08"), NULL, "a gzip file (unpack it first)", GFXD_PROBLEM_UNOPENED},
    {GFXD_TEXT("\3757zXZ"), NULL, "an xz file (unpack it first)", GFXD_PROBLEM_UNOPENED},
    {GFXD_TEXT("\x28\xb5\x2f\xfd"), NULL, "a zstd file (unpack it first)", GFXD_PROBLEM_UNOPENED},
    {GFXD_TEXT("ustar"), NULL, "a tar archive (unpack it first)", GFXD_PROBLEM_UNOPENED, .magic_offset = 257},
    {GFXD_TEXT("MZ"), NULL, "a Windows program or DLL", GFXD_PROBLEM_UNOPENED},
    {GFXD_TEXT("\x64\x86"), NULL, "a COFF object", GFXD_PROBLEM_UNOPENED},
};

static const format *identify(gfxd_reader head) {
    for (const format *f = formats; f < formats + GFXD_COUNT(formats); f++) {
        /* A file that ends inside a signature goes to that format's walker, which calls it truncated. */
        const size_t size = f->walk && head.size && head.size < f->magic.size ? head.size : f->magic.size;
        if (head.size >= f->magic_offset + size && !memcmp(head.data + f->magic_offset, f->magic.data, size))
            return f;
    }
    return NULL;
}

static void walk_elf(gfxd_walker *walker, const gfxd_member *member, gfxd_reader head) {
    gfxd_elf_header header;
    if (!gfxd_elf_read_header(&head, &header))
        gfxd_walker_check_member(walker, member, head.err);
    else if (header.machine == GFXD_EM_AMDGPU)
        gfxd_walk_code_object(walker, member, &header);
    else if (member->entry_id)
        gfxd_walker_yield(walker, member, GFXD_IMAGE_OTHER, NULL);
    else
        gfxd_walk_host(walker, member);
}

static void walk_bundles(gfxd_walker *walker, const gfxd_member *member, gfxd_reader head) {
    (void)head;
    gfxd_walk_bundle_run(walker, member->range, member->depth, true);
}

void gfxd_walk_member(gfxd_walker *walker, const gfxd_member *member) {
    gfxd_error err = {0};
    uint8_t buffer[HEAD_SIZE];
    const gfxd_reader head = gfxd_range_read(gfxd_range_clip(member->range, 0, sizeof buffer), buffer, &err);
    if (member->depth > MAX_DEPTH)
        gfxd_fail(&err, member->range.offset, "containers are nested more than %d deep", MAX_DEPTH);
    if (!gfxd_walker_check_member(walker, member, &err))
        return;
    const format *found = identify(head);
    if (found && found->walk) {
        found->walk(walker, member, head);
    } else if (member->entry_id) {
        gfxd_walker_yield(walker, member, found ? found->kind : GFXD_IMAGE_OTHER, NULL);
    } else if (found) {
        gfxd_fail(&err, GFXD_NO_OFFSET, "this version cannot read %s", found->name);
        walker->visitor->problem(walker->visitor->context, found->problem, "", &err);
    }
}

bool gfxd_walker_wants(const gfxd_walker *walker, const gfxd_target *target) {
    return !walker->visitor->wants || walker->visitor->wants(walker->visitor->context, target);
}

void gfxd_walker_yield(gfxd_walker *walker, const gfxd_member *member, gfxd_image_kind kind,
                       const gfxd_elf_header *header) {
    const gfxd_identity identity = header ? gfxd_identify(member->range, header) : (gfxd_identity){0};
    gfxd_image model = {
        .range = member->range,
        .kind = kind,
        .target = member->target,
        .version = identity.version,
        .truncated = member->truncated,
        .in_file = member->range.source == walker->source,
        .file = walker->file,
        .bundle = member->bundle,
        .entry_id = member->entry_id,
    };
    if (!model.target.id[0]) {
        model.target = identity.target;
        if (!gfxd_walker_wants(walker, &model.target))
            return;
    }
    gfxd_error err = {0};
    gfxd_image *image = gfxd_image_create(&model, &err);
    if (gfxd_walker_check(walker, member->bundle, &model.target, &err))
        walker->stopped = !walker->visitor->image(walker->visitor->context, image);
    gfxd_image_release(image);
}

bool gfxd_walker_check(const gfxd_walker *walker, uint64_t bundle, const gfxd_target *target,
                       const gfxd_error *err) {
    if (!gfxd_failed(err))
        return true;
    const gfxd_place place = gfxd_place_in_bundle(bundle, target);
    walker->visitor->problem(walker->visitor->context, GFXD_PROBLEM_UNREADABLE, place.text, err);
    return false;
}

bool gfxd_walker_check_member(const gfxd_walker *walker, const gfxd_member *member, const gfxd_error *err) {
    return member->truncated ? !gfxd_failed(err)
                             : gfxd_walker_check(walker, member->bundle, &member->target, err);
}

void gfxd_walk(gfxd_range range, const char *file, const gfxd_visitor *visitor) {
    gfxd_walker walker = {.visitor = visitor, .file = file, .source = range.source};
    gfxd_walk_member(&walker, &(gfxd_member){.range = range, .bundle = GFXD_UNKNOWN});
}
