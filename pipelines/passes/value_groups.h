// Groups pixels by their image and their value, by sorting.
#pragma once

#include "pipelines/passes/image.h"
#include "shaders/value_groups/args.h"

// Groups are in ascending order of image, and then of value.
struct value_groups {
    uint32_t count;
    gpu_address groups;     // for each member, its group, from 0
    gpu_address order;      // the members, by group and then in their own order
    gpu_address starts;     // where each group starts in `order`, and one past the last
    gpu_address identities; // GROUP_WORDS for each group
};

// `pixels` has a pixel's index for each member. If it is 0, the members are all the pixels.
// Takes a round trip.
struct value_groups group_by_value(struct gpu_run *run, const struct device_image *image,
                                   gpu_address pixels, uint32_t member_count);
