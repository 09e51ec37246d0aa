// GET /openapi.json: an outline, filled in from the tables of options, forms and problems.
#pragma once

#include <cJSON.h>

// NULL if there is no memory.
cJSON *openapi_begin(void);
// Adds what follows from the options that a route of the outline takes. `scope` is an ON_ bit.
void openapi_add_options(cJSON *document, const char *method, const char *path, unsigned scope);
