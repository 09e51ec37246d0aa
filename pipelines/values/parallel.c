// Workers start on first use. The caller wakes two, and each of those two more, so that it pays for
// two wake-ups however many there are.
#include "pipelines/values/parallel.h"

#include <locale.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "pipelines/values/clock.h"
#include "pipelines/values/control_group.h"

// Host work is bound by memory long before this many threads.
enum { MAX_THREADS = 32, SLOTS = 16, SPINS_PER_YIELD = 64 };

// Waking a thread takes as long as a small loop, and a call's next loop often comes this soon.
static const double SPIN_SECONDS = 1e-3;

struct parallel_slot {
    _Alignas(64) atomic_bool taken;
    _Atomic(struct parallel_loop *) loop;
    atomic_uint visitors; // workers that may hold a pointer to the loop
};

static struct {
    struct parallel_slot slots[SLOTS];
    _Alignas(64) atomic_uint loops_begun;
    atomic_uint spinning, cores;
    pthread_mutex_t lock; // guards the rest
    pthread_cond_t wake;
    unsigned started, asleep, wake_ups;
} pool;

// A forked child has none of the threads, and the lock may have been copied while it was held.
static void reset(void)
{
    memset(&pool, 0, sizeof pool);
    pthread_mutex_init(&pool.lock, NULL);
    pthread_cond_init(&pool.wake, NULL);
}

__attribute__((constructor)) static void set_up(void)
{
    reset();
    pthread_atfork(NULL, NULL, reset);
}

static unsigned at_most(unsigned count, uint64_t limit)
{
    return limit && limit < count ? (unsigned)limit : count;
}

unsigned parallel_cores(void)
{
    if (pool.cores)
        return pool.cores;
    cpu_set_t set;
    unsigned cores = sched_getaffinity(0, sizeof set, &set) ? 1 : (unsigned)CPU_COUNT(&set);
    // Dask and other pools of processes share out the cores with OMP_NUM_THREADS.
    const char *wanted = getenv("SKERRY_THREADS");
    wanted = wanted && *wanted ? wanted : getenv("OMP_NUM_THREADS");
    cores = at_most(at_most(cores, control_group_cores()), wanted ? strtoull(wanted, NULL, 10) : 0);
    pool.cores = at_most(cores, MAX_THREADS);
    return pool.cores;
}

// Returns whether it yielded the core, which it does now and then in case cores are short.
static bool spin(unsigned spins)
{
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
    return spins % SPINS_PER_YIELD == 0 && !sched_yield();
}

static void wait_for_loop_after(unsigned seen)
{
    double until = clock_seconds() + SPIN_SECONDS;
    pool.spinning++;
    for (unsigned spins = 1; pool.loops_begun == seen; spins++)
        if (spin(spins) && clock_seconds() > until)
            break;
    pool.spinning--;
    if (pool.loops_begun != seen)
        return;
    pthread_mutex_lock(&pool.lock);
    if (pool.loops_begun == seen) {
        pool.asleep++;
        while (!pool.wake_ups)
            pthread_cond_wait(&pool.wake, &pool.lock);
        pool.wake_ups--;
    }
    pthread_mutex_unlock(&pool.lock);
}

static void *serve(void *unused);

// If no thread can be had, the others do its share.
static bool start_worker(void)
{
    static const int own_faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGPIPE};
    sigset_t blocked, before;
    sigfillset(&blocked); // any other signal belongs to the program's own threads
    for (size_t i = 0; i < sizeof own_faults / sizeof *own_faults; i++)
        sigdelset(&blocked, own_faults[i]);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    pthread_t thread;
    bool started = !pthread_create(&thread, NULL, serve, NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (started)
        pthread_detach(thread);
    return started;
}

static void call_two_workers(const struct parallel_loop *loop)
{
    unsigned coming = 1 + loop->helpers + pool.spinning;
    if (coming >= loop->threads || loop->next >= loop->count)
        return;
    pthread_mutex_lock(&pool.lock);
    for (unsigned called = 0; called < 2 && coming + called < loop->threads; called++) {
        if (pool.asleep) {
            pool.asleep--;
            pool.wake_ups++;
            pthread_cond_signal(&pool.wake);
        } else if (pool.started + 1 < parallel_cores()) {
            pool.started += start_worker();
        }
    }
    pthread_mutex_unlock(&pool.lock);
}

static bool do_next_piece(struct parallel_loop *loop)
{
    size_t index = loop->next++;
    if (index >= loop->count)
        return false;
    loop->work(loop->context, index);
    return true;
}

static void help(struct parallel_slot *slot)
{
    slot->visitors++;
    struct parallel_loop *loop = slot->loop;
    if (loop && ++loop->helpers < loop->threads) {
        call_two_workers(loop);
        while (do_next_piece(loop))
            continue;
    }
    slot->visitors--;
}

static void *serve(void *unused)
{
    // Pieces read and print numbers, whatever locale the program has chosen.
    uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
    for (;;) {
        unsigned seen = pool.loops_begun;
        for (size_t i = 0; i < SLOTS; i++)
            if (pool.slots[i].loop)
                help(&pool.slots[i]);
        wait_for_loop_after(seen);
    }
    return unused;
}

void parallel_begin(struct parallel_loop *loop)
{
    if (loop->slot)
        return;
    loop->threads = at_most(at_most(loop->threads, parallel_cores()), loop->count);
    for (size_t i = 0; loop->threads > 1 && loop->count > 0 && i < SLOTS; i++) {
        if (atomic_exchange(&pool.slots[i].taken, true))
            continue;
        loop->slot = &pool.slots[i];
        loop->slot->loop = loop;
        pool.loops_begun++;
        call_two_workers(loop);
        return;
    }
}

void parallel_finish(struct parallel_loop *loop)
{
    parallel_begin(loop);
    while (do_next_piece(loop))
        continue;
    struct parallel_slot *slot = loop->slot;
    if (!slot)
        return;
    slot->loop = NULL;
    double patient_until = clock_seconds() + SPIN_SECONDS;
    for (unsigned spins = 1; slot->visitors; spins++)
        if (spin(spins) && clock_seconds() > patient_until) // the last pieces are long ones
            nanosleep(&(struct timespec){.tv_nsec = 50000}, NULL);
    loop->slot = NULL;
    slot->taken = false;
}

void parallel_for(size_t count, void (*work)(void *context, size_t index), void *context)
{
    parallel_finish(&(struct parallel_loop){work, context, count, .threads = MAX_THREADS});
}
