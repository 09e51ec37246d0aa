// What `measure` says of each component's intensities: the sum, mean, deviation and extremes, the
// median and the weighted centroid.
#include <math.h>
#include <string.h>

#include "pipelines/jobs/image/columns.h"
#include "pipelines/jobs/image/rows.h"
#include "pipelines/passes/key_values.h"

enum { DOUBLE_BIAS = 1023 };

// Those that were not asked for are NULL.
struct intensity_columns {
    const struct downloaded_intensities *given;
    const uint32_t *sizes;
    enum dtype dtype, sum_dtype;
    void *sums, *least, *greatest;
    double *means, *deviations, *medians, *centroids;
};

// One row of the device's sums.
struct tally {
    const uint32_t *lead, *words;
    uint32_t size; // the pixels that hold data
    struct key_range range;
    bool is_float;
    long_sum terms, zero; // their sum, and the term of an intensity of 0
};

static struct tally tally_of(const struct intensity_columns *columns, size_t row)
{
    const struct downloaded_intensities *given = columns->given;
    const struct intensity_tallies *layout = &given->layout;
    struct tally tally = {.lead = given->leads ? given->leads + row * LEAD_WORDS : NULL,
                          .words = given->tallies + row * layout->row_words};
    tally.size =
        layout->count_words ? tally.words[axis_words_at(layout, 0) - 1] : columns->sizes[row];
    tally.range = key_range_of(tally.lead, tally.words);
    tally.is_float = tally.lead && dtypes[columns->dtype].kind == 'f';
    tally.terms = long_sum_of(tally.words + INTENSITY_MAXIMA, layout->term_words);
    tally.zero = key_of_zero(tally.is_float ? DTYPE_FLOAT64 : columns->dtype);
    return tally;
}

// Most sums fit in 64 bits, where converting and dividing take no call to the compiler's library.
static long double real_of(signed_long_sum sum)
{
    return sum == (int64_t)sum ? (long double)(int64_t)sum : (long double)sum;
}

// Of the terms, around their mean. `squares` may have more than 128 bits.
static long double variance_of(long_sum sum, const uint32_t *squares, unsigned words, uint32_t size)
{
    // Around the whole part of the mean, the squares are exact: their lower 128 bits by integer
    // arithmetic, and the few above those by rounding an estimate.
    long_sum whole = sum >> 64 ? sum / size : (uint64_t)sum / size;
    uint32_t rest = (uint32_t)(sum - whole * size);
    long_sum exact = long_sum_of(squares, words) - whole * (sum + rest);
    long double spread = exact >> 63 ? (long double)exact : (long double)(int64_t)exact;
    if (words > 4) {
        long double estimate = (long double)long_sum_of(squares + 1, words - 1) * 0x1p32L -
                               (long double)whole * (long double)(sum + rest);
        if (fabsl(estimate - spread) > 0x1p127L)
            spread += roundl((estimate - spread) / 0x1p128L) * 0x1p128L;
    }
    spread -= (long double)rest * rest / size;
    return spread > 0 ? spread / size : 0;
}

static void store_floats(const struct intensity_columns *columns, size_t row,
                         struct key_range range, double sum)
{
    enum dtype dtype = columns->dtype;
    double least = key_as_real(dtype, range.least), greatest = key_as_real(dtype, range.greatest);
    ((double *)columns->sums)[row] = sum;
    if (isfinite(least) && isfinite(greatest))
        return;
    // As in NumPy, a NaN spreads to every column, and an infinity to the sum and the mean.
    if (isnan(least) || isnan(greatest)) {
        key_store(dtype, isnan(least) ? range.least : range.greatest, columns->least, row);
        key_store(dtype, isnan(least) ? range.least : range.greatest, columns->greatest, row);
    }
    ((double *)columns->sums)[row] = columns->means[row] =
        isnan(least + greatest) ? NAN : least + greatest;
    columns->deviations[row] = NAN;
}

// Integers have no NaN, so their extremes get the image's value for no data, or else 0.
static void store_nothing(const struct intensity_columns *columns, size_t row)
{
    const struct geometry *geometry = &columns->given->raster->geometry;
    size_t size = dtypes[columns->dtype].size;
    uint64_t none = dtypes[columns->dtype].kind == 'f' ? UINT64_MAX >> (65 - 8 * size)
                    : geometry->has_no_data            ? geometry->no_data
                                                       : 0;
    memcpy((char *)columns->least + row * size, &none, size);
    memcpy((char *)columns->greatest + row * size, &none, size);
    ((uint64_t *)columns->sums)[row] = 0;
    columns->means[row] = columns->deviations[row] = NAN;
}

// False if the sum does not fit its column.
static bool store_summary(const struct intensity_columns *columns, size_t row,
                          const struct tally *tally)
{
    const struct intensity_tallies *layout = &columns->given->layout;
    if (tally->size == 0) {
        store_nothing(columns, row);
        return true;
    }
    key_store(columns->dtype, tally->range.least, columns->least, row);
    key_store(columns->dtype, tally->range.greatest, columns->greatest, row);
    long double unit =
        tally->is_float ? ldexpl(1, (int)tally->lead[LEAD_EXPONENT] - DOUBLE_BIAS - FIXED_POINT_BIT)
                        : 1;
    signed_long_sum sum = (signed_long_sum)(tally->terms - tally->zero * tally->size);
    long double total = real_of(sum) * unit;
    long double variance =
        variance_of(tally->terms, tally->words + INTENSITY_MAXIMA + layout->term_words,
                    layout->square_words, tally->size);
    columns->means[row] = (double)(total / tally->size);
    columns->deviations[row] = (double)(sqrtl(variance) * unit);
    if (tally->is_float) {
        store_floats(columns, row, tally->range, (double)total);
        return true;
    }
    ((uint64_t *)columns->sums)[row] = (uint64_t)sum;
    return columns->sum_dtype == DTYPE_UINT64 ? sum <= UINT64_MAX
                                              : sum >= INT64_MIN && sum <= INT64_MAX;
}

static void store_centroid(const struct intensity_columns *columns, size_t row,
                           const struct tally *tally)
{
    const struct intensity_tallies *layout = &columns->given->layout;
    long double weight = real_of((signed_long_sum)(tally->terms - tally->zero * tally->size));
    bool is_defined =
        weight != 0 &&
        (!tally->is_float || (isfinite(key_as_real(columns->dtype, tally->range.least)) &&
                              isfinite(key_as_real(columns->dtype, tally->range.greatest))));
    for (unsigned axis = 0; axis < layout->axes; axis++) {
        const uint32_t *words = tally->words + axis_words_at(layout, axis);
        long_sum moment = long_sum_of(words + COORDINATE_WORDS, layout->term_words + 1) -
                          tally->zero * long_sum_of(words, COORDINATE_WORDS);
        columns->centroids[(row + 1) * layout->axes - 1 - axis] =
            is_defined ? (double)(real_of((signed_long_sum)moment) / weight) : NAN;
    }
}

static double median_of(enum dtype dtype, const uint32_t *words)
{
    if (words[MEDIAN_COUNT] == 0 || words[MEDIAN_HAS_NAN])
        return NAN;
    const uint32_t *keys = words + MEDIAN_KEYS;
    long double lower = key_as_real(dtype, key_of_words(keys[0], keys[1]));
    return (double)((lower + key_as_real(dtype, key_of_words(keys[2], keys[3]))) / 2);
}

static bool fill_intensities(const void *context, size_t first, size_t end)
{
    const struct intensity_columns *columns = context;
    for (size_t row = first; row < end; row++) {
        if (columns->medians)
            columns->medians[row] =
                median_of(columns->dtype, columns->given->medians + row * MEDIAN_WORDS);
        if (!columns->sums && !columns->centroids)
            continue;
        struct tally tally = tally_of(columns, row);
        if (columns->centroids)
            store_centroid(columns, row, &tally);
        if (columns->sums && !store_summary(columns, row, &tally))
            return false;
    }
    return true;
}

bool task_add_intensities(struct task *task, const struct array *sizes,
                          const struct downloaded_intensities *intensities)
{
    uint32_t count = (uint32_t)sizes->shape[0];
    unsigned kinds = task->job->measure.kinds;
    enum dtype dtype = intensities->raster->dtype;
    struct intensity_columns columns = {.given = intensities,
                                        .sizes = sizes->data,
                                        .dtype = dtype,
                                        .sum_dtype = dtypes[dtype].kind == 'f' ? DTYPE_FLOAT64
                                                     : dtype == DTYPE_UINT64   ? DTYPE_UINT64
                                                                               : DTYPE_INT64};
    if (kinds & MEASURE_INTENSITY) {
        columns.sums = task_add_column(task, "intensity_sum", columns.sum_dtype, count, 0);
        columns.means = task_add_column(task, "intensity_mean", DTYPE_FLOAT64, count, 0);
        columns.deviations = task_add_column(task, "intensity_std", DTYPE_FLOAT64, count, 0);
        columns.least = task_add_column(task, "intensity_min", dtype, count, 0);
        columns.greatest = task_add_column(task, "intensity_max", dtype, count, 0);
    }
    if (kinds & MEASURE_MEDIAN)
        columns.medians = task_add_column(task, "intensity_median", DTYPE_FLOAT64, count, 0);
    if (kinds & MEASURE_WEIGHTED_CENTROID)
        columns.centroids = task_add_column(task, "weighted_centroid", DTYPE_FLOAT64, count,
                                            intensities->layout.axes);
    if (task->arena->failure->kind != FAILURE_NONE)
        return false;
    return fill_rows(count, fill_intensities, &columns) ||
           failure_set(task->arena->failure, FAILURE_IMPOSSIBLE,
                       "A component's intensities add up to more than %s can hold. Send them as "
                       "float64.",
                       dtypes[columns.sum_dtype].name);
}
