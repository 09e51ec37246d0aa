#pragma once

#include "api/core/plan/warm_up.h"
