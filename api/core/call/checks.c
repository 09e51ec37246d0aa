#include "api/core/call/checks.h"

#include <string.h>

#include "api/core/options/option_table.h"

struct operation_names {
    char text[80];
};

static struct operation_names operations_in(unsigned scope)
{
    struct operation_names names = {""};
    static const struct {
        unsigned scope;
        const char *name;
    } all[] = {{ON_LABEL, "/label"},
               {ON_BFS, "/bfs"},
               {ON_PUT, "PUTs and appends"},
               {ON_REMOVE, "removals"},
               {ON_EXPORT, "exports"}};
    scope &= ON_LABEL | ON_BFS | ON_PUT | ON_REMOVE | ON_EXPORT;
    char *end = names.text;
    for (size_t i = 0; i < sizeof all / sizeof *all; i++) {
        if (!(scope & all[i].scope))
            continue;
        scope &= ~all[i].scope;
        end = stpcpy(stpcpy(end, end == names.text ? "" : scope ? ", " : " and "), all[i].name);
    }
    return names;
}

bool check_options_suit_operation(const struct options *options, const struct operation *operation,
                                  struct failure *failure)
{
    for (enum option option = 0; option < OPTION_COUNT; option++) {
        unsigned scope = option_table[option].scope;
        if (option_given(options, option) && !(scope & operation->scope))
            return failure_set(failure, FAILURE_INAPPLICABLE,
                               "`%s` does not apply to `%s`. It is an option of %s.",
                               option_name(option), operation->name, operations_in(scope).text);
    }
    return true;
}

static const char *input_name(enum input_kind kind)
{
    return kind == INPUT_IMAGE ? "an image" : "a graph";
}

static bool check_option_suits_input(const struct call *call, enum option option, bool used)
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

// A member of a set, such as a field, may apply more narrowly than its option.
static bool check_members(const struct call *call, enum option option, unsigned asked)
{
    bool image = call->input.kind == INPUT_IMAGE;
    for (const struct choice *member = option_table[option].choices; member->word; member++) {
        if (!(asked & member->value))
            continue;
        if (!(member->scope & call->operation->scope))
            return inapplicable(call, "`%s` asks for `%s`, which only %s gives.",
                                option_name(option), member->word,
                                operations_in(member->scope).text);
        if (!(member->scope & (image ? FOR_IMAGES : FOR_GRAPHS)))
            return inapplicable(call, "`%s` asks for `%s`, which is for %s, and the input is %s.",
                                option_name(option), member->word, image ? "graphs" : "images",
                                input_name(call->input.kind));
    }
    return true;
}

bool check_options_suit_input(const struct call *call)
{
    uint64_t used = call->input.options_used;
    for (enum option option = 0; option < OPTION_COUNT; option++)
        if (option_given(&call->options, option) &&
            !check_option_suits_input(call, option, used & OPTION_BIT(option)))
            return false;
    return check_members(call, OPTION_FIELDS, call->options.fields) &&
           check_members(call, OPTION_MEASURE, call->options.measure);
}

bool check_parts_were_used(const struct call *call)
{
    for (enum part part = 0; part < PART_COUNT; part++)
        if (call->seconds[part].is_given && !(call->parts_used >> part & 1))
            return inapplicable(call,
                                "The part named `%s` has no meaning for this request. Leave it "
                                "out, or give the option that uses it.",
                                part_name(part));
    return true;
}
