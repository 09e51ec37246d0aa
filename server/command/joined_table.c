#include "server/command/joined_table.h"

#include <stdlib.h>
#include <string.h>

struct csv_table {
    struct csv_table *next;
    char *text;
    size_t size;
};

struct cells {
    struct body_part *items; // as they are written, quotes and all
    size_t count;
};

bool joined_table_add(struct joined_table *joined, char *text, size_t size, struct failure *failure)
{
    struct csv_table *table = malloc(sizeof *table);
    if (!table) {
        free(text);
        return failure_set(failure, FAILURE_MEMORY_BUSY, "The host has no memory free.");
    }
    *table = (struct csv_table){NULL, text, size};
    *(joined->last ? joined->last : &joined->first) = table;
    joined->last = &table->next;
    return true;
}

void joined_table_free(struct joined_table *joined)
{
    for (struct csv_table *table; (table = joined->first); free(table)) {
        joined->first = table->next;
        free(table->text);
    }
}

// Returns where the next row starts.
static const char *read_row(const char *at, struct cells *row)
{
    row->count = 0;
    for (bool quoted = false, more = true; more; at++) {
        const char *start = at;
        for (; quoted || (*at != ',' && *at != '\n'); at++)
            quoted ^= *at == '"';
        row->items[row->count++] = (struct body_part){start, (size_t)(at - start)};
        more = *at == ',';
    }
    return at;
}

// The count if it is not there.
static size_t place_of(const struct cells *cells, struct body_part name)
{
    size_t place = 0;
    while (place < cells->count && (cells->items[place].size != name.size ||
                                    memcmp(cells->items[place].data, name.data, name.size) != 0))
        place++;
    return place;
}

// A new heading goes after the one that it follows in its own table.
static void merge_headings(struct cells *all, const struct cells *own)
{
    for (size_t i = 0, next = 0; i < own->count; i++, next++) {
        size_t place = place_of(all, own->items[i]);
        if (place < all->count) {
            next = place;
            continue;
        }
        memmove(all->items + next + 1, all->items + next,
                (all->count++ - next) * sizeof *all->items);
        all->items[next] = own->items[i];
    }
}

// `places` has, for each of the joined table's columns, its place in the row.
static char *print_row(char *out, const struct cells *row, const size_t *places, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (places[i] < row->count)
            out = mempcpy(out, row->items[places[i]].data, row->items[places[i]].size);
        *out++ = i + 1 < count ? ',' : '\n';
    }
    return out;
}

static bool write_rows(const struct csv_table *table, const struct cells *headings,
                       struct cells *row, struct output_file *output, struct arena *arena)
{
    const char *at = read_row(table->text, row), *end = table->text + table->size;
    size_t *places = arena_alloc(arena, headings->count * sizeof *places), lines = 0;
    bool has_all_in_order = places != NULL;
    for (size_t i = 0; places && i < headings->count; i++) {
        places[i] = place_of(row, headings->items[i]);
        has_all_in_order &= places[i] == i && i < row->count;
    }
    if (has_all_in_order) {
        arena_free(arena, places);
        return output_write(output, (struct body_part){at, (size_t)(end - at)}, arena->failure);
    }
    for (const char *each = at; each < end; each++)
        lines += *each == '\n';
    char *text = arena_alloc(arena, table->size + lines * headings->count), *out = text;
    if (!places || !text)
        return false;
    while (at < end) {
        at = read_row(at, row);
        out = print_row(out, row, places, headings->count);
    }
    bool written =
        output_write(output, (struct body_part){text, (size_t)(out - text)}, arena->failure);
    arena_free(arena, text);
    arena_free(arena, places);
    return written;
}

bool joined_table_write(const struct joined_table *joined, struct output_file *output,
                        struct arena *arena)
{
    size_t most_columns = 0;
    for (const struct csv_table *table = joined->first; table; table = table->next)
        most_columns += strcspn(table->text, "\n") + 1;
    struct cells headings = {arena_alloc(arena, most_columns * sizeof *headings.items), 0};
    struct cells row = {arena_alloc(arena, most_columns * sizeof *row.items), 0};
    bool written = headings.items && row.items;
    for (const struct csv_table *table = joined->first; written && table; table = table->next) {
        read_row(table->text, &row);
        merge_headings(&headings, &row);
    }
    for (size_t i = 0; written && i < headings.count; i++)
        written = output_write(output, headings.items[i], arena->failure) &&
                  output_write(output, (struct body_part){i + 1 < headings.count ? "," : "\n", 1},
                               arena->failure);
    for (const struct csv_table *table = joined->first; written && table; table = table->next)
        written = write_rows(table, &headings, &row, output, arena);
    return written;
}
