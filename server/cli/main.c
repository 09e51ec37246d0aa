#include <stdlib.h>
#include <string.h>

#include "api/core/plan/operations.h"
#include "server/cli/commands.h"
#include "server/command/command.h"
#include "server/daemon/observe/log.h"

static const struct command {
    const char *name, *help;
    int (*run)(struct settings *settings); // NULL for one that is an operation, run on files
} commands[] = {
    {"serve", "Answer POST /label and POST /bfs (the default)", command_serve},

    {"label", "Find the components of files, with no daemon. See `skerry label --help`", NULL},
    {"bfs", "Search files, likewise", NULL},
    {"devices", "List the Vulkan devices, and say why any is unusable", command_devices},
    {"health", "Exit with 0 if the daemon at --listen is ready", command_health},
};

enum { COMMAND_COUNT = sizeof commands / sizeof *commands };

static void print_help(void)
{
    puts("Connected components and breadth-first search on a Vulkan device.\n\n"
         "Usage: skerry [COMMAND] [FLAGS]\n\nCommands:");
    for (size_t i = 0; i < COMMAND_COUNT; i++)
        printf("  %-8s %s\n", commands[i].name, commands[i].help);
    puts("\nFlags of the daemon:");
    settings_print_flags(stdout);
    puts("  --help, --version\n\n"
         "Each flag has an environment twin: SKERRY_MAX_BODY for --max-body. The flag wins.\n"
         "A SIZE may end in K, M or G, powers of 1024. Limits with no default shown follow from\n"
         "the memory of the host and the device; GET /info reports them.");
}

static bool is_asked(char *const *arguments, const char *word)
{
    while (*arguments && strcmp(*arguments, word) && strcmp(*arguments, "--"))
        arguments++;
    return *arguments && !strcmp(*arguments, word);
}

int main(int argc, char **argv)
{
    char **arguments = argv + (argc > 0);
    const struct command *command = commands;
    for (size_t i = 0; i < COMMAND_COUNT; i++) {
        if (*arguments && !strcmp(*arguments, commands[i].name)) {
            command = &commands[i];
            arguments++;
            break;
        }
    }
    if (is_asked(arguments, "--help") || is_asked(arguments, "-h")) {
        if (command->run)
            print_help();
        else
            file_command_print_help(operation_named(command->name));
        return EXIT_SUCCESS;
    }
    if (is_asked(arguments, "--version")) {
        puts("skerry " SKERRY_VERSION);
        return EXIT_SUCCESS;
    }
    if (!command->run)
        return file_command_main(operation_named(command->name), arguments);
    static struct settings settings;
    if (!settings_parse(&settings, arguments))
        return EXIT_USAGE;
    log_use_json(!strcmp(settings.log_format, "json"));
    return command->run(&settings);
}
