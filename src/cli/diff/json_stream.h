/* A JSON document, one value at a time. json-c parses each; as one tree, a large baseline would take many
 * times its size in memory. */
#ifndef GFXD_CLI_DIFF_JSON_STREAM_H
#define GFXD_CLI_DIFF_JSON_STREAM_H

#include "base/source.h"

#include <json-c/json_tokener.h>

typedef struct {
    gfxd_range rest;
    gfxd_reader window;
    uint64_t line; /* that the window's cursor is in */
    json_tokener *tokener;
    gfxd_error *err;
    char buffer[64 << 10];
} cli_json_stream;

/* Close it in any case. After an error, nothing more is read. */
void cli_json_open(cli_json_stream *stream, gfxd_range range, gfxd_error *err);
void cli_json_close(cli_json_stream *stream);

/* The next byte that is not white space, which is not taken; or -1 at the end. */
int cli_json_peek(cli_json_stream *stream);
/* Fails unless that is the one given, and takes it. */
bool cli_json_expect(cli_json_stream *stream, char punctuation);
/* In an object or an array that ends with `closer`, and of which `count` items are read: whether one follows.
 */
bool cli_json_has_next(cli_json_stream *stream, char closer, uint64_t count);
/* The caller releases it. NULL for a null, and after an error. */
json_object *cli_json_value(cli_json_stream *stream);

#endif
