#include "api/formats/decode/tiff/ome.h"

#include <expat.h>
#include <stdlib.h>
#include <string.h>

#include "api/core/common/units.h"

// Expat takes no arena. With the depth capped, its memory is in proportion to the text.
enum { MAX_DEPTH = 64, EXPAT_BYTES_PER_BYTE = 16 };

struct ome_reading {
    XML_Parser parser;
    struct arena *arena;
    struct ome_image *image;
    size_t capacity; // of the placements
    unsigned depth;
    bool finished;
};

static bool is_element(const char *name, const char *wanted)
{
    const char *colon = strchr(name, ':');
    return strcmp(colon ? colon + 1 : name, wanted) == 0;
}

// `attributes` has names and values by turns. A '?' in `pattern` stands for the axis.
static const char *find_attribute(const char **attributes, const char *pattern, char axis)
{
    char name[24] = {0};
    for (size_t i = 0; pattern[i]; i++)
        name[i] = pattern[i] == '?' ? axis : pattern[i];
    for (; attributes[0]; attributes += 2)
        if (strcmp(attributes[0], name) == 0)
            return attributes[1];
    return NULL;
}

static uint64_t number_or(const char *text, uint64_t otherwise)
{
    return text ? strtoull(text, NULL, 10) : otherwise;
}

// Each axis has a unit of its own, and all are given in that of x.
static void take_geometry(const char **attributes, struct geometry *geometry)
{
    for (int axis = 2; axis >= 0; axis--) {
        const char *size = find_attribute(attributes, "PhysicalSize?", "ZYX"[axis]);
        const char *unit = find_attribute(attributes, "PhysicalSize?Unit", "ZYX"[axis]);
        struct geometry own = {.unit = "um"};
        if (unit)
            geometry_set_unit(&own, unit);
        if (axis == 2)
            *geometry = own;
        geometry->spacing[axis] =
            convert_spacing(size ? strtod(size, NULL) : 0, own.unit, geometry->unit);
    }
}

static void take_pixels(const char **attributes, struct ome_image *image)
{
    const char *order = find_attribute(attributes, "DimensionOrder", 0);
    if (!order || strncmp(order, "XY", 2) != 0 || strspn(order + 2, "ZCT") != OME_AXES)
        order = "XYZCT";
    for (size_t axis = 0; axis < OME_AXES; axis++) {
        image->letters[axis] = order[OME_AXES + 1 - axis];
        image->lengths[axis] =
            number_or(find_attribute(attributes, "Size?", image->letters[axis]), 1);
    }
    take_geometry(attributes, &image->geometry);
    image->found = true;
}

static bool take_placement(struct ome_reading *reading, const char **attributes)
{
    struct ome_image *image = reading->image;
    if (image->placement_count == reading->capacity) {
        reading->capacity = 2 * reading->capacity + 16;
        image->placements = arena_resize(reading->arena, image->placements,
                                         reading->capacity * sizeof *image->placements);
        if (!image->placements)
            return false;
    }
    struct ome_placement *placement = &image->placements[image->placement_count++];
    const char *page = find_attribute(attributes, "IFD", 0);
    placement->page = number_or(page, 0);
    placement->count =
        number_or(find_attribute(attributes, "PlaneCount", 0), page ? 1 : UINT64_MAX);
    for (size_t axis = 0; axis < OME_AXES; axis++)
        placement->first[axis] =
            number_or(find_attribute(attributes, "First?", image->letters[axis]), 0);
    return true;
}

static void on_start(void *context, const char *name, const char **attributes)
{
    struct ome_reading *reading = context;
    bool found = reading->image->found;
    if (!found && is_element(name, "Pixels"))
        take_pixels(attributes, reading->image);
    if (++reading->depth > MAX_DEPTH ||
        (found && is_element(name, "TiffData") && !take_placement(reading, attributes)))
        XML_StopParser(reading->parser, XML_FALSE);
}

static void on_end(void *context, const char *name)
{
    struct ome_reading *reading = context;
    reading->depth--;
    if (is_element(name, "Pixels")) {
        reading->finished = true;
        XML_StopParser(reading->parser, XML_FALSE);
    }
}

// OME has no document type, and the entities of one could be a bomb.
static void on_doctype(void *context, const char *name, const char *system, const char *public,
                       int has_subset)
{
    (void)name, (void)system, (void)public, (void)has_subset;
    XML_StopParser(((struct ome_reading *)context)->parser, XML_FALSE);
}

bool parse_ome(struct decoding *decoding, const char *description, struct ome_image *image)
{
    struct arena *arena = decoding->arena;
    *image = (struct ome_image){0};
    const char *text = strchr(description, '<');
    if (!text || (!strstr(text, "<OME") && !strstr(text, ":OME")))
        return true;
    size_t size = strlen(text); // libtiff was allowed far less than INT_MAX
    if (!arena_charge(arena, size * EXPAT_BYTES_PER_BYTE))
        return false;
    // Microscopes often misstate the encoding. All that matters is ASCII, and any byte is Latin-1.
    struct ome_reading reading = {XML_ParserCreate("ISO-8859-1"), arena, .image = image};
    if (reading.parser) {
        XML_SetUserData(reading.parser, &reading);
        XML_SetElementHandler(reading.parser, on_start, on_end);
        XML_SetStartDoctypeDeclHandler(reading.parser, on_doctype);
        if (XML_Parse(reading.parser, text, (int)size, XML_FALSE) != XML_STATUS_OK &&
            !reading.finished)
            warnings_add(decoding->warnings, "The TIFF's OME description cannot be read: %s. %s.",
                         XML_ErrorString(XML_GetErrorCode(reading.parser)),
                         image->found ? "The rest was set aside"
                                      : "It was set aside, and the pages were taken as slices");
    } else {
        failure_set(arena->failure, FAILURE_MEMORY_BUSY, "The host has no memory free. Try again.");
    }
    XML_ParserFree(reading.parser);
    arena_refund(arena, size * EXPAT_BYTES_PER_BYTE);
    return arena->failure->kind == FAILURE_NONE;
}
