// DIMACS: a problem line "p KIND VERTICES EDGES", then arcs "a U V WEIGHT" or edges "e U V".
// The PACE challenges use the same problem line over bare pairs.
#include <inttypes.h>

#include "api/formats/decode/graph/pieces.h"
#include "api/formats/decode/matrix/text_sniff.h"
#include "api/formats/decode/text/text_formats.h"

struct dimacs {
    struct graph_builder builder;
    struct failure *failure;
    struct lines lines;
    struct span kind;
    uint64_t vertex_count, declared;
    uint64_t arcs, edges;
};

enum { ARCS, EDGES }; // among a piece's counts

static bool read_problem(struct dimacs *dimacs)
{
    struct span line, word;
    return next_content_line(&dimacs->lines, "c#%", &line) && next_word(&line, &word) &&
           span_is(word, "p") && next_word(&line, &dimacs->kind) &&
           !is_digit(dimacs->kind.text[0]) && next_count(&line, &dimacs->vertex_count) &&
           next_count(&line, &dimacs->declared);
}

bool looks_like_dimacs(const struct arena *arena, struct span text)
{
    struct dimacs dimacs = {.lines = {.rest = text, .arena = arena}};
    return read_problem(&dimacs);
}

static bool read_weight(struct graph_builder *builder, struct span line, double *weight)
{
    struct failure *failure = builder->decoding->arena->failure;
    struct span word;
    struct number number = {0};
    bool present = next_word(&line, &word);
    if (parse_decimal(word, &number) || graph_builder_forgoes_weights(builder)) {
        *weight = number.real;
        return true;
    }
    if (!present)
        return failure_set(failure, FAILURE_INAPPLICABLE,
                           "min_weight needs a weight on every edge, and line %" PRIu64
                           " has none.",
                           builder->place);
    return failure_set(failure, FAILURE_MALFORMED,
                       "The weight \"%.*s\" on line %" PRIu64 " is not a number.", SPAN_QUOTE(word),
                       builder->place);
}

static bool add_line(const void *text_end, struct piece *piece, struct span line)
{
    struct graph_builder *builder = piece->builder;
    struct span rest = line, word;
    uint64_t source = 0, target = 0;
    double weight = 0;
    next_word(&rest, &word);
    int letter = word.size == 1 ? word.text[0] : 0;
    if (letter > 0 && strchr("nvdx", letter)) // facts about vertices, and a solver's settings
        return true;
    if (letter != 'a' && letter != 'e')
        rest = line;
    if (!next_count(&rest, &source) || !next_count(&rest, &target))
        return failure_set(builder->decoding->arena->failure, FAILURE_MALFORMED,
                           "The DIMACS file has \"%.*s\" on line %" PRIu64
                           ", where \"a U V WEIGHT\" or \"e U V\" should be.%s",
                           SPAN_QUOTE(line), builder->place,
                           line.text + line.size == text_end ? " Was it cut short?" : "");
    piece->counts[letter == 'a' ? ARCS : EDGES]++;
    return (!builder->rules.weighs || read_weight(builder, rest, &weight)) &&
           graph_builder_add(builder, (int64_t)source, (int64_t)target, weight);
}

static bool check_counts(const struct dimacs *dimacs)
{
    uint64_t found = dimacs->arcs + dimacs->edges, declared = dimacs->declared;
    struct decoding *decoding = dimacs->builder.decoding;
    if (dimacs->arcs > 0 && dimacs->edges > 0 && !option_given(decoding->options, OPTION_DIRECTED))
        return failure_set(dimacs->failure, FAILURE_AMBIGUOUS,
                           "The DIMACS file has both arcs and edges. Give directed=true or "
                           "directed=false.");
    // Files of edges differ in whether they list and count each one once or twice.
    return found == declared ||
           (dimacs->arcs == 0 && (2 * found == declared || found == 2 * declared)) ||
           failure_set(dimacs->failure, FAILURE_MALFORMED,
                       "The DIMACS problem line declares %" PRIu64 " edges, but there are %" PRIu64
                       " by the end, at line %" PRIu64 ". Was it cut short?",
                       declared, found, dimacs->lines.number);
}

static bool read_lines(struct decoding *decoding, struct span text, struct input *input)
{
    struct dimacs dimacs = {.failure = decoding->arena->failure,
                            .lines = {.rest = text, .arena = decoding->arena}};
    struct graph_builder *builder = &dimacs.builder;
    if (!read_problem(&dimacs))
        return failure_set(
            dimacs.failure, FAILURE_MALFORMED,
            "A DIMACS file starts with a problem line such as \"p sp VERTICES ARCS\", and "
            "line %" PRIu64 " is not one.",
            dimacs.lines.number);
    if (span_is(dimacs.kind, "cnf") || span_is(dimacs.kind, "wcnf"))
        return failure_set(dimacs.failure, FAILURE_UNKNOWN_FORMAT,
                           "This DIMACS file holds a Boolean formula, not a graph.");
    if (!graph_builder_start(builder, decoding, "line") ||
        !graph_builder_declare(builder, 1, dimacs.vertex_count))
        return false;
    struct piece whole = {.builder = builder};
    graph_builder_wants_weights(builder);
    if (!check_edge_count(decoding, dimacs.declared) ||
        !read_lines_in_pieces(&(struct line_reader){add_line, "c#%", text.text + text.size},
                              &dimacs.lines, &whole))
        return false;
    dimacs.arcs = whole.counts[ARCS];
    dimacs.edges = whole.counts[EDGES];
    bool directed = dimacs.arcs > 0 || (dimacs.edges == 0 && span_is(dimacs.kind, "sp"));
    return check_counts(&dimacs) && graph_builder_finish(builder, directed, input);
}

bool read_dimacs(struct decoding *decoding, struct bytes body, struct input *input)
{
    return read_text(decoding, body, input, read_lines);
}
