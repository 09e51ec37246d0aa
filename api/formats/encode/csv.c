// A result as one table (RFC 4180, with LF line ends): a row for each vertex, component, step of
// the path or level. The planner has seen to it that the arrays are all of one of those kinds.
#include <assert.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "api/formats/encode/printer.h"

struct table {
    struct printer printer;
    const struct encoding *encoding;
    const struct array *columns[MAX_ARRAYS];
    size_t column_count;
    const char *row_heading;
    const char *unit; // for a last column; or NULL
    unsigned cells_in_row;
    bool escape;
    uint64_t escaped; // cells
};

static bool is_in_a_name(uint8_t c)
{
    enum {
        FULL_WIDTH_LEAD = 0xEF
    }; // of brackets and operators that spreadsheets take as plain ones
    return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_' || c == '@' ||
           (c >= 0x80 && c != FULL_WIDTH_LEAD);
}

// A number such as +44 123 and a handle such as @bob have no operator or call that could run.
static bool looks_like_formula(const char *text, size_t size)
{
    if (size == 0 || !strchr("=+-@\t\r\n", text[0]))
        return false;
    if (!strchr("+-@", text[0]))
        return true;
    for (size_t i = 1; i < size; i++) {
        bool is_inert = (text[i] >= '0' && text[i] <= '9') || text[i] == '.' ||
                        (text[0] == '@' ? is_in_a_name((uint8_t)text[i]) : text[i] == ' ');
        if (!is_inert)
            return true;
    }
    return false;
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

static bool has_row_for_each_vertex(const struct array *array)
{
    return array->role == ARRAY_PER_ELEMENT;
}

static uint64_t height_of(const struct array *array)
{
    return array->shape[has_row_for_each_vertex(array) ? array->rank - 1 : 0];
}

static uint64_t width_of(const struct array *array)
{
    return array->rank == 2 ? array->shape[has_row_for_each_vertex(array) ? 0 : 1] : 1;
}

// An array is named for all its entries, and a column for one of them.
static const char *heading_of(const struct array *array)
{
    static const char *const headings[][2] = {{"labels", "label"},
                                              {"distances", "distance"},
                                              {"predecessors", "predecessor"},
                                              {"representatives", "representative"},
                                              {"levels", "count"},
                                              {"path", "vertex"}};
    if (array->heading)
        return array->heading;
    if (array->role == ARRAY_LIST && array->rank == 2) // coordinates
        return "";
    for (size_t i = 0; i < sizeof headings / sizeof *headings; i++)
        if (strcmp(array->name, headings[i][0]) == 0)
            return headings[i][1];
    return array->name;
}

// NULL if the rows go unnumbered.
static const char *row_heading_of(const struct array *array)
{
    if (has_row_for_each_vertex(array))
        return "vertex";
    return array->role == ARRAY_STATS ? "label" : array->row_heading;
}

static void start_cell(struct table *table)
{
    if (table->cells_in_row++)
        print_char(&table->printer, ',');
}

static void end_row(struct table *table)
{
    print_char(&table->printer, '\n');
    table->cells_in_row = 0;
}

static void print_headings(struct table *table)
{
    struct printer *printer = &table->printer;
    if (table->encoding->file_name) {
        start_cell(table);
        print_text(printer, "file");
    }
    if (table->row_heading) {
        start_cell(table);
        print_text(printer, table->row_heading);
    }
    for (size_t i = 0; i < table->column_count; i++) {
        const struct array *column = table->columns[i];
        for (uint64_t width = width_of(column), entry = 0; entry < width; entry++) {
            start_cell(table);
            print_text(printer, heading_of(column));
            if (column->rank < 2)
                continue;
            print_text(printer, *heading_of(column) ? "_" : "");
            if (column->suffixes)
                print_text(printer, column->suffixes[entry]);
            else
                print_char(printer, "xyz"[width - 1 - entry]);
        }
    }
    if (table->unit)
        print_text(printer, ",unit");
    end_row(table);
}

static bool is_nan(const struct array *column, uint64_t i)
{
    return dtypes[column->dtype].kind == 'f' && isnan(dtype_load(column->dtype, column->data, i));
}

static void print_cells(struct table *table, const struct array *column, uint64_t row)
{
    struct printer *printer = &table->printer;
    for (uint64_t width = width_of(column), entry = 0; entry < width; entry++) {
        uint64_t i =
            has_row_for_each_vertex(column) ? entry * height_of(column) + row : row * width + entry;
        start_cell(table);
        if (column->holds_vertices && table->encoding->ids)
            print_vertex(table, ((const int32_t *)column->data)[i]);
        else if (!table->encoding->ids || !is_nan(column, i)) // a missing weight is an empty cell
            printer->at = digits_of_element(printer_room(printer), column->dtype, column->data, i);
    }
}

static void print_rows(struct table *table)
{
    // An image's labels count from 1, and do so again in each image of a batch.
    const struct array *lead = table->columns[0];
    bool labels = lead->role == ARRAY_STATS && table->encoding->raster;
    const struct array *images =
        labels ? result_find_array(table->encoding->result, "image") : NULL;
    const char *file_name = table->encoding->file_name;
    int64_t number = labels;
    for (uint64_t row = 0; row < height_of(lead) && !table->printer.failed; row++) {
        if (images && row > 0 &&
            dtype_load(images->dtype, images->data, row) !=
                dtype_load(images->dtype, images->data, row - 1))
            number = 1;
        if (file_name) {
            start_cell(table);
            print_string(table, file_name, strlen(file_name));
        }
        if (table->row_heading)
            start_cell(table);
        if (has_row_for_each_vertex(lead))
            print_vertex(table, (int32_t)row);
        else if (table->row_heading)
            print_integer(&table->printer, number++);
        for (size_t i = 0; i < table->column_count; i++)
            print_cells(table, table->columns[i], row);
        if (table->unit)
            start_cell(table);
        if (table->unit && *table->unit)
            print_string(table, table->unit, strlen(table->unit));
        end_row(table);
    }
}

bool encode_csv(const struct encoding *encoding, struct reply_body *body)
{
    const struct options *options = encoding->options;
    struct table table = {.printer = {.body = body},
                          .encoding = encoding,
                          .escape = options->escape || !option_given(options, OPTION_ESCAPE)};
    for (size_t i = 0; i < encoding->result->array_count; i++) {
        const struct array *array = &encoding->result->arrays[i];
        if (array->role != ARRAY_SUMMARY && !array->not_in_csv)
            table.columns[table.column_count++] = array;
    }
    if (table.column_count == 0)
        return failure_set(encoding->arena->failure, FAILURE_INTERNAL, "The result has no column.");
    for (size_t i = 0; i < table.column_count; i++)
        assert(height_of(table.columns[i]) == height_of(table.columns[0]));
    // The stats of several thresholds bring their own labels.
    if (!result_find_array(encoding->result, "label"))
        table.row_heading = row_heading_of(table.columns[0]);
    if (table.columns[0]->role == ARRAY_STATS)
        table.unit = encoding->result->unit;
    print_headings(&table);
    print_rows(&table);
    if (table.escaped)
        warnings_add(encoding->warnings,
                     "Ids that a spreadsheet would run as formulas have a ' put before them (in "
                     "%" PRIu64 " of the cells). escape=false leaves them as they are.",
                     table.escaped);
    return printer_finish(&table.printer);
}
