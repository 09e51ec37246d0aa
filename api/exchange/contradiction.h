// Tells options that contradict each other from those that merely do not suit one input.
#pragma once

#include "api/exchange/exchange.h"

// Whether the question would be refused whatever its input, and `failure` is such a refusal.
bool options_contradict(struct engine *engine, const struct question *question,
                        const struct failure *failure);
