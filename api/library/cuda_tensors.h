// Tensors that are on one of CUDA's devices: which engine serves them, and which stay where they
// are.
#pragma once

#include "api/library/handles.h"

// The engine for a call. If the setting `device` is auto, gpu or cuda:N and the main input is on
// another card, that card gets an engine of its own, which lasts as long as the handle.
struct engine *engine_for(const skerry_call *call);
// Both are for those further engines.
void card_engines_trim(skerry_engine *handle);
void card_engines_close(skerry_engine *handle);

// Tells the caller if Vulkan cannot reach the main input's card, which costs it most of the speed.
void warn_of_unshared_card(const skerry_call *call, struct gpu_device *device,
                           struct warnings *warnings);

// Whether one of a call's inputs is on the engine's own card, and needs no look from the host.
// Any other tensor of CUDA's is copied to the host first.
bool stays_on_device(const skerry_call *call, const struct given_input *input,
                     struct gpu_device *device);
