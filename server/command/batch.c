// Answers a command's files on several threads that share one engine, and reports them in order.
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "api/core/call/call.h"
#include "server/cli/commands.h"
#include "server/command/console.h"
#include "server/command/destination.h"
#include "server/command/files.h"
#include "server/daemon/http/advice.h"

struct batch {
    const struct file_command *command;
    struct engine *engine;
    const char **paths;        // of each file's own output; NULL if they share one
    struct output_file shared; // then this
    struct api_part beside[PART_COUNT];
    _Atomic size_t next;
    pthread_rwlock_t memory; // held for writing by a file that needs the budget to itself

    pthread_mutex_t lock; // guards the rest, and the console
    pthread_cond_t reported_one;
    size_t reported, failed;
    char *headings; // of the shared table, once written
    struct failure shared_failure;
};

// What is left of a file once its memory is given back, while it waits for those before it.
struct outcome {
    struct failure failure;
    struct warnings warnings;
    char *text; // its part of a shared output, unless it could write that itself
    size_t size;
};

static _Atomic int stop_signal;

static void note_signal(int signal)
{
    stop_signal = signal;
}

static bool is_stopping(void *context)
{
    (void)context;
    return stop_signal;
}

static bool write_reply(struct output_file *output, const struct api_reply *reply,
                        struct failure *failure)
{
    for (size_t i = 0; i < reply->part_count; i++)
        if (!output_write(output, reply->parts[i], failure))
            return false;
    return true;
}

static bool keep_reply(const struct api_reply *reply, struct outcome *outcome)
{
    FILE *text = open_memstream(&outcome->text, &outcome->size);
    for (size_t i = 0; text && i < reply->part_count; i++)
        fwrite(reply->parts[i].data, 1, reply->parts[i].size, text);
    bool whole = text && !ferror(text);
    return (text && !fclose(text) && whole) ||
           failure_set(&outcome->failure, FAILURE_MEMORY_BUSY, "The host has no memory free.");
}

static bool joins_answers(const struct batch *batch)
{
    return !batch->paths && batch->command->file_count > 1;
}

static bool deliver(struct batch *batch, size_t index, const struct api_reply *reply,
                    struct outcome *outcome)
{
    struct failure *failure = &outcome->failure;
    if (joins_answers(batch))
        return keep_reply(reply, outcome);
    if (!batch->paths)
        return write_reply(&batch->shared, reply, failure);
    struct output_file own;
    return output_open(&own, batch->paths[index], failure) &&
           output_close(&own, write_reply(&own, reply, failure), failure);
}

static bool answer(struct batch *batch, size_t index, bool alone, struct outcome *outcome)
{
    const struct file_command *command = batch->command;
    struct engine *engine = batch->engine;
    struct watch watch = {.has_left = is_stopping};
    struct arena arena = {
        .budget = &engine->budget, .failure = &outcome->failure, .watch = &watch, .patient = alone};
    struct api_part file = {0};
    struct api_timing timing = {0};
    struct api_reply reply;
    double started = clock_seconds();
    bool done = file_read(command->files[index], engine->settings.limits.max_body, &arena, &file);
    timing.receive = milliseconds_since(started);
    struct api_request request = {.route = command->route,
                                  .parameters = command->parameters,
                                  .parameter_count = command->parameter_count,

                                  .body = file.data,
                                  .body_size = file.size,
                                  .beside = batch->beside,
                                  .file_name = joins_answers(batch) ? command->files[index] : NULL,

                                  .advise = advise_operator};
    struct api_call *call = done ? api_prepare(engine, &request, &arena, &timing) : NULL;
    done = call && api_execute(call, &timing) && api_respond(call, &timing, &reply) &&
           deliver(batch, index, &reply, outcome);
    if (done)
        outcome->warnings = call->warnings;
    api_finish(call);
    arena_release(&arena);
    return done;
}

// A file that found no room beside the others gets a second try alone.
static void answer_patiently(struct batch *batch, size_t index, struct outcome *outcome)
{
    pthread_rwlock_rdlock(&batch->memory);
    answer(batch, index, false, outcome);
    pthread_rwlock_unlock(&batch->memory);
    enum failure_kind kind = outcome->failure.kind;
    if ((kind != FAILURE_MEMORY_BUSY && kind != FAILURE_DEVICE_FULL) ||
        is_standard_stream(batch->command->files[index]))
        return;
    free(outcome->text);
    *outcome = (struct outcome){0};
    pthread_rwlock_wrlock(&batch->memory);
    answer(batch, index, true, outcome);
    pthread_rwlock_unlock(&batch->memory);
}

// Only the first file of a table brings its headings.
static void join_answer(struct batch *batch, struct outcome *outcome)
{
    size_t skipped = 0;
    if (batch->command->form == OUTPUT_CSV) {
        size_t size = strcspn(outcome->text, "\n") + 1;
        if (!batch->headings) {
            batch->headings = strndup(outcome->text, size);
        } else if (strncmp(batch->headings, outcome->text, size) == 0) {
            skipped = size;
        } else {
            failure_set(&outcome->failure, FAILURE_IMPOSSIBLE,
                        "Its table has other columns than those before it: %.*s", (int)size - 1,
                        outcome->text);
            return;
        }
    }
    output_write(&batch->shared,
                 (struct api_part){outcome->text + skipped, outcome->size - skipped},
                 &batch->shared_failure);
}

static void report(struct batch *batch, size_t index, struct outcome *outcome)
{
    const char *file = batch->command->files[index];
    pthread_mutex_lock(&batch->lock);
    while (batch->reported != index)
        pthread_cond_wait(&batch->reported_one, &batch->lock);
    console_clear();
    if (outcome->failure.kind == FAILURE_NONE && joins_answers(batch))
        join_answer(batch, outcome);
    for (size_t i = 0; i < outcome->warnings.count; i++)
        console_say(file, "warning: ", outcome->warnings.texts[i]);
    if (outcome->failure.kind != FAILURE_NONE && !stop_signal) {
        failure_add_advice(&outcome->failure, advise_operator);
        console_say(file, "", outcome->failure.detail);
        batch->failed++;
    }
    console_progress(++batch->reported, batch->command->file_count);
    pthread_cond_broadcast(&batch->reported_one);
    pthread_mutex_unlock(&batch->lock);
}

static void *work(void *context)
{
    struct batch *batch = context;
    for (size_t index; !stop_signal && (index = batch->next++) < batch->command->file_count;) {
        struct outcome outcome = {0};
        answer_patiently(batch, index, &outcome);
        report(batch, index, &outcome);
        free(outcome.text);
    }
    return NULL;
}

static void work_on_all_cores(struct batch *batch, struct arena *arena)
{
    cpu_set_t cores;
    size_t count = batch->command->jobs, started = 0;
    if (!count)
        count = sched_getaffinity(0, sizeof cores, &cores) ? 1 : (size_t)CPU_COUNT(&cores);
    pthread_t *threads = arena_alloc(arena, count * sizeof *threads);
    while (threads && started + 1 < count && started + 1 < batch->command->file_count &&
           !pthread_create(&threads[started], NULL, work, batch))
        started++;
    work(batch);
    while (started)
        pthread_join(threads[--started], NULL);
    console_clear();
}

static bool open_engine(struct batch *batch, struct failure *failure)
{
    struct engine_settings settings = settings_for_engine(&batch->command->settings);
    struct failure why = {0};
    batch->engine = engine_open(&settings, &why);
    return batch->engine ||
           failure_set(failure, why.kind,
                       "There is no device to use: %.400s. See `skerry devices`.", why.detail);
}

static bool read_inputs_beside(struct batch *batch, struct arena *arena)
{
    for (enum part part = 0; part < PART_COUNT; part++) {
        const char *path = batch->command->beside[part];
        if (path && !file_read(path, batch->engine->settings.limits.max_body, arena,
                               &batch->beside[part])) {
            console_say(path, "", arena->failure->detail);
            *arena->failure = (struct failure){0};
            return false;
        }
    }
    return true;
}

static bool run_batch(struct batch *batch, struct arena *arena)
{
    // The first signal lets half-written files be removed; the second ends the process.
    struct sigaction action = {.sa_handler = note_signal, .sa_flags = SA_RESETHAND};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    size_t count = batch->command->file_count;
    if (!batch->paths && !output_open(&batch->shared, batch->command->destination, arena->failure))
        return false;
    work_on_all_cores(batch, arena);
    if (batch->failed && count > 1) {
        char text[80];
        snprintf(text, sizeof text, "%zu of %zu files failed.", batch->failed, count);
        console_say(NULL, "", text);
    }
    *arena->failure = batch->shared_failure;
    bool whole = !stop_signal && batch->failed < count && arena->failure->kind == FAILURE_NONE;
    return (batch->paths || output_close(&batch->shared, whole, arena->failure)) && !batch->failed;
}

int file_command_main(const struct route *route, char *const *arguments)
{
    setvbuf(stderr, NULL, _IOLBF, 0);
    struct failure failure = {0};
    struct budget budget = {.limit = UINT64_MAX};
    struct arena arena = {.budget = &budget, .failure = &failure};
    struct file_command command;
    struct batch batch = {.command = &command,
                          .memory = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP,
                          .lock = PTHREAD_MUTEX_INITIALIZER,
                          .reported_one = PTHREAD_COND_INITIALIZER};
    int status = EXIT_USAGE;
    if (file_command_parse(&command, route, arguments, &arena) &&
        destination_plan(&command, &arena, &batch.paths))
        status = open_engine(&batch, &failure) && read_inputs_beside(&batch, &arena) &&
                         run_batch(&batch, &arena)
                     ? EXIT_SUCCESS
                     : EXIT_FAILURE;
    if (failure.kind != FAILURE_NONE)
        console_say(NULL, "", failure.detail);
    free(batch.headings);
    engine_close(batch.engine);
    arena_release(&arena);
    if (stop_signal)
        raise(stop_signal);
    return status;
}
