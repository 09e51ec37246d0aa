// What an algorithm is given, what it gives back, and the shared passes that it may call.
#pragma once

#include "pipelines/passes/copy.h"
#include "pipelines/passes/graph.h"
#include "pipelines/passes/image.h"
#include "pipelines/passes/label_runs.h"
#include "pipelines/passes/numbering.h"
#include "pipelines/passes/search.h"
