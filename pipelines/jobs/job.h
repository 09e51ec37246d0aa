#pragma once

#include "pipelines/question/job.h"
