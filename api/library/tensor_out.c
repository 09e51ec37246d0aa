// The answer's summary, its file, and its arrays as DLPack tensors.
#include <stdlib.h>
#include <string.h>

#include "api/library/handles.h"
#include "api/library/tensor_in.h"
#include "pipelines/gpu/exchange.h"

const char *skerry_summary(const skerry_call *call)
{
    return call ? call->summary : NULL;
}

const void *skerry_file(const skerry_call *call, size_t *size)
{
    *size = call ? call->file.size : 0;
    return call ? call->file.data : NULL;
}

const struct skerry_output *skerry_output(const skerry_call *call, size_t index)
{
    return call && index < call->outputs.count ? &call->outputs.items[index].described : NULL;
}

struct lent_tensor {
    DLManagedTensor managed;
    int64_t shape[MAX_RANK];
    struct block *values;
};

static void delete_tensor(DLManagedTensor *managed)
{
    struct lent_tensor *lent = managed->manager_ctx;
    block_release(lent->values);
    free(lent);
}

static DLDataType dlpack_type(enum dtype dtype)
{
    char kind = dtypes[dtype].kind;
    unsigned code = kind == 'i'   ? kDLInt
                    : kind == 'u' ? kDLUInt
                    : kind == 'f' ? kDLFloat
                                  : DLPACK_BOOL;
    return (DLDataType){(uint8_t)code, (uint8_t)(8 * dtypes[dtype].size), 1};
}

DLManagedTensor *skerry_array(skerry_call *call, const char *name)
{
    const struct output_array *output = call ? outputs_find(&call->outputs, name) : NULL;
    struct lent_tensor *lent = output && !output->text ? malloc(sizeof *lent) : NULL;
    if (!lent)
        return NULL;
    memcpy(lent->shape, output->shape, sizeof lent->shape);
    lent->values = block_share(output->values);
    const struct gpu_array *kept = block_device_array(lent->values);
    DLDevice device = {kept ? kDLCUDA : kDLCPU, kept ? gpu_array_ordinal(kept) : 0};
    lent->managed = (DLManagedTensor){{.data = block_data(lent->values),
                                       .device = device,
                                       .ndim = (int)output->rank,
                                       .dtype = dlpack_type(output->dtype),
                                       .shape = lent->shape},
                                      lent,
                                      delete_tensor};
    return &lent->managed;
}
