// The tightest limits of the process's control groups, in either version. 0 means that there is
// none.
#pragma once

#include <stdint.h>

uint64_t control_group_memory(void);
// The whole cores' worth of time, and at least 1 if there is a quota.
uint64_t control_group_cores(void);
