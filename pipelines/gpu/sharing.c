// Decides whose submission the device takes next.
//
// Runs that have had little of the device go first. A run may keep the device for a moment across
// its round trips to the host, or a short one would wait for a long one's slice at each of them.
// Brief submissions are mostly latency, so they go side by side where there are several queues. Any
// other has the device to itself.
#include <math.h>

#include "pipelines/gpu/internal.h"

static const double POLL_SECONDS = 0.02;

// In slices.
static const double MOST_HANDICAP = 4; // so that a stream of short runs cannot starve a long one
static const double LEASE = 0.5;
static const double BRIEF = 0.1;
static const double ROUND_TRIP = 0.06;
static const double OVERTAKING = 0.1; // a run that is awake need not wait for one that is waking

static double slices(const struct gpu_run *run, double count)
{
    return count * run->device->pace.slice_ms * 1e-3;
}

void sharing_init(struct sharing *sharing)
{
    pthread_mutex_init(&sharing->lock, NULL);
    init_monotonic(&sharing->changed);
}

static bool is_brief(const struct gpu_run *run)
{
    return run->device->physical.compute_queue_count == MAX_QUEUES &&
           run->state.booked.ms < BRIEF * run->device->pace.slice_ms &&
           run->state.seconds_served < slices(run, LEASE);
}

static bool may_start(const struct gpu_run *run, double now)
{
    const struct gpu_device *device = run->device;
    const struct sharing *sharing = &device->sharing;
    if (sharing->busy || sharing->brief_count == MAX_QUEUES)
        return false;
    if (now < sharing->kept_until)
        return sharing->owner == run;
    if (run->state.brief && now < run->state.expected_until)
        return true;
    bool others_are_expected =
        device->lanes_taken > 1 && now < fmin(sharing->brief_expected_until, run->rank);
    if (!run->state.brief && (sharing->brief_count || others_are_expected))
        return false;
    for (const struct gpu_run *other = device->lanes; other < device->lanes + MAX_LANES; other++)
        if (other->rank > 0 && other->rank < run->rank - slices(run, OVERTAKING))
            return false;
    return true;
}

static void wait_for_change(struct sharing *sharing, double now)
{
    double lapses = fmax(sharing->kept_until, sharing->brief_expected_until);
    double until = !sharing->busy && now < lapses ? lapses : now + POLL_SECONDS;
    struct timespec when = timespec_of(until);
    pthread_cond_timedwait(&sharing->changed, &sharing->lock, &when);
}

static void start(struct gpu_run *run, double now)
{
    struct sharing *sharing = &run->device->sharing;
    run->state.started_at = now;
    run->queue = (unsigned)__builtin_ctz(~sharing->queues_taken);
    sharing->queues_taken |= 1U << run->queue;
    if (run->state.brief) {
        sharing->brief_count++;
    } else {
        if (sharing->owner != run || now >= sharing->kept_until)
            sharing->lease_start = now;
        sharing->owner = run;
        sharing->busy = true;
    }
    sharing->kept_until = 0;
}

bool sharing_acquire(struct gpu_run *run)
{
    struct sharing *sharing = &run->device->sharing;
    if (!run_is_wanted(run))
        return false;
    double arrived = clock_seconds(), now = arrived;
    run->state.brief = is_brief(run);
    pthread_mutex_lock(&sharing->lock);
    run->rank = arrived + fmin(run->state.seconds_served, slices(run, MOST_HANDICAP));
    while (gpu_ok(run) && !may_start(run, now)) {
        wait_for_change(sharing, now);
        pthread_mutex_unlock(&sharing->lock); // the watch may call the caller's code
        run_is_wanted(run);
        pthread_mutex_lock(&sharing->lock);
        now = clock_seconds();
    }
    run->rank = 0;
    if (gpu_ok(run))
        start(run, now);
    pthread_mutex_unlock(&sharing->lock);
    if (now > arrived && (run->state.brief || !gpu_ok(run))) // others may have deferred to it
        pthread_cond_broadcast(&sharing->changed);

    run_count_wait(run, (now - arrived) * 1e3);
    return gpu_ok(run);
}

void sharing_release(struct gpu_run *run)
{
    struct sharing *sharing = &run->device->sharing;
    double now = clock_seconds();
    run->state.seconds_served += now - run->state.started_at;
    double back_by = run->state.ending ? 0 : now + slices(run, ROUND_TRIP);
    pthread_mutex_lock(&sharing->lock);
    sharing->queues_taken &= ~(1U << run->queue);
    if (run->state.brief) {
        sharing->brief_count--;
        run->state.expected_until = back_by;
        sharing->brief_expected_until = fmax(sharing->brief_expected_until, back_by);
    } else {
        sharing->busy = false;
        sharing->kept_until = now < sharing->lease_start + slices(run, LEASE) ? back_by : 0;
    }
    pthread_mutex_unlock(&sharing->lock);
    pthread_cond_broadcast(&sharing->changed);
}
