#include "api/exchange/choose_form.h"

#include "api/core/options/option_table.h"

enum {
    PER_ELEMENT_FIELDS = FIELD_LABELS | FIELD_DISTANCES | FIELD_PREDECESSORS | FIELD_CLEANED |
                         FIELD_EDT | FIELD_REPRESENTATIVES | FIELD_DEGREES | FIELD_NEAREST,
    TABLE_FIELDS =
        FIELD_STATS | FIELD_CONTACTS | FIELD_OVERLAPS | FIELD_VISITED | FIELD_BRIDGES | FIELD_EDGES
};

static bool is_one_field(unsigned fields)
{
    return fields && !(fields & (fields - 1));
}

// Each objection ends a sentence about the form. NULL if there is none.
static const char *objection_to_one_array(const struct call *call, enum output output)
{
    if (!is_one_field(call->fields) || call->fields & TABLE_FIELDS || call->options.separately)
        return "holds exactly one array, and `fields` asks for something else. Use output=npz or "
               "output=json, or for `stats` alone output=csv";
    if (call->input.kind == INPUT_GRAPH && call->input.ids.kind != IDS_RANGE)
        return "has no place for ids, and this graph's are strings or have gaps, so positions "
               "would mislead. Use output=npz, csv or json, which list `vertices`";
    if (call->fields == FIELD_REPRESENTATIVES)
        return "has no place for ids, which `representatives` are. Use output=npz, csv or json";
    if (call->fields == FIELD_NEAREST && call->input.kind == INPUT_GRAPH && call->input.ids.first)
        return "has no place for ids, which `nearest` gives. Use output=npz, csv or json";
    if (output == OUTPUT_NIFTI && call->input.kind == INPUT_GRAPH)
        return "holds images, not graphs. Use output=npz, csv or json";
    if ((output == OUTPUT_TIFF || output == OUTPUT_NIFTI) && !(call->fields & PER_ELEMENT_FIELDS))
        return "holds labels, distances or predecessors, not a list. Ask for one of those in "
               "`fields`, or use output=npy";
    return NULL;
}

static const char *objection_to_table(const struct call *call)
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

static const char *objection_to_picture(const struct call *call)
{
    if (call->input.kind == INPUT_GRAPH)
        return "draws images, not graphs. Use output=json, csv or npz";
    if (!call->fields || call->options.separately ||
        call->fields & ~(unsigned)(FIELD_LABELS | FIELD_DISTANCES | FIELD_PATH))
        return "shows labels, or distances and the path, and `fields` asks for something else. "
               "Leave `fields` out, or use output=json or npz";
    return NULL;
}

static const char *objection_to(const struct call *call, enum output output)
{
    if (output != OUTPUT_CSV && option_given(&call->options, OPTION_ESCAPE))
        return "has no use for `escape`, which is for output=csv";
    if (output != OUTPUT_PNG && call->options.overlay)
        return "has no use for `overlay`, which is for output=png";
    if (output_forms[output].one_array)
        return objection_to_one_array(call, output);
    if (output == OUTPUT_RUNS &&
        (call->input.kind != INPUT_IMAGE || !(call->fields & FIELD_LABELS)))
        return "holds the labels of an image, and this request asks for none. Use output=npz";
    if (output == OUTPUT_CSV)
        return objection_to_table(call);
    return output == OUTPUT_PNG ? objection_to_picture(call) : NULL;
}

// Some forms need the job to lay out its result for them.
static void ask_job_for(enum output form, struct job *job)
{
    job->labels_as_runs = form == OUTPUT_RUNS;
    job->search.as_rows = form == OUTPUT_CSV;
    job->search.with_foreground = form == OUTPUT_PNG;
    if (form == OUTPUT_PNG && job->kind == JOB_SEARCH)
        job->fields = FIELD_DISTANCES | (job->search.has_target ? FIELD_PATH : 0);
}

bool choose_form(struct exchange *exchange)
{
    struct call *call = exchange->call;
    bool by_option = option_given(&call->options, OPTION_OUTPUT);
    const enum output *wanted = by_option ? &call->options.output : exchange->question->forms;
    size_t count = by_option ? 1 : exchange->question->form_count, choice = 0;
    exchange->has_form = count > 0;
    exchange->form = OUTPUT_JSON;
    if (!(option_table[OPTION_OUTPUT].scope & call->operation->scope))
        return true;
    if (count == 0) { // values are laid out as in the columns format
        const char *objection = objection_to(call, OUTPUT_COLUMNS);
        return !objection || inapplicable(call, "An answer as arrays %s.", objection);
    }
    while (choice < count && objection_to(call, wanted[choice]))
        choice++;
    if (choice == count)
        return inapplicable(
            call, "output=%s%s %s.", option_word(OPTION_OUTPUT, wanted[0]),
            by_option || wanted[0] == OUTPUT_JSON ? "" : ", which the Accept header asks for,",
            objection_to(call, wanted[0]));
    exchange->form = wanted[choice];
    ask_job_for(exchange->form, &call->job);
    return true;
}
