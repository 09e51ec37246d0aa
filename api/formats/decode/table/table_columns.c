#include "api/formats/decode/table/table_columns.h"

#include <stdio.h>

#include "api/core/common/words.h"
#include "api/formats/decode/table/picker.h"

static void survey(struct picker *picker)
{
    const struct table_sample *sample = picker->sample;
    const struct table_header *header = picker->header;
    for (size_t i = header->first_row; i < sample->count + header->named; i++) {
        const struct table_row *row = i < sample->count ? &sample->rows[i] : &header->names;
        for (size_t column = 0; column < row->count && column < MAX_COLUMNS; column++) {
            struct span text = row_text(row, column);
            if (text.size > 0 || picker->roles[column])
                picker->roles[column] = i < sample->count ? COLUMN_OTHER : column_role(text);
            picker->width = column < picker->width ? picker->width : column + 1;
        }
    }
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

static struct word_list labels_of(const struct picker *picker)
{
    struct word_list labels = {0};
    for (size_t i = 0; i < picker->width; i++)
        word_list_add(&labels, column_label(picker->header, i).text);
    return labels;
}

// "option=a or option=b", for the first few.
struct offers {
    char text[400];
};

static struct offers offers_of(const struct picker *picker, const char *option,
                               const struct choice *choice)
{
    enum { MOST_OFFERS = 5 };
    struct offers offers = {""};
    for (size_t i = 0, size = 0; i < choice->count && i < MOST_OFFERS; i++)
        size +=
            (size_t)snprintf(offers.text + size, sizeof offers.text - size, "%s%s=%s",
                             i ? " or " : "", option, column_word(picker, choice->columns[i]).text);
    return offers;
}

static const struct table_row *names_of(const struct picker *picker)
{
    return picker->header->named ? &picker->header->names : NULL;
}

static bool take_asked(struct picker *picker, struct span wanted, size_t *column)
{
    *column = find_column(names_of(picker), wanted);
    if (*column < picker->width)
        picker->roles[*column] = 0;
    return *column < picker->width || picker->width == 0 ||
           failure_set(picker->decoding->arena->failure, FAILURE_IMPOSSIBLE,
                       "There is no column \"%.*s\": the table's columns are %s%s. Correct "
                       "columns=, or the option that names it.",
                       SPAN_QUOTE(wanted), labels_of(picker).text,
                       picker->header->named ? "" : ", and it has no header to name them");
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
        choice = columns_with(picker, COLUMN_OTHER | COLUMN_THING | COLUMN_DETAIL);
    *column = choice.columns[0];
    if ((choice.count == 1 && by_name == header->named) || graph_builder_forgoes_weights(builder) ||
        picker->sample->count == header->first_row)
        return true;
    if (choice.count == 0)
        return failure_set(failure, FAILURE_INAPPLICABLE,
                           "min_weight needs a column of weights. Name it with weight_column=.");
    return choice.count == 1 || !header->named ||
           failure_set(failure, FAILURE_AMBIGUOUS,
                       "min_weight could apply to several columns. Give %s.",
                       offers_of(picker, "weight_column", &choice).text);
}

// Whether it does say so in every row is for the reader of the rows to see.
static void find_direction(const struct picker *picker, struct picked_columns *columns)
{
    const struct table_sample *sample = picker->sample;
    size_t column = columns->direction = find_column(names_of(picker), span_of("type"));
    if (column >= picker->width || !picker->roles[column] ||
        option_given(picker->decoding->options, OPTION_DIRECTED))
        return;
    for (size_t i = picker->header->first_row; i < sample->count; i++) {
        struct span text = row_text(&sample->rows[i], column);
        columns->has_direction |= text.size > 0 && direction_word(text) != SAYS_OTHER;
    }
}

static bool pick_edge_columns(struct picker *picker, struct graph_builder *builder,
                              struct picked_columns *columns)
{
    const struct options *options = picker->decoding->options;
    struct failure *failure = picker->decoding->arena->failure;
    struct asked_columns asked = asked_columns(options);
    size_t parts = asked.sources.count;
    if (options->source_columns.count != options->target_columns.count || parts >= MAX_KEY_PARTS ||
        (options->column_count && options->source_columns.count) ||
        (options->column_count == 3 && options->weight_column))
        return failure_set(failure, FAILURE_BAD_OPTION,
                           "Name each column once: with columns=, or with source_columns= and "
                           "target_columns=, which need equally many, at most %d.",
                           MAX_KEY_PARTS - 1);
    if (parts > 1 && builder->rules.declared)
        return failure_set(failure, FAILURE_INAPPLICABLE,
                           "num_vertices counts integer ids, and these are keys. Leave it out.");
    for (size_t k = 0; k < parts; k++)
        if (!take_asked(picker, span_of(asked.sources.texts[k]), &columns->cells[k]) ||
            !take_asked(picker, span_of(asked.targets.texts[k]), &columns->cells[parts + k]))
            return false;
    builder->rules.parts = parts > 0 ? (unsigned)parts : 1;
    if ((asked.weight && !take_asked(picker, span_of(asked.weight), &columns->weight)) ||
        (parts == 0 && !guess_ends(picker, columns->cells)))
        return false;
    if (parts == 0)
        picker->roles[columns->cells[0]] = picker->roles[columns->cells[1]] = 0;
    find_direction(picker, columns);
    return !graph_builder_wants_weights(builder) || asked.weight ||
           guess_weight(picker, builder, &columns->weight);
}

static bool check_record_options(const struct decoding *decoding)
{
    static const enum option for_edges[] = {
        OPTION_COLUMNS,    OPTION_SOURCE_COLUMNS, OPTION_TARGET_COLUMNS, OPTION_WEIGHT_COLUMN,
        OPTION_MIN_WEIGHT, OPTION_NUM_VERTICES,   OPTION_BIPARTITE,      OPTION_DIRECTED};
    const struct options *options = decoding->options;
    uint64_t given = options->given & ~options->left_unset;
    given &= ~(options->bipartite ? 0 : OPTION_BIT(OPTION_BIPARTITE));
    given &= ~(options->directed ? 0 : OPTION_BIT(OPTION_DIRECTED));
    for (size_t i = 0; i < sizeof for_edges / sizeof *for_edges; i++)
        if (given & OPTION_BIT(for_edges[i]))
            return failure_set(decoding->arena->failure, FAILURE_INAPPLICABLE,
                               "`%s` is for a table of edges, and with `link_by` each row is a "
                               "record. Leave out one of the two.",
                               option_name(for_edges[i]));
    return true;
}

// Adds the link's columns to the row's cells, unless they are there already.
static bool take_link(struct picker *picker, struct graph_rules *rules, struct span link,
                      struct picked_columns *columns, uint64_t *value_bits)
{
    size_t *values = columns->cells + rules->parts, column = 0;
    do {
        if (!take_asked(picker, take_link_name(names_of(picker), &link), &column))
            return false;
        unsigned at = 0;
        while (at < rules->value_count && values[at] != column)
            at++;
        if (at == MAX_CELLS - 1)
            return failure_set(picker->decoding->arena->failure, FAILURE_BAD_OPTION,
                               "`link_by` takes at most %d columns. For more, give a row for each "
                               "value, and link by two columns, as in band:hash.",
                               MAX_CELLS - 1);
        values[at] = column;
        rules->value_count += at == rules->value_count;
        *value_bits |= (uint64_t)1 << at;
    } while (link.size > 0);
    return true;
}

static bool pick_record_columns(struct picker *picker, struct graph_rules *rules,
                                struct picked_columns *columns)
{
    struct decoding *decoding = picker->decoding;
    const struct options *options = decoding->options;
    uint64_t *links = arena_zeroed(decoding->arena, options->link_by.count, sizeof *links);
    decoding->options_used |= OPTION_BIT(OPTION_ID_COLUMN) | OPTION_BIT(OPTION_MAX_SHARED);
    rules->rows = ROW_RECORD;
    rules->parts = options->id_column != NULL;
    rules->links = links;
    if (!links || !check_record_options(decoding) ||
        (options->id_column && !take_asked(picker, span_of(options->id_column), columns->cells)))
        return false;
    for (size_t i = 0; i < options->link_by.count; i++) {
        uint64_t link = 0;
        if (!take_link(picker, rules, span_of(options->link_by.texts[i]), columns, &link))
            return false;
        size_t same = 0;
        while (same < rules->link_count && links[same] != link)
            same++;
        links[same] = link;
        rules->link_count += same == rules->link_count;
    }
    rules->cells.link_columns = UINT64_MAX << rules->parts;
    return true;
}

// Those named like the sources' without their suffix, as "unique_id" for "unique_id_l".
static struct choice named_like_sources(const struct picker *picker)
{
    struct names asked = asked_columns(picker->decoding->options).sources;
    struct choice choice = {0};
    for (size_t k = 0; k < asked.count; k++) {
        const char *name = asked.texts[k], *suffix = strrchr(name, '_');
        for (size_t i = 0; suffix && suffix > name && i < picker->width && choice.count == k; i++)
            if (span_equals(column_name(picker, i), (struct span){name, (size_t)(suffix - name)}))
                choice.columns[choice.count++] = i;
    }
    return choice;
}

// Of a table of records, the one that is named "id", or else the only one that is named like an id.
static struct choice named_id(const struct picker *picker)
{
    struct choice choice = {0};
    size_t id = find_column(names_of(picker), span_of("id"));
    for (size_t i = 0; i < picker->width; i++) {
        struct span name = column_name(picker, i);
        if (id < MAX_COLUMNS ? i == id : picker->roles[i] & ANY_END && !name_mentions(name, "name"))
            choice.columns[choice.count++] = i;
    }
    return choice;
}

static bool pick_list_columns(struct picker *picker, unsigned parts, struct picked_columns *columns)
{
    struct decoding *decoding = picker->decoding;
    struct choice all = columns_with(picker, ~(unsigned)COLUMN_INDEX),
                  choice = named_like_sources(picker);
    if (parts == 1 && decoding->options->id_column && !decoding->options->link_by.count) {
        decoding->options_used |= OPTION_BIT(OPTION_ID_COLUMN);
        if (picker->width > 1)
            return take_asked(picker, span_of(decoding->options->id_column), columns->cells);
    }
    if (choice.count != parts)
        choice = parts == 1 && all.count > 1 ? named_id(picker) : all;
    for (size_t k = 0; k < parts; k++)
        columns->cells[k] = choice.count == parts ? choice.columns[k] : k;
    if (choice.count == parts || picker->width == parts || picker->width == 0)
        return true;
    if (parts == 1)
        return failure_set(
            decoding->arena->failure, FAILURE_AMBIGUOUS,
            "The list has several columns. Give %s. Or send just the ids, with quotes "
            "around any that has a delimiter in it.",
            offers_of(picker, "id_column", choice.count > 1 ? &choice : &all).text);
    return failure_set(decoding->arena->failure, FAILURE_MALFORMED,
                       "The list has the columns %s, but each id of this graph takes %u. Send just "
                       "the ids, with quotes around any that has a delimiter in it.",
                       labels_of(picker).text, parts);
}

bool pick_columns(struct graph_builder *builder, const struct table_sample *sample,
                  const struct table_header *header, struct picked_columns *columns)
{
    struct decoding *decoding = builder->decoding;
    struct picker picker = {.decoding = decoding, .sample = sample, .header = header};
    survey(&picker);
    *columns = (struct picked_columns){0};
    if (builder->rules.rows == ROW_VERTEX)
        return pick_list_columns(&picker, builder->rules.parts, columns);
    decoding->options_used |= COLUMN_OPTIONS;
    return decoding->options->link_by.count > 0
               ? pick_record_columns(&picker, &builder->rules, columns)
               : pick_edge_columns(&picker, builder, columns);
}
