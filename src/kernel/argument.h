/* A kernel's arguments, read from its metadata one at a time. */
#ifndef GFXD_KERNEL_ARGUMENT_H
#define GFXD_KERNEL_ARGUMENT_H

#include "base/msgpack.h"
#include "kernel/record.h"

typedef enum {
    GFXD_ARGUMENT_OFFSET,
    GFXD_ARGUMENT_SIZE,
    GFXD_ARGUMENT_VALUE_KIND,
    GFXD_ARGUMENT_NAME,
    GFXD_ARGUMENT_TYPE_NAME,
    GFXD_ARGUMENT_ADDRESS_SPACE,
    GFXD_ARGUMENT_ACCESS,
    GFXD_ARGUMENT_ACTUAL_ACCESS,
    GFXD_ARGUMENT_POINTEE_ALIGN,
    GFXD_ARGUMENT_IS_CONST,
    GFXD_ARGUMENT_IS_RESTRICT,
    GFXD_ARGUMENT_IS_VOLATILE,
    GFXD_ARGUMENT_IS_PIPE,
    GFXD_ARGUMENT_PROPERTY_COUNT,
} gfxd_argument_property;

/* Each value has the one type that its property allows, or GFXD_MSGPACK_INVALID if it is not stated. */
typedef struct {
    gfxd_msgpack value[GFXD_ARGUMENT_PROPERTY_COUNT];
} gfxd_argument;

typedef struct {
    gfxd_reader reader;
    uint64_t left;
    bool is_in_file; /* so that an error can give its offset */
} gfxd_arguments;

/* Its key in the metadata, without the dot. */
const char *gfxd_argument_key(gfxd_argument_property property);
gfxd_text gfxd_argument_dotted_key(gfxd_argument_property property);

gfxd_arguments gfxd_arguments_of(const gfxd_kernel *kernel, gfxd_error *err);
/* False after the last one, and at damage that it cannot get past. */
bool gfxd_arguments_next(gfxd_arguments *arguments, gfxd_argument *argument);

#endif
