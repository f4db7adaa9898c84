/* `where`: the function, the instruction and the inline stack at an address. Each code object is searched
 * once for all addresses, and its answers are kept until they can come in the order of the questions. */
#include "cli/where/where.h"

#include "base/number.h"
#include "cli/commands.h"
#include "cli/job.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    size_t address_index, arrival;
    gfxd_text text;
} answer;

typedef struct {
    where_addresses addresses; /* by value while the objects are searched */
    cli_table table;
    cli_sources *sources;
    answer *answers;
    size_t answer_count;
    gfxd_arena arena;
} command;

/* Where an instruction starts in its region, and what its text depends on there. */
typedef struct {
    size_t offset;
    uint16_t context;
} mark;

/* Of one code object. */
typedef struct {
    cli_job *job;
    gfxd_lines *texts;
    bool has_tried_dwarf;
    where_location location;
    FILE *stream; /* of the answers' texts, one after the other */
    char *written;
    size_t written_size;
    answer *answers;
    size_t answer_count;
} search;

typedef struct {
    const where_address *first, *end;
} address_run;

static int compare_values(const void *a, const void *b) {
    return gfxd_compare(((const where_address *)a)->value, ((const where_address *)b)->value);
}

static int compare_indices(const void *a, const void *b) {
    return gfxd_compare(((const where_address *)a)->index, ((const where_address *)b)->index);
}

static int compare_answers(const void *left, const void *right) {
    const answer *a = left, *b = right;
    return a->address_index != b->address_index ? gfxd_compare(a->address_index, b->address_index)
                                                : gfxd_compare(a->arrival, b->arrival);
}

/* Those in `size` bytes from an address of the object. */
static address_run addresses_in(const where_addresses *all, uint64_t start, uint64_t size) {
    size_t low = 0;
    for (size_t high = all->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (all->items[middle].value < all->load_base || all->items[middle].value - all->load_base < start)
            low = middle + 1;
        else
            high = middle;
    }
    size_t end = low;
    while (end < all->count && all->items[end].value - all->load_base - start < size)
        end++;
    return (address_run){all->items + low, all->items + end};
}

static bool may_hold_any(const where_addresses *all, const gfxd_elf *elf) {
    for (size_t i = 0; i < elf->section_count; i++) {
        const gfxd_section *section = &elf->sections[i];
        if (!(section->flags & GFXD_SHF_EXECINSTR))
            continue;
        const address_run run = addresses_in(all, section->address, section->size);
        if (run.first < run.end)
            return true;
    }
    return false;
}

static bool write_to_stream(void *context, const char *data, size_t size) {
    return fwrite(data, 1, size, context) == size;
}

static void keep_answer(search *s, size_t address_index) {
    cli_job *job = s->job;
    const command *c = job->context;
    const size_t before = s->written_size;
    char buffer[2 * GFXD_OUT_RESERVE_MAX];
    gfxd_out out = gfxd_out_make(buffer, sizeof buffer, write_to_stream, s->stream);
    where_write(&c->table, &s->location, &out);
    gfxd_out_flush(&out);
    answer *items = gfxd_arena_grow(&job->elf.arena, s->answers, s->answer_count, sizeof *items, &job->err);
    if (!items || out.failed || fflush(s->stream) != 0) {
        gfxd_fail_no_memory(&job->err);
        return;
    }
    s->answers = items;
    items[s->answer_count++] = (answer){address_index, .text.size = s->written_size - before};
}

/* The symbol names the outermost frame, as in llvm-symbolizer: DWARF may have only the bare name. */
static void find_frames(search *s) {
    cli_job *job = s->job;
    where_location *l = &s->location;
    if (!s->has_tried_dwarf)
        l->lines =
            cli_source_lines_open(((const command *)job->context)->sources, job->image, &job->elf, &job->err);
    s->has_tried_dwarf = true;
    const gfxd_symbol *symbol = l->region->symbol;
    l->is_in_function =
        symbol->type != GFXD_STT_SECTION && (!symbol->size || l->address - symbol->value < symbol->size);
    l->frame_count = cli_source_lines_frames(l->lines, symbol->section, l->address, l->frames);
    if (!l->is_in_function)
        return;
    if (!l->frame_count)
        l->frames[l->frame_count++].place = (gfxd_source_place){{"", 0}};
    l->frames[l->frame_count - 1].function = symbol->name;
}

static void copy_instructions(where_location *l, gfxd_line_cursor cursor, const mark *marks, size_t hit) {
    const size_t first = hit > WHERE_NEIGHBOURS ? hit - WHERE_NEIGHBOURS : 0;
    cursor.code.pos = marks[first].offset;
    cursor.context = marks[first].context;
    l->hit = hit - first;
    for (l->instruction_count = 0;
         l->instruction_count <= l->hit + WHERE_NEIGHBOURS && gfxd_reader_left(&cursor.code);) {
        where_instruction *instruction = &l->instructions[l->instruction_count++];
        instruction->address = l->region->symbol->value + cursor.code.pos;
        const gfxd_line line = gfxd_line_next(&cursor);
        instruction->is = line.is;
        memcpy(instruction->text, line.text, line.is.length);
    }
}

/* Instructions differ in size, so the function is read from its start. */
static void search_region(search *s, const gfxd_region *region, address_run run) {
    cli_job *job = s->job;
    const uint64_t load_base = ((const command *)job->context)->addresses.load_base;
    gfxd_arena scratch = {0};
    const gfxd_reader bytes = gfxd_range_load(gfxd_region_range(&job->elf, region, 0), &scratch, &job->err);
    mark *marks = gfxd_arena_alloc(&scratch, bytes.size / 4 + 4, sizeof *marks, &job->err);
    gfxd_line_cursor cursor = gfxd_lines_start(s->texts, region->isa, bytes);
    gfxd_read_bytes(&cursor.code, region->header_size);
    where_location *l = &s->location;
    l->region = region;
    l->section = job->elf.sections[region->symbol->section].name;
    for (size_t count = 0; marks && run.first < run.end; run.first++) {
        l->given = run.first->value;
        l->address = l->given - load_base;
        const uint64_t offset = l->address - region->symbol->value;
        while (cursor.code.pos <= offset && gfxd_reader_left(&cursor.code)) {
            marks[count++] = (mark){cursor.code.pos, cursor.context};
            gfxd_line_next(&cursor);
        }
        if (!count || cursor.code.pos <= offset)
            break;
        copy_instructions(l, cursor, marks, count - 1);
        find_frames(s);
        keep_answer(s, run.first->index);
    }
    gfxd_arena_free(&scratch);
}

static void search_object(cli_job *job, gfxd_out *out) {
    (void)out;
    const where_addresses *addresses = &((const command *)job->context)->addresses;
    const cli_options *options = job->run->options;
    gfxd_places places;
    if ((!options->kernels.count && !may_hold_any(addresses, &job->elf)) ||
        !gfxd_places_load(&places, &job->elf, &job->err))
        return;
    const gfxd_regions regions = gfxd_regions_find(
        &job->elf, &places, (gfxd_region_options){.whole_functions = true, .wave_size = options->wave_size},
        &job->err);
    search *s = gfxd_arena_alloc(&job->elf.arena, 1, sizeof *s, &job->err);
    if (!s)
        return;
    *s = (search){job, gfxd_lines_create(addresses->count * UINT64_C(256)), .location.image = job->image};
    s->stream = open_memstream(&s->written, &s->written_size);
    job->result = s;
    if (!s->texts || !s->stream)
        gfxd_fail_no_memory(&job->err);
    for (size_t i = 0; i < regions.count && s->texts && s->stream; i++) {
        const gfxd_region *region = &regions.items[i];
        const address_run run = addresses_in(addresses, region->symbol->value + region->header_size,
                                             region->size - region->header_size);
        if (cli_run_selects(job->run, region->symbol->name) && run.first < run.end &&
            !gfxd_is_data_symbol(region->symbol))
            search_region(s, region, run);
    }
    gfxd_lines_destroy(s->texts);
    if (s->stream && !cli_close_memory_stream(s->stream, &s->written)) {
        gfxd_fail_no_memory(&job->err);
        s->answer_count = 0;
    }
}

static void collect_answers(cli_job *job) {
    command *c = job->context;
    const search *s = job->result;
    if (!s)
        return;
    cli_source_lines_close(s->location.lines);
    const char *at = s->written;
    for (size_t i = 0; i < s->answer_count; i++) {
        answer *items = gfxd_arena_grow(&c->arena, c->answers, c->answer_count, sizeof *items, &job->err);
        if (!items)
            break;
        const size_t size = s->answers[i].text.size;
        c->answers = items;
        items[c->answer_count] = (answer){s->answers[i].address_index, c->answer_count,
                                          gfxd_text_copy((gfxd_text){at, size}, &c->arena, &job->err)};
        c->answer_count++;
        at += size;
    }
    free(s->written);
}

static void say_no_fit(cli_run *run, const where_address *address, uint64_t load_base) {
    const cli_options *options = run->options;
    char hint[96] = "";
    if (address->is_decimal)
        (void)snprintf(hint, sizeof hint, "; %" PRIu64 " was read as decimal, and hex needs 0x",
                       address->value);
    else if (address->value < load_base)
        (void)snprintf(hint, sizeof hint, "; it is below the load base");
    else if (options->load_base)
        (void)snprintf(hint, sizeof hint, "; it is 0x%" PRIx64 " past the load base",
                       address->value - load_base);
    else if (address->value > UINT32_MAX)
        (void)snprintf(hint, sizeof hint, "; an address in a running program needs --load-base");
    cli_console_make_way(&run->console);
    cli_say("%s: 0x%" PRIx64 " is in no %sGPU code%s", options->inputs.items[0], address->value,
            options->targets.count || options->kernels.count ? "selected " : "", hint);
}

/* Returns whether each address has an answer. */
static bool write_answers(cli_run *run, command *c) {
    gfxd_out *out = cli_run_out(run);
    const bool is_text = run->options->format == CLI_TEXT;
    qsort(c->addresses.items, c->addresses.count, sizeof *c->addresses.items, compare_indices);
    if (c->answer_count)
        qsort(c->answers, c->answer_count, sizeof *c->answers, compare_answers);
    bool has_all = true;
    for (size_t i = 0, next = 0; i < c->addresses.count && !out->failed; i++) {
        const size_t first = next;
        for (; next < c->answer_count && c->answers[next].address_index == i; next++) {
            gfxd_out_string(out, is_text && next ? "\n" : "");
            gfxd_out_write(out, c->answers[next].text.data, c->answers[next].text.size);
        }
        has_all &= next > first;
        if (next == first && run->images_taken)
            say_no_fit(run, &c->addresses.items[i], c->addresses.load_base);
        if (next - first > 1 && is_text)
            gfxd_out_format(out, "\n0x%" PRIx64 " fits %zu places; -t, -k or a code object's URI chooses\n",
                            c->addresses.items[i].value, next - first);
    }
    return has_all;
}

static int answer_all(command *c, const cli_options *options) {
    cli_options of_input = *options;
    of_input.inputs.count = 1;
    cli_run *run = cli_run_start(&of_input);
    if (!run)
        return CLI_EXIT_TROUBLE;
    qsort(c->addresses.items, c->addresses.count, sizeof *c->addresses.items, compare_values);
    c->sources = cli_sources_create(run);
    cli_table_init(&c->table, run, where_layout);
    cli_run_jobs(run, (cli_work){search_object, collect_answers, c, CLI_CODE_OBJECTS});
    cli_sources_destroy(c->sources);
    cli_table_begin(&c->table);
    const bool has_all = write_answers(run, c);
    cli_table_end(&c->table);
    const int status = cli_run_end(run);
    return status == CLI_EXIT_DONE && !has_all ? CLI_EXIT_NO : status;
}

int cli_where(const cli_options *options) {
    command c = {0};
    const bool is_sound = where_read_addresses(options, &c.addresses);
    const int status = c.addresses.count ? answer_all(&c, options) : CLI_EXIT_TROUBLE;
    gfxd_arena_free(&c.addresses.arena);
    gfxd_arena_free(&c.arena);
    return is_sound ? status : CLI_EXIT_TROUBLE;
}
