#include "server/command/console.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

enum { BAR_WIDTH = 30 };

static bool bar_is_shown;

void console_clear(void)
{
    if (bar_is_shown)
        dprintf(STDERR_FILENO, "\r\033[K");
    bar_is_shown = false;
}

// Names and details can hold any bytes, and a terminal would obey some.
static void print_plain(const char *text)
{
    for (const unsigned char *at = (const unsigned char *)text; *at; at++)
        fprintf(stderr, iscntrl(*at) ? "\\x%02x" : "%c", *at);
}

void console_say(const char *subject, const char *prefix, const char *text)
{
    console_clear();
    fputs("skerry: ", stderr);
    if (subject) {
        print_plain(subject);
        fputs(": ", stderr);
    }
    fputs(prefix, stderr);
    print_plain(text);
    fputc('\n', stderr);
}

void console_progress(size_t done, size_t total)
{
    console_clear();
    if (done == total || total < 2 || !isatty(STDERR_FILENO))
        return;
    char bar[BAR_WIDTH + 1] = "";
    for (size_t i = 0; i < BAR_WIDTH; i++)
        bar[i] = i < done * BAR_WIDTH / total ? '#' : '.';
    fprintf(stderr, "[%s] %zu of %zu files", bar, done, total);
    fflush(stderr);
    bar_is_shown = true;
}
