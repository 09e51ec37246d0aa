// Multipart parts that list ids: as text with one a line, a JSON list, npy, or a table in any
// form. A key takes a column for each of its parts. On false, arena->failure says why.
#pragma once

#include "api/formats/decode/decode.h"

// Adds the part `vertices` to a graph that is not yet numbered.
bool decode_add_vertices(struct decoding *decoding, struct input *input);

// Reads ids of the kind of `like`, in the order given and with their repeats. An array of booleans
// is a mask of the vertices.
bool read_listed_ids(struct decoding *decoding, const struct source *source,
                     const struct vertex_ids *like, struct second_input *listed);
