// The daemon's life: start, watch over the clients and the device, drain, stop.
#include <dirent.h>
#include <inttypes.h>
#include <malloc.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <unistd.h>

#include "api/core/engine/defaults.h"
#include "api/core/plan/warm_up.h"
#include "server/daemon/daemon.h"
#include "server/daemon/http/address.h"
#include "server/daemon/http/http.h"
#include "server/daemon/observe/log.h"
#include "server/daemon/observe/log_writer.h"
#include "server/daemon/preload.h"

enum { SMALL_BUDGET = 64 << 20, TICK_NANOSECONDS = 50 * 1000 * 1000 };
enum { SPARE_CONNECTIONS = 64, SPARE_FILES = 16 }; // the latter for the driver and /metrics

// After losing the device: long enough for probes to see it, and for the 503s to go out.
static const double LOST_LEAST_SECONDS = 1, LOST_MOST_SECONDS = 5;

static sigset_t stop_signals(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGINT);
    return signals;
}

// Comes before the driver starts any thread, so that all of them inherit the signal mask.
static void prepare_process(void)
{
    sigset_t signals = stop_signals();
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    signal(SIGPIPE, SIG_IGN);

    struct rlimit files;
    if (!getrlimit(RLIMIT_NOFILE, &files)) {
        files.rlim_cur = files.rlim_max;
        setrlimit(RLIMIT_NOFILE, &files);
    }
#ifdef __GLIBC__
    // Left to itself, glibc keeps up to 64 MiB of freed memory in each of eight heaps a core,
    // which --max-memory would know nothing of.
    mallopt(M_MMAP_THRESHOLD, 4 << 20);
    mallopt(M_TRIM_THRESHOLD, 8 << 20);
    mallopt(M_ARENA_MAX, 16);
#endif
}

static bool open_engine(struct server *server, void (*explain_devices)(void))
{
    const struct settings *settings = server->settings;
    uint64_t host = defaults_host_memory();
    if (settings->engine.max_memory > host)
        log_message(LOG_WARNING,
                    "--max-memory is more than the %" PRIu64
                    " bytes that this process may use, so it cannot prevent an out-of-memory kill.",
                    host);
    struct failure failure = {0};
    server->engine = engine_open(&settings->engine, &failure);
    if (!server->engine && failure.kind == FAILURE_DEVICE_LOST) {
        log_message(LOG_ERROR, "Cannot use --device %s: %s", settings->engine.gpu.selector,
                    failure.detail);
        explain_devices();
    } else if (!server->engine) {
        log_message(LOG_ERROR, "The device failed its known-answer test: %s", failure.detail);
    }
    return server->engine;
}

static uint64_t count_open_files(void)
{
    uint64_t count = 0;
    DIR *folder = opendir("/proc/self/fd");
    while (folder && readdir(folder))
        count++;
    if (folder)
        closedir(folder);
    return count;
}

// With no descriptor free, accepting fails at once and for ever, and no idle connection gives way.
static bool fit_connections(struct settings *settings)
{
    struct rlimit files = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_NOFILE, &files);
    uint64_t limit = files.rlim_cur, taken = count_open_files() + SPARE_FILES;
    if (limit < taken + 2) {
        log_message(LOG_ERROR,
                    "The limit of %" PRIu64 " open files leaves none for connections. Raise it "
                    "with ulimit -n.",
                    limit);
        return false;
    }
    uint64_t room = limit - taken;
    settings->spare_connections = room / 2 < SPARE_CONNECTIONS ? room / 2 : SPARE_CONNECTIONS;
    if (settings->max_connections > room - settings->spare_connections) {
        settings->max_connections = room - settings->spare_connections;
        log_message(LOG_WARNING,
                    "--max-connections is lowered to %" PRIu64 " to fit the limit of %" PRIu64
                    " open files. Raise that with ulimit -n.",
                    settings->max_connections, limit);
    }
    return true;
}

static bool is_signalled(void *unused)
{
    (void)unused;
    sigset_t pending;
    return !sigpending(&pending) &&
           (sigismember(&pending, SIGTERM) || sigismember(&pending, SIGINT));
}

static bool assemble(struct server *server, struct settings *settings)
{
    if (!fit_connections(settings))
        return false;
    const struct gpu_info *info = gpu_describe(server->engine->device);
    log_message(LOG_INFO, "Skerry %s on %s (%s, %s)", SKERRY_VERSION, info->name, info->kind,
                info->driver);
    if (info->software)
        log_message(LOG_WARNING, "*** NO GPU IN USE: this is a software driver on the CPU. Answers "
                                 "are the same, but far slower. See `skerry devices`. ***");
    if (strcmp(settings->warm_up, "auto") ? !strcmp(settings->warm_up, "on") : !info->software)
        engine_warm_up(server->engine);
    if (settings->preload && !preload_graphs(server->engine, settings->preload, is_signalled))
        return false;
    server->small_budget.limit = SMALL_BUDGET;
    queue_init(&server->queue, gpu_lanes(server->engine->device),
               gpu_long_lanes(server->engine->device) + settings->engine.max_queue);
    clients_init(&server->clients, settings->max_connections, settings->client_timeout,
                 (double)settings->min_rate);
    if (getrandom(&server->instance, sizeof server->instance, GRND_NONBLOCK) < 0)
        server->instance = (uint32_t)getpid();
    return true;
}

static void announce(const struct server *server, const struct listener *listener)
{
    const struct engine_settings *settings = &server->engine->settings;
    const struct limits *limits = &settings->limits;
    struct log_line line;
    log_begin(&line, LOG_INFO, "limits");
    log_number(&line, "max_body", (double)limits->max_body, 0);
    log_number(&line, "max_pixels", (double)limits->max_pixels, 0);
    log_number(&line, "max_vertices", (double)limits->max_vertices, 0);
    log_number(&line, "max_edges", (double)limits->max_edges, 0);
    log_number(&line, "max_memory", (double)settings->max_memory, 0);
    log_end(&line);
    if (!listener->local && !server->settings->token)
        log_message(LOG_WARNING,
                    "There is no token, so anyone who can reach %s can use the device and the "
                    "resident graphs. Set --token-file or SKERRY_TOKEN.",
                    listener->url);
    log_message(LOG_INFO, "listening on %s", listener->url);
}

// Waits a moment. Returns whether a stop signal came.
static bool tick(struct server *server)
{
    sigset_t signals = stop_signals();
    bool signalled = sigtimedwait(&signals, NULL, &(struct timespec){0, TICK_NANOSECONDS}) > 0;
    clients_drop_overdue(&server->clients);
    return signalled;
}

// Returns the exit status, once the accepted requests are delivered or there is no more hope.
static int supervise(struct server *server)
{
    double stops_at = INFINITY;
    while (!gpu_is_lost(server->engine->device)) {
        if (clock_seconds() >= stops_at) {
            stops_at = INFINITY;
            server->stopping = true;
            log_message(LOG_INFO, "Stopping once %u accepted requests are answered.",
                        server->accepted);
        }
        if (server->stopping && !server->accepted)
            return EXIT_SUCCESS;
        if (!tick(server))
            continue;
        if (server->draining) {
            log_message(LOG_WARNING, "Stopping at once on a second signal.");
            return EXIT_FAILURE;
        }
        double delay = server->settings->drain_delay;
        stops_at = clock_seconds() + delay;
        server->stopping = delay == 0; // so that no job is taken after a probe has failed
        server->draining = true;
        if (delay > 0)
            log_message(LOG_INFO, "No longer ready. Jobs are taken for %g s more.", delay);
    }
    log_message(LOG_ERROR, "The device was lost, or hung for longer than --hang-timeout. Exiting, "
                           "since only a restart can help.");
    double lost_at = clock_seconds();
    while (clock_seconds() < lost_at + (server->accepted ? LOST_MOST_SECONDS : LOST_LEAST_SECONDS))
        tick(server);
    return EXIT_DEVICE_LOST;
}

int daemon_serve(struct settings *settings, void (*explain_devices)(void))
{
    static struct server server = {.metrics.lock = PTHREAD_MUTEX_INITIALIZER};
    server.settings = settings;
    if (!settings_load_token(settings))
        return EXIT_USAGE;
    prepare_process();
    // Bound first, so that a taken port fails at once and early callers wait instead of failing.
    struct listener listener;
    if (!listener_open(&listener, settings->listen))
        return EXIT_FAILURE;

    server.listens_on_loopback = listener.local && !listener.path;
    log_writer_start();
    int status = EXIT_FAILURE;
    struct MHD_Daemon *http = NULL;
    if (open_engine(&server, explain_devices) && assemble(&server, settings) &&
        !(http = http_start(&server, listener.socket)))
        log_message(LOG_ERROR, "Cannot start the HTTP server.");
    if (http) {
        announce(&server, &listener);
        status = supervise(&server);
    }
    listener_unlink(&listener);
    if (status == EXIT_SUCCESS) {
        http_stop(http);
        engine_close(server.engine);
        log_message(LOG_INFO, "Stopped.");
    }
    log_writer_flush();
    // Threads may be stuck in the driver, and an orderly exit would wait for them.
    if (status != EXIT_SUCCESS)
        _exit(status);
    return status;
}
