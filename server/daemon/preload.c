#include "server/daemon/preload.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "api/core/plan/operations.h"
#include "api/exchange/exchange.h"
#include "server/daemon/observe/log.h"
#include "server/settings/advice.h"

// Drops the extension, and the one before it if that was for compression.
static void drop_extensions(char *name)
{
    char *dot = strrchr(name, '.');
    bool is_compressed = dot && (!strcmp(dot, ".gz") || !strcmp(dot, ".zst"));
    if (dot)
        *dot = '\0';
    if (is_compressed && (dot = strrchr(name, '.')))
        *dot = '\0';
}

static bool read_whole(const char *path, uint64_t size, uint64_t limit, struct arena *arena,
                       struct bytes *bytes)
{
    if (size > limit)
        return failure_caused(arena->failure, FAILURE_TOO_LARGE, CAUSE_BODY_LIMIT,
                              "It has %" PRIu64 " bytes, and the limit is %" PRIu64 ".", size,
                              limit);
    uint8_t *data = arena_alloc_staged(arena, size);
    FILE *file = data ? fopen(path, "rb") : NULL;
    if (!file)
        return failure_set(arena->failure, FAILURE_MALFORMED, "%s.", strerror(errno));
    *bytes = (struct bytes){data, fread(data, 1, size, file)};
    fclose(file);
    return bytes->size == size ||
           failure_set(arena->failure, FAILURE_MALFORMED, "Only a part of it could be read.");
}

static void log_graph(const struct call *call)
{
    const struct named_graph *graph = call->held;
    struct log_line line;
    log_begin(&line, LOG_INFO, "preloaded");
    log_text(&line, "graph", graph->name);
    log_text(&line, "version", graph->version.text);
    log_number(&line, "vertices", graph->input.graph.vertex_count, 0);
    log_number(&line, "edges", graph->input.graph.edge_count, 0);
    log_end(&line);
    for (size_t i = 0; i < call->warnings.count; i++)
        log_message(LOG_WARNING, "In the graph %s: %s", graph->name, call->warnings.texts[i]);
}

static bool put_file(struct engine *engine, const char *path, uint64_t size, const char *name,
                     struct arena *arena)
{
    struct question question = {&put_operation, name, .condition.if_none_match = "*",
                                .advise = advise_operator};
    struct stage_times timing = {0};
    struct exchange exchange = {engine, arena, &question, .timing = &timing};
    bool done =
        read_whole(path, size, engine->settings.limits.max_body, arena, &question.main.file) &&
        exchange_read(&exchange) && exchange_run(&exchange);
    if (done)
        log_graph(exchange.call);
    exchange_end(&exchange);
    return done;
}

static bool preload_file(struct engine *engine, const char *folder, const char *file_name,
                         struct watch *watch)
{
    char path[PATH_MAX + NAME_MAX + 2], name[NAME_MAX + 1];
    snprintf(path, sizeof path, "%s/%s", folder, file_name);
    snprintf(name, sizeof name, "%s", file_name);
    drop_extensions(name);
    struct failure failure = {0};
    struct arena arena = {.budget = &engine->budget, .failure = &failure, .watch = watch};
    struct stat status;
    bool done = stat(path, &status)
                    ? failure_set(&failure, FAILURE_MALFORMED, "%s.", strerror(errno))
                    : !S_ISREG(status.st_mode) ||
                          put_file(engine, path, (uint64_t)status.st_size, name, &arena);
    arena_release(&arena);
    failure_add_advice(&failure, advise_operator);
    if (failure.kind == FAILURE_CANCELLED)
        log_message(LOG_WARNING, "Stopped while preloading %s.", path);
    else if (failure.kind == FAILURE_PRECONDITION)
        log_message(LOG_ERROR, "Cannot preload %s: Another file gave the graph `%s`.", path, name);
    else if (!done)
        log_message(LOG_ERROR, "Cannot preload %s: %s", path, failure.detail);
    return done;
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

bool preload_graphs(struct engine *engine, const char *folder, bool (*is_stopped)(void *unused))
{
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_visible, alphasort);
    if (count < 0)
        log_message(LOG_ERROR, "Cannot use --preload %s: %s.", folder, strerror(errno));
    struct watch watch = {.has_left = is_stopped};
    bool done = count >= 0;
    for (int i = 0; i < count; i++) {
        done = done && preload_file(engine, folder, entries[i]->d_name, &watch);
        free(entries[i]);
    }
    free((void *)entries);
    return done;
}
