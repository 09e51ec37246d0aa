// Picks the form of a planned call's answer, and refuses one that could not hold all of it.
#pragma once

#include "api/exchange/exchange.h"

bool choose_form(struct exchange *exchange);
