#include "api/core/call/checks.h"

#include <stdio.h>
#include <string.h>

#include "api/core/options/option_table.h"

struct route_names {
    char text[160];
};

static struct route_names routes_in(unsigned scope)
{
    struct route_names names = {""};
    for (const struct route *route = route_table; route->path; route++) {
        size_t used = strlen(names.text);
        if (route->scope & scope)
            snprintf(names.text + used, sizeof names.text - used, "%s%s %s", used ? " and " : "",
                     route->method, route->path);
    }
    return names;
}

bool check_options_suit_route(const struct api_call *call)
{
    const struct route *route = call->request.route;
    for (enum option option = 0; option < OPTION_COUNT; option++) {
        unsigned scope = option_table[option].scope;
        if (option_given(&call->options, option) && !(scope & route->scope))
            return inapplicable(call, "`%s` does not apply to %s %s. It is an option of %s.",
                                option_name(option), route->method, route->path,
                                routes_in(scope).text);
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
    if (!(option_table[option].scope & FOR_READERS))
        return true;
    if (call->held && option == OPTION_MIN_WEIGHT) // a resident graph keeps its weights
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

static bool check_field(const struct api_call *call, const struct choice *field)
{
    if (!(field->scope & call->request.route->scope))
        return inapplicable(call, "`fields` asks for `%s`, which only %s gives.", field->word,
                            routes_in(field->scope).text);
    bool image = call->input.kind == INPUT_IMAGE;
    return field->scope & (image ? FOR_IMAGES : FOR_GRAPHS) ||
           inapplicable(call, "`fields` asks for `%s`, which is for %s, and the input is %s.",
                        field->word, image ? "graphs" : "images", input_name(call->input.kind));
}

bool check_options_suit_input(const struct api_call *call)
{
    uint64_t used = call->decoding.options_used;
    for (enum option option = 0; option < OPTION_COUNT; option++)
        if (option_given(&call->options, option) &&
            !check_option_suits_input(call, option, used & OPTION_BIT(option)))
            return false;
    for (const struct choice *field = option_table[OPTION_FIELDS].choices; field->word; field++)
        if (call->options.fields & field->value && !check_field(call, field))
            return false;
    return true;
}

bool check_parts_were_used(const struct api_call *call)
{
    for (enum part part = 0; part < PART_COUNT; part++)
        if (call->decoding.parts[part].data && !(call->parts_used >> part & 1))
            return inapplicable(call,
                                "The part named `%s` has no meaning for this request. Leave it "
                                "out, or give the option that uses it.",
                                part_name(part));
    return true;
}
