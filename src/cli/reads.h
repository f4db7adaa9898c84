/* The files that this process reads, by identity rather than by name, so that none of them is written to.
 * Any thread may call these. */
#ifndef GFXD_CLI_READS_H
#define GFXD_CLI_READS_H

#include <stdbool.h>
#include <sys/stat.h>

/* Each outranks those before it. */
typedef enum {
    CLI_NOT_READ,
    CLI_WRITTEN,     /* by this process, and so not to be lost either */
    CLI_MAY_BE_READ, /* memory ran out, so the record has gaps */
    CLI_SEARCHED,    /* only because it is in a folder that was named */
    CLI_READ,
} cli_read_state;

/* Call it for any file that is read beside the inputs. A path that leads nowhere is passed over. */
void cli_note_read(const char *path);
void cli_note_read_as(const struct stat *file, cli_read_state state);
void cli_note_standard_input(void);
/* Each @FILE among these words, which a NULL ends, and those that such a file names. */
void cli_note_response_files(char *const *words);
/* For when a lack of memory has hidden which files are read. */
void cli_note_unknown_reads(void);

cli_read_state cli_read_state_of(const struct stat *file);

#endif
