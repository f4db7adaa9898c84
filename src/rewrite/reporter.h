/* Passes warnings and errors to the caller, with the member and the bundle that they are about. */
#ifndef GFXD_REWRITE_REPORTER_H
#define GFXD_REWRITE_REPORTER_H

#include "container/walk.h"

typedef struct {
    void (*problem)(void *context, const gfxd_problem *problem); /* may be NULL */
    void *context;
    const char *member; /* this and `place` say what is being worked on, or what has failed */
    gfxd_place place;
} gfxd_reporter;

void gfxd_report_error(const gfxd_reporter *reporter, const gfxd_error *err);
void gfxd_warn(const gfxd_reporter *reporter, uint64_t offset, const char *what);

#endif
