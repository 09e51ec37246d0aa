// Threads that fault on the same huge page each clear one, and all but one are thrown away. So new
// memory is touched before it is painted, with each huge page left to one thread.
#include "api/core/runs/words.h"
#include "pipelines/values/parallel.h"

enum { PAGE = 4096, HUGE_PAGE = 2 << 20 };

struct touching {
    volatile uint8_t *memory;
    size_t size, skew; // from the start of its first huge page
};

static void touch_piece(void *context, size_t piece)
{
    const struct touching *job = context;
    size_t end = lesser((piece + 1) * HUGE_PAGE - job->skew, job->size);
    for (size_t at = piece ? piece * HUGE_PAGE - job->skew : 0; at < end; at += PAGE)
        job->memory[at] = 0;
}

void runs_touch(void *memory, size_t size, unsigned threads)
{
    struct touching job = {memory, size, (uintptr_t)memory % HUGE_PAGE};
    parallel_finish(&(struct parallel_loop){.work = touch_piece,
                                            .context = &job,
                                            .count = divide_up(job.skew + size, HUGE_PAGE),
                                            .threads = threads});
}

unsigned runs_threads(size_t bytes)
{
    const size_t per_thread = 128 << 10; // less is done sooner than a thread joins in
    return bytes < 2 * per_thread ? 1 : (unsigned)lesser(bytes / per_thread, parallel_cores());
}
