// The daemon, as the program sees it. Both return the exit status.
#pragma once

#include "server/settings/settings.h"

// Answers requests until it is stopped. It calls `explain_devices` if it cannot use the one wanted.
int daemon_serve(struct settings *settings, void (*explain_devices)(void));
// Asks the daemon at --listen whether it is ready.
int command_health(struct settings *settings);
