// Plans the components of an image.
#include "api/core/plan/label.h"
#include "api/core/plan/plan_measures.h"
#include "api/core/plan/plan_spacing.h"

// An axis that wraps has no border, and nor has one of length 1.
static bool plan_border_options(struct call *call)
{
    const struct options *options = &call->options;
    struct job *job = &call->job;
    unsigned axes = AXIS_X | AXIS_Y | (job->raster->rank - job->batch == 3 ? AXIS_Z : 0);
    unsigned bordered = axes & ~job->periodic, long_axes = 0;
    for (unsigned axis = 0; axes >> axis; axis++)
        long_axes |= (job->raster->shape[job->raster->rank - 1 - axis] > 1) << axis;
    if (options->clear_border.bits & ~axes)
        return inapplicable(call,
                            "`clear_border` names z, but a 2-D image has only the axes y and x.");
    if (options->clear_border.bits & job->periodic || (options->clear_border.all && !bordered))
        return inapplicable(call, "`clear_border` asks for the border of an axis that has none, "
                                  "because `periodic` wraps it. Name other axes in one of them.");
    if (options->fill_holes == UINT64_MAX && job->periodic & long_axes && !(bordered & long_axes))
        return inapplicable(call, "With every axis periodic there is no border, so fill_holes=true "
                                  "would fill all the background. Give it a greatest size.");
    job->filter.clear_border = options->clear_border.all ? bordered : options->clear_border.bits;
    job->rule.largest_hole = clamp_count(options->fill_holes);
    return true;
}

static bool plan_per_value(struct call *call)
{
    struct job *job = &call->job;
    job->filter.per_value = call->options.per_value;
    if (!job->filter.per_value)
        return true;
    if (!job->filter.largest)
        return inapplicable(call, "`per_value` makes `largest` count within each value, so it "
                                  "needs `largest`: largest=1 keeps the largest piece of each.");
    if (call->options.mode != MODE_VALUE)
        return inapplicable(call, "`per_value` chooses among the pieces of each value, so it "
                                  "needs mode=value.");
    return job->rule.delta.real == 0 ||
           inapplicable(call, "With `delta` a component can hold several values, so `per_value` "
                              "has no meaning. Leave out one of them.");
}

static bool plan_distances(struct call *call)
{
    const struct options *options = &call->options;
    struct job *job = &call->job;
    job->rule.splits = option_given(options, OPTION_SPLIT) && options->split >= 0;
    job->rule.split_tolerance = options->split;
    job->rule.expansion = options->expand.real;
    const char *user = job->rule.splits          ? "`split`"
                       : job->rule.expansion > 0 ? "`expand`"
                       : job->fields & FIELD_EDT ? "fields=edt"
                                                 : NULL;
    if (user && job->periodic)
        return inapplicable(call,
                            "The distances of %s do not wrap around, so it cannot go with "
                            "`periodic`. Leave out one of them.",
                            user);
    return !job->rule.splits || !job->measure.given ||
           inapplicable(call, "mode=given keeps each value as one object, which `split` would "
                              "part. Use mode=value.");
}

static bool asks_to_drop(const struct call *call)
{
    return filter_is_set(&call->job.filter) || option_given(&call->options, OPTION_MIN_SIZE) ||
           option_given(&call->options, OPTION_MIN_PHYSICAL_SIZE) ||
           option_given(&call->options, OPTION_MAX_PHYSICAL_SIZE);
}

static bool plan_classes(struct call *call)
{
    struct pixel_rule *rule = &call->job.rule;
    rule->classes = call->options.values.values;
    rule->class_count = call->options.values.count;
    if (rule->class_count == 0)
        return true;
    if (!rule->by_value)
        return inapplicable(call, "`values` names classes, so it needs mode=value or mode=given.");
    if (rule->delta.real > 0)
        return inapplicable(call, "With `delta` a component can hold several values, so `values` "
                                  "has no meaning. Leave out one of them.");
    return rule->largest_hole || asks_to_drop(call) ||
           inapplicable(call, "`values` says which classes `fill_holes` and the filters, such as "
                              "`min_size` and `largest`, act on. Give one of those.");
}

static bool plan_sieve(struct call *call)
{
    call->job.filter.sieve = call->options.sieve;
    if (!call->options.sieve)
        return true;
    if (!(call->fields & FIELD_CLEANED))
        return inapplicable(call, "`sieve` changes `cleaned`, which `fields` leaves out. Give "
                                  "fields=cleaned.");
    if (!call->job.rule.by_value)
        return inapplicable(call, "`sieve` hands a component to a neighbour of another value, so "
                                  "it needs mode=value or mode=given.");
    return asks_to_drop(call) ||
           inapplicable(call, "`sieve` acts on the components that a filter drops. Give one, such "
                              "as `min_size`.");
}

bool plan_label_image(struct call *call)
{
    call->job.measure.kinds = call->options.measure;
    call->job.label_dtype = call->options.label_dtype;
    if (call->job.label_dtype != LABELS_INT32 && !(call->fields & FIELD_LABELS))
        return inapplicable(call, "`label_dtype` is the type of `labels`, which `fields` leaves "
                                  "out. Ask for them, or drop `label_dtype`.");
    return plan_border_options(call) && plan_per_value(call) && plan_distances(call) &&
           plan_classes(call) && plan_sieve(call) && plan_measures(call) && plan_spacing(call);
}
