// Reads each type of option value. Every refusal says what the option takes.
#include "api/core/options/option_value.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "api/core/common/words.h"

char *written_allocate(struct arena *arena, size_t items, size_t bytes, struct written_value *value)
{
    *value = (struct written_value){.items = arena_alloc(arena, items * sizeof(char *) + bytes)};
    return value->items ? (char *)(value->items + items) : NULL;
}

bool written_from_text(struct arena *arena, const char *text, size_t size,
                       struct written_value *value)
{
    char *copy = written_allocate(arena, 1, size + 1, value);
    if (!copy)
        return false;
    memcpy(copy, text, size);
    copy[size] = '\0';
    value->items[value->count++] = copy;
    return true;
}

struct reading {
    struct arena *arena;
    enum option option;
    const struct option_row *row;
    struct written_value value;
    struct options *options;
    void *member;
};

static bool refuse(const struct reading *reading, const char *takes, const char *wrote)
{
    return failure_set(reading->arena->failure, FAILURE_BAD_OPTION, "`%s` takes %s, not \"%.80s\".",
                       reading->row->name, takes, wrote);
}

static bool refuse_count(const struct reading *reading, const char *takes)
{
    return failure_set(reading->arena->failure, FAILURE_BAD_OPTION,
                       "`%s` takes %s, but was given %zu.", reading->row->name, takes,
                       reading->value.count);
}

bool option_number_read(const char *text, struct number *number)
{
    char *end = NULL;
    *number = (struct number){.real = strtod(text, &end)};
    if (end == text || *end || isnan(number->real))
        return false;
    number->negative = number->real < 0;
    const char *digits = text + strspn(text, " +-"); // a query string turns '+' into a space
    if (isdigit((unsigned char)*digits)) {
        errno = 0;
        uint64_t magnitude = strtoull(digits, &end, strncasecmp(digits, "0x", 2) == 0 ? 16 : 10);
        number->is_integer = !*end && errno == 0;
        number->magnitude = number->is_integer ? magnitude : 0;
    }
    return true;
}

// JSON writers may give a whole number as 5.0 or 1e3.
static bool parse_whole(const char *text, uint64_t *whole)
{
    struct number number;
    if (!option_number_read(text, &number) || number.negative ||
        (!number.is_integer && number.real > 0x1p53))
        return false;
    *whole = number.is_integer ? number.magnitude : (uint64_t)number.real;
    return number.is_integer || (double)*whole == number.real;
}

static void store_whole(const struct reading *reading, uint64_t whole)
{
    if (reading->row->size == sizeof(bool))
        *(bool *)reading->member = whole;
    else if (reading->row->size == sizeof(uint32_t))
        *(uint32_t *)reading->member = (uint32_t)whole;
    else
        *(uint64_t *)reading->member = whole;
}

static bool read_flag(const struct reading *reading, const char *text)
{
    static const char *const words[] = {"false", "true", "0", "1", "no", "yes"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        if (strcasecmp(text, words[i]) == 0) {
            store_whole(reading, i % 2);
            return true;
        }
    }
    return refuse(reading, "true or false", text);
}

static bool read_whole(const struct reading *reading, const char *text)
{
    uint64_t whole = 0;
    bool read = parse_whole(text, &whole);
    if (reading->option == OPTION_CONNECTIVITY &&
        !(read && (whole == 4 || whole == 8 || whole == 6 || whole == 18 || whole == 26)))
        return refuse(reading, "4 or 8 for an image, and 6, 18 or 26 for a volume", text);
    unsigned bits = 8 * (unsigned)reading->row->size;
    if (!read || whole < reading->row->least || whole >> (bits - 1) > 1) {
        char takes[64];
        snprintf(takes, sizeof takes, "a whole number from %" PRIu64 " to 2^%u - 1",
                 reading->row->least, bits);
        return refuse(reading, takes, text);
    }
    store_whole(reading, whole);
    return true;
}

static bool read_flag_or_whole(const struct reading *reading, const char *text)
{
    bool is_true = strcasecmp(text, "true") == 0;
    uint64_t whole = is_true ? UINT64_MAX : 0;
    if (!is_true && strcasecmp(text, "false") != 0 && !parse_whole(text, &whole))
        return refuse(reading, "true, false or a whole number", text);
    store_whole(reading, whole);
    return true;
}

static bool read_flag_or_real(const struct reading *reading, const char *text)
{
    bool is_true = strcasecmp(text, "true") == 0;
    struct number number = {.real = is_true ? 1 : -1};
    if (!is_true && strcasecmp(text, "false") != 0 &&
        (!option_number_read(text, &number) || number.negative))
        return refuse(reading, "true, false or a number that is 0 or more", text);
    *(double *)reading->member = number.real;
    return true;
}

static bool read_number(const struct reading *reading, const char *text)
{
    struct number number = {.real = NAN};
    const char *keyword = reading->row->keyword;
    if (!(keyword && strcasecmp(text, keyword) == 0) && !option_number_read(text, &number)) {
        char takes[64];
        snprintf(takes, sizeof takes, "a number or `%s`", keyword ? keyword : "");
        return refuse(reading, keyword ? takes : "a number", text);
    }
    if (reading->row->not_negative && number.negative)
        return refuse(reading, "a number that is 0 or more", text);
    *(struct number *)reading->member = number;
    return true;
}

static bool find_choice(const struct reading *reading, const char *text, unsigned *value)
{
    struct word_list choices = {.wrote = text};
    struct choice choice;
    for (size_t i = 0; (choice = option_choice(reading->option, i)).word; i++) {
        *value = choice.value;
        if (strcasecmp(text, choice.word) == 0)
            return true;
    }
    for (size_t i = 0; (choice = option_choice(reading->option, i)).word; i++)
        word_list_add(&choices, choice.word);
    if (reading->row->type == VALUE_SET)
        word_list_add(&choices, "none");
    return failure_set(reading->arena->failure, FAILURE_BAD_OPTION,
                       "`%s` cannot be \"%.80s\". Did you mean `%s`? It takes: %s.",
                       reading->row->name, text, choices.nearest, choices.text);
}

static bool read_choice(const struct reading *reading, const char *text)
{
    unsigned value = 0;
    if (!find_choice(reading, text, &value))
        return false;
    store_whole(reading, value);
    return true;
}

static bool read_single(const struct reading *reading)
{
    if (reading->value.list)
        return failure_set(reading->arena->failure, FAILURE_BAD_OPTION,
                           "`%s` takes one value, not a list.", reading->row->name);
    const char *text = reading->value.items[0];
    switch (reading->row->type) {
    case VALUE_FLAG:
        return read_flag(reading, text);
    case VALUE_WHOLE:
        return read_whole(reading, text);
    case VALUE_FLAG_OR_WHOLE:
        return read_flag_or_whole(reading, text);
    case VALUE_FLAG_OR_REAL:
        return read_flag_or_real(reading, text);
    case VALUE_NUMBER:
        return read_number(reading, text);
    case VALUE_TEXT:
        *(const char **)reading->member = text;
        return *text || refuse(reading, "a name", text);
    default:
        return read_choice(reading, text);
    }
}

static char *trim(char *text)
{
    size_t size = strlen(text);
    while (size && text[size - 1] == ' ')
        text[--size] = '\0';
    return text + strspn(text, " ");
}

// Makes "a, b" into the items a and b. A JSON list is split already.
static bool split_at_commas(struct reading *reading)
{
    struct written_value *value = &reading->value;
    if (value->list)
        return true;
    char *rest = value->items[0];
    size_t count = 1;
    for (const char *at = rest; *at; at++)
        count += *at == ',';
    value->items = arena_alloc(reading->arena, count * sizeof *value->items);
    if (!value->items)
        return false;
    for (value->count = 0; rest; value->count++)
        value->items[value->count] = trim(strsep(&rest, ","));
    return true;
}

static bool read_shape(const struct reading *reading)
{
    const struct written_value *value = &reading->value;
    for (size_t axis = 0; axis < value->count && axis < MAX_RANK; axis++)
        if (!parse_whole(value->items[axis], &reading->options->shape[axis]))
            return refuse(reading, "whole numbers, as H,W or D,H,W", value->items[axis]);
    if (value->count < 2 || value->count > MAX_RANK)
        return refuse_count(reading, "2 to 4 numbers, as H,W or D,H,W");
    reading->options->rank = (unsigned)value->count;
    return true;
}

static bool read_columns(const struct reading *reading)
{
    const struct written_value *value = &reading->value;
    if (value->count < 2 || value->count > 3)
        return refuse_count(reading, "2 or 3 names or positions, as source,target[,weight]");
    for (size_t i = 0; i < value->count; i++)
        reading->options->columns[i] = value->items[i];
    reading->options->column_count = (unsigned)value->count;
    return true;
}

static bool check_list_length(const struct reading *reading)
{
    size_t count = reading->value.count;
    _Static_assert(MAX_LISTED == 256, "the refusal gives the number");
    return (count > 0 && count <= MAX_LISTED) || refuse_count(reading, "1 to 256 values");
}

static bool read_names(const struct reading *reading)
{
    const struct written_value *value = &reading->value;
    *(struct names *)reading->member =
        (struct names){(const char *const *)value->items, value->count};
    return check_list_length(reading);
}

static bool read_numbers(const struct reading *reading, struct numbers *numbers)
{
    const struct written_value *value = &reading->value;
    struct number *values = check_list_length(reading)
                                ? arena_alloc(reading->arena, value->count * sizeof *values)
                                : NULL;
    *numbers = (struct numbers){values, value->count};
    for (size_t i = 0; values && i < value->count; i++)
        if (!option_number_read(value->items[i], &values[i]))
            return refuse(reading, "a number, or several with commas between", value->items[i]);
    return values != NULL;
}

static bool read_reals(const struct reading *reading)
{
    struct numbers numbers;
    double *values = read_numbers(reading, &numbers)
                         ? arena_alloc(reading->arena, numbers.count * sizeof *values)
                         : NULL;
    for (size_t i = 0; values && i < numbers.count; i++)
        values[i] = numbers.values[i].real;
    *(struct reals *)reading->member = (struct reals){values, numbers.count};
    return values != NULL;
}

// Digits are refused: `periodic=1` could mean true, or axis 1.
static bool read_axes(const struct reading *reading)
{
    static const char letters[] = "xyz";
    static const char takes[] = "true, false, or the letters of axes, such as y,x";
    const struct written_value *value = &reading->value;
    struct axes *axes = reading->member;
    if (!value->list && value->count == 1) {
        axes->all = strcasecmp(value->items[0], "true") == 0;
        if (axes->all || strcasecmp(value->items[0], "false") == 0)
            return true;
    }
    for (size_t i = 0; i < value->count; i++) {
        const char *item = value->items[i];
        if (!*item || item[strspn(item, "xyzXYZ")])
            return refuse(reading, takes, item);
        for (; *item; item++)
            axes->bits |= 1U << (strchr(letters, tolower((unsigned char)*item)) - letters);
    }
    return true;
}

static bool read_set(const struct reading *reading)
{
    const struct written_value *value = &reading->value;
    for (size_t i = 0; i < value->count; i++) {
        unsigned bit = 0;
        if (strcasecmp(value->items[i], "none") == 0)
            return value->count == 1 ||
                   failure_set(reading->arena->failure, FAILURE_BAD_OPTION,
                               "`%s` has `none` beside other words. Give one or the others.",
                               reading->row->name);
        if (!find_choice(reading, value->items[i], &bit))
            return false;
        *(unsigned *)reading->member |= bit;
    }
    return true;
}

static bool read_places(const struct reading *reading)
{
    const struct written_value *value = &reading->value;
    *(struct places *)reading->member =
        (struct places){.texts = (const char **)value->items,
                        .count = value->count,
                        .number_list = value->list && value->all_numbers && !value->nested,
                        .nested = value->nested};
    return true; // the planner knows which lists may be empty
}

bool option_value_read(struct arena *arena, enum option option, struct written_value value,
                       struct options *options)
{
    const struct option_row *row = &option_table[option];
    struct reading reading = {arena, option, row, value, options, (char *)options + row->offset};
    switch (row->type) {
    case VALUE_PLACES:
        return read_places(&reading);
    case VALUE_SHAPE:
        return split_at_commas(&reading) && read_shape(&reading);
    case VALUE_COLUMNS:
        return split_at_commas(&reading) && read_columns(&reading);
    case VALUE_NAMES:
        return split_at_commas(&reading) && read_names(&reading);
    case VALUE_REALS:
        return split_at_commas(&reading) && read_reals(&reading);
    case VALUE_NUMBERS:
        return split_at_commas(&reading) && read_numbers(&reading, reading.member);
    case VALUE_AXES:
        return split_at_commas(&reading) && read_axes(&reading);
    case VALUE_SET:
        return split_at_commas(&reading) && read_set(&reading);
    default:
        return read_single(&reading);
    }
}
