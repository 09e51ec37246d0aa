#include "api/core/common/units.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

double unit_in_metres(const char *unit)
{
    static const struct {
        const char *name;
        double metres;
    } units[] = {{"pm", 1e-12},     {"nm", 1e-9},     {"um", 1e-6},  {"micron", 1e-6},
                 {"microns", 1e-6}, {"mm", 1e-3},     {"cm", 1e-2},  {"m", 1},
                 {"meter", 1},      {"inch", 0.0254}, {"in", 0.0254}};
    for (size_t i = 0; i < sizeof units / sizeof *units; i++)
        if (strcmp(unit, units[i].name) == 0)
            return units[i].metres;
    return 0;
}

double convert_spacing(double spacing, const char *from, const char *to)
{
    if (strcmp(from, to) == 0)
        return plausible_spacing(spacing);
    return unit_in_metres(to) > 0
               ? plausible_spacing(spacing * (unit_in_metres(from) / unit_in_metres(to)))
               : 0;
}

// The sign comes in several encodings, and ImageJ escapes it. No other prefix lies outside ASCII.
static const char *skip_micro_sign(const char *text)
{
    if (strncasecmp(text, "\\u00B5", 6) == 0)
        return text + 6;
    const char *end = text;
    while ((unsigned char)*end > 127)
        end++;
    return *end == 'm' ? end : text;
}

void geometry_set_unit(struct geometry *geometry, const char *text)
{
    const char *at = skip_micro_sign(text);
    char *unit = geometry->unit;
    size_t length = 0;
    if (at > text)
        unit[length++] = 'u';
    while (length + 1 < sizeof geometry->unit && isalpha((unsigned char)*at))
        unit[length++] = *at++;
    unit[strncmp(text, "pixel", 5) == 0 ? 0 : length] = '\0';
}
