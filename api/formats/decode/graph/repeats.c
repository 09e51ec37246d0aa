#include "api/formats/decode/graph/repeats.h"

// The entries of each row are chained in their stored order. Links count from 1.
struct entry {
    uint32_t column, next;
    double *weight;
};

// Entries that ascend, by rows or by columns, cannot repeat. Most matrices are stored so.
static bool ascends(const struct graph_columns *columns, unsigned major, enum symmetry symmetry)
{
    uint64_t least = 0;
    for (size_t i = 0; i < columns->chunk_count; i++) {
        const uint32_t *ends = columns->chunks[i].ids[0].values;
        for (uint32_t k = 0; k < columns->chunks[i].row_count; k++, ends += 2) {
            uint64_t place = (uint64_t)ends[major] << 32 | ends[1 - major];
            if (place < least || (symmetry != MATRIX_GENERAL && ends[0] < ends[1]))
                return false;
            least = place + 1;
        }
    }
    return true;
}

static void chain_rows(const struct graph_columns *columns, enum symmetry symmetry, uint32_t count,
                       struct entry *entries, uint32_t *heads)
{
    for (size_t i = columns->chunk_count; i-- > 0;) {
        const struct edge_chunk *chunk = &columns->chunks[i];
        for (size_t k = chunk->row_count; k-- > 0; count--) {
            const uint32_t *ends = (const uint32_t *)chunk->ids[0].values + 2 * k;
            double *weight = (double *)chunk->weights + k;
            bool mirrored = symmetry != MATRIX_GENERAL && ends[0] < ends[1];
            if (mirrored && symmetry == MATRIX_SKEW)
                *weight = -*weight;
            entries[count] = (struct entry){ends[!mirrored], heads[ends[mirrored]], weight};
            heads[ends[mirrored]] = count;
        }
    }
}

static void sum_row(const struct entry *entries, uint32_t head, double *sums, bool in_float32)
{
    for (uint32_t at = head; at; at = entries[at].next)
        sums[entries[at].column] = 0;
    for (uint32_t at = head; at; at = entries[at].next) {
        double sum = sums[entries[at].column] + *entries[at].weight;
        sums[entries[at].column] = in_float32 ? (float)sum : sum;
    }
    for (uint32_t at = head; at; at = entries[at].next)
        *entries[at].weight = sums[entries[at].column];
}

static bool sum_rows(struct graph_builder *builder, const struct graph_columns *columns,
                     enum symmetry symmetry)
{
    struct arena *arena = builder->decoding->arena;
    const struct graph_rules *rules = &builder->rules;
    uint64_t rows = rules->counts[0], width = rules->counts[1] + (rules->bipartite ? rows : 0);
    struct entry *entries = arena_alloc(arena, (builder->edge_count + 1) * sizeof *entries);
    uint32_t *heads = arena_zeroed(arena, rows, sizeof *heads);
    double *sums = arena_alloc(arena, width * sizeof *sums);
    if (!entries || !heads || !sums)
        return false;
    chain_rows(columns, symmetry, (uint32_t)builder->edge_count, entries, heads);
    for (uint64_t row = 0; row < rows; row++) {
        if (row % 4096 == 0 && !arena_check_wanted(arena))
            return false;
        sum_row(entries, heads[row], sums, rules->weight_dtype == DTYPE_FLOAT32);
    }
    arena_free(arena, entries);
    arena_free(arena, heads);
    arena_free(arena, sums);
    return true;
}

bool sum_repeated_entries(struct graph_builder *builder, enum symmetry symmetry)
{
    struct graph_columns columns;
    if (!builder->rules.weighs)
        return true;
    if (!graph_builder_columns(builder, &columns) ||
        !(ascends(&columns, 0, symmetry) || ascends(&columns, 1, symmetry) ||
          sum_rows(builder, &columns, symmetry)))
        return false;
    for (size_t i = 0; symmetry == MATRIX_SKEW && i < columns.chunk_count; i++) {
        double *weights = (double *)columns.chunks[i].weights;
        for (uint32_t k = 0; k < columns.chunks[i].row_count; k++)
            weights[k] = fabs(weights[k]);
    }
    return true;
}
