#include "kernel/argument.h"

#include "base/text.h"

static const struct {
    gfxd_text key;
    gfxd_msgpack_type type;
} properties[GFXD_ARGUMENT_PROPERTY_COUNT] = {
    [GFXD_ARGUMENT_OFFSET] = {GFXD_TEXT(".offset"), GFXD_MSGPACK_UNSIGNED},
    [GFXD_ARGUMENT_SIZE] = {GFXD_TEXT(".size"), GFXD_MSGPACK_UNSIGNED},
    [GFXD_ARGUMENT_VALUE_KIND] = {GFXD_TEXT(".value_kind"), GFXD_MSGPACK_STRING},
    [GFXD_ARGUMENT_NAME] = {GFXD_TEXT(".name"), GFXD_MSGPACK_STRING},
    [GFXD_ARGUMENT_TYPE_NAME] = {GFXD_TEXT(".type_name"), GFXD_MSGPACK_STRING},
    [GFXD_ARGUMENT_ADDRESS_SPACE] = {GFXD_TEXT(".address_space"), GFXD_MSGPACK_STRING},
    [GFXD_ARGUMENT_ACCESS] = {GFXD_TEXT(".access"), GFXD_MSGPACK_STRING},
    [GFXD_ARGUMENT_ACTUAL_ACCESS] = {GFXD_TEXT(".actual_access"), GFXD_MSGPACK_STRING},
    [GFXD_ARGUMENT_POINTEE_ALIGN] = {GFXD_TEXT(".pointee_align"), GFXD_MSGPACK_UNSIGNED},
    [GFXD_ARGUMENT_IS_CONST] = {GFXD_TEXT(".is_const"), GFXD_MSGPACK_BOOL},
    [GFXD_ARGUMENT_IS_RESTRICT] = {GFXD_TEXT(".is_restrict"), GFXD_MSGPACK_BOOL},
    [GFXD_ARGUMENT_IS_VOLATILE] = {GFXD_TEXT(".is_volatile"), GFXD_MSGPACK_BOOL},
    [GFXD_ARGUMENT_IS_PIPE] = {GFXD_TEXT(".is_pipe"), GFXD_MSGPACK_BOOL},
};

const char *gfxd_argument_key(gfxd_argument_property property) {
    return properties[property].key.data + 1;
}

gfxd_text gfxd_argument_dotted_key(gfxd_argument_property property) {
    return properties[property].key;
}

gfxd_arguments gfxd_arguments_of(const gfxd_kernel *kernel, gfxd_error *err) {
    gfxd_arguments all = {gfxd_text_reader(kernel->args, kernel->args_offset, err), 0,
                          kernel->args_offset != GFXD_NO_OFFSET};
    if (kernel->args.size)
        gfxd_msgpack_enter(&all.reader, GFXD_MSGPACK_ARRAY, "a kernel's .args in the metadata", &all.left);
    return all;
}

static void store(gfxd_argument *argument, gfxd_text key, gfxd_msgpack value, uint64_t offset,
                  gfxd_error *err) {
    for (size_t i = 0; i < GFXD_COUNT(properties); i++) {
        if (!gfxd_text_equal(properties[i].key, key))
            continue;
        if (value.type == properties[i].type)
            argument->value[i] = value;
        else
            gfxd_fail(err, offset, "an argument's %s in the metadata has the wrong type",
                      properties[i].key.data);
    }
}

bool gfxd_arguments_next(gfxd_arguments *arguments, gfxd_argument *argument) {
    gfxd_reader *r = &arguments->reader;
    uint64_t pairs = 0;
    if (!arguments->left || !gfxd_msgpack_enter(r, GFXD_MSGPACK_MAP, "an argument in the metadata", &pairs))
        return false;
    arguments->left--;
    *argument = (gfxd_argument){0};
    for (; pairs; pairs--) {
        const gfxd_text key = gfxd_msgpack_text(gfxd_msgpack_read_whole(r));
        const uint64_t offset = arguments->is_in_file ? gfxd_reader_offset(r) : GFXD_NO_OFFSET;
        store(argument, key, gfxd_msgpack_read_whole(r), offset, r->err);
    }
    return true;
}
