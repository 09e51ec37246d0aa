// What the program can be asked to do. Each command returns the exit status.
#pragma once

#include "server/cli/settings.h"

enum { EXIT_USAGE = 2, EXIT_DEVICE_LOST = 3 };

int command_serve(struct settings *settings);
int command_devices(struct settings *settings);
int command_health(struct settings *settings);

// Logs the devices that were found and the likely reason why no GPU is among them.
void log_device_advice(void);
