// Sets options by name, from the query string and then from a JSON body, and keeps the two from
// contradicting one another.
#include "api/core/options/options.h"

#include <math.h>
#include <string.h>

#include "api/core/common/words.h"
#include "api/core/options/option_value.h"

bool option_find(struct failure *failure, const char *name, bool in_body, enum option *option)
{
    for (*option = 0; *option < OPTION_COUNT; ++*option)
        if (strcmp(name, option_name(*option)) == 0)
            return true;
    struct word_list names = {.wrote = name};
    for (enum option other = 0; other < OPTION_COUNT; other++)
        word_list_add(&names, option_name(other));
    static const char *const input_keys[] = {"image",     "edges",  "vertices",
                                             "adjacency", "indptr", "indices"};
    for (size_t i = 0; in_body && i < sizeof input_keys / sizeof *input_keys; i++)
        word_list_add(&names, input_keys[i]);
    return failure_set(failure, FAILURE_UNKNOWN_OPTION,
                       "The %s has \"%.80s\", which is not an option. Did you mean `%s`? "
                       "GET /openapi.json lists them all.",
                       in_body ? "JSON body" : "query", name, names.nearest);
}

static bool same_number(const struct number *a, const struct number *b)
{
    if (a->is_integer && b->is_integer)
        return a->negative == b->negative && a->magnitude == b->magnitude;
    return a->real == b->real || (isnan(a->real) && isnan(b->real));
}

// Reads a list of texts as if they were joined by commas.
struct joined_texts {
    const char *const *texts;
    size_t left;
    const char *at;
};

static char next_character(struct joined_texts *joined)
{
    if (*joined->at)
        return *joined->at++;
    if (joined->left == 0)
        return '\0';
    joined->left--;
    joined->at = *joined->texts++;
    return ',';
}

// So the query's `source=1,2` agrees with the body's [1, 2].
static bool same_texts(const char *const *a, size_t a_count, const char *const *b, size_t b_count)
{
    struct joined_texts first = {a, a_count, ""};
    struct joined_texts second = {b, b_count, ""};
    for (;;) {
        char character = next_character(&first);
        if (character != next_character(&second))
            return false;
        if (!character)
            return true;
    }
}

static bool same_value(const struct option_row *row, const struct options *a,
                       const struct options *b)
{
    const void *first = (const char *)a + row->offset;
    const void *second = (const char *)b + row->offset;
    switch (row->type) {
    case VALUE_NUMBER:
        return same_number(first, second);
    case VALUE_TEXT:
        return same_texts(first, 1, second, 1);
    case VALUE_COLUMNS:
        return same_texts(a->columns, a->column_count, b->columns, b->column_count);
    case VALUE_AXES: {
        const struct axes *these = first, *those = second;
        return these->all == those->all && these->bits == those->bits;
    }
    case VALUE_NAMES: {
        const struct names *these = first, *those = second;
        return same_texts(these->texts, these->count, those->texts, those->count);
    }
    case VALUE_REALS: {
        const struct reals *these = first, *those = second;
        return these->count == those->count &&
               !memcmp(these->values, those->values, these->count * sizeof *these->values);
    }
    case VALUE_NUMBERS: {
        const struct numbers *these = first, *those = second;
        bool same = these->count == those->count;
        for (size_t i = 0; same && i < these->count; i++)
            same = same_number(&these->values[i], &those->values[i]);
        return same;
    }
    case VALUE_PLACES: {
        const struct places *these = first;
        const struct places *those = second;
        return same_texts(these->texts, these->count, those->texts, those->count);
    }
    default:
        return memcmp(first, second, row->size) == 0 &&
               (row->type != VALUE_SHAPE || a->rank == b->rank);
    }
}

static bool contradiction(struct arena *arena, enum option option, bool in_body)
{
    return failure_set(arena->failure, FAILURE_BAD_OPTION,
                       "`%s` is given twice with different values%s. Give it once.",
                       option_name(option),
                       in_body ? ", the second time in the body" : " in the query");
}

static void *member_of(struct options *options, const struct option_row *row)
{
    return (char *)options + row->offset;
}

static bool set_option(struct options *options, struct arena *arena, enum option option,
                       struct written_value value, bool in_body)
{
    const struct option_row *row = &option_table[option];
    if (row->unset && !value.list && strcasecmp(value.items[0], row->unset) == 0) {
        options->left_unset |= OPTION_BIT(option);
        return !option_given(options, option) || contradiction(arena, option, in_body);
    }
    if (options->left_unset & OPTION_BIT(option))
        return contradiction(arena, option, in_body);
    if (!option_given(options, option)) {
        options->given |= OPTION_BIT(option);
        return option_value_read(arena, option, value, options);
    }
    struct options again = {0};
    if (!option_value_read(arena, option, value, &again))
        return false;
    if (row->type == VALUE_SET && !in_body) {
        unsigned *set = member_of(options, row), more = *(unsigned *)member_of(&again, row);
        if (*set && more) {
            *set |= more;
            return true;
        }
    }
    return same_value(row, options, &again) || contradiction(arena, option, in_body);
}

// Generated clients send a list by repeating its option.
static bool extend_list(struct options *options, struct arena *arena, enum option option,
                        struct written_value value)
{
    const struct option_row *row = &option_table[option];
    struct options more = {0};
    if (!option_value_read(arena, option, value, &more))
        return false;
    // Saying a whole option again changes nothing, but one size is never a whole `spacing`.
    if (same_value(row, options, &more) && (option != OPTION_SPACING || more.spacing.count > 1))
        return true;
    size_t item_size = row->type == VALUE_REALS   ? sizeof(double)
                       : row->type == VALUE_NAMES ? sizeof(const char *)
                                                  : sizeof(struct number);
    struct list {
        const void *items;
        size_t count;
    } old, added;
    _Static_assert(sizeof old == sizeof(struct reals) && sizeof old == sizeof(struct names) &&
                       sizeof old == sizeof(struct numbers),
                   "the three kinds of list are laid out alike");
    memcpy(&old, member_of(options, row), sizeof old);
    memcpy(&added, member_of(&more, row), sizeof added);
    if (old.count + added.count > MAX_LISTED)
        return failure_set(arena->failure, FAILURE_BAD_OPTION, "`%s` takes 1 to %d values.",
                           row->name, MAX_LISTED);
    char *items = arena_alloc(arena, (old.count + added.count) * item_size);
    if (!items)
        return false;
    memcpy(mempcpy(items, old.items, old.count * item_size), added.items, added.count * item_size);
    memcpy(member_of(options, row), &(struct list){items, old.count + added.count}, sizeof old);
    return true;
}

static bool add_place(struct places *places, struct arena *arena, const char *text)
{
    size_t count = places->count;
    if ((count & (count - 1)) == 0) { // the list doubles at each power of two
        const char **texts = arena_alloc(arena, 2 * count * sizeof *texts);
        if (!texts)
            return false;
        places->texts = memcpy(texts, places->texts, count * sizeof *texts);
    }
    places->texts[places->count++] = text;
    return true;
}

bool options_set_text(struct options *options, struct arena *arena, const char *name,
                      const char *value, size_t value_size)
{
    enum option option = 0;
    if (!*name && !value) // what "?&a=b" leaves
        return true;
    if (!option_find(arena->failure, name, false, &option))
        return false;
    if (!value) {
        if (!option_may_stand_alone(option))
            return failure_set(arena->failure, FAILURE_BAD_OPTION,
                               "`%s` needs a value, as in %s=...", name, name);
        value = "true";
        value_size = strlen(value);
    }
    if (memchr(value, '\0', value_size))
        return failure_set(arena->failure, FAILURE_BAD_OPTION,
                           "The value of `%s` holds a NUL character (%%00). Remove it.", name);
    struct written_value written;
    if (!written_from_text(arena, value, value_size, &written))
        return false;
    const struct option_row *row = &option_table[option];
    if (row->type == VALUE_PLACES && option_given(options, option))
        return add_place(member_of(options, row), arena, written.items[0]);
    if ((row->type == VALUE_REALS || row->type == VALUE_NUMBERS || row->type == VALUE_NAMES) &&
        option_given(options, option))
        return extend_list(options, arena, option, written);
    return set_option(options, arena, option, written, false);
}

bool options_set_written(struct options *options, struct arena *arena, enum option option,
                         struct written_value written)
{
    if (written.list || written.count)
        return set_option(options, arena, option, written, true);
    // Elsewhere null leaves the default, but here it could as well mean `none`.
    return option != OPTION_BACKGROUND ||
           failure_set(
               arena->failure, FAILURE_BAD_OPTION,
               "`background` is null. Write \"none\" for no background, or leave it out for 0.");
}
