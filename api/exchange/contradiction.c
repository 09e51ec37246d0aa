// The question is planned for a stand-in of each kind of input, which has all that an option could
// ask of it. No planner reads pixels or edges, so the stand-ins need none.
#include "api/exchange/contradiction.h"

#include <string.h>

#include "api/core/options/option_table.h"
#include "api/exchange/choose_form.h"

// A rank of 0 stands for a graph.
static const struct stand_in {
    unsigned rank;
    const char *place;
} stand_ins[] = {{2, "0,0"}, {3, "0,0,0"}, {4, "0,0,0"}, {0, "0"}};

static struct input input_for(const struct stand_in *stand_in)
{
    static const struct graph_columns edges = {
        .holds_positions = true, .has_weights = true, .weight_dtype = DTYPE_FLOAT64};
    return (struct input){stand_in->rank ? INPUT_IMAGE : INPUT_GRAPH,
                          "any",
                          {.dtype = DTYPE_UINT8,
                           .rank = stand_in->rank,
                           .shape = {9, 9, 9, 9},
                           .geometry.spacing = {1, 1, 1, 1}},
                          {.directed = true, .vertex_count = 9, .columns = &edges},
                          {.kind = IDS_RANGE, .count = 9},
                          .options_used = UINT64_MAX};
}

static void move_places(struct places *places, const char *place)
{
    for (size_t i = 0; i < places->count; i++)
        places->texts[i] = place;
}

static void plan_for(const struct stand_in *stand_in, struct exchange *exchange)
{
    const struct question *question = exchange->question;
    struct call *call = exchange->call =
        call_begin(exchange->engine, question->operation, NULL, exchange->arena);
    if (!call || !exchange_read_options(exchange))
        return;
    call->input = input_for(stand_in);
    move_places(&call->options.source, stand_in->place);
    move_places(&call->options.target, stand_in->place);
    move_places(&call->options.avoid, stand_in->place);
    const char *place = stand_in->place;
    for (enum part part = 0; part < PART_COUNT; part++) {
        struct second_input *second = &call->seconds[part];
        second->is_given = source_is_given(&question->parts[part]) && part != PART_VERTICES;
        if (part_table[part].scope & ON_BFS)
            second->places = (struct places){&place, .count = 1};
        else
            second->raster = &call->input.raster;
    }
    if (call_take_input(call) && call_check(call) && call_plan(call))
        choose_form(exchange);
}

bool options_contradict(struct engine *engine, const struct question *question,
                        const struct failure *failure)
{
    bool all_are_refused = true, is_among_them = false;
    for (size_t i = 0; all_are_refused && i < sizeof stand_ins / sizeof *stand_ins; i++) {
        struct failure refusal = {0};
        struct budget budget = {.limit = UINT64_MAX};
        struct arena arena = {.budget = &budget, .failure = &refusal};
        struct exchange exchange = {engine, &arena, .question = question};
        plan_for(&stand_ins[i], &exchange);
        exchange_end(&exchange);
        arena_release(&arena);
        all_are_refused = refusal.kind != FAILURE_NONE;
        // The rest of a message may name the input's format.
        size_t clause = strcspn(refusal.detail, ",");
        is_among_them |= strncmp(refusal.detail, failure->detail, clause) == 0;
    }
    return all_are_refused && is_among_them;
}
