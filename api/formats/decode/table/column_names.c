#include "api/formats/decode/table/column_names.h"

#include <ctype.h>

static const char *const sources[] = {"source", "src", "from", NULL};
static const char *const targets[] = {"target", "tgt", "to", "dst", "dest", "destination", NULL};
static const char *const id_words[] = {"id", "node", "vertex", "name", NULL};
static const char *const ends[] = {"",     "u",    "v",      "i",      "j",        "row",   "col",
                                   "head", "tail", "left",   "right",  "parent",   "child", "start",
                                   "end",  "user", "origin", "sender", "receiver", NULL};
static const char *const sides[] = {"0", "1", "2", "a", "b", "l", "r", "x", "y", NULL};
static const char *const indexes[] = {"", "index", "unnamed0", "indexlevel0", NULL};
static const char *const short_measures[] = {"w", "wt", "sim", "prob", "dist", "data", NULL};
static const char *const measures[] = {"score",  "similarity", "probability", "confidence",
                                       "value",  "cost",       "distance",    "length",
                                       "rating", "strength",   "capacity",    NULL};

// Takes words such as "node" and "id" off both ends, and says whether there were any.
static bool strip_id_words(struct span *name)
{
    size_t before = name->size;
    for (const char *const *word = id_words; *word; word++) {
        size_t size = strlen(*word);
        if (span_starts_with(*name, *word))
            *name = (struct span){name->text + size, name->size - size};
        if (name->size >= size && memcmp(name->text + name->size - size, *word, size) == 0)
            name->size -= size;
    }
    return name->size < before;
}

enum column_role column_role(struct span name)
{
    char letters[64] = {0};
    struct span plain = {letters, 0};
    for (size_t i = 0; i < name.size && plain.size < sizeof letters - 1; i++) {
        unsigned char c = (unsigned char)name.text[i];
        if (c >= 0x80 || isalnum(c))
            letters[plain.size++] = (char)tolower(c);
    }
    if (span_is_any(plain, indexes))
        return COLUMN_INDEX;
    if (strstr(letters, "weight"))
        return span_is(plain, "weight") ? COLUMN_WEIGHT : COLUMN_MEASURE;

    struct span stem = plain;
    bool names_id = strip_id_words(&stem);
    if (span_is_any(stem, sources) || (names_id && span_is(stem, "start")))
        return COLUMN_SOURCE;
    if (span_is_any(stem, targets) || (names_id && span_is(stem, "end")))
        return COLUMN_TARGET;
    if (span_is_any(stem, ends) || (names_id && span_is_any(stem, sides)))
        return COLUMN_ID;
    for (size_t i = 1; i + 2 <= name.size; i++) // "record_id_left", but not "David"
        if (!isalnum((unsigned char)name.text[i - 1]) &&
            span_is((struct span){name.text + i, 2}, "id") &&
            (i + 2 == name.size || !isalpha((unsigned char)name.text[i + 2])))
            return COLUMN_ID;
    for (const char *const *word = measures; *word; word++)
        if (strstr(letters, *word))
            return COLUMN_MEASURE;
    return span_is_any(plain, short_measures) ? COLUMN_MEASURE : COLUMN_OTHER;
}
