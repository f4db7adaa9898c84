/* The search of `where`. Each code object is searched once for all addresses, and its answers are kept until
 * they can come in the order of the questions. */
#ifndef GFXD_QUERY_WHERE_SEARCH_H
#define GFXD_QUERY_WHERE_SEARCH_H

#include "query/where/location.h"
#include "query/where/readings.h"
#include "run/source_lines.h"

typedef struct {
    gfxd_where_reading reading;
    gfxd_where_fit fit;
    size_t arrival;
    const gfxd_where_location *location;
} gfxd_where_answer;

/* Fill in the members up to `shows_source`, zero the rest, and free the arena at the end. */
typedef struct {
    gfxd_where_addresses *addresses; /* each learns how well its readings fit */
    gfxd_where_readings readings;
    gfxd_sources *sources; /* the answers' source text lives as long as these */
    unsigned wave_size;
    bool shows_source;
    gfxd_where_answer *answers; /* by address, and then in the order of the input */
    size_t answer_count;
    gfxd_arena arena;
} gfxd_where_search;

/* Walks the input. */
void gfxd_where_find_answers(gfxd_run *run, gfxd_where_search *search);

#endif
