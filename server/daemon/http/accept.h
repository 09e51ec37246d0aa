// Reads the Accept and Accept-Encoding headers (RFC 9110, section 12.5).
#pragma once

#include "api/formats/encode/encode.h"

// Lists the forms that `accept` allows, best first, and returns how many. A header that is NULL
// or allows none of them gets JSON.
size_t accepted_outputs(const char *accept, enum output outputs[OUTPUT_COUNT]);

// zstd wins a tie with gzip. `accept_encoding` may be NULL.
enum coding accepted_coding(const char *accept_encoding);
// Whether the coding would be gzip, though the header does not rank it above none at all.
bool merely_offers_gzip(const char *accept_encoding);
