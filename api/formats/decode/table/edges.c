// An edge table: SNAP, CSV or TSV, one edge a row. With input=image, a grid of numbers.
#include <ctype.h>
#include <inttypes.h>

#include "api/formats/decode/table/edge_rows.h"
#include "api/formats/decode/table/table_grid.h"
#include "api/formats/decode/text/text_formats.h"

enum { LONGEST_LONE_COMMENT = 100, LONGEST_PREAMBLE = 1 << 16 };

// Whether a word of the comments starts with `start`.
static bool mentions(struct span comments, const char *start)
{
    for (size_t i = 0; i < comments.size && i < LONGEST_PREAMBLE; i++)
        if ((i == 0 || !isalpha((unsigned char)comments.text[i - 1])) &&
            span_starts_with((struct span){comments.text + i, comments.size - i}, start))
            return true;
    return false;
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

static bool check_is_edge_table(struct decoding *decoding, const struct table_sample *sample,
                                const struct table_header *header, struct span text)
{
    const struct options *options = decoding->options;
    if (options->input == INPUT_GRAPH || (options->given & COLUMN_OPTIONS))
        return true;
    // A header's own row may be the column numbers that pandas writes.
    if (!option_given(options, OPTION_FORMAT) && (!header->named || sample->width > 4) &&
        looks_like_mask(sample, sample->width > 4 ? 1 : header->first_row)) {
        if (sample->width > 2)
            return failure_set(
                decoding->arena->failure, FAILURE_AMBIGUOUS,
                "The table holds only values such as 0 and 1, so it may be a grid of "
                "pixels or a list of edges. Give input=image or input=graph.");
        warnings_add(decoding->warnings, "The table of 0s and 1s was read as edges. Give "
                                         "input=image if it is pixels, or else input=graph.");
    }
    if (line_end(text.text, text.text + text.size) < text.text + text.size)
        return true;
    bool no_edges = sample->count == header->first_row;
    if (sample->width > 3 || (no_edges && text.size > LONGEST_LONE_COMMENT))
        return failure_caused(decoding->arena->failure, FAILURE_AMBIGUOUS, CAUSE_LOST_LINE_ENDS,
                              "The body is one long line. If it is meant so, give columns=0,1.");
    if (text.size > 0 && (no_edges || sample->width == 3))
        warnings_add_caused(decoding->warnings, CAUSE_LOST_LINE_ENDS,
                            "The body is one line, read as %s.",
                            no_edges ? "no edges" : "one edge and its weight");
    return true;
}

// Many lists start with the numbers of vertices and edges, or of rows, columns and entries.
static void warn_of_counts(struct decoding *decoding, const struct table_sample *sample,
                           const struct table_header *header, uint64_t edge_count)
{
    const struct table_row *first = &sample->rows[header->first_row];
    uint64_t counts[3] = {0}, id = 0;
    if (edge_count < 3 || header->is_row || option_given(decoding->options, OPTION_HEADER))
        return;
    for (size_t i = 0; i < 2U + (sample->table.delimiter == ' '); i++)
        parse_count(row_text(first, i), &counts[i]);
    uint64_t most = counts[2] + 1 == edge_count && counts[1] > counts[0] ? counts[1] : counts[0];
    bool fits = counts[1] + 1 == edge_count || counts[2] + 1 == edge_count;
    for (const struct table_row *row = first + 1; row < sample->rows + sample->count; row++)
        for (size_t i = 0; i < 2; i++)
            fits &= parse_count(row_text(row, i), &id) && id <= most;
    if (fits)
        warnings_add(decoding->warnings,
                     "Line %" PRIu64 " was read as an edge, though it could be the numbers of "
                     "vertices and edges. Give header=true to skip it, or header=false.",
                     first->line);
}

static bool read_edge_table(struct decoding *decoding, const struct table_sample *sample,
                            struct span text, struct input *input)
{
    struct graph_builder builder;
    struct table_header header;
    struct edge_columns columns;
    decoding->options_used |= OPTION_BIT(OPTION_HEADER);
    find_header(decoding, sample, &header);
    if (!check_is_edge_table(decoding, sample, &header, text) ||
        !graph_builder_start(&builder, decoding, "line"))
        return false;
    if (!option_given(decoding->options, OPTION_BIPARTITE) && !builder.rules.declared) // KONECT
        builder.rules.bipartite =
            span_starts_with(text, "% bip") && (text.size == 5 || text.text[5] <= ' ');
    if (!pick_columns(&builder, sample, &header, &columns) ||
        !add_edge_rows(&builder, sample, &header, &columns) ||
        !graph_builder_finish(&builder, false, input))
        return false;
    warn_of_counts(decoding, sample, &header, input->graph.edge_count);
    text.size = sample->count > 0 ? (size_t)(sample->rows[0].start - text.text) : text.size;
    input->comment_says_directed = mentions(text, "directed") || mentions(text, "asym ");
    return true;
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
