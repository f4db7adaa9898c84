#include "kernel/schema.h"

#include "base/msgpack.h"
#include "base/text.h"

enum { REQUIRED = 1, IS_LIST = 2 };

typedef struct rule {
    gfxd_text key; /* NULL after the last */
    gfxd_msgpack_type type;
    unsigned flags;
    unsigned length;         /* of a list; 0 for any */
    const char *choices;     /* of a string, each between commas; NULL for any */
    const struct rule *keys; /* of a map */
} rule;

#define INTEGER GFXD_MSGPACK_UNSIGNED
#define STRING GFXD_MSGPACK_STRING
#define TRUTH GFXD_MSGPACK_BOOL

static const char accesses[] = ",read_only,write_only,read_write,";
static const char kinds[] =
    ",global_buffer,by_value,hidden_none,hidden_global_offset_x,hidden_global_offset_y,"
    "hidden_global_offset_z,hidden_block_count_x,hidden_block_count_y,hidden_block_count_z,"
    "hidden_group_size_x,hidden_group_size_y,hidden_group_size_z,hidden_remainder_x,hidden_remainder_y,"
    "hidden_remainder_z,hidden_grid_dims,hidden_printf_buffer,hidden_hostcall_buffer,"
    "hidden_multigrid_sync_arg,hidden_heap_v1,hidden_default_queue,hidden_completion_action,"
    "hidden_dynamic_lds_size,hidden_private_base,hidden_shared_base,hidden_queue_ptr,"
    "dynamic_shared_pointer,sampler,image,pipe,queue,";

static const rule argument[] = {
    {GFXD_TEXT(".offset"), INTEGER, REQUIRED},
    {GFXD_TEXT(".size"), INTEGER, REQUIRED},
    {GFXD_TEXT(".value_kind"), STRING, REQUIRED, .choices = kinds},
    {GFXD_TEXT(".address_space"), STRING, .choices = ",global,private,constant,local,generic,region,"},
    {GFXD_TEXT(".access"), STRING, .choices = accesses},
    {GFXD_TEXT(".actual_access"), STRING, .choices = accesses},
    {GFXD_TEXT(".name"), STRING},
    {GFXD_TEXT(".type_name"), STRING},
    {GFXD_TEXT(".pointee_align"), INTEGER},
    {GFXD_TEXT(".is_const"), TRUTH},
    {GFXD_TEXT(".is_restrict"), TRUTH},
    {GFXD_TEXT(".is_volatile"), TRUTH},
    {GFXD_TEXT(".is_pipe"), TRUTH},
    {{0}},
};

static const rule kernel[] = {
    {GFXD_TEXT(".args"), GFXD_MSGPACK_MAP, IS_LIST, .keys = argument},
    {GFXD_TEXT(".name"), STRING, REQUIRED},
    {GFXD_TEXT(".symbol"), STRING, REQUIRED},
    {GFXD_TEXT(".kernarg_segment_size"), INTEGER, REQUIRED},
    {GFXD_TEXT(".kernarg_segment_align"), INTEGER, REQUIRED},
    {GFXD_TEXT(".group_segment_fixed_size"), INTEGER, REQUIRED},
    {GFXD_TEXT(".private_segment_fixed_size"), INTEGER, REQUIRED},
    {GFXD_TEXT(".wavefront_size"), INTEGER, REQUIRED},
    {GFXD_TEXT(".max_flat_workgroup_size"), INTEGER, REQUIRED},
    {GFXD_TEXT(".sgpr_count"), INTEGER, REQUIRED},
    {GFXD_TEXT(".vgpr_count"), INTEGER, REQUIRED},
    {GFXD_TEXT(".sgpr_spill_count"), INTEGER},
    {GFXD_TEXT(".vgpr_spill_count"), INTEGER},
    {GFXD_TEXT(".language"), STRING, .choices = ",OpenCL C,OpenCL C++,HCC,HIP,OpenMP,Assembler,"},
    {GFXD_TEXT(".language_version"), INTEGER, IS_LIST, 2},
    {GFXD_TEXT(".reqd_workgroup_size"), INTEGER, IS_LIST, 3},
    {GFXD_TEXT(".workgroup_size_hint"), INTEGER, IS_LIST, 3},
    {GFXD_TEXT(".cluster_dims"), INTEGER, IS_LIST, 3},
    {GFXD_TEXT(".vec_type_hint"), STRING},
    {GFXD_TEXT(".device_enqueue_symbol"), STRING},
    {GFXD_TEXT(".uses_dynamic_stack"), TRUTH},
    {GFXD_TEXT(".workgroup_processor_mode"), INTEGER},
    {GFXD_TEXT(".uniform_work_group_size"), INTEGER},
    {{0}},
};

static const rule document[] = {
    {GFXD_TEXT("amdhsa.version"), INTEGER, REQUIRED | IS_LIST, 2},
    {GFXD_TEXT("amdhsa.kernels"), GFXD_MSGPACK_MAP, REQUIRED | IS_LIST, .keys = kernel},
    {GFXD_TEXT("amdhsa.printf"), STRING, IS_LIST},
    {{0}},
};

enum { REMEMBERED = 64 };

/* Kernels in a row have much the same arguments, so what was sound at a place in a list is remembered. */
typedef struct {
    gfxd_reader r;
    gfxd_schema_visitor *visit;
    void *context;
    gfxd_schema_fault place; /* the kernel and the argument that are being read */
    size_t faults;
    gfxd_text sound_arguments[REMEMBERED];
} checker;

static bool is_choice(const char *choices, gfxd_text text) {
    for (const char *at = choices + 1, *end; (end = strchr(at, ',')); at = end + 1)
        if (gfxd_text_equal((gfxd_text){at, (size_t)(end - at)}, text))
            return true;
    return false;
}

/* This and the functions after it return whether to go on. */
static bool refuse(checker *c, size_t pos, const rule *broken, gfxd_schema_fault fault) {
    fault.key = broken->key.data;
    fault.offset = c->r.origin + pos;
    fault.kernel = c->place.kernel;
    fault.argument = c->place.argument;
    c->faults++;
    return c->visit(c->context, &fault);
}

static bool refuse_value(checker *c, size_t start, const rule *broken, const char *what, bool is_harmless) {
    c->r.pos = start;
    return gfxd_msgpack_skip(&c->r, 1) &&
           refuse(c, start, broken, (gfxd_schema_fault){.what = what, .is_harmless = is_harmless});
}

static bool check_value(checker *c, const rule *r);

static bool check_keys(checker *c, size_t start, uint64_t count, const rule *keys) {
    uint32_t seen = 0;
    for (; count; count--) {
        const gfxd_msgpack key = gfxd_msgpack_read(&c->r);
        const gfxd_text name = key.type == STRING ? gfxd_msgpack_text(key) : (gfxd_text){"", 0};
        const rule *r = keys;
        while (r->key.data && !gfxd_text_equal(r->key, name))
            r++;
        seen |= UINT32_C(1) << (r - keys);
        if (!(r->key.data ? check_value(c, r) : gfxd_msgpack_skip(&c->r, 1)))
            return false;
    }
    for (const rule *r = keys; r->key.data; r++)
        if ((r->flags & REQUIRED) && !(seen >> (r - keys) & 1) &&
            !refuse(c, start, r, (gfxd_schema_fault){.what = "is missing", true}))
            return false;
    return true;
}

static bool is_number(gfxd_msgpack_type type) {
    return type == INTEGER || type == TRUTH;
}

static bool check_item(checker *c, const rule *r) {
    const size_t start = c->r.pos;
    const gfxd_msgpack item = gfxd_msgpack_read(&c->r);
    if ((item.type == GFXD_MSGPACK_NEGATIVE ? INTEGER : item.type) != r->type)
        return refuse_value(c, start, r, "has the wrong type",
                            !(r->flags & REQUIRED) && is_number(item.type) && is_number(r->type));
    if (r->choices && !is_choice(r->choices, gfxd_msgpack_text(item)))
        return refuse_value(c, start, r, "has an unknown value",
                            r->choices != kinds || gfxd_text_starts(gfxd_msgpack_text(item), "hidden_"));
    return !r->keys || check_keys(c, start, item.number, r->keys);
}

static bool check_argument(checker *c, const rule *r, gfxd_text *sound) {
    gfxd_reader start = c->r;
    if (sound->size && gfxd_skip_repeat(&c->r, *sound))
        return true;
    const size_t before = c->faults;
    const bool goes_on = check_item(c, r);
    *sound = gfxd_read_text(&start, c->faults == before ? c->r.pos - start.pos : 0);
    return goes_on;
}

static bool check_value(checker *c, const rule *r) {
    if (!(r->flags & IS_LIST))
        return check_item(c, r);
    const size_t start = c->r.pos;
    const gfxd_msgpack list = gfxd_msgpack_read(&c->r);
    if (list.type != GFXD_MSGPACK_ARRAY)
        return refuse_value(c, start, r, "is not a list", false);
    if (r->length && list.number != r->length)
        return refuse_value(c, start, r, "has the wrong length", false);
    const gfxd_schema_fault outer = c->place;
    bool goes_on = true;
    for (uint64_t i = 0; i < list.number && goes_on; i++) {
        gfxd_reader rest = c->r;
        if (r->keys == kernel)
            c->place.kernel = gfxd_read_text(&rest, gfxd_reader_left(&rest));
        c->place.argument = r->keys == argument ? i + 1 : outer.argument;
        goes_on = r->keys == argument ? check_argument(c, r, &c->sound_arguments[i % REMEMBERED])
                                      : check_item(c, r);
    }
    c->place = outer;
    return goes_on;
}

static bool walk(gfxd_reader r, gfxd_schema_visitor *visit, void *context) {
    static const rule root = {GFXD_TEXT("the document"), GFXD_MSGPACK_MAP, .keys = document};
    return check_item(&(checker){r, visit, context}, &root);
}

void gfxd_schema_faults(gfxd_reader r, gfxd_schema_visitor *visit, void *context) {
    walk(r, visit, context);
}

static bool fail(void *err, const gfxd_schema_fault *fault) {
    return gfxd_fail(err, fault->offset, "in the metadata, %s %s", fault->key, fault->what);
}

bool gfxd_check_schema(gfxd_reader r) {
    return walk(r, fail, r.err);
}
