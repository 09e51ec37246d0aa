#include "pipelines/values/failure.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool failure_caused(struct failure *failure, enum failure_kind kind, enum cause cause,
                    const char *format, ...)
{
    if (failure->kind != FAILURE_NONE)
        return false;
    failure->kind = kind;
    failure->cause = cause;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(failure->detail, sizeof failure->detail, format, arguments);
    va_end(arguments);
    return false;
}

void failure_add_advice(struct failure *failure, adviser *advise)
{
    const char *advice = advise(failure->cause);
    size_t used = strlen(failure->detail);
    if (advice)
        snprintf(failure->detail + used, sizeof failure->detail - used, " %s", advice);
    failure->cause = CAUSE_NONE;
}
