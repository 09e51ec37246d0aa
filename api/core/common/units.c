#include "api/core/common/units.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

double unit_in_metres(const char *unit)
{
    static const struct {
        const char *name;
        double metres;
    } units[] = {{"fm", 1e-15},
                 {"pm", 1e-12},
                 {"angstrom", 1e-10},
                 {"nm", 1e-9},
                 {"nanometer", 1e-9},
                 {"um", 1e-6},
                 {"micron", 1e-6},
                 {"microns", 1e-6},
                 {"micrometer", 1e-6},
                 {"mm", 1e-3},
                 {"millimeter", 1e-3},
                 {"cm", 1e-2},
                 {"dm", 0.1},
                 {"m", 1},
                 {"meter", 1},
                 {"dam", 10},
                 {"hm", 100},
                 {"km", 1e3},
                 {"thou", 2.54e-5},
                 {"inch", 0.0254},
                 {"in", 0.0254},
                 {"ft", 0.3048},
                 {"ftUS", 1200.0 / 3937},
                 {"yd", 0.9144},
                 {"mi", 1609.344}};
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

// The signs for micro and for the angstrom come in several encodings, and ImageJ escapes them. No
// other unit lies outside ASCII, and only the first has a letter after it.
static const char *skip_sign(const char *text)
{
    if (text[0] == '\\' && text[1] == 'u' && strspn(text + 2, "0123456789abcdefABCDEF") >= 4)
        return text + 6;
    while ((unsigned char)*text > 127)
        text++;
    return text;
}

void geometry_set_unit(struct geometry *geometry, const char *text)
{
    const char *at = skip_sign(text);
    char *unit = geometry->unit;
    size_t length = 0;
    if (at > text && *at == 'm')
        unit[length++] = 'u';
    else if (at > text && !isalpha((unsigned char)*at))
        at = "angstrom";
    while (length + 1 < sizeof geometry->unit && isalpha((unsigned char)*at))
        unit[length++] = *at++;
    unit[strncmp(text, "pixel", 5) == 0 ? 0 : length] = '\0';
}

bool check_spacing_agreed(struct failure *failure, const struct raster *raster)
{
    const double *rival = raster->geometry.rival_spacing;
    if (rival[2] == 0)
        return true;
    const double *stated = raster->geometry.spacing + raster->rank - 2;
    char depths[2][32] = {"", ""};
    if (raster->rank > 2) {
        snprintf(depths[0], sizeof depths[0], "%.6g,", stated[-1]);
        snprintf(depths[1], sizeof depths[1], "%.6g,", rival[0]);
    }
    return failure_set(failure, FAILURE_AMBIGUOUS,
                       "The NIfTI file states two sizes for its voxels. Give spacing=%s%.6g,%.6g "
                       "for that of its pixdim, or spacing=%s%.6g,%.6g for that of its sform.",
                       depths[0], stated[0], stated[1], depths[1], rival[1], rival[2]);
}
