#include "api/formats/decode/table/table_columns.h"

#include <stdio.h>

#include "api/core/common/words.h"
#include "api/formats/decode/table/column_names.h"

struct picker {
    struct decoding *decoding;
    const struct table_sample *sample;
    const struct table_header *header;
    size_t width;
    uint8_t roles[MAX_COLUMNS]; // 0 once picked, or with no name and no value
};

struct choice {
    size_t count, columns[MAX_COLUMNS];
};

static void survey(struct picker *picker)
{
    const struct table_sample *sample = picker->sample;
    const struct table_header *header = picker->header;
    for (size_t i = header->first_row; i < sample->count + header->named; i++) {
        const struct table_row *row = i < sample->count ? &sample->rows[i] : &header->names;
        for (size_t column = 0; column < row->count && column < MAX_COLUMNS; column++) {
            struct span text = row->fields[column].text;
            if (text.size > 0 || picker->roles[column])
                picker->roles[column] = i < sample->count ? COLUMN_OTHER : column_role(text);
            picker->width = column < picker->width ? picker->width : column + 1;
        }
    }
}

static struct choice columns_with(const struct picker *picker, unsigned roles)
{
    struct choice choice = {0};
    for (size_t column = 0; column < picker->width; column++)
        if (picker->roles[column] & roles)
            choice.columns[choice.count++] = column;
    return choice;
}

struct column_label column_label(const struct table_header *header, size_t column)
{
    struct column_label label;
    if (header->named && row_text(&header->names, column).size > 0)
        snprintf(label.text, sizeof label.text, "\"%.*s\"",
                 SPAN_QUOTE(row_text(&header->names, column)));
    else
        snprintf(label.text, sizeof label.text, "%zu", column);
    return label;
}

static struct word_list labels_of(const struct picker *picker, const struct choice *choice)
{
    struct word_list labels = {0};
    for (size_t i = 0; i < (choice ? choice->count : picker->width); i++)
        word_list_add(&labels, column_label(picker->header, choice ? choice->columns[i] : i).text);
    return labels;
}

static bool take_asked(struct picker *picker, const char *wanted, size_t *column)
{
    const struct table_header *header = picker->header;
    *column = find_column(header->named ? &header->names : NULL, wanted);
    if (*column < picker->width)
        picker->roles[*column] = 0;
    return *column < picker->width || picker->width == 0 ||
           failure_set(picker->decoding->arena->failure, FAILURE_IMPOSSIBLE,
                       "There is no column \"%.48s\": the table's columns are %s%s. Correct "
                       "columns=, or the option that names it.",
                       wanted, labels_of(picker, NULL).text,
                       header->named ? "" : ", and it has no header to name them");
}

// With no header, the ends come first, and a third column should be the weight.
static bool doubt_unnamed_ends(const struct picker *picker, const struct choice *choice,
                               bool *doubt)
{
    const struct table_sample *sample = picker->sample;
    size_t first_row = picker->header->first_row;
    struct span third = row_text(&sample->rows[sample->count - 1], 2);
    bool spaced = sample->table.delimiter == ' ';
    bool weighted = column_is_numeric(sample, first_row, 2) || span_starts_with(third, "{");
    bool indexed = !spaced && sample->count >= first_row + 3 &&
                   parse_count(third, &(uint64_t){0}) && column_counts_rows(sample, first_row, 0);
    *doubt = choice->columns[1] != 1 || choice->count > 2U + (weighted && !indexed);
    // Three words or more may be a sentence, or names that have spaces in them.
    return !spaced || sample->width < 3 || weighted || column_is_numeric(sample, first_row, 1) ||
           option_given(picker->decoding->options, OPTION_FORMAT) ||
           failure_set(picker->decoding->arena->failure, FAILURE_AMBIGUOUS,
                       "The body is lines of words. If it is an edge table, say which are the "
                       "ends, as in columns=0,1, and put quotes around ids that have spaces.");
}

static bool guess_ends(struct picker *picker, size_t *source, size_t *target)
{
    const struct table_header *header = picker->header;
    struct choice sources = columns_with(picker, COLUMN_SOURCE);
    struct choice targets = columns_with(picker, COLUMN_TARGET);
    struct choice choice = columns_with(picker, ANY_END | COLUMN_OTHER);
    struct choice ids = columns_with(picker, ANY_END);
    bool doubt = false;
    if (choice.count < 2)
        choice = columns_with(picker, ~(unsigned)COLUMN_INDEX);
    if (sources.count > 0 && targets.count > 0) {
        choice = (struct choice){2, {sources.columns[0], targets.columns[0]}};
    } else if (choice.count < 2) {
        choice = (struct choice){2, {0, 1}};
    } else if (ids.count == 2) { // sure if they come first, and neither is a row's bare "id"
        doubt = choice.count > 2 && (ids.columns[1] != choice.columns[1] ||
                                     span_is(row_text(&header->names, ids.columns[0]), "id") ||
                                     span_is(row_text(&header->names, ids.columns[1]), "id"));
        choice = ids;
    } else if (header->named) {
        doubt = choice.count > 2;
    } else if (!doubt_unnamed_ends(picker, &choice, &doubt)) {
        return false;
    }
    *source = choice.columns[0];
    *target = choice.columns[1];
    picker->roles[*source] = picker->roles[*target] = 0;
    if (doubt)
        warnings_add(picker->decoding->warnings,
                     "Columns %s and %s were read as the ends of the edges. Give %s.",
                     column_label(header, *source).text, column_label(header, *target).text,
                     header->named
                         ? "columns= to pick others, or source_columns= and "
                           "target_columns= for keys of several columns"
                         : "others as in columns=1,2, or input=image for a grid of pixels");
    return true;
}

static bool guess_weight(struct picker *picker, struct graph_builder *builder, size_t *column)
{
    const struct table_header *header = picker->header;
    struct failure *failure = picker->decoding->arena->failure;
    struct choice choice = columns_with(picker, COLUMN_WEIGHT);
    choice = choice.count > 0 ? (struct choice){1, {choice.columns[0]}}
                              : columns_with(picker, COLUMN_MEASURE);
    bool by_name = choice.count > 0;
    for (size_t i = 0; header->named && i < picker->width; i++)
        if (!column_is_numeric(picker->sample, header->first_row, i))
            picker->roles[i] = 0;
    if (!by_name)
        choice = columns_with(picker, COLUMN_OTHER);
    *column = choice.columns[0];
    if ((choice.count == 1 && by_name == header->named) || graph_builder_forgoes_weights(builder) ||
        picker->sample->count == header->first_row)
        return true;
    if (choice.count == 0)
        return failure_set(failure, FAILURE_INAPPLICABLE,
                           "min_weight needs a column of weights. Name it with weight_column=.");
    if (choice.count > 1 && header->named)
        return failure_set(failure, FAILURE_AMBIGUOUS,
                           "min_weight could apply to each of the columns %s. Name the one that is "
                           "meant with weight_column=, or third in columns=.",
                           labels_of(picker, &choice).text);
    warnings_add(picker->decoding->warnings,
                 "Column %s was read as the weight. Give weight_column= to settle it.",
                 column_label(header, *column).text);
    return true;
}

bool pick_columns(struct graph_builder *builder, const struct table_sample *sample,
                  const struct table_header *header, struct edge_columns *columns)
{
    struct decoding *decoding = builder->decoding;
    const struct options *options = decoding->options;
    struct picker picker = {.decoding = decoding, .sample = sample, .header = header};
    struct asked_columns asked = asked_columns(options);
    decoding->options_used |= COLUMN_OPTIONS;
    if (options->source_columns.count != options->target_columns.count ||
        asked.sources.count >= MAX_KEY_PARTS ||
        (options->column_count && options->source_columns.count) ||
        (options->column_count == 3 && options->weight_column))
        return failure_set(decoding->arena->failure, FAILURE_BAD_OPTION,
                           "Name each column once: with columns=, or with source_columns= and "
                           "target_columns=, which need equally many, at most %d.",
                           MAX_KEY_PARTS - 1);
    if (asked.sources.count > 1 && builder->rules.declared)
        return failure_set(decoding->arena->failure, FAILURE_INAPPLICABLE,
                           "num_vertices counts integer ids, and these are keys. Leave it out.");
    survey(&picker);
    *columns = (struct edge_columns){0};
    for (size_t k = 0; k < asked.sources.count; k++)
        if (!take_asked(&picker, asked.sources.texts[k], &columns->sources[k]) ||
            !take_asked(&picker, asked.targets.texts[k], &columns->targets[k]))
            return false;
    builder->rules.parts = asked.sources.count > 0 ? (unsigned)asked.sources.count : 1;
    return (!asked.weight || take_asked(&picker, asked.weight, &columns->weight)) &&
           (asked.sources.count > 0 || guess_ends(&picker, columns->sources, columns->targets)) &&
           (!graph_builder_wants_weights(builder) || asked.weight ||
            guess_weight(&picker, builder, &columns->weight));
}

bool pick_list_columns(const struct graph_builder *builder, const struct table_sample *sample,
                       const struct table_header *header, struct edge_columns *columns)
{
    struct picker picker = {.decoding = builder->decoding, .sample = sample, .header = header};
    struct names asked = asked_columns(builder->decoding->options).sources;
    unsigned parts = builder->rules.parts;
    survey(&picker);
    struct choice choice = {0};
    for (size_t k = 0; header->named && k < asked.count && k < parts; k++) {
        const char *name = asked.texts[k], *suffix = strrchr(name, '_'); // as in "unique_id_l"
        for (size_t i = 0; suffix && i < picker.width && choice.count == k; i++)
            if (span_equals(row_text(&header->names, i),
                            (struct span){name, (size_t)(suffix - name)}))
                choice.columns[choice.count++] = i;
    }
    if (choice.count != parts)
        choice = columns_with(&picker, ~(unsigned)COLUMN_INDEX);
    for (size_t k = 0; k < parts; k++)
        columns->sources[k] = choice.count == parts ? choice.columns[k] : k;
    return choice.count == parts || picker.width == parts || picker.width == 0 ||
           failure_set(builder->decoding->arena->failure, FAILURE_AMBIGUOUS,
                       "The list has the columns %s, but each id of this graph takes %u. Send just "
                       "the ids, with quotes around any that has a delimiter in it.",
                       labels_of(&picker, NULL).text, parts);
}
