// Refuses separate searches whose `visited` lists cannot fit in the request's memory.
#pragma once

#include "pipelines/jobs/search_task.h"

// Fails the run unless there is room for so many more entries.
void search_check_visits_fit(struct task *task, uint64_t count);
// Does that for as many as a few single searches can prove there will be.
void search_foresee_visits(struct task *task, const struct search_input *input);
