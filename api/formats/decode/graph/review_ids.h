// Warns of what can be seen only once a graph's ids are numbered.
#pragma once

#include "api/formats/decode/text/text.h"

void decode_review_ids(struct decoding *decoding, const struct vertex_ids *ids);

// The word, such as "NA", if an id that is not empty may stand for a missing one; else NULL.
const char *as_null_word(struct span id);
void warn_of_null_word(struct warnings *warnings, const char *word);
