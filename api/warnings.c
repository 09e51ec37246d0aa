#include "api/warnings.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void add_warning(struct warnings *warnings, const char *format, ...)
{
    if (warnings->count == MAX_WARNINGS)
        return;
    char *text = warnings->texts[warnings->count];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, WARNING_SIZE, format, arguments);
    va_end(arguments);
    for (size_t i = 0; i < warnings->count; i++)
        if (strcmp(warnings->texts[i], text) == 0)
            return;
    warnings->count++;
}
