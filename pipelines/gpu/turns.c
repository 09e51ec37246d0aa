// Lets only a few runs at a time go on for long, or hold much memory. The other lanes then stay
// free for small requests, however many long jobs have come. Those wait here, in order, having had
// a moment of the device and little of its memory.
#include "pipelines/gpu/internal.h"

static const double POLL_SECONDS = 0.05;
static const double SLICES_WITHOUT_TURN = 2;
enum { MOST_BYTES_WITHOUT_TURN = 64 << 20, FRACTION_WITHOUT_TURN = 256 };

unsigned gpu_long_lanes(const struct gpu_device *device)
{
    return device->turns.count;
}

void turns_init(struct turns *turns)
{
    pthread_mutex_init(&turns->lock, NULL);
    init_monotonic(&turns->changed);
    turns->count = turns->free = MAX_LONG_RUNS;
}

// Needs the lock.
static bool is_next(const struct gpu_run *run)
{
    const struct gpu_device *device = run->device;
    unsigned ahead = 0;
    for (const struct gpu_run *other = device->lanes; other < device->lanes + MAX_LANES; other++)
        ahead += other->ticket && other->ticket < run->ticket;
    return ahead < device->turns.free;
}

static bool take_turn(struct gpu_run *run)
{
    struct turns *turns = &run->device->turns;
    double arrived = clock_seconds();
    pthread_mutex_lock(&turns->lock);
    run->ticket = ++turns->tickets;
    while (gpu_ok(run) && !is_next(run)) {
        struct timespec when = timespec_of(clock_seconds() + POLL_SECONDS);
        pthread_cond_timedwait(&turns->changed, &turns->lock, &when);
        pthread_mutex_unlock(&turns->lock); // the watch may call the caller's code
        run_is_wanted(run);
        pthread_mutex_lock(&turns->lock);
    }
    run->ticket = 0;
    run->state.has_turn = gpu_ok(run);
    turns->free -= run->state.has_turn;
    pthread_mutex_unlock(&turns->lock);
    run_count_wait(run, milliseconds_since(arrived));
    return gpu_ok(run);
}

bool turn_for_time(struct gpu_run *run)
{
    double most = SLICES_WITHOUT_TURN * run->device->pace.slice_ms * 1e-3;
    const struct run_state *state = &run->state;
    return state->has_turn || state->ending || state->seconds_served < most || take_turn(run);
}

bool turn_for_memory(struct gpu_run *run, uint64_t bytes)
{
    uint64_t share = gpu_run_info(run)->memory_bytes / FRACTION_WITHOUT_TURN;
    uint64_t most = share < MOST_BYTES_WITHOUT_TURN ? share : MOST_BYTES_WITHOUT_TURN;
    return run->state.has_turn || run->state.device_bytes + bytes <= most || take_turn(run);
}

void turn_end(struct gpu_run *run)
{
    struct turns *turns = &run->device->turns;
    if (!run->state.has_turn)
        return;
    pthread_mutex_lock(&turns->lock);
    turns->free++;
    pthread_cond_broadcast(&turns->changed);
    pthread_mutex_unlock(&turns->lock);
}
