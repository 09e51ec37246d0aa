// Fuzzes the painter and the packer against a decoder that goes pixel by pixel.
// Every buffer has its exact size, so that the sanitizers see any step outside it.
#undef NDEBUG
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "api/core/runs/runs.h"

// The start of an input. The rest, repeated, fills the planes and the values.
struct recipe {
    uint32_t pixel_count, row, damage;
    uint8_t size, value_size, planes, threads, band_blocks, damaged_block, spare[2];
};

struct sample {
    struct runs_layout layout;
    size_t blocks;
    unsigned size, value_size, threads;
    uint32_t *index;
    uint8_t *values; // from the one before the first run
    uint8_t *pixels;
    uint64_t *runs; // of each pixel
};

static void *repeated(const uint8_t *data, size_t size, size_t skipped, size_t total)
{
    uint8_t *bytes = malloc(total);
    assert(bytes);
    for (size_t i = 0; i < total; i++)
        bytes[i] = data[(skipped + i) % size];
    return bytes;
}

static bool bit(const uint64_t *plane, size_t pixel, bool otherwise)
{
    return plane ? plane[pixel / 64] >> pixel % 64 & 1 : otherwise;
}

static void decode(struct sample *sample, const uint8_t *data, size_t size)
{
    struct runs_layout *layout = &sample->layout;
    for (size_t i = 0; i < layout->pixel_count; i++) {
        if (i % RUNS_BLOCK_PIXELS == 0)
            sample->index[i / RUNS_BLOCK_PIXELS] = (uint32_t)layout->run_count;
        if (!bit(layout->mask, i, true))
            continue;
        layout->run_count += i % layout->row == 0 || !bit(layout->mask, i - 1, true) ||
                             bit(layout->breaks, i, false);
        sample->runs[i] = layout->run_count;
    }
    sample->values = repeated(data, size, 2, (1 + layout->run_count) * sample->value_size);
    for (size_t i = 0; i < layout->pixel_count; i++)
        if (sample->runs[i])
            memcpy(sample->pixels + i * sample->size,
                   sample->values + sample->runs[i] * sample->value_size, sample->value_size);
}

// The values are cut into bands by the true index, whatever the layout's says.
static bool paint(const struct sample *sample, struct runs_layout layout, size_t band_blocks,
                  void *pixels)
{
    struct runs_canvas canvas = {.layout = layout,
                                 .pixels = pixels,
                                 .size = sample->size,
                                 .value_size = sample->value_size,
                                 .threads = sample->threads};
    for (size_t first = 0; first < sample->blocks; first += band_blocks) {
        size_t end = first + band_blocks < sample->blocks ? first + band_blocks : sample->blocks;
        size_t last = end < sample->blocks ? sample->index[end] : sample->layout.run_count;
        runs_paint(&canvas, first, end,
                   sample->values + (size_t)sample->index[first] * sample->value_size,
                   last - sample->index[first]);
    }
    return runs_finish(&canvas);
}

static void check_painting(const struct sample *sample, const struct recipe *recipe)
{
    size_t count = sample->layout.pixel_count, band_blocks = 1 + recipe->band_blocks % 3;
    void *pixels = malloc(count * sample->size);
    uint32_t *index = malloc(sample->blocks * sizeof *index);
    assert(pixels && index);
    bool whole = paint(sample, sample->layout, band_blocks, pixels);
    assert(whole && !memcmp(pixels, sample->pixels, count * sample->size));

    struct runs_layout damaged = sample->layout;
    damaged.index = memcpy(index, sample->index, sample->blocks * sizeof *index);
    size_t block = recipe->damaged_block % (sample->blocks + 1);
    if (block < sample->blocks)
        index[block] ^= recipe->damage;
    else
        damaged.run_count ^= recipe->damage;
    whole = paint(sample, damaged, band_blocks, pixels);
    assert(whole == !recipe->damage);

    // Planes that are not the index's may paint anything, but only within bounds.
    damaged.row = recipe->damage;
    damaged.mask = sample->layout.breaks;
    paint(sample, damaged, band_blocks, pixels);
    free(index);
    free(pixels);
}

static void check_finding(const struct sample *sample, const struct recipe *recipe)
{
    const struct runs_layout *layout = &sample->layout;
    const uint64_t pixels[] = {recipe->damage % layout->pixel_count, 0, layout->pixel_count - 1};
    uint64_t found[3];
    memcpy(found, pixels, sizeof found);
    bool valid = runs_of_pixels(layout, found, 3);
    for (int i = 0; i < 3; i++)
        assert(valid && found[i] == sample->runs[pixels[i]]);

    uint64_t run = recipe->damage % (layout->run_count + 1), first = run;
    valid = runs_first_pixels(layout, &first, 1);
    assert(valid == (run < layout->run_count));
    assert(!valid ||
           (sample->runs[first] == run + 1 && (!first || sample->runs[first - 1] <= run)));
}

static void check_packing(const struct sample *sample, size_t plane_size)
{
    const size_t count = sample->layout.pixel_count, row = sample->layout.row, size = sample->size;
    uint64_t *mask = malloc(plane_size), *breaks = malloc(plane_size);
    uint32_t *index = malloc(sample->blocks * sizeof *index);
    assert(mask && breaks && index);
    runs_pack_mask(sample->pixels, count, size, false, mask, sample->threads);
    size_t runs =
        runs_pack_breaks(sample->pixels, count, size, row, breaks, index, sample->threads);
    uint8_t *values = malloc(runs * size);
    assert(values);
    runs_pack_values(sample->pixels, count, size, breaks, index, values, sample->threads);
    size_t run = 0;
    for (size_t i = 0; i < count; i++) {
        const uint8_t *pixel = sample->pixels + i * size;
        bool starts = i % row == 0 || memcmp(pixel, pixel - size, size);
        assert(bit(mask, i, false) == !!memcmp(pixel, &(uint64_t){0}, size));
        assert(bit(breaks, i, false) == starts);
        run += starts;
        assert(!memcmp(pixel, values + (run - 1) * size, size));
    }
    assert(run == runs);
    free(values);
    free(index);
    free(breaks);
    free(mask);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct recipe recipe;
    if (size <= sizeof recipe)
        return 0;
    memcpy(&recipe, data, sizeof recipe);
    data += sizeof recipe;
    size -= sizeof recipe;

    // Most samples are small, and so quick.
    size_t count = 1 + (recipe.pixel_count % (5 * RUNS_BLOCK_PIXELS) >> recipe.spare[0] % 12);
    size_t plane_size = (count + 63) / 64 * 8, blocks = 1 + (count - 1) / RUNS_BLOCK_PIXELS;
    uint64_t *mask = recipe.planes & 1 ? repeated(data, size, 0, plane_size) : NULL;
    uint64_t *breaks = recipe.planes & 2 ? repeated(data, size, 1, plane_size) : NULL;
    unsigned size_log = recipe.size % 4;
    struct sample sample = {.blocks = blocks,
                            .size = 1u << size_log,
                            .value_size = 1u << recipe.value_size % (size_log + 1),
                            .threads = 1 + recipe.threads % 3,
                            .index = malloc(blocks * sizeof(uint32_t)),
                            .pixels = calloc(count, 1u << size_log),
                            .runs = calloc(count, sizeof(uint64_t))};
    assert(sample.index && sample.pixels && sample.runs);
    size_t row = 1 + ((size_t)recipe.row >> recipe.spare[1] % 32);
    sample.layout = (struct runs_layout){sample.index, mask, breaks, count, row, 0};
    decode(&sample, data, size);
    check_painting(&sample, &recipe);
    check_finding(&sample, &recipe);
    check_packing(&sample, plane_size);
    free(sample.runs);
    free(sample.pixels);
    free(sample.values);
    free(sample.index);
    free(breaks);
    free(mask);
    return 0;
}
