// Settings by name and as text, for a program's flags, the environment and the library alike.
// On false, `failure` says why.
#pragma once

#include "api/core/engine/engine.h"

enum setting_kind {
    SETTING_TEXT,
    SETTING_SECRET,
    SETTING_CHOICE,
    SETTING_SIZE,
    SETTING_SECONDS,
    SETTING_DELAY, // seconds that may be 0
    SETTING_SWITCH,
};

// A table of these ends in one with no name.
struct setting {
    const char *name;
    const char *placeholder; // for a choice, its words between bars
    enum setting_kind kind;
    size_t offset; // in the struct that the table describes
    const char *preset, *help;
    uint64_t least, most; // of a size
};

// Describes struct engine_settings.
extern const struct setting engine_setting_table[];

// Takes '_' for '-'. NULL if there is none.
const struct setting *setting_named(const struct setting *table, const char *name, size_t size);
// `origin` is the setting as it was spelled. `text` must outlive `settings`.
bool setting_set(void *settings, const struct setting *setting, const char *origin,
                 const char *text, struct failure *failure);
// Sets the presets, and then what the environment says: SKERRY_MAX_BODY for max-body.
bool settings_start(void *settings, const struct setting *table, struct failure *failure);
