// NVIDIA's CUDA driver, as far as is needed to share memory with it. It is loaded when first
// wanted, so Skerry builds and runs without it. Everything here is thread-safe.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "pipelines/gpu/run.h"

enum { UUID_BYTES = 16 };

// One of CUDA's devices, through the primary context that PyTorch, CuPy and JAX also use.
struct cuda_card;

// Vulkan's memory as CUDA sees it. All zero while it does not.
struct cuda_mapping {
    void *handle;
    char *pointer; // not for the host to read
};

// False if CUDA has no device of that number.
bool cuda_uuid(int ordinal, uint8_t uuid[UUID_BYTES]);
struct cuda_card *cuda_open(int ordinal); // NULL on failure
void cuda_close(struct cuda_card *card);  // accepts NULL

// Both take over `fd`, whether or not they succeed.
enum gpu_status cuda_map(struct cuda_card *card, int fd, uint64_t bytes,
                         struct cuda_mapping *mapping);
enum gpu_status cuda_adopt_timeline(struct cuda_card *card, int fd);
void cuda_unmap(struct cuda_card *card, struct cuda_mapping *mapping);

// Returns once the work that `stream` holds now is done, or `watch` gives up.
enum gpu_status cuda_await_stream(struct cuda_card *card, void *stream, struct watch *watch);
// Starts a copy within the device, after which the timeline reaches `*done`.
enum gpu_status cuda_copy(struct cuda_card *card, void *to, const void *from, uint64_t bytes,
                          uint64_t *done);
enum gpu_status cuda_copy_to_host(struct cuda_card *card, void *to, const void *from,
                                  uint64_t bytes);

// Marks the work that all streams hold now. NULL where the driver cannot, which is a valid mark.
void *cuda_mark_all_streams(struct cuda_card *card);
// Whether that work is done, in which case the mark is freed. It waits if the mark is NULL.
bool cuda_mark_has_passed(struct cuda_card *card, void *mark, bool wait);
