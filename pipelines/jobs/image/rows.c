#include "pipelines/jobs/image/rows.h"

#include "pipelines/values/parallel.h"

enum { STRETCH = 4096 }; // rows, which take about as long as waking a thread does

struct filling {
    size_t count;
    bool (*fill)(const void *context, size_t first, size_t end);
    const void *context;
    atomic_bool failed;
};

static void fill_stretch(void *context, size_t index)
{
    struct filling *filling = context;
    size_t first = index * STRETCH;
    size_t end = filling->count - first < STRETCH ? filling->count : first + STRETCH;
    if (!filling->fill(filling->context, first, end))
        filling->failed = true;
}

bool fill_rows(size_t count, bool (*fill)(const void *context, size_t first, size_t end),
               const void *context)
{
    struct filling filling = {count, fill, context, false};
    parallel_for((count + STRETCH - 1) / STRETCH, fill_stretch, &filling);
    return !filling.failed;
}
