// Labels in the runs format, and any other arrays after them as an npz file.
#include "api/formats/common/runs_header.h"
#include "api/formats/encode/encode.h"

static bool add_section(struct reply_body *body, const void *data, uint64_t size)
{
    static const char zeros[RUNS_ALIGNMENT];
    return !data || !size ||
           (body_add(body, data, size) &&
            (!runs_padding(size) || body_add(body, zeros, runs_padding(size))));
}

static bool add_other_arrays(const struct encoding *encoding, struct reply_body *body)
{
    if (encoding->result->array_count == 0)
        return true;
    struct reply_body archive = {.arena = body->arena}; // its offsets count from its own start
    bool added = encode_npz(encoding, &archive);
    for (size_t i = 0; added && i < archive.count; i++)
        added = body_add(body, archive.parts[i].data, archive.parts[i].size);
    return added;
}

bool encode_runs(const struct encoding *encoding, struct reply_body *body)
{
    const struct raster *labels = encoding->result->label_runs;
    const struct raster_runs *runs = labels->runs;
    struct runs_header *header = arena_alloc(encoding->arena, sizeof *header);
    if (!header)
        return false;
    *header = (struct runs_header){.magic = RUNS_MAGIC,
                                   .version = RUNS_VERSION,
                                   .flags = RUNS_HAS_INDEX | (runs->mask ? RUNS_HAS_MASK : 0) |
                                            (runs->breaks ? RUNS_HAS_BREAKS : 0) |
                                            (runs->of_request ? RUNS_OF_REQUEST : 0),
                                   .kind = dtypes[labels->dtype].kind,
                                   .size = (uint8_t)dtypes[labels->dtype].size,
                                   .value_size = (uint8_t)runs->value_size,
                                   .rank = labels->rank,
                                   .row = runs->row,
                                   .run_count = runs->count};
    for (unsigned axis = 0; axis < labels->rank; axis++)
        header->shape[axis] = labels->shape[axis];
    uint64_t pixels = raster_size(labels);
    return add_section(body, header, sizeof *header) &&
           add_section(body, runs->index, runs_index_size(pixels)) &&
           add_section(body, runs->mask, runs_plane_size(pixels)) &&
           add_section(body, runs->breaks, runs_plane_size(pixels)) &&
           add_section(body, runs->values, (uint64_t)runs->count * runs->value_size) &&
           add_other_arrays(encoding, body);
}
