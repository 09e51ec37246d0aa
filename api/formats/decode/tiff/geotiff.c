#include "api/formats/decode/tiff/geotiff.h"

#include <math.h>
#include <string.h>

#include "api/core/common/units.h"

enum { SCALE, TIEPOINTS, MATRIX, KEYS, KEY_REALS, KEY_TEXTS, NO_DATA, RATIONAL_MODEL, TAG_COUNT };

static const struct kept_tag known_tags[TAG_COUNT] = {
    [SCALE] = {33550, TIFF_DOUBLE, 0, NULL},
    [TIEPOINTS] = {33922, TIFF_DOUBLE, 0, NULL},
    [MATRIX] = {34264, TIFF_DOUBLE, 0, NULL},
    [KEYS] = {34735, TIFF_SHORT, 0, NULL},
    [KEY_REALS] = {34736, TIFF_DOUBLE, 0, NULL},
    [KEY_TEXTS] = {34737, TIFF_ASCII, 0, NULL},
    [NO_DATA] = {TIFFTAG_GDAL_NODATA, TIFF_ASCII, 0, NULL},
    [RATIONAL_MODEL] = {TIFFTAG_RPCCOEFFICIENT, TIFF_DOUBLE, 0, NULL},
};
_Static_assert((int)TAG_COUNT <= (int)MAX_KEPT_TAGS, "all can be kept");

enum geo_key {
    KEY_MODEL = 1024,
    KEY_RASTER_TYPE = 1025,
    KEY_GEOGRAPHIC_SYSTEM = 2048,
    KEY_ANGULAR_UNIT = 2054,
    KEY_PROJECTED_SYSTEM = 3072,
    KEY_LINEAR_UNIT = 3076,
};

enum { MODEL_GEOGRAPHIC = 2, PIXEL_IS_POINT = 2, USER_DEFINED = 32767 };

// After a head of four numbers, each key has its id, where its value is, a count and the value.
static unsigned find_key(const struct kept_tag *keys, enum geo_key id)
{
    const uint16_t *numbers = keys->values;
    for (size_t at = 4; at + 4 <= keys->count; at += 4)
        if (numbers[at] == id && numbers[at + 1] == 0)
            return numbers[at + 3];
    return 0;
}

// By EPSG's codes. A projection that is named by its code alone leaves its unit unsaid.
static const char *name_unit(const struct kept_tag *keys)
{
    if (find_key(keys, KEY_MODEL) == MODEL_GEOGRAPHIC) {
        unsigned code = find_key(keys, KEY_ANGULAR_UNIT);
        return code == 0 || code == 9102 || code == 9122 ? "deg" : "";
    }
    unsigned code = find_key(keys, KEY_LINEAR_UNIT);
    return code == 9001   ? "m"
           : code == 9002 ? "ft"
           : code == 9003 ? "ftUS"
           : code == 9036 ? "km"
                          : "";
}

// Several tiepoints with no scale describe a warp, which has no one pixel size.
static struct placement place_on_map(const struct kept_tag *tags)
{
    const double *scale = tags[SCALE].values, *tie = tags[TIEPOINTS].values;
    const double *matrix = tags[MATRIX].values;
    struct placement map = {.world = WORLD_MAP};
    if (tags[SCALE].count >= 2 && tags[TIEPOINTS].count >= 6) {
        for (size_t i = 0; i < 2; i++) {
            map.steps[i][i] = i ? -scale[i] : scale[i]; // rows run from north to south
            map.origin[i] = tie[3 + i] - tie[i] * map.steps[i][i];
        }
    } else if (tags[MATRIX].count >= 16) {
        for (size_t i = 0; i < 2; i++) {
            map.steps[0][i] = matrix[4 * i];
            map.steps[1][i] = matrix[4 * i + 1];
            map.origin[i] = matrix[4 * i + 3];
        }
    } else {
        return (struct placement){0};
    }
    if (find_key(&tags[KEYS], KEY_RASTER_TYPE) != PIXEL_IS_POINT) // the origin is a pixel's corner
        for (size_t i = 0; i < 2; i++)
            map.origin[i] += (map.steps[0][i] + map.steps[1][i]) / 2;
    bool geographic = find_key(&tags[KEYS], KEY_MODEL) == MODEL_GEOGRAPHIC;
    unsigned system =
        find_key(&tags[KEYS], geographic ? KEY_GEOGRAPHIC_SYSTEM : KEY_PROJECTED_SYSTEM);
    map.system = system == USER_DEFINED ? 0 : system;
    return map;
}

static bool keep_tags(struct arena *arena, const struct kept_tag *tags, struct geometry *geometry)
{
    struct kept_tags found = {0};
    for (size_t i = 0; i < TAG_COUNT; i++) {
        if (!tags[i].count)
            continue;
        void *copy = arena_alloc(arena, kept_tag_size(&tags[i]));
        if (!copy)
            return false;
        found.tags[found.count] = tags[i];
        found.tags[found.count++].values = memcpy(copy, tags[i].values, kept_tag_size(&tags[i]));
    }
    if (!found.count)
        return true;
    struct kept_tags *kept = arena_alloc(arena, sizeof *kept);
    if (kept)
        geometry->tiff_tags = memcpy(kept, &found, sizeof found);
    return kept != NULL;
}

bool take_geotiff(struct tiff_file *file, struct raster *raster)
{
    struct geometry *geometry = &raster->geometry;
    struct kept_tag tags[TAG_COUNT];
    for (size_t i = 0; i < TAG_COUNT; i++)
        tags[i] = tiff_foreign_tag(file->tiff, known_tags[i].number, known_tags[i].type);
    struct placement map = place_on_map(tags);
    double width = plausible_spacing(hypot(map.steps[0][0], map.steps[0][1]));
    double height = plausible_spacing(hypot(map.steps[1][0], map.steps[1][1]));
    if (width > 0 && height > 0) {
        geometry->placement = map;
        memset(geometry->spacing, 0, sizeof geometry->spacing);
        geometry->spacing[raster->rank - 1] = width;
        geometry->spacing[raster->rank - 2] = height;
        geometry_set_unit(geometry, name_unit(&tags[KEYS]));
    }
    return keep_tags(file->decoding->arena, tags, geometry);
}
