#pragma once

#include "server/settings/advice.h"
