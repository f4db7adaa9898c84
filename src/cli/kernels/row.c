#include "cli/kernels/row.h"

#include "cli/kernels/arguments.h"
#include "cli/kernels/mix.h"
#include "kernel/demangle.h"

#include <ctype.h>
#include <inttypes.h>

/* The properties come in the order of gfxd_kernel_property. */
enum { NAME = CLI_ORIGIN_COUNT, DEMANGLED, FIRST_PROPERTY };
enum { OCCUPANCY = FIRST_PROPERTY + GFXD_KERNEL_PROPERTY_COUNT };
enum { WAVES = OCCUPANCY, COMPILER_WAVES, LIMITER, BLOCK_SIZE, BLOCK_SOURCE, DYNAMIC_LDS, NEXT_STEP };
enum { DETAILS = NEXT_STEP + 1 };
enum { IS_UPPER_BOUND = DETAILS, LDS_SOURCE, MOST_WAVES, LARGEST_BLOCK, ARCH_VGPRS, NUM_WARPS, NUM_STAGES };
enum { ARGS = NUM_STAGES + 1, MIX, COLUMN_COUNT };

_Static_assert((int)COLUMN_COUNT == (int)CLI_KERNEL_COLUMNS, "a table has room for each column");

#define PROPERTY(name) (FIRST_PROPERTY + GFXD_KERNEL_##name)

static const cli_column columns[COLUMN_COUNT] = {
    CLI_ORIGIN_COLUMNS,
    [NAME] = {"name"},
    [DEMANGLED] = {"demangled", "KERNEL", CLI_NAME},
    [PROPERTY(ADDRESS)] = {"address"},
    [PROPERTY(CODE_BYTES)] = {"code_bytes", "CODE", CLI_COUNT, 6},
    [PROPERTY(VGPRS)] = {"vgprs", "VGPR", CLI_COUNT},
    [PROPERTY(AGPRS)] = {"agprs", "AGPR", CLI_COUNT},
    [PROPERTY(SGPRS)] = {"sgprs", "SGPR", CLI_COUNT},
    [PROPERTY(VGPR_SPILLS)] = {"vgpr_spills", "VSPILL", CLI_COST},
    [PROPERTY(SGPR_SPILLS)] = {"sgpr_spills", "SSPILL", CLI_COST},
    [PROPERTY(LDS_BYTES)] = {"lds_bytes", "LDS", CLI_COUNT, 5},
    [PROPERTY(SCRATCH_BYTES)] = {"scratch_bytes", "SCRATCH", CLI_COST},
    [PROPERTY(KERNARG_BYTES)] = {"kernarg_bytes"},
    [PROPERTY(WAVE_SIZE)] = {"wave_size", "WAVE", CLI_COUNT, .is_minor = true},
    [PROPERTY(MAX_WORKGROUP_SIZE)] = {"max_workgroup_size"},
    [PROPERTY(DYNAMIC_STACK)] = {"dynamic_stack"},
    [WAVES] = {"waves_per_simd", "OCC", CLI_COUNT, .group = "occupancy"},
    [COMPILER_WAVES] = {"compiler_waves_per_simd", .group = "occupancy"},
    [LIMITER] = {"limiter", "LIMIT", .group = "occupancy"},
    [BLOCK_SIZE] = {"block_size", "BLOCK", CLI_COUNT, .group = "occupancy"},
    [BLOCK_SOURCE] = {"block_size_source", .group = "occupancy"},
    [DYNAMIC_LDS] = {"dynamic_lds", .group = "occupancy"},
    [NEXT_STEP] = {"next_step", .group = "occupancy"},
    [IS_UPPER_BOUND] = {"is_upper_bound", .group = "occupancy"},
    [LDS_SOURCE] = {"dynamic_lds_source", .group = "occupancy"},
    [MOST_WAVES] = {"max_waves_per_simd", .group = "occupancy"},
    [LARGEST_BLOCK] = {"largest_block_size", .group = "occupancy"},
    [ARCH_VGPRS] = {"arch_vgprs"},
    [NUM_WARPS] = {"num_warps"},
    [NUM_STAGES] = {"num_stages"},
    [ARGS] = {"args"},
    [MIX] = {"mix"},
};

/* Puts columns or cells in the order of the format, and returns how many it has. Scripts count the columns of
 * CSV, so there the details come last. */
static size_t arrange(const cli_options *options, void *items, size_t item_size) {
    char *const all = items, trees[2 * sizeof(cli_column)];
    size_t size = 0;
    for (size_t i = ARGS; i < COLUMN_COUNT; i++) {
        memcpy(trees + size, all + i * item_size, item_size);
        size += (i == ARGS ? options->args : options->shows_mix) ? item_size : 0;
    }
    const size_t place = options->format == CLI_CSV ? DETAILS : ARGS;
    memmove(all + place * item_size + size, all + place * item_size, (ARGS - place) * item_size);
    memcpy(all + place * item_size, trees, size);
    return ARGS + size / item_size;
}

_Static_assert(sizeof(cli_cell) <= sizeof(cli_column), "`arrange` has room for two of either");

void cli_kernel_table_init(cli_kernel_table *table, cli_run *run) {
    static const int shown[] = {
        CLI_FILE_AT,
        CLI_TARGET_AT,
        PROPERTY(VGPRS),
        PROPERTY(AGPRS),
        PROPERTY(SGPRS),
        PROPERTY(VGPR_SPILLS),
        PROPERTY(SGPR_SPILLS),
        PROPERTY(LDS_BYTES),
        PROPERTY(SCRATCH_BYTES),
        PROPERTY(WAVE_SIZE),
        BLOCK_SIZE,
        WAVES,
        LIMITER,
        PROPERTY(CODE_BYTES),
        DEMANGLED,
        CLI_END,
    };
    memcpy(table->columns, columns, sizeof columns);
    const size_t count = arrange(run->options, table->columns, sizeof *columns);
    cli_table_init(&table->rows, run, (cli_layout){CLI_KERNELS_ARRAY, table->columns, count, shown});
}

const char *cli_kernel_property_key(gfxd_kernel_property property) {
    return columns[FIRST_PROPERTY + property].key;
}

static const char *const block_sources[] = {
    [GFXD_BLOCK_AS_ASKED] = "option", [GFXD_BLOCK_AS_REQUIRED] = "required",
    [GFXD_BLOCK_AT_MOST] = "maximum", [GFXD_BLOCK_BY_TRITON] = "triton",
    [GFXD_BLOCK_FITTED] = "fitted",
};

static const char *const lds_sources[] = {
    [GFXD_LDS_ALL_STATIC] = "none",
    [GFXD_LDS_AS_ASKED] = "option",
    [GFXD_LDS_BY_TRITON] = "triton",
    [GFXD_LDS_OF_UNKNOWN_SIZE] = "unknown",
};

static gfxd_row_details details_of(const gfxd_kernel *kernel, const gfxd_occupancy *o) {
    const gfxd_triton_launch *triton = &kernel->footprint.triton;
    gfxd_row_details d = {GFXD_UNKNOWN, GFXD_UNKNOWN, GFXD_UNKNOWN, GFXD_UNKNOWN};
    if (o->quarters != GFXD_UNKNOWN)
        d = (gfxd_row_details){o->is_upper_bound, o->launch.lds_source, o->most_waves, o->largest_block};
    d.arch_vgprs = gfxd_kernel_arch_vgprs(kernel);
    d.num_warps = triton->num_warps ? triton->num_warps : GFXD_UNKNOWN;
    d.num_stages = triton->num_warps ? triton->num_stages : GFXD_UNKNOWN;
    return d;
}

static gfxd_stated_occupancy state(const gfxd_kernel *kernel, const gfxd_occupancy *o, bool as_text) {
    static const char *const limiters[][2] = {
        [GFXD_LIMITED_BY_NOTHING] = {"none", "none"},
        [GFXD_LIMITED_BY_VGPRS] = {"vgprs", "VGPRs"},
        [GFXD_LIMITED_BY_LDS] = {"lds", "LDS"},
        [GFXD_LIMITED_BY_SGPRS] = {"sgprs", "SGPRs"},
        [GFXD_LIMITED_BY_SLOTS] = {"workgroup-slots", "slots"},
        [GFXD_LIMITED_BY_BLOCK_SIZE] = {"block-size", "block"},
    };
    if (o->quarters == GFXD_UNKNOWN)
        return (gfxd_stated_occupancy){GFXD_UNKNOWN, GFXD_UNKNOWN, GFXD_UNKNOWN, GFXD_UNKNOWN,
                                       .details = details_of(kernel, o)};
    return (gfxd_stated_occupancy){o->quarters,
                                   o->compiler_waves,
                                   o->launch.block_size,
                                   o->launch.dynamic_lds,
                                   limiters[o->limiter][as_text],
                                   block_sources[o->launch.block_source],
                                   .details = details_of(kernel, o)};
}

gfxd_stated_occupancy cli_kernel_occupancy(const gfxd_kernel *kernel, gfxd_launch launch, bool as_text) {
    const gfxd_occupancy o = gfxd_occupancy_of(kernel, launch);
    return state(kernel, &o, as_text);
}

gfxd_launch cli_stated_launch(const gfxd_stated_occupancy *o) {
    const bool was_asked =
        o->block_source && strcmp(o->block_source, block_sources[GFXD_BLOCK_AS_ASKED]) == 0;
    const uint64_t source = o->details.lds_source,
                   bytes = o->dynamic_lds != GFXD_UNKNOWN ? o->dynamic_lds : 0;
    return (gfxd_launch){was_asked && o->block_size != GFXD_UNKNOWN ? o->block_size : 0,
                         source == GFXD_LDS_BY_TRITON            ? 0
                         : source == GFXD_LDS_AS_ASKED && !bytes ? GFXD_NO_DYNAMIC_LDS
                                                                 : bytes};
}

static void fill_figures(cli_cell cells[COLUMN_COUNT], const uint64_t value[GFXD_KERNEL_PROPERTY_COUNT],
                         const gfxd_stated_occupancy *o) {
    const gfxd_row_details *d = &o->details;
    for (size_t i = 0; i < GFXD_KERNEL_PROPERTY_COUNT; i++)
        cli_set_number(&cells[FIRST_PROPERTY + i], value[i]);
    const uint64_t dynamic_stack = value[GFXD_KERNEL_DYNAMIC_STACK];
    if (dynamic_stack != GFXD_UNKNOWN) {
        cells[PROPERTY(DYNAMIC_STACK)] = cli_bool(dynamic_stack);
        cells[PROPERTY(SCRATCH_BYTES)].mark = dynamic_stack ? '+' : '\0';
    }
    cli_set_number(&cells[WAVES], o->quarters);
    if (o->quarters != GFXD_UNKNOWN)
        cells[WAVES].kind = CLI_CELL_QUARTERS;
    cli_set_number(&cells[COMPILER_WAVES], o->compiler_waves);
    cells[LIMITER] = cli_string(o->limiter);
    cli_set_number(&cells[BLOCK_SIZE], o->block_size);
    cells[BLOCK_SOURCE] = cli_string(o->block_source);
    cli_set_number(&cells[DYNAMIC_LDS], o->dynamic_lds);
    cells[NEXT_STEP] = cli_string(o->next_step);
    cells[IS_UPPER_BOUND] =
        d->is_upper_bound == GFXD_UNKNOWN ? cli_string(NULL) : cli_bool(d->is_upper_bound);
    cells[LDS_SOURCE] = cli_string(d->lds_source == GFXD_UNKNOWN ? NULL : lds_sources[d->lds_source]);
    cli_set_number(&cells[MOST_WAVES], d->most_waves);
    cli_set_number(&cells[LARGEST_BLOCK], d->largest_block);
    cli_set_number(&cells[ARCH_VGPRS], d->arch_vgprs);
    cli_set_number(&cells[NUM_WARPS], d->num_warps);
    cli_set_number(&cells[NUM_STAGES], d->num_stages);
}

static gfxd_occupancy fill(const cli_options *options, cli_cell cells[COLUMN_COUNT],
                           const cli_kernel_row *row, gfxd_text demangled) {
    const gfxd_kernel *kernel = &row->kernel;
    memcpy(cells, row->origin, CLI_ORIGIN_COUNT * sizeof *cells);
    cells[NAME] = cli_text(kernel->name);
    cells[DEMANGLED] = cli_text(demangled);
    const gfxd_occupancy o = gfxd_occupancy_of(kernel, options->launch);
    const gfxd_stated_occupancy stated = state(kernel, &o, options->format == CLI_TEXT);
    fill_figures(cells, kernel->value, &stated);
    cells[ARGS] = kernel->metadata.size ? cli_tree(cli_arguments_json, kernel) : cli_string(NULL);
    cells[MIX] = row->mix ? cli_tree(cli_mix_json, row->mix) : cli_string(NULL);
    return o;
}

static void add_dynamic_lds(cli_cell *lds, const gfxd_effective_launch *launch) {
    cli_set_number(lds, gfxd_total_lds(lds->number, launch->dynamic_lds));
    lds->mark = launch->lds_source == GFXD_LDS_OF_UNKNOWN_SIZE ? '+' : '\0';
}

enum { BOUND_SIZE = CLI_QUARTERS_MAX + 2 };

/* For people, VGPR and AGPR add up, LDS is all that a workgroup takes, and a bound shows as one. */
static void word_figures(cli_cell cells[COLUMN_COUNT], const gfxd_occupancy *o, char room[BOUND_SIZE]) {
    cells[PROPERTY(VGPRS)] = cells[ARCH_VGPRS];
    add_dynamic_lds(&cells[PROPERTY(LDS_BYTES)], &o->launch);
    if (o->is_upper_bound)
        cells[WAVES] =
            cli_text((gfxd_text){room, (size_t)(cli_put_quarters(stpcpy(room, "<="), o->quarters) - room)});
}

void cli_kernel_record_json(gfxd_out *out, const void *record) {
    const gfxd_record *r = record;
    char buffer[GFXD_DEMANGLED_MAX];
    cli_cell cells[COLUMN_COUNT] = {
        [CLI_FILE_AT] = cli_string(r->unit->file),
        [CLI_MEMBER_AT] = cli_string(r->unit->member),
        [CLI_BUNDLE_AT] = cli_number(r->unit->bundle),
        [CLI_TARGET_AT] = cli_string(r->unit->target),
        [NAME] = cli_text(r->name->text),
        [DEMANGLED] = cli_text(gfxd_demangle(r->name->text, buffer)),
    };
    fill_figures(cells, r->value, &r->occupancy);
    cli_write_object(out, columns, ARGS, cells);
}

void cli_kernel_row_read(cli_cell_reader *read, void *context, cli_stored_row *row) {
    gfxd_stated_occupancy *o = &row->record.occupancy;
    gfxd_row_details *d = &o->details;
    const char *lds_source = NULL;
    const char **const texts[COLUMN_COUNT] = {
        [CLI_FILE_AT] = &row->unit.file,
        [CLI_MEMBER_AT] = &row->unit.member,
        [CLI_TARGET_AT] = &row->unit.target,
        [NAME] = &row->name.data,
        [LIMITER] = &o->limiter,
        [BLOCK_SOURCE] = &o->block_source,
        [NEXT_STEP] = &o->next_step,
        [LDS_SOURCE] = &lds_source,
    };
    uint64_t *numbers[COLUMN_COUNT] = {
        [CLI_BUNDLE_AT] = &row->unit.bundle,   [WAVES] = &o->quarters,
        [COMPILER_WAVES] = &o->compiler_waves, [BLOCK_SIZE] = &o->block_size,
        [DYNAMIC_LDS] = &o->dynamic_lds,       [IS_UPPER_BOUND] = &d->is_upper_bound,
        [MOST_WAVES] = &d->most_waves,         [LARGEST_BLOCK] = &d->largest_block,
        [ARCH_VGPRS] = &d->arch_vgprs,         [NUM_WARPS] = &d->num_warps,
        [NUM_STAGES] = &d->num_stages,
    };
    for (size_t i = 0; i < GFXD_KERNEL_PROPERTY_COUNT; i++)
        numbers[FIRST_PROPERTY + i] = &row->record.value[i];
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        cli_cell cell = {.kind = texts[i]                                              ? CLI_CELL_TEXT
                                 : i == WAVES                                          ? CLI_CELL_QUARTERS
                                 : i == PROPERTY(DYNAMIC_STACK) || i == IS_UPPER_BOUND ? CLI_CELL_BOOL
                                                                                       : CLI_CELL_NUMBER};
        if (texts[i] || numbers[i])
            read(context, &columns[i], i == NAME || i == CLI_TARGET_AT, &cell);
        if (i == NAME) /* which may hold a NUL */
            row->name.size = cell.kind == CLI_CELL_NULL ? 0 : cell.text.size;
        if (texts[i])
            *texts[i] = cell.kind == CLI_CELL_NULL ? NULL : cell.text.data;
        else if (numbers[i])
            *numbers[i] = cell.kind == CLI_CELL_NULL ? GFXD_UNKNOWN : cell.number;
    }
    d->lds_source = GFXD_UNKNOWN;
    for (size_t i = 0; lds_source && i < GFXD_COUNT(lds_sources); i++)
        if (strcmp(lds_source, lds_sources[i]) == 0)
            d->lds_source = i;
}

void cli_kernel_row_measure(cli_kernel_table *table, const cli_kernel_row *row) {
    char bound[BOUND_SIZE];
    cli_cell cells[COLUMN_COUNT];
    const gfxd_occupancy o = fill(table->rows.run->options, cells, row, gfxd_text_of(""));
    word_figures(cells, &o, bound);
    cli_table_measure(&table->rows, cells);
}

static void write_launch(gfxd_out *out, const cli_kernel_row *row, const gfxd_occupancy *o) {
    const gfxd_triton_launch *triton = &row->kernel.footprint.triton;
    if (triton->num_warps) {
        gfxd_out_format(out, "  Triton: num_warps %" PRIu64, triton->num_warps);
        if (triton->num_stages != GFXD_UNKNOWN)
            gfxd_out_format(out, ", num_stages %" PRIu64, triton->num_stages);
        gfxd_out_format(out, ", shared %" PRIu64 "\n", triton->shared);
    }
    if (!row->shows_next_step)
        return;
    if (o->launch.block_source == GFXD_BLOCK_FITTED)
        gfxd_out_format(out,
                        "  the kernel allows a block size of %" PRIu64
                        ", but the largest that fits is %" PRIu32 "\n",
                        row->kernel.value[GFXD_KERNEL_MAX_WORKGROUP_SIZE], o->largest_block);
    if (o->is_upper_bound && o->launch.lds_source == GFXD_LDS_OF_UNKNOWN_SIZE)
        gfxd_out_string(out, "  its launch adds LDS; give the size with --dynamic-lds\n");
}

void cli_kernel_row_write(const cli_kernel_table *table, gfxd_out *out, const cli_kernel_row *row) {
    char buffer[GFXD_DEMANGLED_MAX], bound[BOUND_SIZE];
    cli_cell cells[COLUMN_COUNT];
    const cli_options *options = table->rows.run->options;
    const bool is_text = table->rows.format == CLI_TEXT;
    const gfxd_occupancy o = fill(options, cells, row, gfxd_demangle(row->kernel.name, buffer));
    gfxd_advice step;
    step.text[0] = '\0';
    if (!is_text || row->shows_next_step || !o.quarters)
        step = gfxd_next_step(&row->kernel, options->launch);
    if (step.text[0])
        cells[NEXT_STEP] = cli_string(step.text);
    if (is_text)
        word_figures(cells, &o, bound);
    else
        arrange(options, cells, sizeof *cells);
    cli_table_row(&table->rows, out, cells);
    if (!is_text)
        return;
    write_launch(out, row, &o);
    if (step.text[0])
        gfxd_out_format(out, "  next step: %s\n", step.text);
    if (options->args)
        cli_arguments_text(table->rows.run, out, &row->kernel);
    if (options->shows_mix)
        cli_mix_text(out, row->mix);
}

/* Keys besides those of JSON and the headings. */
static const struct {
    const char *key;
    cli_kernel_order order;
} other_orders[] = {
    {"spills", {PROPERTY(VGPR_SPILLS), PROPERTY(SGPR_SPILLS)}},
    {"size", {PROPERTY(CODE_BYTES), CLI_END}},
    {"occupancy", {WAVES, CLI_END}},
    {"kernarg", {PROPERTY(KERNARG_BYTES), CLI_END}},
};

static bool is_key(const char *given, const char *key) {
    size_t i = 0;
    while (key && key[i] && (given[i] == '-' ? '_' : tolower((unsigned char)given[i])) == tolower(key[i]))
        i++;
    return key && !key[i] && !given[i];
}

const char *cli_kernel_order_name(size_t index) {
    if (index < BLOCK_SOURCE)
        return columns[index].key;
    return index - BLOCK_SOURCE < GFXD_COUNT(other_orders) ? other_orders[index - BLOCK_SOURCE].key : NULL;
}

bool cli_kernel_order_parse(const char *key, cli_kernel_order *order) {
    char keys[GFXD_OUT_RESERVE_MAX], *end = keys;
    for (size_t i = 0; i < GFXD_COUNT(other_orders); i++) {
        *order = other_orders[i].order;
        if (is_key(key, other_orders[i].key))
            return true;
    }
    for (int i = 0; i < BLOCK_SOURCE; i++) {
        *order = (cli_kernel_order){i, CLI_END};
        if (is_key(key, columns[i].key) || is_key(key, columns[i].heading))
            return true;
        end = stpcpy(stpcpy(end, columns[i].key), ", ");
    }
    cli_say("cannot sort by '%s'; the keys are %sspills, occupancy and the table's headings", key, keys);
    return false;
}

cli_cell cli_kernel_order_key(const cli_options *options, cli_kernel_order order, const cli_kernel_row *row,
                              gfxd_arena *arena, gfxd_error *err) {
    char buffer[GFXD_DEMANGLED_MAX];
    if (order.column == DEMANGLED)
        return cli_text(gfxd_text_copy(gfxd_demangle(row->kernel.name, buffer), arena, err));
    cli_cell cells[COLUMN_COUNT];
    const gfxd_occupancy o = fill(options, cells, row, row->kernel.name);
    add_dynamic_lds(&cells[PROPERTY(LDS_BYTES)], &o.launch);
    const cli_cell first = cells[order.column];
    if (order.column == WAVES || order.column == COMPILER_WAVES) /* the worst first, as with the others */
        return cli_number(first.kind == CLI_CELL_NULL ? GFXD_UNKNOWN : UINT32_MAX - first.number);
    if (order.added == CLI_END || cells[order.added].kind == CLI_CELL_NULL)
        return first;
    return cli_number(cells[order.added].number + (first.kind == CLI_CELL_NULL ? 0 : first.number));
}
