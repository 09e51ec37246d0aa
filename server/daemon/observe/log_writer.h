// Takes the log's lines to stderr. Thread-safe.
#pragma once

#include <stddef.h>
#include <stdint.h>

// Until this is called, a line is written at once. After it, a thread writes them, and those that
// stderr is too slow to take are dropped, so that no request waits for the log's reader.
void log_writer_start(void);
void log_writer_put(const char *line, size_t size);
// Before the process exits. Waits a second at most.
void log_writer_flush(void);
uint64_t log_writer_dropped(void);
