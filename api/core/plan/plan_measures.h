// Plans what is measured of an image's components, and the fields `cleaned` and `contacts`.
#pragma once

#include "api/core/call/call.h"

bool plan_measures(struct call *call);
