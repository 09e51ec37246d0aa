#pragma once

#include "pipelines/values/parallel.h"
