// Arrays that a call takes from CUDA and gives back to it, without their crossing the host.
//
// Vulkan cannot import CUDA's memory, so an input is copied once, within the device, to pooled
// memory that both can reach. A result stays where its last pass wrote it. Either is named by
// CUDA's pointer to it, which the host must not read. That pointer stands wherever a host's would:
// gpu_upload knows it, so no planner or pass has to.
#pragma once

#include "pipelines/gpu/run.h"

// A result that has left its call. It keeps the device open for as long as it lives.
struct gpu_array;

// The arrays of one call. Start it as {.device = ...}, and set the arena's `exchange` to it.
struct gpu_exchange {
    struct gpu_device *device;
    bool keeps_results; // on the device: those with an entry for each pixel or vertex
    struct gpu_array *arrays;
    uint64_t copied; // the timeline's value once all inputs are there
};

// An array of CUDA's.
struct cuda_source {
    int ordinal;  // of the device, as in cuda:1
    void *stream; // whose work so far writes it; NULL for the default stream
    const void *start;
    uint64_t bytes;
};

// Whether CUDA's device of that number is this very card, and both drivers can share its memory.
bool gpu_shares_with_cuda(struct gpu_device *device, int ordinal);

// Both wait for the source's stream, unless `watch` gives up first. The first needs
// gpu_shares_with_cuda; the second is for where that is false.
enum gpu_status gpu_exchange_import(struct gpu_exchange *exchange, struct cuda_source source,
                                    struct watch *watch, const void **copy);
enum gpu_status cuda_fetch(struct cuda_source source, struct watch *watch, void *to);

// Whether it points into one of the exchange's arrays. Accepts a NULL exchange.
bool gpu_exchange_holds(const struct gpu_exchange *exchange, const void *pointer);
// Copies from there to the host, between runs.
enum gpu_status gpu_exchange_fetch(struct gpu_exchange *exchange, void *to, const void *from,
                                   uint64_t bytes);

// Hands over the result that gpu_keep returned as `pointer`. NULL if that is the host's memory.
struct gpu_array *gpu_exchange_take(struct gpu_exchange *exchange, const void *pointer);
// Frees the inputs, and the results that nobody took. No run of the call may be open.
void gpu_exchange_end(struct gpu_exchange *exchange);

void *gpu_array_pointer(const struct gpu_array *array);
int gpu_array_ordinal(const struct gpu_array *array); // of CUDA's device
// Any thread may call it, even after gpu_close. The memory serves again once the work that CUDA's
// streams hold now, which may still read it, is done.
void gpu_array_release(struct gpu_array *array);
