// Arrays in NumPy's npy format, for the encoders of npy and npz.
#pragma once

#include "api/formats/encode/encode.h"

// Each appends a whole file. On false, body->arena->failure says why.
bool add_npy_array(struct reply_body *body, const struct array *array);
// Integer ids become int64 or uint64, and strings NumPy's fixed-width Unicode.
bool add_npy_ids(struct reply_body *body, const struct vertex_ids *ids);

// Sets the array's type and values from ids that are not strings.
bool integer_ids_as_array(struct arena *arena, const struct vertex_ids *ids, struct array *array);
