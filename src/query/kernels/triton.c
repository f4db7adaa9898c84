#include "query/kernels/triton.h"

#include "analysis/occupancy.h"
#include "base/text.h"

#include <json-c/json_object.h>
#include <json-c/json_tokener.h>

enum { LARGEST_MIB = 16, DEEPEST = 256 };

/* Python writes NaN and Infinity, so the parser is not strict. */
static json_object *parse(gfxd_text text, gfxd_error *err) {
    if (memchr(text.data, '\0', text.size)) {
        gfxd_fail(err, GFXD_NO_OFFSET, "it is not UTF-8 text");
        return NULL;
    }
    json_tokener *tokener = json_tokener_new_ex(DEEPEST);
    if (!tokener) {
        gfxd_fail_no_memory(err);
        return NULL;
    }
    json_object *root = json_tokener_parse_ex(tokener, text.data, (int)text.size + 1);
    const enum json_tokener_error status = json_tokener_get_error(tokener);
    const size_t end = json_tokener_get_parse_end(tokener);
    json_tokener_free(tokener);
    if (status != json_tokener_success)
        gfxd_fail(err, GFXD_NO_OFFSET, "it is not valid JSON: %s", json_tokener_error_desc(status));
    else if (end < text.size)
        gfxd_fail(err, GFXD_NO_OFFSET, "more follows its JSON document");
    return root;
}

static json_object *member(json_object *object, const char *key) {
    json_object *value = NULL;
    return json_object_object_get_ex(object, key, &value) ? value : NULL;
}

/* GFXD_UNKNOWN if it is absent or null. Some tools write every number with a fraction. */
static uint64_t count_of(json_object *object, const char *key, uint32_t least, uint32_t most,
                         gfxd_error *err) {
    json_object *value = member(object, key);
    const bool is_number =
        json_object_is_type(value, json_type_int) || json_object_is_type(value, json_type_double);
    const double number = is_number ? json_object_get_double(value) : -1;
    if (number >= least && number <= most && number == (uint32_t)number)
        return (uint32_t)number;
    if (value)
        gfxd_fail(err, GFXD_NO_OFFSET, "its \"%s\" is not a whole number from %u to %u", key, least, most);
    return GFXD_UNKNOWN;
}

static gfxd_text text_of(json_object *value, gfxd_arena *arena, gfxd_error *err) {
    const char *string = json_object_get_string(value);
    return gfxd_text_copy(gfxd_text_of(string ? string : ""), arena, err);
}

/* Triton 3 has an object for the target, and its first versions had a list of backend, arch and warp size. */
static json_object *arch_of(json_object *root) {
    json_object *target = member(root, "target");
    if (json_object_is_type(target, json_type_array))
        return json_object_array_get_idx(target, 1);
    return member(member(target, "arch") ? target : root, "arch");
}

static gfxd_triton_note note_of(json_object *root, gfxd_arena *arena, gfxd_error *err) {
    json_object *target = member(root, "target");
    const int signs = !!member(root, "num_warps") + !!member(root, "shared") + !!member(target, "backend");
    if (signs < 2)
        return (gfxd_triton_note){0};
    const gfxd_triton_note note = {
        {count_of(root, "num_warps", 1, GFXD_LARGEST_WORKGROUP, err),
         count_of(root, "num_stages", 0, UINT32_MAX, err), count_of(root, "shared", 0, UINT32_MAX, err)},
        text_of(member(root, "name"), arena, err),
        text_of(arch_of(root), arena, err),
        count_of(member(root, "warp_size") ? root : target, "warp_size", 1, GFXD_LARGEST_WORKGROUP, err),
    };
    if (note.launch.num_warps == GFXD_UNKNOWN || note.launch.shared == GFXD_UNKNOWN)
        gfxd_fail(err, GFXD_NO_OFFSET, "it has no \"%s\"",
                  note.launch.shared == GFXD_UNKNOWN ? "shared" : "num_warps");
    return note;
}

gfxd_triton_note gfxd_triton_read(gfxd_range range, gfxd_arena *arena, gfxd_error *err) {
    if (range.size > LARGEST_MIB << 20) {
        gfxd_fail(err, GFXD_NO_OFFSET, "it has more than %d MiB", LARGEST_MIB);
        return (gfxd_triton_note){0};
    }
    gfxd_arena scratch = {0};
    gfxd_reader r = gfxd_range_load(range, &scratch, err);
    const gfxd_text text = gfxd_text_copy(gfxd_read_text(&r, r.size), &scratch, err);
    json_object *root = parse(gfxd_text_after(text, gfxd_byte_order_mark_size(text)), err);
    const gfxd_triton_note note = note_of(root, arena, err);
    json_object_put(root);
    gfxd_arena_free(&scratch);
    return gfxd_failed(err) ? (gfxd_triton_note){0} : note;
}
