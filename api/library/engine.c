// Opening and closing engines, and reporting failures.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "api/core/common/words.h"
#include "api/core/engine/settings.h"
#include "api/exchange/problem.h"
#include "api/library/cuda_tensors.h"

// The card is shared with the program's own work, so memory that is unused this long goes back.
enum { IDLE_SECONDS = 4 };

static atomic_bool has_used_vulkan, is_forked;

static void note_fork(void)
{
    is_forked = has_used_vulkan;
}

__attribute__((constructor)) static void watch_for_forks(void)
{
    pthread_atfork(NULL, NULL, note_fork);
}

bool check_not_forked(struct failure *failure)
{
    return !is_forked ||
           failure_set(failure, FAILURE_DEVICE_LOST,
                       "This process was forked from one that had opened an engine, and a Vulkan "
                       "driver does not survive a fork. Start it afresh, as multiprocessing's "
                       "\"spawn\" does, or fork before the first use of Skerry.");
}

const char *advise_library_caller(enum cause cause)
{
    static const char *const advice[] = {
        [CAUSE_BODY_LIMIT] = "The setting max_body sets that limit.",
        [CAUSE_PIXEL_LIMIT] = "The setting max_pixels sets that limit.",
        [CAUSE_VERTEX_LIMIT] = "The setting max_vertices sets that limit.",
        [CAUSE_EDGE_LIMIT] = "The setting max_edges sets that limit.",
        [CAUSE_MEMORY_LIMIT] = "The setting max_memory sets that limit.",
        [CAUSE_TIME_LIMIT] = "The setting timeout sets that limit.",
        [CAUSE_RESIDENT_GRAPHS] = "list_graphs lists them, and delete_graph frees one.",
    };
    return cause < sizeof advice / sizeof *advice ? advice[cause] : NULL;
}

bool report_failure(struct failure *failure, struct skerry_error *error)
{
    const struct problem_kind *kind = problem_kind_of(failure);
    struct failure advised = *failure;
    failure_add_advice(&advised, advise_library_caller);
    if (error) {
        *error = (struct skerry_error){(int)kind->status, .code = kind->code};
        snprintf(error->detail, sizeof error->detail, "%s", advised.detail);
    }
    return false;
}

const char *skerry_version(void)
{
    return SKERRY_VERSION;
}

static bool refuse_setting(const char *name, struct failure *failure)
{
    struct word_list names = {.wrote = name};
    for (const struct setting *setting = engine_setting_table; setting->name; setting++)
        word_list_add(&names, setting->name);
    for (char *dash; (dash = strchr(names.text, '-'));)
        *dash = '_';
    return failure_set(failure, FAILURE_UNKNOWN_OPTION,
                       "An engine has no setting \"%.80s\". It has: %s.", name, names.text);
}

static bool read_settings(const char *const *given, struct engine_settings *settings,
                          struct failure *failure)
{
    if (!settings_start(settings, engine_setting_table, failure))
        return false;
    for (; given && given[0]; given += 2) {
        const struct setting *setting =
            setting_named(engine_setting_table, given[0], strlen(given[0]));
        if (!setting)
            return refuse_setting(given[0], failure);
        if (!setting_set(settings, setting, given[0], given[1] ? given[1] : "", failure))
            return false;
    }
    return true;
}

static skerry_engine *open_engine(const char *const *given, struct failure *failure)
{
    struct engine_settings settings = {
        .gpu = {.save_pipelines = true, .share_with_cuda = true, .idle_seconds = IDLE_SECONDS}};
    if (!check_not_forked(failure) || !read_settings(given, &settings, failure))
        return NULL;
    has_used_vulkan = true;
    struct engine *engine = engine_open(&settings, failure);
    struct gpu_info first;
    if (!engine && gpu_list(&first, 1) == 0) {
        size_t said = strlen(failure->detail);
        snprintf(failure->detail + said, sizeof failure->detail - said, ". %s",
                 gpu_diagnose_missing());
    }
    skerry_engine *handle = engine ? malloc(sizeof *handle) : NULL;
    if (!handle) {
        engine_close(engine);
        failure_set(failure, FAILURE_MEMORY_BUSY, "There is not enough memory to start.");
        return NULL;
    }
    const char *device = settings.gpu.selector;
    *handle =
        (skerry_engine){engine, 1, .settings = settings, .cards_lock = PTHREAD_MUTEX_INITIALIZER,
                        .follows_tensors = !settings.gpu.portable &&
                                           (!strcmp(device, "auto") || !strcmp(device, "gpu") ||
                                            !strncmp(device, "cuda:", strlen("cuda:")))};
    blocks_count_engine(true);
    return handle;
}

skerry_engine *skerry_open(const char *const *settings, struct skerry_error *error)
{
    struct failure failure = {0};
    locale_t callers = use_c_locale();
    skerry_engine *engine = open_engine(settings, &failure);
    uselocale(callers);
    if (!engine)
        report_failure(&failure, error);
    return engine;
}

void skerry_close(skerry_engine *engine)
{
    if (!engine || --engine->holders > 0)
        return;
    blocks_count_engine(false);
    if (is_forked) // the device is the parent's, so it is left alone
        return;
    card_engines_close(engine);
    engine_close(engine->engine);
    free(engine);
}

void skerry_trim(skerry_engine *engine)
{
    if (engine && !is_forked) {
        gpu_release_idle_memory(engine->engine->device);
        card_engines_trim(engine);
    }
    blocks_free_spares();
}
