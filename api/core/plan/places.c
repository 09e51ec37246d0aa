#include "api/core/plan/places.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "api/core/options/option_value.h"

static bool may_be_skipped(enum part part)
{
    return part != PART_TARGET;
}

static bool look_up(const struct call *call, enum part part, const char *text, size_t size,
                    uint32_t *position)
{
    const struct vertex_ids *ids = &call->input.ids;
    if (ids_find(ids, text, size, position))
        return true;
    *position = MISSING_PLACE;
    // Among integers, "1,2" is a list that was written wrongly, and no id that is missing.
    bool is_list = ids->kind != IDS_STRING && ids->count > 0 && memchr(text, ',', size);
    return call->options.skip_missing && may_be_skipped(part) && !is_list;
}

static const char *advice_on_skipping(const struct call *call, enum part part)
{
    return may_be_skipped(part) && !call->options.skip_missing
               ? " skip_missing=true passes over such ids."
               : "";
}

static bool find_vertex(const struct call *call, enum part part, const char *text,
                        uint32_t *position)
{
    const struct vertex_ids *ids = &call->input.ids;
    if (look_up(call, part, text, strlen(text), position))
        return true;
    char hint[128] = "Its vertices are the ids that occur in it.";
    if (ids->count == 0)
        snprintf(hint, sizeof hint, "It has no vertices.");
    else if (ids->key_parts)
        snprintf(hint, sizeof hint, "Its ids are keys, written as JSON lists without spaces: %.*s.",
                 (int)(ids->offsets[1] < 60 ? ids->offsets[1] : 60), ids->text);
    else if (strchr(text, ','))
        snprintf(hint, sizeof hint, "For several sources, repeat the option: source=1&source=2.");
    else if (ids->kind == IDS_RANGE && !ids->is_unsigned)
        snprintf(hint, sizeof hint, "Its ids run from %" PRId64 " to %" PRId64 ".", ids->first,
                 ids->first + (ids->count - 1));
    return failure_set(call->arena->failure, FAILURE_IMPOSSIBLE,
                       "The `%s` \"%.120s\" is not a vertex of this graph. %s%s", part_name(part),
                       text, hint, advice_on_skipping(call, part));
}

static bool read_coordinate(const char *text, size_t size, double *coordinate)
{
    char digits[32];
    struct number number;
    snprintf(digits, sizeof digits, "%.*s", (int)size, text);
    if (size >= sizeof digits || !option_number_read(digits, &number))
        return false;
    *coordinate = number.real;
    return number.real == floor(number.real);
}

static bool find_pixel(const struct call *call, enum part part, const char *text, uint32_t *index)
{
    const char *option = part_name(part);
    const struct raster *raster = &call->input.raster;
    struct failure *failure = call->arena->failure;
    const char *form = raster->rank == 3 ? "z,y,x" : "y,x";
    double coordinates[MAX_RANK];
    unsigned count = 0;
    for (const char *at = text; at; count++) {
        size_t size = strcspn(at, ",");
        if (!read_coordinate(at, size, &coordinates[count % MAX_RANK]))
            return failure_set(failure, FAILURE_BAD_OPTION,
                               "In this image, `%s` takes whole numbers as %s, not \"%.80s\".",
                               option, form, text);
        at = at[size] ? at + size + 1 : NULL;
    }
    if (count != raster->rank)
        return failure_set(failure, FAILURE_IMPOSSIBLE,
                           "This image has %u axes, so `%s` takes %s, not \"%.80s\".", raster->rank,
                           option, form, text);
    *index = 0;
    for (unsigned axis = 0; axis < count; axis++) {
        if (coordinates[axis] < 0 || coordinates[axis] >= raster->shape[axis])
            return failure_set(
                failure, FAILURE_IMPOSSIBLE,
                "The `%s` %.80s is outside the image, whose size along %c is %" PRIu32
                ". Coordinates are %s, and count from 0.",
                option, text, form[(size_t)2 * axis], raster->shape[axis], form);
        *index = *index * raster->shape[axis] + (uint32_t)coordinates[axis];
    }
    return true;
}

// In an image, JSON's [y, x] is one place.
static bool join_coordinates(struct arena *arena, struct places *places)
{
    size_t size = 0;
    for (size_t i = 0; i < places->count; i++)
        size += strlen(places->texts[i]) + 1;
    char *joined = arena_alloc(arena, size);
    if (!joined)
        return false;
    char *at = joined;
    for (size_t i = 0; i < places->count; i++)
        at = stpcpy(i ? stpcpy(at, ",") : at, places->texts[i]);
    places->texts[0] = joined;
    places->count = 1;
    return true;
}

// The positions of the places, or NULL.
static const uint32_t *find_written(struct call *call, enum part part, struct places *places)
{
    bool image = call->input.kind == INPUT_IMAGE;
    if (!image && places->nested) {
        inapplicable(call, "`%s` holds coordinates, but a graph's vertices go by id.",
                     part_name(part));
        return NULL;
    }
    if (image && places->number_list && places->count > 0 && !join_coordinates(call->arena, places))
        return NULL;
    uint32_t *positions = arena_alloc(call->arena, places->count * sizeof *positions);
    for (size_t i = 0; positions && i < places->count; i++)
        if (!(image ? find_pixel : find_vertex)(call, part, places->texts[i], &positions[i]))
            return NULL;
    return positions;
}

static bool is_mask(const struct raster *part, const struct raster *image)
{
    bool could_be_coordinates = part->rank == 2 && part->shape[1] == image->rank &&
                                dtypes[part->dtype].size > 1 && !part->colour;
    return !could_be_coordinates && rasters_have_one_shape(part, image);
}

// In an image two pixels wide, a mask of wide numbers has the shape of a list of coordinates.
static bool reads_both_ways(const struct raster *rows, const struct raster *image)
{
    if (!rasters_have_one_shape(rows, image) || !rows->pixels)
        return false;
    for (size_t i = 0; i < (size_t)rows->shape[0] * rows->shape[1]; i++)
        if (dtype_load(rows->dtype, rows->pixels, i) > 1)
            return false;
    return true;
}

// The pixels at the coordinates in a table's rows, or NULL.
static const uint32_t *find_rows(struct call *call, enum part part)
{
    const char *name = part_name(part);
    const struct raster *image = &call->input.raster, *rows = call->seconds[part].raster;
    struct failure *failure = call->arena->failure;
    if (rows->rank != 2 || rows->shape[1] != image->rank || rows->packed || rows->colour ||
        !rows->pixels) {
        failure_set(failure, FAILURE_IMPOSSIBLE,
                    "The part `%s` has the shape %s. Send a mask of the image's shape, %s, or a "
                    "row of %u coordinates for each pixel.",
                    name, raster_shape_text(rows).text, raster_shape_text(image).text, image->rank);
        return NULL;
    }
    const unsigned *columns = call->seconds[part].axis_columns;
    uint32_t *pixels = arena_zeroed(call->arena, rows->shape[0], sizeof *pixels);
    for (size_t row = 0; pixels && row < rows->shape[0]; row++) {
        for (unsigned axis = 0; axis < image->rank; axis++) {
            double at = dtype_load(rows->dtype, rows->pixels, row * image->rank + columns[axis]);
            if (!(at >= 0 && at < image->shape[axis]) || at != floor(at)) {
                char letter = "xyz"[image->rank - 1 - axis];
                failure_set(failure, FAILURE_IMPOSSIBLE,
                            "Row %zu of the part `%s` has %.10g for %c, which must be a whole "
                            "number from 0 to %" PRIu32 ". Rows count from 0 too.",
                            row, name, at, letter, image->shape[axis] - 1);
                return NULL;
            }
            pixels[row] = pixels[row] * image->shape[axis] + (uint32_t)at;
        }
    }
    return pixels;
}

static bool set_count(struct call *call, enum part part, size_t count, struct found_places *found)
{
    found->count = (uint32_t)count;
    for (size_t i = 0; i < count; i++)
        found->missing += found->positions[i] == MISSING_PLACE;
    return ((count > 0 || part == PART_AVOID) && count <= INT32_MAX) ||
           failure_set(call->arena->failure, FAILURE_BAD_OPTION, "`%s` lists %s.", part_name(part),
                       count ? "2^31 places or more" : "no place");
}

static bool take_written(struct call *call, enum part part, struct places written,
                         struct found_places *found)
{
    found->positions = find_written(call, part, &written);
    return found->positions && set_count(call, part, written.count, found);
}

static bool take_raster(struct call *call, enum part part, struct found_places *found)
{
    const struct raster *raster = call->seconds[part].raster;
    if (is_mask(raster, &call->input.raster)) {
        found->mask = raster;
        return true;
    }
    if (reads_both_ways(raster, &call->input.raster))
        return failure_set(call->arena->failure, FAILURE_AMBIGUOUS,
                           "The part `%s` could be a mask or rows of coordinates. Send a mask as "
                           "booleans, or coordinates as a JSON list.",
                           part_name(part));
    found->positions = find_rows(call, part);
    return found->positions && set_count(call, part, raster->shape[0], found);
}

static bool take_ids(struct call *call, enum part part, struct found_places *found)
{
    const struct graph_columns *listed = call->seconds[part].ids;
    size_t total = 0, count = 0;
    for (size_t i = 0; i < listed->chunk_count; i++)
        total += listed->chunks[i].row_count;
    uint32_t *positions = arena_alloc(call->arena, total * sizeof *positions);
    found->positions = positions;
    for (size_t i = 0; positions && i < listed->chunk_count; i++) {
        const struct id_column *column = &listed->chunks[i].ids[0];
        for (uint32_t row = 0; row < listed->chunks[i].row_count; row++, count++) {
            uint64_t start = id_column_value(column, row);
            size_t size = id_column_value(column, row + 1) - start;
            if (row % 4096 == 0 && !arena_check_wanted(call->arena))
                return false;
            if (!look_up(call, part, column->text + start, size, &positions[count]))
                return failure_set(
                    call->arena->failure, FAILURE_IMPOSSIBLE,
                    "In the part `%s`: Item %zu, %.*s, is not a vertex of the graph.%s",
                    part_name(part), count, size < 80 ? (int)size : 80, column->text + start,
                    advice_on_skipping(call, part));
        }
    }
    return positions && set_count(call, part, count, found);
}

static bool take_vertex_mask(struct call *call, enum part part, struct found_places *found)
{
    const struct second_input *second = &call->seconds[part];
    uint32_t vertices = call->input.ids.count, count = 0;
    if (second->vertex_mask_size != vertices)
        return failure_set(call->arena->failure, FAILURE_IMPOSSIBLE,
                           "The part `%s` is a mask of %" PRIu64
                           " bool values, but the graph has %" PRIu32 " vertices.",
                           part_name(part), second->vertex_mask_size, vertices);
    uint32_t *positions = arena_alloc(call->arena, vertices * sizeof *positions);
    for (uint32_t i = 0; positions && i < vertices; i++)
        if (second->vertex_mask[i])
            positions[count++] = i;
    found->positions = positions;
    return positions && set_count(call, part, count, found);
}

static enum part part_for(enum option option)
{
    return option == OPTION_SOURCE   ? PART_SOURCE
           : option == OPTION_TARGET ? PART_TARGET
                                     : PART_AVOID;
}

bool places_are_given(const struct call *call, enum option option)
{
    return option_given(&call->options, option) || call->seconds[part_for(option)].is_given;
}

bool places_find(struct call *call, enum option option, struct found_places *found)
{
    const struct options *options = &call->options;
    const char *name = option_name(option);
    enum part part = part_for(option);
    const struct second_input *second = &call->seconds[part];
    *found = (struct found_places){0};
    if (!second->is_given)
        return take_written(call, part,
                            option == OPTION_SOURCE   ? options->source
                            : option == OPTION_TARGET ? options->target
                                                      : options->avoid,
                            found);
    if (option_given(options, option))
        return inapplicable(
            call, "`%s` is both an option and a part of the body. Give one of them.", name);
    call->parts_used |= 1U << part;
    if (second->raster)
        return take_raster(call, part, found);
    if (second->ids)
        return take_ids(call, part, found);
    if (second->vertex_mask)
        return take_vertex_mask(call, part, found);
    return second->places.count ? take_written(call, part, second->places, found)
                                : set_count(call, part, 0, found);
}
