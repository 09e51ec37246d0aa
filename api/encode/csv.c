// A result as one table (RFC 4180, with LF line ends): a row for each vertex, component, step of
// the path or level. The planner has seen to it that the arrays are all of one of those kinds.
#include <inttypes.h>
#include <string.h>

#include "api/encode/printer.h"

struct table {
    struct printer printer;
    const struct encoding *encoding;
    const struct array *columns[MAX_ARRAYS];
    size_t column_count;
    enum array_role role;
    bool escape;
    uint64_t escaped; // cells
};

// A signed whole number is no formula, so -5 stays as it is among string ids too.
static bool looks_like_formula(const char *text, size_t size)
{
    if (size == 0 || !strchr("=+-@\t\r\n", text[0]))
        return false;
    size_t digits = 1;
    while (digits < size && text[digits] >= '0' && text[digits] <= '9')
        digits++;
    return !(text[0] == '-' && size > 1 && digits == size);
}

// Semicolons and tabs are quoted too: some spreadsheets split on them, and what follows one could
// otherwise start a cell. A leading '#' would make a comment of the row for some readers.
static bool needs_quotes(const char *text, size_t size)
{
    for (size_t i = 0; i < size; i++)
        if (text[i] < '@' && strchr(",\";\t\r\n", text[i]))
            return true;
    return size == 0 || text[0] == ' ' || text[0] == '#' || text[size - 1] == ' ';
}

static void print_string(struct table *table, const char *text, size_t size)
{
    struct printer *printer = &table->printer;
    bool guarded = table->escape && looks_like_formula(text, size);
    if (!guarded && !needs_quotes(text, size)) {
        print_bytes(printer, text, size);
        return;
    }
    table->escaped += guarded;
    print_text(printer, guarded ? "\"'" : "\"");
    for (size_t i = 0; i < size; i++) {
        if (text[i] == '"')
            print_char(printer, '"');
        print_char(printer, text[i]);
    }
    print_char(printer, '"');
}

static void print_vertex(struct table *table, int32_t position)
{
    const struct vertex_ids *ids = table->encoding->ids;
    if (position < 0)
        return;
    if (ids->kind == IDS_STRING)
        print_string(table, ids->text + ids->offsets[position],
                     ids->offsets[position + 1] - ids->offsets[position]);
    else
        print_integer_id(&table->printer, ids, (uint32_t)position);
}

static uint64_t width_of(const struct array *array)
{
    return array->rank == 2 ? array->shape[1] : 1;
}

// An array is named for all its entries, and a column for one of them.
static const char *heading_of(const struct array *array)
{
    static const char *const headings[][2] = {{"labels", "label"},
                                              {"distances", "distance"},
                                              {"predecessors", "predecessor"},
                                              {"levels", "count"},
                                              {"path", "vertex"}};
    for (size_t i = 0; i < sizeof headings / sizeof *headings; i++)
        if (strcmp(array->name, headings[i][0]) == 0)
            return headings[i][1];
    return array->name;
}

static void print_headings(struct table *table)
{
    static const char *const row_names[] = {
        [ARRAY_PER_ELEMENT] = "vertex", [ARRAY_STATS] = "label", [ARRAY_LIST] = "distance"};
    struct printer *printer = &table->printer;
    print_text(printer, row_names[table->role]);
    for (size_t i = 0; i < table->column_count; i++) {
        const struct array *column = table->columns[i];
        bool by_axis = column->rank == 2;
        for (uint64_t axes_left = width_of(column); axes_left > 0; axes_left--) {
            print_char(printer, ',');
            if (!by_axis || table->role == ARRAY_STATS)
                print_text(printer, by_axis ? column->name : heading_of(column));
            if (by_axis && table->role == ARRAY_STATS)
                print_char(printer, '_');
            if (by_axis)
                print_char(printer, "xyz"[axes_left - 1]);
        }
    }
    print_char(printer, '\n');
}

static void print_cells(struct table *table, const struct array *column, uint64_t row)
{
    struct printer *printer = &table->printer;
    uint64_t width = width_of(column);
    for (uint64_t i = row * width; i < (row + 1) * width; i++) {
        print_char(printer, ',');
        if (column->holds_vertices && table->encoding->ids)
            print_vertex(table, ((const int32_t *)column->data)[i]);
        else
            printer->at = digits_of_element(printer_room(printer), column->dtype, column->data, i);
    }
}

static void print_rows(struct table *table)
{
    // An image's labels count from 1, and do so again in each image of a batch.
    const struct array *images = result_find_array(table->encoding->result, "image");
    int64_t first = table->role == ARRAY_STATS && table->encoding->raster;
    int64_t number = first;
    for (uint64_t row = 0; row < table->columns[0]->shape[0] && !table->printer.failed; row++) {
        if (images && row > 0 &&
            dtype_load(images->dtype, images->data, row) !=
                dtype_load(images->dtype, images->data, row - 1))
            number = first;
        if (table->role == ARRAY_PER_ELEMENT)
            print_vertex(table, (int32_t)row);
        else
            print_integer(&table->printer, number++);
        for (size_t i = 0; i < table->column_count; i++)
            print_cells(table, table->columns[i], row);
        print_char(&table->printer, '\n');
    }
}

bool encode_csv(const struct encoding *encoding, struct reply_body *body)
{
    const struct options *options = encoding->options;
    struct table table = {.printer = {.body = body},
                          .encoding = encoding,
                          .escape = options->escape || !option_given(options, OPTION_ESCAPE)};
    const struct array *counts =
        result_find_array(encoding->result, "counts"); // the summary has them
    for (size_t i = 0; i < encoding->result->array_count; i++)
        if (&encoding->result->arrays[i] != counts)
            table.columns[table.column_count++] = &encoding->result->arrays[i];
    if (table.column_count == 0)
        return failure_set(encoding->arena->failure, FAILURE_INTERNAL, "The result has no column.");
    table.role = table.columns[0]->role;
    print_headings(&table);
    print_rows(&table);
    if (table.escaped)
        warnings_add(encoding->warnings,
                     "Ids that a spreadsheet would run as formulas have a ' put before them (in "
                     "%" PRIu64 " of the cells). escape=false leaves them as they are.",
                     table.escaped);
    return printer_finish(&table.printer);
}
