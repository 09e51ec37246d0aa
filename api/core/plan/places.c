#include "api/core/plan/places.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "api/core/options/option_value.h"
#include "api/formats/decode/array/array.h"
#include "api/formats/decode/graph/id_part.h"

static bool find_vertex(const struct api_call *call, const char *option, const char *text,
                        uint32_t *position)
{
    const struct vertex_ids *ids = &call->input.ids;
    if (ids_find(ids, text, strlen(text), position))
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
                       "The `%s` \"%.120s\" is not a vertex of this graph. %s", option, text, hint);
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

static bool find_pixel(const struct api_call *call, const char *option, const char *text,
                       uint32_t *index)
{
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
static const uint32_t *find_written(struct api_call *call, const char *option,
                                    struct places *places)
{
    bool image = call->input.kind == INPUT_IMAGE;
    if (!image && places->nested) {
        inapplicable(call, "`%s` holds coordinates, but a graph's vertices go by id.", option);
        return NULL;
    }
    if (image && places->number_list && !join_coordinates(call->arena, places))
        return NULL;
    uint32_t *positions = arena_alloc(call->arena, places->count * sizeof *positions);
    for (size_t i = 0; positions && i < places->count; i++)
        if (!(image ? find_pixel : find_vertex)(call, option, places->texts[i], &positions[i]))
            return NULL;
    return positions;
}

static bool is_mask(const struct raster *part, const struct raster *image)
{
    bool could_be_coordinates = part->rank == 2 && part->shape[1] == image->rank &&
                                dtypes[part->dtype].size > 1 && !part->colour;
    return part->rank == image->rank && !could_be_coordinates &&
           memcmp(part->shape, image->shape, image->rank * sizeof *image->shape) == 0;
}

static struct shape_text shape_of(const struct raster *raster)
{
    uint64_t shape[MAX_RANK] = {0};
    for (unsigned axis = 0; axis < raster->rank; axis++)
        shape[axis] = raster->shape[axis];
    return describe_shape(raster->rank, shape);
}

// Which column holds each axis. A header such as `x,y` says so; otherwise they are in order.
static void find_columns(struct bytes table, unsigned rank, unsigned columns[MAX_RANK])
{
    const char *axes = rank == 3 ? "zyx" : "yx";
    const uint8_t *text = table.data;
    unsigned named[MAX_RANK] = {0}, count = 0, seen = 0;
    for (size_t i = 0; i + 1 < table.size && text[i] != '\n' && text[i] != '\r'; i++) {
        const char *axis = memchr(axes, tolower(text[i]), rank);
        if (axis && (i == 0 || !isalpha(text[i - 1])) && !isalpha(text[i + 1])) {
            named[axis - axes] = count++;
            seen |= 1U << (axis - axes);
        }
    }
    for (unsigned axis = 0; axis < rank; axis++)
        columns[axis] = count == rank && seen == (1U << rank) - 1 ? named[axis] : axis;
}

// The pixels at the coordinates in a table's rows, or NULL.
static const uint32_t *find_rows(struct api_call *call, enum part part, const struct input *table)
{
    const char *name = part_name(part);
    const struct raster *image = &call->input.raster, *rows = &table->raster;
    struct failure *failure = call->arena->failure;
    if (rows->rank != 2 || rows->shape[1] != image->rank || rows->packed || rows->colour ||
        !rows->pixels) {
        failure_set(failure, FAILURE_IMPOSSIBLE,
                    "The part `%s` has the shape %s. Send a mask of the image's shape, %s, or a "
                    "row of %u coordinates for each pixel.",
                    name, shape_of(rows).text, shape_of(image).text, image->rank);
        return NULL;
    }
    unsigned columns[MAX_RANK];
    bool is_text = strcmp(table->format, "edges") == 0;
    find_columns(is_text ? call->decoding.parts[part] : (struct bytes){0}, image->rank, columns);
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

static bool set_count(struct api_call *call, const char *name, size_t count,
                      struct found_places *found)
{
    found->count = (uint32_t)count;
    return (count > 0 && count <= INT32_MAX) ||
           failure_set(call->arena->failure, FAILURE_BAD_OPTION, "`%s` lists %s.", name,
                       count ? "2^31 places or more" : "no place");
}

static bool read_option(struct api_call *call, enum option option, struct options *options,
                        struct found_places *found)
{
    struct places *written = option == OPTION_SOURCE ? &options->source : &options->target;
    found->positions = find_written(call, option_name(option), written);
    return found->positions && set_count(call, option_name(option), written->count, found);
}

static bool read_pixel_part(struct api_call *call, enum part part, struct found_places *found)
{
    const char *name = part_name(part);
    struct failure *failure = call->arena->failure;
    struct options options = {.given = OPTION_BIT(OPTION_INPUT), .input = INPUT_IMAGE};
    size_t earlier_warnings = call->warnings.count;
    struct input *input = arena_alloc(call->arena, sizeof *input);
    if (!input || !decode_file(&call->decoding, &options, call->decoding.parts[part], input))
        return decode_blame_part(failure, part);
    if (input->kind != INPUT_IMAGE)
        return failure_set(failure, FAILURE_IMPOSSIBLE,
                           "The part `%s` holds neither a mask nor coordinates.", name);
    if (is_mask(&input->raster, &call->input.raster)) {
        found->mask = &input->raster;
        return true;
    }
    // The last warning is then that there is one row, which is odd for an image but not for a list.
    if (input->raster.shape[0] == 1 && call->warnings.count > earlier_warnings)
        call->warnings.count--;
    found->positions = find_rows(call, part, input);
    return found->positions && set_count(call, name, input->raster.shape[0], found);
}

static bool read_vertex_part(struct api_call *call, enum part part, struct found_places *found)
{
    uint32_t *positions = NULL;
    size_t count = 0;
    if (!read_id_positions(&call->decoding, part, &call->input.ids, &positions, &count))
        return false;
    found->positions = positions;
    return set_count(call, part_name(part), count, found);
}

static enum part part_for(enum option option)
{
    return option == OPTION_SOURCE ? PART_SOURCE : PART_TARGET;
}

bool places_are_given(const struct api_call *call, enum option option)
{
    return option_given(&call->options, option) || call->decoding.parts[part_for(option)].data;
}

bool places_find(struct api_call *call, enum option option, struct found_places *found)
{
    const char *name = option_name(option);
    enum part part = part_for(option);
    *found = (struct found_places){0};
    struct bytes file = call->decoding.parts[part];
    if (!file.data)
        return read_option(call, option, &call->options, found);
    if (option_given(&call->options, option))
        return inapplicable(
            call, "`%s` is both an option and a part of the body. Give one of them.", name);
    call->parts_used |= 1U << part;
    if (file.size == 0)
        return set_count(call, name, 0, found);
    if (call->input.kind == INPUT_GRAPH)
        return read_vertex_part(call, part, found);
    if (file.data[0] != '[')
        return read_pixel_part(call, part, found);
    struct options own = {0}; // a JSON list reads as it does in a JSON body
    return options_set_json(&own, call->arena, name, (const char *)file.data, file.size) &&
           read_option(call, option, &own, found);
}
