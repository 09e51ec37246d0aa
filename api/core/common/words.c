#include "api/core/common/words.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_COMPARED = 32 };

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

// Levenshtein's distance, ignoring case. A word that holds the other whole counts as one edit
// away, so that `depth` finds `max_depth`.
static size_t edit_distance(const char *a, const char *b)
{
    size_t a_size = strnlen(a, LONGEST_COMPARED);
    size_t b_size = strnlen(b, LONGEST_COMPARED);
    size_t row[LONGEST_COMPARED + 1];
    for (size_t j = 0; j <= b_size; j++)
        row[j] = j;
    for (size_t i = 1; i <= a_size; i++) {
        size_t diagonal = row[0];
        row[0] = i;
        for (size_t j = 1; j <= b_size; j++) {
            size_t changed =
                diagonal + (tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]));
            diagonal = row[j];
            row[j] = smaller(changed, smaller(row[j], row[j - 1]) + 1);
        }
    }
    if (smaller(a_size, b_size) >= 4 && (strcasestr(a, b) || strcasestr(b, a)))
        return smaller(row[b_size], 1);
    return row[b_size];
}

void word_list_add(struct word_list *list, const char *word)
{
    size_t room = sizeof list->text - list->size;
    if (strlen(word) + sizeof ", " <= room)
        list->size +=
            (size_t)snprintf(list->text + list->size, room, "%s%s", list->size ? ", " : "", word);
    if (!list->wrote)
        return;
    size_t distance = edit_distance(list->wrote, word);
    if (!list->nearest || distance < list->distance) {
        list->nearest = word;
        list->distance = distance;
    }
}
