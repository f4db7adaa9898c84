/* The addresses of `where`, as people have them: in lists, and in lines from a debugger or a listing. */
#include "cli/where/where.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define SEPARATORS " \t\r\n\v\f,;:[]()"

/* Empty at the end of the text. */
static gfxd_text next_word(const char **at) {
    const char *start = *at + strspn(*at, SEPARATORS);
    *at = start + strcspn(start, SEPARATORS);
    return (gfxd_text){start, (size_t)(*at - start)};
}

static bool has_prefix(gfxd_text word) {
    return word.size > 2 && strncasecmp(word.data, "0x", 2) == 0;
}

/* Digits alone are decimal, as in our JSON, unless zeros in front show them to be from a column of hex. */
static bool parse_word(gfxd_text word, bool is_hex, where_address *address) {
    if (!word.size || !isxdigit((unsigned char)word.data[0]))
        return false;
    address->is_decimal = !is_hex && word.data[0] != '0' && strspn(word.data, "0123456789") == word.size;
    char *end = NULL;
    errno = 0;
    address->value = strtoull(word.data, &end, address->is_decimal ? 10 : 16);
    return !errno && end == word.data + word.size;
}

static bool is_list(const char *line) {
    where_address unused;
    for (gfxd_text word = next_word(&line); word.size; word = next_word(&line))
        if (!parse_word(word, false, &unused))
            return false;
    return true;
}

static bool is_mnemonic(gfxd_text word) {
    static const char *const starts[] = {"s_",       "v_",      "ds_",      "buffer_", "tbuffer_",
                                         "global_",  "flat_",   "scratch_", "image_",  "lds_",
                                         "cluster_", "tensor_", "exp",      ".long"};
    bool is_one = false;
    for (size_t i = 0; i < GFXD_COUNT(starts); i++)
        is_one |= gfxd_text_starts(word, starts[i]);
    return is_one;
}

/* objdump has the address after "//", and disasm before the mnemonic. A debugger has it before any other hex
 * number that stands alone. */
static bool parse_pasted(const char *line, where_address *address) {
    const char *comment = strstr(line, " // "), *at = comment ? comment + strlen(" // ") : line;
    gfxd_text before = next_word(&at);
    if (comment && parse_word(before, true, address))
        return true;
    for (gfxd_text word = next_word(&at); word.size && !has_prefix(before);
         before = word, word = next_word(&at))
        if (is_mnemonic(word) && parse_word(before, true, address))
            return true;
    for (gfxd_text word = next_word(&line); word.size; word = next_word(&line)) {
        const size_t label = strncasecmp(word.data, "pc=", strlen("pc=")) == 0 ? strlen("pc=") : 0;
        word = (gfxd_text){word.data + label, word.size - label - gfxd_text_ends(word, ".")};
        if (has_prefix(word))
            return parse_word(word, true, address);
    }
    return false;
}

static bool add(where_addresses *all, where_address address, gfxd_error *err) {
    where_address *items = gfxd_arena_grow(&all->arena, all->items, all->count, sizeof *items, err);
    if (!items)
        return false;
    address.index = all->count;
    all->items = items;
    items[all->count++] = address;
    return true;
}

static bool add_line(where_addresses *all, const char *line, gfxd_error *err) {
    line += gfxd_byte_order_mark_size(gfxd_text_of(line));
    where_address address = {0};
    if (is_list(line)) {
        while (parse_word(next_word(&line), false, &address))
            add(all, address, err);
        return !gfxd_failed(err);
    }
    if (parse_pasted(line, &address))
        return add(all, address, err);
    const size_t size = strcspn(line, "\r\n");
    return gfxd_fail(err, GFXD_NO_OFFSET, "'%.*s' holds no address of up to 64 bits, such as 0x1a2c",
                     size < 80 ? (int)size : 80, line);
}

static bool add_standard_input(where_addresses *all) {
    bool is_sound = true;
    char *line = NULL;
    size_t room = 0, number = 0;
    for (ssize_t size; (size = getline(&line, &room, stdin)) >= 0;) {
        gfxd_error err = {0};
        number++;
        if (strlen(line) != (size_t)size) {
            cli_say("standard input: line %zu has a NUL byte (UTF-16, or no text?)", number);
            is_sound = false;
            break;
        }
        if (!add_line(all, line, &err)) {
            cli_say("standard input: line %zu: %s", number, err.what);
            is_sound = false;
        }
    }
    if (ferror(stdin))
        cli_say("standard input: cannot read: %s", strerror(errno));
    free(line);
    return is_sound && !ferror(stdin);
}

/* It may be the range that the code object was loaded at, as in [0x7f00-0x7fff]. */
static bool parse_load_base(const char *text, uint64_t *base) {
    gfxd_text word = next_word(&text);
    const char *dash = memchr(word.data, '-', word.size);
    word.size = dash ? (size_t)(dash - word.data) : word.size;
    where_address address = {0};
    const bool is_sound = parse_word(word, false, &address) && !next_word(&text).size;
    *base = address.value;
    return is_sound;
}

bool where_read_addresses(const cli_options *options, where_addresses *addresses) {
    if (options->load_base && !parse_load_base(options->load_base, &addresses->load_base)) {
        cli_say("--load-base needs an address, such as 0x7f5a3c200000, not '%s'", options->load_base);
        return false;
    }
    const cli_strings operands = options->inputs;
    const bool is_stdin_free = strcmp(operands.items[0], "-") != 0;
    bool is_sound = true;
    if (operands.count == 1 && is_stdin_free && !isatty(STDIN_FILENO))
        is_sound = add_standard_input(addresses);
    for (size_t i = 1; i < operands.count; i++) {
        gfxd_error err = {0};
        if (strcmp(operands.items[i], "-") != 0)
            add_line(addresses, operands.items[i], &err);
        else if (is_stdin_free)
            is_sound &= add_standard_input(addresses);
        else
            gfxd_fail(&err, GFXD_NO_OFFSET, "standard input cannot hold both the code and the addresses");
        if (gfxd_failed(&err))
            cli_say("%s; the usage is 'gfxdump where INPUT ADDRESS...'", err.what);
        is_sound &= !gfxd_failed(&err);
    }
    if (is_sound && !addresses->count)
        cli_say("no address: give some after the input, or on standard input");
    return is_sound && addresses->count;
}
