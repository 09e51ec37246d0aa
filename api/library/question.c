// Gathering a call's question. The first mistake sticks, for skerry_run to report.
#include <stdlib.h>
#include <string.h>

#include "api/library/handles.h"

static void *copy_of(skerry_call *call, const void *data, size_t size)
{
    void *copy = data ? arena_alloc(&call->memory, size) : NULL;
    return copy ? memcpy(copy, data, size) : NULL;
}

static const char *copy_text(skerry_call *call, const char *text)
{
    return copy_of(call, text, text ? strlen(text) + 1 : 0);
}

skerry_call *skerry_begin(skerry_engine *engine, const char *operation)
{
    skerry_call *call = engine ? calloc(1, sizeof *call) : NULL;
    if (!call)
        return NULL;
    engine->holders++;
    call->owner = engine;
    call->budget.limit = UINT64_MAX;
    call->memory = (struct arena){.budget = &call->budget, .failure = &call->failure};
    call->operation = copy_text(call, operation ? operation : "");
    return call;
}

void skerry_end(skerry_call *call)
{
    if (!call)
        return;
    outputs_free(&call->outputs);
    arena_release(&call->memory);
    skerry_close(call->owner);
    free(call);
}

void skerry_set(skerry_call *call, const char *name, const char *value)
{
    if (!call)
        return;
    size_t count = call->parameter_count;
    if ((count & (count - 1)) == 0) { // the list doubles at each power of two
        struct parameter *longer = arena_resize(&call->memory, call->parameters,
                                                (2 * count + 1) * sizeof *call->parameters);
        if (!longer)
            return;
        call->parameters = longer;
    }
    call->parameters[call->parameter_count++] = (struct parameter){
        copy_text(call, name ? name : ""), copy_text(call, value), value ? strlen(value) : 0};
}

static struct given_input *input_named(skerry_call *call, const char *name)
{
    if (!call || !name)
        return call ? &call->main : NULL;
    for (enum part part = 0; part < PART_COUNT; part++)
        if (strcmp(name, part_name(part)) == 0)
            return &call->parts[part];
    failure_set(&call->failure, FAILURE_UNKNOWN_OPTION, "There is no second input \"%.80s\".",
                name);
    return NULL;
}

// NULL if the input has been given before, unless it is a table that `is_batch` continues.
static struct given_input *new_input(skerry_call *call, const char *name, const void *data,
                                     bool is_batch)
{
    struct given_input *input = input_named(call, name);
    if (!input || (data && !input->file.data && !input->array && (is_batch || !input->table)))
        return input;
    failure_set(&call->failure, FAILURE_BAD_OPTION, "The %s input is %s.", name ? name : "main",
                data ? "given twice" : "NULL");
    return NULL;
}

static const DLTensor *copy_tensor(skerry_call *call, const DLTensor *tensor)
{
    DLTensor *copy = copy_of(call, tensor, sizeof *tensor);
    if (copy && tensor->ndim > 0) {
        copy->shape = copy_of(call, tensor->shape, (size_t)tensor->ndim * sizeof(int64_t));
        copy->strides = copy_of(call, tensor->strides, (size_t)tensor->ndim * sizeof(int64_t));
    }
    return copy;
}

void skerry_give_array(skerry_call *call, const char *input, const DLTensor *array)
{
    struct given_input *given = new_input(call, input, array, false);
    if (!given)
        return;
    given->array = copy_tensor(call, array);
    given->stream = call->stream;
}

void skerry_set_stream(skerry_call *call, void *stream)
{
    if (call)
        call->stream = stream;
}

void skerry_give_mask(skerry_call *call, const char *input, const DLTensor *mask)
{
    struct given_input *given = input_named(call, input);
    if (given)
        given->mask = copy_tensor(call, mask);
}

void skerry_give_table(skerry_call *call, const char *input, const struct ArrowSchema *schema,
                       const struct ArrowArray *batch)
{
    struct given_input *given = new_input(call, input, schema ? batch : NULL, true);
    struct table_batch *added =
        given ? copy_of(call, &(struct table_batch){schema, batch, NULL}, sizeof *added) : NULL;
    if (!added)
        return;
    *(given->table ? &given->last_batch->next : &given->table) = added;
    given->last_batch = added;
}

void skerry_give_file(skerry_call *call, const char *input, const void *bytes, size_t size)
{
    const void *data = size ? bytes : "";
    struct given_input *given = new_input(call, input, data, false);
    if (given)
        given->file = (struct bytes){data, size};
}

void skerry_watch(skerry_call *call, int (*should_stop)(void *context), void *context)
{
    if (!call)
        return;
    call->should_stop = should_stop;
    call->stop_context = context;
}
