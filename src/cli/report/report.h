/* `report`: a page from web/, with its data in the middle as one JSON array to a line. The first item of each
 * says what it is, and web/data.js reads them. */
#ifndef GFXD_CLI_REPORT_REPORT_H
#define GFXD_CLI_REPORT_REPORT_H

#include "analysis/intern.h"
#include "cli/run.h"

/* What stands before and after the data. The build makes them from web/. */
extern const gfxd_text cli_page_start, cli_page_end;

/* A kernel whose code may go in. */
typedef struct {
    gfxd_image *image; /* retained */
    uint64_t image_number, number;
    uint32_t section;
    uint64_t address; /* of its symbol */
    uint64_t size;
    uint64_t interest;
} cli_listed_kernel;

/* Start from a zeroed one with its budget. */
typedef struct {
    uint64_t budget; /* bytes of machine code */
    cli_listed_kernel *items;
    size_t count, capacity;
    uint64_t size;
} cli_shortlist;

/* The list keeps the most interesting that fit its budget. */
void cli_shortlist_add(cli_shortlist *list, const cli_listed_kernel *kernel, gfxd_error *err);
/* Leaves those, in the order of the input. */
void cli_shortlist_close(cli_shortlist *list);
void cli_shortlist_free(cli_shortlist *list);

typedef struct {
    cli_run *run;
    gfxd_arena arena;
    gfxd_intern_table names;
    uint64_t images, kernels;
    cli_shortlist shortlist;
    cli_strings quoted; /* the source files that have lines in the page */
} cli_report_state;

/* Walks the inputs, writes all but the code, and fills the shortlist. */
void cli_report_write_facts(cli_report_state *report);
/* Also fills and writes `quoted`; `err` is for when that list is not whole. */
void cli_report_write_code(cli_report_state *report, gfxd_error *err);

/* Whether the page may go there. If not, it says why and makes the exit code 2. */
bool cli_report_may_write(cli_run *run, const char *path);
/* Whether that file is an earlier page, or is empty. */
bool cli_report_is_own_output(const char *path);

/* Starts a line of data, and writes a further item of it. */
void cli_record_begin(gfxd_out *out, const char *kind);
void cli_record_number(gfxd_out *out, uint64_t number);
void cli_record_text(gfxd_out *out, gfxd_text text);
void cli_record_end(gfxd_out *out);

#endif
