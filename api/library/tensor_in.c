#include "api/library/tensor_in.h"

#include <string.h>

#include "api/core/runs/runs.h"
#include "api/formats/decode/array/array.h"
#include "pipelines/jobs/device_array.h"

_Static_assert((int)RUNS_MAX_RANK == (int)MAX_RANK, "any array can be flattened");

// A bfloat16 counts as a uint16 until it is widened.
static bool find_dtype(DLDataType type, enum dtype *dtype)
{
    static const char kinds[] = {
        [kDLInt] = 'i', [kDLUInt] = 'u', [kDLFloat] = 'f', [kDLBfloat] = 'u', [DLPACK_BOOL] = 'b'};
    if (type.code >= sizeof kinds || type.lanes != 1 || (type.code == kDLBfloat && type.bits != 16))
        return false;
    for (*dtype = 0; *dtype < DTYPE_COUNT; ++*dtype)
        if (dtypes[*dtype].kind == kinds[type.code] && 8 * dtypes[*dtype].size == type.bits)
            return true;
    return false;
}

static bool describe_tensor(const DLTensor *tensor, struct stored_array *array,
                            struct failure *failure)
{
    if (!find_dtype(tensor->dtype, &array->dtype))
        return failure_set(failure, FAILURE_IMPOSSIBLE,
                           "An array holds booleans, integers or floats of up to 64 bits, and "
                           "this one has DLPack's type %u, of %u bits in %u lanes.",
                           tensor->dtype.code, tensor->dtype.bits, tensor->dtype.lanes);
    if (tensor->ndim < 0 || tensor->ndim > MAX_RANK)
        return failure_set(failure, FAILURE_IMPOSSIBLE,
                           "The array has %d axes, and Skerry takes at most %d.", tensor->ndim,
                           MAX_RANK);
    array->rank = (unsigned)tensor->ndim;
    for (unsigned axis = 0; axis < array->rank; axis++)
        array->shape[axis] = (uint64_t)tensor->shape[axis];
    uint64_t count = shape_size(array->rank, array->shape);
    if (count > SIZE_MAX / 16 || (count > 0 && !tensor->data))
        return failure_set(failure, FAILURE_MALFORMED, "The array of shape %s has no such data.",
                           describe_shape(array->rank, array->shape).text);
    array->data = count ? (const uint8_t *)tensor->data + tensor->byte_offset : (const uint8_t *)"";
    return true;
}

static bool is_row_major(const DLTensor *tensor)
{
    int64_t stride = 1;
    bool is = true;
    for (int axis = tensor->ndim; tensor->strides && axis-- > 0; stride *= tensor->shape[axis])
        is &= tensor->shape[axis] == 1 || tensor->strides[axis] == stride;
    return is || stride == 0;
}

static bool flatten(const DLTensor *tensor, struct stored_array *array, struct arena *arena)
{
    unsigned size = dtypes[array->dtype].size;
    size_t shape[MAX_RANK] = {1, 1, 1, 1}, bytes = shape_size(array->rank, array->shape) * size;
    ptrdiff_t strides[MAX_RANK] = {0};
    for (unsigned axis = 0; axis < array->rank; axis++) {
        shape[MAX_RANK - array->rank + axis] = array->shape[axis];
        strides[MAX_RANK - array->rank + axis] = tensor->strides[axis] * size;
    }
    uint8_t *flat = arena_alloc_staged(arena, bytes);
    if (flat)
        runs_flatten(array->data, shape, strides, size, flat, runs_threads(bytes));
    array->data = flat;
    return flat != NULL;
}

// A bfloat16 is the upper half of a float32.
static bool widen_bfloat16(struct stored_array *array, struct arena *arena)
{
    size_t count = shape_size(array->rank, array->shape);
    uint32_t *wide = arena_alloc_staged(arena, count * sizeof *wide);
    for (size_t i = 0; wide && i < count; i++) {
        uint16_t half;
        memcpy(&half, array->data + i * sizeof half, sizeof half);
        wide[i] = (uint32_t)half << 16;
    }
    array->data = (const uint8_t *)wide;
    array->dtype = DTYPE_FLOAT32;
    return wide != NULL;
}

static struct cuda_array cuda_array_of(const DLTensor *tensor, void *stream,
                                       const struct stored_array *array)
{
    struct cuda_array cuda = {.ordinal = tensor->device.device_id,
                              .stream = stream,
                              .first = array->data,
                              .element_size = dtypes[array->dtype].size,
                              .rank = array->rank,
                              .is_bfloat16 = tensor->dtype.code == kDLBfloat};
    int64_t stride = 1;
    for (unsigned axis = array->rank; axis-- > 0; stride *= tensor->shape[axis]) {
        cuda.shape[axis] = tensor->shape[axis];
        cuda.strides[axis] = tensor->strides ? tensor->strides[axis] : stride;
    }
    return cuda;
}

const struct stored_array *array_from_tensor(const DLTensor *tensor, void *stream, bool stays,
                                             struct arena *arena)
{
    DLDeviceType type = tensor->device.device_type;
    if (type != kDLCPU && type != kDLCUDAHost && !is_on_cuda(tensor)) {
        failure_set(arena->failure, FAILURE_IMPOSSIBLE,
                    "The array is on a device of DLPack's type %d. Copy it to the host.",
                    (int)type);
        return NULL;
    }
    struct stored_array *array = arena_zeroed(arena, 1, sizeof *array);
    if (!array || !describe_tensor(tensor, array, arena->failure))
        return NULL;
    if (is_on_cuda(tensor) && shape_size(array->rank, array->shape) > 0) {
        struct cuda_array cuda = cuda_array_of(tensor, stream, array);
        array->data = stays ? cuda_array_import(&cuda, arena) : cuda_array_fetch(&cuda, arena);
        if (stays && cuda.is_bfloat16)
            array->dtype = DTYPE_FLOAT32;
        if (stays || !array->data)
            return array->data ? array : NULL;
    }
    bool ready = (is_row_major(tensor) || flatten(tensor, array, arena)) &&
                 (tensor->dtype.code != kDLBfloat || widen_bfloat16(array, arena));
    return ready ? array : NULL;
}
