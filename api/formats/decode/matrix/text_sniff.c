// Tells the text formats apart.
#include "api/formats/decode/matrix/text_sniff.h"

#include "api/formats/decode/table/asked_columns.h"
#include "api/formats/decode/text/text_formats.h"

// Files that people do post, and that would otherwise be misread as edge tables.
static const struct {
    const char *start, *name;
} foreign_formats[] = {
    {"<?xml", "XML, such as GraphML or GEXF"},
    {"<graphml", "GraphML"},
    {"<gexf", "GEXF"},
    {"<svg", "SVG"},
    {"<!doctype", "HTML"},
    {"<html", "HTML"},
    {"graph [", "GML"},
    {"graph\n[", "GML"},
    {"creator \"", "GML"},
    {"digraph ", "Graphviz DOT"},
    {"graph {", "Graphviz DOT"},
    {"graph g {", "Graphviz DOT"},
    {"strict graph ", "Graphviz DOT"},
    {"strict digraph ", "Graphviz DOT"},
    {"*vertices", "Pajek"},
    {"*network", "Pajek"},
    {"nodedef>", "GDF"},
    {"leda.graph", "LEDA"},
    {"dl n=", "UCINET DL"},
    {"dl n =", "UCINET DL"},
    {"@relation ", "ARFF"},
    {"ncols ", "an ESRI ASCII grid"},
    {"ncols\t", "an ESRI ASCII grid"},
    {"objecttype =", "a MetaImage header (.mhd or .mha)"},
    {"ndims =", "a MetaImage header (.mhd or .mha)"},
    {"envi\n", "an ENVI header"},
    {"envi\r", "an ENVI header"},
    {"# vtk datafile", "VTK"},
    {"ply\nformat ", "PLY"},
    {"ply\r\nformat ", "PLY"},
    {"/* xpm */", "XPM"},
    {"#define ", "XBM, or C"},
    {"simple  =", "FITS"},
    {"%PDF-", "PDF"},
    {"{\\rtf", "RTF"},
    {"version https://git-lfs", "a Git LFS pointer"},
};

static bool refuse_foreign(struct failure *failure, struct span text)
{
    for (size_t i = 0; i < sizeof foreign_formats / sizeof *foreign_formats; i++)
        if (span_starts_with(text, foreign_formats[i].start))
            return failure_set(
                failure, FAILURE_UNKNOWN_FORMAT,
                "The body looks like %s, which is not read. Export a graph as an edge list or "
                "node-link JSON, and an image as TIFF or npy. Or give format=edges if it is a "
                "table.",
                foreign_formats[i].name);
    for (size_t i = 0; i < text.size && i < 1024; i++) {
        char c = text.text[i];
        if ((uint8_t)c < ' ' && !is_blank(c) && !is_line_end(c))
            return failure_caused(
                failure, FAILURE_UNKNOWN_FORMAT, CAUSE_DAMAGED_BYTES,
                "The body is in no known binary format, and has the control character "
                "0x%02X, which text should not. If it is a table all the same, give "
                "format=edges. For bare values, give format=raw with dtype= and "
                "shape=.",
                (unsigned)c);
    }
    return true;
}

// Ids such as "[bot]" and "{GUID}" start with brackets too, but not with what follows in JSON.
static bool looks_like_json(struct span text)
{
    if (text.size == 0 || (text.text[0] != '{' && text.text[0] != '['))
        return false;
    if (text.size == 1 || (uint8_t)text.text[1] <= ' ' || strchr("\"'{}[]", text.text[1]))
        return true;
    for (size_t at = 1; at < text.size && !strchr("}]", text.text[at]); at++)
        if (strchr(":,", text.text[at]))
            return true;
    return false;
}

// JSON has no comments, but saying so is better than reading it as a table.
static bool looks_like_commented_json(const struct arena *arena, struct span text)
{
    struct lines lines = {.rest = text, .arena = arena};
    struct span line, word;
    if (!strchr("#/`", text.text[0]) || !next_content_line(&lines, "#/*`", &line) ||
        !next_word(&line, &word))
        return false;
    return span_is(word, "{") || span_starts_with(word, "{\"") || span_is(word, "[") ||
           span_starts_with(word, "[{");
}

static const char *sniff(struct decoding *decoding, struct span text)
{
    struct failure *failure = decoding->arena->failure;
    const struct options *options = decoding->options;
    struct span start = text;
    while (start.size > 0 && (is_blank(start.text[0]) || is_line_end(start.text[0])))
        start = (struct span){start.text + 1, start.size - 1};
    if (start.size == 0) {
        failure_caused(failure, FAILURE_MALFORMED, CAUSE_EMPTY_BODY,
                       "The body is empty. Send an image or a graph.");
        return NULL;
    }
    if (looks_like_json(start) || looks_like_commented_json(decoding->arena, start))
        return "json";
    if (!refuse_foreign(failure, start))
        return NULL;
    if (span_starts_with(start, "%%MatrixMarket") || span_starts_with(start, "%MatrixMarket"))
        return "mtx";
    if (options->input == INPUT_IMAGE || option_given(options, OPTION_HEADER) ||
        option_given(options, OPTION_DELIMITER) || (options->given & COLUMN_OPTIONS))
        return "edges";
    if (looks_like_dimacs(decoding->arena, text))
        return "dimacs";
    enum metis_likeness likeness = metis_likeness(decoding->arena, text);
    if (!arena_check_wanted(decoding->arena))
        return NULL;
    if (likeness == METIS_OR_EDGES) {
        failure_set(failure, FAILURE_AMBIGUOUS,
                    "The body is both a valid METIS file and a valid edge list. "
                    "Give format=metis or format=edges.");
        return NULL;
    }
    return likeness == ONLY_METIS ? "metis" : "edges";
}

const char *sniff_text_format(struct decoding *decoding, struct bytes body)
{
    struct text text;
    if (!text_decode(decoding, body, FAILURE_UNKNOWN_FORMAT, &text))
        return NULL;
    const char *format = sniff(decoding, text.span);
    arena_free(decoding->arena, text.copy);
    return format;
}
