/* What the parts of `where` share. */
#ifndef GFXD_CLI_WHERE_WHERE_H
#define GFXD_CLI_WHERE_WHERE_H

#include "cli/source_lines.h"
#include "cli/table.h"
#include "listing/lines.h"
#include "listing/regions.h"

typedef struct {
    uint64_t value;
    size_t index;    /* in the order in which they were given */
    bool is_decimal; /* though hex without its 0x may have been meant */
} where_address;

typedef struct {
    where_address *items;
    size_t count;
    uint64_t load_base;
    gfxd_arena arena;
} where_addresses;

/* From the operands after the first, from standard input, and from --load-base. Says what is wrong with any,
 * and then returns false, but keeps the others. */
bool where_read_addresses(const cli_options *options, where_addresses *addresses);

enum { WHERE_NEIGHBOURS = 3 }; /* on each side */

typedef struct {
    uint64_t address;
    gfxd_line_facts is;
    char text[GFXD_MAX_TEXT];
} where_instruction;

/* An address in one code object. */
typedef struct {
    const gfxd_image *image;
    const gfxd_region *region;
    gfxd_text section;
    uint64_t given, address; /* the latter is the object's own */
    bool is_in_function;     /* and not in padding, or in code without a symbol */
    where_instruction instructions[2 * WHERE_NEIGHBOURS + 1];
    size_t instruction_count, hit;
    gfxd_frame frames[GFXD_MAX_FRAMES];
    size_t frame_count;
    cli_source_lines *lines;
} where_location;

extern const cli_layout where_layout;
/* In the table's format. From any thread. */
void where_write(const cli_table *table, const where_location *location, gfxd_out *out);

#endif
