#include "api/core/engine/warm_up.h"

#include <string.h>

#include "api/core/common/parallel.h"
#include "api/core/plan/route.h"

enum { PIXELS = 512 * 512, MOST_PARAMETERS = 5 };

// Of the runs format, for a plain mask.
struct mask_header {
    char magic[6];
    uint16_t version;
    uint8_t flags, kind, size, value_size;
    uint32_t rank, shape[4], row, run_count;
};

static const struct mask_header image = {"SKRUNS", 1, 2, 'b', 1, 0, 2, {512, 512}, 512, 0};
static const struct mask_header odd_image = {"SKRUNS", 1, 2, 'b', 1, 0, 2, {509, 515}, 515, 0};
static const struct mask_header volume = {"SKRUNS", 1, 2, 'b', 1, 0, 3, {64, 64, 64}, 64, 0};
static const char edges[] = "{\"edges\": [[0, 1], [1, 2]], \"num_vertices\": 3}";

#define OPTION(name, value)                                                                        \
    {                                                                                              \
        name, value, sizeof(value) - 1                                                             \
    }
#define DENSE_IMAGE(type) OPTION("format", "raw"), OPTION("dtype", type), OPTION("shape", "512,512")

// The body is a mask, a text, or else a byte for each pixel.
static const struct sample {
    const char *path;
    const struct mask_header *mask;
    const char *text;
    struct api_parameter options[MOST_PARAMETERS];
} samples[] = {
    {"/label", &image, .options = {OPTION("output", "runs")}},
    {"/label", .text = "source,target\n10,2000\n2000,30\n"},
    {"/label", &volume, .options = {OPTION("output", "runs")}},
    {"/label",
     .options = {DENSE_IMAGE("uint8"), OPTION("output", "npz"), OPTION("fields", "labels,stats")}},
    {"/label", &image, .options = {OPTION("output", "runs"), OPTION("connectivity", "8")}},
    {"/label", &image, .options = {OPTION("output", "runs"), OPTION("fields", "labels,stats")}},
    {"/label", &odd_image, .options = {OPTION("output", "runs")}},
    {"/label",
     .options = {DENSE_IMAGE("uint8"), OPTION("output", "npy"), OPTION("connectivity", "8")}},
    {"/label", .options = {DENSE_IMAGE("bool"), OPTION("output", "npy")}},
    {"/label", .text = "{\"image\": [[1, 0, 1]]}"},
    {"/label", .text = "source,target\nx,y\n"},
    {"/bfs", .text = edges, .options = {OPTION("source", "0")}},
};

static bool make_body(const struct sample *sample, struct arena *arena, struct api_request *request)
{
    if (sample->text) {
        request->body = (const uint8_t *)sample->text;
        request->body_size = strlen(sample->text);
        return true;
    }
    size_t head = sample->mask ? sizeof *sample->mask : 0;
    request->body_size = sample->mask ? head + PIXELS / 8 : PIXELS;
    uint8_t *body = arena_alloc_staged(arena, request->body_size);
    if (!body)
        return false;
    if (sample->mask)
        memcpy(body, sample->mask, head);
    memset(body + head, 0, request->body_size - head);
    memset(body + head, 1, (request->body_size - head) / 2);
    request->body = body;
    return true;
}

static void make_call(void *context, size_t index)
{
    struct engine *engine = context;
    const struct sample *sample = &samples[index];
    struct api_request request = {.route = route_table, .parameters = sample->options};
    while (strcmp(request.route->path, sample->path) != 0)
        request.route++;
    while (request.parameter_count < MOST_PARAMETERS &&
           sample->options[request.parameter_count].name)
        request.parameter_count++;

    struct failure ignored = {0};
    struct arena arena = {.budget = &engine->budget, .failure = &ignored};
    struct api_timing timing = {0};
    struct api_call *call =
        make_body(sample, &arena, &request) ? api_prepare(engine, &request, &arena, &timing) : NULL;
    if (call)
        api_execute(call, &timing);
    api_finish(call);
    arena_release(&arena);
}

void engine_warm_up(struct engine *engine)
{
    parallel_for(sizeof samples / sizeof *samples, make_call, engine);
}
