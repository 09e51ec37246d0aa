#include "pipelines/passes/weights.h"

#include <assert.h>
#include <float.h>
#include <math.h>
#include <string.h>

#include "pipelines/passes/copy.h"
#include "shaders.h"

static const struct gpu_kernel make_keys = {.name = "gather_weights",
                                            .shader = &shader_weights_make_keys};
static const struct gpu_kernel widen = {.name = "widen_weights", .shader = &shader_weights_widen};
static const struct gpu_kernel count_bands = {.name = "count_bands",
                                              .shader = &shader_weights_band_edges};
static const struct gpu_kernel place_bands = {
    .name = "place_bands", .shader = &shader_weights_band_edges, .constants = {true}};

void gather_weights(struct gpu_run *run, const struct graph_columns *columns,
                    struct device_graph *graph, struct gpu_persistent *persistent)
{
    if (!columns->has_weights)
        return;
    graph->weight_dtype = columns->weight_dtype;
    graph->weights = alloc_words_in(run, persistent, (uint64_t)2 * graph->edge_count);
    struct weight_args args = {.keys = graph->weights};
    for (size_t i = 0; i < columns->chunk_count; i++) {
        const struct edge_chunk *chunk = &columns->chunks[i];
        if (chunk->layout == CHUNK_VERTICES || chunk->row_count == 0)
            continue;
        assert(chunk->weight_dtype == DTYPE_FLOAT32 || chunk->weight_dtype == DTYPE_FLOAT64);
        args.wide = chunk->weight_dtype == DTYPE_FLOAT64;
        args.given = gpu_upload(run, chunk->weights,
                                (uint64_t)chunk->row_count * dtypes[chunk->weight_dtype].size);
        gpu_dispatch(run, &make_keys, &args, chunk->row_count);
        gpu_free(run, args.given);
        args.keys += chunk->row_count * sizeof(uint64_t);
    }
}

// As <float.h> counts them.
struct float_format {
    int digits, max_exponent;
};

// Zeros for weights that are compared as float64.
static struct float_format narrow_format(enum dtype weight_dtype)
{
    enum { HALF_MANT_DIG = 11, HALF_MAX_EXP = 16 };
    if (weight_dtype == DTYPE_FLOAT32)
        return (struct float_format){FLT_MANT_DIG, FLT_MAX_EXP};
    if (weight_dtype == DTYPE_FLOAT16)
        return (struct float_format){HALF_MANT_DIG, HALF_MAX_EXP};
    return (struct float_format){0};
}

// The nearest number with so many bits of mantissa and such a greatest exponent.
static double round_to_format(double value, int digits, int max_exponent)
{
    int exponent = 0, least_exponent = 3 - max_exponent;
    frexp(value, &exponent);
    int last_digit = (exponent > least_exponent ? exponent : least_exponent) - digits;
    double rounded = ldexp(nearbyint(ldexp(value, -last_digit)), last_digit);
    return fabs(rounded) < ldexp(1, max_exponent) ? rounded : copysign(INFINITY, value);
}

// As in NumPy, a threshold takes the weights' type: float32(0.9) reaches 0.9, though it is less.
uint64_t least_key_reaching(double threshold, enum dtype weight_dtype)
{
    struct float_format format = narrow_format(weight_dtype);
    if (format.digits)
        threshold = round_to_format(threshold, format.digits, format.max_exponent);
    uint64_t bits;
    memcpy(&bits, &threshold, sizeof bits);
    return threshold < 0 ? ~bits : bits | (uint64_t)1 << 63;
}

double weight_of_key(uint64_t key)
{
    uint64_t bits = key >> 63 ? key & INT64_MAX : ~key;
    double weight;
    memcpy(&weight, &bits, sizeof weight);
    return key ? weight : NAN;
}

void copy_weights(struct gpu_run *run, const struct device_graph *graph, enum dtype compared_as,
                  gpu_address to)
{
    struct float_format format = narrow_format(graph->weight_dtype);
    struct widen_args args = {graph->weights, to, (uint32_t)format.digits,
                              (uint32_t)format.max_exponent};
    if (!graph->weights)
        gpu_fill(run, to, (uint64_t)2 * graph->edge_count, 0);
    else if (format.digits && compared_as != graph->weight_dtype)
        gpu_dispatch(run, &widen, &args, graph->edge_count);
    else
        copy_words(run, to, graph->weights, (uint64_t)2 * graph->edge_count);
}

gpu_address sort_into_bands(struct gpu_run *run, struct device_graph *graph,
                            struct weight_bands bands, struct gpu_persistent *persistent)
{
    assert(bands.count <= MAX_THRESHOLDS && (!bands.keeps_weights || bands.count == 1));
    // The counts go up with the thresholds, as zeros, which saves filling them.
    struct {
        uint64_t thresholds[MAX_THRESHOLDS];
        uint32_t counts[MAX_THRESHOLDS + 2], placed[MAX_THRESHOLDS];
    } start = {0};
    for (uint32_t i = 0; i < bands.count; i++)
        start.thresholds[i] = least_key_reaching(bands.thresholds[i], graph->weight_dtype);
    struct band_args args = {.edges = graph->edges,
                             .keys = graph->weights,
                             .thresholds = gpu_upload(run, &start, sizeof start),
                             .edge_count = graph->edge_count,
                             .threshold_count = bands.count,
                             .keeps_keys = bands.keeps_weights};
    args.counts = args.thresholds + sizeof start.thresholds;
    args.placed = args.counts + sizeof start.counts;
    uint64_t items = divide_up(graph->edge_count, BANDED_AT_ONCE);
    gpu_dispatch(run, &count_bands, &args, items);
    // Only memory that is kept for long is worth a round trip for its size.
    uint64_t room = bands.keeps_weights ? gpu_read_word(run, args.counts) : graph->edge_count;
    graph->edges = args.kept_edges = alloc_words_in(run, persistent, 2 * room);
    graph->weights = args.kept_keys =
        bands.keeps_weights ? alloc_words_in(run, persistent, 2 * room) : 0;
    gpu_dispatch(run, &place_bands, &args, items);
    graph->out = graph->in = (struct csr){0};
    return args.counts;
}
