// METIS: a header "VERTICES EDGES [FMT [NCON]]", then a line of neighbours for each vertex.
// Each edge is listed from both of its ends; with directed=true, perhaps from its source alone.
#include <inttypes.h>

#include "api/formats/decode/graph/graph_builder.h"
#include "api/formats/decode/matrix/text_sniff.h"
#include "api/formats/decode/text/text_formats.h"

struct metis {
    struct graph_builder *builder; // NULL when the text is only being checked
    struct failure *failure;
    struct lines lines;
    uint64_t vertex_count, edge_count;
    uint64_t leading; // numbers before the neighbours: the vertex's size and weights
    bool has_weights, directed;

    uint64_t entries;
    uint64_t imbalance; // 0 if each edge is listed from both ends
    size_t header_width;
    bool ragged;        // a line with words has another number of them than the header
    size_t first_width; // of a vertex's line
    bool uneven;        // those lines differ too, as no edge table's may
    bool ends_early;
};

// Blank lines count, as vertices with no neighbour.
static bool next_vertex_line(struct metis *metis, struct span *line)
{
    while (next_line(&metis->lines, line)) {
        struct span rest = *line, word;
        if (!next_word(&rest, &word) || (word.text[0] != '%' && word.text[0] != '#'))
            return true;
    }
    return false;
}

static bool read_header(struct metis *metis)
{
    struct span line = {"", 0}, word;
    uint64_t numbers[4] = {0};
    size_t count = 0;
    bool valid = next_content_line(&metis->lines, "%#", &line);
    for (; valid && next_word(&line, &word); count++)
        valid = count < 4 && parse_count(word, &numbers[count]);
    uint64_t flags = numbers[2], sizes = flags / 100, weights = flags / 10 % 10;
    if (!valid || count < 2 || sizes > 1 || weights > 1 || flags % 10 > 1)
        return failure_set(
            metis->failure, FAILURE_MALFORMED,
            "A METIS file starts with \"VERTICES EDGES\", and then perhaps up to three "
            "flags such as 011 and a number of vertex weights. See line %" PRIu64 ".",
            metis->lines.number);
    metis->vertex_count = numbers[0];
    metis->edge_count = numbers[1];
    metis->leading = sizes + weights * (numbers[3] > 0 ? numbers[3] : 1);
    metis->has_weights = flags % 10 == 1;
    metis->header_width = count;
    return true;
}

static bool refuse_word(struct metis *metis, struct span word, const char *what)
{
    if (word.size == 0 && metis->lines.rest.size == 0) {
        metis->ends_early = true;
        return failure_set(metis->failure, FAILURE_MALFORMED,
                           "The METIS file ends early, in line %" PRIu64
                           ", where %s should be. Was it cut short?",
                           metis->lines.number, what);
    }
    return failure_set(metis->failure, FAILURE_MALFORMED,
                       "The METIS file has \"%.*s\" on line %" PRIu64 ", where %s should be.",
                       SPAN_QUOTE(word), metis->lines.number, what);
}

// False once the text cannot be METIS.
static bool tally(struct metis *metis, uint64_t vertex, uint64_t neighbour)
{
    uint64_t pair = vertex < neighbour ? vertex << 32 | neighbour : neighbour << 32 | vertex;
    uint64_t mark = pair * 0x9E3779B97F4A7C15U;
    mark ^= mark >> 29;
    metis->imbalance += vertex < neighbour ? mark : 0 - mark;
    return !gives_up_at(metis->lines.arena, metis->entries) && neighbour != vertex &&
           neighbour - 1 < metis->vertex_count && metis->entries / 2 <= metis->edge_count;
}

static bool read_vertex(struct metis *metis, uint64_t vertex, struct span line)
{
    struct span word;
    struct number weight = {0};
    size_t width = 0;
    for (; width < metis->leading; width++)
        if (!next_word(&line, &word) || !parse_decimal(word, &weight))
            return refuse_word(metis, word, "the vertex weight that its header promises");
    for (; next_word(&line, &word); width += 1U + metis->has_weights) {
        uint64_t neighbour = 0;
        if (!parse_count(word, &neighbour))
            return refuse_word(metis, word, "a neighbour's number");
        if (metis->has_weights && (!next_word(&line, &word) || !parse_decimal(word, &weight)))
            return refuse_word(metis, word, "the edge weight that its header promises");
        metis->entries++;
        if (!metis->builder) {
            if (!tally(metis, vertex, neighbour))
                return false;
        } else {
            metis->builder->place = metis->lines.number;
            if (!graph_builder_add(metis->builder, (int64_t)vertex, (int64_t)neighbour,
                                   weight.real))
                return false;
        }
    }
    metis->first_width = metis->first_width ? metis->first_width : width;
    metis->uneven |= width == 1 || (width > 0 && width != metis->first_width);
    metis->ragged |= width > 0 && width != metis->header_width;
    return true;
}

static bool read_vertices(struct metis *metis)
{
    struct span line;
    uint64_t done = 0;
    for (; done < metis->vertex_count && next_vertex_line(metis, &line); done++)
        if (!read_vertex(metis, done + 1, line))
            return false;
    if (next_content_line(&metis->lines, "%#", &line))
        return failure_set(metis->failure, FAILURE_MALFORMED,
                           "The METIS header declares %" PRIu64 " vertices, but line %" PRIu64
                           " is one more. Note that a blank line counts as a vertex.",
                           metis->vertex_count, metis->lines.number);
    metis->ends_early = done < metis->vertex_count && metis->entries < 2 * metis->edge_count;
    // Editors trim blank lines from a file's end. The count of edges shows that nothing else went.
    bool listed_once = metis->entries == metis->edge_count;
    if (metis->entries != 2 * metis->edge_count && !(listed_once && metis->directed))
        return failure_set(metis->failure, FAILURE_MALFORMED,
                           "The METIS header declares %" PRIu64
                           " edges, each to be listed from both "
                           "ends, but the file ends at line %" PRIu64 ", after %" PRIu64
                           " neighbours. Was it cut short?%s",
                           metis->edge_count, metis->lines.number, metis->entries,
                           listed_once ? " If they are arcs, give directed=true." : "");
    return metis->builder || done == metis->vertex_count || metis->entries > 0;
}

enum metis_likeness metis_likeness(const struct arena *arena, struct span text)
{
    struct failure ignored = {0};
    struct metis metis = {.failure = &ignored, .lines = {.rest = text, .arena = arena}};
    if (!read_header(&metis) || metis.vertex_count == 0)
        return NOT_METIS;
    if (!read_vertices(&metis)) // its reader then says that it was cut short
        return metis.ends_early && metis.uneven && metis.lines.number > 3 ? ONLY_METIS : NOT_METIS;
    if (metis.imbalance != 0)
        return NOT_METIS;
    // Blank lines alone under two numbers are far more often one edge.
    if (metis.entries == 0)
        return metis.vertex_count > 2 ? METIS_OR_EDGES : NOT_METIS;
    return metis.ragged ? ONLY_METIS : METIS_OR_EDGES;
}

static bool read_lines(struct decoding *decoding, struct span text, struct input *input)
{
    struct graph_builder builder;
    struct metis metis = {.builder = &builder,
                          .directed = decoding->options->directed,
                          .failure = decoding->arena->failure,
                          .lines = {.rest = text, .arena = decoding->arena}};
    if (!graph_builder_start(&builder, decoding, "line") || !read_header(&metis) ||
        !graph_builder_declare(&builder, 1, metis.vertex_count))
        return false;
    builder.rules.is_matrix = true;
    if (metis.has_weights)
        graph_builder_wants_weights(&builder);
    graph_builder_expect(&builder, 2 * metis.edge_count);
    return check_edge_count(decoding, metis.edge_count) && read_vertices(&metis) &&
           graph_builder_finish(&builder, false, input);
}

bool read_metis(struct decoding *decoding, struct bytes body, struct input *input)
{
    return read_text(decoding, body, input, read_lines);
}
