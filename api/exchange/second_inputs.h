// Reads the inputs that come beside the main one into values, for the planners to take.
// On false, arena->failure says why.
#pragma once

#include "api/core/call/call.h"
#include "api/formats/decode/decode.h"

// Adds the part `vertices` to a graph that has just been read.
bool add_listed_vertices(struct decoding *decoding, struct call *call);
// Reads those that suit the call's operation and input. The call refuses any other.
bool read_second_inputs(struct decoding *decoding, struct call *call);
