#include "api/core/plan/plan_spacing.h"

#include <math.h>

#include "api/core/common/units.h"

static bool filters_by_physical_size(const struct options *options)
{
    return option_given(options, OPTION_MIN_PHYSICAL_SIZE) ||
           option_given(options, OPTION_MAX_PHYSICAL_SIZE);
}

static bool finds_distances(const struct job *job)
{
    return job->fields & FIELD_EDT || job->rule.splits || job->rule.expansion > 0;
}

static bool uses_spacing(const struct call *call)
{
    return call->fields & FIELD_STATS || finds_distances(&call->job) ||
           filters_by_physical_size(&call->options);
}

static bool check_option(struct call *call, unsigned axes)
{
    // So that squares of lengths, and volumes, stay well within a double.
    const double least = 1e-30, greatest = 1e30;
    const struct options *options = &call->options;
    if (options->spacing.count != axes)
        return inapplicable(call, "`spacing` needs a number for each axis, as %s, and has %zu.",
                            axes == 3 ? "z,y,x" : "y,x", options->spacing.count);
    for (unsigned axis = 0; axis < axes; axis++)
        if (options->spacing.values[axis] < least || options->spacing.values[axis] > greatest)
            return failure_set(call->arena->failure, FAILURE_BAD_OPTION,
                               "`spacing` takes positive sizes, from %g to %g, not %g.", least,
                               greatest, options->spacing.values[axis]);
    return uses_spacing(call) || option_given(options, OPTION_EXPAND) ||
           options->output == OUTPUT_TIFF || options->output == OUTPUT_NIFTI ||
           inapplicable(call, "`spacing` scales `stats`, distances and physical sizes, and goes "
                              "into output=tiff or nifti. Ask for one of those, or leave it out.");
}

// Sets `*sizes` to NULL if the file gives none that can be used.
static bool take_from_file(struct call *call, unsigned axes, const double **sizes)
{
    const struct raster *raster = &call->input.raster;
    const struct job *job = &call->job;
    const double *stated = raster->geometry.spacing + job->batch;
    bool in_plane = stated[axes - 1] > 0 && stated[axes - 2] > 0;
    if (uses_spacing(call) && !check_spacing_agreed(call->arena->failure, raster))
        return false;
    *sizes = in_plane && stated[0] > 0 && raster->geometry.rival_spacing[2] == 0 ? stated : NULL;
    bool gives_lengths =
        job->measure.kinds & MEASURE_SHAPE || job->fields & FIELD_EDT || job->rule.expansion > 0;
    return *sizes || !in_plane || !gives_lengths ||
           inapplicable(call,
                        "The file gives the size of a pixel but not the distance between planes. "
                        "Give spacing=Z,%g,%g with that distance, or spacing=1,1,1 for lengths in "
                        "pixels, or batch=true if the planes are separate pictures.",
                        stated[1], stated[2]);
}

// Squared distances are float32, in units of the shortest step.
static bool check_proportions(struct call *call, unsigned axes)
{
    const double *spacing = call->job.measure.spacing, most = 1e6;
    double shortest = spacing[0], longest = spacing[0];
    for (unsigned axis = 1; axis < axes; axis++) {
        shortest = fmin(shortest, spacing[axis]);
        longest = fmax(longest, spacing[axis]);
    }
    return !finds_distances(&call->job) || longest <= most * shortest ||
           inapplicable(call,
                        "Distances need a `spacing` whose sizes are within a factor of %g of each "
                        "other, and these run from %g to %g.",
                        most, shortest, longest);
}

// The most pixels whose `physical_size` is at most `size`.
static uint64_t pixels_within(double size, double pixel)
{
    double pixels = floor(fmin(size / pixel, UINT32_MAX));
    return (uint64_t)((pixels + 1) * pixel <= size ? pixels + 1
                      : pixels * pixel > size      ? pixels - 1
                                                   : pixels);
}

static bool plan_physical_filters(struct call *call)
{
    const struct options *options = &call->options;
    struct component_filter *filter = &call->job.filter;
    double pixel = physical_pixel_size(&call->job.measure);
    if (filters_by_physical_size(options) && !call->job.measure.has_spacing)
        return inapplicable(call, "A filter by physical size needs the size of a pixel along each "
                                  "axis, which this input does not state. Give `spacing`, or use "
                                  "`min_size` and `max_size`.");
    if (options->min_physical_size.real > 0) {
        uint32_t least =
            clamp_count(pixels_within(nextafter(options->min_physical_size.real, 0), pixel) + 1);
        filter->min_size = least > filter->min_size ? least : filter->min_size;
    }
    if (option_given(options, OPTION_MAX_PHYSICAL_SIZE)) {
        uint32_t most = clamp_count(pixels_within(options->max_physical_size.real, pixel));
        if (most == 0) // which as a max_size would mean no limit
            filter->min_size = UINT32_MAX;
        else if (filter->max_size == 0 || most < filter->max_size)
            filter->max_size = most;
    }
    return true;
}

bool plan_spacing(struct call *call)
{
    const struct geometry *geometry = &call->input.raster.geometry;
    struct measure_question *measure = &call->job.measure;
    unsigned axes = call->input.raster.rank - call->job.batch;
    bool by_option = option_given(&call->options, OPTION_SPACING);
    const double *sizes = call->options.spacing.values;
    if (by_option ? !check_option(call, axes) : !take_from_file(call, axes, &sizes))
        return false;
    measure->has_spacing = sizes != NULL;
    measure->unit = sizes && !by_option && geometry->unit[0] ? geometry->unit : NULL;
    for (unsigned axis = 0; axis < 3; axis++)
        measure->spacing[axis] = sizes && axis < axes ? sizes[axes - 1 - axis] : 1;
    return check_proportions(call, axes) && plan_physical_filters(call);
}
