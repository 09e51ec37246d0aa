#pragma once

#include "api/core/plan/query.h"

// Settles the size of a pixel, and turns the filters by physical size into filters by pixels.
// Follows the planning of `split`, `expand` and `measure`.
bool plan_spacing(struct call *call);
