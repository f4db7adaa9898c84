#include "query/descriptors.h"

#include "kernel/entry_point.h"
#include "run/job.h"

static const gfxd_key fault_keys[] = {
    {GFXD_KEY(gfxd_fault_row, severity)},
    {GFXD_KEY_NAMED(gfxd_fault_row, fault.register_name, "register")},
    {GFXD_KEY_NAMED(gfxd_fault_row, fault.field, "field")},
    {GFXD_KEY_NAMED(gfxd_fault_row, fault.byte, "byte")},
    {GFXD_KEY_NAMED(gfxd_fault_row, fault.bit, "bit")},
    {GFXD_KEY_NAMED(gfxd_fault_row, fault.width, "width")},
    {GFXD_KEY_AS(gfxd_fault_row, fault.value, "value", GFXD_KIND_SIGNED)},
    {GFXD_KEY(gfxd_fault_row, reason)},
    {GFXD_KEY(gfxd_fault_row, message)},
    GFXD_END_OF_KEYS,
};

static const gfxd_key field_value = {.kind = GFXD_KIND_INTEGER};

static const gfxd_key keys[] = {
    {GFXD_KEY_INLINE(gfxd_descriptor_row, origin, gfxd_origin_keys)},
    {GFXD_KEY(gfxd_descriptor_row, name)},
    {GFXD_KEY_AS(gfxd_descriptor_row, name, "demangled", GFXD_KIND_DEMANGLED)},
    {GFXD_KEY(gfxd_descriptor_row, address)},
    {GFXD_KEY_AS(gfxd_descriptor_row, bytes, "bytes", GFXD_KIND_BYTES)},
    {GFXD_KEY_MAP(gfxd_descriptor_row, fields, "fields", &field_value)},
    {GFXD_KEY_LIST(gfxd_descriptor_row, faults, "faults", GFXD_OBJECTS(fault_keys))},
    GFXD_END_OF_KEYS,
};

static const gfxd_table table = {"descriptors", keys};

static void each_field(const void *descriptor, gfxd_item_visitor *visitor) {
    for (const gfxd_field *f = NULL; (f = gfxd_descriptor_next_field(descriptor, f));)
        visitor->visit(visitor, f->name,
                       &(gfxd_integer){gfxd_field_value(descriptor, f), f->kind == GFXD_FIELD_SIGNED});
}

static void visit_fault(void *visitor, const gfxd_fault *fault) {
    const gfxd_fault_message message = gfxd_fault_describe(fault);
    gfxd_visit_item(visitor, &(gfxd_fault_row){*fault, fault->is_remark ? "remark" : "error", fault->reason,
                                               message.text});
}

static void each_fault(const void *source, gfxd_item_visitor *visitor) {
    const gfxd_kernel *kernel = source;
    gfxd_descriptor_check(kernel->descriptor, kernel->entry_fault, visit_fault, visitor);
}

static void yield_descriptors(gfxd_job *job, gfxd_out *out) {
    const gfxd_kernel_list kernels = gfxd_kernels_load(&job->elf, GFXD_FROM_DESCRIPTORS, &job->err);
    gfxd_judge_entries(&job->elf, kernels, &job->err);
    for (size_t i = 0; i < kernels.count; i++) {
        const gfxd_kernel *kernel = &kernels.items[i];
        const gfxd_descriptor *descriptor = kernel->descriptor;
        if (!descriptor || !gfxd_run_selects(job->run, kernel->name))
            continue;
        const gfxd_descriptor_row row = {gfxd_origin_of(job->run, job->image),
                                         job->image,
                                         descriptor,
                                         kernel->name,
                                         kernel->descriptor_symbol->value,
                                         {(const char *)descriptor->bytes, descriptor->size},
                                         {each_field, descriptor},
                                         {each_fault, kernel}};
        gfxd_yield(job->run, &row, out);
        job->found = true;
    }
}

static void answer(gfxd_run *run) {
    gfxd_rows_begin(run, &table, 0);
    gfxd_run_jobs(
        run, (gfxd_work){yield_descriptors, .wanted = GFXD_CODE_OBJECTS, .sought = "kernel descriptors"});
    gfxd_rows_end(run);
}

const gfxd_query_type gfxd_descriptors_query = {
    "descriptors",
    "every field of each kernel descriptor, and what is wrong with it",
    .tables = {&table},
    .answer = answer,
    .details = "An error is a value that the processor does not allow. A remark is a harmless one that\n"
               "compilers are known to write. Neither changes the exit code.\n",
    .examples = "  gfxdump descriptors -t gfx1030 -k init_engines librocrand.so\n"
                "  gfxdump descriptors --json kernel.co | jq '.descriptors[].faults[]'\n",
};
