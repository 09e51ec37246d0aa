// Decides whose submission the compute queue takes next. It takes one at a time.
//
// Runs that have had little of the device go first. A short run may also keep the device across
// its round trips to the host, or it would wait for a long run's slice at every one of them.
#include <math.h>
#include <time.h>

#include "pipelines/gpu/internal.h"

static const double POLL_SECONDS = 0.02;

// In slices.
static const double MOST_HANDICAP = 4; // so that a stream of short runs cannot starve a long one
static const double LEASE = 0.5;
static const double ROUND_TRIP = 0.06;
static const double OVERTAKING = 0.1; // a run that is awake need not wait for one that is waking

static double slices(const struct gpu_run *run, double count)
{
    return count * run->device->pace.slice_ms * 1e-3;
}

void sharing_init(struct sharing *sharing)
{
    pthread_mutex_init(&sharing->lock, NULL);
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&sharing->changed, &monotonic);
    pthread_condattr_destroy(&monotonic);
}

static bool may_start(const struct gpu_run *run, double now)
{
    const struct gpu_device *device = run->device;
    if (device->sharing.busy)
        return false;
    if (now < device->sharing.kept_until)
        return device->sharing.owner == run;
    for (const struct gpu_run *other = device->lanes; other < device->lanes + MAX_LANES; other++)
        if (other->rank > 0 && other->rank < run->rank - slices(run, OVERTAKING))
            return false;
    return true;
}

static void wait_for_change(struct sharing *sharing, double now)
{
    double until =
        !sharing->busy && now < sharing->kept_until ? sharing->kept_until : now + POLL_SECONDS;
    struct timespec when = {(time_t)until, (long)((until - floor(until)) * 1e9)};
    pthread_cond_timedwait(&sharing->changed, &sharing->lock, &when);
}

bool sharing_acquire(struct gpu_run *run)
{
    struct sharing *sharing = &run->device->sharing;
    if (!run_is_wanted(run))
        return false;
    double arrived = clock_seconds(), now = arrived;
    pthread_mutex_lock(&sharing->lock);
    run->rank = arrived + fmin(run->state.seconds_served, slices(run, MOST_HANDICAP));
    while (gpu_ok(run) && !may_start(run, now)) {
        wait_for_change(sharing, now);
        run_is_wanted(run);
        now = clock_seconds();
    }
    run->rank = 0;
    if (gpu_ok(run)) {
        if (sharing->owner != run || now >= sharing->kept_until)
            sharing->lease_start = now;
        sharing->owner = run;
        sharing->busy = true;
        sharing->busy_since = now;
    } else {
        pthread_cond_broadcast(&sharing->changed);
    }
    pthread_mutex_unlock(&sharing->lock);

    double waited_ms = (now - arrived) * 1e3;
    run->state.timing.wait_ms += waited_ms;
    if (run->state.has_computed)
        run->state.ms_displaced += waited_ms;
    return gpu_ok(run);
}

void sharing_release(struct gpu_run *run)
{
    struct sharing *sharing = &run->device->sharing;
    double now = clock_seconds();
    pthread_mutex_lock(&sharing->lock);
    run->state.seconds_served += now - sharing->busy_since;
    bool keeps = !run->state.ending && now < sharing->lease_start + slices(run, LEASE);
    sharing->kept_until = keeps ? now + slices(run, ROUND_TRIP) : 0;
    sharing->busy = false;
    pthread_mutex_unlock(&sharing->lock);
    pthread_cond_broadcast(&sharing->changed);
}
