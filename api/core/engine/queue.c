#include "api/core/engine/queue.h"

#include <time.h>

enum { CHECK_NANOSECONDS = 50 * 1000 * 1000, SECOND = 1000 * 1000 * 1000 };

struct waiter {
    TAILQ_ENTRY(waiter) link;
    pthread_cond_t wake;
    bool has_lane;
};

void queue_init(struct queue *queue, unsigned lanes, uint64_t places)
{
    *queue = (struct queue){PTHREAD_MUTEX_INITIALIZER, .places = places, .lanes = lanes};
    TAILQ_INIT(&queue->waiters);
}

struct queue_load queue_load(struct queue *queue)
{
    pthread_mutex_lock(&queue->lock);
    struct queue_load load = {queue->running, queue->waiting, queue->taken == queue->places};
    pthread_mutex_unlock(&queue->lock);
    return load;
}

bool queue_take_place(struct queue *queue)
{
    pthread_mutex_lock(&queue->lock);
    bool has_room = queue->taken < queue->places;
    queue->taken += has_room;
    pthread_mutex_unlock(&queue->lock);
    return has_room;
}

void queue_leave_place(struct queue *queue)
{
    pthread_mutex_lock(&queue->lock);
    queue->taken--;
    pthread_mutex_unlock(&queue->lock);
}

static void remove_waiter(struct queue *queue, struct waiter *waiter)
{
    TAILQ_REMOVE(&queue->waiters, waiter, link);
    queue->waiting--;
}

static void doze(struct queue *queue, struct waiter *waiter)
{
    struct timespec until;
    clock_gettime(CLOCK_MONOTONIC, &until);
    until.tv_nsec += CHECK_NANOSECONDS;
    until.tv_sec += until.tv_nsec / SECOND;
    until.tv_nsec %= SECOND;
    pthread_cond_timedwait(&waiter->wake, &queue->lock, &until);
}

// Called, and returns, with the lock held.
static bool wait_in_line(struct queue *queue, bool (*give_up)(void *context), void *context)
{
    struct waiter waiter = {0};
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&waiter.wake, &monotonic);
    pthread_condattr_destroy(&monotonic);
    TAILQ_INSERT_TAIL(&queue->waiters, &waiter, link);
    queue->waiting++;

    for (bool patient = true; patient && !waiter.has_lane;) {
        doze(queue, &waiter);
        if (waiter.has_lane)
            break;
        pthread_mutex_unlock(&queue->lock);
        patient = !give_up(context);
        pthread_mutex_lock(&queue->lock);
    }
    if (!waiter.has_lane)
        remove_waiter(queue, &waiter);
    pthread_cond_destroy(&waiter.wake);
    return waiter.has_lane;
}

bool queue_acquire_lane(struct queue *queue, bool (*give_up)(void *context), void *context)
{
    pthread_mutex_lock(&queue->lock);
    bool lane_is_free = queue->running < queue->lanes;
    queue->running += lane_is_free;
    bool has_lane = lane_is_free || wait_in_line(queue, give_up, context);
    pthread_mutex_unlock(&queue->lock);
    return has_lane;
}

// The lane passes straight to the first in line, so that a newcomer cannot overtake.
void queue_release_lane(struct queue *queue)
{
    pthread_mutex_lock(&queue->lock);
    struct waiter *next = TAILQ_FIRST(&queue->waiters);
    if (next) {
        remove_waiter(queue, next);
        next->has_lane = true;
        pthread_cond_signal(&next->wake);
    } else {
        queue->running--;
    }
    pthread_mutex_unlock(&queue->lock);
}
