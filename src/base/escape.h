/* Writing text from a file so that it stays text, wherever it goes. */
#ifndef GFXD_BASE_ESCAPE_H
#define GFXD_BASE_ESCAPE_H

#include "base/arena.h"
#include "base/out.h"
#include "base/reader.h"

/* For a terminal: control characters and invalid UTF-8 become \xNN. */
void gfxd_out_printable(gfxd_out *out, gfxd_text text);
/* The characters that gfxd_out_printable writes. */
size_t gfxd_printable_width(gfxd_text text);
/* The longest start of `text` whose printable form has at most `width` characters. */
gfxd_text gfxd_printable_prefix(gfxd_text text, size_t width);

/* A JSON string, which is also a YAML one, with its quotes. Invalid UTF-8 becomes U+FFFD. */
void gfxd_out_json(gfxd_out *out, gfxd_text text);
/* A sink for printable text, which it writes to the gfxd_out that is its context as a part of such a string.
 */
gfxd_sink gfxd_sink_into_json_string;
/* What is read back from that: `text` itself if it is valid, or else a copy in `arena`. */
gfxd_text gfxd_valid_utf8(gfxd_text text, gfxd_arena *arena, gfxd_error *err);
/* A CSV field of printable text, quoted if need be. One that a spreadsheet would run gets a ' in front. */
void gfxd_out_csv(gfxd_out *out, gfxd_text text);
/* Two hex digits a byte. */
void gfxd_out_hex_bytes(gfxd_out *out, gfxd_text bytes);

#endif
