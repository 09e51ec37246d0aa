#include "api/exchange/exchange.h"

#include <string.h>

#include "api/core/options/option_table.h"
#include "api/exchange/choose_form.h"
#include "api/exchange/second_inputs.h"
#include "api/formats/decode/files/files.h"

bool exchange_read_options(struct exchange *exchange)
{
    const struct question *question = exchange->question;
    struct call *call = exchange->call;
    for (size_t i = 0; i < question->parameter_count; i++) {
        const struct parameter *parameter = &question->parameters[i];
        if (!options_set_text(&call->options, call->arena, parameter->name, parameter->value,
                              parameter->value_size))
            return false;
    }
    return true;
}

static bool check_there_is_input(const struct question *question, const struct call *call)
{
    bool is_empty = question->main.file.size == 0;
    return call->input.kind != INPUT_ANY ||
           failure_caused(call->arena->failure, FAILURE_MALFORMED,
                          is_empty ? CAUSE_EMPTY_BODY : CAUSE_NONE, "%s%s",
                          is_empty ? "The body is empty. Send a file"
                                   : "The JSON body holds no input. Give it one of `image`, "
                                     "`edges`, `adjacency`, or `indptr` with `indices`",
                          call->graph_name ? "." : "; or name a resident graph with graph=.");
}

// A write may bring the part `vertices` alone.
static bool start_without_edges(struct call *call)
{
    struct graph_columns *none = arena_alloc(call->arena, sizeof *none);
    if (!none)
        return false;
    const struct vertex_ids *ids = &call->expected_ids;
    *none = (struct graph_columns){.key_parts = ids->key_parts, .traits = ids->traits};
    call->input = (struct input){
        INPUT_GRAPH, "vertices",
        .graph = {.dtype = DTYPE_UINT32, .directed = call->options.directed, .columns = none},
        .ids = *ids, .options_used = OPTION_BIT(OPTION_IDS) | OPTION_BIT(OPTION_DIRECTED)};
    return true;
}

static bool read_inputs(struct exchange *exchange)
{
    const struct question *question = exchange->question;
    struct call *call = exchange->call;
    struct decoding *decoding = &exchange->decoding;
    *decoding = (struct decoding){.arena = call->arena,
                                  .limits = &call->engine->settings.limits,
                                  .options = &call->options,
                                  .warnings = &call->warnings,
                                  .content_type = question->content_type,
                                  .content_encoding = question->content_encoding,
                                  .keeps_weights = question->graph_name != NULL,
                                  .main = question->main};
    memcpy(decoding->parts, question->parts, sizeof decoding->parts);
    if (!decode_main(decoding, &call->input))
        return false;
    if (call->graph_name && call->input.kind == INPUT_ANY &&
        source_is_given(&decoding->parts[PART_VERTICES]) && !start_without_edges(call))
        return false;
    for (enum part part = 0; part < PART_COUNT; part++)
        call->seconds[part].is_given = source_is_given(&decoding->parts[part]);
    return add_listed_vertices(decoding, call) && call_take_input(call) &&
           check_there_is_input(question, call) && call_check(call) &&
           read_second_inputs(decoding, call);
}

static bool plan(struct exchange *exchange)
{
    return call_plan(exchange->call) && choose_form(exchange);
}

bool exchange_read(struct exchange *exchange)
{
    const struct question *question = exchange->question;
    exchange->started = clock_seconds();
    struct call *call = exchange->call =
        call_begin(exchange->engine, question->operation, question->graph_name, exchange->arena);
    if (call) {
        call->warnings.advise = question->advise;
        call->condition = question->condition;
    }
    bool ready = call && exchange_read_options(exchange) && call_expect_input(call) &&
                 read_inputs(exchange) && (call->must_load || plan(exchange));
    exchange->timing->decode += milliseconds_since(exchange->started);
    return ready;
}

bool exchange_run(struct exchange *exchange)
{
    struct call *call = exchange->call;
    struct stage_times *timing = exchange->timing;
    exchange->has_run = (!call->must_load || (call_load(call) && plan(exchange))) && call_run(call);
    call_unload(call);
    timing->queue += call->device_timing.wait_ms;
    timing->upload += call->device_timing.upload_ms;
    timing->compute += call->device_timing.compute_ms;
    timing->download += call->device_timing.download_ms;
    return exchange->has_run;
}

void exchange_end(struct exchange *exchange)
{
    call_end(exchange->call);
    exchange->call = NULL;
}

enum attempt exchange_outcome(struct exchange *exchange, bool done)
{
    if (done)
        return ATTEMPT_DONE;
    const struct question *question = exchange->question;
    bool has_written =
        exchange->has_run && question->graph_name && question->operation->scope != ON_EXPORT;
    exchange_end(exchange);
    return has_written ? ATTEMPT_FAILED_FOR_GOOD : ATTEMPT_FAILED;
}
