#pragma once

#include "api/exchange/exchange.h"
