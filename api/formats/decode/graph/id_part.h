// Multipart parts that list ids: as text with one a line, a JSON list, npy, or the columns format.
// A key takes a column for each of its parts. On false, arena->failure says why.
#pragma once

#include "api/formats/decode/decode.h"

// Adds the part `vertices` to a graph that is not yet numbered.
bool decode_add_vertices(struct decoding *decoding, struct input *input);

// Finds the listed ids, in the order given and with their repeats. An npy file of booleans, one for
// each vertex, is a mask.
bool read_id_positions(struct decoding *decoding, enum part part, const struct vertex_ids *ids,
                       uint32_t **positions, size_t *count);

// Puts the part's name before a failure's detail, and returns false.
bool decode_blame_part(struct failure *failure, enum part part);
