#include "api/formats/decode/table/column_names.h"

static const char *const sources[] = {"source", "src", "from", "subject", NULL};
static const char *const targets[] = {"target", "tgt",         "to",     "dst",
                                      "dest",   "destination", "object", NULL};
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

static const char *const things[] = {
    "person",  "email",   "emailaddress", "phone",      "address", "account",  "customer",
    "client",  "member",  "device",       "ip",         "card",    "company",  "entity",
    "record",  "key",     "uuid",         "item",       "product", "movie",    "actor",
    "author",  "paper",   "document",     "page",       "url",     "domain",   "host",
    "gene",    "protein", "package",      "dependency", "friend",  "follower", "followee",
    "caller",  "callee",  "buyer",        "seller",     "payer",   "payee",    "employee",
    "manager", "partner", "neighbor",     "neighbour",  "citing",  "cited",    NULL};
static const char *const details[] = {
    "time",        "timestamp", "ts",          "date", "datetime",  "year",         "createdat",
    "type",        "kind",      "label",       "sign", "relation",  "relationship", "predicate",
    "interaction", "count",     "n",           "freq", "frequency", "amount",       "note",
    "notes",       "comment",   "description", NULL};

// These two are for ASCII alone, whatever the locale.
static bool is_letter(char c)
{
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

static bool is_alphanumeric(char c)
{
    return is_letter(c) || is_digit(c);
}

enum { LONGEST_NAME = 64 };

// The name in lower case, without its punctuation.
static struct span plain_name(struct span name, char letters[LONGEST_NAME])
{
    size_t size = 0;
    for (size_t i = 0; i < name.size && size < LONGEST_NAME - 1; i++) {
        char c = name.text[i];
        if ((uint8_t)c >= 0x80 || is_alphanumeric(c))
            letters[size++] = is_letter(c) ? (char)(c | 0x20) : c;
    }
    letters[size] = '\0';
    return (struct span){letters, size};
}

bool name_mentions(struct span name, const char *word)
{
    char letters[LONGEST_NAME];
    return strstr(plain_name(name, letters).text, word) != NULL;
}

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
    char letters[LONGEST_NAME];
    struct span plain = plain_name(name, letters);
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
    if (span_is_any(stem, ends) ||
        (names_id && (span_is_any(stem, sides) || span_is_any(stem, things))))
        return COLUMN_ID;
    for (size_t i = 1; i + 2 <= name.size; i++) // "record_id_left", but not "David"
        if (!is_alphanumeric(name.text[i - 1]) && span_is((struct span){name.text + i, 2}, "id") &&
            (i + 2 == name.size || !is_letter(name.text[i + 2])))
            return COLUMN_ID;
    for (const char *const *word = measures; *word; word++)
        if (strstr(letters, *word))
            return COLUMN_MEASURE;
    if (span_is_any(plain, short_measures))
        return COLUMN_MEASURE;
    if (span_is_any(plain, things))
        return COLUMN_THING;
    return span_is_any(plain, details) ? COLUMN_DETAIL : COLUMN_OTHER;
}

// What is left of a name without the side at its start or end; nothing if it has none there.
static struct span without_side(struct span name, const char *side, bool at_start)
{
    size_t size = strlen(side);
    if (name.size <= size + !is_digit(*side) ||
        memcmp(name.text + (at_start ? 0 : name.size - size), side, size) != 0)
        return (struct span){"", 0};
    return (struct span){name.text + (at_start ? size : 0), name.size - size};
}

bool names_are_a_pair(struct span first, struct span second)
{
    static const char *const pairs[][2] = {
        {"1", "2"},           {"0", "1"},          {"a", "b"},
        {"l", "r"},           {"x", "y"},          {"i", "j"},
        {"left", "right"},    {"first", "second"}, {"old", "new"},
        {"source", "target"}, {"src", "dst"},      {"from", "to"},
        {"parent", "child"},  {"child", "parent"}, {"origin", "destination"},
        {"origin", "dest"},   {"orig", "dest"}};
    char letters[2][LONGEST_NAME];
    size_t written_size = first.size;
    first = plain_name(first, letters[0]);
    second = plain_name(second, letters[1]);
    for (size_t i = 0; i < 2 * (sizeof pairs / sizeof *pairs); i++) {
        struct span stem = without_side(first, pairs[i / 2][0], i % 2);
        if (stem.size == 0 || !span_equals(stem, without_side(second, pairs[i / 2][1], i % 2)))
            continue;
        // One letter is a side in "name_l" and "geneA", but not in "lake" beside "rake".
        if (first.size > stem.size + 1 || is_digit(*pairs[i / 2][0]) || first.size < written_size ||
            column_role(stem) & ANY_VERTEX)
            return true;
    }
    return false;
}

bool names_go_together(struct span first, struct span second)
{
    // An empty name is a bare "id".
    static const char *const pairs[][2] = {
        {"origin", "dest"},      {"origin", "destination"}, {"sender", "receiver"},
        {"sender", "recipient"}, {"parent", "child"},       {"", "parent"},
        {"", "manager"},         {"employee", "manager"},   {"user", "friend"},
        {"user", "follower"},    {"author", "coauthor"},    {"ego", "alter"}};
    char letters[2][LONGEST_NAME];
    struct span names[2] = {plain_name(first, letters[0]), plain_name(second, letters[1])};
    for (unsigned side = 0; side < 2; side++)
        if (names[side].size == 0 || span_is(names[side], "name"))
            return false;
    strip_id_words(&names[0]);
    strip_id_words(&names[1]);
    for (size_t i = 0; i < 2 * (sizeof pairs / sizeof *pairs); i++)
        if (span_is(names[0], pairs[i / 2][i % 2]) && span_is(names[1], pairs[i / 2][1 - i % 2]))
            return true;
    return false;
}
