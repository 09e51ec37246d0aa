// skerry_run: from a gathered question to an answer that needs the engine no longer.
#include <inttypes.h>
#include <pthread.h>
#include <string.h>

#include "api/core/plan/operations.h"
#include "api/core/plan/packing.h"
#include "api/exchange/describe.h"
#include "api/exchange/summary.h"
#include "api/formats/decode/array/array.h"
#include "api/library/cuda_tensors.h"
#include "api/library/tensor_in.h"
#include "pipelines/gpu/exchange.h"

// A call that is over sooner is never asked about.
static const double WATCH_AFTER_SECONDS = 0.01;

struct running {
    skerry_call *call;
    struct engine *engine;
    pthread_t caller;
    locale_t callers_locale;
    struct arena arena;
    struct gpu_exchange on_device;
    struct question question;
    struct stage_times timing;
};

static bool is_stopped(void *context)
{
    const struct running *running = context;
    if (!pthread_equal(pthread_self(), running->caller))
        return false;
    locale_t ours = uselocale(running->callers_locale);
    bool stopped = running->call->should_stop(running->call->stop_context);
    uselocale(ours);
    return stopped;
}

// Moves a body to the call's own memory, with a NUL after it.
static bool keep_body(skerry_call *call, const struct reply_body *body, struct bytes *kept)
{
    uint8_t *data = arena_alloc(&call->memory, body->size + 1), *at = data;
    if (!data)
        return false;
    for (size_t i = 0; i < body->count; i++)
        at = mempcpy(at, body->parts[i].data, body->parts[i].size);
    *at = '\0';
    *kept = (struct bytes){data, body->size};
    return true;
}

static bool keep_summary(skerry_call *call, const struct reply_body *body)
{
    struct bytes text = {0};
    bool kept = keep_body(call, body, &text);
    call->summary = (const char *)text.data;
    return kept;
}

static bool take_source(struct running *running, const struct given_input *given,
                        struct source *source)
{
    struct arena *arena = &running->arena;
    uint64_t most = running->engine->settings.limits.max_body;
    *source = (struct source){.file = given->file};
    if (given->file.size > most)
        return failure_caused(arena->failure, FAILURE_TOO_LARGE, CAUSE_BODY_LIMIT,
                              "The file has more than the %" PRIu64 " bytes that are allowed.",
                              most);
    if (given->mask && !given->array)
        return failure_set(arena->failure, FAILURE_INAPPLICABLE, "Only an array can have a mask.");
    bool stays = stays_on_device(running->call, given, running->engine->device);
    if (stays)
        arena->exchange = &running->on_device;
    return (!given->array ||
            (source->array = array_from_tensor(given->array, given->stream, stays, arena))) &&
           (!given->mask ||
            (source->mask = array_from_tensor(given->mask, given->stream, false, arena))) &&
           (!given->table || (source->table = table_from_arrow(given->table, arena)));
}

static bool take_sources(struct running *running)
{
    double started = clock_seconds();
    bool taken = take_source(running, &running->call->main, &running->question.main);
    for (enum part part = 0; taken && part < PART_COUNT; part++)
        taken = take_source(running, &running->call->parts[part], &running->question.parts[part]);
    running->timing.receive += milliseconds_since(started);
    return taken;
}

// An input on the device gets its results there. One on the host goes packed, and is painted.
static bool choose_layout(struct running *running, struct exchange *exchange)
{
    const struct stored_array *input = running->question.main.array;
    if (input && gpu_exchange_holds(&running->on_device, input->data)) {
        running->on_device.keeps_results = !exchange->has_form;
        return true;
    }
    warn_of_unshared_card(running->call, running->engine->device, &exchange->call->warnings);
    double started = clock_seconds();
    bool packed = exchange->has_form || pack_pixels(exchange->call);
    exchange->timing->decode += milliseconds_since(started);
    return packed;
}

static bool take_answer(skerry_call *call, struct exchange *exchange)
{
    double started = clock_seconds();
    struct reply_body file = {.arena = exchange->arena}, summary = {.arena = exchange->arena};
    struct printer printer = {.body = &summary};
    if (exchange->has_form
            ? !exchange_write(exchange, &file) || !keep_body(call, &file, &call->file)
            : !outputs_take(&call->outputs, exchange))
        return false;
    exchange_stop_clocks(exchange, started);
    print_summary(&printer, exchange);
    return printer_finish(&printer) && keep_summary(call, &summary);
}

static enum attempt attempt(void *context)
{
    struct running *running = context;
    struct exchange exchange = {running->engine, &running->arena, &running->question,
                                .timing = &running->timing};
    bool done = take_sources(running) && exchange_read(&exchange) &&
                choose_layout(running, &exchange) && exchange_run(&exchange) &&
                take_answer(running->call, &exchange);
    exchange_end(&exchange);
    gpu_exchange_end(&running->on_device);
    if (!done)
        outputs_free(&running->call->outputs);
    return exchange_outcome(&exchange, done);
}

// Takes an option out of the call's list. NULL if it is not there.
static const char *take_option(skerry_call *call, const char *name)
{
    for (size_t i = 0; i < call->parameter_count; i++) {
        struct parameter *parameter = &call->parameters[i];
        const char *value = parameter->value;
        if (value && strcmp(parameter->name, name) == 0) {
            memmove(parameter, parameter + 1, (--call->parameter_count - i) * sizeof *parameter);
            return value;
        }
    }
    return NULL;
}

// An operation on a resident graph as a whole has its name from the option `graph`.
static bool take_graph_name(skerry_call *call)
{
    call->graph = take_option(call, "graph");
    return call->graph || failure_set(&call->failure, FAILURE_BAD_OPTION,
                                      "`%s` needs the option `graph`.", call->operation);
}

static struct graph_condition take_condition(skerry_call *call)
{
    const char *if_match = take_option(call, "if_match");
    return (struct graph_condition){if_match, take_option(call, "if_none_match")};
}

// The operations that need no device.
static const struct document {
    const char *operation;
    describer *describe; // NULL for the one that deletes
    bool names_a_graph;
} documents[] = {
    {"info", describe_engine, false},
    {"algorithms", describe_algorithms, false},
    {"list_graphs", describe_graphs, false},
    {"get_graph", describe_graph, true},
    {"delete_graph", NULL, true},
};

static bool answer_with_document(skerry_call *call)
{
    const struct document *document = documents;
    const struct document *end = documents + sizeof documents / sizeof *documents;
    while (document < end && strcmp(document->operation, call->operation) != 0)
        document++;
    if (document == end)
        return failure_set(&call->failure, FAILURE_NO_ROUTE,
                           "There is no operation \"%.80s\". The main ones are `label` and `bfs`.",
                           call->operation);
    if (document->names_a_graph && !take_graph_name(call))
        return false;
    struct graph_condition condition = {0};
    if (!document->describe)
        condition = take_condition(call);
    if (call->parameter_count > 0)
        return failure_set(&call->failure, FAILURE_INAPPLICABLE, "`%.80s` does not apply to `%s`.",
                           call->parameters[0].name, call->operation);
    struct reply_body body = {.arena = &call->memory};
    if (!document->describe)
        return registry_delete_if(&call->owner->engine->registry, call->graph, condition,
                                  &call->failure) &&
               body_add(&body, "{}", 2) && keep_summary(call, &body);
    return document->describe(call->owner->engine, call->graph, &body) && keep_summary(call, &body);
}

static bool answer(skerry_call *call, locale_t callers_locale)
{
    const struct operation *operation = operation_named(call->operation);
    if (!operation)
        return answer_with_document(call);
    if (operation != &label_operation && operation != &bfs_operation && !take_graph_name(call))
        return false;
    struct graph_condition condition = {0};
    if (call->graph)
        condition = take_condition(call);
    struct engine *engine = engine_for(call);
    double now = clock_seconds(), timeout = engine->settings.timeout_seconds;
    struct running running = {call,
                              engine,
                              pthread_self(),
                              callers_locale,
                              .on_device.device = engine->device,
                              .question = {.operation = operation,
                                           .graph_name = call->graph,
                                           .condition = condition,
                                           .parameters = call->parameters,
                                           .parameter_count = call->parameter_count,
                                           .advise = advise_library_caller}};
    struct watch watch = {timeout > 0 ? now + timeout : 0, call->should_stop ? is_stopped : NULL,
                          &running, .next_poll = now + WATCH_AFTER_SECONDS};
    running.arena =
        (struct arena){.budget = &engine->budget, .failure = &call->failure, .watch = &watch};
    bool done = engine_attempt(engine, &running.arena, attempt, &running, &running.timing.queue);
    arena_release(&running.arena);
    if (call->failure.kind == FAILURE_DEVICE_FULL) // so whoever shares the card is short too
        gpu_release_idle_memory(engine->device);
    return done;
}

bool skerry_run(skerry_call *call, struct skerry_error *error)
{
    if (!call || call->has_run)
        return report_failure(
            call ? &(struct failure){FAILURE_IMPOSSIBLE, .detail = "This call has run already."}
                 : &(struct failure){FAILURE_MEMORY_BUSY,
                                     .detail = "The call is NULL: it had no engine, or no memory."},
            error);
    call->has_run = true;
    locale_t callers = use_c_locale();
    bool done = call->failure.kind == FAILURE_NONE && check_not_forked(&call->failure) &&
                answer(call, callers);
    uselocale(callers);
    return done || report_failure(&call->failure, error);
}
