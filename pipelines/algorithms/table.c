// The algorithm table. Each row is defined in tuned/ or ports/.
#include "pipelines/algorithms/algorithm.h"

extern const struct algorithm runs_algorithm, playne_algorithm, propagate_algorithm,
    grandparent_algorithm, merge_algorithm, merge_serial_algorithm, merge_no_hop_algorithm,
    merge_no_atomics_algorithm, union_find_algorithm, soman_algorithm, strong_algorithm,
    adaptive_algorithm, scan_algorithm, queue_algorithm;

const struct algorithm *const algorithms[] = {
    // Components of images
    &runs_algorithm,
    &playne_algorithm,
    &propagate_algorithm,
    &grandparent_algorithm,
    &merge_algorithm,
    &merge_serial_algorithm,
    &merge_no_hop_algorithm,
    &merge_no_atomics_algorithm,
    // Components of graphs
    &union_find_algorithm,
    &soman_algorithm,
    &strong_algorithm,
    // Breadth-first search
    &adaptive_algorithm,
    &scan_algorithm,
    &queue_algorithm,
    NULL,
};
