// What the readers of text can tell sniff_text_format about a body, without building anything.
#pragma once

#include "api/formats/decode/text/text.h"

bool looks_like_dimacs(const struct arena *arena, struct span text);

// METIS has no signature, so this checks all of the text against the counts in its first line.
enum metis_likeness { NOT_METIS, ONLY_METIS, METIS_OR_EDGES };
enum metis_likeness metis_likeness(const struct arena *arena, struct span text);
