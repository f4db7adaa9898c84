#include "record/yaml.h"

#include "base/colors.h"
#include "base/escape.h"
#include "record/json.h"
#include "record/yaml_walk.h"

#include <ctype.h>
#include <math.h>

enum { LONGEST_SIMPLE_KEY = 128 };

/* Whether YAML 1.1 and 1.2 would both read it back as this same string without quotes. */
static bool is_plain(gfxd_text text) {
    static const gfxd_text reserved[] = {
        GFXD_TEXT("y"),    GFXD_TEXT("n"),     GFXD_TEXT("yes"),  GFXD_TEXT("no"),
        GFXD_TEXT("on"),   GFXD_TEXT("off"),   GFXD_TEXT("null"), GFXD_TEXT("true"),
        GFXD_TEXT(".inf"), GFXD_TEXT("false"), GFXD_TEXT(".nan"),
    };
    if (!text.size || strchr(" :", text.data[text.size - 1]))
        return false;
    const size_t dot = text.data[0] == '.' && text.size > 1;
    if (text.data[0] != '_' && !isalpha((unsigned char)text.data[dot]))
        return false;
    for (size_t i = 1; i < text.size; i++) {
        const char c = text.data[i];
        if (c < ' ' || c > '~' || c == '#' || (c == ' ' && text.data[i - 1] == ':'))
            return false;
    }
    for (size_t i = 0; i < GFXD_COUNT(reserved); i++)
        if (text.size == reserved[i].size && strncasecmp(text.data, reserved[i].data, text.size) == 0)
            return false;
    return true;
}

/* Whether it is lines that a literal block gives back exactly. */
static bool is_block(gfxd_text text) {
    if (!gfxd_text_ends(text, "\n") || gfxd_text_ends(text, "\n\n") || text.data[0] <= ' ')
        return false;
    for (size_t i = 0; i < text.size; i++)
        if ((text.data[i] < ' ' && text.data[i] != '\n') || text.data[i] > '~')
            return false;
    return true;
}

/* Without its last line end. */
static void write_block(gfxd_out *out, gfxd_text text, size_t indent) {
    gfxd_out_string(out, "|\n");
    for (size_t i = 0; i + 1 < text.size; i++) {
        if (text.data[i] != '\n' && (!i || text.data[i - 1] == '\n'))
            gfxd_out_repeat(out, ' ', indent ? indent : GFXD_YAML_INDENT);
        gfxd_out_char(out, text.data[i]);
    }
}

/* LLVM takes even a quoted string for a number or a truth value if it can, and its assembler ends a line at a
 * comment outside quotes. */
static void write_llvm_string(gfxd_out *out, gfxd_text text) {
    size_t word = 0;
    while (word < text.size &&
           (isalnum((unsigned char)text.data[word]) || text.data[word] == '_' || text.data[word] == '.'))
        word++;
    const bool could_be_number =
        gfxd_text_is(text, "inf") || gfxd_text_is(text, "nan") || gfxd_text_is(text, "infinity");
    if (word == text.size && is_plain(text) && !could_be_number) {
        gfxd_out_write(out, text.data, text.size);
        return;
    }
    gfxd_out_string(out, "!str ");
    gfxd_out_json(out, text);
}

static void write_in_line(gfxd_out *out, gfxd_msgpack item) {
    if (item.type == GFXD_MSGPACK_STRING && is_plain(gfxd_msgpack_text(item)))
        gfxd_out_write(out, item.bytes, (size_t)item.number);
    else if (gfxd_msgpack_is_float(item) && isnan(gfxd_msgpack_float(item)))
        gfxd_out_string(out, ".nan");
    else if (gfxd_msgpack_is_float(item) && isinf(gfxd_msgpack_float(item)))
        gfxd_out_string(out, gfxd_msgpack_float(item) < 0 ? "-.inf" : ".inf");
    else
        gfxd_write_json_scalar(out, item);
}

static void write_scalar(const gfxd_yaml_style *style, gfxd_out *out, gfxd_msgpack item, size_t indent) {
    (void)style;
    if (item.type == GFXD_MSGPACK_STRING && is_block(gfxd_msgpack_text(item)))
        write_block(out, gfxd_msgpack_text(item), indent);
    else
        write_in_line(out, item);
}

static void write_llvm_scalar(const gfxd_yaml_style *style, gfxd_out *out, gfxd_msgpack item, size_t indent) {
    (void)style, (void)indent;
    if (item.type == GFXD_MSGPACK_STRING)
        write_llvm_string(out, gfxd_msgpack_text(item));
    else
        write_in_line(out, item);
}

static size_t write_key(const gfxd_yaml_style *style, gfxd_out *out, gfxd_msgpack key, size_t indent) {
    const bool is_long = gfxd_msgpack_text(key).size > LONGEST_SIMPLE_KEY; /* YAML stops at 1024, escaped */
    if (is_long)
        gfxd_out_string(out, "? ");
    if (style->is_for_terminal)
        gfxd_out_string(out, GFXD_CYAN);
    if (style->write_scalar == write_scalar) /* a key cannot be a block */
        write_in_line(out, key);
    else
        style->write_scalar(style, out, key, indent);
    if (style->is_for_terminal)
        gfxd_out_string(out, GFXD_PLAIN);
    if (is_long) {
        gfxd_out_char(out, '\n');
        gfxd_out_repeat(out, ' ', indent);
    }
    gfxd_out_char(out, ':');
    return 1;
}

void gfxd_write_yaml(gfxd_out *out, gfxd_text packed, bool color) {
    gfxd_yaml_write(out, packed, &(gfxd_yaml_style){write_key, write_scalar, color});
}

void gfxd_write_llvm_yaml(gfxd_out *out, gfxd_text packed) {
    gfxd_yaml_write(out, packed, &(gfxd_yaml_style){write_key, write_llvm_scalar});
}
