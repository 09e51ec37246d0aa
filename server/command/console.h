// What the command says on stderr: complaints, and on a terminal a progress bar below them.
// One thread at a time may call these.
#pragma once

#include <stddef.h>

// `subject` is a file's name, or NULL. Control characters are shown as escapes.
void console_say(const char *subject, const char *prefix, const char *text);
// The bar goes once all are done.
void console_progress(size_t done, size_t total);
void console_clear(void); // before printing on standard output
