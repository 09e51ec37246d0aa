// The sum, mean, deviation and extremes of each component's intensities.
#include <math.h>

#include "pipelines/jobs/measure/columns.h"
#include "pipelines/passes/key_values.h"

enum { DOUBLE_BIAS = 1023 };

// Of the terms, around their mean. `squares` may have more than 128 bits.
static long double variance_of(long_sum sum, const uint32_t *squares, unsigned words, uint32_t size)
{
    // Around the whole part of the mean, the squares are exact: their lower 128 bits by integer
    // arithmetic, and the few above those by rounding an estimate.
    long_sum whole = sum / size, rest = sum - whole * size;
    long double spread = (long double)(long_sum_of(squares, words) - whole * (sum + rest));
    if (words > 4) {
        long double estimate = (long double)long_sum_of(squares + 1, words - 1) * 0x1p32L -
                               (long double)whole * (long double)(sum + rest);
        spread += roundl((estimate - spread) / 0x1p128L) * 0x1p128L;
    }
    return fmaxl(spread - (long double)rest * (long double)rest / size, 0) / size;
}

struct intensity_columns {
    enum dtype sum_dtype;
    void *sums, *least, *greatest;
    double *means, *deviations;
};

static void store_floats(const struct intensity_columns *columns, size_t row, enum dtype dtype,
                         struct key_range range, double sum)
{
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

// False if the sum does not fit its column.
static bool fill_row(const struct intensity_columns *columns,
                     const struct downloaded_intensities *given, size_t row, uint32_t size)
{
    const struct intensity_tallies *layout = &given->layout;
    const uint32_t *lead = given->leads ? given->leads + row * LEAD_WORDS : NULL;
    const uint32_t *tally = given->tallies + row * layout->row_words;
    struct key_range range = key_range_of(lead, tally);
    key_store(given->dtype, range.least, columns->least, row);
    key_store(given->dtype, range.greatest, columns->greatest, row);

    bool is_float = lead && dtypes[given->dtype].kind == 'f';
    long double unit =
        is_float ? ldexpl(1, (int)lead[LEAD_EXPONENT] - DOUBLE_BIAS - FIXED_POINT_BIT) : 1;
    long_sum terms = long_sum_of(tally + INTENSITY_MAXIMA, layout->term_words);
    long_sum zero = key_of_zero(is_float ? DTYPE_FLOAT64 : given->dtype);
    signed_long_sum sum = (signed_long_sum)(terms - zero * size);
    long double variance = variance_of(terms, tally + INTENSITY_MAXIMA + layout->term_words,
                                       layout->square_words, size);
    columns->means[row] = (double)((long double)sum * unit / size);
    columns->deviations[row] = (double)(sqrtl(variance) * unit);
    if (is_float) {
        store_floats(columns, row, given->dtype, range, (double)((long double)sum * unit));
        return true;
    }
    ((uint64_t *)columns->sums)[row] = (uint64_t)sum;
    return columns->sum_dtype == DTYPE_UINT64 ? sum <= UINT64_MAX
                                              : sum >= INT64_MIN && sum <= INT64_MAX;
}

bool task_add_intensities(struct task *task, const struct array *sizes,
                          const struct downloaded_intensities *intensities)
{
    uint32_t count = (uint32_t)sizes->shape[0];
    enum dtype dtype = intensities->dtype;
    struct intensity_columns columns = {.sum_dtype = dtypes[dtype].kind == 'f' ? DTYPE_FLOAT64
                                                     : dtype == DTYPE_UINT64   ? DTYPE_UINT64
                                                                               : DTYPE_INT64};
    columns.sums = task_add_column(task, "intensity_sum", columns.sum_dtype, count, 0);
    columns.means = task_add_column(task, "intensity_mean", DTYPE_FLOAT64, count, 0);
    columns.deviations = task_add_column(task, "intensity_std", DTYPE_FLOAT64, count, 0);
    columns.least = task_add_column(task, "intensity_min", dtype, count, 0);
    columns.greatest = task_add_column(task, "intensity_max", dtype, count, 0);
    if (!columns.sums || !columns.means || !columns.deviations || !columns.least ||
        !columns.greatest)
        return false;
    for (size_t row = 0; row < count; row++)
        if (!fill_row(&columns, intensities, row, ((const uint32_t *)sizes->data)[row]))
            return failure_set(task->arena->failure, FAILURE_IMPOSSIBLE,
                               "The intensities in row %zu of `stats` add up to more than %s can "
                               "hold. Send them as float64.",
                               row, dtypes[columns.sum_dtype].name);
    return true;
}
