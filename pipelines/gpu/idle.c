// Gives the device's unused memory back to the driver, for a model that shares the card.
#include <signal.h>

#include "pipelines/gpu/internal.h"

void gpu_release_idle_memory(struct gpu_device *device)
{
    if (gpu_is_lost(device))
        return;
    reclaim_dropped(device, true);
    pool_trim(device, &device->device_pool, 0);
    pool_trim(device, &device->staging_pool, 0);
}

// A block that no call has used between two of its rounds is freed. Staging memory stays, since it
// is the host's and slow to get again.
static void *sweep(void *context)
{
    struct gpu_device *device = context;
    struct sweeper *sweeper = &device->sweeper;
    pthread_mutex_lock(&sweeper->lock);
    while (!sweeper->stopping) {
        struct timespec when = timespec_of(clock_seconds() + device->settings.idle_seconds / 2);
        pthread_cond_timedwait(&sweeper->told_to_stop, &sweeper->lock, &when);
        if (!gpu_is_lost(device)) {
            reclaim_dropped(device, false);
            pool_free_stale(device, &device->device_pool);
        }
    }
    pthread_mutex_unlock(&sweeper->lock);
    return NULL;
}

bool sweeper_start(struct gpu_device *device)
{
    struct sweeper *sweeper = &device->sweeper;
    pthread_mutex_init(&sweeper->lock, NULL);
    init_monotonic(&sweeper->told_to_stop);
    // Signals are for the program's own threads.
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    sweeper->running = pthread_create(&sweeper->thread, NULL, sweep, device) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return sweeper->running;
}

void sweeper_stop(struct sweeper *sweeper)
{
    if (!sweeper->running)
        return;
    pthread_mutex_lock(&sweeper->lock);
    sweeper->stopping = true;
    pthread_cond_signal(&sweeper->told_to_stop);
    pthread_mutex_unlock(&sweeper->lock);
    pthread_join(sweeper->thread, NULL);
    sweeper->running = false;
}
