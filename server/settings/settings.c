#include "server/settings/settings.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include "api/core/engine/settings.h"

#define AT(field) offsetof(struct settings, field)

static const double DEFAULT_TIMEOUT = 60; // an engine alone has none

// The engine's own are in api/core/engine/settings.c.
static const struct setting daemon_settings[] = {
    {"listen", "ADDRESS", SETTING_TEXT, AT(listen), "127.0.0.1:8080",
     .help = "HOST:PORT (port 0 picks one) or unix:PATH"},
    {"token", "TOKEN", SETTING_SECRET, AT(token), .help = "Require this bearer token"},
    {"token-file", "PATH", SETTING_SECRET, AT(token_file),
     .help = "Require the token in this file"},
    {"allow-origin", "ORIGINS", SETTING_TEXT, AT(allow_origin),
     .help = "Other web pages that may call, or *"},
    {"preload", "DIR", SETTING_TEXT, AT(preload),
     .help = "Put each file there as a graph, before listening"},
    {"max-queue", "COUNT", SETTING_SIZE, AT(engine.max_queue), "64", .most = 1 << 20,
     .help = "Requests that may wait for the device"},
    {"max-connections", "COUNT", SETTING_SIZE, AT(max_connections), "512", .least = 1,
     .most = 1 << 16, .help = "Open connections; idle ones give way"},
    {"client-timeout", "SECONDS", SETTING_SECONDS, AT(client_timeout), "30",
     .help = "Longest a client may idle or stall"},
    {"min-rate", "SIZE", SETTING_SIZE, AT(min_rate), "64K", .least = 1, .most = (uint64_t)1 << 50,
     .help = "Bytes a second a client must send or read"},
    {"drain-delay", "SECONDS", SETTING_DELAY, AT(drain_delay), "0",
     .help = "After SIGTERM, not ready but still taking jobs"},
    {"log-format", "text|json", SETTING_CHOICE, AT(log_format), "text",
     .help = "Form of the log on stderr"},
    {"warm-up", "auto|on|off", SETTING_CHOICE, AT(warm_up), "auto",
     .help = "Compile for common calls first; auto: on a GPU"},
    {0},
};

__attribute__((format(printf, 1, 2))) static bool complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("skerry: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    return false;
}

// Takes one flag, with its value, from the front of `*arguments`.
static bool take_flag(struct settings *settings, char *const **arguments, struct failure *failure)
{
    const char *argument = *(*arguments)++;
    size_t length = strcspn(argument, "=");
    const struct setting *own = NULL, *flag = NULL;
    if (!strncmp(argument, "--", 2)) {
        own = setting_named(daemon_settings, argument + 2, length - 2);
        flag = own ? own : setting_named(engine_setting_table, argument + 2, length - 2);
    }
    if (!flag)
        return failure_set(failure, FAILURE_UNKNOWN_OPTION,
                           "there is no flag or command '%.*s'. Try --help.", (int)length,
                           argument);
    char origin[64];
    snprintf(origin, sizeof origin, "--%s", flag->name);
    const char *text = argument[length]               ? argument + length + 1
                       : flag->kind == SETTING_SWITCH ? "true"
                                                      : *(*arguments)++;
    if (!text)
        return failure_set(failure, FAILURE_BAD_OPTION, "%s needs a value: %s %s.", origin, origin,
                           flag->placeholder);
    return setting_set(own ? (void *)settings : &settings->engine, flag, origin, text, failure);
}

bool settings_parse(struct settings *settings, char *const *arguments)
{
    *settings = (struct settings){.engine.timeout_seconds = DEFAULT_TIMEOUT};
    struct failure failure = {0};
    bool parsed = settings_start(settings, daemon_settings, &failure) &&
                  settings_start(&settings->engine, engine_setting_table, &failure);
    while (parsed && *arguments)
        parsed = take_flag(settings, &arguments, &failure);
    return parsed || complain("%s", failure.detail);
}

static bool read_token_file(struct settings *settings)
{
    FILE *file = fopen(settings->token_file, "r");
    if (!file)
        return complain("cannot read --token-file %s: %s.", settings->token_file, strerror(errno));
    char *token = settings->token_in_file;
    size_t length = fread(token, 1, sizeof settings->token_in_file - 1, file);
    fclose(file);
    while (length && isspace((unsigned char)token[length - 1]))
        length--;
    token[length] = '\0';
    settings->token = token;
    return true;
}

bool settings_load_token(struct settings *settings)
{
    if (settings->token && settings->token_file)
        return complain("give --token or --token-file, not both.");
    if (settings->token_file && !read_token_file(settings))
        return false;
    if (!settings->token)
        return true;
    size_t length = 0;
    while (isgraph((unsigned char)settings->token[length]))
        length++;
    return (length > 0 && length <= MAX_TOKEN && !settings->token[length]) ||
           complain("the token must be 1 to %d printable ASCII characters, with no spaces.",
                    MAX_TOKEN);
}

static void print_table(FILE *out, const struct setting *table)
{
    for (const struct setting *flag = table; flag->name; flag++) {
        fprintf(out, "  --%s %-*s %s", flag->name, 23 - (int)strlen(flag->name), flag->placeholder,
                flag->help);
        if (flag->preset)
            fprintf(out, " [%s]", flag->preset);
        else if (!strcmp(flag->name, "timeout"))
            fprintf(out, " [%g]", DEFAULT_TIMEOUT);
        fputc('\n', out);
    }
}

void settings_print_flags(FILE *out)
{
    print_table(out, daemon_settings);
    print_table(out, engine_setting_table);
}

struct engine_settings settings_for_engine(const struct settings *settings)
{
    return settings->engine;
}
