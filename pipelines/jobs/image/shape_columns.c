// The ellipse or ellipsoid with each component's second moments, and the size of its boundary.
#include <math.h>

#include "pipelines/jobs/image/columns.h"
#include "pipelines/jobs/image/rows.h"

static const double QUARTER_TURN = 1.57079632679489661923;

struct covariance {
    double at[3][3]; // x first
};

static struct covariance covariance_of(const uint32_t *tally, unsigned axes, uint32_t size,
                                       const double spacing[3])
{
    struct covariance out = {0};
    for (size_t high = 0; high < axes; high++)
        for (size_t low = 0; low <= high; low++) {
            long_sum products = long_sum_of(tally + SHAPE_PRODUCT((size_t)axes, high, low), 3);
            long_sum sums = long_sum_of(tally + 2 * high, 2) * long_sum_of(tally + 2 * low, 2);
            signed_long_sum exact = (signed_long_sum)(products * size - sums);
            double scaled = exact == (int64_t)exact ? (double)(int64_t)exact : (double)exact;
            out.at[high][low] = out.at[low][high] =
                scaled / size / size * spacing[high] * spacing[low];
        }
    return out;
}

// One of Jacobi's rotations, which makes at[p][q] zero. False if it was as good as zero already.
static bool rotate(struct covariance *matrix, unsigned p, unsigned q)
{
    double(*at)[3] = matrix->at, off = at[p][q];
    if (fabs(off) <= 0x1p-60 * (at[p][p] + at[q][q]))
        return false;
    double ratio = (at[q][q] - at[p][p]) / (2 * off);
    double tangent = copysign(1, ratio) / (fabs(ratio) + sqrt(ratio * ratio + 1));
    double cosine = 1 / sqrt(tangent * tangent + 1);
    unsigned r = 3 - p - q;
    double with_p = at[r][p], with_q = at[r][q];
    at[p][p] -= tangent * off;
    at[q][q] += tangent * off;
    at[p][q] = at[q][p] = 0;
    at[r][p] = at[p][r] = cosine * (with_p - tangent * with_q);
    at[r][q] = at[q][r] = cosine * (with_q + tangent * with_p);
    return true;
}

// Unlike fmax and fmin, these need no call.
static double greater_of(double a, double b)
{
    return a > b ? a : b;
}

static double lesser_of(double a, double b)
{
    return a < b ? a : b;
}

// In descending order.
static void find_eigenvalues(struct covariance matrix, double values[3])
{
    enum { MAX_SWEEPS = 12 }; // each squares the error
    bool moved = true;
    for (unsigned sweep = 0; moved && sweep < MAX_SWEEPS; sweep++) {
        moved = rotate(&matrix, 0, 1);
        moved |= rotate(&matrix, 0, 2);
        moved |= rotate(&matrix, 1, 2);
    }
    double a = greater_of(matrix.at[0][0], 0), b = greater_of(matrix.at[1][1], 0),
           c = greater_of(matrix.at[2][2], 0);
    values[0] = greater_of(greater_of(a, b), c);
    values[1] = greater_of(lesser_of(a, b), lesser_of(greater_of(a, b), c));
    values[2] = lesser_of(lesser_of(a, b), c);
}

// From the y axis to the major axis. A round component has none, and gets scikit-image's -45°.
static double orientation_of(const struct covariance *matrix)
{
    double skew = 2 * matrix->at[0][1], lean = matrix->at[1][1] - matrix->at[0][0];
    return skew == 0 && lean == 0 ? -QUARTER_TURN / 2 : atan2(skew, lean) / 2;
}

static double *add_axis_lengths(struct task *task, uint32_t count, unsigned axes)
{
    static const char *const flat[] = {"major", "minor"};
    static const char *const solid[] = {"major", "middle", "minor"};
    double *lengths = task_add_column(task, "axis_lengths", DTYPE_FLOAT64, count, axes);
    struct array *column = &task->result->arrays[task->result->array_count - 1];
    column->heading = "axis_length";
    column->suffixes = axes == 3 ? solid : flat;
    return lengths;
}

struct shape_columns {
    const uint32_t *tallies, *sizes;
    const double *step;
    unsigned axes;
    double *lengths, *boundaries;
    double *eccentricities, *orientations; // only with 2 axes
};

static bool fill_shapes(const void *context, size_t first, size_t end)
{
    const struct shape_columns *columns = context;
    const double *step = columns->step;
    unsigned axes = columns->axes;
    bool flat = axes == 2;
    const double half_steps[3] = {step[0] / 2, step[1] / 2, hypot(step[0], step[1]) / 2};
    const double faces[3] = {step[1] * step[2], step[0] * step[2], step[0] * step[1]};
    const double *weights = flat ? half_steps : faces;
    for (size_t row = first; row < end; row++) {
        const uint32_t *tally = columns->tallies + row * SHAPE_WORDS(axes);
        struct covariance covariance = covariance_of(tally, axes, columns->sizes[row], step);
        double variances[3];
        find_eigenvalues(covariance, variances);
        // Along an axis of length L, a solid ellipse has a variance of L²/16, an ellipsoid L²/20.
        for (unsigned axis = 0; axis < (flat ? 2 : 3); axis++)
            columns->lengths[row * axes + axis] = sqrt((flat ? 16 : 20) * variances[axis]);
        const uint32_t *counts = tally + SHAPE_BOUNDARY(axes);
        columns->boundaries[row] =
            counts[0] * weights[0] + counts[1] * weights[1] + counts[2] * weights[2];
        if (flat) {
            columns->eccentricities[row] =
                variances[0] > 0 ? sqrt(1 - variances[1] / variances[0]) : 0;
            columns->orientations[row] = orientation_of(&covariance);
        }
    }
    return true;
}

bool task_add_shapes(struct task *task, const struct array *sizes, const uint32_t *tallies)
{
    bool flat = !task->image.volume;
    uint32_t count = (uint32_t)sizes->shape[0];
    struct shape_columns columns = {.tallies = tallies,
                                    .sizes = sizes->data,
                                    .step = task->job->measure.spacing,
                                    .axes = flat ? 2 : 3};
    columns.lengths = add_axis_lengths(task, count, columns.axes);
    if (flat) {
        columns.eccentricities = task_add_column(task, "eccentricity", DTYPE_FLOAT64, count, 0);
        columns.orientations = task_add_column(task, "orientation", DTYPE_FLOAT64, count, 0);
    }
    columns.boundaries =
        task_add_column(task, flat ? "perimeter" : "surface", DTYPE_FLOAT64, count, 0);
    return task->arena->failure->kind == FAILURE_NONE && fill_rows(count, fill_shapes, &columns);
}
