#include "api/formats/decode/picture/calibration.h"

#include <math.h>

#include "pipelines/values/parallel.h"

enum { PIXELS_PER_PIECE = 1 << 17 };

static bool is_line(const struct calibration *calibration)
{
    const double *terms = calibration->terms;
    return calibration->curve == CURVE_POLYNOMIAL && terms[2] == 0 && terms[3] == 0 &&
           terms[4] == 0;
}

// The logarithms take 0 as a half, as ImageJ does.
static double evaluate(const struct calibration *calibration, double x)
{
    const double *t = calibration->terms;
    switch (calibration->curve) {
    case CURVE_EXPONENTIAL:
        return t[0] * exp(t[1] * x);
    case CURVE_POWER:
        return x == 0 ? 0 : t[0] * pow(x, t[1]);
    case CURVE_LOGARITHM:
        return t[0] * log(t[1] * fmax(x, 0.5));
    case CURVE_RODBARD:
        return t[3] + (t[0] - t[3]) / (1 + (x == 0 ? 0 : pow(x / t[2], t[1])));
    case CURVE_OPTICAL_DENSITY:
        return log10(UINT8_MAX / fmax(x, 0.5));
    default:
        return t[0] + x * (t[1] + x * (t[2] + x * (t[3] + x * t[4])));
    }
}

// CT scans are 16-bit integers with a whole offset. They stay exact in far less room than
// float64's.
static enum dtype calibrated_dtype(const struct calibration *calibration, enum dtype stored)
{
    double offset = calibration->terms[0], slope = calibration->terms[1];
    bool whole = is_line(calibration) && dtypes[stored].size <= 2 && dtypes[stored].kind != 'f' &&
                 slope == floor(slope) && offset == floor(offset) &&
                 fabs(slope) * UINT16_MAX + fabs(offset) <= INT32_MAX;
    return whole ? DTYPE_INT32 : DTYPE_FLOAT64;
}

struct calibrating {
    const struct arena *arena;
    const struct calibration *calibration;
    const struct raster *stored;
    enum dtype dtype;
    void *pixels;
};

static void calibrate_piece(void *context, size_t index)
{
    const struct calibrating *work = context;
    const double *terms = work->calibration->terms;
    size_t first = index * PIXELS_PER_PIECE, left = raster_size(work->stored) - first;
    size_t end = first + (left < PIXELS_PER_PIECE ? left : PIXELS_PER_PIECE);
    bool line = is_line(work->calibration);
    if (!arena_is_wanted(work->arena))
        return;
    for (size_t i = first; i < end; i++) {
        double stored = dtype_load(work->stored->dtype, work->stored->pixels, i);
        double value = stored * terms[1];
        value += terms[0]; // in a step of its own, to be rounded as NumPy rounds it
        if (work->dtype == DTYPE_INT32)
            ((int32_t *)work->pixels)[i] = (int32_t)value;
        else
            ((double *)work->pixels)[i] = line ? value : evaluate(work->calibration, stored);
    }
}

bool calibrate(struct arena *arena, const struct calibration *calibration, struct raster *raster)
{
    if (is_line(calibration) && calibration->terms[0] == 0 && calibration->terms[1] == 1)
        return true;
    size_t count = raster_size(raster);
    enum dtype dtype = calibrated_dtype(calibration, raster->dtype);
    struct calibrating work = {arena, calibration, raster, dtype,
                               arena_alloc_staged(arena, count * dtypes[dtype].size)};
    if (!work.pixels)
        return false;
    parallel_for((count + PIXELS_PER_PIECE - 1) / PIXELS_PER_PIECE, calibrate_piece, &work);
    raster->pixels = work.pixels;
    raster->dtype = dtype;
    raster->geometry.has_no_data = false; // both are of the stored numbers
    raster->geometry.palette = NULL;
    return arena_check_wanted(arena);
}
