// A result's arrays as members of a JSON object: nested lists, with vertices given by their ids.
#include "api/encode/printer.h"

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
        printer->at = digits_of_element(at + (i > 0), array->dtype, array->data, first + i);
    }
}

// Prints list number `index` of those that run along `axis`.
// NOLINTNEXTLINE(misc-no-recursion): no deeper than MAX_RANK
static void print_nested(struct printer *printer, const struct array *array, unsigned axis,
                         uint64_t index)
{
    uint64_t count = array->shape[axis];
    print_char(printer, '[');
    if (axis + 1 == array->rank) {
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

static void print_array(struct printer *printer, const struct encoding *encoding,
                        const struct array *array)
{
    if (array->holds_vertices && encoding->ids)
        print_ids(printer, encoding->ids, array->data, array_size(array));
    else
        print_nested(printer, array, 0, 0);
}

static void print_stats(struct printer *printer, const struct encoding *encoding)
{
    bool opened = false;
    for (size_t i = 0; i < encoding->result->array_count; i++) {
        const struct array *column = &encoding->result->arrays[i];
        if (column->role != ARRAY_STATS)
            continue;
        print_text(printer, opened ? "," : ",\"stats\":{");
        opened = true;
        print_json_string(printer, column->name);
        print_char(printer, ':');
        print_array(printer, encoding, column);
    }
    if (opened)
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
        if (array->role != ARRAY_STATS) {
            print_json_key(&printer, array->name);
            print_array(&printer, encoding, array);
        }
    }
    print_stats(&printer, encoding);
    return printer_finish(&printer);
}
