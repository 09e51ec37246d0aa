// The libFuzzer target for one reader. An input is a query string, a line feed, and the body.
// Besides what the sanitizers see, it checks all that the pipelines take on trust from a reader.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "api/formats/common/runs_header.h"
#include "api/formats/decode/files/files.h"
#include "api/formats/decode/files/id_part.h"

#ifndef READER
#define READER "any"
#endif

#define CHECK(condition) check(condition, #condition)

static const struct limits limits = {
    .max_body = 1 << 20, .max_pixels = 1 << 16, .max_vertices = 1000, .max_edges = 4000};

static void check(bool holds, const char *condition)
{
    if (holds)
        return;
    fprintf(stderr, "the reader broke its contract: %s\n", condition);
    abort();
}

// So that AddressSanitizer sees an array that is shorter than its shape.
static void touch(const void *data, size_t size)
{
    const volatile uint8_t *bytes = data;
    if (size > 0)
        (void)(bytes[0] + bytes[size - 1]);
}

static bool bit_or(const uint8_t *plane, uint64_t pixel, bool otherwise)
{
    return plane ? plane[pixel / 8] >> pixel % 8 & 1 : otherwise;
}

static void check_runs(const struct raster_runs *runs, uint64_t pixels)
{
    uint64_t count = 0;
    CHECK(runs->row > 0);
    for (uint64_t i = 0; i < pixels; i++)
        count +=
            bit_or(runs->mask, i, true) && (bit_or(runs->breaks, i, false) || i % runs->row == 0 ||
                                            !bit_or(runs->mask, i - 1, true));
    CHECK(runs->value_size == 0 || count == runs->count);
    touch(runs->values, count * runs->value_size);
}

static void check_raster(const struct raster *raster)
{
    CHECK(raster->rank >= 2 && raster->rank <= MAX_RANK && raster->dtype < DTYPE_COUNT);
    uint64_t size = raster_size(raster), width = raster->shape[raster->rank - 1];
    uint64_t packed_size = size > 0 ? size / width * ((width + 7) / 8) : 0;
    CHECK(size <= limits.max_pixels);
    if (raster->runs)
        check_runs(raster->runs, size);
    else
        touch(raster->pixels, raster->packed ? packed_size : size * dtypes[raster->dtype].size);
    touch(raster->opaque, raster->opaque ? packed_size : 0);
    for (unsigned axis = 0; axis < raster->rank; axis++)
        CHECK(raster->geometry.spacing[axis] >= 0 && raster->geometry.spacing[axis] < 1e30);
    CHECK(memchr(raster->geometry.unit, 0, sizeof raster->geometry.unit));
}

// A binary search finds every id at its own position only if they ascend.
static void check_ids(const struct vertex_ids *ids)
{
    for (uint32_t i = 0; i < ids->count; i += ids->kind == IDS_RANGE ? ids->count / 2 + 1 : 1) {
        char number[24];
        const char *text = number;
        size_t size = 0;
        if (ids->kind == IDS_STRING) {
            text = ids->text + ids->offsets[i];
            size = ids->offsets[i + 1] - ids->offsets[i];
            CHECK(size > 0 && !memchr(text, 0, size));
        } else {
            long long id = ids->kind == IDS_RANGE ? ids->first + i : ids->integers[i];
            size = (size_t)snprintf(number, sizeof number, ids->is_unsigned ? "%llu" : "%lld", id);
        }
        uint32_t position = 0;
        CHECK(ids_find(ids, text, size, &position) && position == i);
    }
}

static void check_column(const struct id_column *column, uint64_t length, uint64_t bound)
{
    const struct dtype_traits *type = &dtypes[column->dtype];
    CHECK((type->kind == 'u' || type->kind == 'i') && (!column->text || type->size >= 4));
    for (uint64_t i = 0; i < length; i++) {
        uint64_t value = id_column_value(column, i);
        if (column->text) {
            uint64_t end = id_column_value(column, i + 1);
            CHECK(end > value && !memchr(column->text + value, 0, end - value));
        }
        CHECK(value <= bound);
    }
}

// The values that link records may be empty, and are only compared.
static void check_values(const struct edge_chunk *chunk)
{
    const struct id_column *column = chunk->ids;
    touch(chunk->absent, chunk->absent ? chunk->row_count : 0);
    for (uint32_t i = 0; i < chunk->row_count; i++) {
        uint64_t start = id_column_value(column, i);
        if (column->text) {
            CHECK(id_column_value(column, i + 1) >= start);
            touch(column->text + start, id_column_value(column, i + 1) - start);
        }
    }
}

// With `num_vertices`, the range of positions may be left to the device.
static void check_columns(const struct graph *graph, const struct options *options)
{
    const struct graph_columns *columns = graph->columns;
    bool bounded = columns->holds_positions && !option_given(options, OPTION_NUM_VERTICES);
    CHECK(columns_count_edges(columns) <= limits.max_edges);
    CHECK(!columns->holds_positions || graph->vertex_count <= limits.max_vertices);
    for (size_t i = 0; i < columns->chunk_count; i++) {
        const struct edge_chunk *chunk = &columns->chunks[i];
        if (chunk->layout == CHUNK_VALUES) {
            check_values(chunk);
            continue;
        }
        for (unsigned end = 0; end < chunk_column_count(chunk); end++)
            check_column(&chunk->ids[end], chunk_column_length(chunk),
                         bounded ? (uint64_t)graph->vertex_count - 1 : UINT64_MAX);
        if (columns->has_weights && chunk->layout != CHUNK_VERTICES)
            touch(chunk->weights, (size_t)chunk->row_count * dtypes[chunk->weight_dtype].size);
    }
}

static void check_graph(const struct input *input, const struct options *options)
{
    const struct graph *graph = &input->graph;
    if (graph->columns) {
        check_columns(graph, options);
        return;
    }
    size_t end_count = 2 * (size_t)graph->edge_count;
    CHECK(graph->vertex_count == input->ids.count);
    CHECK(graph->vertex_count <= limits.max_vertices && graph->edge_count <= limits.max_edges);
    CHECK(dtypes[graph->dtype].kind != 'f' && dtypes[graph->dtype].size >= 4);
    touch(graph->ends, end_count * dtypes[graph->dtype].size);
    check_ids(&input->ids);
    if (option_given(options, OPTION_NUM_VERTICES)) // then the range may be left to the device
        return;
    for (size_t i = 0; i < end_count; i++) {
        double end = dtype_load(graph->dtype, graph->ends, i);
        CHECK(end >= 0 && end < graph->vertex_count);
    }
}

// An option that is refused is left out, so that the body still gets read.
static void set_options(struct options *options, struct arena *arena, char *query)
{
    for (char *pair; (pair = strsep(&query, "&"));) {
        const char *name = strsep(&pair, "=");
        struct options changed = *options;
        if (pair && options_set_text(&changed, arena, name, pair, strlen(pair)))
            *options = changed;
        arena->failure->kind = FAILURE_NONE;
    }
}

// The parts that list ids.
static bool read_parts(struct decoding *decoding, struct input *input)
{
    const struct vertex_ids ids = {.kind = IDS_RANGE, .count = 5};
    const struct source *places = &decoding->parts[PART_SOURCE];
    struct second_input listed = {0};
    if (source_is_given(places) && !read_listed_ids(decoding, places, &ids, &listed))
        return false;
    if (listed.vertex_mask)
        touch(listed.vertex_mask, listed.vertex_mask_size);
    for (size_t i = 0; listed.ids && i < listed.ids->chunk_count; i++)
        check_column(&listed.ids->chunks[i].ids[0], listed.ids->chunks[i].row_count, UINT64_MAX);
    return input->kind != INPUT_GRAPH || !source_is_given(&decoding->parts[PART_VERTICES]) ||
           decode_add_vertices(decoding, input);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char query[128];
    const uint8_t *line_end = memchr(data, '\n', size < sizeof query ? size : sizeof query);
    if (!line_end)
        return 0;
    size_t query_size = (size_t)(line_end - data);
    memcpy(query, data, query_size);
    query[query_size] = '\0';

    struct failure failure = {0};
    struct budget budget = {.limit = 16 << 20};
    struct arena arena = {.budget = &budget, .failure = &failure};
    struct options options = {0};
    struct warnings warnings = {0};
    struct decoding decoding = {
        .arena = &arena, .limits = &limits, .options = &options, .warnings = &warnings};
    if (strcmp(READER, "multipart") == 0)
        decoding.content_type = "multipart/form-data; boundary=cut";
    else if (strcmp(READER, "any") != 0)
        CHECK(options_set_text(&options, &arena, "format", READER, strlen(READER)));
    set_options(&options, &arena, query);

    struct input input;
    decoding.main.file = (struct bytes){line_end + 1, size - query_size - 1};
    bool read = decode_main(&decoding, &input) && read_parts(&decoding, &input);
    CHECK(read == (failure.kind == FAILURE_NONE));
    CHECK(failure.kind != FAILURE_INTERNAL);
    if (read && input.kind == INPUT_IMAGE)
        check_raster(&input.raster);
    if (read && input.kind == INPUT_GRAPH)
        check_graph(&input, &options);
    arena_release(&arena);
    CHECK(budget.used == 0);
    return 0;
}
