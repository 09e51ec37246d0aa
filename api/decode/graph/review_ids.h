// Warns of what can be seen only once a graph's ids are numbered.
#pragma once

#include "api/decode/decode.h"

void decode_review_ids(struct decoding *decoding, const struct vertex_ids *ids);
