#include "api/core/common/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

enum { MAX_HELPERS = 31 };

static atomic_int busy_helpers; // of all requests

struct loop {
    void (*work)(void *context, size_t index);
    void *context;
    size_t count;
    atomic_size_t next;
};

static void *take_work(void *argument)
{
    struct loop *loop = argument;
    for (size_t index; (index = atomic_fetch_add(&loop->next, 1)) < loop->count;)
        loop->work(loop->context, index);
    return NULL;
}

static int usable_cores(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

void parallel_for(size_t count, void (*work)(void *context, size_t index), void *context)
{
    struct loop loop = {work, context, count, 0};
    pthread_t helpers[MAX_HELPERS];
    size_t started = 0;
    for (int cores = count > 1 ? usable_cores() : 1; started + 1 < count && started < MAX_HELPERS;
         started++) {
        if (atomic_fetch_add(&busy_helpers, 1) + 1 >= cores ||
            pthread_create(&helpers[started], NULL, take_work, &loop) != 0) {
            atomic_fetch_sub(&busy_helpers, 1);
            break;
        }
    }
    take_work(&loop);
    for (size_t i = 0; i < started; i++)
        pthread_join(helpers[i], NULL);
    atomic_fetch_sub(&busy_helpers, (int)started);
}
