/* A finding as all formats see it, and the wording and the escapes that they share. */
#ifndef GFXD_CLI_CHECK_SUBJECT_H
#define GFXD_CLI_CHECK_SUBJECT_H

#include "cli/check/findings.h"

typedef struct {
    const cli_finding_place *place;
    const gfxd_finding *finding;
    const gfxd_rule *rule;
    gfxd_text demangled;
    uint64_t offset;
} cli_subject;

/* As in "lib.a!a.o, bundle 0, gfx90a, kernel", printable. */
void cli_subject_write_place(gfxd_out *out, const cli_subject *s);
/* The place, the message and the way out, on one line. */
void cli_subject_write_sentence(gfxd_out *out, const cli_subject *s);

typedef struct {
    gfxd_out *out;
    bool (*needs_escape)(char c);
} cli_percent_escaper;

/* A sink whose context is one of those. It writes an escape as %XX. */
gfxd_sink cli_write_percent_escaped;

#endif
