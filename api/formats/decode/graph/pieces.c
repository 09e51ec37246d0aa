#include "api/formats/decode/graph/pieces.h"

#include "pipelines/values/parallel.h"

// The same for any number of cores, so that every machine reads a body the same way.
enum { MAX_PIECES = 32 };

// An arena belongs to one thread, so each piece has its own until all are read.
struct worker {
    const struct piece_reader *reader;
    struct failure failure;
    struct arena arena;
    struct decoding decoding;
    struct graph_builder builder;
    struct piece piece;
    size_t start;
    bool done;
};

static void work(void *context, size_t index)
{
    struct worker *worker = (struct worker *)context + index;
    worker->done = worker->reader->read(worker->reader->context, &worker->piece);
}

static void prepare(struct worker *worker, const struct graph_builder *like)
{
    worker->arena = arena_branch(like->decoding->arena, &worker->failure);
    worker->decoding = *like->decoding;
    worker->decoding.arena = &worker->arena;
    worker->builder =
        (struct graph_builder){&worker->decoding, like->rules, .progress = {&worker->arena}};
    worker->piece = (struct piece){&worker->builder, .at = worker->start, .line = 1};
}

static bool take_piece(struct piece *whole, struct worker *worker)
{
    const struct piece *piece = &worker->piece;
    if (!worker->done || worker->start != whole->at) {
        graph_builder_clear(&worker->builder);
        whole->limit = piece->limit;
        return whole->at >= whole->limit || worker->reader->read(worker->reader->context, whole);
    }
    for (size_t i = 0; i < MAX_PIECE_NOTES; i++)
        if (piece->lines[i] && !whole->lines[i])
            whole->lines[i] = whole->line + piece->lines[i] - 1;
    whole->counts[0] += piece->counts[0];
    whole->counts[1] += piece->counts[1];
    whole->line += piece->line - 1;
    whole->at = piece->at;
    return graph_builder_absorb(whole->builder, &worker->builder);
}

bool read_in_pieces(const struct piece_reader *reader, struct piece *whole)
{
    struct decoding *decoding = whole->builder->decoding;
    size_t size = whole->limit - whole->at, count = size / reader->smallest;
    if (count < 2)
        return reader->read(reader->context, whole);
    count = count < MAX_PIECES ? count : MAX_PIECES;
    struct worker *workers = arena_zeroed(decoding->arena, count, sizeof *workers);
    if (!workers)
        return false;
    for (size_t i = count, limit = whole->limit; i-- > 0; limit = workers[i].start) {
        size_t start = whole->at + size / count * i;
        workers[i].reader = reader;
        workers[i].start =
            i > 0 && reader->find_row ? reader->find_row(reader->context, start) : start;
        prepare(&workers[i], whole->builder);
        workers[i].piece.limit = limit > workers[i].start ? limit : workers[i].start;
    }
    parallel_for(count, work, workers);
    for (size_t i = 0; i < count; i++) {
        arena_adopt(decoding->arena, &workers[i].arena);
        workers[i].builder.decoding = decoding;
    }
    bool done = true;
    for (size_t i = 0; i < count; i++) {
        done = done && take_piece(whole, &workers[i]);
        graph_builder_clear(&workers[i].builder);
    }
    arena_free(decoding->arena, workers);
    return done;
}

struct line_pieces {
    const struct line_reader *reader;
    struct span text;
};

static size_t find_line(const void *context, size_t at)
{
    return next_line_start(((const struct line_pieces *)context)->text, at);
}

static bool add_lines(const void *context, struct piece *piece)
{
    const struct line_pieces *pieces = context;
    const struct line_reader *reader = pieces->reader;
    struct lines lines = {{pieces->text.text + piece->at, piece->limit - piece->at},
                          piece->line - 1,
                          piece->builder->decoding->arena};
    graph_builder_expect(piece->builder, estimate_lines(lines.rest));
    for (struct span line; next_content_line(&lines, reader->comment_marks, &line);) {
        piece->builder->place = lines.number;
        if (!reader->add_line(reader->context, piece, line))
            return false;
    }
    piece->at = piece->limit;
    piece->line = lines.number + 1;
    return true;
}

bool read_lines_in_pieces(const struct line_reader *reader, struct lines *lines,
                          struct piece *whole)
{
    struct line_pieces pieces = {reader, lines->rest};
    *whole = (struct piece){whole->builder, .limit = lines->rest.size, .line = lines->number + 1};
    if (!read_in_pieces(&(struct piece_reader){add_lines, find_line, SMALLEST_TEXT_PIECE, &pieces},
                        whole))
        return false;
    *lines = (struct lines){{"", 0}, .number = whole->line - 1};
    return true;
}
