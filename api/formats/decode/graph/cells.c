#include "api/formats/decode/graph/cells.h"

#include <math.h>
#include <stdio.h>

enum { LONGEST_NUMBER = sizeof "-1.000000000000000000e+00" - 1 }; // of those that can be ids

void cell_tally_add(struct cell_tally *tally, const struct cell_tally *more)
{
    if (!tally->floats)
        memcpy(tally->float_example, more->float_example, sizeof tally->float_example);
    tally->negative |= more->negative;
    tally->huge |= more->huge;
    tally->plain |= more->plain;
    tally->floats |= more->floats;
    tally->decimals |= more->decimals;
    tally->directions |= more->directions;
}

static bool is_among(struct span text, struct names words)
{
    for (size_t i = 0; i < words.count; i++)
        if (span_equals(text, span_of(words.texts[i])))
            return true;
    return false;
}

bool lists_missing_number(const struct cell_rules *rules)
{
    for (size_t i = 0; i < rules->missing.count; i++)
        if (parse_id(span_of(rules->missing.texts[i]), &(struct integer_id){0}))
            return true;
    return false;
}

// What R, pandas, databases and spreadsheets write for a missing value. Among numbers more words
// are taken so, but here "-", "none" or "Nan" may well be a name.
static inline bool is_null_word(struct span text)
{
    static const char *const words[] = {"NA",  "N/A",  "n/a",  "#N/A", "<NA>", "NaN",
                                        "nan", "NULL", "null", "None", "\\N"};
    return text.size >= 2 && text.size <= 4 && strchr("Nn#<\\", text.text[0]) &&
           is_among(text, (struct names){words, sizeof words / sizeof *words});
}

// As a float prints an integer that is too long for it, or for its column in a spreadsheet.
static bool has_exponent(struct span text)
{
    const char *end = text.text + text.size;
    return text.size >= 5 && end[-3] == '+' && (end[-4] | 0x20) == 'e' &&
           parse_decimal(text, &(struct number){0});
}

static bool is_written_as_float(struct span text)
{
    return text.size > 2 && (text.text[text.size - 2] == '.' || text.text[text.size - 3] == '+');
}

static enum cell_verdict judge_integer(const struct cell_rules *rules, struct cell_tally *tally,
                                       uint64_t column_bit, struct span text, struct integer_id id)
{
    char digits[INTEGER_DIGITS];
    bool is_float = is_written_as_float(text);
    if (is_float && (id.negative ? 0 - id.bits : id.bits) >> 53)
        return ID_LOST_DIGITS;
    if (is_float && rules->missing.count > 0 &&
        is_among((struct span){digits, (size_t)(write_integer(digits, id) - digits)},
                 rules->missing))
        return ID_MISSING;
    tally->plain |= column_bit;
    if (id.bits > INT64_MAX)
        *(id.negative ? &tally->negative : &tally->huge) |= column_bit;
    return ID_INTEGER;
}

static inline bool is_only_blanks(struct span text)
{
    for (size_t i = 0; i < text.size; i++)
        if (!is_blank(text.text[i]))
            return false;
    return true;
}

static inline enum cell_verdict judge_text(const struct cell_rules *rules, unsigned column,
                                           struct cell cell)
{
    // Forms and columns of fixed width hold blanks where there is no value.
    if (rules->link_columns >> column & 1 && is_only_blanks(cell.text))
        return ID_MISSING;
    if (rules->knows_missing || !is_null_word(cell.text))
        return ID_TEXT;
    if (cell.kind == CELL_BARE || cell.kind == CELL_NUMBER)
        return ID_MISSING;
    // As a link, even a word that is surely text would join records that share nothing.
    return cell.kind == CELL_UNTYPED || rules->link_columns >> column & 1 ? ID_MAYBE_MISSING
                                                                          : ID_TEXT;
}

enum cell_verdict judge_typed_text(const struct cell_rules *rules, unsigned column,
                                   struct span text)
{
    if (text.size == 0 || is_among(text, rules->missing))
        return ID_MISSING;
    return judge_text(rules, column, (struct cell){text, CELL_TEXT});
}

// Among text, 2.0 stays as it is written. The builder refuses it if there are plain integers too.
static void note_spelling(struct cell_tally *tally, uint64_t column_bit, struct span text)
{
    if (!is_written_as_float(text)) {
        tally->plain |= column_bit;
        return;
    }
    if (!tally->floats)
        snprintf(tally->float_example, sizeof tally->float_example, "%.*s", SPAN_QUOTE(text));
    tally->floats |= column_bit;
}

enum cell_verdict judge_cell(const struct cell_rules *rules, struct cell_tally *tally,
                             unsigned column, struct cell cell, struct integer_id *integer)
{
    struct span text = cell.text;
    uint64_t bit = (uint64_t)1 << column;
    bool in_text = rules->text_columns & bit, is_typed = cell.kind == CELL_TEXT || rules->exact;
    if (text.size == 0 || is_among(text, rules->missing) ||
        (cell.kind == CELL_NUMBER && text.text[0] == 'N')) // JSON's NaN
        return ID_MISSING;
    if (in_text && text.size > LONGEST_NUMBER)
        return ID_TEXT;
    if (!is_typed && (is_digit(text.text[0]) || text.text[0] == '-')) {
        bool is_integer = parse_id(text, integer);
        if (is_integer && (!in_text || cell.kind == CELL_NUMBER))
            return judge_integer(rules, tally, bit, text, *integer);
        if (is_integer && cell.kind != CELL_QUOTED)
            note_spelling(tally, bit, text);
        if (!is_integer && cell.kind != CELL_QUOTED && has_exponent(text))
            return ID_LOST_DIGITS;
    }
    if (!(rules->text_ids & bit) && !rules->knows_missing &&
        (is_missing_value(text) || is_spreadsheet_error(text)))
        return ID_MISSING;
    enum cell_verdict verdict = judge_text(rules, column, cell);
    if (verdict != ID_TEXT || in_text)
        return verdict;
    tally->found_text |= bit;
    return ID_IN_NEW_TEXT_COLUMN;
}

// The weight in "{'weight': 0.5}", as networkx.write_edgelist writes it. Empty if it has none.
static struct span weight_attribute(struct span attributes)
{
    static const char key[] = "'weight': ";
    const char *start = memmem(attributes.text, attributes.size, key, sizeof key - 1);
    const char *end = attributes.text + attributes.size;
    if (!start)
        return (struct span){"", 0};
    start += sizeof key - 1;
    const char *stop = start;
    for (; stop < end && !strchr(",})", *stop); stop++)
        if (*stop == '(') // np.float64(0.5)
            start = stop + 1;
    return (struct span){start, (size_t)(stop - start)};
}

bool parse_weight(const struct cell_rules *rules, struct cell_tally *tally, struct cell cell,
                  double *weight)
{
    char buffer[DECIMAL_SIZE];
    struct number number;
    struct span text = cell.text;
    unsigned evidence = 0;
    if (text.size > 0 && text.text[0] == '{')
        text = weight_attribute(text);
    else if (cell.kind != CELL_NUMBER)
        text = plain_decimal(text, rules->decimal_mark, &evidence, buffer);
    bool is_decimal = parse_decimal(text, &number) ||
                      parse_decimal(unspaced_decimal(cell.text, &evidence, buffer), &number);
    *weight = is_decimal ? number.real : NAN;
    tally->decimals |= is_decimal ? evidence : 0;
    return is_decimal || is_missing_value(text) || is_among(cell.text, rules->missing);
}

enum direction_word direction_word(struct span text)
{
    static const char *const both_ways[] = {"undirected", "mutual", NULL};
    if (text.size == 0 || span_is(text, "directed")) // which is Gephi's default
        return SAYS_DIRECTED;
    return span_is_any(text, both_ways) ? SAYS_UNDIRECTED : SAYS_OTHER;
}
