// The answer's tables and lists through Arrow's C data interface. Nothing is copied. Each node has
// memory of its own, since a consumer may move a child out and release it later than its parent.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "api/library/handles.h"

struct schema_node {
    char format[24], name[sizeof((struct output_array *)0)->name];
    struct ArrowSchema *children[];
};

struct array_node {
    struct block *blocks[2];
    const void *buffers[3]; // the first is the validity, and is always NULL
    struct ArrowArray *children[];
};

static void release_schema(struct ArrowSchema *schema)
{
    for (int64_t i = 0; i < schema->n_children; i++)
        if (schema->children[i]->release)
            schema->children[i]->release(schema->children[i]);
    free(schema->private_data);
    schema->release = NULL;
}

static void release_array(struct ArrowArray *array)
{
    struct array_node *node = array->private_data;
    for (int64_t i = 0; i < array->n_children; i++)
        if (array->children[i]->release)
            array->children[i]->release(array->children[i]);
    block_release(node->blocks[0]);
    block_release(node->blocks[1]);
    free(node);
    array->release = NULL;
}

// Makes a node with no values, whose children are yet to be filled in.
static bool start_node(struct ArrowSchema *schema, struct ArrowArray *array, const char *name,
                       const char *format, int64_t length, size_t children)
{
    struct schema_node *type =
        calloc(1, sizeof *type + children * (sizeof(void *) + sizeof(struct ArrowSchema)));
    struct array_node *node =
        calloc(1, sizeof *node + children * (sizeof(void *) + sizeof(struct ArrowArray)));
    if (!type || !node) {
        free(type);
        free(node);
        return false;
    }
    snprintf(type->format, sizeof type->format, "%s", format);
    snprintf(type->name, sizeof type->name, "%s", name);
    for (size_t i = 0; i < children; i++) {
        type->children[i] = (struct ArrowSchema *)(void *)(type->children + children) + i;
        node->children[i] = (struct ArrowArray *)(void *)(node->children + children) + i;
    }
    *schema = (struct ArrowSchema){.format = type->format,
                                   .name = type->name,
                                   .n_children = (int64_t)children,
                                   .children = type->children,
                                   .release = release_schema,
                                   .private_data = type};
    *array = (struct ArrowArray){.length = length,
                                 .n_buffers = 1,
                                 .n_children = (int64_t)children,
                                 .buffers = node->buffers,
                                 .children = node->children,
                                 .release = release_array,
                                 .private_data = node};
    return true;
}

static bool export_output(const struct output_array *output, const char *name,
                          struct ArrowSchema *schema, struct ArrowArray *array)
{
    int64_t length = output->rank ? output->shape[0] : 1;
    for (unsigned axis = 1; axis < output->rank; axis++, name = "item") {
        char format[24];
        snprintf(format, sizeof format, "+w:%" PRId64, output->shape[axis]);
        if (!start_node(schema, array, name, format, length, 1))
            return false;
        schema = schema->children[0];
        array = array->children[0];
        length *= output->shape[axis];
    }
    const char number[] = {ARROW_NUMBER_FORMATS[output->dtype], '\0'};
    if (!start_node(schema, array, name, output->text ? "U" : number, length, 0))
        return false;
    struct array_node *node = array->private_data;
    node->blocks[0] = block_share(output->values);
    node->blocks[1] = block_share(output->text);
    for (size_t i = 0; i < 2 && node->blocks[i]; i++)
        node->buffers[array->n_buffers++] = block_data(node->blocks[i]);
    return true;
}

// NULL unless the output is a column of the table.
static const char *column_name(const struct output_array *output, const char *table)
{
    size_t size = strlen(table);
    bool is_in = strncmp(output->name, table, size) == 0 && output->name[size] == '.';
    return is_in ? output->name + size + 1 : NULL;
}

static bool export_table(const struct outputs *outputs, const char *table,
                         struct ArrowSchema *schema, struct ArrowArray *array)
{
    size_t columns = 0;
    int64_t rows = 0;
    for (size_t i = 0; i < outputs->count; i++) {
        if (!column_name(&outputs->items[i], table))
            continue;
        if (columns++ > 0 && outputs->items[i].shape[0] != rows) // as the parts of keys may be
            return false;
        rows = outputs->items[i].shape[0];
    }
    bool made = columns > 0 && start_node(schema, array, table, "+s", rows, columns);
    for (size_t i = 0, child = 0; made && i < outputs->count; i++) {
        const char *name = column_name(&outputs->items[i], table);
        if (!name)
            continue;
        made = export_output(&outputs->items[i], name, schema->children[child],
                             array->children[child]);
        child++;
    }
    return made;
}

bool skerry_table(skerry_call *call, const char *name, struct ArrowSchema *schema,
                  struct ArrowArray *array)
{
    schema->release = NULL;
    array->release = NULL;
    if (!call)
        return false;
    const struct output_array *output = outputs_find(&call->outputs, name);
    if (output && block_device_array(output->values))
        return false;
    bool made = output ? export_output(output, name, schema, array)
                       : export_table(&call->outputs, name, schema, array);
    if (!made && schema->release && array->release) {
        schema->release(schema);
        array->release(array);
    }
    return made;
}
