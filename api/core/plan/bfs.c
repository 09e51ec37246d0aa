// Plans `bfs`.
#include <inttypes.h>

#include "api/core/options/option_table.h"
#include "api/core/plan/places.h"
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

static void plan_direction(struct call *call)
{
    enum direction direction = call->options.direction;
    call->job.search.direction = direction;
    if (direction == DIRECTION_IN && !call->input.graph.directed)
        warnings_add(&call->warnings,
                     "direction=in changed nothing, since this graph's edges run both ways. If "
                     "they should not, give directed=true%s.",
                     call->held ? " when you PUT it" : "");
}

bool plan_bfs(struct call *call)
{
    const struct options *options = &call->options;
    struct search_question *search = &call->job.search;
    search->separately = options->separately;
    search->has_target = places_are_given(call, OPTION_TARGET);
    search->has_max_depth = option_given(options, OPTION_MAX_DEPTH);
    search->max_depth = clamp_count(options->max_depth);
    unsigned fields = search->separately ? 0 : search->has_target ? FIELD_PATH : FIELD_DISTANCES;
    if (!query_plan_input(call, JOB_SEARCH, fields))
        return false;
    if (call->fields & FIELD_PATH && !search->has_target)
        return inapplicable(call, "`fields` asks for `path`, which needs a `target` to lead to.");
    if (!call->job.raster)
        plan_direction(call);
    return plan_sources(call) && (!search->has_target || plan_targets(call)) &&
           plan_algorithm(call) && (!search->separately || check_separate_searches(call));
}
