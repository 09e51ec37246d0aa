// Helps error messages to list the alternatives, and to guess which one was meant.
#pragma once

#include <stddef.h>

// Collects words. Start one zeroed, with `wrote` set if `nearest` is wanted.
struct word_list {
    const char *wrote;   // what the caller wrote
    const char *nearest; // the word most like it
    size_t distance;     // in edits, between those two
    char text[256];      // "a, b, c"
    size_t size;
};

void word_list_add(struct word_list *list, const char *word);
