// The parts of POST /label that differ between inputs.
#pragma once

#include "api/core/plan/query.h"

bool plan_label_image(struct call *call);
bool plan_label_graph(struct call *call);
