// Workers are started on first use and woken as a binary tree, so that the caller pays for two
// wake-ups however many there are. Callers that find the pool taken do their own work meanwhile.
#include "pool.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdint.h>
#include <string.h>
#include <time.h>

// Packing and painting are bound by memory long before this many.
enum { MAX_THREADS = 32 };

// Waking takes as long as a small job, and the next job of a call often comes within this time.
enum { SPIN_NANOSECONDS = 1000 * 1000, SPINS_PER_LOOK = 64 };

struct worker {
    _Alignas(64) atomic_bool called;
    atomic_bool awake;
    bool started;
    pthread_mutex_t lock;
    pthread_cond_t wake;
};

static struct {
    atomic_bool taken;
    _Atomic(struct pool_job *) job;
    atomic_uint visitors;               // workers that may hold a pointer to the job
    struct worker workers[MAX_THREADS]; // the first stands for the caller
} pool;

// A forked child has none of the threads, and its locks may have been copied while held.
static void reset(void)
{
    memset(&pool, 0, sizeof pool);
    for (size_t i = 0; i < MAX_THREADS; i++) {
        pthread_mutex_init(&pool.workers[i].lock, NULL);
        pthread_cond_init(&pool.workers[i].wake, NULL);
    }
}

__attribute__((constructor)) static void set_up(void)
{
    reset();
    pthread_atfork(NULL, NULL, reset);
}

static int64_t nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static void relax(void)
{
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
}

static void wait_for_call(struct worker *worker)
{
    int64_t until = nanoseconds() + SPIN_NANOSECONDS;
    for (unsigned spins = 1; !worker->called; spins++) {
        relax();
        if (spins % SPINS_PER_LOOK)
            continue;
        if (nanoseconds() < until) {
            sched_yield(); // to the daemon, say, if cores are short
            continue;
        }
        pthread_mutex_lock(&worker->lock);
        worker->awake = false;
        while (!worker->called)
            pthread_cond_wait(&worker->wake, &worker->lock);
        worker->awake = true;
        pthread_mutex_unlock(&worker->lock);
    }
    worker->called = false;
}

static void *serve(void *worker);

// If no thread can be had, the others do its share.
static bool start_thread(struct worker *worker)
{
    sigset_t all, before;
    sigfillset(&all); // signals belong to the program's own threads
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t thread;
    bool started = !pthread_create(&thread, NULL, serve, worker);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (started)
        pthread_detach(thread);
    return started;
}

static void call_children(const struct pool_job *job, size_t parent)
{
    for (size_t child = 2 * parent + 1; child <= 2 * parent + 2; child++) {
        if (child >= MAX_THREADS || child >= job->threads || child > job->piece_count)
            return;
        struct worker *worker = &pool.workers[child];
        worker->called = true;
        if (worker->awake)
            continue;
        pthread_mutex_lock(&worker->lock);
        if (!worker->started) {
            worker->started = start_thread(worker);
            worker->awake = worker->started;
        }
        pthread_mutex_unlock(&worker->lock);
        pthread_cond_signal(&worker->wake);
    }
}

static bool do_next_piece(struct pool_job *job)
{
    size_t piece = job->next_piece++;
    if (piece >= job->piece_count)
        return false;
    job->do_piece(job->context, piece);
    return true;
}

static void *serve(void *worker)
{
    size_t number = (size_t)((struct worker *)worker - pool.workers);
    for (;;) {
        wait_for_call(worker);
        pool.visitors++;
        struct pool_job *job = pool.job;
        if (job && number < job->threads) {
            call_children(job, number);
            while (do_next_piece(job))
                continue;
        }
        pool.visitors--;
    }
    return NULL;
}

void pool_begin(struct pool_job *job)
{
    if (job->shared || job->threads < 2 || atomic_exchange(&pool.taken, true))
        return;
    job->shared = true;
    pool.job = job;
    call_children(job, 0);
}

void pool_finish(struct pool_job *job)
{
    do
        pool_begin(job);
    while (do_next_piece(job));
    if (!job->shared)
        return;
    pool.job = NULL;
    for (unsigned spins = 1; pool.visitors; spins++) {
        relax();
        if (spins % (SPINS_PER_LOOK * SPINS_PER_LOOK) == 0)
            sched_yield();
    }
    job->shared = false;
    pool.taken = false;
}
