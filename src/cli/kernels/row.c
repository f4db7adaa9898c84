#include "cli/kernels/row.h"

#include "cli/kernels/arguments.h"
#include "cli/kernels/mix.h"
#include "kernel/demangle.h"

#include <ctype.h>

/* The properties come in the order of gfxd_kernel_property. */
enum { NAME = CLI_ORIGIN_COUNT, DEMANGLED, FIRST_PROPERTY };
enum { OCCUPANCY = FIRST_PROPERTY + GFXD_KERNEL_PROPERTY_COUNT };
enum { WAVES = OCCUPANCY, COMPILER_WAVES, LIMITER, BLOCK_SIZE, BLOCK_SOURCE, DYNAMIC_LDS, NEXT_STEP };
enum { ARGS = NEXT_STEP + 1, MIX, COLUMN_COUNT };

#define PROPERTY(name) (FIRST_PROPERTY + GFXD_KERNEL_##name)

/* clang-format off */
#define USUAL_COLUMNS \
    CLI_ORIGIN_COLUMNS, \
    [NAME] = {"name"}, \
    [DEMANGLED] = {"demangled", "KERNEL", CLI_NAME}, \
    [PROPERTY(ADDRESS)] = {"address"}, \
    [PROPERTY(CODE_BYTES)] = {"code_bytes", "CODE", CLI_COUNT, 6}, \
    [PROPERTY(VGPRS)] = {"vgprs", "VGPR", CLI_COUNT}, \
    [PROPERTY(AGPRS)] = {"agprs", "AGPR", CLI_COUNT}, \
    [PROPERTY(SGPRS)] = {"sgprs", "SGPR", CLI_COUNT}, \
    [PROPERTY(VGPR_SPILLS)] = {"vgpr_spills", "VSPILL", CLI_COST}, \
    [PROPERTY(SGPR_SPILLS)] = {"sgpr_spills", "SSPILL", CLI_COST}, \
    [PROPERTY(LDS_BYTES)] = {"lds_bytes", "LDS", CLI_COUNT, 5}, \
    [PROPERTY(SCRATCH_BYTES)] = {"scratch_bytes", "SCRATCH", CLI_COST}, \
    [PROPERTY(KERNARG_BYTES)] = {"kernarg_bytes"}, \
    [PROPERTY(WAVE_SIZE)] = {"wave_size", "WAVE", CLI_COUNT, .is_minor = true}, \
    [PROPERTY(MAX_WORKGROUP_SIZE)] = {"max_workgroup_size"}, \
    [PROPERTY(DYNAMIC_STACK)] = {"dynamic_stack"}, \
    [WAVES] = {"waves_per_simd", "OCC", CLI_COUNT, .group = "occupancy"}, \
    [COMPILER_WAVES] = {"compiler_waves_per_simd", .group = "occupancy"}, \
    [LIMITER] = {"limiter", "LIMIT", .group = "occupancy"}, \
    [BLOCK_SIZE] = {"block_size", "BLOCK", CLI_COUNT, .group = "occupancy"}, \
    [BLOCK_SOURCE] = {"block_size_source", .group = "occupancy"}, \
    [DYNAMIC_LDS] = {"dynamic_lds", .group = "occupancy"}, \
    [NEXT_STEP] = {"next_step", .group = "occupancy"}
/* clang-format on */

static const cli_column columns[COLUMN_COUNT] = {USUAL_COLUMNS, [ARGS] = {"args"}, [MIX] = {"mix"}};
static const cli_column columns_without_args[MIX] = {USUAL_COLUMNS, [ARGS] = {"mix"}};

void cli_kernel_table_init(cli_table *table, cli_run *run) {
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
    cli_table_init(table, run,
                   (cli_layout){CLI_KERNELS_ARRAY, run->options->args ? columns : columns_without_args,
                                (size_t)ARGS + run->options->args + run->options->shows_mix, shown});
}

const char *cli_kernel_property_key(gfxd_kernel_property property) {
    return columns[FIRST_PROPERTY + property].key;
}

static const char *const block_sources[] = {[GFXD_BLOCK_AS_ASKED] = "option",
                                            [GFXD_BLOCK_AS_REQUIRED] = "required",
                                            [GFXD_BLOCK_AT_MOST] = "maximum"};

gfxd_stated_occupancy cli_kernel_occupancy(const gfxd_kernel *kernel, gfxd_launch launch, bool as_text) {
    static const char *const limiters[][2] = {
        [GFXD_LIMITED_BY_NOTHING] = {"none", "none"},
        [GFXD_LIMITED_BY_VGPRS] = {"vgprs", "VGPRs"},
        [GFXD_LIMITED_BY_LDS] = {"lds", "LDS"},
        [GFXD_LIMITED_BY_SGPRS] = {"sgprs", "SGPRs"},
        [GFXD_LIMITED_BY_SLOTS] = {"workgroup-slots", "slots"},
        [GFXD_LIMITED_BY_BLOCK_SIZE] = {"block-size", "block"},
    };
    const gfxd_occupancy o = gfxd_occupancy_of(kernel, launch);
    if (o.quarters == GFXD_UNKNOWN)
        return (gfxd_stated_occupancy){GFXD_UNKNOWN, GFXD_UNKNOWN, GFXD_UNKNOWN, GFXD_UNKNOWN};
    return (gfxd_stated_occupancy){o.quarters,
                                   o.compiler_waves,
                                   o.block_size,
                                   launch.dynamic_lds,
                                   limiters[o.limiter][as_text],
                                   block_sources[o.block_source]};
}

gfxd_launch cli_stated_launch(const gfxd_stated_occupancy *o) {
    const bool was_asked =
        o->block_source && strcmp(o->block_source, block_sources[GFXD_BLOCK_AS_ASKED]) == 0;
    return (gfxd_launch){was_asked && o->block_size != GFXD_UNKNOWN ? o->block_size : 0,
                         o->dynamic_lds != GFXD_UNKNOWN ? o->dynamic_lds : 0};
}

static void fill_figures(cli_cell cells[COLUMN_COUNT], const uint64_t value[GFXD_KERNEL_PROPERTY_COUNT],
                         const gfxd_stated_occupancy *o) {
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
}

static void fill(const cli_options *options, cli_cell cells[COLUMN_COUNT], const cli_kernel_row *row,
                 gfxd_text demangled) {
    const gfxd_kernel *kernel = &row->kernel;
    memcpy(cells, row->origin, CLI_ORIGIN_COUNT * sizeof *cells);
    cells[NAME] = cli_text(kernel->name);
    cells[DEMANGLED] = cli_text(demangled);
    const gfxd_stated_occupancy o =
        cli_kernel_occupancy(kernel, options->launch, options->format == CLI_TEXT);
    fill_figures(cells, kernel->value, &o);
    cells[ARGS] = kernel->metadata.size ? cli_tree(cli_arguments_json, kernel) : cli_string(NULL);
    cells[options->args ? MIX : ARGS] = row->mix ? cli_tree(cli_mix_json, row->mix) : cli_string(NULL);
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
    const char **const texts[COLUMN_COUNT] = {
        [CLI_FILE_AT] = &row->unit.file,
        [CLI_MEMBER_AT] = &row->unit.member,
        [CLI_TARGET_AT] = &row->unit.target,
        [NAME] = &row->name.data,
        [LIMITER] = &o->limiter,
        [BLOCK_SOURCE] = &o->block_source,
        [NEXT_STEP] = &o->next_step,
    };
    uint64_t *numbers[COLUMN_COUNT] = {
        [CLI_BUNDLE_AT] = &row->unit.bundle,   [WAVES] = &o->quarters,
        [COMPILER_WAVES] = &o->compiler_waves, [BLOCK_SIZE] = &o->block_size,
        [DYNAMIC_LDS] = &o->dynamic_lds,
    };
    for (size_t i = 0; i < GFXD_KERNEL_PROPERTY_COUNT; i++)
        numbers[FIRST_PROPERTY + i] = &row->record.value[i];
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        cli_cell cell = {.kind = texts[i]                       ? CLI_CELL_TEXT
                                 : i == WAVES                   ? CLI_CELL_QUARTERS
                                 : i == PROPERTY(DYNAMIC_STACK) ? CLI_CELL_BOOL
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
}

void cli_kernel_row_measure(cli_table *table, const cli_kernel_row *row) {
    cli_cell cells[COLUMN_COUNT];
    fill(table->run->options, cells, row, gfxd_text_of(""));
    cli_table_measure(table, cells);
}

void cli_kernel_row_write(const cli_table *table, gfxd_out *out, const cli_kernel_row *row) {
    char buffer[GFXD_DEMANGLED_MAX];
    cli_cell cells[COLUMN_COUNT];
    const cli_options *options = table->run->options;
    fill(options, cells, row, gfxd_demangle(row->kernel.name, buffer));
    gfxd_advice step;
    step.text[0] = '\0';
    if (table->format != CLI_TEXT || row->shows_next_step)
        step = gfxd_next_step(&row->kernel, options->launch);
    if (step.text[0])
        cells[NEXT_STEP] = cli_string(step.text);
    cli_table_row(table, out, cells);
    if (table->format == CLI_TEXT && step.text[0])
        gfxd_out_format(out, "  next step: %s\n", step.text);
    if (table->format == CLI_TEXT && table->run->options->args)
        cli_arguments_text(table->run, out, &row->kernel);
    if (table->format == CLI_TEXT && options->shows_mix)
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
    fill(options, cells, row, row->kernel.name);
    const cli_cell first = cells[order.column];
    if (order.column == WAVES || order.column == COMPILER_WAVES) /* the worst first, as with the others */
        return cli_number(first.kind == CLI_CELL_NULL ? GFXD_UNKNOWN : UINT32_MAX - first.number);
    if (order.added == CLI_END || cells[order.added].kind == CLI_CELL_NULL)
        return first;
    return cli_number(cells[order.added].number + (first.kind == CLI_CELL_NULL ? 0 : first.number));
}
