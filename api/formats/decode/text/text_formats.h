// The readers of text. Each takes the body in any encoding that text.h knows, and fills in all of
// `input` but its `format`. On false, arena->failure says why.
#pragma once

#include "api/formats/decode/decode.h"

bool read_json(struct decoding *decoding, struct bytes body, struct input *input);
bool read_edges(struct decoding *decoding, struct bytes body, struct input *input);
bool read_mtx(struct decoding *decoding, struct bytes body, struct input *input);
bool read_dimacs(struct decoding *decoding, struct bytes body, struct input *input);
bool read_metis(struct decoding *decoding, struct bytes body, struct input *input);

// For a body with no binary signature: "json", "edges", "mtx", "dimacs" or "metis".
// NULL, with the failure set, if it is none of them or could be two.
const char *sniff_text_format(struct decoding *decoding, struct bytes body);
