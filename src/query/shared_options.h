/* Options that several queries have. Each macro gives rows for a table that describes `type`. */
#ifndef GFXD_QUERY_SHARED_OPTIONS_H
#define GFXD_QUERY_SHARED_OPTIONS_H

#include "run/option.h"

gfxd_option_parser gfxd_parse_block_size, gfxd_parse_dynamic_lds, gfxd_parse_wave_size, gfxd_parse_path_map;
const char *gfxd_wave_size_choice(size_t index);

/* clang-format off */
/* A const char *. `what` is "DIR" or "FILE". */
#define GFXD_OUTPUT_OPTION(type, member, what) \
    {'o', "output", what, "where to write", offsetof(type, member), gfxd_parse_string}
/* A gfxd_launch. */
#define GFXD_LAUNCH_OPTIONS(type, member) \
    {0, "block-size", "N", "work-items in a workgroup, as in 256 or 16x16, for occupancy", \
     offsetof(type, member) + offsetof(gfxd_launch, block_size), gfxd_parse_block_size}, \
    {0, "dynamic-lds", "N", "bytes of LDS that a launch adds, for occupancy; overrides Triton's", \
     offsetof(type, member) + offsetof(gfxd_launch, dynamic_lds), gfxd_parse_dynamic_lds}
/* An unsigned, which is 0 for each kernel's own. */
#define GFXD_WAVE_SIZE_OPTION(type, member) \
    {0, "wave-size", "N", "read RDNA code as 32 or 64 lanes, whatever its kernels say", offsetof(type, member), \
     gfxd_parse_wave_size, gfxd_wave_size_choice}
/* A bool, and a gfxd_strings with each as OLD=NEW. */
#define GFXD_SOURCE_OPTIONS(type, shows_source, path_maps) \
    {0, "source", NULL, "show the source text too", offsetof(type, shows_source)}, \
    {0, "path-map", "OLD=NEW", "look for sources under NEW where their paths start with OLD", \
     offsetof(type, path_maps), gfxd_parse_path_map}
/* clang-format on */

#endif
