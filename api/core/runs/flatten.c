// Slices, transposes and Fortran-ordered arrays into row-major order. NumPy does this on one thread
// and a row at a time, which for a transpose misses the cache at every pixel.
#include <stdlib.h>

#include "api/core/runs/words.h"
#include "pipelines/values/parallel.h"

enum { LAST = RUNS_MAX_RANK - 1, BOX_PIXELS = 1 << 16 };

// The array is cut into boxes that are short in neither its own order nor the copy's.
struct flattening {
    const uint8_t *array;
    uint8_t *pixels;
    const size_t *shape;
    const ptrdiff_t *strides;
    unsigned size;
    size_t box[RUNS_MAX_RANK];
};

INLINE void copy_box(unsigned size, const struct flattening *job, const size_t *from,
                     const size_t *to)
{
    const size_t *shape = job->shape, length = to[LAST] - from[LAST];
    const ptrdiff_t *strides = job->strides, step = strides[LAST];
    for (size_t n = from[0]; n < to[0]; n++) {
        for (size_t z = from[1]; z < to[1]; z++) {
            for (size_t y = from[2]; y < to[2]; y++) {
                const uint8_t *source =
                    job->array + ((ptrdiff_t)n * strides[0] + (ptrdiff_t)z * strides[1] +
                                  (ptrdiff_t)y * strides[2] + (ptrdiff_t)from[LAST] * step);
                size_t row = (n * shape[1] + z) * shape[2] + y;
                uint8_t *target = job->pixels + (row * shape[LAST] + from[LAST]) * size;
                if (step == (ptrdiff_t)size)
                    memcpy(target, source, length * size);
                else
                    for (size_t x = 0; x < length; x++)
                        memcpy(target + x * size, source + (ptrdiff_t)x * step, size);
            }
        }
    }
}

static void copy_piece(void *context, size_t piece)
{
    const struct flattening *job = context;
    size_t from[RUNS_MAX_RANK], to[RUNS_MAX_RANK];
    for (int axis = LAST; axis >= 0; axis--) {
        size_t boxes = divide_up(job->shape[axis], job->box[axis]);
        from[axis] = piece % boxes * job->box[axis];
        to[axis] = lesser(from[axis] + job->box[axis], job->shape[axis]);
        piece /= boxes;
    }
    FOR_SIZE(job->size, copy_box, job, from, to);
}

// Of the axes along which the box can still grow, the last, or the one with the shortest stride.
static int axis_to_grow(const struct flattening *job, bool by_stride)
{
    int best = -1;
    for (int axis = LAST; axis >= 0; axis--)
        if (job->box[axis] < job->shape[axis] &&
            (best < 0 || (by_stride && labs(job->strides[axis]) < labs(job->strides[best]))))
            best = axis;
    return best;
}

void runs_flatten(const void *array, const size_t shape[RUNS_MAX_RANK],
                  const ptrdiff_t strides[RUNS_MAX_RANK], unsigned size, void *pixels,
                  unsigned threads)
{
    struct flattening job = {array, pixels, shape, strides, size, {1, 1, 1, 1}};
    for (unsigned doublings = 0; 1u << doublings < BOX_PIXELS; doublings++) {
        int axis = axis_to_grow(&job, doublings % 2);
        if (axis >= 0)
            job.box[axis] *= 2;
    }
    size_t boxes = 1;
    for (int axis = 0; axis <= LAST; axis++)
        boxes *= divide_up(shape[axis], job.box[axis]);
    parallel_finish(&(struct parallel_loop){
        .work = copy_piece, .context = &job, .count = boxes, .threads = threads});
}
