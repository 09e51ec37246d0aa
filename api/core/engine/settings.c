#include "api/core/engine/settings.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define AT(field) offsetof(struct engine_settings, field)
#define ANY_SIZE .least = 1, .most = (uint64_t)1 << 50
#define ANY_INDEX .least = 1, .most = INT32_MAX
#define refuse(...) failure_set(failure, FAILURE_BAD_OPTION, __VA_ARGS__)

const struct setting engine_setting_table[] = {
    {"device", "WHICH", SETTING_TEXT, AT(gpu.selector), "auto",
     .help = "auto, gpu, cpu, cuda:N, an index, or part of a name"},
    {"max-body", "SIZE", SETTING_SIZE, AT(limits.max_body), ANY_SIZE,
     .help = "Largest body, packed or unpacked"},
    {"max-pixels", "SIZE", SETTING_SIZE, AT(limits.max_pixels), ANY_INDEX,
     .help = "Most pixels in an image or volume"},
    {"max-vertices", "SIZE", SETTING_SIZE, AT(limits.max_vertices), ANY_INDEX,
     .help = "Most vertices in a graph"},
    {"max-edges", "SIZE", SETTING_SIZE, AT(limits.max_edges), ANY_INDEX,
     .help = "Most edges in a graph"},
    {"max-graphs", "COUNT", SETTING_SIZE, AT(limits.max_graphs), "1024", ANY_INDEX,
     .help = "Most resident graphs"},
    {"max-memory", "SIZE", SETTING_SIZE, AT(max_memory), ANY_SIZE,
     .help = "Host memory for all requests together"},
    {"max-device-memory", "SIZE", SETTING_SIZE, AT(gpu.max_memory), ANY_SIZE,
     .help = "Device memory for requests and graphs"},
    {"timeout", "SECONDS", SETTING_SECONDS, AT(timeout_seconds),
     .help = "Longest a request may take once received"},
    {"hang-timeout", "SECONDS", SETTING_SECONDS, AT(gpu.hang_seconds), "120",
     .help = "Silence after which the device is lost"},
    {"portable", "", SETTING_SWITCH, AT(gpu.portable),
     .help = "Use no optional feature of the device"},
    {"poison-pools", "", SETTING_SWITCH, AT(gpu.poison),
     .help = "Fill pooled memory with rubbish before use, for tests"},
    {0},
};

const struct setting *setting_named(const struct setting *table, const char *name, size_t size)
{
    for (const struct setting *setting = table; setting->name; setting++) {
        size_t same = 0;
        while (same < size && setting->name[same] == (name[same] == '_' ? '-' : name[same]))
            same++;
        if (same == size && !setting->name[size])
            return setting;
    }
    return NULL;
}

static bool parse_size(const struct setting *setting, const char *text, uint64_t *size)
{
    static const char units[] = "KMGT";
    char *rest = NULL;
    double value = strtod(text, &rest);
    const char *unit = *rest ? strchr(units, toupper((unsigned char)*rest)) : NULL;
    if (unit) {
        value *= (double)((uint64_t)1 << (10 * (unit - units + 1)));
        rest++;
    }
    bool ends_well =
        !*rest ||
        (unit && (!strcasecmp(rest, "B") || !strcasecmp(rest, "i") || !strcasecmp(rest, "iB")));
    if (!isdigit((unsigned char)*text) || !ends_well || value < (double)setting->least ||
        value > (double)setting->most)
        return false;
    *size = (uint64_t)value;
    return unit || (double)*size == value;
}

static bool parse_seconds(const char *text, double *seconds)
{
    char *rest = NULL;
    *seconds = strtod(text, &rest);
    return rest != text && (!*rest || !strcmp(rest, "s")) && *seconds >= 0 && *seconds <= 1e6;
}

static bool is_among(const char *word, const char *choices)
{
    for (;;) {
        size_t length = strcspn(choices, "|");
        if (strlen(word) == length && !strncmp(word, choices, length))
            return true;
        if (!choices[length])
            return false;
        choices += length + 1;
    }
}

bool setting_set(void *settings, const struct setting *setting, const char *origin,
                 const char *text, struct failure *failure)
{
    void *field = (char *)settings + setting->offset;
    switch (setting->kind) {
    case SETTING_SIZE:
        return parse_size(setting, text, field) ||
               refuse("%s takes a whole number from %" PRIu64 " to %" PRIu64
                      ", which may end in K, M or G, not '%.200s'.",
                      origin, setting->least, setting->most, text);
    case SETTING_SECONDS:
        return (parse_seconds(text, field) && *(double *)field > 0) ||
               refuse("%s takes seconds, above 0 and up to a million, not '%.200s'.", origin, text);
    case SETTING_DELAY:
        return parse_seconds(text, field) ||
               refuse("%s takes seconds, from 0 to a million, not '%.200s'.", origin, text);
    case SETTING_SWITCH:
        *(bool *)field = is_among(text, "true|1|yes|on");
        return *(bool *)field || is_among(text, "false|0|no|off") ||
               refuse("%s takes true or false, not '%.200s'.", origin, text);
    case SETTING_CHOICE:
        *(const char **)field = text;
        return is_among(text, setting->placeholder) ||
               refuse("%s takes %s, not '%.200s'.", origin, setting->placeholder, text);
    default:
        *(const char **)field = text;
        return *text || refuse("%s is empty. Give it a value or leave it out.", origin);
    }
}

static bool set_from_environment(void *settings, const struct setting *setting,
                                 struct failure *failure)
{
    char twin[64];
    snprintf(twin, sizeof twin, "SKERRY_%s", setting->name);
    for (char *letter = twin; *letter; letter++)
        *letter = *letter == '-' ? '_' : (char)toupper((unsigned char)*letter);
    const char *text = getenv(twin);
    // An empty secret is usually a broken template, and must not open the daemon to all.
    if (!text || (!*text && setting->kind != SETTING_SECRET))
        return true;
    return setting_set(settings, setting, twin, text, failure);
}

bool settings_start(void *settings, const struct setting *table, struct failure *failure)
{
    for (const struct setting *setting = table; setting->name; setting++)
        if ((setting->preset &&
             !setting_set(settings, setting, setting->name, setting->preset, failure)) ||
            !set_from_environment(settings, setting, failure))
            return false;
    return true;
}
