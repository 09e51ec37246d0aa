// The operator's choices, from flags and their environment twins.
#pragma once

#include <stdbool.h>
#include <stdio.h>

#include "api/core/engine/engine.h"

enum { MAX_TOKEN = 1024 };
enum { EXIT_USAGE = 2, EXIT_DEVICE_LOST = 3 };

struct settings {
    struct engine_settings engine;
    const char *listen;
    const char *token, *token_file; // once read, `token` holds the file's too; NULL for none
    const char *allow_origin;       // separated by commas; or NULL
    const char *preload;            // a folder, or NULL
    uint64_t max_connections, min_rate;
    double client_timeout, drain_delay;
    const char *log_format, *warm_up;

    // Beyond max_connections, so that probes are answered and jobs get a 429.
    uint64_t spare_connections;
    char token_in_file[MAX_TOKEN + 3];
};

// Defaults, then the environment, then `arguments`, which ends in NULL and must outlive `settings`.
// Both return false after saying on stderr what is wrong.
bool settings_parse(struct settings *settings, char *const *arguments);
bool settings_load_token(struct settings *settings);

struct engine_settings settings_for_engine(const struct settings *settings);

void settings_print_flags(FILE *out);
