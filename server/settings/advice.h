// What to do about a failure, in the daemon's terms. Each is an `adviser`.
#pragma once

#include "pipelines/values/failure.h"

// Names the flags alone, which is all that helps someone on a web page.
const char *advise_operator(enum cause cause);
// Also knows the ways in which curl is commonly misused.
const char *advise_http_caller(enum cause cause);
