#include "run/scope.h"

#define AT(member) offsetof(gfxd_scope, member)

static void parse_depth(const gfxd_setting *s) {
    gfxd_parse_count(s);
    if (*(const uint64_t *)s->member > GFXD_GREATEST_DEPTH)
        gfxd_fail(s->err, GFXD_NO_OFFSET, "--%s can be at most %d", s->option->name, GFXD_GREATEST_DEPTH);
}

const gfxd_option gfxd_selection_options[] = {
    {'t', "target", "ID", "only these targets: gfx90a, gfx90a:xnack-, 'gfx11*', mi300x", AT(targets),
     gfxd_parse_targets},
    {'k', "kernel", "PATTERN", "only these kernels: a name, else a part of one or a glob", AT(kernels),
     gfxd_parse_item},
    {0},
};

const gfxd_option gfxd_reading_options[] = {
    {'j', "threads", "N", "threads to use (default: all cores); the output is the same", AT(threads),
     gfxd_parse_count},
    {0, "scan", NULL, "also search a library's other data for embedded GPU code", AT(walk.scans_all)},
    {0, "verify", NULL, "unpack every compressed bundle and test its hash", AT(walk.verifies_all)},
    {0, "max-depth", "N", "allow containers nested this deep", AT(walk.limits.depth), parse_depth},
    {0, "max-size", "BYTES", "allow a bundle or member to unpack to this, as in 64G", AT(walk.limits.size),
     gfxd_parse_size},
    {0, "max-expansion", "N", "allow an input to unpack to N times its size", AT(walk.limits.expansion),
     gfxd_parse_count},
    {0},
};
