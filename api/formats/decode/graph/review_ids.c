#include "api/formats/decode/graph/review_ids.h"

enum { MOST_SAMPLED = 1024 };

static struct span id_at(const struct vertex_ids *ids, uint32_t i)
{
    return (struct span){ids->text + ids->offsets[i], ids->offsets[i + 1] - ids->offsets[i]};
}

static const char *const null_words[] = {"NA",  "NULL", "NaN",  "null", "nan",
                                         "N/A", "#N/A", "None", "<NA>", "\\N"};
enum { NULL_WORD_COUNT = sizeof null_words / sizeof *null_words, LONGEST_NULL_WORD = 4 };

const char *as_null_word(struct span id)
{
    for (size_t i = 0; id.size <= LONGEST_NULL_WORD && i < NULL_WORD_COUNT; i++)
        if (id.text[0] == null_words[i][0] &&
            span_equals(id, (struct span){null_words[i], strlen(null_words[i])}))
            return null_words[i];
    return NULL;
}

void warn_of_null_word(struct warnings *warnings, const char *word)
{
    warnings_add(warnings,
                 "%s was read as an ordinary id, so it joins every row that has it. "
                 "Leave an id empty or null where it is missing.",
                 word);
}

// A stray footer or a spreadsheet's number format should not turn ids into strings unnoticed.
static void warn_if_mostly_numbers(struct decoding *decoding, const struct vertex_ids *ids)
{
    uint32_t sampled = 0, numbers = 0;
    struct number number;
    for (uint32_t i = 0; i < ids->count; i += ids->count / MOST_SAMPLED + 1, sampled++)
        numbers += parse_decimal(id_at(ids, i), &number);
    for (uint32_t i = 0; numbers > sampled / 2 && i < ids->count; i++) {
        struct span id = id_at(ids, i);
        struct integer_id integer;
        if (ids_parse_integer(id.text, id.size, &integer))
            continue;
        warnings_add(
            decoding->warnings,
            "Most ids are numbers, but \"%.*s\" is not a plain 64-bit integer, so all were "
            "read as exact strings. Give ids=string if that is meant.",
            SPAN_QUOTE(id));
        return;
    }
}

void decode_review_ids(struct decoding *decoding, const struct vertex_ids *ids)
{
    if (ids->kind != IDS_STRING || ids->count == 0)
        return;
    uint32_t position = 0;
    for (size_t i = 0; i < NULL_WORD_COUNT; i++)
        if (ids_find(ids, null_words[i], strlen(null_words[i]), &position))
            warn_of_null_word(decoding->warnings, null_words[i]);
    if (!decoding->options->string_ids)
        warn_if_mostly_numbers(decoding, ids);
}
