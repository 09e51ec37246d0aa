// What the program can be asked to do. Each command returns the exit status.
#pragma once

#include "server/daemon/daemon.h"

int command_devices(struct settings *settings);

// Logs the devices that were found and the likely reason why no GPU is among them.
void log_device_advice(void);

static inline int command_serve(struct settings *settings)
{
    return daemon_serve(settings, log_device_advice);
}
