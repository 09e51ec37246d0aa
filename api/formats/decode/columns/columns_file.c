#include "api/formats/decode/columns/columns_file.h"

#include <inttypes.h>

#include "api/formats/common/columns_format.h"
#include "api/formats/decode/graph/id_list.h"

struct parser {
    struct arena *arena;
    struct bytes body;
    size_t at;
};

// Steps over `count` items and their padding. NULL, with the failure set, if the body ends first.
static const uint8_t *take(struct parser *parser, uint64_t count, size_t item_size)
{
    const uint8_t *start = parser->body.data + parser->at;
    size_t left = parser->body.size - parser->at;
    if (count > (left - left % 8) / item_size) {
        failure_set(parser->arena->failure, FAILURE_MALFORMED,
                    "The columns end at byte %zu, within what starts at byte %zu. Were they cut "
                    "short?",
                    parser->body.size, parser->at);
        return NULL;
    }
    parser->at += count * item_size + columns_padding(count * item_size);
    return start;
}

static bool take_record(struct parser *parser, void *record, size_t size)
{
    const uint8_t *start = take(parser, 1, size);
    return start && memcpy(record, start, size);
}

static bool find_type(struct columns_description description, struct column *column)
{
    bool is_text = description.kind == 't';
    column->holds = is_text ? COLUMN_OF_TEXT : COLUMN_OF_NUMBERS;
    if (description.kind == 'x') {
        column->holds = COLUMN_LEFT_OUT;
        return true;
    }
    for (column->dtype = 0; column->dtype < DTYPE_COUNT; column->dtype++)
        if (dtypes[column->dtype].kind == (is_text ? 'u' : description.kind) &&
            dtypes[column->dtype].size == description.width)
            return !is_text || description.width >= sizeof(uint32_t);
    return false;
}

static bool take_description(struct parser *parser, struct columns_file *file, size_t index)
{
    struct failure *failure = parser->arena->failure;
    struct column *column = &file->columns[index];
    struct columns_description description;
    uint64_t rows = 0;
    if (!take_record(parser, &description, sizeof description) ||
        !take_record(parser, &rows, sizeof rows))
        return false;
    if (!find_type(description, column) || description.rank != 1 || description.flags ||
        description.table_size)
        return failure_set(failure, FAILURE_MALFORMED,
                           "The description of column %zu needs a known kind and width, rank 1, no "
                           "flags and no table's name.",
                           index);
    if (index > 0 && rows != file->row_count)
        return failure_set(failure, FAILURE_MALFORMED,
                           "Column %zu has %" PRIu64 " rows, but column 0 has %" PRIu64 ".", index,
                           rows, file->row_count);
    file->row_count = rows;
    column->name =
        (struct span){(const char *)take(parser, description.name_size, 1), description.name_size};
    return column->name.text != NULL;
}

static bool take_buffers(struct parser *parser, const struct column *column, bool has_validity,
                         struct column_chunk *chunk)
{
    bool is_text = column->holds == COLUMN_OF_TEXT;
    if ((has_validity &&
         !(chunk->validity = take(parser, (chunk->first_bit + chunk->count + 7) / 8, 1))) ||
        !(chunk->values = take(parser, chunk->count + is_text, dtypes[column->dtype].size)))
        return false;
    if (!is_text)
        return true;
    chunk->first_offset = load_integer(column->dtype, chunk->values, 0).bits;
    uint64_t last_offset = load_integer(column->dtype, chunk->values, chunk->count).bits;
    chunk->text.size =
        last_offset < chunk->first_offset ? SIZE_MAX : last_offset - chunk->first_offset;
    chunk->text.text = (const char *)take(parser, chunk->text.size, 1);
    return chunk->text.text != NULL;
}

static bool take_chunk(struct parser *parser, struct columns_file *file)
{
    struct columns_chunk record;
    if (!take_record(parser, &record, sizeof record))
        return false;
    struct column *column =
        record.column < file->column_count ? &file->columns[record.column] : NULL;
    if (!column || column->holds == COLUMN_LEFT_OUT || record.has_validity > 1 ||
        record.first_bit > 7 || record.count > file->row_count - column->row_count ||
        record.count > UINT32_MAX)
        return failure_set(parser->arena->failure, FAILURE_MALFORMED,
                           "The chunk at byte %zu, of %" PRIu64 " values for column %" PRIu32
                           ", does not fit the descriptions.",
                           parser->at - sizeof record, record.count, record.column);
    struct column_chunk chunk = {column->row_count, record.count, .first_bit = record.first_bit};
    if (!take_buffers(parser, column, record.has_validity, &chunk) ||
        !scratch_reserve(parser->arena, &column->chunks, (column->chunk_count + 1) * sizeof chunk))
        return false;
    ((struct column_chunk *)(void *)column->chunks.data)[column->chunk_count] = chunk;
    column->chunk_count += chunk.count > 0;
    column->row_count += chunk.count;
    return true;
}

bool parse_columns_file(struct arena *arena, struct bytes body, struct columns_file *file)
{
    enum { MOST_COLUMNS = 4096 };
    struct parser parser = {arena, body, 0};
    struct columns_header header;
    if (!take_record(&parser, &header, sizeof header))
        return false;
    if (memcmp(header.magic, COLUMNS_MAGIC, sizeof header.magic) != 0 ||
        header.column_count > MOST_COLUMNS)
        return failure_set(arena->failure, FAILURE_MALFORMED,
                           "The columns format starts with \\x93COLUMNS, a version, and a count "
                           "of at most %d columns.",
                           MOST_COLUMNS);
    if (header.version != COLUMNS_VERSION)
        return failure_set(arena->failure, FAILURE_UNKNOWN_FORMAT,
                           "The columns format has no version %" PRIu32 " here, only %d.",
                           header.version, COLUMNS_VERSION);
    *file = (struct columns_file){0, header.column_count,
                                  arena_zeroed(arena, header.column_count, sizeof *file->columns)};
    if (!file->columns)
        return false;
    for (size_t i = 0; i < file->column_count; i++)
        if (!take_description(&parser, file, i))
            return false;
    while (parser.at < body.size)
        if (!take_chunk(&parser, file))
            return false;
    for (size_t i = 0; i < file->column_count; i++)
        if (file->columns[i].holds != COLUMN_LEFT_OUT &&
            file->columns[i].row_count < file->row_count)
            return failure_set(arena->failure, FAILURE_MALFORMED,
                               "Column %zu ends after %" PRIu64 " of its %" PRIu64
                               " rows. Was the body cut short?",
                               i, file->columns[i].row_count, file->row_count);
    return true;
}

const struct column_chunk *chunk_of_row(const struct column *column, uint64_t row)
{
    const struct column_chunk *chunks = (const void *)column->chunks.data;
    size_t low = 0;
    for (size_t high = column->chunk_count; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        *(chunks[middle].first_row <= row ? &low : &high) = middle;
    }
    return &chunks[low];
}

bool chunk_text(const struct column *column, const struct column_chunk *chunk, uint64_t row,
                uint64_t stop, struct span *text)
{
    uint64_t from = load_integer(column->dtype, chunk->values, row - chunk->first_row).bits;
    uint64_t to = load_integer(column->dtype, chunk->values, stop - chunk->first_row).bits;
    if (from < chunk->first_offset || to < from || to - chunk->first_offset > chunk->text.size)
        return false;
    *text = (struct span){chunk->text.text + (from - chunk->first_offset), to - from};
    return true;
}
