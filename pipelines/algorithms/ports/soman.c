// Finds a graph's components from its edge list by hooking and pointer jumping. Every tree is a
// star at the start of a round. Edges between stars hook one root under the other, the former
// roots jump until they are one step from a root, and then the leaves follow in a single jump.
//
// Soman, Kothapalli and Narayanan, "A Fast GPU Algorithm for Graph Connectivity" (2010).
#include "pipelines/algorithms/algorithm.h"
#include "pipelines/passes/passes.h"
#include "shaders.h"
#include "shaders/soman/args.h"

#define KERNEL(pass)                                                                               \
    static const struct gpu_kernel pass = {.name = #pass, .shader = &shader_soman_##pass}

KERNEL(update_an);
KERNEL(update_mark);
KERNEL(select_winner_init);
KERNEL(p_jump);
KERNEL(update_mask);
KERNEL(select_winner);
KERNEL(p_jump_masked);
KERNEL(p_jump_unmasked);
KERNEL(find_smallest);
KERNEL(root_at_smallest);
static const struct gpu_kernel select_winner2 = {
    .name = "select_winner2", .shader = &shader_soman_select_winner, .constants = {true}};

// False once the run has failed, too.
static bool changes(struct gpu_run *run, const struct gpu_kernel *kernel,
                    const struct soman_args *args, uint32_t items)
{
    gpu_fill(run, args->flag, 1, 0);
    gpu_dispatch(run, kernel, args, items);
    return gpu_read_word(run, args->flag) != 0;
}

static void jump_until_quiet(struct gpu_run *run, const struct gpu_kernel *kernel,
                             const struct soman_args *args)
{
    while (changes(run, kernel, args, args->vertex_count))
        continue;
}

static void label_soman(struct gpu_run *run, const struct device_graph *graph,
                        struct labelling *out)
{
    uint32_t vertices = graph->vertex_count, edges = graph->edge_count;
    struct soman_args args = {.edges = graph->edges,
                              .first_bad_edge = graph->first_bad_edge,
                              .parents = gpu_alloc_words(run, vertices),
                              .live = gpu_alloc_words(run, edges),
                              .mask = gpu_alloc_words(run, vertices),
                              .smallest = gpu_alloc_filled(run, vertices, UINT32_MAX),
                              .flag = gpu_alloc_words(run, 1),
                              .vertex_count = vertices};
    gpu_dispatch(run, &update_mark, &args, edges);
    gpu_dispatch(run, &update_an, &args, vertices);
    gpu_dispatch(run, &select_winner_init, &args, edges);
    jump_until_quiet(run, &p_jump, &args);
    gpu_dispatch(run, &update_mask, &args, vertices);

    uint64_t round = 1;
    for (; changes(run, round % 2 ? &select_winner : &select_winner2, &args, edges); round++) {
        jump_until_quiet(run, &p_jump_masked, &args);
        gpu_dispatch(run, &p_jump_unmasked, &args, vertices);
        gpu_dispatch(run, &update_mask, &args, vertices);
    }

    gpu_dispatch(run, &find_smallest, &args, vertices);
    gpu_dispatch(run, &root_at_smallest, &args, vertices);
    number_forest(run, args.parents, vertices, FOREST_OF_GRAPH, out);
    out->iterations = round;
}

const struct algorithm soman_algorithm = {
    .name = "soman",
    .summary = "Rounds of hooking stars together along edges, then pointer jumping.",
    .source = "Soman, Kothapalli and Narayanan (2010)",
    .kernels =
        (const char *const[]){"update_mark", "update_an", "select_winner_init", "p_jump",
                              "update_mask", "select_winner", "select_winner2", "p_jump_masked",
                              "p_jump_unmasked", "find_smallest", "root_at_smallest", NULL},
    .label_graph = label_soman,
};
