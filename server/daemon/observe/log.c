#include "server/daemon/observe/log.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "server/daemon/observe/log_writer.h"

// Room that values leave free: for a field's name and number, and for the line's end.
enum { FIELD_ROOM = 96, END_ROOM = 16 };

static bool use_json;

void log_use_json(bool json)
{
    use_json = json;
}

__attribute__((format(printf, 2, 3))) static void append(struct log_line *line, const char *format,
                                                         ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t room = sizeof line->text - line->size;
    size_t wanted = (size_t)vsnprintf(line->text + line->size, room, format, arguments);
    line->size += wanted < room ? wanted : room - 1;
    va_end(arguments);
}

// Only printable ASCII is written, so a caller's bytes can neither forge a line nor steer a
// terminal.
static void append_escaped(struct log_line *line, const char *text, bool quoted)
{
    if (quoted)
        line->text[line->size++] = '"';
    for (; *text && line->size < sizeof line->text - END_ROOM; text++) {
        unsigned char byte = (unsigned char)*text;
        if (byte < ' ' || byte > '~')
            append(line, use_json ? "\\u%04x" : "\\x%02x", byte);
        else if (quoted && (byte == '"' || byte == '\\'))
            append(line, "\\%c", byte);
        else
            line->text[line->size++] = *text;
    }
    if (quoted)
        line->text[line->size++] = '"';
}

static bool begin_field(struct log_line *line, const char *name)
{
    if (line->size > sizeof line->text - FIELD_ROOM)
        return false;
    append(line, use_json ? ",\"%s\":" : " %s=", name);
    return true;
}

void log_begin(struct log_line *line, enum log_level level, const char *message)
{
    static const char *const names[][2] = {
        {"INFO", "info"}, {"WARNING", "warning"}, {"ERROR", "error"}};
    struct timespec now;
    struct tm calendar;
    char stamp[32];
    clock_gettime(CLOCK_REALTIME, &now);
    strftime(stamp, sizeof stamp, "%Y-%m-%dT%H:%M:%S", gmtime_r(&now.tv_sec, &calendar));
    line->size = 0;
    append(line,
           use_json ? "{\"time\":\"%s.%03ldZ\",\"level\":\"%s\",\"message\":" : "%s.%03ldZ %s ",
           stamp, now.tv_nsec / 1000000, names[level][use_json]);
    append_escaped(line, message, use_json);
}

void log_text(struct log_line *line, const char *name, const char *value)
{
    if (value && begin_field(line, name))
        append_escaped(line, value, use_json || !*value || strpbrk(value, " \"=\\"));
}

void log_number(struct log_line *line, const char *name, double value, int decimals)
{
    if (begin_field(line, name))
        append(line, "%.*f", decimals, value);
}

void log_end(struct log_line *line)
{
    append(line, use_json ? "}\n" : "\n");
    log_writer_put(line->text, line->size);
}

void log_message(enum log_level level, const char *format, ...)
{
    char message[1536];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    struct log_line line;
    log_begin(&line, level, message);
    log_end(&line);
}
