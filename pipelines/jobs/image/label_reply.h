#pragma once

#include "pipelines/jobs/task/task.h"
#include "pipelines/passes/components.h"

// Adds an image's labels to the result, in the type and the form that the job asks for.
void task_add_labels(struct task *task, struct components *components,
                     const struct batch_items *items);
