#include "render/arguments.h"

#include "base/escape.h"
#include "kernel/argument.h"
#include "render/words.h"

#include <inttypes.h>

static void write_number(gfxd_out *out, const char *label, gfxd_msgpack value) {
    if (value.type == GFXD_MSGPACK_UNSIGNED)
        gfxd_out_format(out, "%s %-4" PRIu64 " ", label, value.number);
    else
        gfxd_out_format(out, "%s -    ", label);
}

/* Much as it would be declared: "global const restrict float* out". */
static void write_declaration(gfxd_out *out, const gfxd_argument *argument, size_t padding) {
    static const gfxd_argument_property words[] = {
        GFXD_ARGUMENT_ADDRESS_SPACE, GFXD_ARGUMENT_ACCESS,      GFXD_ARGUMENT_IS_CONST,
        GFXD_ARGUMENT_IS_VOLATILE,   GFXD_ARGUMENT_IS_RESTRICT, GFXD_ARGUMENT_IS_PIPE,
        GFXD_ARGUMENT_TYPE_NAME,     GFXD_ARGUMENT_NAME,
    };
    for (size_t i = 0; i < GFXD_COUNT(words); i++) {
        const gfxd_msgpack value = argument->value[words[i]];
        if (!value.number)
            continue;
        gfxd_out_repeat(out, ' ', padding + 1);
        padding = 0;
        if (value.type == GFXD_MSGPACK_BOOL)
            gfxd_out_string(out, gfxd_argument_key(words[i]) + strlen("is_"));
        else
            gfxd_out_printable(out, gfxd_msgpack_text(value));
    }
}

void gfxd_write_arguments(const gfxd_run *run, gfxd_out *out, const gfxd_kernel *kernel) {
    enum { KIND_WIDTH = sizeof "dynamic_shared_pointer" };
    gfxd_error reported = {0};
    gfxd_arguments all = gfxd_arguments_of(kernel, &reported);
    gfxd_argument argument;
    while (gfxd_arguments_next(&all, &argument)) {
        const gfxd_text kind = gfxd_msgpack_text(argument.value[GFXD_ARGUMENT_VALUE_KIND]);
        write_number(out, "    offset", argument.value[GFXD_ARGUMENT_OFFSET]);
        write_number(out, "size", argument.value[GFXD_ARGUMENT_SIZE]);
        gfxd_write_colored(run, out, gfxd_text_starts(kind, "hidden_") ? GFXD_DIM : NULL,
                           kind.size ? kind : gfxd_text_of("-"));
        write_declaration(out, &argument, kind.size < KIND_WIDTH ? KIND_WIDTH - kind.size : 0);
        gfxd_out_char(out, '\n');
    }
}
