// Answers a command's files on several threads that share one engine, and reports them in order.
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "api/exchange/contradiction.h"
#include "pipelines/values/parallel.h"
#include "server/command/console.h"
#include "server/command/destination.h"
#include "server/command/files.h"
#include "server/command/joined_table.h"
#include "server/settings/advice.h"

struct batch {
    const struct file_command *command;
    struct engine *engine;
    struct destination destination;
    struct output_file shared;
    struct source beside[PART_COUNT]; // those that are the same for every file
    _Atomic size_t next;
    atomic_bool is_wrong; // the flags contradict each other, so no file is worth trying

    pthread_mutex_t lock; // guards the rest, and the console
    pthread_cond_t reported_one;
    size_t reported, failed;
    struct joined_table table;
    struct failure shared_failure;
};

// What is left of a file once its memory is given back, while it waits for those before it.
struct outcome {
    struct failure failure;
    struct warnings warnings;
    char *text; // its part of a shared output, unless it could write that itself
    size_t size;
    bool blames_the_flags;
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

static bool write_reply(struct output_file *output, const struct reply_body *reply,
                        struct failure *failure)
{
    for (size_t i = 0; i < reply->count; i++)
        if (!output_write(output, reply->parts[i], failure))
            return false;
    return true;
}

static bool keep_reply(const struct reply_body *reply, struct outcome *outcome)
{
    FILE *text = open_memstream(&outcome->text, &outcome->size);
    for (size_t i = 0; text && i < reply->count; i++)
        fwrite(reply->parts[i].data, 1, reply->parts[i].size, text);
    bool whole = text && !ferror(text);
    return (text && !fclose(text) && whole) ||
           failure_set(&outcome->failure, FAILURE_MEMORY_BUSY, "The host has no memory free.");
}

static bool joins_answers(const struct batch *batch)
{
    return batch->destination.is_shared && batch->command->file_count > 1;
}

static bool deliver(struct batch *batch, size_t index, const struct reply_body *reply,
                    struct outcome *outcome)
{
    struct failure *failure = &outcome->failure;
    if (joins_answers(batch))
        return keep_reply(reply, outcome);
    if (batch->destination.is_shared)
        return write_reply(&batch->shared, reply, failure);
    struct output_file own;
    return output_open(&own, batch->destination.paths[index], batch->destination.is_gzipped,
                       failure) &&
           output_close(&own, write_reply(&own, reply, failure), failure);
}

// One file on its way through the engine.
struct file_task {
    struct batch *batch;
    size_t index;
    struct outcome *outcome;
    struct arena arena;
    struct question question;
    struct stage_times timing;
};

static bool read_file(struct file_task *task, const char *path, struct source *source)
{
    double started = clock_seconds();
    bool read =
        file_read(path, task->batch->engine->settings.limits.max_body, &task->arena, &source->file);
    task->timing.receive += milliseconds_since(started);
    return read;
}

static bool read_own_parts(struct file_task *task)
{
    const struct file_command *command = task->batch->command;
    for (enum part part = 0; part < PART_COUNT; part++) {
        const char *path = command->beside[part];
        if (!path || !strstr(path, NAME_HOLE))
            continue;
        if (!(path = path_from_pattern(path, command->files[task->index], &task->arena)))
            return false;
        if (!read_file(task, path, &task->question.parts[part])) {
            struct failure cause = *task->arena.failure;
            *task->arena.failure = (struct failure){0};
            return failure_caused(task->arena.failure, cause.kind, cause.cause, "--%s %.200s: %s",
                                  part_table[part].flag, path, cause.detail);
        }
    }
    return true;
}

static bool can_be_read_twice(const char *path)
{
    struct stat status;
    return !is_standard_stream(path) && !stat(path, &status) && S_ISREG(status.st_mode);
}

static enum attempt attempt(void *context)
{
    struct file_task *task = context;
    struct batch *batch = task->batch;
    const char *path = batch->command->files[task->index];
    struct exchange exchange = {batch->engine, &task->arena, &task->question,
                                .timing = &task->timing};
    struct reply_body reply = {.arena = &task->arena};
    bool done = (!can_be_read_twice(path) || read_file(task, path, &task->question.main)) &&
                read_own_parts(task) && exchange_read(&exchange) && exchange_run(&exchange) &&
                exchange_write(&exchange, &reply) &&
                deliver(batch, task->index, &reply, task->outcome);
    if (done)
        task->outcome->warnings = exchange.call->warnings;
    exchange_end(&exchange);
    return exchange_outcome(&exchange, done);
}

static void answer(struct batch *batch, size_t index, struct outcome *outcome)
{
    const struct file_command *command = batch->command;
    const char *path = command->files[index];
    struct watch watch = {.has_left = is_stopping};
    struct file_task task = {
        batch, index, outcome,
        .arena = {.budget = &batch->engine->budget, .failure = &outcome->failure, .watch = &watch},
        .question = {.operation = command->operation,
                     .parameters = command->parameters,
                     .parameter_count = command->parameter_count,
                     .forms = &command->form,
                     .form_count = 1,
                     .advise = advise_operator}};
    memcpy(task.question.parts, batch->beside, sizeof batch->beside);
    if ((!joins_answers(batch) || (task.question.file_name = path_as_text(path, &task.arena))) &&
        (can_be_read_twice(path) || read_file(&task, path, &task.question.main)) &&
        !engine_attempt(batch->engine, &task.arena, attempt, &task, &task.timing.queue))
        outcome->blames_the_flags =
            options_contradict(batch->engine, &task.question, &outcome->failure);
    arena_release(&task.arena);
}

static void join_answer(struct batch *batch, struct outcome *outcome)
{
    if (batch->command->form != OUTPUT_CSV) {
        output_write(&batch->shared, (struct body_part){outcome->text, outcome->size},
                     &batch->shared_failure);
        return;
    }
    joined_table_add(&batch->table, outcome->text, outcome->size, &batch->shared_failure);
    outcome->text = NULL;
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
    if (outcome->failure.kind != FAILURE_NONE && !stop_signal && !batch->is_wrong) {
        batch->is_wrong = outcome->blames_the_flags && batch->failed == index;
        failure_add_advice(&outcome->failure, advise_operator);
        console_say(batch->is_wrong ? NULL : file, "", outcome->failure.detail);
        batch->failed++;
    }
    console_progress(++batch->reported, batch->command->file_count);
    pthread_cond_broadcast(&batch->reported_one);
    pthread_mutex_unlock(&batch->lock);
}

static void work(void *context, size_t worker)
{
    (void)worker;
    struct batch *batch = context;
    for (size_t index; !stop_signal && !batch->is_wrong &&
                       (index = batch->next++) < batch->command->file_count;) {
        struct outcome outcome = {0};
        answer(batch, index, &outcome);
        report(batch, index, &outcome);
        free(outcome.text);
    }
}

static bool open_engine(struct batch *batch, struct failure *failure)
{
    struct engine_settings settings = settings_for_engine(&batch->command->settings);
    settings.gpu.save_pipelines = true;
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
        if (path && !strstr(path, NAME_HOLE) &&
            !file_read(path, batch->engine->settings.limits.max_body, arena,
                       &batch->beside[part].file)) {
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
    const struct destination *to = &batch->destination;
    if (to->is_shared && !output_open(&batch->shared, to->paths[0], to->is_gzipped, arena->failure))
        return false;
    size_t workers = batch->command->jobs ? batch->command->jobs : parallel_cores();
    parallel_for(workers < count ? workers : count, work, batch);
    console_clear();
    if (batch->failed && count > 1 && !batch->is_wrong) {
        char text[80];
        snprintf(text, sizeof text, "%zu of %zu files failed.", batch->failed, count);
        console_say(NULL, "", text);
    }
    *arena->failure = batch->shared_failure;
    bool whole = !stop_signal && !batch->is_wrong && batch->failed < count &&
                 arena->failure->kind == FAILURE_NONE &&
                 joined_table_write(&batch->table, &batch->shared, arena);
    return (!to->is_shared || output_close(&batch->shared, whole, arena->failure)) &&
           !batch->failed;
}

int file_command_main(const struct operation *operation, char *const *arguments)
{
    setvbuf(stderr, NULL, _IOLBF, 0);
    struct failure failure = {0};
    struct budget budget = {.limit = UINT64_MAX};
    struct arena arena = {.budget = &budget, .failure = &failure};
    struct file_command command;
    struct batch batch = {.command = &command,
                          .lock = PTHREAD_MUTEX_INITIALIZER,
                          .reported_one = PTHREAD_COND_INITIALIZER};
    int status = EXIT_USAGE;
    if (file_command_parse(&command, operation, arguments, &arena) &&
        destination_plan(&command, &arena, &batch.destination))
        status = open_engine(&batch, &failure) && read_inputs_beside(&batch, &arena) &&
                         run_batch(&batch, &arena)
                     ? EXIT_SUCCESS
                 : batch.is_wrong ? EXIT_USAGE
                                  : EXIT_FAILURE;
    if (failure.kind != FAILURE_NONE)
        console_say(NULL, "", failure.detail);
    joined_table_free(&batch.table);
    engine_close(batch.engine);
    arena_release(&arena);
    if (stop_signal)
        raise(stop_signal);
    return status;
}
