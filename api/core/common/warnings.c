#include "api/core/common/warnings.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void warnings_add_caused(struct warnings *warnings, enum cause cause, const char *format, ...)
{
    if (warnings->count == MAX_WARNINGS)
        return;
    char *text = warnings->texts[warnings->count];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, WARNING_SIZE, format, arguments);
    va_end(arguments);
    const char *advice = warnings->advise ? warnings->advise(cause) : NULL;
    if (advice)
        snprintf(text + strlen(text), WARNING_SIZE - strlen(text), " %s", advice);
    for (size_t i = 0; i < warnings->count; i++)
        if (strcmp(warnings->texts[i], text) == 0)
            return;
    warnings->count++;
}
