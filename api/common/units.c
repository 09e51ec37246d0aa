#include "api/common/units.h"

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

void geometry_set_unit(struct geometry *geometry, const char *name, size_t size)
{
    static const char *const micro_signs[] = {"\\u00B5", "\xc2\xb5", "\xce\xbc", "\xb5"};
    char *unit = geometry->unit;
    size_t at = 0, length = 0;
    for (size_t i = 0; !at && i < sizeof micro_signs / sizeof *micro_signs; i++)
        if (size >= strlen(micro_signs[i]) &&
            strncasecmp(name, micro_signs[i], strlen(micro_signs[i])) == 0) {
            at = strlen(micro_signs[i]);
            unit[length++] = 'u';
        }
    for (; at < size && length + 1 < sizeof geometry->unit && isalpha((unsigned char)name[at]);
         at++)
        unit[length++] = name[at];
    unit[length] = '\0';
    if (strncmp(unit, "pixel", 5) == 0)
        unit[0] = '\0';
}
