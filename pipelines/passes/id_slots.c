#include "pipelines/passes/id_slots.h"

#include "shaders.h"

// Ids uploaded at once: a whole column of 64-bit ones may be more than one array can hold.
enum { PIECE = 1 << 25 };

static const struct gpu_kernel gather = {.name = "gather_ids", .shader = &shader_ids_gather};

static gpu_address upload_text(struct gpu_run *run, const struct id_column *column, uint64_t count,
                               struct gathered_ids *ids)
{
    uint64_t start = id_column_value(column, 0), bytes = id_column_value(column, count) - start;
    ids->text_bytes += bytes;
    if (ids->text_bytes > UINT32_MAX)
        gpu_fail(run, GPU_TOO_LARGE);
    for (uint64_t i = 0; ids->count <= FEW_IDS && i < count; i++)
        ids->has_long_text |=
            id_column_value(column, i + 1) - id_column_value(column, i) > FEW_IDS_LONGEST;
    return gpu_upload(run, column->text + start, bytes);
}

static void gather_column(struct gpu_run *run, struct gather_args args,
                          const struct id_column *column, uint64_t count, struct gathered_ids *ids)
{
    args.value_bytes = dtypes[column->dtype].size;
    args.is_signed = dtypes[column->dtype].kind == 'i';
    if (ids->is_text) {
        args.text = upload_text(run, column, count, ids);
        args.first_offset = (uint32_t)id_column_value(column, 0);
    }
    for (uint64_t done = 0; done < count; done += PIECE) {
        args.count = count - done < PIECE ? (uint32_t)(count - done) : PIECE;
        args.values = gpu_upload(run, (const char *)column->values + done * args.value_bytes,
                                 ((uint64_t)args.count + ids->is_text) * args.value_bytes);
        gpu_dispatch(run, &gather, &args, divide_up(args.count, GATHERED_AT_ONCE));
        gpu_free(run, args.values);
        args.first_slot += args.count * args.slot_stride;
    }
}

static uint64_t count_slots(const struct edge_chunk *chunk, bool holds_positions)
{
    if (chunk->layout == CHUNK_VALUES)
        return 0;
    if (chunk->layout == CHUNK_VERTICES)
        return holds_positions ? 0 : chunk->row_count;
    return (uint64_t)2 * chunk->row_count;
}

struct gathered_ids gather_ids(struct gpu_run *run, const struct graph_columns *columns,
                               struct gpu_persistent *persistent)
{
    uint64_t count = 0;
    for (size_t i = 0; i < columns->chunk_count; i++)
        count += count_slots(&columns->chunks[i], columns->holds_positions);
    struct gathered_ids ids = {.slots.low = alloc_words_in(run, persistent, count),
                               .count = (uint32_t)count,
                               .is_text = columns_hold_text(columns)};
    if (!columns->holds_positions)
        ids.slots.high = gpu_alloc_words(run, count);
    if (ids.is_text)
        ids.slots.sizes = gpu_alloc_words(run, count);
    else if (!columns->holds_positions)
        ids.summary = gpu_alloc_filled(run, SUMMARY_WORDS, 0);

    struct gather_args args = {.ids = ids.slots, .summary = ids.summary};
    args.kind = ids.is_text ? KIND_TEXT : ids.summary ? KIND_INTEGER : KIND_POSITION;
    uint64_t edge_slot = 0, vertex_slot = 2 * columns_count_edges(columns);
    for (size_t i = 0; i < columns->chunk_count && gpu_ok(run); i++) {
        const struct edge_chunk *chunk = &columns->chunks[i];
        uint64_t *next = chunk->layout == CHUNK_VERTICES ? &vertex_slot : &edge_slot;
        uint64_t slots = count_slots(chunk, columns->holds_positions);
        args.slot_stride = chunk_column_count(chunk);
        for (unsigned end = 0; slots > 0 && end < args.slot_stride; end++) {
            args.first_slot = (uint32_t)*next + end;
            gather_column(run, args, &chunk->ids[end], chunk_column_length(chunk), &ids);
        }
        *next += slots;
    }
    return ids;
}
