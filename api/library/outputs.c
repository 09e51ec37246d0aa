#include "api/library/outputs.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "api/core/plan/packing.h"
#include "api/core/runs/runs.h"
#include "api/formats/encode/column_list.h"
#include "pipelines/gpu/exchange.h"

struct taking {
    struct outputs *outputs;
    struct failure *failure;
    struct gpu_exchange *on_device;
    size_t blocks; // so far
};

static bool fail_for_memory(struct taking *taking)
{
    return failure_set(taking->failure, FAILURE_DEVICE_FULL,
                       "The host has no memory free for the result.");
}

static struct block *new_block(struct taking *taking, size_t size)
{
    struct block *block = block_new(size, taking->blocks++);
    if (!block)
        fail_for_memory(taking);
    return block;
}

static struct block *copy_to_block(struct taking *taking, const void *data, size_t size)
{
    struct block *block = new_block(taking, size);
    if (block && size)
        runs_flatten(data, (const size_t[]){1, 1, 1, size}, (const ptrdiff_t[]){0, 0, 0, 1}, 1,
                     block_data(block), runs_threads(size));
    return block;
}

static struct output_array *add_output(struct taking *taking, const struct array *like)
{
    struct outputs *outputs = taking->outputs;
    struct output_array *items = realloc(outputs->items, (outputs->count + 1) * sizeof *items);
    if (!items) {
        fail_for_memory(taking);
        return NULL;
    }
    outputs->items = items;
    struct output_array *output = &items[outputs->count++];
    *output = (struct output_array){.dtype = like->dtype, .rank = like->rank};
    const char *table = array_table(like);
    snprintf(output->name, sizeof output->name, "%s%s%s", table ? table : "", table ? "." : "",
             like->name);
    for (unsigned axis = 0; axis < like->rank; axis++)
        output->shape[axis] = (int64_t)like->shape[axis];
    return output;
}

static bool take_column(void *context, const struct array *array, const struct vertex_ids *text,
                        bool holds_positions)
{
    struct taking *taking = context;
    struct output_array *output = add_output(taking, array);
    if (!output)
        return false;
    output->described = (struct skerry_output){NULL, text != NULL, holds_positions};
    struct gpu_array *kept =
        taking->on_device ? gpu_exchange_take(taking->on_device, array->data) : NULL;
    if (kept)
        return (output->values = block_on_device(kept)) || fail_for_memory(taking);
    if (!text) {
        output->values =
            copy_to_block(taking, array->data, array_size(array) * dtypes[array->dtype].size);
        return output->values != NULL;
    }
    output->values = copy_to_block(taking, text->offsets, (text->count + 1UL) * sizeof(uint64_t));
    output->text = copy_to_block(taking, text->text, text->offsets[text->count]);
    return output->values && output->text;
}

static bool take_labels(struct taking *taking, const struct call *call)
{
    const struct raster *labels = call->result.label_runs;
    struct array like = {.name = "labels", .dtype = labels->dtype, .rank = labels->rank};
    for (unsigned axis = 0; axis < labels->rank; axis++)
        like.shape[axis] = labels->shape[axis];
    struct output_array *output = add_output(taking, &like);
    return output &&
           (output->values = new_block(taking, array_size(&like) * dtypes[like.dtype].size)) &&
           paint_labels(call, block_data(output->values));
}

bool outputs_take(struct outputs *outputs, struct exchange *exchange)
{
    struct taking taking = {outputs, exchange->arena->failure,
                            .on_device = exchange->arena->exchange};
    struct encoding encoding = exchange_encoding(exchange);
    bool taken = (!exchange->call->result.label_runs || take_labels(&taking, exchange->call)) &&
                 list_columns(&encoding, take_column, &taking);
    for (size_t i = 0; i < outputs->count; i++) // they have stopped moving
        outputs->items[i].described.name = outputs->items[i].name;
    return taken;
}

void outputs_free(struct outputs *outputs)
{
    for (size_t i = 0; i < outputs->count; i++) {
        block_release(outputs->items[i].values);
        block_release(outputs->items[i].text);
    }
    free(outputs->items);
    *outputs = (struct outputs){0};
}

const struct output_array *outputs_find(const struct outputs *outputs, const char *name)
{
    for (size_t i = 0; i < outputs->count; i++)
        if (strcmp(outputs->items[i].name, name) == 0)
            return &outputs->items[i];
    return NULL;
}
