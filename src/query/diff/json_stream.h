/* A JSON document, one value at a time. json-c parses each; as one tree, a large baseline would take many
 * times its size in memory. */
#ifndef GFXD_QUERY_DIFF_JSON_STREAM_H
#define GFXD_QUERY_DIFF_JSON_STREAM_H

#include "base/source.h"

#include <json-c/json_tokener.h>

typedef struct {
    gfxd_range rest;
    gfxd_reader window;
    uint64_t line; /* that the window's cursor is in */
    json_tokener *tokener;
    gfxd_error *err;
    char buffer[64 << 10];
} gfxd_json_stream;

/* Close it in any case. After an error, nothing more is read. */
void gfxd_json_open(gfxd_json_stream *stream, gfxd_range range, gfxd_error *err);
void gfxd_json_close(gfxd_json_stream *stream);

/* The next byte that is not white space, which is not taken; or -1 at the end. */
int gfxd_json_peek(gfxd_json_stream *stream);
/* Fails unless that is the one given, and takes it. */
bool gfxd_json_expect(gfxd_json_stream *stream, char punctuation);
/* In an object or an array that ends with `closer`, and of which `count` items are read: whether one follows.
 */
bool gfxd_json_has_next(gfxd_json_stream *stream, char closer, uint64_t count);
/* The caller releases it. NULL for a null, and after an error. */
json_object *gfxd_json_value(gfxd_json_stream *stream);

#endif
