#include "api/core/resident/version.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { HASH_DIGITS = 16 };

// A set of ids has just one form, so equal sets have equal bytes.
static uint64_t hash_ids(const struct vertex_ids *ids)
{
    if (ids->count == 0)
        return 0;
    if (ids->kind == IDS_RANGE)
        return (uint64_t)ids->first;
    if (ids->kind == IDS_INTEGER)
        return XXH3_64bits(ids->integers, ids->count * sizeof *ids->integers);
    return XXH3_64bits_withSeed(ids->text, ids->offsets[ids->count],
                                XXH3_64bits(ids->offsets, ids->count * sizeof *ids->offsets));
}

static void count_removals(struct graph_version *version, uint64_t removals)
{
    version->removals = removals;
    if (removals > 0)
        snprintf(version->text + HASH_DIGITS, sizeof version->text - HASH_DIGITS, "-%" PRIu64,
                 removals);
}

struct graph_version version_of_graph(const struct input *input, const struct device_graph *graph,
                                      const struct edge_digest *edges, uint64_t removals)
{
    const struct vertex_ids *ids = &input->ids;
    bool has_weights = graph->weights && graph->edge_count > 0;
    const uint64_t facts[] = {XXH3_64bits(edges, sizeof *edges),
                              graph->edge_count,
                              graph->directed,
                              input->graph.is_matrix,
                              input->graph.is_records,
                              ids->count > 0 && ids->traits.sided,
                              has_weights ? dtypes[graph->weight_dtype].size : 0,
                              hash_ids(ids),
                              ids->count,
                              ids->count > 0 && ids->kind == IDS_STRING,
                              ids->count > 0 && ids->is_unsigned,
                              ids->count > 0 ? ids->key_parts : 0};
    struct graph_version version;
    snprintf(version.text, sizeof version.text, "%0*" PRIx64, HASH_DIGITS,
             (uint64_t)XXH3_64bits(facts, sizeof facts));
    count_removals(&version, removals);
    return version;
}

void version_resume(struct graph_version *version, const char *claimed)
{
    if (strncmp(version->text, claimed, HASH_DIGITS) == 0 && claimed[HASH_DIGITS] == '-')
        count_removals(version, strtoull(claimed + HASH_DIGITS + 1, NULL, 10));
}

// A proxy that compresses a reply puts W/ before its tag, which leaves the version the same.
bool version_is_among(const struct graph_version *version, const char *list)
{
    static const char marks[] = " \t,\"/";
    for (size_t size = 0; *(list += strspn(list, marks)); list += size) {
        size = strcspn(list, marks);
        if (strncmp(list, "*", size) == 0 ||
            (size == strlen(version->text) && memcmp(list, version->text, size) == 0))
            return true;
    }
    return false;
}

bool check_condition(struct graph_condition condition, const char *name,
                     const struct graph_version *version, struct failure *failure)
{
    if (!version)
        return !condition.if_match ||
               failure_set(failure, FAILURE_PRECONDITION,
                           "If-Match needs a graph, and there is none named `%s`.", name);
    if (condition.if_match && !version_is_among(version, condition.if_match))
        return failure_set(failure, FAILURE_PRECONDITION,
                           "The graph `%s` has the version %s, which If-Match does not list. If "
                           "this is a retry, the first try may have arrived.",
                           name, version->text);
    return !condition.if_none_match || !version_is_among(version, condition.if_none_match) ||
           failure_set(failure, FAILURE_PRECONDITION,
                       "The graph `%s` exists with the version %s, which If-None-Match rules out.",
                       name, version->text);
}

bool refuse_version_on_write(struct failure *failure)
{
    return failure_set(
        failure, FAILURE_INAPPLICABLE,
        "`version` does not apply to a write. To write only to one version, give If-Match.");
}

// Moves the hashes after `at` down by one, and puts `hash` at the end.
static void replace_with_latest(struct version_history *history, size_t at, uint64_t hash)
{
    uint64_t *hashes = history->hashes;
    memmove(hashes + at, hashes + at + 1, (history->count - at - 1) * sizeof *hashes);
    hashes[history->count - 1] = hash;
}

bool history_recall(struct version_history *history, const char *version)
{
    uint64_t hash = XXH3_64bits(version, strlen(version));
    for (size_t at = history->count; at-- > 0;) {
        if (history->hashes[at] == hash) {
            replace_with_latest(history, at, hash);
            return true;
        }
    }
    return false;
}

void history_continue(struct version_history *history, const struct version_history *earlier,
                      const struct graph_version *version)
{
    history->count = 0;
    if (earlier) {
        history->count = earlier->count < history->room ? earlier->count : history->room;
        memcpy(history->hashes, earlier->hashes + earlier->count - history->count,
               history->count * sizeof *history->hashes);
    }
    if (history_recall(history, version->text))
        return;
    uint64_t hash = XXH3_64bits(version->text, strlen(version->text));
    if (history->count < history->room)
        history->hashes[history->count++] = hash;
    else
        replace_with_latest(history, 0, hash);
}
