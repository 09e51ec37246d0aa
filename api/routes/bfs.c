// Plans POST /bfs: finds its sources and target among the input's vertices or pixels.
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "api/options/option_value.h"
#include "api/routes/query.h"

static bool find_vertex(const struct api_call *call, const char *option, const char *text,
                        uint32_t *position)
{
    const struct vertex_ids *ids = &call->input.ids;
    if (ids_find(ids, text, strlen(text), position))
        return true;
    char hint[128] = "Its vertices are the ids that occur in it.";
    if (ids->count == 0)
        snprintf(hint, sizeof hint, "It has no vertices.");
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
static const uint32_t *find_places(struct api_call *call, const char *option, struct places *places)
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

static bool plan_places(struct api_call *call)
{
    struct options *options = &call->options;
    struct job *job = &call->job;
    if (!option_given(options, OPTION_SOURCE))
        return failure_set(call->arena->failure, FAILURE_BAD_OPTION,
                           "A search needs a `source` to start from: give source=%s.",
                           call->input.kind == INPUT_GRAPH ? "ID" : "Y,X (in a volume, Z,Y,X)");
    job->search.sources = find_places(call, "source", &options->source);
    if (!job->search.sources)
        return false;
    if (options->source.count > INT32_MAX)
        return failure_set(call->arena->failure, FAILURE_BAD_OPTION,
                           "`source` lists 2^31 places or more.");
    job->search.source_count = (uint32_t)options->source.count;
    job->search.has_target = option_given(options, OPTION_TARGET);
    if (!job->search.has_target)
        return true;
    const uint32_t *target = find_places(call, "target", &options->target);
    if (!target)
        return false;
    job->search.target = *target;
    return options->target.count == 1 ||
           failure_set(call->arena->failure, FAILURE_BAD_OPTION,
                       "`target` is given twice or more, and takes one place, not %zu. For more, "
                       "ask for `distances`.",
                       options->target.count);
}

bool plan_bfs(struct api_call *call)
{
    struct job *job = &call->job;
    bool has_target = option_given(&call->options, OPTION_TARGET);
    if (!query_plan_input(call, JOB_SEARCH, has_target ? FIELD_PATH : FIELD_DISTANCES))
        return false;
    if (call->fields & FIELD_PATH && !has_target)
        return inapplicable(call, "`fields` asks for `path`, which needs a `target` to lead to.");
    if (!job->raster)
        warn_about_direction(call);
    job->search.has_max_depth = option_given(&call->options, OPTION_MAX_DEPTH);
    job->search.max_depth = clamp_count(call->options.max_depth);
    return plan_places(call) && plan_algorithm(call) && plan_output(call);
}
