// The runs format. The body is checked and used where it lies: the device expands it.
#include "api/formats/decode/array/runs.h"

#include <inttypes.h>
#include <string.h>

#include "api/formats/common/runs_header.h"
#include "api/formats/decode/array/array.h"
#include "pipelines/values/parallel.h"

static const uint64_t CHUNK_WORDS = 1 << 17; // of 64 pixels, that a thread counts the runs in

static bool find_dtype(const struct runs_header *header, enum dtype *dtype)
{
    for (*dtype = 0; *dtype < DTYPE_COUNT; ++*dtype)
        if (dtypes[*dtype].kind == header->kind && dtypes[*dtype].size == header->size)
            return true;
    return false;
}

// The field that is wrong, or NULL.
static const char *fault_in(const struct runs_header *header, enum dtype *dtype)
{
    if (header->flags & ~(RUNS_HAS_INDEX | RUNS_HAS_MASK | RUNS_HAS_BREAKS))
        return "`flags`, which in a request may hold only 1, 2 and 4";
    if (!find_dtype(header, dtype))
        return "`kind` and `size`, which name no supported type";
    if (header->value_size > header->size || header->value_size & (header->value_size - 1))
        return "`value_size`, which must be 0, 1, 2, 4 or 8, and at most `size`";
    if (header->value_size == 0 && *dtype != DTYPE_BOOL && *dtype != DTYPE_UINT8)
        return "`value_size`, which may be 0 only for bool and uint8";
    if (header->rank < 2 || header->rank > MAX_RANK)
        return "`rank`, which must be 2, 3 or 4";
    return header->row ? NULL : "`row`, which must be at least 1";
}

static bool read_header(struct failure *failure, struct bytes body, struct runs_header *header,
                        enum dtype *dtype)
{
    if (body.size < sizeof *header || memcmp(body.data, RUNS_MAGIC, sizeof header->magic) != 0)
        return failure_caused(failure, FAILURE_MALFORMED, CAUSE_DAMAGED_BYTES,
                              "A runs body starts with a header of %zu bytes, which opens with "
                              "\"" RUNS_MAGIC "\".",
                              sizeof *header);
    memcpy(header, body.data, sizeof *header);
    if (header->version != RUNS_VERSION)
        return failure_set(failure, FAILURE_MALFORMED,
                           "This is version %u of the runs format, and only %u is known.",
                           header->version, RUNS_VERSION);
    const char *fault = fault_in(header, dtype);
    return !fault ||
           failure_set(failure, FAILURE_MALFORMED, "The runs header has a bad %s.", fault);
}

static uint64_t plane_word(const uint8_t *plane, uint64_t word, uint64_t without_plane)
{
    uint64_t bits = without_plane;
    if (plane)
        memcpy(&bits, plane + word * sizeof bits, sizeof bits);
    return bits;
}

struct run_counting {
    const struct raster_runs *runs;
    uint64_t pixels;
    _Atomic uint64_t count;
};

static void count_in_chunk(void *context, size_t chunk)
{
    struct run_counting *counting = context;
    const struct raster_runs runs = *counting->runs;
    uint64_t pixels = counting->pixels, first = (uint64_t)chunk * CHUNK_WORDS;
    uint64_t row = runs.row, row_starts = 0, step = 64 % row;
    for (uint64_t bit = 0; bit < 64; bit += row)
        row_starts |= (uint64_t)1 << bit;
    uint64_t previous = first ? plane_word(runs.mask, first - 1, UINT64_MAX) : 0;
    uint64_t count = 0, to_next_row = (row - first * 64 % row) % row;
    for (uint64_t word = first; word < first + CHUNK_WORDS && word * 64 < pixels; word++) {
        uint64_t mask = plane_word(runs.mask, word, UINT64_MAX);
        if (pixels - word * 64 < 64)
            mask &= ((uint64_t)1 << pixels % 64) - 1;
        uint64_t breaks = plane_word(runs.breaks, word, 0) | ~(mask << 1 | previous >> 63) |
                          (to_next_row < 64 ? row_starts << to_next_row : 0);
        count += (uint64_t)__builtin_popcountll(mask & breaks);
        previous = mask;
        to_next_row = to_next_row + (to_next_row < step ? row : 0) - step;
    }
    counting->count += count;
}

// The device trusts that there is a value for each run.
static uint64_t count_runs(const struct raster_runs *runs, uint64_t pixels)
{
    struct run_counting counting = {runs, pixels, 0};
    parallel_for((pixels + 64 * CHUNK_WORDS - 1) / (64 * CHUNK_WORDS), count_in_chunk, &counting);
    return counting.count;
}

// Where the next section starts, if it is present. `end` moves past it.
static uint64_t place_section(uint64_t *end, bool is_present, uint64_t size)
{
    uint64_t start = *end;
    *end += is_present ? size + runs_padding(size) : 0;
    return start;
}

static bool read_sections(struct failure *failure, struct bytes body,
                          const struct runs_header *header, uint64_t pixels,
                          struct raster_runs *runs)
{
    bool has_mask = header->flags & RUNS_HAS_MASK, has_breaks = header->flags & RUNS_HAS_BREAKS;
    uint64_t end = sizeof *header;
    place_section(&end, header->flags & RUNS_HAS_INDEX, runs_index_size(pixels));
    uint64_t mask = place_section(&end, has_mask, runs_plane_size(pixels));
    uint64_t breaks = place_section(&end, has_breaks, runs_plane_size(pixels));
    uint64_t values = place_section(&end, true, (uint64_t)header->run_count * header->value_size);
    bool other_arrays_follow = body.size > end + 2 && memcmp(body.data + end, "PK", 2) == 0;
    if (body.size != end && !other_arrays_follow)
        return failure_caused(failure, FAILURE_MALFORMED, CAUSE_DAMAGED_BYTES,
                              "The runs header describes %" PRIu64 " bytes, with each section "
                              "padded to a multiple of 8, but the body has %zu.",
                              end, body.size);
    *runs = (struct raster_runs){.mask = has_mask ? body.data + mask : NULL,
                                 .breaks = has_breaks ? body.data + breaks : NULL,
                                 .values = body.data + values,
                                 .value_size = header->value_size,
                                 .row = header->row,
                                 .count = header->run_count};
    uint64_t count = runs->value_size ? count_runs(runs, pixels) : runs->count;
    return count == runs->count ||
           failure_set(failure, FAILURE_MALFORMED,
                       "The runs header has a `run_count` of %" PRIu32 ", but the planes start "
                       "%" PRIu64 " runs. One also starts at each multiple of `row` in the mask.",
                       runs->count, count);
}

bool read_runs(struct decoding *decoding, struct bytes body, struct input *input)
{
    struct failure *failure = decoding->arena->failure;
    struct runs_header header = {0};
    enum dtype dtype = DTYPE_BOOL;
    if (!read_header(failure, body, &header, &dtype))
        return false;
    struct raster_runs *runs = arena_alloc(decoding->arena, sizeof *runs);
    input->kind = INPUT_IMAGE;
    input->raster = (struct raster){.runs = runs, .dtype = dtype};
    uint64_t shape[MAX_RANK] = {0};
    for (unsigned axis = 0; axis < header.rank; axis++)
        shape[axis] = header.shape[axis];
    return runs && set_raster_shape(decoding, header.rank, shape, &input->raster) &&
           read_sections(failure, body, &header, raster_size(&input->raster), runs);
}
