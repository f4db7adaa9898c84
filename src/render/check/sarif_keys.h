/* The objects of SARIF 2.1.0 that we write, as records. */
#ifndef GFXD_RENDER_CHECK_SARIF_KEYS_H
#define GFXD_RENDER_CHECK_SARIF_KEYS_H

#include "record/record.h"

/* The optional parts of a result. */
enum { SARIF_WITH_OFFSET = 1, SARIF_WITH_FUNCTION = 2 };

typedef struct {
    const char *id;
    gfxd_written_text short_description, full_description, help;
    const char *level;
} sarif_rule;

typedef struct {
    const char *name, *version;
    gfxd_list rules;
} sarif_driver;

typedef struct {
    gfxd_written_text uri;
    uint32_t line, column;
    uint64_t offset;
} sarif_physical_location;

typedef struct {
    const char *kind;
    gfxd_text name;
} sarif_function;

typedef struct {
    sarif_physical_location physical;
    const sarif_function *functions;
    size_t function_count;
} sarif_location;

typedef struct {
    const char *rule_id;
    uint32_t rule_index;
    const char *level;
    gfxd_written_text message;
    const sarif_location *locations;
    size_t location_count;
    const char *fingerprint;
} sarif_result;

typedef struct {
    const char *level;
    gfxd_written_text message;
} sarif_notification;

typedef struct {
    bool is_successful;
    gfxd_list notifications;
} sarif_invocation;

/* The first describes a sarif_driver. */
extern const gfxd_key sarif_tool_keys[], sarif_result_keys[], sarif_invocation_keys[];

#endif
