// The log on stderr, as text or JSON. Threads never mix their lines.
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum log_level { LOG_INFO, LOG_WARNING, LOG_ERROR };

// Within PIPE_BUF. What does not fit is cut, and the line stays well formed.
struct log_line {
    size_t size;
    char text[2048];
};

void log_use_json(bool json); // before there are threads

__attribute__((format(printf, 2, 3))) void log_message(enum log_level level, const char *format,
                                                       ...);

// A line with named fields. Values may hold any bytes; a NULL one is left out.
void log_begin(struct log_line *line, enum log_level level, const char *message);
void log_text(struct log_line *line, const char *name, const char *value);
void log_number(struct log_line *line, const char *name, double value, int decimals);
void log_end(struct log_line *line);
