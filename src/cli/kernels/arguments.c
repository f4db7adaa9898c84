#include "cli/kernels/arguments.h"

#include "base/escape.h"
#include "cli/table.h"
#include "kernel/argument.h"

#include <inttypes.h>

void cli_arguments_check(const gfxd_kernel *kernel, gfxd_error *err) {
    gfxd_arguments all = gfxd_arguments_of(kernel, err);
    gfxd_argument argument;
    while (gfxd_arguments_next(&all, &argument))
        ;
}

static cli_cell cell_of(gfxd_msgpack value) {
    switch (value.type) {
    case GFXD_MSGPACK_UNSIGNED:
        return cli_number(value.number);
    case GFXD_MSGPACK_BOOL:
        return cli_bool(value.number);
    case GFXD_MSGPACK_STRING:
        return cli_text(gfxd_msgpack_text(value));
    default:
        return cli_string(NULL);
    }
}

void cli_arguments_json(gfxd_out *out, const void *tree) {
    gfxd_error reported = {0};
    gfxd_arguments all = gfxd_arguments_of(tree, &reported);
    gfxd_argument argument;
    gfxd_out_char(out, '[');
    for (const char *comma = ""; gfxd_arguments_next(&all, &argument); comma = ", ") {
        cli_column keys[GFXD_ARGUMENT_PROPERTY_COUNT];
        cli_cell cells[GFXD_ARGUMENT_PROPERTY_COUNT];
        for (gfxd_argument_property i = 0; i < GFXD_ARGUMENT_PROPERTY_COUNT; i++) {
            keys[i] = (cli_column){gfxd_argument_key(i)};
            cells[i] = cell_of(argument.value[i]);
        }
        gfxd_out_string(out, comma);
        cli_write_object(out, keys, GFXD_ARGUMENT_PROPERTY_COUNT, cells);
    }
    gfxd_out_char(out, ']');
}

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

void cli_arguments_text(const cli_run *run, gfxd_out *out, const gfxd_kernel *kernel) {
    enum { KIND_WIDTH = sizeof "dynamic_shared_pointer" };
    gfxd_error reported = {0};
    gfxd_arguments all = gfxd_arguments_of(kernel, &reported);
    gfxd_argument argument;
    while (gfxd_arguments_next(&all, &argument)) {
        const gfxd_text kind = gfxd_msgpack_text(argument.value[GFXD_ARGUMENT_VALUE_KIND]);
        write_number(out, "    offset", argument.value[GFXD_ARGUMENT_OFFSET]);
        write_number(out, "size", argument.value[GFXD_ARGUMENT_SIZE]);
        cli_write_colored(run, out, gfxd_text_starts(kind, "hidden_") ? CLI_DIM : NULL,
                          kind.size ? kind : gfxd_text_of("-"));
        write_declaration(out, &argument, kind.size < KIND_WIDTH ? KIND_WIDTH - kind.size : 0);
        gfxd_out_char(out, '\n');
    }
}
