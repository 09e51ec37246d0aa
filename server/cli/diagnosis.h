// Why this process has no usable GPU, as far as the files around it tell.
#pragma once

// A sentence or two for the operator.
const char *diagnose_missing_gpu(void);
