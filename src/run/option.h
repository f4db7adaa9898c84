/* Options by name, for the command line and the C API alike. A table of them describes a struct. */
#ifndef GFXD_RUN_OPTION_H
#define GFXD_RUN_OPTION_H

#include "base/strings.h"

typedef struct gfxd_option gfxd_option;

/* One value that is given for an option. */
typedef struct {
    const gfxd_option *option;
    const char *text; /* it lasts as long as the arena */
    void *member;
    gfxd_arena *arena;
    gfxd_error *err;
} gfxd_setting;

typedef void gfxd_option_parser(const gfxd_setting *setting);

/* How the command line gives it. */
typedef enum { GFXD_BY_FLAG, GFXD_AS_FIRST_OPERAND, GFXD_AS_LATER_OPERANDS } gfxd_option_place;

/* A row with no name ends a table. */
struct gfxd_option {
    char letter; /* 0 if it has none */
    const char *name;
    const char *value; /* its name in help; NULL for a switch, whose member is a bool */
    const char *help;
    size_t offset;
    gfxd_option_parser *parse;
    const char *(*choice)(size_t index); /* the values to offer, and then NULL; may be NULL */
    gfxd_option_place place;
};

/* NULL if the table has none of that name. */
const gfxd_option *gfxd_option_find(const gfxd_option *table, const char *name);
/* `text` is NULL for a switch. */
void gfxd_option_apply(const gfxd_option *option, void *options, const char *text, gfxd_arena *arena,
                       gfxd_error *err);

gfxd_option_parser gfxd_parse_string;  /* a const char * */
gfxd_option_parser gfxd_parse_count;   /* a uint64_t from 1 up */
gfxd_option_parser gfxd_parse_size;    /* the same, with a unit such as K */
gfxd_option_parser gfxd_parse_item;    /* adds one trimmed string to a gfxd_strings */
gfxd_option_parser gfxd_parse_items;   /* adds each of a list, as people type or paste one */
gfxd_option_parser gfxd_parse_targets; /* the same, and says that targets are meant */

#endif
