#include "api/library/table_in.h"

#include "api/formats/decode/columns/columns_file.h"
#include "pipelines/values/parallel.h"

enum { VIEW_SIZE = 16, LONGEST_INLINE_VIEW = 12, PIECE_ROWS = 1 << 15 };

// One column of one batch.
struct slice {
    const struct ArrowSchema *type;
    const struct ArrowArray *array;
    int64_t first, count; // `first` counts from the start of the buffers
};

static bool is_format(const struct ArrowSchema *type, const char *format)
{
    return strcmp(type->format, format) == 0;
}

// DTYPE_COUNT if it is no plain number.
static enum dtype number_type(const struct ArrowSchema *type)
{
    const char *found = strrchr(ARROW_NUMBER_FORMATS, type->format[0]);
    size_t after = found ? strlen(found) : 0;
    return after && !type->format[1] ? (enum dtype)(DTYPE_COUNT - after) : DTYPE_COUNT;
}

static void choose_type(const struct ArrowSchema *type, struct column *column)
{
    const struct ArrowSchema *values = type->dictionary ? type->dictionary : type;
    column->holds = COLUMN_OF_NUMBERS;
    column->dtype = number_type(values);
    if (is_format(values, "u") || is_format(values, "U") || is_format(values, "vu")) {
        column->holds = COLUMN_OF_TEXT;
        column->dtype = is_format(type, "u") ? DTYPE_UINT32 : DTYPE_UINT64;
    } else if (is_format(values, "b") || is_format(values, "n")) {
        column->dtype = is_format(values, "b") ? DTYPE_BOOL : DTYPE_INT64;
    }
    if (column->dtype == DTYPE_COUNT || values->dictionary) {
        column->holds = COLUMN_LEFT_OUT;
        column->dtype = DTYPE_UINT8;
    }
}

static bool bit_at(const void *bits, int64_t index)
{
    return ((const uint8_t *)bits)[index / 8] >> index % 8 & 1;
}

static int64_t integer_at(enum dtype dtype, const void *values, int64_t index)
{
    return (int64_t)dtype_load(dtype, values, (size_t)index);
}

static bool has_value(const struct ArrowSchema *type, const struct ArrowArray *array, int64_t at)
{
    return !is_format(type, "n") &&
           (array->null_count == 0 || !array->buffers[0] || bit_at(array->buffers[0], at));
}

// The bytes of a value, which has no `text` if it is missing.
static struct span value_at(const struct slice *slice, int64_t row)
{
    const struct ArrowSchema *type = slice->type;
    const struct ArrowArray *array = slice->array;
    int64_t at = slice->first + row;
    if (type->dictionary && has_value(type, array, at)) {
        at = integer_at(number_type(type), array->buffers[1], at) + array->dictionary->offset;
        type = type->dictionary;
        array = array->dictionary;
    }
    const char *values = has_value(type, array, at) ? array->buffers[1] : NULL;
    if (!values)
        return (struct span){0};
    if (is_format(type, "b"))
        return (struct span){bit_at(values, at) ? "\1" : "", 1};
    if (is_format(type, "vu")) {
        int32_t view[VIEW_SIZE / sizeof(int32_t)]; // its size, a prefix, its buffer, its offset
        memcpy(view, values + at * VIEW_SIZE, VIEW_SIZE);
        return (struct span){view[0] <= LONGEST_INLINE_VIEW
                                 ? values + at * VIEW_SIZE + sizeof *view
                                 : (const char *)array->buffers[2 + view[2]] + view[3],
                             (size_t)view[0]};
    }
    enum dtype dtype = number_type(type);
    if (dtype != DTYPE_COUNT)
        return (struct span){values + at * dtypes[dtype].size, dtypes[dtype].size};
    dtype = is_format(type, "u") ? DTYPE_INT32 : DTYPE_INT64;
    int64_t start = integer_at(dtype, values, at), stop = integer_at(dtype, values, at + 1);
    return (struct span){stop > start ? (const char *)array->buffers[2] + start : "",
                         (size_t)(stop - start)};
}

// Dictionaries, views of text and bits are copied out, in pieces of whole bytes of validity.
struct gathering {
    const struct slice *slice;
    size_t value_size; // 0 for text
    uint8_t *validity, *values;
    uint64_t *offsets;
};

static int64_t piece_end(const struct slice *slice, size_t piece)
{
    int64_t end = (int64_t)(piece + 1) * PIECE_ROWS;
    return end < slice->count ? end : slice->count;
}

static void measure_piece(void *context, size_t piece)
{
    const struct gathering *job = context;
    for (int64_t row = (int64_t)piece * PIECE_ROWS; row < piece_end(job->slice, piece); row++)
        job->offsets[row + 1] = value_at(job->slice, row).size;
}

static void copy_piece(void *context, size_t piece)
{
    const struct gathering *job = context;
    for (int64_t row = (int64_t)piece * PIECE_ROWS; row < piece_end(job->slice, piece); row++) {
        struct span value = value_at(job->slice, row);
        uint8_t *to = job->values + (job->offsets ? job->offsets[row] : row * job->value_size);
        if (value.text)
            memcpy(to, value.text, value.size);
        else
            memset(to, 0, job->value_size);
        job->validity[row / 8] |= (value.text != NULL) << row % 8;
    }
}

static bool gather(const struct slice *slice, const struct column *column,
                   struct column_chunk *chunk, struct arena *arena)
{
    size_t count = (size_t)slice->count, pieces = (count + PIECE_ROWS - 1) / PIECE_ROWS;
    bool is_text = column->holds == COLUMN_OF_TEXT;
    struct gathering job = {slice, is_text ? 0 : dtypes[column->dtype].size,
                            .validity = arena_zeroed(arena, count / 8 + 1, 1)};
    if (is_text) {
        if (!(job.offsets = arena_alloc_staged(arena, (count + 1) * sizeof *job.offsets)))
            return false;
        parallel_for(pieces, measure_piece, &job);
        job.offsets[0] = 0;
        for (size_t row = 0; row < count; row++)
            job.offsets[row + 1] += job.offsets[row];
    }
    size_t size = is_text ? job.offsets[count] : count * job.value_size;
    if (!job.validity || !(job.values = arena_alloc_staged(arena, size)))
        return false;
    parallel_for(pieces, copy_piece, &job);
    bool is_whole = !is_format(slice->type, "n") && slice->array->null_count == 0 &&
                    (!slice->array->dictionary || slice->array->dictionary->null_count == 0);
    chunk->validity = is_whole ? NULL : job.validity;
    chunk->values = is_text ? (const uint8_t *)job.offsets : job.values;
    chunk->text = (struct span){(const char *)job.values, is_text ? size : 0};
    return true;
}

static bool make_chunk(const struct slice *slice, const struct column *column,
                       struct column_chunk *chunk, struct arena *arena)
{
    const struct ArrowSchema *type = slice->type;
    const void **buffers = slice->array->buffers;
    if (type->dictionary || is_format(type, "vu") || is_format(type, "b") || is_format(type, "n"))
        return gather(slice, column, chunk, arena);
    if (slice->array->null_count != 0 && buffers[0]) {
        chunk->validity = (const uint8_t *)buffers[0] + slice->first / 8;
        chunk->first_bit = slice->first % 8;
    }
    chunk->values = (const uint8_t *)buffers[1] + slice->first * dtypes[column->dtype].size;
    if (column->holds == COLUMN_OF_TEXT) {
        int64_t start = integer_at(column->dtype, chunk->values, 0);
        int64_t stop = integer_at(column->dtype, chunk->values, slice->count);
        chunk->first_offset = (uint64_t)start;
        chunk->text = (struct span){buffers[2] ? (const char *)buffers[2] + start : "",
                                    stop > start ? (size_t)(stop - start) : 0};
    }
    return true;
}

static bool add_batch(struct columns_file *file, const struct table_batch *batch,
                      struct arena *arena)
{
    const struct ArrowArray *rows = batch->rows;
    for (size_t i = 0; i < file->column_count; i++) {
        struct column *column = &file->columns[i], its = {0};
        struct slice slice = {batch->schema->children[i], rows->children[i],
                              rows->children[i]->offset + rows->offset, rows->length};
        choose_type(slice.type, &its);
        if (its.holds != column->holds || its.dtype != column->dtype)
            return failure_set(arena->failure, FAILURE_MALFORMED,
                               "Column %zu has different types in two of the table's batches.", i);
        struct column_chunk chunk = {file->row_count, .count = (uint64_t)rows->length};
        if (column->holds == COLUMN_LEFT_OUT || rows->length == 0)
            continue;
        if (!make_chunk(&slice, column, &chunk, arena) ||
            !scratch_reserve(arena, &column->chunks, (column->chunk_count + 1) * sizeof chunk))
            return false;
        memcpy(column->chunks.data + column->chunk_count++ * sizeof chunk, &chunk, sizeof chunk);
        column->row_count += chunk.count;
    }
    file->row_count += (uint64_t)rows->length;
    return true;
}

static bool check_batch(const struct table_batch *batch, int64_t column_count,
                        struct failure *failure)
{
    const struct ArrowArray *rows = batch->rows;
    if (!batch->schema->release || !rows->release)
        return failure_set(failure, FAILURE_MALFORMED, "The table has been released.");
    if (!is_format(batch->schema, "+s") || batch->schema->n_children != column_count ||
        rows->n_children != column_count || rows->null_count > 0)
        return failure_set(failure, FAILURE_MALFORMED,
                           "Each batch of a table must be a struct array with the same columns, "
                           "in which no whole row is null.");
    return (uint64_t)rows->length <= UINT32_MAX ||
           failure_set(failure, FAILURE_TOO_LARGE, "A batch of the table has 2^32 rows or more.");
}

const struct columns_file *table_from_arrow(const struct table_batch *batches, struct arena *arena)
{
    const struct ArrowSchema *schema = batches->schema;
    for (const struct table_batch *batch = batches; batch; batch = batch->next)
        if (!check_batch(batch, schema->n_children, arena->failure))
            return NULL;
    struct columns_file *file = arena_zeroed(arena, 1, sizeof *file);
    if (!file)
        return NULL;
    file->column_count = (size_t)schema->n_children;
    if (!(file->columns = arena_zeroed(arena, file->column_count, sizeof *file->columns)))
        return NULL;
    for (size_t i = 0; i < file->column_count; i++) {
        const char *name = schema->children[i]->name ? schema->children[i]->name : "";
        file->columns[i].name = (struct span){name, strlen(name)};
        choose_type(schema->children[i], &file->columns[i]);
    }
    for (const struct table_batch *batch = batches; batch; batch = batch->next)
        if (!add_batch(file, batch, arena))
            return NULL;
    return file;
}
