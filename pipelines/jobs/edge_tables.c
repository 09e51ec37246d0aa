#include "pipelines/jobs/edge_tables.h"

#include <string.h>

#include "pipelines/passes/weights.h"

enum { WORD = sizeof(uint32_t) };
enum column { SOURCES, TARGETS, VALUES };

void *download_pieces(struct task *task, const struct piece *pieces, uint32_t count)
{
    if (count == 1)
        return task_download(task, pieces->at, pieces->words * WORD);
    uint64_t words = 0;
    for (uint32_t i = 0; i < count; i++)
        words += pieces[i].words;
    gpu_address all = gpu_alloc_words(task->run, words), to = all;
    for (uint32_t i = 0; i < count; to += pieces[i++].words * WORD) {
        copy_words(task->run, to, pieces[i].at, pieces[i].words);
        gpu_free(task->run, pieces[i].at);
    }
    return task_download(task, all, words * WORD);
}

struct table {
    struct task *task;
    const char *name;
    const struct edge_table *parts;
    uint32_t part_count;
    uint64_t rows;
};

static struct array *add_array(const struct table *table, const char *name, enum dtype dtype,
                               const void *data)
{
    struct array *array =
        result_add_array(table->task->result, name, ARRAY_COLUMN, dtype, data, table->rows, 0);
    array->table = table->name;
    return array;
}

static struct array *add_column(const struct table *table, const char *name, enum dtype dtype,
                                enum column column)
{
    struct piece pieces[MAX_THRESHOLDS] = {{0}};
    for (uint32_t i = 0; i < table->part_count; i++) {
        const struct edge_table *part = &table->parts[i];
        gpu_address columns[] = {part->sources, part->targets, part->values};
        pieces[i] =
            (struct piece){columns[column], (uint64_t)part->rows * dtypes[dtype].size / WORD};
    }
    return add_array(table, name, dtype, download_pieces(table->task, pieces, table->part_count));
}

static struct table start_table(struct task *task, const char *name, const struct edge_table *parts,
                                uint32_t count)
{
    struct table table = {task, name, parts, count, 0};
    for (uint32_t i = 0; i < count; i++)
        table.rows += parts[i].rows;
    if (table.rows > INT32_MAX)
        gpu_fail(task->run, GPU_TOO_LARGE);
    if (count == 1 || !gpu_ok(task->run))
        return table;
    double *thresholds = arena_alloc(task->arena, table.rows * sizeof *thresholds);
    if (!thresholds)
        gpu_fail(task->run, GPU_NO_HOST_MEMORY);
    add_array(&table, "min_weight", DTYPE_FLOAT64, thresholds);
    for (uint32_t i = 0; thresholds && i < count; i++)
        for (uint32_t row = 0; row < parts[i].rows; row++)
            *thresholds++ = task->job->components.thresholds.values[i];
    return table;
}

struct array *add_edge_table(struct task *task, const char *name, const struct edge_table *parts,
                             uint32_t count)
{
    struct table table = start_table(task, name, parts, count);
    add_column(&table, "source", DTYPE_INT32, SOURCES)->holds_vertices = true;
    add_column(&table, "target", DTYPE_INT32, TARGETS)->holds_vertices = true;
    return parts->values ? add_column(&table, "weight", DTYPE_FLOAT64, VALUES) : NULL;
}

void add_contact_table(struct task *task, const struct edge_table *parts, uint32_t count)
{
    struct table table = start_table(task, "contacts", parts, count);
    add_column(&table, "a", DTYPE_INT32, SOURCES);
    add_column(&table, "b", DTYPE_INT32, TARGETS);
    add_column(&table, "edges", DTYPE_INT32, VALUES);
}

void finish_weights(const struct task *task, struct array *column)
{
    if (!column)
        return;
    // A float32 0.9 is to come back as 0.9, and not as the 0.899999976 that it is in float64.
    enum dtype given = task->graph.weight_dtype;
    bool narrow = given == DTYPE_FLOAT32 || given == DTYPE_FLOAT16;
    column->dtype = narrow ? DTYPE_FLOAT32 : DTYPE_FLOAT64;
    char *data = (char *)column->data;
    for (uint64_t row = 0; row < column->shape[0]; row++) {
        uint64_t key;
        memcpy(&key, data + row * sizeof key, sizeof key);
        double weight = weight_of_key(key);
        if (narrow)
            memcpy(data + row * sizeof(float), &(float){(float)weight}, sizeof(float));
        else
            memcpy(data + row * sizeof weight, &weight, sizeof weight);
    }
}
