// Picks the job's algorithm from the table, which alone says what each can do.
#include <string.h>

#include "api/core/common/words.h"
#include "api/core/plan/query.h"

bool algorithm_serves(const struct algorithm *algorithm, enum job_kind kind, enum input_kind input)
{
    if (kind == JOB_LABEL)
        return input == INPUT_IMAGE ? algorithm->label_image != NULL
                                    : algorithm->label_graph != NULL;
    return input == INPUT_IMAGE ? algorithm->search_image != NULL : algorithm->search_graph != NULL;
}

static unsigned abilities_needed(const struct job *job)
{
    if (!job->raster)
        return 0;
    return (job->connectivity > 6 ? CAN_DIAGONALS : 0) |
           (job->raster->rank - job->batch == 3 ? CAN_VOLUMES : 0) |
           (job->rule.by_value ? CAN_VALUES : 0) | (job->rule.delta.real > 0 ? CAN_DELTA : 0) |
           (job->periodic ? CAN_PERIODIC : 0) | (job->batch ? CAN_BATCH : 0);
}

// Names one of them.
static const char *ability_name(unsigned abilities)
{
    static const struct {
        enum ability ability;
        const char *name;
    } names[] = {{CAN_DIAGONALS, "a `connectivity` with diagonals"},
                 {CAN_VOLUMES, "volumes"},
                 {CAN_VALUES, "mode=value"},
                 {CAN_DELTA, "`delta`"},
                 {CAN_PERIODIC, "`periodic`"},
                 {CAN_BATCH, "`batch`"}};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (abilities & names[i].ability)
            return names[i].name;
    return "these options";
}

static bool can_run(const struct call *call, const struct algorithm *algorithm)
{
    if (call->job.components.strong)
        return algorithm->label_strong != NULL;
    return algorithm_serves(algorithm, call->job.kind, call->input.kind) &&
           !(abilities_needed(&call->job) & ~algorithm->abilities);
}

static bool refuse_algorithm(const struct call *call, const char *name)
{
    struct word_list all = {.wrote = name};
    struct word_list able = {0};
    const struct algorithm *named = NULL;
    for (const struct algorithm *const *each = algorithms; *each; each++) {
        word_list_add(&all, (*each)->name);
        if (can_run(call, *each))
            word_list_add(&able, (*each)->name);
        if (strcmp((*each)->name, name) == 0)
            named = *each;
    }
    if (!named)
        return failure_set(
            call->arena->failure, FAILURE_BAD_OPTION,
            "There is no `algorithm` \"%.80s\". Did you mean `%s`? This request can use: %s.", name,
            all.nearest, able.text);
    if (call->job.components.strong != (named->label_strong != NULL))
        return inapplicable(
            call, "The `algorithm` %s %s connection=strong. This request can use: %s.", name,
            named->label_strong ? "is only for" : "does not support", able.text);
    if (!algorithm_serves(named, call->job.kind, call->input.kind))
        return inapplicable(call, "The `algorithm` %s does not %s %s. This request can use: %s.",
                            name, call->job.kind == JOB_LABEL ? "label" : "search",
                            call->job.raster ? "images" : "graphs", able.text);
    unsigned missing = abilities_needed(&call->job) & ~named->abilities;
    return inapplicable(call, "The `algorithm` %s does not support %s. This request can use: %s.",
                        name, ability_name(missing), able.text);
}

bool plan_algorithm(struct call *call)
{
    const char *name = call->options.algorithm;
    for (const struct algorithm *const *each = algorithms; *each; each++) {
        if ((!name || strcmp((*each)->name, name) == 0) && can_run(call, *each)) {
            call->job.algorithm = *each;
            return true;
        }
    }
    return name ? refuse_algorithm(call, name)
                : inapplicable(call, "No algorithm supports these options together.");
}
