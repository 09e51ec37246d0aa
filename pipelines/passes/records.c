// For each link, the rows are grouped by their value, and each is joined to the first of its group.
// So a value that n records hold makes n - 1 edges, and never an edge for each pair.
#include "pipelines/passes/records.h"

#include "pipelines/passes/copy.h"
#include "pipelines/passes/ids.h"
#include "pipelines/passes/numbering.h"
#include "shaders.h"
#include "shaders/records/args.h"

static const struct gpu_kernel skip_absent = {.name = "skip_absent",
                                              .shader = &shader_records_skip_absent};
static const struct gpu_kernel tally_groups = {.name = "tally_groups",
                                               .shader = &shader_records_tally_groups};
static const struct gpu_kernel skip_repeats = {.name = "skip_repeats",
                                               .shader = &shader_records_skip_repeats};
static const struct gpu_kernel flag_edges = {.name = "flag_links",
                                             .shader = &shader_records_flag_edges};
static const struct gpu_kernel write_edges = {.name = "write_links",
                                              .shader = &shader_records_write_edges};

enum { WORD = sizeof(uint32_t) };

struct linker {
    struct gpu_run *run;
    const struct graph_columns *columns;
    struct edge_chunk *room; // for the chunks of one column
    uint32_t rows;
    bool ids_repeat;
    struct link_args args;
};

// Returns each row's group by one column, and marks the rows that have no value in it.
static gpu_address group_by_column(struct linker *linker, uint32_t column)
{
    struct gpu_run *run = linker->run;
    struct graph_columns values = {.chunks = linker->room};
    struct absent_args args = {.skipped = linker->args.skipped};
    for (size_t i = 0; i < linker->columns->chunk_count; i++) {
        const struct edge_chunk *chunk = &linker->columns->chunks[i];
        if (chunk->layout != CHUNK_VALUES || chunk->value_column != column)
            continue;
        linker->room[values.chunk_count++] =
            (struct edge_chunk){CHUNK_VERTICES, chunk->row_count, .ids = {chunk->ids[0]}};
        if (chunk->absent) {
            args.absent = gpu_upload(run, chunk->absent, chunk->row_count);
            gpu_dispatch(run, &skip_absent, &args, chunk->row_count);
            gpu_free(run, args.absent);
        }
        args.skipped += (uint64_t)chunk->row_count * WORD;
    }
    return group_ids(run, &values);
}

static gpu_address group_by_link(struct linker *linker, uint64_t link)
{
    gpu_address groups = 0;
    for (; link; link &= link - 1) {
        gpu_address more = group_by_column(linker, (uint32_t)__builtin_ctzll(link));
        if (groups)
            split_groups(linker->run, more, groups, linker->rows);
        gpu_free(linker->run, groups);
        groups = more;
    }
    return groups;
}

// A record with several rows holds each of its values once.
static void skip_repeated_values(struct linker *linker)
{
    struct gpu_run *run = linker->run;
    struct link_args args = linker->args;
    args.groups = gpu_alloc_words(run, linker->rows);
    args.max_shared = UINT32_MAX;
    copy_words(run, args.groups, linker->args.groups, linker->rows);
    split_groups(run, args.groups, args.records, linker->rows);
    gpu_fill(run, args.firsts, linker->rows, UINT32_MAX);
    gpu_dispatch(run, &tally_groups, &args, linker->rows);
    gpu_dispatch(run, &skip_repeats, &args, linker->rows);
    gpu_free(run, args.groups);
}

static struct edge_list join_by_link(struct linker *linker, uint64_t link)
{
    struct gpu_run *run = linker->run;
    struct link_args *args = &linker->args;
    uint32_t rows = linker->rows;
    gpu_fill(run, args->skipped, rows, 0);
    args->groups = group_by_link(linker, link);
    if (linker->ids_repeat)
        skip_repeated_values(linker);
    gpu_fill(run, args->firsts, rows, UINT32_MAX);
    if (args->max_shared != UINT32_MAX)
        gpu_fill(run, args->sizes, rows, 0);
    gpu_dispatch(run, &tally_groups, args, rows);
    gpu_dispatch(run, &flag_edges, args, rows);
    prefix_sum_in_place(run, args->sums, rows);
    uint32_t count = gpu_read_word(run, args->sums + (uint64_t)rows * WORD);
    args->edges = gpu_alloc_words(run, (uint64_t)2 * count);
    gpu_dispatch(run, &write_edges, args, rows);
    gpu_free(run, args->groups);
    return (struct edge_list){args->edges, .count = count};
}

struct linked_records link_records(struct gpu_run *run, struct arena *arena,
                                   const struct graph_columns *columns, gpu_address positions,
                                   uint32_t vertex_count, struct gpu_persistent *persistent)
{
    const struct record_links *records = columns->records;
    uint32_t rows = records->row_count;
    bool limits = records->max_shared < rows;
    size_t link_count = rows > 0 ? records->link_count : 0;
    struct edge_list *lists = arena_zeroed(arena, link_count, sizeof *lists);
    struct linker linker = {run, columns,
                            arena_zeroed(arena, columns->chunk_count, sizeof *linker.room), rows,
                            .ids_repeat = vertex_count < rows};
    if (!lists || !linker.room) {
        gpu_fail(run, GPU_NO_HOST_MEMORY);
        return (struct linked_records){0};
    }
    linker.args =
        (struct link_args){.records = positions ? positions : count_up_to(run, rows),
                           .skipped = gpu_alloc_words(run, rows),
                           .firsts = gpu_alloc_words(run, rows),
                           .sizes = gpu_alloc_words(run, limits ? rows : 0),
                           .sums = gpu_alloc_words(run, (uint64_t)rows + 1),
                           .ignored = gpu_alloc_filled(run, 1, 0),
                           .max_shared = limits ? (uint32_t)records->max_shared : UINT32_MAX};
    struct linked_records linked = {.ignored = linker.args.ignored};
    for (size_t i = 0; i < link_count && gpu_ok(run); i++) {
        lists[i] = join_by_link(&linker, records->links[i]);
        linked.edge_count += lists[i].count;
    }
    linked.edges = alloc_words_in(run, persistent, (uint64_t)2 * linked.edge_count);
    for (uint64_t i = 0, words = 0; i < link_count; words += (uint64_t)2 * lists[i++].count)
        copy_words(run, linked.edges + words * WORD, lists[i].ends, (uint64_t)2 * lists[i].count);
    return linked;
}
