// The algorithm table. Each row is defined by the file of its name in pipelines/algorithms/.
#include "pipelines/algorithm.h"

extern const struct algorithm runs_algorithm, union_find_algorithm, adaptive_algorithm;

const struct algorithm *const algorithms[] = {
    &runs_algorithm,
    &union_find_algorithm,
    &adaptive_algorithm,
    NULL,
};
