#include "server/settings/settings.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum flag_kind { FLAG_TEXT, FLAG_SECRET, FLAG_CHOICE, FLAG_SIZE, FLAG_SECONDS, FLAG_SWITCH };

struct flag {
    const char *name;
    const char *placeholder; // for a choice, its words between bars
    enum flag_kind kind;
    size_t offset;
    const char *preset, *help;
    uint64_t least, most; // of a size. Seconds may be 0 unless `least` is set
};

#define AT(field) offsetof(struct settings, field)
#define ANY_SIZE .least = 1, .most = (uint64_t)1 << 50
#define NOT_ZERO .least = 1
#define ANY_INDEX .least = 1, .most = INT32_MAX

static const struct flag flags[] = {
    {"listen", "ADDRESS", FLAG_TEXT, AT(listen), "127.0.0.1:8080",
     .help = "HOST:PORT (port 0 picks one) or unix:PATH"},
    {"device", "WHICH", FLAG_TEXT, AT(device), "auto",
     .help = "auto, gpu, cpu, an index, or part of a name"},
    {"token", "TOKEN", FLAG_SECRET, AT(token), .help = "Require this bearer token"},
    {"token-file", "PATH", FLAG_SECRET, AT(token_file), .help = "Require the token in this file"},
    {"allow-origin", "ORIGINS", FLAG_TEXT, AT(allow_origin),
     .help = "Other web pages that may call, or *"},
    {"preload", "DIR", FLAG_TEXT, AT(preload),
     .help = "Put each file there as a graph, before listening"},
    {"max-body", "SIZE", FLAG_SIZE, AT(limits.max_body), ANY_SIZE,
     .help = "Largest body, packed or unpacked"},
    {"max-pixels", "SIZE", FLAG_SIZE, AT(limits.max_pixels), ANY_INDEX,
     .help = "Most pixels in an image or volume"},
    {"max-vertices", "SIZE", FLAG_SIZE, AT(limits.max_vertices), ANY_INDEX,
     .help = "Most vertices in a graph"},
    {"max-edges", "SIZE", FLAG_SIZE, AT(limits.max_edges), ANY_INDEX,
     .help = "Most edges in a graph"},
    {"max-graphs", "COUNT", FLAG_SIZE, AT(limits.max_graphs), "1024", ANY_INDEX,
     .help = "Most resident graphs"},
    {"max-memory", "SIZE", FLAG_SIZE, AT(max_memory), ANY_SIZE,
     .help = "Host memory for all requests together"},
    {"max-device-memory", "SIZE", FLAG_SIZE, AT(max_device_memory), ANY_SIZE,
     .help = "Device memory for requests and graphs"},
    {"max-queue", "COUNT", FLAG_SIZE, AT(max_queue), "64", .most = 1 << 20,
     .help = "Requests that may wait for the device"},
    {"max-connections", "COUNT", FLAG_SIZE, AT(max_connections), "512", .least = 1, .most = 1 << 16,
     .help = "Open connections; idle ones give way"},
    {"timeout", "SECONDS", FLAG_SECONDS, AT(timeout), "60", NOT_ZERO,
     .help = "Longest a request may take once received"},
    {"client-timeout", "SECONDS", FLAG_SECONDS, AT(client_timeout), "30", NOT_ZERO,
     .help = "Longest a client may idle or stall"},
    {"min-rate", "SIZE", FLAG_SIZE, AT(min_rate), "64K", ANY_SIZE,
     .help = "Bytes a second a client must send or read"},
    {"hang-timeout", "SECONDS", FLAG_SECONDS, AT(hang_timeout), "120", NOT_ZERO,
     .help = "Silence after which the device is lost"},
    {"drain-delay", "SECONDS", FLAG_SECONDS, AT(drain_delay), "0",
     .help = "After SIGTERM, not ready but still taking jobs"},
    {"log-format", "text|json", FLAG_CHOICE, AT(log_format), "text",
     .help = "Form of the log on stderr"},
    {"warm-up", "auto|on|off", FLAG_CHOICE, AT(warm_up), "auto",
     .help = "Compile for common calls first; auto: on a GPU"},
    {"portable", "", FLAG_SWITCH, AT(portable), .help = "Use no optional feature of the device"},
    {"poison-pools", "", FLAG_SWITCH, AT(poison_pools),
     .help = "Fill pooled memory with rubbish before use, for tests"},
};

static const struct flag *const flags_end = flags + sizeof flags / sizeof *flags;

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

static bool parse_size(const struct flag *flag, const char *text, uint64_t *size)
{
    static const char units[] = "KMGT";
    char *rest = NULL;
    double value = strtod(text, &rest);
    const char *unit = *rest ? strchr(units, toupper((unsigned char)*rest)) : NULL;
    if (unit) {
        value *= (double)((uint64_t)1 << (10 * (unit - units + 1)));
        rest++;
    }
    bool ends_well =
        !*rest ||
        (unit && (!strcasecmp(rest, "B") || !strcasecmp(rest, "i") || !strcasecmp(rest, "iB")));
    if (!isdigit((unsigned char)*text) || !ends_well || value < (double)flag->least ||
        value > (double)flag->most)
        return false;
    *size = (uint64_t)value;
    return unit || (double)*size == value;
}

static bool parse_seconds(const struct flag *flag, const char *text, double *seconds)
{
    char *rest = NULL;
    *seconds = strtod(text, &rest);
    return rest != text && (!*rest || !strcmp(rest, "s")) &&
           (flag->least ? *seconds > 0 : *seconds >= 0) && *seconds <= 1e6;
}

static bool is_among(const char *word, const char *choices)
{
    for (;;) {
        size_t length = strcspn(choices, "|");
        if (strlen(word) == length && !strncmp(word, choices, length))
            return true;
        if (!choices[length])
            return false;
        choices += length + 1;
    }
}

// `origin` is the flag or variable as the operator spelled it.
static bool set_flag(struct settings *settings, const struct flag *flag, const char *origin,
                     const char *text)
{
    void *field = (char *)settings + flag->offset;
    switch (flag->kind) {
    case FLAG_SIZE:
        return parse_size(flag, text, field) ||
               complain("%s takes a whole number from %" PRIu64 " to %" PRIu64
                        ", which may end in K, M or G, not '%s'.",
                        origin, flag->least, flag->most, text);
    case FLAG_SECONDS:
        return parse_seconds(flag, text, field) ||
               complain("%s takes seconds, %s 0 and up to a million, not '%s'.", origin,
                        flag->least ? "above" : "from", text);
    case FLAG_SWITCH:
        *(bool *)field = is_among(text, "true|1|yes|on");
        return *(bool *)field || is_among(text, "false|0|no|off") ||
               complain("%s takes true or false, not '%s'.", origin, text);
    case FLAG_CHOICE:
        *(const char **)field = text;
        return is_among(text, flag->placeholder) ||
               complain("%s takes %s, not '%s'.", origin, flag->placeholder, text);
    default:
        *(const char **)field = text;
        return *text || complain("%s is empty. Give it a value or leave it out.", origin);
    }
}

static bool set_from_environment(struct settings *settings, const struct flag *flag)
{
    char twin[64];
    snprintf(twin, sizeof twin, "SKERRY_%s", flag->name);
    for (char *letter = twin; *letter; letter++)
        *letter = *letter == '-' ? '_' : (char)toupper((unsigned char)*letter);
    const char *text = getenv(twin);
    // An empty secret is usually a broken template, and must not open the daemon to all.
    if (!text || (!*text && flag->kind != FLAG_SECRET))
        return true;
    return set_flag(settings, flag, twin, text);
}

static const struct flag *find_flag(const char *argument, size_t length)
{
    for (const struct flag *flag = flags; flag < flags_end; flag++)
        if (length == strlen(flag->name) + 2 && !strncmp(argument, "--", 2) &&
            !strncmp(argument + 2, flag->name, length - 2))
            return flag;
    return NULL;
}

bool settings_parse(struct settings *settings, char *const *arguments)
{
    *settings = (struct settings){0};
    for (const struct flag *flag = flags; flag < flags_end; flag++)
        if ((flag->preset && !set_flag(settings, flag, flag->name, flag->preset)) ||
            !set_from_environment(settings, flag))
            return false;

    while (*arguments) {
        const char *argument = *arguments++;
        int length = (int)strcspn(argument, "=");
        const struct flag *flag = find_flag(argument, (size_t)length);
        if (!flag)
            return complain("there is no flag or command '%.*s'. Try --help.", length, argument);
        char origin[64];
        snprintf(origin, sizeof origin, "--%s", flag->name);
        const char *text = argument[length]            ? argument + length + 1
                           : flag->kind == FLAG_SWITCH ? "true"
                                                       : *arguments++;
        if (!text)
            return complain("%s needs a value: %s %s.", origin, origin, flag->placeholder);
        if (!set_flag(settings, flag, origin, text))
            return false;
    }
    return true;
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

void settings_print_flags(FILE *out)
{
    for (const struct flag *flag = flags; flag < flags_end; flag++) {
        fprintf(out, "  --%s %-*s %s", flag->name, 23 - (int)strlen(flag->name), flag->placeholder,
                flag->help);
        if (flag->preset)
            fprintf(out, " [%s]", flag->preset);
        fputc('\n', out);
    }
}

struct engine_settings settings_for_engine(const struct settings *settings)
{
    return (struct engine_settings){.gpu = {.selector = settings->device,
                                            .max_memory = settings->max_device_memory,
                                            .hang_seconds = settings->hang_timeout,
                                            .portable = settings->portable,
                                            .poison = settings->poison_pools},
                                    .limits = settings->limits,
                                    .max_memory = settings->max_memory,
                                    .max_queue = settings->max_queue,
                                    .timeout_seconds = settings->timeout};
}
