// The calls and structures of CUDA's driver interface that Skerry uses. NVIDIA keeps their layout
// the same from release to release. Every handle is a pointer, and every call returns a code.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
    CUDA_DONE = 0,
    CUDA_OUT_OF_MEMORY = 2,
    CUDA_NOT_READY = 600,

    CUDA_MEMORY_FD = 1,
    CUDA_TIMELINE_FD = 9,
    CUDA_STREAM_NON_BLOCKING = 1,
    CUDA_EVENT_WITHOUT_TIMING = 2,
    CUDA_CAPTURE_RELAXED = 2,
};

union cuda_handle {
    int fd;
    void *on_other_systems[2];
};

struct cuda_memory_import {
    int type;
    union cuda_handle handle;
    uint64_t size;
    unsigned flags, reserved[16];
};

struct cuda_memory_range {
    uint64_t offset, size;
    unsigned flags, reserved[16];
};

struct cuda_semaphore_import {
    int type;
    union cuda_handle handle;
    unsigned flags, reserved[16];
};

struct cuda_signal {
    uint64_t value, for_other_kinds[8];
    unsigned flags, reserved[16];
};

#define CUDA_CALLS(CALL)                                                                           \
    CALL(cuInit, unsigned flags)                                                                   \
    CALL(cuDeviceGet, int *device, int ordinal)                                                    \
    CALL(cuDeviceGetUuid_v2, uint8_t *uuid, int device)                                            \
    CALL(cuDevicePrimaryCtxRetain, void **context, int device)                                     \
    CALL(cuDevicePrimaryCtxRelease_v2, int device)                                                 \
    CALL(cuCtxPushCurrent_v2, void *context)                                                       \
    CALL(cuCtxPopCurrent_v2, void **context)                                                       \
    CALL(cuCtxSynchronize, void)                                                                   \
    CALL(cuThreadExchangeStreamCaptureMode, int *mode)                                             \
    CALL(cuStreamCreateWithPriority, void **stream, unsigned flags, int priority)                  \
    CALL(cuStreamDestroy_v2, void *stream)                                                         \
    CALL(cuStreamQuery, void *stream)                                                              \
    CALL(cuStreamSynchronize, void *stream)                                                        \
    CALL(cuEventCreate, void **event, unsigned flags)                                              \
    CALL(cuEventDestroy_v2, void *event)                                                           \
    CALL(cuEventRecord, void *event, void *stream)                                                 \
    CALL(cuEventQuery, void *event)                                                                \
    CALL(cuEventSynchronize, void *event)                                                          \
    CALL(cuMemcpyAsync, void *to, const void *from, size_t bytes, void *stream)                    \
    CALL(cuMemFree_v2, void *pointer)                                                              \
    CALL(cuImportExternalMemory, void **memory, const struct cuda_memory_import *from)             \
    CALL(cuExternalMemoryGetMappedBuffer, char **pointer, void *memory,                            \
         const struct cuda_memory_range *range)                                                    \
    CALL(cuDestroyExternalMemory, void *memory)                                                    \
    CALL(cuImportExternalSemaphore, void **semaphore, const struct cuda_semaphore_import *from)    \
    CALL(cuSignalExternalSemaphoresAsync, void *const *semaphores,                                 \
         const struct cuda_signal *signals, unsigned count, void *stream)                          \
    CALL(cuDestroyExternalSemaphore, void *semaphore)

// Since CUDA 12.5.
#define CUDA_NEWER_CALLS(CALL) CALL(cuCtxRecordEvent, void *context, void *event)
