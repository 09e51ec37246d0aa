#include "api/core/plan/warm_up.h"

#include <string.h>

#include "api/core/plan/operations.h"
#include "pipelines/values/parallel.h"
#include "pipelines/values/runs.h"

enum { PIXELS = 512 * 512, MOST_OPTIONS = 2 };

static const struct raster image = {.dtype = DTYPE_BOOL, .rank = 2, .shape = {512, 512}};
static const struct raster grey_image = {.dtype = DTYPE_UINT8, .rank = 2, .shape = {512, 512}};
static const struct raster odd_image = {.dtype = DTYPE_BOOL, .rank = 2, .shape = {509, 515}};
static const struct raster tiny_image = {.dtype = DTYPE_UINT8, .rank = 2, .shape = {1, 3}};
static const struct raster volume = {.dtype = DTYPE_BOOL, .rank = 3, .shape = {64, 64, 64}};

static const int32_t positions[] = {0, 1, 1, 2};
static const int32_t integers[] = {10, 2000, 2000, 30};
static const uint32_t letter_offsets[] = {0, 1, 2, 3, 4};
static const struct id_column position_ids = {DTYPE_INT32, positions, NULL};
static const struct id_column integer_ids = {DTYPE_INT32, integers, NULL};
static const struct id_column text_ids = {DTYPE_UINT32, letter_offsets, "xyyz"};

// The input is an image of this shape that is half foreground, or else two edges.
static const struct sample {
    const struct raster *raster;
    bool as_runs; // both the image and its labels
    const struct id_column *ids;
    const char *options[MOST_OPTIONS][2];
} samples[] = {
    {&image, .as_runs = true},
    {.ids = &integer_ids},
    {&volume, .as_runs = true},
    {&grey_image, .options = {{"fields", "labels,stats"}}},
    {&image, true, .options = {{"connectivity", "8"}}},
    {&image, true, .options = {{"fields", "labels,stats"}}},
    {&odd_image, .as_runs = true},
    {&grey_image, .options = {{"connectivity", "8"}}},
    {.raster = &image},
    {.raster = &tiny_image},
    {.ids = &text_ids},
    {.ids = &position_ids, .options = {{"source", "0"}}},
};

static bool make_image(const struct sample *sample, struct call *call)
{
    size_t size = sample->as_runs ? PIXELS / 8 : PIXELS;
    uint8_t *bytes = arena_alloc_staged(call->arena, size);
    struct raster_runs *runs = arena_alloc(call->arena, sizeof *runs);
    if (!bytes || !runs)
        return false;
    memset(memset(bytes, 0, size), 1, size / 2);
    struct raster *raster = &call->input.raster;
    *raster = *sample->raster;
    *runs = (struct raster_runs){.mask = bytes, .row = raster->shape[raster->rank - 1]};
    raster->runs = sample->as_runs ? runs : NULL;
    raster->pixels = sample->as_runs ? NULL : bytes;
    call->input.kind = INPUT_IMAGE;
    return true;
}

static void make_call(void *engine, size_t index)
{
    const struct sample *sample = &samples[index];
    bool searches = sample->ids == &position_ids;
    struct failure ignored = {0};
    struct arena arena = {.budget = &((struct engine *)engine)->budget, .failure = &ignored};
    struct edge_chunk chunk = {CHUNK_PAIRS, .row_count = 2};
    struct graph_columns columns = {&chunk, 1, .holds_positions = searches};
    struct call *call =
        call_begin(engine, searches ? &bfs_operation : &label_operation, NULL, &arena);
    bool ready = call && (sample->ids || make_image(sample, call));
    if (ready && sample->ids) {
        chunk.ids[0] = *sample->ids;
        call->input = (struct input){INPUT_GRAPH, .graph = {.columns = &columns}};
        call->input.ids.count = call->input.graph.vertex_count = searches ? 3 : 0;
    }
    for (size_t i = 0; ready && i < MOST_OPTIONS && sample->options[i][0]; i++)
        ready = options_set_text(&call->options, &arena, sample->options[i][0],
                                 sample->options[i][1], strlen(sample->options[i][1]));
    if (ready && call_check(call) && call_load(call) && call_plan(call)) {
        call->job.labels_as_runs = sample->as_runs;
        call_run(call);
    }
    call_end(call);
    arena_release(&arena);
}

void engine_warm_up(struct engine *engine)
{
    parallel_for(sizeof samples / sizeof *samples, make_call, engine);
}
