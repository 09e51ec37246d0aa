// Plans which pixels of an image are foreground, and which are neighbours.
#include <math.h>

#include "api/core/plan/query.h"

static bool plan_pixel_rule(struct call *call)
{
    const struct options *options = &call->options;
    bool has_threshold = option_given(options, OPTION_THRESHOLD);
    bool by_value = options->mode != MODE_BINARY;
    if (has_threshold && option_given(options, OPTION_BACKGROUND))
        return inapplicable(call, "`threshold` and `background` both say which pixels are "
                                  "background. Give one of them.");
    if (by_value && (has_threshold || options->invert))
        return inapplicable(call,
                            "`%s` makes a binary mask, and mode=%s compares the values "
                            "themselves. Leave out one of them; `background` works with any mode.",
                            has_threshold ? "threshold" : "invert",
                            options->mode == MODE_GIVEN ? "given" : "value");
    if (options->delta.real > 0 && options->mode != MODE_VALUE)
        return inapplicable(call, "`delta` compares values, so it needs mode=value.");
    if (options->delta.real > 0 && call->input.raster.colour)
        return inapplicable(call, "`delta` has no meaning between colours. Pick one plane with "
                                  "`channel`, or send a grey picture.");
    bool no_background = isnan(options->background.real);
    call->job.measure.otsu = has_threshold && isnan(options->threshold.real);
    call->job.measure.given = options->mode == MODE_GIVEN;
    const struct number zero = {.is_integer = true};
    call->job.rule = (struct pixel_rule){
        .by_value = by_value,
        .no_background = no_background,
        .has_threshold = has_threshold,
        .invert = options->invert,
        .background =
            option_given(options, OPTION_BACKGROUND) && !no_background ? options->background : zero,
        .threshold = call->job.measure.otsu ? zero : options->threshold,
        .delta = options->delta.real > 0 ? options->delta : zero,
    };
    return true;
}

static bool plan_connectivity(struct call *call, bool volume)
{
    unsigned least = volume ? 6 : 4;
    unsigned given = call->options.connectivity;
    call->job.connectivity = given ? given : least;
    if (!given || volume == (given != 4 && given != 8))
        return true;
    if (!volume)
        return inapplicable(call, "`connectivity` %u is for volumes, and %s 2-D. Use 4 or 8.",
                            given,
                            call->job.batch ? "each image of this batch is" : "this image is");
    bool could_be_batch = call->job.kind == JOB_LABEL && !call->job.batch;
    return inapplicable(call,
                        "`connectivity` %u is for 2-D images, and this is a volume. Use 6, 18 or "
                        "26%s.",
                        given, could_be_batch ? ", or batch=true to label each plane alone" : "");
}

bool plan_image(struct call *call)
{
    const struct options *options = &call->options;
    unsigned rank = call->input.raster.rank;
    if (options->batch && rank == 2)
        return inapplicable(call, "`batch` needs a first axis of separate images, and this is "
                                  "one 2-D image. Leave it out, or send the shape (N, H, W).");
    if (!options->batch && rank == MAX_RANK)
        return failure_set(call->arena->failure, FAILURE_IMPOSSIBLE,
                           "This array has 4 axes, and an image has 2 or 3. %s",
                           call->job.kind == JOB_LABEL
                               ? "If the first holds separate volumes, give batch=true."
                               : "Search one volume at a time.");
    call->job.batch = options->batch;
    bool volume = rank - options->batch == 3;
    unsigned axes = AXIS_X | AXIS_Y | (volume ? AXIS_Z : 0);
    if (options->periodic.bits & ~axes)
        return inapplicable(call, "`periodic` names z, but a 2-D image has only the axes y and x.");
    call->job.periodic = options->periodic.all ? axes : options->periodic.bits;
    return plan_connectivity(call, volume) && plan_pixel_rule(call);
}
