#include "render/check/sarif_keys.h"

/* An object whose keys describe members of the record that it is in. */
#define GROUP(name, table) GFXD_TEXT(name), GFXD_KIND_OBJECT, .keys = (table)

static const gfxd_key message_keys[] = {{GFXD_TEXT("text"), GFXD_KIND_WRITTEN}, GFXD_END_OF_KEYS};

static const gfxd_key configuration_keys[] = {{GFXD_KEY(sarif_rule, level)}, GFXD_END_OF_KEYS};

static const gfxd_key rule_keys[] = {
    {GFXD_KEY(sarif_rule, id)},
    {GFXD_KEY_OBJECT(sarif_rule, short_description, "shortDescription", message_keys)},
    {GFXD_KEY_OBJECT(sarif_rule, full_description, "fullDescription", message_keys)},
    {GFXD_KEY_OBJECT(sarif_rule, help, "help", message_keys)},
    {GROUP("defaultConfiguration", configuration_keys)},
    GFXD_END_OF_KEYS,
};

static const gfxd_key driver_keys[] = {
    {GFXD_KEY(sarif_driver, name)},
    {GFXD_KEY(sarif_driver, version)},
    {GFXD_KEY_LIST(sarif_driver, rules, "rules", GFXD_OBJECTS(rule_keys)), .flags = GFXD_ITEM_A_LINE},
    GFXD_END_OF_KEYS,
};

const gfxd_key sarif_tool_keys[] = {{GROUP("driver", driver_keys)}, GFXD_END_OF_KEYS};

static const gfxd_key artifact_keys[] = {
    {GFXD_KEY_AS(sarif_physical_location, uri, "uri", GFXD_KIND_WRITTEN)}, GFXD_END_OF_KEYS};

static const gfxd_key region_keys[] = {
    {GFXD_KEY_NAMED(sarif_physical_location, line, "startLine")},
    {GFXD_KEY_NAMED(sarif_physical_location, column, "startColumn")},
    {GFXD_KEY_NAMED(sarif_physical_location, line, "endLine")},
    {GFXD_KEY_NAMED(sarif_physical_location, column, "endColumn")},
    {GFXD_KEY_NAMED(sarif_physical_location, offset, "byteOffset"), .part = SARIF_WITH_OFFSET},
    GFXD_END_OF_KEYS,
};

static const gfxd_key physical_keys[] = {
    {GROUP("artifactLocation", artifact_keys)},
    {GROUP("region", region_keys)},
    GFXD_END_OF_KEYS,
};

static const gfxd_key function_keys[] = {
    {GFXD_KEY(sarif_function, kind)},
    {GFXD_KEY_NAMED(sarif_function, name, "decoratedName")},
    {GFXD_KEY_AS(sarif_function, name, "fullyQualifiedName", GFXD_KIND_DEMANGLED)},
    GFXD_END_OF_KEYS,
};

static const gfxd_key location_keys[] = {
    {GFXD_KEY_OBJECT(sarif_location, physical, "physicalLocation", physical_keys)},
    {GFXD_KEY_ARRAY(sarif_location, functions, function_count, "logicalLocations",
                    GFXD_OBJECTS(function_keys)),
     .part = SARIF_WITH_FUNCTION},
    GFXD_END_OF_KEYS,
};

static const gfxd_key fingerprint_keys[] = {
    {GFXD_KEY_NAMED(sarif_result, fingerprint, "primaryLocationLineHash")}, GFXD_END_OF_KEYS};

const gfxd_key sarif_result_keys[] = {
    {GFXD_KEY_NAMED(sarif_result, rule_id, "ruleId")},
    {GFXD_KEY_NAMED(sarif_result, rule_index, "ruleIndex")},
    {GFXD_KEY(sarif_result, level)},
    {GFXD_KEY_OBJECT(sarif_result, message, "message", message_keys)},
    {GFXD_KEY_ARRAY(sarif_result, locations, location_count, "locations", GFXD_OBJECTS(location_keys))},
    {GROUP("partialFingerprints", fingerprint_keys)},
    GFXD_END_OF_KEYS,
};

static const gfxd_key notification_keys[] = {
    {GFXD_KEY(sarif_notification, level)},
    {GFXD_KEY_OBJECT(sarif_notification, message, "message", message_keys)},
    GFXD_END_OF_KEYS,
};

const gfxd_key sarif_invocation_keys[] = {
    {GFXD_KEY_NAMED(sarif_invocation, is_successful, "executionSuccessful")},
    {GFXD_KEY_LIST(sarif_invocation, notifications, "toolExecutionNotifications",
                   GFXD_OBJECTS(notification_keys)),
     .flags = GFXD_ITEM_A_LINE},
    GFXD_END_OF_KEYS,
};
