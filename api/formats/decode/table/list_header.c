// Whether the first line of a list of ids is a header.
#include <inttypes.h>

#include "api/formats/decode/table/column_names.h"
#include "api/formats/decode/table/first_row.h"
#include "api/formats/decode/table/table_header.h"

// Such as "id", "unique_id" and "nodeId", but not "David" or "bid".
static bool says_id(struct span name)
{
    if (name.size < 2 || !span_is((struct span){name.text + name.size - 2, 2}, "id"))
        return false;
    const char *id = name.text + name.size - 2;
    return name.size == 2 ||
           ((*id == 'I' || strchr("_-. ", id[-1])) && (column_role(name) & ANY_END));
}

static bool is_an_end(const struct graph_columns *edges, struct span id)
{
    for (size_t i = 0; edges && i < edges->chunk_count; i++) {
        const struct edge_chunk *chunk = &edges->chunks[i];
        for (unsigned end = 0; end < chunk_column_count(chunk); end++) {
            const struct id_column *column = &chunk->ids[end];
            uint64_t start = column->text ? id_column_value(column, 0) : 0, stop = 0;
            for (uint64_t k = 0; column->text && k < chunk_column_length(chunk);
                 k++, start = stop) {
                stop = id_column_value(column, k + 1);
                if (span_equals(id, (struct span){column->text + start, stop - start}))
                    return true;
            }
        }
    }
    return false;
}

// No usual heading has a digit or an @.
static bool is_code(struct span text)
{
    for (size_t i = 0; i < text.size; i++)
        if (is_digit(text.text[i]) || text.text[i] == '@')
            return true;
    return false;
}

static enum row_verdict judge_first_line(const struct options *options,
                                         const struct table_sample *sample,
                                         const struct graph_columns *edges)
{
    const struct table_row *row = &sample->rows[0];
    if (options->id_column && !is_number(span_of(options->id_column)) &&
        find_column(row, span_of(options->id_column)) < MAX_COLUMNS)
        return IS_HEADER;
    if (row->used > 1) {
        enum row_verdict verdict = judge_first_row(sample, 0, (size_t[]){0, row->used - 1});
        return verdict == IS_EITHER && !edges ? IS_DATA : verdict;
    }
    struct span first = row_text(row, 0), second = row_text(&sample->rows[sample->count > 1], 0);
    if (!is_word(first) || is_an_end(edges, first))
        return IS_DATA;
    if (column_is_numeric(sample, 1, 0))
        return IS_HEADER;
    if (first.size == 1 || looks_like_its_column(sample, 0, 0))
        return IS_DATA;
    if (column_role(first) & ANY_VERTEX)
        return is_code(first) && sample->count == 1 ? IS_DATA : IS_HEADER;
    // It is no end of an edge. That marks it out only if the next line is one, or is unlike it.
    bool stands_out = edges && !is_code(first) && (is_code(second) || is_an_end(edges, second));
    return stands_out ? IS_EITHER : IS_DATA;
}

// An early row that says "id", under any titles.
static size_t find_id_row(const struct table_sample *sample)
{
    for (size_t i = 0; i < sample->count && i < MOST_TITLE_ROWS; i++)
        for (size_t column = 0; column < sample->rows[i].used && column < MAX_COLUMNS; column++)
            if (says_id(row_text(&sample->rows[i], column)) &&
                (i == 0 ||
                 (sample->rows[i].used != sample->rows[0].used ||
                  memchr(row_text(sample->rows, 0).text, ' ', row_text(sample->rows, 0).size) ||
                  column_is_numeric(sample, i + 1, column))))
                return i + 1;
    return 0;
}

bool find_list_header(struct decoding *decoding, const struct table_sample *sample,
                      const struct graph_columns *edges, struct table_header *header)
{
    const struct options *options = decoding->options;
    size_t count = find_id_row(sample);
    enum row_verdict verdict =
        count == 0 && sample->count > 0 ? judge_first_line(options, sample, edges) : IS_DATA;
    if (verdict == IS_EITHER && !option_given(options, OPTION_HEADER))
        return failure_set(decoding->arena->failure, FAILURE_AMBIGUOUS,
                           "Line %" PRIu64
                           ", \"%.*s\", may be the list's header or an id. Make the "
                           "first line \"id\". Or give header=true or header=false, which then "
                           "holds for a table of edges too.",
                           sample->rows[0].line, SPAN_QUOTE(row_text(sample->rows, 0)));
    if (verdict == IS_EITHER)
        decoding->options_used |= OPTION_BIT(OPTION_HEADER);
    count += verdict == IS_HEADER || (verdict == IS_EITHER && options->header);
    if (count > 1)
        warnings_add(decoding->warnings,
                     "A list of ids was read from after line %" PRIu64 ", which is its header.",
                     sample->rows[count - 1].line);
    header->first_row = count;
    header->named = header->is_row = count > 0;
    if (header->named)
        header->names = sample->rows[count - 1];
    return true;
}
