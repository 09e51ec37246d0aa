#include "pipelines/values/result.h"

#include <assert.h>
#include <string.h>

void result_add_scalar(struct result *result, const char *name, int64_t value)
{
    assert(result->scalar_count < MAX_SCALARS);
    result->scalars[result->scalar_count++] = (struct scalar){name, value};
}

struct array *result_add_array(struct result *result, const char *name, enum array_role role,
                               enum dtype dtype, const void *data, uint64_t rows, uint64_t columns)
{
    assert(result->array_count < MAX_ARRAYS);
    struct array *array = &result->arrays[result->array_count++];
    *array = (struct array){.name = name,
                            .role = role,
                            .dtype = dtype,
                            .rank = columns ? 2 : 1,
                            .shape = {rows, columns},
                            .data = data};
    return array;
}

const struct array *result_find_array(const struct result *result, const char *name)
{
    for (size_t i = 0; i < result->array_count; i++)
        if (strcmp(result->arrays[i].name, name) == 0)
            return &result->arrays[i];
    return NULL;
}
