#include "pipelines/values/watch.h"

#include <math.h>
#include <time.h>

#include "pipelines/values/clock.h"

enum { NAP_NANOSECONDS = 2 * 1000 * 1000 };
static const double POLL_SECONDS = 0.01;

enum failure_kind watch_verdict(struct watch *watch)
{
    if (!watch)
        return FAILURE_NONE;
    if (watch->verdict != FAILURE_NONE)
        return watch->verdict;
    double now = clock_seconds(), due = watch->next_poll;
    if (watch->deadline > 0 && now > watch->deadline) {
        watch->verdict = FAILURE_TIMED_OUT;
    } else if (watch->has_left && now >= due &&
               atomic_compare_exchange_strong(&watch->next_poll, &due, INFINITY)) {
        if (watch->has_left(watch->context))
            watch->verdict = FAILURE_CANCELLED;
        watch->next_poll = now + POLL_SECONDS;
    }
    return watch->verdict;
}

double watch_nap(void)
{
    double start = clock_seconds();
    nanosleep(&(struct timespec){.tv_nsec = NAP_NANOSECONDS}, NULL);
    return milliseconds_since(start);
}
