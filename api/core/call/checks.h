// No option or second input is ever ignored: each of these refuses those that would be.
#pragma once

#include "api/core/call/call.h"

bool check_options_suit_operation(const struct options *options, const struct operation *operation,
                                  struct failure *failure);
bool check_options_suit_input(const struct call *call);
bool check_parts_were_used(const struct call *call);
