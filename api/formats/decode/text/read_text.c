// What surrounds every reader of text: decoding, and naming the marks that pasting leaves.
#include <inttypes.h>
#include <stdio.h>

#include "api/formats/decode/text/text.h"

// What web pages, chats and word processors put into text. A reader sees only that something is
// amiss, and the caller often sees nothing at all.
static const struct {
    const char *bytes, *name, *cure;
} strays[] = {
    {"```", "a Markdown code fence", "remove it"},
    {"\u00A0", "a no-break space", "write a plain space"},
    {"\u202F", "a no-break space", "write a plain space"},
    {"\u2009", "a thin space", "write a plain space"},
    {"\u3000", "an ideographic space", "write a plain space"},
    {"\u200B", "a zero-width space", "remove it"},
    {"\uFEFF", "a byte order mark", "remove it"},
    {"\u2212", "a typographic minus", "write a hyphen"},
    {"\u201C", "a curly quote", "write a straight one"},
    {"\uFF0C", "a full-width comma", "write a plain one"},
};

static void name_first_stray(struct failure *failure, struct span text)
{
    enum { MOST_SEARCHED = 16 << 20 };
    text.size = text.size < MOST_SEARCHED ? text.size : MOST_SEARCHED;
    size_t first = text.size, which = 0;
    for (size_t i = 0; i < sizeof strays / sizeof *strays; i++) {
        const char *found = memmem(text.text, first, strays[i].bytes, strlen(strays[i].bytes));
        first = found ? (size_t)(found - text.text) : first;
        which = found ? i : which;
    }
    if (first == text.size)
        return;
    struct lines lines = {.rest = {text.text, first + 1}};
    for (struct span line; next_line(&lines, &line);)
        continue;
    size_t used = strlen(failure->detail);
    snprintf(failure->detail + used, sizeof failure->detail - used,
             " Line %" PRIu64 " has %s, which may be the cause: %s.", lines.number,
             strays[which].name, strays[which].cure);
}

bool read_text(struct decoding *decoding, struct bytes body, struct input *input,
               bool (*read)(struct decoding *, struct span, struct input *))
{
    struct failure *failure = decoding->arena->failure;
    struct text text;
    if (!text_decode(decoding, body, FAILURE_MALFORMED, &text))
        return false;
    bool done = read(decoding, text.span, input);
    if (!arena_is_wanted(decoding->arena)) { // so the reader may not have seen all of the text
        *failure = (struct failure){0};
        arena_check_wanted(decoding->arena);
        done = false;
    }
    if (failure->kind == FAILURE_MALFORMED || failure->kind == FAILURE_AMBIGUOUS)
        name_first_stray(failure, text.span);
    arena_free(decoding->arena, text.copy);
    return done;
}
