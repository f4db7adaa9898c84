/* What the walker and the files for each format share. */
#ifndef GFXD_CONTAINER_FORMAT_H
#define GFXD_CONTAINER_FORMAT_H

#include "base/text.h"
#include "container/walk.h"
#include "elf/elf.h"

#define GFXD_BUNDLE_MAGIC "__CLANG_OFFLOAD_BUNDLE__"
#define GFXD_COMPRESSED_MAGIC "CCOB"
#define GFXD_OFFLOAD_MAGIC "\x10\xff\x10\xad"
#define GFXD_BITCODE_MAGIC "BC\xc0\xde"
#define GFXD_KPACK_MAGIC "KPAK"
#define GFXD_AR_MAGIC "!<arch>\n"
#define GFXD_THIN_MAGIC "!<thin>\n"
#define GFXD_ZIP_MAGIC "PK\x03\x04"
#define GFXD_RPM_MAGIC "\xed\xab\xee\xdb"
#define GFXD_GZIP_MAGIC "\x1f\x8b\x08"
#define GFXD_ZSTD_INDEX_MAGIC "P*M\x18" /* of a file that was written in parallel */
#define GFXD_ZSTD_MAGIC "\x28\xb5\x2f\xfd"

typedef struct {
    const gfxd_visitor *visitor;
    const gfxd_walk_options *options;
    const char *file;
    gfxd_range input;
    gfxd_budget budget;
    uint64_t bundle_count, embedded_count; /* so far in this member, which gives the next its index */
    uint64_t image_count;
    uint64_t progress;
    uint64_t hashed;                     /* bytes */
    struct gfxd_split_host *split_hosts; /* whose kpack archives are not on disk */
    void *packed_binaries;               /* a search tree of those whose code a kpack archive has held */
    gfxd_arena arena;
    bool stopped;
} gfxd_walker;

/* Bytes to be identified, and what their containers said of them. The fields are those of an image. */
typedef struct {
    gfxd_range range, holder;
    unsigned depth;
    const char *path; /* on disk, if they are a whole file there; else NULL */
    const char *name; /* the way through archives */
    size_t library_size;
    uint64_t bundle, embedded;
    const char *entry_id;
    gfxd_target target; /* if its id is not empty, the visitor has said that it wants it */
    bool is_entry;      /* a container lists it as GPU code, so it is an image whatever it holds */
    bool is_text, is_from_kpack;
    gfxd_declaration declared;
    bool compressed;
    bool truncated; /* and reported as such */
} gfxd_member;

/* A part of `parent`, or what that unpacks to. */
gfxd_member gfxd_member_inside(const gfxd_member *parent, gfxd_range range);
/* The same for a bundle, which gets the next index. */
gfxd_member gfxd_member_bundle(gfxd_walker *walker, const gfxd_member *parent, gfxd_range range);
/* Adds to its name, from `arena`. A library is a file of its own, unlike an object in a static one. */
void gfxd_member_name(gfxd_member *member, gfxd_text name, bool is_library, gfxd_arena *arena,
                      gfxd_error *err);
/* Makes it an entry with this id, and returns whether it is a GPU's and the visitor wants it. */
bool gfxd_member_enter(const gfxd_walker *walker, gfxd_member *member, const char *id);

/* Identifies it and descends. */
void gfxd_walk_member(gfxd_walker *walker, const gfxd_member *member);
/* The same for a member of an archive, whose bundles are counted from 0. */
void gfxd_walk_named(gfxd_walker *walker, const gfxd_member *member);

/* One entry point for each format. */
typedef void gfxd_format_walker(gfxd_walker *walker, const gfxd_member *member);
gfxd_format_walker gfxd_walk_elf_host, gfxd_walk_coff, gfxd_walk_bundles, gfxd_walk_text_bundle,
    gfxd_walk_offload_binaries, gfxd_walk_ar, gfxd_walk_zip, gfxd_walk_tar, gfxd_walk_cpio,
    gfxd_walk_compressed_file, gfxd_walk_kpack, gfxd_walk_bitcode, gfxd_walk_spirv;
void gfxd_walk_code_object(gfxd_walker *walker, const gfxd_member *member, const gfxd_elf_header *header);

/* For formats that a few fixed bytes do not tell. */
typedef bool gfxd_format_test(gfxd_range range, gfxd_reader head);
gfxd_format_test gfxd_is_coff, gfxd_is_text_bundle, gfxd_is_cpio, gfxd_is_old_tar, gfxd_has_small_version;
/* Whatever comes before it, as a program that unpacks it does. */
bool gfxd_ends_as_zip(gfxd_range range);

/* The entry point for data that starts so, if that alone tells; else NULL. */
gfxd_format_walker *gfxd_walker_for(gfxd_reader head);
/* For data of no known format. */
gfxd_format_walker gfxd_walk_unknown;

/* Counts the work of reading it, and returns whether the walk goes on. */
bool gfxd_walker_enter(gfxd_walker *walker, const gfxd_member *member);
/* Notes how far the walk is, if the range is a part of the input. */
void gfxd_walker_reach(gfxd_walker *walker, gfxd_range range);
bool gfxd_walker_wants(const gfxd_walker *walker, const gfxd_target *target);
/* `header` is that of a code object whose bytes are there, and otherwise NULL. */
void gfxd_walker_yield(gfxd_walker *walker, const gfxd_member *member, gfxd_image_kind kind,
                       const gfxd_elf_header *header);
/* Reports `err` at the member's place if it has failed, and returns whether it has not. It is silent if the
 * member is known to be truncated. */
bool gfxd_walker_check(const gfxd_walker *walker, const gfxd_member *member, const gfxd_error *err);
void gfxd_walker_warn(const gfxd_walker *walker, const gfxd_member *member, const gfxd_error *err);
/* Opens a file that the input points to. NULL, with no error, if the visitor declines. */
gfxd_source *gfxd_walker_follow(gfxd_walker *walker, const char *path, gfxd_error *err);
/* `name`, taken from the folder of `file` unless it is absolute. Empty and an error without memory. */
const char *gfxd_path_beside(const char *file, gfxd_text name, gfxd_arena *arena, gfxd_error *err);

#endif
