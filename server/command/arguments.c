// Every option of an operation is a flag. Values go through the option table, as a query's do.
#include <stdlib.h>
#include <string.h>

#include "api/core/call/checks.h"
#include "api/core/common/words.h"
#include "api/core/options/option_table.h"
#include "server/command/command.h"
#include "server/command/destination.h"

enum { MAX_JOBS = 1024, HELP_COLUMN = 28, HELP_WIDTH = 100 };

// Those of the daemon's flags that matter without a socket. All but the first take a value.
static const char *const engine_flags[] = {"portable",     "device",    "max-body",  "max-pixels",
                                           "max-vertices", "max-edges", "max-memory"};

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define usage_error(parser, ...)                                                                   \
    failure_set((parser)->arena->failure, FAILURE_BAD_OPTION, __VA_ARGS__)

struct parser {
    struct file_command *command;
    struct arena *arena;
    struct options options; // to check them before the device is opened
    char *const *rest;
    char **engine_arguments;
    size_t engine_argument_count;

    const char *flag; // as it was written, without its value
    int flag_size;
    const char *value; // after '=', or NULL
};

static bool spells(const char *written, size_t size, const char *name)
{
    for (size_t i = 0; i < size; i++)
        if ((written[i] == '_' ? '-' : written[i]) != (name[i] == '_' ? '-' : name[i]))
            return false;
    return !name[size];
}

static bool flag_is(const struct parser *parser, const char *name)
{
    return parser->flag[1] == '-' && spells(parser->flag + 2, (size_t)parser->flag_size - 2, name);
}

static bool take_value(struct parser *parser)
{
    if (!parser->value && *parser->rest)
        parser->value = *parser->rest++;
    return parser->value ||
           usage_error(parser, "%.*s needs a value.", parser->flag_size, parser->flag);
}

static bool add_option(struct parser *parser, enum option option, const char *value)
{
    struct file_command *command = parser->command;
    size_t size = value ? strlen(value) : 0;
    command->parameters[command->parameter_count++] =
        (struct parameter){option_name(option), value, size};
    return options_set_text(&parser->options, parser->arena, option_name(option), value, size);
}

// After a flag that may stand alone, the next word is its value only if it can be: else a file.
static bool could_be_value(const struct parser *parser, enum option option, const char *word)
{
    struct failure ignored = {0};
    struct arena arena = {.budget = parser->arena->budget, .failure = &ignored};
    struct options options = {0};
    bool could = options_set_text(&options, &arena, option_name(option), word, strlen(word));
    arena_release(&arena);
    return could;
}

static bool read_option(struct parser *parser, enum option option)
{
    bool stands_alone = option_may_stand_alone(option) &&
                        !(*parser->rest && could_be_value(parser, option, *parser->rest));
    if (!stands_alone && !take_value(parser))
        return false;
    if (option == OPTION_OUTPUT && strpbrk(parser->value, "./"))
        return usage_error(parser, "--output names a form, such as csv. For a file, use -o %.200s.",
                           parser->value);
    return add_option(parser, option, parser->value);
}

static bool read_jobs(struct parser *parser)
{
    char *end = NULL;
    uint64_t jobs = parser->command->jobs = strtoull(parser->value, &end, 10);
    return (!*end && jobs >= 1 && jobs <= MAX_JOBS) ||
           usage_error(parser, "--jobs takes 1 to %d, not \"%.80s\".", MAX_JOBS, parser->value);
}

static bool is_offered(enum option option, const struct operation *operation)
{
    return option != OPTION_GRAPH && option != OPTION_VERSION &&
           option_table[option].scope & operation->scope;
}

static void spell_as_flag(char flag[static 32], const char *name)
{
    snprintf(flag, 32, "%s", name);
    for (char *at = flag; (at = strchr(at, '_'));)
        *at = '-';
}

static bool refuse_flag(struct parser *parser)
{
    char wrote[80], nearest[32];
    snprintf(wrote, sizeof wrote, "%.*s", parser->flag_size, parser->flag);
    struct word_list names = {.wrote = wrote + strspn(wrote, "-")};
    for (enum option option = 0; option < OPTION_COUNT; option++)
        if (is_offered(option, parser->command->operation))
            word_list_add(&names, option_name(option));
    spell_as_flag(nearest, names.nearest);
    return usage_error(parser, "There is no flag %s. Did you mean --%s? --help lists them all.",
                       wrote, nearest);
}

static bool read_flag(struct parser *parser, char *argument)
{
    struct file_command *command = parser->command;
    parser->flag = argument;
    parser->flag_size = (int)strcspn(argument, "=");
    parser->value = argument[parser->flag_size] ? argument + parser->flag_size + 1 : NULL;
    if (spells(argument, (size_t)parser->flag_size, "-o"))
        return take_value(parser) && (command->destination = parser->value);
    if (flag_is(parser, "jobs"))
        return take_value(parser) && read_jobs(parser);
    for (enum part part = 0; part < PART_COUNT; part++)
        if (flag_is(parser, part_table[part].flag))
            return take_value(parser) && (command->beside[part] = parser->value);
    for (size_t i = 0; i < COUNT(engine_flags); i++) {
        if (!flag_is(parser, engine_flags[i]))
            continue;
        parser->engine_arguments[parser->engine_argument_count++] = argument;
        if (i > 0 && !parser->value && *parser->rest)
            parser->engine_arguments[parser->engine_argument_count++] = *parser->rest++;
        return true;
    }
    for (enum option option = 0; option < OPTION_COUNT; option++)
        if (option != OPTION_GRAPH && flag_is(parser, option_name(option)))
            return read_option(parser, option);
    return refuse_flag(parser);
}

// With no output asked for, only the summary is worth printing, or what a target or a second
// image is for.
static bool choose_form(struct parser *parser)
{
    struct file_command *command = parser->command;
    const struct options *options = &parser->options;
    if (option_given(options, OPTION_OUTPUT)) {
        command->form = options->output;
        return true;
    }
    command->form = OUTPUT_JSON;
    if (!command->destination)
        return option_given(options, OPTION_FIELDS) || option_given(options, OPTION_TARGET) ||
               command->beside[PART_TARGET] || command->beside[PART_INTENSITY] ||
               command->beside[PART_REFERENCE] || add_option(parser, OPTION_FIELDS, "none");
    return destination_form(command->destination, &command->form, parser->arena->failure) &&
           add_option(parser, OPTION_OUTPUT, option_word(OPTION_OUTPUT, command->form));
}

bool file_command_parse(struct file_command *command, const struct operation *operation,
                        char *const *arguments, struct arena *arena)
{
    size_t room = 2; // for an option of choose_form's, and a NULL
    while (arguments[room - 2])
        room++;
    *command =
        (struct file_command){.operation = operation,
                              .parameters = arena_zeroed(arena, room, sizeof *command->parameters),
                              .files = arena_zeroed(arena, room, sizeof *command->files)};
    struct parser parser = {.command = command,
                            .arena = arena,
                            .rest = arguments,
                            .engine_arguments = arena_zeroed(arena, room, sizeof(char *))};
    if (!command->parameters || !command->files || !parser.engine_arguments)
        return false;
    for (bool only_files = false; *parser.rest;) {
        char *argument = *parser.rest++;
        if (only_files || argument[0] != '-' || is_standard_stream(argument))
            command->files[command->file_count++] = argument;
        else if (strcmp(argument, "--") == 0)
            only_files = true;
        else if (!read_flag(&parser, argument))
            return false;
    }
    if (command->file_count == 0)
        return usage_error(&parser, "Name at least one file, or - for standard input. Try --help.");
    if (command->destination && is_standard_stream(command->destination))
        command->destination = NULL;
    return check_options_suit_operation(&parser.options, operation, arena->failure) &&
           choose_form(&parser) && settings_parse(&command->settings, parser.engine_arguments);
}

static void print_flag(const char *dashes, const char *name, const char *value, const char *help)
{
    char flag[32];
    spell_as_flag(flag, name);
    int column = printf("  %s%s %s", dashes, flag, value);
    while (*help) {
        int word = (int)strcspn(help, " ");
        if (column + 1 + word > HELP_WIDTH) {
            putchar('\n');
            column = 0;
        }
        column +=
            printf("%*s%.*s", column < HELP_COLUMN ? HELP_COLUMN - column : 1, "", word, help);
        help += word + strspn(help + word, " ");
    }
    putchar('\n');
}

static void print_option(enum option option, const struct operation *operation)
{
    const struct option_row *row = &option_table[option];
    struct word_list words = {0};
    struct choice choice;
    for (size_t i = 0; (choice = option_choice(option, i)).word; i++)
        if (!choice.scope || choice.scope & operation->scope)
            word_list_add(&words, choice.word);
    char help[640];
    snprintf(help, sizeof help, "%s%s%s%s", row->help, words.size ? " [" : "", words.text,
             words.size ? "]" : "");
    print_flag("--", row->name,
               row->type == VALUE_FLAG          ? ""
               : option_may_stand_alone(option) ? "[VALUE]"
                                                : "VALUE",
               help);
}

void file_command_print_help(const struct operation *operation)
{
    printf("Usage: skerry %s FILE... [FLAGS]\n\n"
           "Does to each file what POST /%s does, with no daemon. `-` is standard input.\n\n",
           operation->name, operation->name);
    print_flag("-", "o", "PATH",
               "Where to write, in the form of its extension. Without it, the summary is printed "
               "as JSON. For many files: one .csv or .json, a folder with --output, or a pattern "
               "such as out/{name}.tif.");
    print_flag("--", "jobs", "COUNT",
               "How many files to read at once. By default one for each core.");
    for (enum part part = 0; part < PART_COUNT; part++)
        if (part_table[part].scope & operation->scope)
            print_flag("--", part_table[part].flag, "FILE", part_table[part].help);
    puts("\nOptions:");
    for (enum option option = 0; option < OPTION_COUNT; option++)
        if (is_offered(option, operation))
            print_option(option, operation);
    printf("\nAs in `skerry --help`:");
    for (size_t i = 0; i < COUNT(engine_flags); i++)
        printf(" --%s", engine_flags[i]);
    puts("\nThe exit status is 1 if any file failed, and 2 if the command was wrong.");
}
