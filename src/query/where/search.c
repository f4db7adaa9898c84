/* `where`: the function, the instruction and the inline stack at an address. Each code object is searched
 * once for all addresses, and its answers are kept until they can come in the order of the questions. */
#include "cli/where/where.h"

#include "base/escape.h"
#include "base/number.h"
#include "cli/commands.h"
#include "cli/job.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    where_reading reading;
    where_fit fit;
    size_t arrival;
    gfxd_text text;
} answer;

typedef struct {
    where_addresses addresses;
    where_readings readings;
    cli_table table;
    cli_sources *sources;
    answer *answers;
    size_t answer_count;
    gfxd_arena arena;
} command;

/* Of one code object. */
typedef struct {
    cli_job *job;
    gfxd_decoder *decoder;
    gfxd_program program;
    bool has_tried_dwarf;
    where_location location;
    FILE *stream; /* of the answers' texts, one after the other */
    char *written;
    size_t written_size;
    answer *answers;
    size_t answer_count;
} search;

static int compare_answers(const void *left, const void *right) {
    const answer *a = left, *b = right;
    return a->reading.index != b->reading.index ? gfxd_compare(a->reading.index, b->reading.index)
                                                : gfxd_compare(a->arrival, b->arrival);
}

static bool may_hold_any(const where_readings *all, const gfxd_elf *elf) {
    for (size_t i = 0; i < elf->section_count; i++) {
        const gfxd_section *section = &elf->sections[i];
        if ((section->flags & GFXD_SHF_EXECINSTR) && where_may_hold(all, section->address, section->size))
            return true;
    }
    return false;
}

static bool write_to_stream(void *context, const char *data, size_t size) {
    return fwrite(data, 1, size, context) == size;
}

static where_fit fit_of(const where_location *l, const where_reading *reading) {
    if (reading->name_fit)
        return reading->name_fit;
    if (l->instructions[l->hit].address != l->address)
        return WHERE_INSIDE_INSTRUCTION;
    return where_is_padding(l) ? WHERE_IN_PADDING : WHERE_AT_INSTRUCTION;
}

static void keep_answer(search *s, const where_reading *reading) {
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
    items[s->answer_count++] =
        (answer){*reading, fit_of(&s->location, reading), .text.size = s->written_size - before};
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

    l->frame_count = cli_source_lines_frames(l->lines, symbol->section, l->address, l->frames);
    if (!l->is_in_function)
        return;
    if (!l->frame_count)
        l->frames[l->frame_count++].place = (gfxd_source_place){{"", 0}};
    l->frames[l->frame_count - 1].function = symbol->name;
}

static void copy_instructions(where_location *l, const gfxd_function *f, uint32_t hit) {
    const uint32_t first = hit > WHERE_NEIGHBOURS ? hit - WHERE_NEIGHBOURS : 0;
    l->hit = hit - first;
    l->instruction_count = 0;
    for (uint32_t i = first; i <= hit + WHERE_NEIGHBOURS && i < f->count_with_padding; i++) {
        where_instruction *instruction = &l->instructions[l->instruction_count++];
        instruction->address = gfxd_address_of(f, i);
        instruction->branches = f->insns[i].flags & GFXD_HAS_TARGET;
        instruction->target = instruction->branches ? gfxd_branch_target(f, i) : 0;
        instruction->length =
            (size_t)(gfxd_put_encoding(instruction->text, f->insns[i].is) - instruction->text);
    }
}

/* Instructions differ in size, so the function is read from its start. */
static void search_region(search *s, const gfxd_region *region, gfxd_arena *scratch) {
    cli_job *job = s->job;
    const command *c = job->context;
    const where_reading_list readings = where_readings_in(&c->readings, region, scratch, &job->err);
    gfxd_function f;
    if (!readings.count ||
        !gfxd_function_open(&f, &s->program, region, GFXD_INSTRUCTIONS, s->decoder, &job->err))
        return;
    where_location *l = &s->location;
    l->region = region;
    l->section = job->elf.sections[region->symbol->section].name;
    for (size_t i = 0; i < readings.count; i++) {
        const where_reading *reading = &readings.items[i];
        l->address = reading->value;
        l->given = l->address + c->addresses.load_base.value[reading->base_radix];
        const uint32_t hit = gfxd_insn_around(&f, l->address);
        if (hit == GFXD_NO_INDEX)
            break;
        l->is_in_function = region->symbol->type != GFXD_STT_SECTION && hit < gfxd_own_count(&f);
        copy_instructions(l, &f, hit);
        find_frames(s);
        keep_answer(s, reading);
    }
    gfxd_function_close(&f);
}

static void search_object(cli_job *job, gfxd_out *out) {
    (void)out;
    const command *c = job->context;
    const cli_options *options = job->run->options;
    if (!options->kernels.count && !may_hold_any(&c->readings, &job->elf))
        return;
    search *s = gfxd_arena_alloc(&job->elf.arena, 1, sizeof *s, &job->err);
    if (!s)
        return;
    *s = (search){job, gfxd_decoder_create(c->addresses.count * UINT64_C(4096), &job->err),
                  .location.image = job->image};
    gfxd_program_open(&s->program, &job->elf,
                      (gfxd_program_options){options->wave_size, .is_for_instructions = true}, &job->err);
    const gfxd_regions regions = s->program.regions;
    s->stream = open_memstream(&s->written, &s->written_size);
    job->result = s;
    if (!s->decoder || !s->stream)
        gfxd_fail_no_memory(&job->err);
    for (size_t i = 0; i < regions.count && s->decoder && s->stream; i++) {
        const gfxd_region *region = &regions.items[i];
        gfxd_arena scratch = {0};
        if (cli_run_selects(job->run, region->symbol->name) && !gfxd_is_data_symbol(region->symbol))
            search_region(s, region, &scratch);
        gfxd_arena_free(&scratch);
    }
    gfxd_decoder_destroy(s->decoder);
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
        const answer *found = &s->answers[i];
        const size_t size = found->text.size;
        where_fit *best =
            &c->addresses.items[found->reading.index].best[found->reading.base_radix][found->reading.radix];
        *best = found->fit > *best ? found->fit : *best;
        c->answers = items;
        items[c->answer_count] = (answer){found->reading, found->fit, c->answer_count,
                                          gfxd_text_copy((gfxd_text){at, size}, &c->arena, &job->err)};
        c->answer_count++;
        at += size;
    }
    free(s->written);
}

static void say_no_fit(cli_run *run, const where_address *address, uint64_t load_base) {
    const cli_options *options = run->options;
    const char *input = options->inputs.items[0],
               *selected = options->targets.count || options->kernels.count ? "selected " : "";
    const uint64_t value = address->number.value[address->chosen];
    cli_console_make_way(&run->console);
    if (address->symbol.size) {
        cli_say("%s: no %sfunction named '%.300s' has code at +0x%" PRIx64
                "; 'gfxdump kernels' lists names and sizes",
                input, selected, address->symbol.data, value);
        return;
    }
    char other[64] = "", hint[96] = "";
    if (address->chosen == WHERE_HEX && address->number.has[WHERE_DECIMAL])
        (void)snprintf(other, sizeof other, ", even when read as decimal (0x%" PRIx64 ")",
                       address->number.value[WHERE_DECIMAL]);
    if (value < load_base)
        (void)snprintf(hint, sizeof hint, "; it is below the load base");
    else if (options->load_base)
        (void)snprintf(hint, sizeof hint, "; it is 0x%" PRIx64 " past the load base", value - load_base);
    else if (value > UINT32_MAX)
        (void)snprintf(hint, sizeof hint, "; an address in a running program needs --load-base");
    cli_say("%s: 0x%" PRIx64 " is in no %sGPU code%s%s", input, value, selected, other, hint);
}

/* A name that is whole rules out those of which it is only a part. */
static bool is_meant(const where_addresses *all, const answer *a) {
    const where_address *address = &all->items[a->reading.index];
    return a->reading.base_radix == all->base_radix && a->reading.radix == address->chosen &&
           (!address->symbol.size || a->fit == address->best[all->base_radix][address->chosen]);
}

static void say_several_fit(gfxd_out *out, const where_address *address, size_t count) {
    gfxd_out_char(out, '\n');
    if (address->symbol.size) {
        gfxd_out_printable(out, address->symbol);
        gfxd_out_char(out, '+');
    }
    gfxd_out_format(out, "0x%" PRIx64 " fits %zu places; -t, -k or a code object's URI chooses\n",
                    address->number.value[address->chosen], count);
}

/* Returns whether each address has an answer. */
static bool write_answers(cli_run *run, command *c) {
    gfxd_out *out = cli_run_out(run);
    const where_addresses *all = &c->addresses;
    const bool is_text = run->options->format == CLI_TEXT;
    if (c->answer_count)
        qsort(c->answers, c->answer_count, sizeof *c->answers, compare_answers);
    bool has_all = true;
    for (size_t i = 0, next = 0, written = 0; i < all->count; i++) {
        const size_t before = written;
        for (; next < c->answer_count && c->answers[next].reading.index == i; next++) {
            if (!is_meant(all, &c->answers[next]))
                continue;
            gfxd_out_string(out, is_text && written ? "\n" : "");
            gfxd_out_write(out, c->answers[next].text.data, c->answers[next].text.size);
            written++;
        }
        has_all &= written > before;
        if (written == before && run->images_taken)
            say_no_fit(run, &all->items[i], all->load_base.value[all->base_radix]);
        if (written - before > 1 && is_text)
            say_several_fit(out, &all->items[i], written - before);
    }
    return has_all;
}

static int answer_all(command *c, const cli_options *options) {
    gfxd_error err = {0};
    c->readings = where_list_readings(&c->addresses, &err);
    if (gfxd_failed(&err)) {
        cli_say("%s", err.what);
        return CLI_EXIT_TROUBLE;
    }
    cli_options of_input = *options;
    of_input.inputs.count = 1;
    cli_run *run = cli_run_start(&of_input);
    if (!run)
        return CLI_EXIT_TROUBLE;
    c->sources = cli_sources_create(run);
    cli_table_init(&c->table, run, where_layout);
    cli_run_jobs(run, (cli_work){search_object, collect_answers, c, CLI_CODE_OBJECTS});
    cli_sources_destroy(c->sources);
    const bool is_clear = where_choose_readings(run, &c->addresses);
    cli_table_begin(&c->table);
    const bool has_all = is_clear && write_answers(run, c);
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
