// What an answer says besides its arrays: counts, timings and warnings, as a JSON object.
#pragma once

#include "api/exchange/exchange.h"
#include "api/formats/encode/printer.h"

// These open and close the object. A JSON answer has its arrays between the two.
void print_summary_start(struct printer *printer, const struct call *call);
void print_summary_end(struct printer *printer, const struct exchange *exchange);

// The whole object, for an answer in another form. A printer of ASCII keeps it short enough for a
// header.
void print_summary(struct printer *printer, const struct exchange *exchange);

// Each stage's name, then `link`, then its time, with `separator` between stages.
void print_stages(struct printer *printer, const struct stage_times *timing, const char *link,
                  const char *separator);

// Opens the object that describes a resident graph.
void print_graph_start(struct printer *printer, const struct named_graph *named);
