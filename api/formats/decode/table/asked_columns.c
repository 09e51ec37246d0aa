#include "api/formats/decode/table/asked_columns.h"

struct asked_columns asked_columns(const struct options *options)
{
    const char *weight = options->column_count == 3 ? options->columns[2] : options->weight_column;
    if (options->column_count == 0)
        return (struct asked_columns){options->source_columns, options->target_columns, weight};
    return (struct asked_columns){{options->columns, 1}, {options->columns + 1, 1}, weight};
}

const char *asked_name(const struct options *options, size_t index)
{
    struct asked_columns asked = asked_columns(options);
    struct names lists[] = {asked.sources,
                            asked.targets,
                            {&options->id_column, options->id_column && options->link_by.count > 0},
                            options->link_by,
                            {&asked.weight, asked.weight != NULL}};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; index -= lists[i++].count)
        if (index < lists[i].count)
            return lists[i].texts[index];
    return NULL;
}

size_t find_column(const struct table_row *names, struct span wanted)
{
    uint64_t position = 0;
    if (parse_count(wanted, &position))
        return position < MAX_COLUMNS ? position : MAX_COLUMNS;
    size_t count = !names ? 0 : names->count < MAX_COLUMNS ? names->count : MAX_COLUMNS;
    for (size_t i = 0; i < count; i++)
        if (span_equals(row_text(names, i), wanted))
            return i;
    for (size_t i = 0; i < count; i++)
        if (spans_match(without_comment_mark(row_text(names, i)), without_comment_mark(wanted)))
            return i;
    return MAX_COLUMNS;
}

struct span take_link_name(const struct table_row *names, struct span *link)
{
    const char *colon = memchr(link->text, ':', link->size);
    struct span name = *link;
    if (colon && colon + 1 < link->text + link->size && find_column(names, name) == MAX_COLUMNS)
        name.size = (size_t)(colon - name.text);
    size_t taken = name.size + (name.size < link->size);
    *link = (struct span){link->text + taken, link->size - taken};
    return name;
}

bool has_asked(const struct options *options, const struct table_row *names)
{
    for (size_t i = 0; asked_name(options, i); i++)
        for (struct span rest = span_of(asked_name(options, i)); rest.size > 0;)
            if (find_column(names, take_link_name(names, &rest)) == MAX_COLUMNS)
                return false;
    return true;
}
