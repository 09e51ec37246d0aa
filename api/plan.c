#include "api/plan.h"

#include "api/option_table.h"

static const struct {
    unsigned scope;
    const char *name;
} actions[] = {
    [API_LABEL] = {ON_LABEL, "POST /label"},
    [API_BFS] = {ON_BFS, "POST /bfs"},
    [API_PUT_GRAPH] = {ON_PUT, "PUT /graphs/{name}"},
};

bool check_route(const struct api_call *call)
{
    enum api_action action = call->request.action;
    for (enum option option = 0; option < OPTION_COUNT; option++) {
        unsigned scope = option_table[option].scope;
        if (option_given(&call->options, option) && !(scope & actions[action].scope))
            return inapplicable(call, "`%s` does not apply to %s. It is an option of %s%s.",
                                option_name(option), actions[action].name,
                                actions[scope & ON_LABEL ? API_LABEL : API_BFS].name,
                                scope & ON_LABEL && scope & ON_BFS ? " and POST /bfs" : "");
    }
    return true;
}

static const char *input_name(enum input_kind kind)
{
    return kind == INPUT_IMAGE ? "an image" : "a graph";
}

static bool check_option_suits_input(const struct api_call *call, enum option option, bool used)
{
    const struct input *input = &call->input;
    const char *name = option_name(option);
    bool image = input->kind == INPUT_IMAGE;
    if (!(option_table[option].scope & (image ? FOR_IMAGES : FOR_GRAPHS))) {
        if (call->held)
            return inapplicable(call, "`%s` is for images, not resident graphs. Leave it out.",
                                name);
        return inapplicable(call,
                            "`%s` is for %s, but the body was read as %s, in the format `%s`. "
                            "Leave it out, or if an array or table was misread, give input=%s.",
                            name, image ? "graphs" : "images", input_name(input->kind),
                            input->format, image ? "graph" : "image");
    }
    if (option > OPTION_MIN_WEIGHT)
        return true;
    if (call->held && !(used && option == OPTION_FORMAT))
        return inapplicable(call,
                            "`%s` says how a body is read, and a resident graph has been read "
                            "already. Give it to PUT /graphs/%s instead.",
                            name, call->held->name);
    return used ||
           inapplicable(call,
                        "`%s` has no meaning for this body, %s in the format `%s`. Leave it out.",
                        name, input_name(input->kind), input->format);
}

static void warn_about_direction(struct api_call *call)
{
    const struct input *input = &call->input;
    if (call->request.action == API_LABEL) {
        if (call->direction_given && input->graph.directed)
            add_warning(&call->warnings, "Components ignore direction: these are the weakly "
                                         "connected ones, not the strongly connected ones.");
    } else if (input->comment_says_directed && !call->direction_given && !input->graph.directed) {
        add_warning(&call->warnings,
                    "A comment in the file says \"Directed\", but its edges were taken to run "
                    "both ways. Give directed=true or directed=false%s.",
                    call->held ? " when you PUT it" : "");
    }
}

static bool plan_fields(struct api_call *call)
{
    const struct options *options = &call->options;
    enum route route = call_route(call);
    bool has_target = option_given(options, OPTION_TARGET);
    if (option_given(options, OPTION_FIELDS))
        call->fields = options->fields;
    else if (route == ROUTE_LABEL)
        call->fields = FIELD_LABELS;
    else
        call->fields = has_target ? FIELD_PATH : FIELD_DISTANCES;
    unsigned foreign = call->fields & ~route_fields(route);
    if (foreign)
        return inapplicable(call, "`fields` asks for `%s`, which only %s gives.",
                            option_choice(OPTION_FIELDS, (size_t)__builtin_ctz(foreign)),
                            actions[route == ROUTE_LABEL ? API_BFS : API_LABEL].name);
    if (call->fields & FIELD_PATH && !has_target)
        return inapplicable(call, "`fields` asks for `path`, which needs a `target` to lead to.");
    call->job.fields = call->fields;
    return true;
}

// No input has 2^31 elements, so any larger number means the same.
static uint32_t clamp_count(uint64_t count)
{
    return count > INT32_MAX ? (uint32_t)INT32_MAX + 1 : (uint32_t)count;
}

static bool plan_labelling(struct api_call *call)
{
    const struct options *options = &call->options;
    call->job.min_size = clamp_count(options->min_size);
    call->job.largest = clamp_count(options->largest);
    call->job.label_dtype = options->label_dtype;
    if (options->label_dtype == LABELS_INT32)
        return true;
    if (call->input.kind == INPUT_GRAPH)
        return inapplicable(call, "`label_dtype` can only be int32 for a graph. Leave it out.");
    return call->fields & FIELD_LABELS ||
           inapplicable(call, "`label_dtype` is the type of `labels`, which `fields` leaves out. "
                              "Ask for them, or drop `label_dtype`.");
}

bool plan_call(struct api_call *call, uint64_t options_used)
{
    struct job *job = &call->job;
    bool image = call->input.kind == INPUT_IMAGE;
    if (image && call->request.action == API_PUT_GRAPH)
        return fail(call->arena->failure, FAILURE_IMPOSSIBLE,
                    "Only a graph can be resident, and this `%s` body was read as an image. If it "
                    "is an array of edges, give input=graph.",
                    call->input.format);
    for (enum option option = 0; option < OPTION_COUNT; option++)
        if (option_given(&call->options, option) &&
            !check_option_suits_input(call, option, options_used & OPTION_BIT(option)))
            return false;
    if (!image)
        warn_about_direction(call);
    job->control = call->request.control;
    if (call->request.action == API_PUT_GRAPH)
        return true;

    if (image)
        job->raster = &call->input.raster;
    else if (call->held)
        job->resident = call->held->resident;
    else
        job->graph = &call->input.graph;
    job->profile = call->options.profile;
    job->has_max_depth = option_given(&call->options, OPTION_MAX_DEPTH);
    job->max_depth = clamp_count(call->options.max_depth);
    return (!image || plan_image(call)) && plan_fields(call) &&
           (call_route(call) == ROUTE_LABEL ? plan_labelling(call) : plan_search(call)) &&
           plan_algorithm(call) && plan_output(call);
}
