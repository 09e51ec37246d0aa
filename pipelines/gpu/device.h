// A Vulkan device. A process may hold several, which share nothing. Everything here is thread-safe
// but gpu_close.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "pipelines/values/clock.h"

struct gpu_device;

struct gpu_info {
    char name[256];
    char driver[520];     // name and version
    char vulkan[32];      // such as "1.3.230"
    const char *kind;     // "discrete", "integrated", "virtual", "software" or "other"
    const char *unusable; // why Skerry cannot run on it, or NULL
    bool software;
    bool shares_host_memory; // its memory comes out of the host's
    uint32_t subgroup_size;
    uint64_t memory_bytes;
    uint64_t max_allocation; // no single array can be larger
};

struct gpu_settings {
    const char *selector;     // "auto", "gpu", "cpu", "cuda:N", an index, or part of a name
    uint64_t idle_host_bytes; // the most unused host memory that the pools may keep
    uint64_t max_memory;      // of the device; 0 for whatever it offers
    double hang_seconds;      // a submission that takes longer counts as a lost device
    bool portable;            // use no optional feature, even where the device has it
    bool poison;              // fill pooled memory with rubbish before each use, for tests
    bool save_pipelines;      // in the user's cache folder, so that the next start compiles nothing
    bool share_with_cuda;     // where the card is NVIDIA's: see exchange.h
    double idle_seconds;      // unused device memory is freed within this time; 0 for never
};

struct gpu_usage {
    uint64_t device_used, device_idle, staging_used, staging_idle; // bytes
};

// Fills `found` in the order that an index selector counts. With no driver the count is 0.
size_t gpu_list(struct gpu_info *found, size_t capacity);

// Advice for when that list has no usable GPU.
const char *gpu_diagnose_missing(void);

// Returns NULL and writes the reason to `why` on failure.
struct gpu_device *gpu_open(const struct gpu_settings *settings, char *why, size_t why_size);
// Accepts NULL. No run may be open. Results that are still on the device stay valid.
void gpu_close(struct gpu_device *device);

const struct gpu_info *gpu_describe(const struct gpu_device *device);
struct gpu_usage gpu_memory_usage(struct gpu_device *device);
// Frees what the pools keep for later calls.
void gpu_release_idle_memory(struct gpu_device *device);
// Counts the bytes of resident graphs, and returns their new sum.
uint64_t gpu_count_resident(struct gpu_device *device, int64_t change);

// How many runs can be open at once, and how many of those can be long or large. The rest of the
// long ones pause early, so that a small one finds a lane and little competition.
unsigned gpu_lanes(const struct gpu_device *device);
unsigned gpu_long_lanes(const struct gpu_device *device);

// True for good once the device was lost or a fence never signalled. Only a restart helps.
bool gpu_is_lost(const struct gpu_device *device);

// Pooled host memory that the device copies to and from directly. NULL when there is none.
void *gpu_staging_take(struct gpu_device *device, size_t bytes);
void gpu_staging_give(struct gpu_device *device, void *memory);
