// A result's arrays as members of a JSON object: nested lists, with vertices given by their ids.
#include <math.h>
#include <string.h>

#include "api/formats/encode/printer.h"

static void print_id(struct printer *printer, const struct vertex_ids *ids, int32_t position)
{
    if (position < 0)
        print_text(printer, "null");
    else if (ids->kind == IDS_STRING)
        print_json_bytes(printer, ids->text + ids->offsets[position],
                         ids->offsets[position + 1] - ids->offsets[position]);
    else
        print_integer_id(printer, ids, (uint32_t)position);
}

// The ids at `positions`, or at the first `count` positions if that is NULL.
static void print_ids(struct printer *printer, const struct vertex_ids *ids,
                      const int32_t *positions, uint64_t count)
{
    print_char(printer, '[');
    for (uint64_t i = 0; i < count; i++) {
        if (i)
            print_char(printer, ',');
        print_id(printer, ids, positions ? positions[i] : (int32_t)i);
    }
    print_char(printer, ']');
}

static void print_row(struct printer *printer, const struct array *array, uint64_t first,
                      uint64_t count)
{
    for (uint64_t i = 0; i < count; i++) {
        char *at = printer_room(printer);
        *at = ',';
        bool missing = dtypes[array->dtype].kind == 'f' &&
                       isnan(dtype_load(array->dtype, array->data, first + i));
        printer->at = missing
                          ? stpcpy(at + (i > 0), "null")
                          : digits_of_element(at + (i > 0), array->dtype, array->data, first + i);
    }
}

// Prints list number `index` of those that run along `axis`.
// NOLINTNEXTLINE(misc-no-recursion): no deeper than MAX_RANK
static void print_nested(struct printer *printer, const struct array *array, unsigned axis,
                         uint64_t index)
{
    uint64_t count = array->shape[axis];
    print_char(printer, '[');
    if (axis + 1 >= array->rank || axis + 1 == MAX_RANK) {
        print_row(printer, array, index * count, count);
    } else {
        for (uint64_t i = 0; i < count && !printer->failed; i++) {
            if (i)
                print_char(printer, ',');
            print_nested(printer, array, axis + 1, index * count + i);
        }
    }
    print_char(printer, ']');
}

void print_json_numbers(struct printer *printer, const struct array *array)
{
    if (array->rank == 0)
        print_row(printer, array, 0, 1);
    else
        print_nested(printer, array, 0, 0);
}

static void print_array(struct printer *printer, const struct encoding *encoding,
                        const struct array *array)
{
    if (!array->holds_vertices || !encoding->ids) {
        print_json_numbers(printer, array);
    } else if (array->rank == 1) {
        print_ids(printer, encoding->ids, array->data, array->shape[0]);
    } else {
        print_char(printer, '[');
        for (uint64_t row = 0; row < array->shape[0]; row++) {
            print_text(printer, row ? "," : "");
            print_ids(printer, encoding->ids, (const int32_t *)array->data + row * array->shape[1],
                      array->shape[1]);
        }
        print_char(printer, ']');
    }
}

// Prints the table as a member, if array `first` is its first column.
static void print_table(struct printer *printer, const struct encoding *encoding, size_t first)
{
    const struct result *result = encoding->result;
    const char *name = array_table(&result->arrays[first]);
    for (size_t i = 0; i < result->array_count; i++) {
        const struct array *column = &result->arrays[i];
        if (!array_table(column) || strcmp(array_table(column), name) != 0)
            continue;
        if (i < first)
            return;
        if (i == first)
            print_json_key(printer, name);
        print_char(printer, i == first ? '{' : ',');
        print_json_string(printer, column->name);
        print_char(printer, ':');
        print_array(printer, encoding, column);
    }
    print_char(printer, '}');
}

bool encode_json_members(const struct encoding *encoding, struct reply_body *body)
{
    struct printer printer = {.body = body};
    if (lists_vertices(encoding)) {
        print_json_key(&printer, "vertices");
        print_ids(&printer, encoding->ids, NULL, encoding->ids->count);
    }
    for (size_t i = 0; i < encoding->result->array_count; i++) {
        const struct array *array = &encoding->result->arrays[i];
        if (!array_table(array)) {
            print_json_key(&printer, array->name);
            print_array(&printer, encoding, array);
        }
    }
    for (size_t i = 0; i < encoding->result->array_count; i++)
        if (array_table(&encoding->result->arrays[i]))
            print_table(&printer, encoding, i);
    return printer_finish(&printer);
}
