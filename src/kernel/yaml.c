#include "base/text.h"
#include "kernel/old_formats.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <yaml.h>

typedef struct {
    yaml_parser_t parser;
    yaml_event_t event;
    gfxd_packer *packer;
    const gfxd_reader *reader;
} converter;

static bool refuse(const converter *c, yaml_mark_t mark, const char *cause) {
    return gfxd_fail(c->reader->err, c->reader->origin, "line %zu of its YAML: %s", mark.line + 1, cause);
}

static bool advance(converter *c) {
    yaml_event_delete(&c->event);
    if (yaml_parser_parse(&c->parser, &c->event))
        return true;
    if (!c->parser.problem) /* libyaml names every fault but a lack of memory */
        return gfxd_arena_fail(c->packer->arena, c->reader->err);
    if (c->parser.error == YAML_READER_ERROR)
        return gfxd_fail(c->reader->err, c->reader->origin + c->parser.problem_offset,
                         "its YAML is no text: %s", c->parser.problem);
    return refuse(c, c->parser.problem_mark, c->parser.problem);
}

/* `text` has a NUL after it. */
static gfxd_msgpack typed(gfxd_text text) {
    if (gfxd_text_is(text, "true") || gfxd_text_is(text, "false"))
        return (gfxd_msgpack){GFXD_MSGPACK_BOOL, text.data[0] == 't'};
    if (!text.size || gfxd_text_is(text, "null") || gfxd_text_is(text, "~"))
        return (gfxd_msgpack){GFXD_MSGPACK_NIL};
    const bool is_negative = text.data[0] == '-';
    if (isdigit((unsigned char)text.data[is_negative])) {
        char *end = NULL;
        errno = 0;
        const uint64_t number =
            is_negative ? (uint64_t)strtoll(text.data, &end, 0) : strtoull(text.data, &end, 0);
        if (!errno && end == text.data + text.size)
            return (gfxd_msgpack){is_negative ? GFXD_MSGPACK_NEGATIVE : GFXD_MSGPACK_UNSIGNED, number};
    }
    return (gfxd_msgpack){GFXD_MSGPACK_STRING, text.size, text.data};
}

/* Packs the value that starts with the present event. */
static bool convert(converter *c, unsigned depth, bool is_key) {
    const yaml_event_t *event = &c->event;
    if (event->type == YAML_SCALAR_EVENT) {
        const gfxd_text text = {(const char *)event->data.scalar.value, event->data.scalar.length};
        if (event->data.scalar.plain_implicit)
            gfxd_pack(c->packer, typed(text));
        else
            gfxd_pack_text(c->packer, text);
        return true;
    }
    /* No producer writes an alias, and a few of them can stand for a tree of any size. */
    if (event->type == YAML_ALIAS_EVENT)
        return refuse(c, event->start_mark, "metadata may have no aliases");
    if (is_key)
        return refuse(c, event->start_mark, "a key is a list or a map");
    if (depth == GFXD_MSGPACK_MAX_DEPTH)
        return refuse(c, event->start_mark, "values are nested too deeply");
    const bool is_map = event->type == YAML_MAPPING_START_EVENT;
    const size_t opened = gfxd_pack_open(c->packer);
    for (size_t count = 0; advance(c); count++) {
        if (event->type == YAML_MAPPING_END_EVENT || event->type == YAML_SEQUENCE_END_EVENT) {
            gfxd_pack_close(c->packer, opened, is_map ? GFXD_MSGPACK_MAP : GFXD_MSGPACK_ARRAY,
                            is_map ? count / 2 : count);
            return true;
        }
        if (!convert(c, depth + 1, is_map && count % 2 == 0))
            break;
    }
    return false;
}

static bool advance_twice(converter *c) {
    const bool advanced = advance(c);
    return advanced && advance(c);
}

static void convert_stream(converter *c) {
    if (!advance_twice(c)) /* past the start of the stream */
        return;
    if (c->event.type == YAML_STREAM_END_EVENT)
        gfxd_pack(c->packer, (gfxd_msgpack){GFXD_MSGPACK_NIL});
    else if (advance(c) && convert(c, 0, false) && advance_twice(c) && c->event.type != YAML_STREAM_END_EVENT)
        refuse(c, c->event.start_mark, "a second document follows the first");
}

/* libyaml's time grows with the square of their number. */
static bool has_tag_directive(gfxd_text text) {
    const char *end = text.data + text.size;
    for (const char *at = text.data; (at = memmem(at, (size_t)(end - at), "%TAG", strlen("%TAG"))); at++)
        if (at == text.data || at[-1] < ' ' || at[-1] > '~')
            return true;
    return false;
}

static bool start_parser(yaml_parser_t *parser, gfxd_text text, gfxd_arena *arena, const gfxd_reader *r) {
    while (text.size && !text.data[text.size - 1])
        text.size--;
    if (has_tag_directive(text))
        return gfxd_fail(r->err, r->origin, "metadata may have no %%TAG directives");
    if (!yaml_parser_initialize(parser))
        return gfxd_arena_fail(arena, r->err);
    yaml_parser_set_encoding(parser, YAML_UTF8_ENCODING);
    yaml_parser_set_input_string(parser, (const unsigned char *)text.data, text.size);
    return true;
}

static void pack_document(gfxd_packer *p, gfxd_text text, const gfxd_reader *r) {
    converter c = {.packer = p, .reader = r};
    if (!start_parser(&c.parser, text, p->arena, r))
        return;
    convert_stream(&c);
    yaml_event_delete(&c.event);
    yaml_parser_delete(&c.parser);
}

void gfxd_pack_yaml(gfxd_packer *p, gfxd_reader *r) {
    pack_document(p, gfxd_read_text(r, r->size), r);
}

/* Copies a number of characters, which is what libyaml counts in. */
static char *copy_characters(char *to, gfxd_text *from, size_t count) {
    size_t size = 0;
    for (; size < from->size && (count || (from->data[size] & 0xc0) == 0x80); size++)
        count -= (from->data[size] & 0xc0) != 0x80;
    to = mempcpy(to, from->data, size);
    *from = (gfxd_text){from->data + size, from->size - size};
    return to;
}

/* Respells "{ a: - x - y }" as "{ a: [ x , y ]}", which at most doubles it. Faults in the text are left to
 * the parser. Returns NULL if there is no memory. */
static char *bracket_lists(yaml_parser_t *scanner, gfxd_text text, char *end) {
    bool in_list[GFXD_MSGPACK_MAX_DEPTH + 1] = {false};
    size_t depth = 0, copied = 0;
    for (yaml_token_t token; depth < GFXD_MSGPACK_MAX_DEPTH;) {
        if (!yaml_parser_scan(scanner, &token) && !scanner->problem)
            return NULL;
        const yaml_token_type_t type = token.type;
        const size_t start = token.start_mark.index;
        yaml_token_delete(&token);
        if (type == YAML_STREAM_END_TOKEN || type == YAML_NO_TOKEN)
            break;
        const bool is_entry = depth && type == YAML_BLOCK_ENTRY_TOKEN;
        const bool closes = type == YAML_FLOW_MAPPING_END_TOKEN || type == YAML_FLOW_SEQUENCE_END_TOKEN;
        if (is_entry || (in_list[depth] && (closes || type == YAML_FLOW_ENTRY_TOKEN))) {
            end = copy_characters(end, &text, start + is_entry - copied) - is_entry;
            copied = start + is_entry;
            *end++ = (char)(!is_entry ? ']' : in_list[depth] ? ',' : '[');
            in_list[depth] = is_entry;
        }
        depth += type == YAML_FLOW_MAPPING_START_TOKEN || type == YAML_FLOW_SEQUENCE_START_TOKEN;
        depth -= closes && depth;
    }
    return mempcpy(end, text.data, text.size);
}

void gfxd_pack_loose_yaml(gfxd_packer *p, gfxd_reader *r) {
    const gfxd_text text = gfxd_read_text(r, r->size);
    char *repaired = gfxd_arena_alloc(p->arena, text.size + 1, 2, r->err);
    yaml_parser_t scanner;
    if (!repaired || !start_parser(&scanner, text, p->arena, r))
        return;
    const char *end = bracket_lists(&scanner, text, repaired);
    yaml_parser_delete(&scanner);
    if (end)
        pack_document(p, (gfxd_text){repaired, (size_t)(end - repaired)}, r);
    else
        gfxd_arena_fail(p->arena, r->err);
}
