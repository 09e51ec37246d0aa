#include "pipelines/jobs/device_array.h"

#include "pipelines/jobs/task/task.h"
#include "shaders.h"
#include "shaders/strided/args.h"

_Static_assert(STRIDED_AXES == MAX_RANK, "the shader takes any raster");

static bool refuse_span(struct failure *failure)
{
    return failure_set(failure, FAILURE_TOO_LARGE,
                       "The tensor's elements lie too far apart. Give a contiguous copy of it.");
}

// The stretch of memory from the lowest element to the highest, gaps included.
static bool find_span(const struct cuda_array *array, struct cuda_source *span,
                      struct failure *failure)
{
    const int64_t farthest = (int64_t)1 << 48; // bytes
    int64_t lowest = 0, highest = 0;
    for (unsigned axis = 0; axis < array->rank; axis++) {
        int64_t reach = 0, steps = (array->shape[axis] - 1) * array->element_size;
        if (__builtin_mul_overflow(array->strides[axis], steps, &reach) || reach > farthest ||
            reach < -farthest)
            return refuse_span(failure);
        *(reach < 0 ? &lowest : &highest) += reach;
    }
    *span = (struct cuda_source){.ordinal = array->ordinal,
                                 .stream = array->stream,
                                 .start = (const char *)array->first + lowest,
                                 .bytes = (uint64_t)(highest - lowest) + array->element_size};
    return true;
}

static bool is_row_major(const struct cuda_array *array)
{
    int64_t expected = 1;
    for (unsigned axis = array->rank; axis-- > 0; expected *= array->shape[axis])
        if (array->shape[axis] > 1 && array->strides[axis] != expected)
            return false;
    return true;
}

static const void *gather(struct gpu_run *run, const struct cuda_array *array,
                          struct cuda_source span, const void *copy)
{
    struct gpu_kernel kernel = {.name = "gather_strided",
                                .shader = &shader_strided_gather,
                                .constants = {array->element_size, array->is_bfloat16}};
    uint64_t before_first = (uint64_t)((const char *)array->first - (const char *)span.start);
    struct strided_args args = {.from = gpu_upload(run, copy, span.bytes),
                                .shape = {1, 1, 1, 1},
                                .first = (uint32_t)(before_first / array->element_size)};
    uint64_t count = 1;
    for (unsigned axis = 0; axis < array->rank; axis++) {
        args.shape[axis] = (uint32_t)array->shape[axis];
        args.strides[axis] = (uint32_t)array->strides[axis];
        count *= (uint64_t)array->shape[axis];
        if (count > UINT32_MAX)
            gpu_fail(run, GPU_TOO_LARGE);
    }
    uint64_t bytes = count * (array->is_bfloat16 ? sizeof(float) : array->element_size);
    uint64_t words = divide_up(bytes, sizeof(uint32_t));
    args.count = (uint32_t)count;
    args.to = gpu_alloc_words(run, words);
    gpu_dispatch(run, &kernel, &args, words);
    return gpu_keep(run, args.to, bytes);
}

const void *cuda_array_import(const struct cuda_array *array, struct arena *arena)
{
    struct gpu_device *device = arena->exchange->device;
    const struct gpu_info *info = gpu_describe(device);
    bool is_ready = is_row_major(array) && !array->is_bfloat16;
    struct cuda_source span = {0};
    if (!find_span(array, &span, arena->failure) ||
        (!is_ready && span.bytes >= info->max_allocation && !refuse_span(arena->failure)))
        return NULL;
    const void *copy = NULL;
    enum gpu_status status = gpu_exchange_import(arena->exchange, span, arena->watch, &copy);
    if (status == GPU_OK && !is_ready) {
        struct gpu_timing timing;
        struct gpu_run *run = gpu_begin(device, arena, false);
        copy = gather(run, array, span, copy);
        status = gpu_end(run, &timing);
    }
    return explain_status(status, info, arena->failure) ? copy : NULL;
}

const void *cuda_array_fetch(const struct cuda_array *array, struct arena *arena)
{
    struct cuda_source span = {0};
    char *copy =
        find_span(array, &span, arena->failure) ? arena_alloc_staged(arena, span.bytes) : NULL;
    if (!copy || !explain_status(cuda_fetch(span, arena->watch, copy), &(struct gpu_info){0},
                                 arena->failure))
        return NULL;
    return copy + ((const char *)array->first - (const char *)span.start);
}
