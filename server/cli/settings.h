#pragma once

#include "server/settings/settings.h"
