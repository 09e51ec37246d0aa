#include "api/decode/graph/review_ids.h"

#include "api/common/keys.h"
#include "api/decode/text/text.h"

enum { MOST_SAMPLED = 1024 };

static struct span id_at(const struct vertex_ids *ids, uint32_t i)
{
    return (struct span){ids->text + ids->offsets[i], ids->offsets[i + 1] - ids->offsets[i]};
}

// As an id, or as a part of a key.
static bool has_word(const struct vertex_ids *ids, const char *word)
{
    uint32_t position = 0;
    char quoted[16];
    if (ids->key_parts == 0)
        return ids_find(ids, word, strlen(word), &position);
    char *end = keys_write_string(quoted, word, strlen(word));
    return memmem(ids->text, ids->offsets[ids->count], quoted, (size_t)(end - quoted));
}

static void warn_of_null_words(struct decoding *decoding, const struct vertex_ids *ids)
{
    static const char *const words[] = {"NA",  "NULL", "NaN",  "null", "nan",
                                        "N/A", "#N/A", "None", "<NA>", "\\N"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        if (has_word(ids, words[i]))
            warnings_add(decoding->warnings,
                         "%s was read as an ordinary id, so it joins every row that has it. "
                         "Leave an id empty or null where it is missing.",
                         words[i]);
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
    warn_of_null_words(decoding, ids);
    if (!decoding->options->string_ids)
        warn_if_mostly_numbers(decoding, ids);
}
