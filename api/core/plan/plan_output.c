// Picks the form of the reply, and refuses one that could not hold all that was asked for.
#include "api/core/call/accept.h"
#include "api/core/options/option_table.h"
#include "api/core/plan/query.h"

enum {
    PER_ELEMENT_FIELDS =
        FIELD_LABELS | FIELD_DISTANCES | FIELD_PREDECESSORS | FIELD_CLEANED | FIELD_REPRESENTATIVES,
    TABLE_FIELDS = FIELD_STATS | FIELD_CONTACTS | FIELD_VISITED
};

static bool is_one_field(unsigned fields)
{
    return fields && !(fields & (fields - 1));
}

// Each objection ends a sentence about the form. NULL if there is none.
static const char *objection_to_one_array(const struct api_call *call, enum output output)
{
    if (!is_one_field(call->fields) || call->fields & TABLE_FIELDS || call->options.separately)
        return "holds exactly one array, and `fields` asks for something else. Use output=npz or "
               "output=json, or for `stats` alone output=csv";
    if (call->input.kind == INPUT_GRAPH && call->input.ids.kind != IDS_RANGE)
        return "has no place for ids, and this graph's are strings or have gaps, so positions "
               "would mislead. Use output=npz, csv or json, which list `vertices`";
    if (call->fields == FIELD_REPRESENTATIVES)
        return "has no place for ids, which `representatives` are. Use output=npz, csv or json";
    if (output == OUTPUT_NIFTI && call->input.kind == INPUT_GRAPH)
        return "holds images, not graphs. Use output=npz, csv or json";
    if ((output == OUTPUT_TIFF || output == OUTPUT_NIFTI) && !(call->fields & PER_ELEMENT_FIELDS))
        return "holds labels, distances or predecessors, not a list. Ask for one of those in "
               "`fields`, or use output=npy";
    return NULL;
}

static const char *objection_to_table(const struct api_call *call)
{
    unsigned fields = call->fields;
    if (fields & PER_ELEMENT_FIELDS && call->input.kind == INPUT_IMAGE)
        return call->job.kind == JOB_LABEL
                   ? "has no row for each pixel. Give fields=stats for a row for each component, "
                     "or use output=npy or tiff"
                   : "has no row for each pixel. Give fields=path or fields=levels, or use "
                     "output=npy or tiff";
    if (is_one_field(fields) || (fields && !(fields & ~(unsigned)PER_ELEMENT_FIELDS)) ||
        (!fields && call->options.separately))
        return NULL;
    return "holds one table: give `fields` one field, or distances,predecessors; or use "
           "output=json or npz";
}

static const char *objection_to_picture(const struct api_call *call)
{
    if (call->input.kind == INPUT_GRAPH)
        return "draws images, not graphs. Use output=json, csv or npz";
    if (!call->fields || call->options.separately ||
        call->fields & ~(unsigned)(FIELD_LABELS | FIELD_DISTANCES | FIELD_PATH))
        return "shows labels, or distances and the path, and `fields` asks for something else. "
               "Leave `fields` out, or use output=json or npz";
    return NULL;
}

static const char *objection_to(const struct api_call *call, enum output output)
{
    if (output != OUTPUT_CSV && option_given(&call->options, OPTION_ESCAPE))
        return "has no use for `escape`, which is for output=csv";
    if (output_forms[output].one_array)
        return objection_to_one_array(call, output);
    if (output == OUTPUT_RUNS &&
        (call->input.kind != INPUT_IMAGE || !(call->fields & FIELD_LABELS)))
        return "holds the labels of an image, and this request asks for none. Use output=npz";
    if (output == OUTPUT_CSV)
        return objection_to_table(call);
    return output == OUTPUT_PNG ? objection_to_picture(call) : NULL;
}

bool plan_output(struct api_call *call)
{
    enum output wanted[OUTPUT_COUNT] = {call->options.output};
    bool by_option = option_given(&call->options, OPTION_OUTPUT);
    size_t count = by_option ? 1 : accepted_outputs(call->request.accept, wanted);
    size_t choice = 0;
    while (choice < count && objection_to(call, wanted[choice]))
        choice++;
    if (choice == count)
        return inapplicable(
            call, "output=%s%s %s.", option_word(OPTION_OUTPUT, wanted[0]),
            by_option || wanted[0] == OUTPUT_JSON ? "" : ", which the Accept header asks for,",
            objection_to(call, wanted[0]));
    call->output = wanted[choice];
    call->job.labels_as_runs = call->output == OUTPUT_RUNS;
    if (call->output == OUTPUT_PNG && call->job.kind == JOB_SEARCH)
        call->job.fields = FIELD_DISTANCES | (call->job.search.has_target ? FIELD_PATH : 0);
    return true;
}
