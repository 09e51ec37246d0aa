// Plans `bfs`.
#include <inttypes.h>

#include "api/core/options/option_table.h"
#include "api/core/plan/places.h"
#include "api/core/plan/plan_edges.h"
#include "api/core/plan/query.h"

static bool plan_sources(struct call *call)
{
    struct search_question *search = &call->job.search;
    struct found_places found;
    if (!places_are_given(call, OPTION_SOURCE))
        return failure_set(call->arena->failure, FAILURE_BAD_OPTION,
                           "A search needs a `source` to start from: give source=%s.",
                           call->input.kind == INPUT_GRAPH ? "ID" : "Y,X (in a volume, Z,Y,X)");
    if (!places_find(call, OPTION_SOURCE, &found))
        return false;
    search->sources = found.positions;
    search->source_count = found.count;
    search->source_mask = found.mask;
    search->missing_sources = found.missing;
    return true;
}

static bool plan_targets(struct call *call)
{
    struct search_question *search = &call->job.search;
    struct found_places found;
    if (!places_find(call, OPTION_TARGET, &found))
        return false;
    search->targets = found.positions;
    search->target_count = found.count;
    search->target_mask = found.mask;
    return found.count == 1 || search->separately || !option_given(&call->options, OPTION_TARGET) ||
           failure_set(call->arena->failure, FAILURE_BAD_OPTION,
                       "`target` is given twice or more, and takes one place, not %" PRIu32
                       ". For more, ask for `distances`, or pair them with the sources by "
                       "separately=true; for the nearest, send them as a part named `target`.",
                       found.count);
}

// An image's sources are checked on the device, along with its background.
static bool check_no_source_is_avoided(struct call *call)
{
    const struct search_question *search = &call->job.search;
    uint8_t *bits = arena_zeroed(call->arena, call->input.ids.count / 8 + 1, 1);
    if (!bits)
        return false;
    for (uint32_t i = 0; i < search->avoided_count; i++)
        if (search->avoided[i] != MISSING_PLACE)
            bits[search->avoided[i] / 8] |= 1U << search->avoided[i] % 8;
    for (uint32_t i = 0; i < search->source_count; i++) {
        uint32_t source = search->sources[i];
        if (source != MISSING_PLACE && bits[source / 8] >> source % 8 & 1)
            return failure_set(call->arena->failure, FAILURE_IMPOSSIBLE,
                               "Source %" PRIu32 " (counting from 0) is also in `avoid`. Take it "
                               "out of one of the two.",
                               i);
    }
    arena_free(call->arena, bits);
    return true;
}

static bool plan_avoided(struct call *call)
{
    struct search_question *search = &call->job.search;
    struct found_places found;
    if (!places_are_given(call, OPTION_AVOID))
        return true;
    if (!places_find(call, OPTION_AVOID, &found))
        return false;
    search->avoided = found.positions;
    search->avoided_count = found.count;
    search->avoided_mask = found.mask;
    search->missing_avoided = found.missing;
    return call->job.raster || check_no_source_is_avoided(call);
}

static bool check_separate_searches(struct call *call)
{
    const struct search_question *search = &call->job.search;
    unsigned others = call->fields & ~(unsigned)(FIELD_VISITED | FIELD_PATH);
    if (others)
        return inapplicable(call,
                            "`fields` asks for `%s`, which describes a single search. With "
                            "separately=true ask for `visited` or `path`, or for none.",
                            option_word(OPTION_FIELDS, others & -others));
    if (search->source_mask || search->target_mask)
        return inapplicable(call, "`separately` pairs sources and targets by their order, so it "
                                  "takes lists of coordinates, not a mask.");
    if (search->target_count > 1 && search->target_count != search->source_count)
        return failure_set(call->arena->failure, FAILURE_IMPOSSIBLE,
                           "`separately` takes one `target` for all, or one for each `source`, but "
                           "there are %" PRIu32 " targets and %" PRIu32 " sources.",
                           search->target_count, search->source_count);
    if (!(call->job.algorithm->abilities & CAN_SEPARATELY))
        return inapplicable(call,
                            "The `algorithm` %s runs one search at a time. Leave it out to use "
                            "`separately`.",
                            call->job.algorithm->name);
    return true;
}

// Whoever asks to go backwards takes the edges to have a direction. So a graph may be undirected
// only because its caller or its format says so, and not merely by default.
static bool plan_direction(struct call *call)
{
    const struct graph *graph = &call->input.graph;
    call->job.search.direction = call->options.direction;
    return call->options.direction != DIRECTION_IN || graph->directed || call->direction_given ||
           graph->is_matrix ||
           inapplicable(call,
                        "direction=in needs a directed graph, and this one's edges run both ways. "
                        "Give directed=true%s, or leave `direction` out.",
                        call->held ? " when you PUT it" : "");
}

bool plan_bfs(struct call *call)
{
    const struct options *options = &call->options;
    struct search_question *search = &call->job.search;
    search->separately = options->separately;
    search->skips_missing = options->skip_missing;
    search->has_target = places_are_given(call, OPTION_TARGET);
    search->has_max_depth = option_given(options, OPTION_MAX_DEPTH);
    search->max_depth = clamp_count(options->max_depth);
    unsigned fields = search->separately ? 0 : search->has_target ? FIELD_PATH : FIELD_DISTANCES;
    if (!query_plan_input(call, JOB_SEARCH, fields))
        return false;
    if (call->fields & FIELD_PATH && !search->has_target)
        return inapplicable(call, "`fields` asks for `path`, which needs a `target` to lead to.");
    if (!call->job.raster && !(plan_edges(call) && plan_direction(call)))
        return false;
    return plan_sources(call) && (!search->has_target || plan_targets(call)) &&
           plan_avoided(call) && plan_algorithm(call) &&
           (!search->separately || check_separate_searches(call));
}
