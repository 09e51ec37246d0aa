// The documents are made from the tables that the calls themselves go through.
#include "api/exchange/describe.h"

#include "api/core/options/option_table.h"
#include "api/core/plan/query.h"
#include "api/exchange/summary.h"
#include "api/formats/decode/files/files.h"

static bool finish_line(struct printer *printer)
{
    print_char(printer, '\n');
    return printer_finish(printer);
}

bool print_document(cJSON *document, struct reply_body *body)
{
    char *text = document ? cJSON_PrintUnformatted(document) : NULL;
    cJSON_Delete(document);
    if (!text)
        return failure_set(body->arena->failure, FAILURE_MEMORY_BUSY,
                           "The host has no memory free. Try again.");
    struct printer printer = {.body = body};
    print_text(&printer, text);
    cJSON_free(text);
    return finish_line(&printer);
}

struct listing {
    struct printer printer;
    const char *separator;
};

static void list_graph(void *context, const struct named_graph *graph)
{
    struct listing *listing = context;
    print_text(&listing->printer, listing->separator);
    print_graph_start(&listing->printer, graph);
    print_char(&listing->printer, '}');
    listing->separator = ",";
}

bool describe_graphs(struct engine *engine, const char *name, struct reply_body *body)
{
    (void)name;
    struct listing listing = {.printer = {.body = body}, .separator = ""};
    print_text(&listing.printer, "{\"graphs\":[");
    registry_each(&engine->registry, list_graph, &listing);
    print_text(&listing.printer, "]}");
    return finish_line(&listing.printer);
}

bool describe_graph(struct engine *engine, const char *name, struct reply_body *body)
{
    struct named_graph *graph = registry_hold(&engine->registry, name, NULL, body->arena->failure);
    if (!graph)
        return false;
    struct listing listing = {.printer = {.body = body}, .separator = ""};
    list_graph(&listing, graph);
    registry_release(&engine->registry, graph);
    return finish_line(&listing.printer);
}

// cJSON would print it as a double.
static void add_count(cJSON *object, const char *name, uint64_t count)
{
    char digits[MAX_DIGITS];
    *digits_of_unsigned(digits, count) = '\0';
    cJSON_AddRawToObject(object, name, digits);
}

bool describe_engine(struct engine *engine, const char *name, struct reply_body *body)
{
    (void)name;
    const struct engine_settings *settings = &engine->settings;
    const struct gpu_info *device = gpu_describe(engine->device);
    cJSON *info = cJSON_CreateObject();
    cJSON_AddStringToObject(info, "version", SKERRY_VERSION);
    cJSON_AddStringToObject(info, "device", device->name);
    cJSON_AddStringToObject(info, "device_type", device->kind);
    cJSON_AddBoolToObject(info, "software", device->software);
    cJSON_AddStringToObject(info, "driver", device->driver);
    cJSON_AddStringToObject(info, "vulkan", device->vulkan);
    add_count(info, "subgroup_size", device->subgroup_size);
    add_count(info, "device_memory", device->memory_bytes);

    cJSON *limits = cJSON_AddObjectToObject(info, "limits");
    add_count(limits, "max_body", settings->limits.max_body);
    add_count(limits, "max_pixels", settings->limits.max_pixels);
    add_count(limits, "max_vertices", settings->limits.max_vertices);
    add_count(limits, "max_edges", settings->limits.max_edges);
    add_count(limits, "max_graphs", settings->limits.max_graphs);
    add_count(limits, "max_memory", settings->max_memory);
    add_count(limits, "max_queue", settings->max_queue);
    cJSON_AddNumberToObject(limits, "timeout", settings->timeout_seconds);

    cJSON *formats = cJSON_AddObjectToObject(info, "formats");
    cJSON *inputs = cJSON_AddArrayToObject(formats, "input");
    for (size_t i = 0; decode_format_name(i); i++)
        append_string(inputs, decode_format_name(i));
    cJSON *outputs = cJSON_AddArrayToObject(formats, "output");
    for (size_t i = 0; i < OUTPUT_COUNT; i++)
        append_string(outputs, option_choice(OPTION_OUTPUT, i).word);
    return print_document(info, body);
}

static bool is_default(const struct algorithm *algorithm, enum input_kind input)
{
    const struct algorithm *const *first = algorithms;
    while (*first && !algorithm_serves(*first, algorithm_job(algorithm), input))
        first++;
    return *first == algorithm;
}

static void add_connectivities(cJSON *entry, unsigned abilities)
{
    static const struct {
        int connectivity;
        unsigned needs;
    } all[] = {{4, 0},
               {8, CAN_DIAGONALS},
               {6, CAN_VOLUMES},
               {18, CAN_VOLUMES | CAN_DIAGONALS},
               {26, CAN_VOLUMES | CAN_DIAGONALS}};
    cJSON *list = cJSON_AddArrayToObject(entry, "connectivity");
    for (size_t i = 0; i < sizeof all / sizeof *all; i++)
        if (!(all[i].needs & ~abilities))
            cJSON_AddItemToArray(list, cJSON_CreateNumber(all[i].connectivity));
}

// Those that say what is asked and how it is answered. How a body is read is the same for all.
static void add_options(cJSON *entry, const struct algorithm *algorithm, unsigned inputs)
{
    unsigned route = algorithm_job(algorithm) == JOB_LABEL ? ON_LABEL : ON_BFS;
    cJSON *list = cJSON_AddArrayToObject(entry, "options");
    for (enum option option = 0; option < OPTION_COUNT; option++) {
        const struct option_row *row = &option_table[option];
        if (row->scope & route && row->scope & inputs && !(row->ability & ~algorithm->abilities) &&
            !(row->scope & FOR_READERS) && option != OPTION_ALGORITHM)
            append_string(list, row->name);
    }
}

static cJSON *describe_algorithm(const struct algorithm *algorithm)
{
    enum job_kind kind = algorithm_job(algorithm);
    bool images = algorithm_serves(algorithm, kind, INPUT_IMAGE);
    bool graphs = algorithm_serves(algorithm, kind, INPUT_GRAPH);
    cJSON *entry = cJSON_CreateObject();
    cJSON_AddStringToObject(entry, "name", algorithm->name);
    cJSON_AddStringToObject(entry, "route", kind == JOB_LABEL ? "/label" : "/bfs");
    cJSON *inputs = cJSON_AddArrayToObject(entry, "input");
    if (images)
        append_string(inputs, "image");
    if (graphs)
        append_string(inputs, "graph");
    // Not "graph": it cannot stand in for those that find weak components.
    if (algorithm->label_strong)
        append_string(inputs, "directed graph");
    cJSON_AddBoolToObject(entry, "default",
                          algorithm->label_strong ||
                              is_default(algorithm, graphs ? INPUT_GRAPH : INPUT_IMAGE));
    cJSON_AddStringToObject(entry, "summary", algorithm->summary);
    cJSON_AddStringToObject(entry, "source", algorithm->source ? algorithm->source : "");
    cJSON *kernels = cJSON_AddArrayToObject(entry, "kernels");
    for (const char *const *kernel = algorithm->kernels; *kernel; kernel++)
        append_string(kernels, *kernel);
    add_options(entry, algorithm,
                (images ? FOR_IMAGES : 0) | (graphs || algorithm->label_strong ? FOR_GRAPHS : 0));
    if (images)
        add_connectivities(entry, algorithm->abilities);
    return entry;
}

bool describe_algorithms(struct engine *engine, const char *name, struct reply_body *body)
{
    (void)engine, (void)name;
    cJSON *document = cJSON_CreateObject();
    cJSON *list = cJSON_AddArrayToObject(document, "algorithms");
    for (const struct algorithm *const *each = algorithms; list && *each; each++)
        cJSON_AddItemToArray(list, describe_algorithm(*each));
    return print_document(document, body);
}
