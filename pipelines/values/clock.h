// Monotonic time, the base of every deadline.
#pragma once

double clock_seconds(void);

static inline double milliseconds_since(double start)
{
    return 1e3 * (clock_seconds() - start);
}
