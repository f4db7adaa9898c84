#include "kernel/descriptor.h"

#include <ctype.h>
#include <gfxdump/gfxdump.h>
#include <inttypes.h>
#include <stdio.h>

enum { RSRC3 = 44, RSRC1 = 48, RSRC2 = 52, PROPERTIES = 56, PRELOAD = 58, REGISTERS_END = 60 };

enum {
    ALL = GFXD_AMDGCN,
    BEFORE_GFX10 = ALL & ~GFXD_GFX10_UP,
    BEFORE_GFX12 = ALL & ~GFXD_GFX12_UP,
    GFX125_UP = GFXD_GFX125 | GFXD_GFX13,
    BEFORE_GFX125 = ALL & ~GFX125_UP,
    SCRATCH_BUFFER = ALL & ~GFXD_ARCHITECTED_SCRATCH,
    PRELOADING = GFXD_UNIFIED | GFX125_UP,
};

/* The rows that code refers to. The table names them too, so that the compiler warns of an overlap. */
enum { LDS, SCRATCH, KERNARG, ENTRY, ACCUM_OFFSET };
enum { VGPRS = 17, SGPRS = 18, WAVE32 = 65, DYNAMIC_STACK = 66 };

/* In byte order. A bit that no row claims on a processor is reserved there. */
static const gfxd_field fields[] = {
    [LDS] = {"group_segment_fixed_size", 0, 0, 32, ALL, .directive = "group_segment_fixed_size"},
    [SCRATCH] = {"private_segment_fixed_size", 4, 0, 32, ALL, .directive = "private_segment_fixed_size"},
    [KERNARG] = {"kernarg_size", 8, 0, 32, ALL, .directive = "kernarg_size"},
    [ENTRY] = {"kernel_code_entry_byte_offset", 16, 0, 64, ALL, GFXD_FIELD_SIGNED},

    [ACCUM_OFFSET] = {"accum_offset", RSRC3, 0, 6, GFXD_UNIFIED, GFXD_FIELD_ACCUM_OFFSET,
                      .directive = "accum_offset"},
    {"shared_vgpr_count", RSRC3, 0, 4, GFXD_GFX10 | GFXD_GFX11, .directive = "shared_vgpr_count"},
    {"inst_pref_size", RSRC3, 4, 6, GFXD_GFX11, .directive = "inst_pref_size"},
    {"inst_pref_size", RSRC3, 4, 8, GFXD_GFX12_UP, .directive = "inst_pref_size"},
    {"trap_on_start", RSRC3, 10, 1, GFXD_GFX11, GFXD_FIELD_LAUNCH},
    {"trap_on_end", RSRC3, 11, 1, GFXD_GFX11, GFXD_FIELD_LAUNCH},
    {"glg_en", RSRC3, 13, 1, GFXD_GFX12_UP},
    {"named_barrier_count", RSRC3, 14, 3, GFX125_UP, .most = 4, .directive = "named_barrier_count"},
    {"tg_split", RSRC3, 16, 1, GFXD_UNIFIED, .directive = "tg_split"},
    {"enable_dynamic_vgpr", RSRC3, 17, 1, GFX125_UP},
    {"tcp_split", RSRC3, 18, 3, GFX125_UP},
    {"enable_didt_throttle", RSRC3, 21, 1, GFX125_UP},
    {"image_op", RSRC3, 31, 1, GFXD_GFX11_UP},

    [VGPRS] = {"granulated_workitem_vgpr_count", RSRC1, 0, 6, ALL, GFXD_FIELD_VGPRS,
               .directive = "next_free_vgpr"},
    [SGPRS] = {"granulated_wavefront_sgpr_count", RSRC1, 6, 4, BEFORE_GFX10, GFXD_FIELD_SGPRS,
               .directive = "next_free_sgpr"},
    {"granulated_wavefront_sgpr_count", RSRC1, 6, 4, GFXD_GFX10_UP, GFXD_FIELD_UNUSED_SGPRS,
     .directive = "next_free_sgpr"},
    {"priority", RSRC1, 10, 2, ALL, GFXD_FIELD_LAUNCH},
    {"float_round_mode_32", RSRC1, 12, 2, ALL, GFXD_FIELD_ROUNDING, .directive = "float_round_mode_32"},
    {"float_round_mode_16_64", RSRC1, 14, 2, ALL, GFXD_FIELD_ROUNDING, .directive = "float_round_mode_16_64"},
    {"float_denorm_mode_32", RSRC1, 16, 2, ALL, GFXD_FIELD_DENORMALS, .directive = "float_denorm_mode_32"},
    {"float_denorm_mode_16_64", RSRC1, 18, 2, ALL, GFXD_FIELD_DENORMALS,
     .directive = "float_denorm_mode_16_64"},
    {"priv", RSRC1, 20, 1, ALL, GFXD_FIELD_LAUNCH},
    {"enable_dx10_clamp", RSRC1, 21, 1, BEFORE_GFX12, .directive = "dx10_clamp"},
    {"wg_rr_en", RSRC1, 21, 1, GFXD_GFX12_UP, .directive = "round_robin_scheduling"},
    {"debug_mode", RSRC1, 22, 1, ALL, GFXD_FIELD_LAUNCH},
    {"enable_ieee_mode", RSRC1, 23, 1, BEFORE_GFX12, .directive = "ieee_mode"},
    {"disable_perf", RSRC1, 23, 1, GFXD_GFX12_UP, GFXD_FIELD_ZERO},
    {"bulky", RSRC1, 24, 1, ALL, GFXD_FIELD_LAUNCH},
    {"cdbg_user", RSRC1, 25, 1, ALL, GFXD_FIELD_LAUNCH},
    {"fp16_ovfl", RSRC1, 26, 1, GFXD_GFX9_UP, .directive = "fp16_overflow"},
    {"flat_scratch_is_nv", RSRC1, 27, 1, GFX125_UP},
    {"wgp_mode", RSRC1, 29, 1, GFXD_GFX10_UP & ~GFXD_GFX125, .directive = "workgroup_processor_mode"},
    {"mem_ordered", RSRC1, 30, 1, GFXD_GFX10_UP, .directive = "memory_ordered"},
    {"fwd_progress", RSRC1, 31, 1, GFXD_GFX10_UP, .directive = "forward_progress"},

    {"enable_private_segment", RSRC2, 0, 1, ALL, .directive = "enable_private_segment"},
    {"user_sgpr_count", RSRC2, 1, 5, BEFORE_GFX125, GFXD_FIELD_USER_SGPR_COUNT,
     .directive = "user_sgpr_count"},
    {"user_sgpr_count", RSRC2, 1, 6, GFX125_UP, GFXD_FIELD_USER_SGPR_COUNT, .directive = "user_sgpr_count"},
    {"enable_trap_handler", RSRC2, 6, 1, BEFORE_GFX12, GFXD_FIELD_LAUNCH},
    {"enable_dynamic_vgpr", RSRC2, 6, 1, GFXD_GFX120},
    {"enable_sgpr_workgroup_id_x", RSRC2, 7, 1, ALL, .directive = "system_sgpr_workgroup_id_x"},
    {"enable_sgpr_workgroup_id_y", RSRC2, 8, 1, ALL, .directive = "system_sgpr_workgroup_id_y"},
    {"enable_sgpr_workgroup_id_z", RSRC2, 9, 1, ALL, .directive = "system_sgpr_workgroup_id_z"},
    {"enable_sgpr_workgroup_info", RSRC2, 10, 1, ALL, .directive = "system_sgpr_workgroup_info"},
    {"enable_vgpr_workitem_id", RSRC2, 11, 2, ALL, GFXD_FIELD_WORKITEM_IDS, .most = 2,
     .directive = "system_vgpr_workitem_id"},
    {"enable_exception_address_watch", RSRC2, 13, 1, ALL, GFXD_FIELD_LAUNCH},
    {"enable_exception_memory", RSRC2, 14, 1, ALL, GFXD_FIELD_LAUNCH},
    {"granulated_lds_size", RSRC2, 15, 9, ALL, GFXD_FIELD_LAUNCH},
    {"enable_exception_ieee_754_fp_invalid_operation", RSRC2, 24, 1, ALL,
     .directive = "exception_fp_ieee_invalid_op"},
    {"enable_exception_fp_denormal_source", RSRC2, 25, 1, ALL, .directive = "exception_fp_denorm_src"},
    {"enable_exception_ieee_754_fp_division_by_zero", RSRC2, 26, 1, ALL,
     .directive = "exception_fp_ieee_div_zero"},
    {"enable_exception_ieee_754_fp_overflow", RSRC2, 27, 1, ALL, .directive = "exception_fp_ieee_overflow"},
    {"enable_exception_ieee_754_fp_underflow", RSRC2, 28, 1, ALL, .directive = "exception_fp_ieee_underflow"},
    {"enable_exception_ieee_754_fp_inexact", RSRC2, 29, 1, ALL, .directive = "exception_fp_ieee_inexact"},
    {"enable_exception_int_divide_by_zero", RSRC2, 30, 1, ALL, .directive = "exception_int_div_zero"},

    {"enable_sgpr_private_segment_buffer", PROPERTIES, 0, 1, SCRATCH_BUFFER, .user_sgprs = 4,
     .directive = "user_sgpr_private_segment_buffer"},
    {"enable_sgpr_dispatch_ptr", PROPERTIES, 1, 1, ALL, .user_sgprs = 2,
     .directive = "user_sgpr_dispatch_ptr"},
    {"enable_sgpr_queue_ptr", PROPERTIES, 2, 1, ALL, .user_sgprs = 2, .directive = "user_sgpr_queue_ptr"},
    {"enable_sgpr_kernarg_segment_ptr", PROPERTIES, 3, 1, ALL, .user_sgprs = 2,
     .directive = "user_sgpr_kernarg_segment_ptr"},
    {"enable_sgpr_dispatch_id", PROPERTIES, 4, 1, ALL, .user_sgprs = 2, .directive = "user_sgpr_dispatch_id"},
    {"enable_sgpr_flat_scratch_init", PROPERTIES, 5, 1, SCRATCH_BUFFER, .user_sgprs = 2,
     .directive = "user_sgpr_flat_scratch_init"},
    {"enable_sgpr_private_segment_size", PROPERTIES, 6, 1, ALL, .user_sgprs = 1,
     .directive = "user_sgpr_private_segment_size"},
    [WAVE32] = {"enable_wavefront_size32", PROPERTIES, 10, 1, GFXD_GFX10_UP, .directive = "wavefront_size32"},
    [DYNAMIC_STACK] = {"uses_dynamic_stack", PROPERTIES, 11, 1, ALL, GFXD_FIELD_DYNAMIC_STACK,
                       .directive = "uses_dynamic_stack"},

    {"kernarg_preload_spec_length", PRELOAD, 0, 7, PRELOADING, .user_sgprs = 1,
     .directive = "user_sgpr_kernarg_preload_length"},
    {"kernarg_preload_spec_offset", PRELOAD, 7, 9, PRELOADING,
     .directive = "user_sgpr_kernarg_preload_offset"},
};

_Static_assert(GFXD_COUNT(fields) <= GFXD_DESCRIPTOR_MOST_FIELDS, "callers size arrays by this");

static const gfxd_field *const fields_end = fields + GFXD_COUNT(fields);

static unsigned family_of(const gfxd_descriptor *d) {
    return d->processor ? d->processor->family & (unsigned)ALL : 0;
}

static bool has_field(const gfxd_descriptor *d, const gfxd_field *field) {
    return field->families == ALL || (field->families & family_of(d));
}

const gfxd_field *gfxd_descriptor_next_field(const gfxd_descriptor *descriptor, const gfxd_field *field) {
    for (field = field ? field + 1 : fields; field < fields_end; field++)
        if (has_field(descriptor, field))
            return field;
    return NULL;
}

uint64_t gfxd_field_value(const gfxd_descriptor *descriptor, const gfxd_field *field) {
    const uint8_t *bytes = descriptor->bytes + field->offset;
    if (field->width == 64)
        return gfxd_bytes_le(bytes, 8);
    return gfxd_bytes_le(bytes, 4) >> field->shift & ((UINT64_C(1) << field->width) - 1);
}

uint64_t gfxd_descriptor_value(const gfxd_descriptor *descriptor, const char *name) {
    for (const gfxd_field *field = NULL; (field = gfxd_descriptor_next_field(descriptor, field));)
        if (strcmp(field->name, name) == 0)
            return gfxd_field_value(descriptor, field);
    return 0;
}

static uint64_t value_at(const gfxd_descriptor *d, size_t row) {
    return gfxd_field_value(d, &fields[row]);
}

const char *gfxd_field_register(const gfxd_field *field) {
    switch (field->offset) {
    case RSRC3:
        return "COMPUTE_PGM_RSRC3";
    case RSRC1:
        return "COMPUTE_PGM_RSRC1";
    case RSRC2:
        return "COMPUTE_PGM_RSRC2";
    case PROPERTIES:
        return "KERNEL_CODE_PROPERTIES";
    case PRELOAD:
        return "KERNARG_PRELOAD";
    default:
        return NULL;
    }
}

uint32_t gfxd_field_register_value(const gfxd_descriptor *descriptor, const gfxd_field *field) {
    const uint32_t word = (uint32_t)gfxd_bytes_le(descriptor->bytes + field->offset, 4);
    return field->offset < PROPERTIES ? word : word & 0xffff;
}

static unsigned accum_offset(const gfxd_descriptor *d) {
    return ((unsigned)value_at(d, ACCUM_OFFSET) + 1) * 4;
}

gfxd_reservation gfxd_descriptor_reservation(const gfxd_descriptor *descriptor) {
    const unsigned family = family_of(descriptor);
    const uint64_t kernarg_bytes = value_at(descriptor, KERNARG);
    gfxd_reservation r = {
        .lds_bytes = value_at(descriptor, LDS),
        .scratch_bytes = value_at(descriptor, SCRATCH),
        .kernarg_bytes = kernarg_bytes ? kernarg_bytes : GFXD_UNKNOWN, /* producers may leave it out */
        .vgprs = GFXD_UNKNOWN,
        .agprs = GFXD_UNKNOWN,
        .sgprs = GFXD_UNKNOWN,
        .wave_size = !(family & BEFORE_GFX10) && value_at(descriptor, WAVE32) ? 32 : 64,
        .dynamic_stack = descriptor->version >= 5 ? value_at(descriptor, DYNAMIC_STACK) : GFXD_UNKNOWN,
        .entry_offset = value_at(descriptor, ENTRY),
    };
    if (family & GFXD_GFX125)
        r.wave_size = 32;
    const uint64_t vgpr_blocks = value_at(descriptor, VGPRS) + 1;
    if (family & GFXD_GFX125)
        r.vgprs = vgpr_blocks * 16;
    else if (family)
        r.vgprs = vgpr_blocks * ((family & GFXD_UNIFIED) || r.wave_size == 32 ? 8 : 4);
    if ((family & GFXD_UNIFIED) && accum_offset(descriptor) <= r.vgprs)
        r.agprs = r.vgprs - accum_offset(descriptor);
    if (family & BEFORE_GFX10)
        r.sgprs = (value_at(descriptor, SGPRS) + 1) * 8;
    return r;
}

gfxd_meaning gfxd_field_meaning(const gfxd_descriptor *descriptor, const gfxd_field *field) {
    static const gfxd_meaning rounding[] = {
        {"to nearest even"}, {"toward +infinity"}, {"toward -infinity"}, {"toward zero"}};
    static const gfxd_meaning denormals[] = {
        {"flush inputs and results"}, {"flush results"}, {"flush inputs"}, {"keep denormals"}};
    static const gfxd_meaning workitem_ids[] = {{"x"}, {"x and y"}, {"x, y and z"}, {"undefined"}};
    const uint64_t value = gfxd_field_value(descriptor, field);
    gfxd_meaning m = {""};
    switch (field->kind) {
    case GFXD_FIELD_ROUNDING:
        return rounding[value];
    case GFXD_FIELD_DENORMALS:
        return denormals[value];
    case GFXD_FIELD_WORKITEM_IDS:
        return workitem_ids[value];
    case GFXD_FIELD_UNUSED_SGPRS:
        return (gfxd_meaning){"unused"};
    case GFXD_FIELD_VGPRS:
    case GFXD_FIELD_SGPRS: {
        const gfxd_reservation r = gfxd_descriptor_reservation(descriptor);
        const bool scalar = field->kind == GFXD_FIELD_SGPRS;
        if (r.vgprs != GFXD_UNKNOWN)
            (void)snprintf(m.text, sizeof m.text, "%u %cGPRs", (unsigned)(scalar ? r.sgprs : r.vgprs),
                           scalar ? 'S' : 'V');
        return m;
    }
    case GFXD_FIELD_ACCUM_OFFSET:
        (void)snprintf(m.text, sizeof m.text, "AGPRs start at register %u", accum_offset(descriptor));
        return m;
    default:
        return m;
    }
}

static unsigned implied_user_sgprs(const gfxd_descriptor *d) {
    unsigned count = 0;
    for (const gfxd_field *f = NULL; (f = gfxd_descriptor_next_field(d, f));)
        count += f->user_sgprs * (unsigned)gfxd_field_value(d, f);
    return count;
}

#define EXPLAIN(fault, ...) (void)snprintf((fault)->reason, sizeof((fault)->reason), __VA_ARGS__)

/* Gives `fault`, which holds the field's value, a reason if that value is wrong. */
static void judge(const gfxd_descriptor *d, const gfxd_field *field, gfxd_fault *fault) {
    const bool set = fault->value != 0;
    const unsigned family = family_of(d);
    if (field->most && fault->value > field->most) {
        EXPLAIN(fault, "the largest valid value is %u", field->most);
    } else if (field->kind == GFXD_FIELD_LAUNCH && set) {
        EXPLAIN(fault, "it is filled in at dispatch and must be 0 in a file");
    } else if (field->kind == GFXD_FIELD_ZERO && set) {
        EXPLAIN(fault, "it must be 0");
    } else if (field->kind == GFXD_FIELD_UNUSED_SGPRS && set) {
        fault->is_remark = true;
        EXPLAIN(fault, "it is reserved from gfx10 on, but older compilers fill it in");
    } else if (field->kind == GFXD_FIELD_DYNAMIC_STACK && set && d->version < 5) {
        fault->is_remark = true;
        EXPLAIN(fault, "it is reserved before code object v5, but compilers set it there too");
    } else if (field->kind == GFXD_FIELD_USER_SGPR_COUNT && fault->value < implied_user_sgprs(d)) {
        EXPLAIN(fault, "the enabled user SGPRs need %u", implied_user_sgprs(d));
    } else if (field->kind == GFXD_FIELD_ACCUM_OFFSET || (field->kind == GFXD_FIELD_VGPRS && family)) {
        const unsigned vgprs = (unsigned)gfxd_descriptor_reservation(d).vgprs;
        if (field->kind == GFXD_FIELD_ACCUM_OFFSET && accum_offset(d) > vgprs)
            EXPLAIN(fault, "AGPRs would start at register %u of %u", accum_offset(d), vgprs);
        if (vgprs > 256 && !(family & (GFXD_UNIFIED | GFX125_UP)))
            EXPLAIN(fault, "that is %u VGPRs, and a wave can have 256", vgprs);
    }
}

static unsigned first_bit(const gfxd_field *field) {
    return field->offset * 8U + field->shift;
}

/* The row that holds a bit: this processor's if it has one, else another's, else NULL. */
static const gfxd_field *field_holding(const gfxd_descriptor *d, unsigned bit) {
    const gfxd_field *foreign = NULL;
    for (const gfxd_field *f = fields; f < fields_end && first_bit(f) <= bit; f++) {
        if (bit >= first_bit(f) + f->width)
            continue;
        if (has_field(d, f))
            return f;
        foreign = foreign ? foreign : f;
    }
    return foreign;
}

static bool is_set(const gfxd_descriptor *d, unsigned bit) {
    return d->bytes[bit / 8] >> bit % 8 & 1;
}

/* The set bits from `bit` on that are reserved alike, up to the end of the byte. */
static gfxd_fault reserved_run(const gfxd_descriptor *d, unsigned bit, const gfxd_field *foreign) {
    gfxd_field place = {.offset = (uint8_t)(bit / 8)};
    if (place.offset >= RSRC3 && place.offset < REGISTERS_END)
        place.offset &= place.offset < PROPERTIES ? 0xfc : 0xfe;
    gfxd_fault fault = {false, gfxd_field_register(&place), foreign ? foreign->name : "reserved", bit / 8,
                        bit - place.offset * 8U};
    do {
        fault.value |= UINT64_C(1) << fault.width++;
        bit++;
    } while (bit % 8 && is_set(d, bit) && field_holding(d, bit) == foreign);
    if (foreign && d->processor)
        EXPLAIN(&fault, "it is reserved on %s", d->processor->name);
    else
        EXPLAIN(&fault, "reserved bits must be 0");
    return fault;
}

/* Visits the faults among the bits from `bit` up to `end`, which no field of this processor holds. */
static void check_reserved(const gfxd_descriptor *d, unsigned bit, unsigned end, gfxd_fault_visitor *visit,
                           void *context) {
    while (bit < end) {
        /* On an unknown processor any register bit may have a use. */
        if (is_set(d, bit) && (d->processor || bit / 8 < RSRC3 || bit / 8 >= REGISTERS_END)) {
            const gfxd_fault fault = reserved_run(d, bit, field_holding(d, bit));
            visit(context, &fault);
            bit += fault.width;
        } else {
            bit++;
        }
    }
}

void gfxd_descriptor_check(const gfxd_descriptor *descriptor, const char *entry_fault,
                           gfxd_fault_visitor *visit, void *context) {
    unsigned bit = 0;
    for (const gfxd_field *f = NULL; (f = gfxd_descriptor_next_field(descriptor, f));) {
        check_reserved(descriptor, bit, first_bit(f), visit, context);
        bit = first_bit(f) + f->width;
        gfxd_fault fault = {.register_name = gfxd_field_register(f),
                            .field = f->name,
                            .byte = first_bit(f) / 8,
                            .bit = f->shift,
                            .width = f->width,
                            .value = gfxd_field_value(descriptor, f)};
        judge(descriptor, f, &fault);
        if (f == &fields[ENTRY] && entry_fault)
            EXPLAIN(&fault, "%s", entry_fault);
        if (fault.reason[0])
            visit(context, &fault);
    }
    check_reserved(descriptor, bit, 8 * GFXD_DESCRIPTOR_SIZE, visit, context);
}

gfxd_fault_message gfxd_fault_describe(const gfxd_fault *fault) {
    char bits[32], value[32], name[64] = "";
    if (fault->width == 1) {
        (void)snprintf(bits, sizeof bits, "bit %u", fault->bit);
        (void)snprintf(value, sizeof value, "is %s", fault->value ? "set" : "clear");
    } else {
        (void)snprintf(bits, sizeof bits, "bits %u:%u", fault->bit + fault->width - 1, fault->bit);
        (void)snprintf(value, sizeof value, "hold %" PRId64, (int64_t)fault->value);
    }
    for (size_t i = 0; i + 1 < sizeof name && fault->field[i]; i++)
        name[i] = (char)toupper((unsigned char)fault->field[i]);
    gfxd_fault_message m;
    (void)snprintf(m.text, sizeof m.text, "%s%s%s (%s) %s at descriptor byte %u; %s",
                   fault->register_name ? fault->register_name : "", fault->register_name ? " " : "", bits,
                   name, value, fault->byte, fault->reason);
    return m;
}
