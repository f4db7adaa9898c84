/* What the parts of `where` share. */
#ifndef GFXD_CLI_WHERE_WHERE_H
#define GFXD_CLI_WHERE_WHERE_H

#include "run/source_lines.h"
#include "cli/table.h"
#include "listing/listing.h"

/* Digits alone may be hex, as in our listings, or decimal, as in our JSON. */
typedef enum { WHERE_HEX, WHERE_DECIMAL, WHERE_RADIX_COUNT } where_radix;

/* From the worst to the best. The last two are for names. */
typedef enum {
    WHERE_NO_FIT,
    WHERE_INSIDE_INSTRUCTION,
    WHERE_IN_PADDING,
    WHERE_AT_INSTRUCTION,
    WHERE_BY_SHORT_NAME,
    WHERE_BY_FULL_NAME,
} where_fit;

typedef struct {
    uint64_t value[WHERE_RADIX_COUNT];
    bool has[WHERE_RADIX_COUNT]; /* one or both */
    bool is_bare;                /* nothing but its digits tells its radix */
} where_number;

/* The radix of a number that has just one, and else hex. */
static inline where_radix where_usual_radix(const where_number *number) {
    return number->has[WHERE_HEX] ? WHERE_HEX : WHERE_DECIMAL;
}

/* As it was given. */
typedef struct {
    where_number number;
    gfxd_text symbol; /* that the number is an offset from, or empty */
    /* What the search finds, by the radix of the load base and that of the number. */
    where_fit best[WHERE_RADIX_COUNT][WHERE_RADIX_COUNT];
    where_radix chosen;
} where_address;

typedef struct {
    where_address *items;
    size_t count;
    where_number load_base;
    where_radix base_radix; /* once it is chosen */
    gfxd_arena arena;
} where_addresses;

/* From the operands after the first, from standard input, and from --load-base. Says what is wrong with any,
 * and then returns false, but keeps the others. */
bool where_read_addresses(const cli_options *options, where_addresses *addresses);

/* One way to read an address. */
typedef struct {
    size_t index; /* of the address */
    where_radix base_radix, radix;
    uint64_t value; /* in the object; with a name, from that symbol */
    gfxd_text name; /* without spaces */
    where_fit name_fit;
} where_reading;

typedef struct {
    where_reading *items;
    size_t count;
} where_reading_list;

/* Every way to read every address, sorted for the functions below. */
typedef struct {
    where_reading_list numbers, names;
} where_readings;

where_readings where_list_readings(where_addresses *addresses, gfxd_error *err);
/* Whether any may be in `size` bytes from an address of an object. */
bool where_may_hold(const where_readings *all, uint64_t start, uint64_t size);
/* Those in the region's code, in the order of their values, which are all addresses. */
where_reading_list where_readings_in(const where_readings *all, const gfxd_region *region, gfxd_arena *arena,
                                     gfxd_error *err);
/* In turn, after the search. Chooses each radix by what fits, and warns where it was in doubt. Returns false,
 * after a message, if the load base cannot be told. */
bool where_choose_readings(cli_run *run, where_addresses *addresses);

enum { WHERE_NEIGHBOURS = 3 }; /* on each side */

typedef struct {
    uint64_t address;
    bool branches;
    uint64_t target;
    size_t length;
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

static inline bool where_is_padding(const where_location *l) {
    return !l->is_in_function && l->region->symbol->type != GFXD_STT_SECTION;
}

extern const cli_layout where_layout;
/* In the table's format. From any thread. */
void where_write(const cli_table *table, const where_location *location, gfxd_out *out);

#endif
