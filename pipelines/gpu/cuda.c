#include "pipelines/gpu/cuda.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "pipelines/gpu/cuda_driver.h"

// A wait for the caller's stream spins for this long, and then sleeps between looks.
static const double SPIN_SECONDS = 2e-3;
enum { NAP_MICROSECONDS = 50 };
enum { HIGHEST_PRIORITY = -100 }; // the driver clamps it

struct cuda_driver {
#define DECLARE(name, ...) int (*name)(__VA_ARGS__);
    CUDA_CALLS(DECLARE)
    CUDA_NEWER_CALLS(DECLARE)
#undef DECLARE
};

struct cuda_card {
    struct cuda_driver driver;
    int device;
    void *context;
    // Copies go one after another on a stream of Skerry's own, so the timeline only ever rises.
    pthread_mutex_t lock;
    void *stream, *timeline;
    uint64_t copies;
};

// The library stays loaded, since it starts threads of its own.
static bool find_device(struct cuda_driver *driver, int ordinal, int *device)
{
    void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return false;
    bool complete = true;
#define LOAD(name, ...) *(void **)&driver->name = dlsym(library, #name);
#define CHECK(name, ...) complete &= driver->name != NULL;
    CUDA_CALLS(LOAD)
    CUDA_NEWER_CALLS(LOAD)
    CUDA_CALLS(CHECK)
#undef LOAD
#undef CHECK
    return complete && driver->cuInit(0) == CUDA_DONE &&
           driver->cuDeviceGet(device, ordinal) == CUDA_DONE;
}

bool cuda_uuid(int ordinal, uint8_t uuid[UUID_BYTES])
{
    struct cuda_driver driver;
    int device = 0;
    return find_device(&driver, ordinal, &device) &&
           driver.cuDeviceGetUuid_v2(uuid, device) == CUDA_DONE;
}

// Makes the card's context this thread's, and returns what leave() needs to undo that. In the
// relaxed mode, a call does not spoil a CUDA graph that another thread is capturing.
static int enter(const struct cuda_card *card)
{
    int mode = CUDA_CAPTURE_RELAXED;
    card->driver.cuThreadExchangeStreamCaptureMode(&mode);
    card->driver.cuCtxPushCurrent_v2(card->context);
    return mode;
}

static enum gpu_status leave(const struct cuda_card *card, int mode, int code)
{
    void *context = NULL;
    card->driver.cuCtxPopCurrent_v2(&context);
    card->driver.cuThreadExchangeStreamCaptureMode(&mode);
    return code == CUDA_DONE            ? GPU_OK
           : code == CUDA_OUT_OF_MEMORY ? GPU_NO_DEVICE_MEMORY
                                        : GPU_CUDA_REFUSED;
}

struct cuda_card *cuda_open(int ordinal)
{
    struct cuda_card *card = calloc(1, sizeof *card);
    if (!card || !find_device(&card->driver, ordinal, &card->device) ||
        card->driver.cuDevicePrimaryCtxRetain(&card->context, card->device) != CUDA_DONE) {
        free(card);
        return NULL;
    }
    pthread_mutex_init(&card->lock, NULL);
    int mode = enter(card);
    int code = card->driver.cuStreamCreateWithPriority(&card->stream, CUDA_STREAM_NON_BLOCKING,
                                                       HIGHEST_PRIORITY);
    if (leave(card, mode, code) == GPU_OK)
        return card;
    cuda_close(card);
    return NULL;
}

void cuda_close(struct cuda_card *card)
{
    if (!card)
        return;
    int mode = enter(card);
    if (card->timeline)
        card->driver.cuDestroyExternalSemaphore(card->timeline);
    if (card->stream)
        card->driver.cuStreamDestroy_v2(card->stream);
    leave(card, mode, CUDA_DONE);
    card->driver.cuDevicePrimaryCtxRelease_v2(card->device);
    free(card);
}

enum gpu_status cuda_map(struct cuda_card *card, int fd, uint64_t bytes,
                         struct cuda_mapping *mapping)
{
    struct cuda_memory_import from = {.type = CUDA_MEMORY_FD, .handle.fd = fd, .size = bytes};
    struct cuda_memory_range all = {.size = bytes};
    struct cuda_mapping made = {0};
    int mode = enter(card);
    int code = card->driver.cuImportExternalMemory(&made.handle, &from);
    if (code != CUDA_DONE) {
        close(fd);
        return leave(card, mode, code);
    }
    code = card->driver.cuExternalMemoryGetMappedBuffer(&made.pointer, made.handle, &all);
    if (code == CUDA_DONE)
        *mapping = made;
    else
        card->driver.cuDestroyExternalMemory(made.handle);
    return leave(card, mode, code);
}

void cuda_unmap(struct cuda_card *card, struct cuda_mapping *mapping)
{
    int mode = enter(card);
    card->driver.cuMemFree_v2(mapping->pointer);
    card->driver.cuDestroyExternalMemory(mapping->handle);
    leave(card, mode, CUDA_DONE);
    *mapping = (struct cuda_mapping){0};
}

enum gpu_status cuda_adopt_timeline(struct cuda_card *card, int fd)
{
    struct cuda_semaphore_import from = {.type = CUDA_TIMELINE_FD, .handle.fd = fd};
    int mode = enter(card);
    int code = card->driver.cuImportExternalSemaphore(&card->timeline, &from);
    if (code != CUDA_DONE)
        close(fd);
    return leave(card, mode, code);
}

static int await_event(const struct cuda_card *card, void *event, struct watch *watch)
{
    double sleeps_from = clock_seconds() + SPIN_SECONDS;
    int code = card->driver.cuEventQuery(event);
    while (code == CUDA_NOT_READY && watch_verdict(watch) == FAILURE_NONE) {
        if (clock_seconds() > sleeps_from)
            usleep(NAP_MICROSECONDS);
        code = card->driver.cuEventQuery(event);
    }
    return code;
}

enum gpu_status cuda_await_stream(struct cuda_card *card, void *stream, struct watch *watch)
{
    int mode = enter(card);
    int code = card->driver.cuStreamQuery(stream);
    if (code != CUDA_NOT_READY)
        return leave(card, mode, code);
    // Other threads may go on feeding the stream, so that it is never idle.
    void *event = NULL;
    code = card->driver.cuEventCreate(&event, CUDA_EVENT_WITHOUT_TIMING);
    if (code == CUDA_DONE) {
        code = card->driver.cuEventRecord(event, stream);
        code = code == CUDA_DONE ? await_event(card, event, watch) : code;
        card->driver.cuEventDestroy_v2(event);
    }
    enum gpu_status status = leave(card, mode, code);
    if (code == CUDA_NOT_READY)
        return watch_verdict(watch) == FAILURE_TIMED_OUT ? GPU_TIMED_OUT : GPU_CANCELLED;
    return status;
}

enum gpu_status cuda_copy(struct cuda_card *card, void *to, const void *from, uint64_t bytes,
                          uint64_t *done)
{
    int mode = enter(card);
    pthread_mutex_lock(&card->lock);
    struct cuda_signal signal = {.value = card->copies + 1};
    int code = card->driver.cuMemcpyAsync(to, from, bytes, card->stream);
    if (code == CUDA_DONE)
        code =
            card->driver.cuSignalExternalSemaphoresAsync(&card->timeline, &signal, 1, card->stream);
    if (code == CUDA_DONE)
        *done = ++card->copies;
    else
        card->driver.cuStreamSynchronize(card->stream);
    pthread_mutex_unlock(&card->lock);
    return leave(card, mode, code);
}

enum gpu_status cuda_copy_to_host(struct cuda_card *card, void *to, const void *from,
                                  uint64_t bytes)
{
    int mode = enter(card);
    int code = card->driver.cuMemcpyAsync(to, from, bytes, card->stream);
    return leave(card, mode,
                 code == CUDA_DONE ? card->driver.cuStreamSynchronize(card->stream) : code);
}

void *cuda_mark_all_streams(struct cuda_card *card)
{
    if (!card->driver.cuCtxRecordEvent)
        return NULL;
    void *event = NULL;
    int mode = enter(card);
    int code = card->driver.cuEventCreate(&event, CUDA_EVENT_WITHOUT_TIMING);
    if (code == CUDA_DONE) {
        code = card->driver.cuCtxRecordEvent(card->context, event);
        if (code != CUDA_DONE)
            card->driver.cuEventDestroy_v2(event);
    }
    return leave(card, mode, code) == GPU_OK ? event : NULL;
}

// After an error of CUDA's, no work of its runs any more.
bool cuda_mark_has_passed(struct cuda_card *card, void *mark, bool wait)
{
    int mode = enter(card);
    int code = !mark  ? card->driver.cuCtxSynchronize()
               : wait ? card->driver.cuEventSynchronize(mark)
                      : card->driver.cuEventQuery(mark);
    if (mark && code != CUDA_NOT_READY)
        card->driver.cuEventDestroy_v2(mark);
    leave(card, mode, code);
    return code != CUDA_NOT_READY;
}
