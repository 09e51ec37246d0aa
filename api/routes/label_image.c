// Plans the components of an image.
#include "api/routes/label.h"

bool plan_label_image(struct api_call *call)
{
    call->job.label_dtype = call->options.label_dtype;
    return call->job.label_dtype == LABELS_INT32 || call->fields & FIELD_LABELS ||
           inapplicable(call, "`label_dtype` is the type of `labels`, which `fields` leaves out. "
                              "Ask for them, or drop `label_dtype`.");
}
