// Adds edges, vertices and records to a builder, one row at a time.
#include <assert.h>
#include <inttypes.h>
#include <stdio.h>

#include "api/formats/decode/graph/graph_builder.h"

enum { SOURCE, TARGET };
enum { ADDITIONS_BETWEEN_CHECKS = 1 << 15 };

static struct failure *failure_of(const struct graph_builder *builder)
{
    return builder->decoding->arena->failure;
}

static bool refuse_undeclared(struct graph_builder *builder, struct span id, int side)
{
    const struct graph_rules *rules = &builder->rules;
    char range[80] = "there are none";
    if (rules->counts[side] > 0)
        snprintf(range, sizeof range, "they run from %" PRIu64 " to %" PRIu64, rules->first,
                 rules->first + rules->counts[side] - 1);
    bool by_option = option_given(builder->decoding->options, OPTION_NUM_VERTICES);
    return failure_set(failure_of(builder), FAILURE_IMPOSSIBLE,
                       "The id %.*s at %s %" PRIu64
                       " is not among the vertices that %s declares: %s. %s",
                       SPAN_QUOTE(id), rules->place_unit, builder->place,
                       by_option ? "num_vertices" : "the body", range,
                       by_option ? "Raise num_vertices, or leave it out to take the ids that occur."
                                 : "Correct the id or the count.");
}

static bool refuse_part(struct graph_builder *builder, const struct id_part *part)
{
    const char *unit = builder->rules.place_unit;
    if (part->verdict == ID_LOST_DIGITS)
        return failure_set(
            failure_of(builder), FAILURE_IMPOSSIBLE,
            "The id %.*s at %s %" PRIu64 " was written as a float, and may have lost "
            "digits, so that different ids have become one. Save the ids as integers "
            "or text. If it is a name, give ids=string.",
            SPAN_QUOTE(part->text), unit, builder->place);
    return failure_set(failure_of(builder), FAILURE_AMBIGUOUS,
                       "\"%.*s\" at %s %" PRIu64 " may stand for a missing value, or be one that "
                       "joins every row that has it. Give missing=%.*s or missing=none.",
                       SPAN_QUOTE(part->text), unit, builder->place, SPAN_QUOTE(part->text));
}

// Also false, with no failure, if a column has proved to be text.
static inline bool judge_cells(struct graph_builder *builder, const struct cell *cells,
                               unsigned count)
{
    const struct graph_rules *rules = &builder->rules;
    const struct id_part *doubtful = NULL;
    for (unsigned c = 0; c < count; c++) {
        struct id_part *part = &builder->row[c];
        part->text = cells[c].text;
        part->verdict = judge_cell(&rules->cells, &builder->tally, c, cells[c], &part->integer);
        if (part->verdict > ID_IN_NEW_TEXT_COLUMN && !doubtful)
            doubtful = part;
    }
    if (builder->tally.found_text)
        return false;
    return !doubtful || refuse_part(builder, doubtful);
}

// Loners are too irregular for their number to be foretold.
static struct progress progress_of(const struct graph_builder *builder, const struct id_list *list)
{
    return list != &builder->loners || builder->rules.rows == ROW_RECORD
               ? builder->progress
               : (struct progress){.arena = builder->progress.arena};
}

static inline bool push_integer(struct graph_builder *builder, struct id_list *list,
                                struct integer_id id, int side)
{
    const struct graph_rules *rules = &builder->rules;
    struct progress progress = progress_of(builder, list);
    if (!rules->declared)
        return id_list_add_integer(&progress, list, id.bits);
    uint64_t position = id.bits - rules->first;
    if (position >= rules->counts[side]) {
        char digits[INTEGER_DIGITS];
        size_t size = (size_t)(write_integer(digits, id) - digits);
        return refuse_undeclared(builder, (struct span){digits, size}, side);
    }
    position += rules->bipartite && side == TARGET ? rules->counts[SOURCE] : 0;
    return list == &builder->loners || id_list_add_integer(&progress, list, position);
}

static bool push_key(struct graph_builder *builder, struct id_list *list,
                     const struct id_part *parts, int side)
{
    const struct graph_rules *rules = &builder->rules;
    struct progress progress = progress_of(builder, list);
    uint64_t text_parts = rules->cells.text_ids >> (side == TARGET ? rules->parts : 0);
    size_t room = sizeof "[0,";
    for (unsigned k = 0; k < rules->parts; k++)
        room += keys_string_room(parts[k].text.size) + 1;
    if (!growing_reserve(&progress, &list->text, room))
        return false;
    char *out = list->text.data + list->text.size;
    out = stpcpy(out, !rules->bipartite ? "[" : side == SOURCE ? "[0," : "[1,");
    for (unsigned k = 0; k < rules->parts; k++) {
        size_t quotes = text_parts >> k & 1;
        if (parts[k].verdict == ID_TEXT)
            out = keys_write_string(out, parts[k].text.text, parts[k].text.size);
        else
            out =
                mempcpy(write_integer(mempcpy(out, "\"", quotes), parts[k].integer), "\"", quotes);
        *out++ = k + 1 < rules->parts ? ',' : ']';
    }
    return id_list_end_text(&progress, list, out);
}

// A missing one is added as 0, or as empty text.
static inline bool push_value(struct graph_builder *builder, struct id_list *list,
                              const struct id_part *part, unsigned column)
{
    struct progress progress = progress_of(builder, list);
    bool is_integer = part->verdict == ID_INTEGER;
    if (!(builder->rules.cells.text_ids >> column & 1))
        return id_list_add_integer(&progress, list, is_integer ? part->integer.bits : 0);
    size_t size = part->verdict == ID_TEXT ? part->text.size : 0;
    if (!growing_reserve(&progress, &list->text, size + INTEGER_DIGITS))
        return false;
    char *out = list->text.data + list->text.size;
    return id_list_end_text(&progress, list,
                            is_integer ? write_integer(out, part->integer)
                                       : mempcpy(out, part->text.text, size));
}

static inline bool push_id(struct graph_builder *builder, struct id_list *list,
                           const struct id_part *id, int side)
{
    const struct graph_rules *rules = &builder->rules;
    if (rules->declared) {
        struct integer_id integer = id->integer;
        return id->verdict == ID_INTEGER || parse_id(id->text, &integer)
                   ? push_integer(builder, list, integer, side)
                   : refuse_undeclared(builder, id->text, side);
    }
    return rules->parts > 1 || rules->bipartite ? push_key(builder, list, id, side)
                                                : push_value(builder, list, id, 0);
}

static inline bool count_addition(struct graph_builder *builder)
{
    return ++builder->additions % ADDITIONS_BETWEEN_CHECKS != 0 || graph_builder_check(builder);
}

static inline bool end_row(struct graph_builder *builder, double weight)
{
    if (builder->rules.weighs &&
        !growing_append(&builder->progress, &builder->weights, &weight, sizeof weight))
        return false;
    builder->progress.rows++;
    return count_addition(builder);
}

bool graph_builder_add(struct graph_builder *builder, int64_t source, int64_t target, double weight)
{
    struct id_list *ends = &builder->ends;
    builder->tally.negative |= source < 0 || target < 0;
    return push_integer(builder, ends, (struct integer_id){(uint64_t)source, source < 0}, SOURCE) &&
           push_integer(builder, ends, (struct integer_id){(uint64_t)target, target < 0}, TARGET) &&
           end_row(builder, weight);
}

static inline bool is_vertex(struct graph_builder *builder, const struct id_part *id)
{
    unsigned missing = 0;
    for (unsigned k = 0; k < builder->rules.parts; k++)
        missing += id[k].verdict == ID_MISSING;
    builder->missing_ids += missing > 0;
    builder->partial_keys += missing > 0 && missing < builder->rules.parts;
    return missing == 0;
}

static bool add_edge(struct graph_builder *builder, const struct cell *cells, double weight)
{
    const struct id_part *source = builder->row, *target = source + builder->rules.parts;
    if (!judge_cells(builder, cells, 2 * builder->rules.parts))
        return false;
    bool has_source = is_vertex(builder, source), has_target = is_vertex(builder, target);
    struct id_list *list = has_source && has_target ? &builder->ends : &builder->loners;
    builder->implies_vertices |= has_source != has_target;
    return (!has_source || push_id(builder, list, source, SOURCE)) &&
           (!has_target || push_id(builder, list, target, TARGET)) &&
           (has_source && has_target ? end_row(builder, weight) : count_addition(builder));
}

bool graph_builder_add_vertex(struct graph_builder *builder, const struct cell *id)
{
    const struct id_part *parts = builder->row;
    return judge_cells(builder, id, builder->rules.parts) &&
           (!is_vertex(builder, parts) || push_id(builder, &builder->loners, parts, SOURCE)) &&
           count_addition(builder);
}

static bool add_record(struct graph_builder *builder, const struct cell *cells)
{
    const struct graph_rules *rules = &builder->rules;
    const struct id_part *parts = builder->row;
    unsigned count = cells_in_row(rules);
    if (!judge_cells(builder, cells, count))
        return false;
    if (!is_vertex(builder, parts))
        return failure_set(failure_of(builder), FAILURE_IMPOSSIBLE,
                           "The record at %s %" PRIu64
                           " has no id. Give it one, or leave id_column "
                           "out to number the rows from 0.",
                           rules->place_unit, builder->place);
    if (rules->parts > 0 && !push_value(builder, &builder->loners, parts, 0))
        return false;
    for (unsigned c = rules->parts; c < count; c++) {
        struct value_list *list = &builder->values[c - rules->parts];
        bool absent = parts[c].verdict == ID_MISSING;
        if (!push_value(builder, &list->values, &parts[c], c) ||
            !growing_append(&builder->progress, &list->absent, &absent, sizeof absent))
            return false;
    }
    return end_row(builder, 0);
}

bool graph_builder_add_row(struct graph_builder *builder, const struct cell *cells, double weight)
{
    if (builder->rules.rows == ROW_EDGE)
        return add_edge(builder, cells, weight);
    return builder->rules.rows == ROW_VERTEX ? graph_builder_add_vertex(builder, cells)
                                             : add_record(builder, cells);
}

bool graph_builder_add_text(struct graph_builder *builder, const struct span *source,
                            const struct span *target, double weight)
{
    assert(builder->rules.parts == 1);
    return add_edge(builder, (struct cell[]){{*source, CELL_NUMBER}, {*target, CELL_NUMBER}},
                    weight);
}

// Adds to a set of columns those that name the same vertices.
static uint64_t with_other_ends(const struct graph_rules *rules, uint64_t columns)
{
    if (rules->rows != ROW_EDGE || rules->bipartite)
        return columns;
    uint64_t parts = (columns | columns >> rules->parts) & (((uint64_t)1 << rules->parts) - 1);
    return parts | parts << rules->parts;
}

static bool check_spellings(struct graph_builder *builder)
{
    const struct cell_tally *tally = &builder->tally;
    return !(with_other_ends(&builder->rules, tally->plain) & tally->floats) ||
           failure_set(failure_of(builder), FAILURE_AMBIGUOUS,
                       "A column has text, and also %s, which may be a name or the same as a plain "
                       "integer elsewhere. Give ids=string to keep every id as it is written. If "
                       "that text marks missing ids, list it in `missing`.",
                       tally->float_example);
}

bool graph_builder_read(struct graph_builder *builder,
                        bool (*add_all)(struct graph_builder *, void *context), void *context)
{
    struct graph_rules *rules = &builder->rules;
    struct cell_rules *cells = &rules->cells;
    builder->decoding->options_used |= OPTION_BIT(OPTION_MISSING);
    for (;; graph_builder_clear(builder)) {
        cells->text_ids = with_other_ends(rules, cells->text_columns);
        bool done = add_all(builder, context);
        const struct cell_tally *tally = &builder->tally;
        // No one integer type holds both.
        uint64_t mixed = done ? with_other_ends(rules, tally->negative) & tally->huge : 0;
        uint64_t new_text = (tally->found_text | mixed) & ~cells->text_columns;
        cells->text_columns |= new_text;
        if (new_text)
            continue;
        if (!done || !check_spellings(builder))
            return false;
        enum decimal_verdict verdict =
            rules->weighs ? judge_decimals(&cells->decimal_mark, tally->decimals, cells->delimiter)
                          : DECIMALS_RIGHT;
        if (verdict != DECIMALS_MISREAD)
            return verdict == DECIMALS_RIGHT || graph_builder_forgoes_weights(builder) ||
                   refuse_decimals(failure_of(builder), "weights");
    }
}
