// A table in text, such as SNAP, CSV or JSON Lines, with an edge or a record in each row. With
// input=image, a grid of numbers.
#include <inttypes.h>

#include "api/formats/decode/table/table_grid.h"
#include "api/formats/decode/table/table_rows.h"
#include "api/formats/decode/text/text_formats.h"

enum { LONGEST_PREAMBLE = 1 << 16 };

static bool has_word(struct span line, const char *const *words)
{
    for (size_t start = 0, at = 0; at <= line.size; at++) {
        if (at < line.size && (line.text[at] | 0x20) >= 'a' && (line.text[at] | 0x20) <= 'z')
            continue;
        if (span_is_any((struct span){line.text + start, at - start}, words))
            return true;
        start = at + 1;
    }
    return false;
}

// As SNAP's "# Directed graph" and KONECT's "% asym" do, unless another word takes it back.
static bool says_directed(struct span comments)
{
    static const char *const claims[] = {"directed", "asym", NULL};
    static const char *const denials[] = {"not", "non", "no", "false", "by", NULL};
    static const char *const opposites[] = {"undirected", NULL};
    struct lines lines = {
        {comments.text, comments.size < LONGEST_PREAMBLE ? comments.size : LONGEST_PREAMBLE},
        0,
        NULL};
    bool claimed = false;
    for (struct span line; next_line(&lines, &line);) {
        if (has_word(line, opposites))
            return false;
        claimed |= has_word(line, claims) && !has_word(line, denials);
    }
    return claimed;
}

// Rows of numbers that are all 0 or 1, or 0 or 255.
static bool looks_like_mask(const struct table_sample *sample, size_t first_row)
{
    for (size_t i = first_row; i < sample->count; i++) {
        for (size_t column = 0; column < sample->width && column < MAX_COLUMNS; column++) {
            struct span text = row_text(&sample->rows[i], column);
            struct number number;
            if (!span_is(text, "true") && !span_is(text, "false") &&
                (!parse_decimal(text, &number) ||
                 (number.real != 0 && number.real != 1 && number.real != UINT8_MAX)))
                return false;
        }
    }
    return sample->count >= first_row + 2;
}

// Where line ends are lost, as curl's -d loses them, the next line runs on into the last field.
static bool may_be_many_lines(const struct table_sample *sample, const struct table_header *header)
{
    if (sample->count == 0)
        return true;
    struct span last = row_text(sample->rows, sample->rows[0].count - 1);
    if (header->is_row)
        return sample->width > 2 && (sample->width > 3 || !is_word(last));
    return sample->width > 3 || (sample->width == 3 && !span_starts_with(last, "{") &&
                                 !(is_number(last) && memchr(last.text, '.', last.size)));
}

static bool check_is_edge_table(struct decoding *decoding, const struct table_sample *sample,
                                const struct table_header *header, struct span text)
{
    enum { MOST_EDGES_OF_TWO = 4 }; // that differ, between the vertices 0 and 1
    const struct options *options = decoding->options;
    if (options->input == INPUT_GRAPH || (options->given & COLUMN_OPTIONS))
        return true;
    // A header's own row may be the column numbers that pandas writes.
    if (!option_given(options, OPTION_FORMAT) && (!header->named || sample->width > 4) &&
        (sample->width > 2 || sample->count > MOST_EDGES_OF_TWO) &&
        looks_like_mask(sample, sample->width > 4 ? 1 : header->first_row))
        return failure_set(decoding->arena->failure, FAILURE_AMBIGUOUS,
                           "The table holds only values such as 0 and 1, so it may be a grid of "
                           "pixels or a list of edges. Give input=image or input=graph.");
    return text.size == 0 || line_end(text.text, text.text + text.size) < text.text + text.size ||
           !may_be_many_lines(sample, header) ||
           failure_caused(decoding->arena->failure, FAILURE_AMBIGUOUS, CAUSE_LOST_LINE_ENDS,
                          "The body is one line with no end. If it is meant so, give columns=0,1.");
}

// Many lists start with the numbers of vertices and edges, or of rows, columns and entries.
static bool check_first_is_no_count(struct decoding *decoding, const struct table_sample *sample,
                                    const struct table_header *header, uint64_t edge_count)
{
    const struct table_row *first = &sample->rows[header->first_row];
    uint64_t counts[3] = {0}, id = 0;
    if (edge_count < 3 || header->is_row || header->named || !is_blank(sample->table.delimiter) ||
        decoding->options->given & (OPTION_BIT(OPTION_HEADER) | OPTION_BIT(OPTION_FORMAT)))
        return true;
    for (size_t i = 0; i < 2U + (sample->table.delimiter == ' '); i++)
        parse_count(row_text(first, i), &counts[i]);
    uint64_t most = counts[2] + 1 == edge_count && counts[1] > counts[0] ? counts[1] : counts[0];
    bool fits = counts[1] + 1 == edge_count || counts[2] + 1 == edge_count;
    for (const struct table_row *row = first + 1; row < sample->rows + sample->count; row++)
        for (size_t i = 0; i < 2; i++)
            fits &= parse_count(row_text(row, i), &id) && id <= most;
    return !fits || failure_set(decoding->arena->failure, FAILURE_AMBIGUOUS,
                                "Line %" PRIu64 " may be an edge, or the numbers of "
                                "vertices and edges. Give header=true to skip it, or header=false.",
                                first->line);
}

static bool read_edge_table(struct decoding *decoding, struct table_sample *sample,
                            struct span text, struct input *input)
{
    struct graph_builder builder;
    struct table_header header;
    struct picked_columns columns;
    decoding->options_used |= OPTION_BIT(OPTION_HEADER);
    if (!find_header(decoding, sample, &header) ||
        !check_is_edge_table(decoding, sample, &header, text) ||
        !graph_builder_start(&builder, decoding, "line"))
        return false;
    bool has_edges = decoding->options->link_by.count == 0;
    if (has_edges && !option_given(decoding->options, OPTION_BIPARTITE) &&
        !builder.rules.declared) // KONECT
        builder.rules.bipartite =
            span_starts_with(text, "% bip") && (text.size == 5 || text.text[5] <= ' ');
    text.size = sample->count > 0 ? (size_t)(sample->rows[0].start - text.text) : text.size;
    return pick_columns(&builder, sample, &header, &columns) &&
           add_table_rows(&builder, sample, &header, &columns) &&
           graph_builder_finish(&builder, has_edges && says_directed(text), input) &&
           check_first_is_no_count(decoding, sample, &header, input->graph.edge_count);
}

bool add_json_records(struct graph_builder *builder, struct span text)
{
    struct table_header header;
    struct picked_columns columns;
    struct table_sample *sample = sample_json_rows(builder->decoding, text, &header);
    bool read = sample && pick_columns(builder, sample, &header, &columns);
    if (read && builder->rules.rows == ROW_EDGE && sample->width < 2)
        read = failure_set(builder->decoding->arena->failure, FAILURE_MALFORMED,
                           "An edge needs two keys, as in {\"source\": 0, \"target\": 1}, and the "
                           "first records have %zu.",
                           sample->width);
    read = read && add_table_rows(builder, sample, &header, &columns);
    arena_free(builder->decoding->arena, sample);
    return read;
}

static bool read_table(struct decoding *decoding, struct span text, struct input *input)
{
    struct table_sample *sample = sample_table(decoding, text, 0);
    bool read = sample && (decoding->options->input == INPUT_IMAGE
                               ? read_grid(decoding, sample, input)
                               : read_edge_table(decoding, sample, text, input));
    arena_free(decoding->arena, sample);
    return read;
}

bool read_edges(struct decoding *decoding, struct bytes body, struct input *input)
{
    return read_text(decoding, body, input, read_table);
}
