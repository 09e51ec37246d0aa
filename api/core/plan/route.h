// The table of routes. A new one is a row there, and the functions that the row names.
#pragma once

#include "api/api.h"

struct printer;

struct route {
    const char *method, *path; // the path may hold {name}

    // A route that needs no device sets this alone. On false, arena->failure says why.
    bool (*answer)(struct engine *engine, const struct api_request *request, struct arena *arena,
                   struct api_reply *reply);

    // Any other is a call, and sets all of these.
    unsigned scope; // the one ON_ bit of the options and fields that it takes
    // Fills in the job and the form of the reply, once the input is read and the options suit it.
    bool (*plan)(struct api_call *call);
    bool (*execute)(struct api_call *call);
    // Opens the JSON object of its summary.
    void (*summarise)(struct printer *printer, const struct api_call *call);
};

extern const struct route route_table[]; // ends in a row with no path
