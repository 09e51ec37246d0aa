// What may be measured of an image's components, beyond sizes, boxes and centroids.
#pragma once

enum measure { MEASURE_INTENSITY = 1 << 0, MEASURE_SHAPE = 1 << 1 };

struct measure_question {
    unsigned kinds; // enum measure
};
