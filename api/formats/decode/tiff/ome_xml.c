#include "api/formats/decode/tiff/ome_xml.h"

#include <ctype.h>
#include <expat.h>
#include <stdlib.h>
#include <string.h>

#include "api/core/common/units.h"

// Expat takes no arena. With the depth capped, its memory is in proportion to the text.
enum { MAX_DEPTH = 64, EXPAT_BYTES_PER_BYTE = 16 };

struct ome_reading {
    XML_Parser parser;
    struct arena *arena;
    struct ome_document *document;
    size_t entry_capacity, placement_capacity;
    unsigned depth;
    bool in_pixels, in_uuid;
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

// Carries on an FNV-1a hash, which leaves out white space.
static uint64_t hash_uuid(uint64_t hash, const char *text, size_t size)
{
    for (size_t i = 0; i < size; i++)
        if (!isspace((unsigned char)text[i]))
            hash = ((hash ? hash : UINT64_C(0xcbf29ce484222325)) ^ (unsigned char)text[i]) *
                   UINT64_C(0x100000001b3);
    return hash;
}

// Returns the list with room for one more, or NULL.
static void *grow(struct arena *arena, void *list, size_t count, size_t *capacity, size_t size)
{
    if (count < *capacity)
        return list;
    *capacity = 2 * *capacity + 16;
    return arena_resize(arena, list, *capacity * size);
}

static bool take_pixels(struct ome_reading *reading, const char **attributes)
{
    struct ome_document *document = reading->document;
    struct ome_entry *entries = grow(reading->arena, document->entries, document->entry_count,
                                     &reading->entry_capacity, sizeof *entries);
    if (!entries)
        return false;
    document->entries = entries;
    struct ome_entry *entry = &entries[document->entry_count++];
    *entry = (struct ome_entry){.first_placement = document->placement_count};
    const char *order = find_attribute(attributes, "DimensionOrder", 0);
    if (!order || strncmp(order, "XY", 2) != 0 || strspn(order + 2, "ZCT") != OME_AXES)
        order = "XYZCT";
    for (size_t axis = 0; axis < OME_AXES; axis++) {
        entry->letters[axis] = order[OME_AXES + 1 - axis];
        entry->lengths[axis] =
            number_or(find_attribute(attributes, "Size?", entry->letters[axis]), 1);
    }
    take_geometry(attributes, &entry->geometry);
    reading->in_pixels = true;
    return true;
}

static bool take_placement(struct ome_reading *reading, struct ome_entry *entry,
                           const char **attributes)
{
    struct ome_document *document = reading->document;
    struct ome_placement *placements =
        grow(reading->arena, document->placements, document->placement_count,
             &reading->placement_capacity, sizeof *placements);
    if (!placements)
        return false;
    document->placements = placements;
    entry->placement_count++;
    struct ome_placement *placement = &placements[document->placement_count++];
    const char *page = find_attribute(attributes, "IFD", 0);
    *placement = (struct ome_placement){
        .page = number_or(page, 0),
        .count = number_or(find_attribute(attributes, "PlaneCount", 0), page ? 1 : UINT64_MAX)};
    for (size_t axis = 0; axis < OME_AXES; axis++)
        placement->first[axis] =
            number_or(find_attribute(attributes, "First?", entry->letters[axis]), 0);
    return true;
}

static bool take_element(struct ome_reading *reading, const char *name, const char **attributes)
{
    struct ome_document *document = reading->document;
    const char *uuid = is_element(name, "OME") ? find_attribute(attributes, "UUID", 0) : NULL;
    if (uuid)
        document->file = hash_uuid(0, uuid, strlen(uuid));
    if (is_element(name, "Pixels"))
        return take_pixels(reading, attributes);
    if (!reading->in_pixels)
        return true;
    struct ome_entry *entry = &document->entries[document->entry_count - 1];
    if (is_element(name, "Channel"))
        entry->samples = number_or(find_attribute(attributes, "SamplesPerPixel", 0), 0);
    reading->in_uuid = is_element(name, "UUID") && entry->placement_count > 0;
    return !is_element(name, "TiffData") || take_placement(reading, entry, attributes);
}

static void on_start(void *context, const char *name, const char **attributes)
{
    struct ome_reading *reading = context;
    if (++reading->depth > MAX_DEPTH || !take_element(reading, name, attributes))
        XML_StopParser(reading->parser, XML_FALSE);
}

static void on_text(void *context, const char *text, int size)
{
    struct ome_reading *reading = context;
    if (!reading->in_uuid)
        return;
    struct ome_document *document = reading->document;
    uint64_t *file = &document->placements[document->placement_count - 1].file;
    *file = hash_uuid(*file, text, (size_t)size);
}

static void on_end(void *context, const char *name)
{
    struct ome_reading *reading = context;
    reading->depth--;
    reading->in_uuid = false;
    reading->in_pixels &= !is_element(name, "Pixels");
}

// OME has no document type, and the entities of one could be a bomb.
static void on_doctype(void *context, const char *name, const char *system, const char *public,
                       int has_subset)
{
    (void)name, (void)system, (void)public, (void)has_subset;
    XML_StopParser(((struct ome_reading *)context)->parser, XML_FALSE);
}

bool parse_ome(struct arena *arena, const char *text, struct ome_document *document)
{
    *document = (struct ome_document){0};
    size_t size = strlen(text); // libtiff was allowed far less than INT_MAX
    if (!arena_charge(arena, size * EXPAT_BYTES_PER_BYTE))
        return false;
    // Microscopes often misstate the encoding. All that matters is ASCII, and any byte is Latin-1.
    struct ome_reading reading = {XML_ParserCreate("ISO-8859-1"), arena, .document = document};
    if (reading.parser) {
        XML_SetUserData(reading.parser, &reading);
        XML_SetElementHandler(reading.parser, on_start, on_end);
        XML_SetCharacterDataHandler(reading.parser, on_text);
        XML_SetStartDoctypeDeclHandler(reading.parser, on_doctype);
        // Damage among the annotations that follow the images does no harm.
        document->damaged =
            XML_Parse(reading.parser, text, (int)size, XML_FALSE) != XML_STATUS_OK &&
            (reading.in_pixels || document->entry_count == 0);
    } else {
        failure_set(arena->failure, FAILURE_MEMORY_BUSY, "The host has no memory free. Try again.");
    }
    XML_ParserFree(reading.parser);
    arena_refund(arena, size * EXPAT_BYTES_PER_BYTE);
    return arena->failure->kind == FAILURE_NONE;
}
