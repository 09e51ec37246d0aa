// Turns the numbers that a file stores into those that it says they stand for.
#pragma once

#include "api/formats/decode/decode.h"

// Of the stored x, with the terms a to e.
enum curve {
    CURVE_POLYNOMIAL,      // a + b x + c x² + ...
    CURVE_EXPONENTIAL,     // a exp(b x)
    CURVE_POWER,           // a x^b
    CURVE_LOGARITHM,       // a ln(b x)
    CURVE_RODBARD,         // d + (a - d) / (1 + (x / c)^b)
    CURVE_OPTICAL_DENSITY, // log10(255 / x)
};

enum { MAX_TERMS = 5 };

struct calibration {
    enum curve curve;
    double terms[MAX_TERMS];
};

// Replaces the pixels of a raster that is neither packed nor in colour.
// On false, arena->failure says why.
bool calibrate(struct arena *arena, const struct calibration *calibration, struct raster *raster);
