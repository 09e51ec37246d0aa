#include "pipelines/gpu/exchange.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "pipelines/gpu/internal.h"

enum { ROOM_BESIDE_DROPPED = 16 }; // times their size and the input's

// Needs the lock.
static bool connect_cuda(struct gpu_device *device, int ordinal)
{
    struct cuda_link *link = &device->cuda;
    uint8_t uuid[UUID_BYTES];
    if (!cuda_uuid(ordinal, uuid) || memcmp(uuid, device->physical.uuid, sizeof uuid) != 0)
        return false;
    struct cuda_card *card = cuda_open(ordinal);
    VkSemaphoreGetFdInfoKHR info = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_GET_FD_INFO_KHR,
                                    .semaphore = link->timeline,
                                    .handleType = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT};
    int fd = -1;
    if (!card || DEVICE_CALL(device, vkGetSemaphoreFdKHR)(device->handle, &info, &fd) ||
        cuda_adopt_timeline(card, fd) != GPU_OK) {
        cuda_close(card);
        return false;
    }
    link->card = card;
    link->ordinal = ordinal;
    return true;
}

bool gpu_shares_with_cuda(struct gpu_device *device, int ordinal)
{
    struct cuda_link *link = &device->cuda;
    if (!link->timeline)
        return false;
    pthread_mutex_lock(&link->lock);
    bool shares = link->card ? link->ordinal == ordinal : connect_cuda(device, ordinal);
    pthread_mutex_unlock(&link->lock);
    return shares;
}

// A block stays mapped for as long as it is pooled, since mapping takes milliseconds.
static enum gpu_status map_block(struct gpu_device *device, struct gpu_block *block)
{
    if (block->in_cuda.pointer)
        return GPU_OK;
    VkMemoryGetFdInfoKHR info = {.sType = VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR,
                                 .memory = block->memory,
                                 .handleType = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT};
    int fd = -1;
    if (DEVICE_CALL(device, vkGetMemoryFdKHR)(device->handle, &info, &fd) != VK_SUCCESS)
        return GPU_BROKEN;
    return cuda_map(device->cuda.card, fd, block->size, &block->in_cuda);
}

static void free_array(struct gpu_array *array)
{
    gpu_persistent_release(array->device, &array->memory);
    free(array);
}

enum gpu_status exchange_add(struct gpu_exchange *exchange, struct gpu_persistent memory,
                             gpu_address address, uint64_t bytes, char **pointer)
{
    struct gpu_device *device = exchange->device;
    struct gpu_block *block = persistent_block(&memory);
    struct gpu_array *array = malloc(sizeof *array);
    if (!array) {
        gpu_persistent_release(device, &memory);
        return GPU_NO_HOST_MEMORY;
    }
    *array = (struct gpu_array){.next = exchange->arrays,
                                .device = device,
                                .memory = memory,
                                .address = address,
                                .bytes = bytes};
    exchange->arrays = array;
    pthread_mutex_lock(&device->cuda.lock); // small results of several calls share a block
    enum gpu_status status = map_block(device, block);
    pthread_mutex_unlock(&device->cuda.lock);
    if (status == GPU_OK)
        *pointer = array->pointer = block->in_cuda.pointer + (address - block->address);
    return status;
}

gpu_address exchange_locate(const struct gpu_exchange *exchange, const void *pointer)
{
    for (const struct gpu_array *each = exchange ? exchange->arrays : NULL; each;
         each = each->next) {
        uint64_t offset = (uintptr_t)pointer - (uintptr_t)each->pointer;
        if (each->pointer && offset < each->bytes)
            return each->address + offset;
    }
    return 0;
}

enum gpu_status gpu_exchange_import(struct gpu_exchange *exchange, struct cuda_source source,
                                    struct watch *watch, const void **copy)
{
    struct gpu_device *device = exchange->device;
    uint64_t room = source.bytes + READABLE_PAST_END;
    if (room > device->physical.info.max_allocation)
        return GPU_TOO_LARGE;
    // Waiting here, rather than in a submission, holds up no other call and can be cancelled.
    enum gpu_status status = cuda_await_stream(device->cuda.card, source.stream, watch);
    if (status != GPU_OK)
        return status;
    // Behind a busy stream, dropped results could pile up until nothing else fits.
    uint64_t pending = reclaim_dropped(device, false);
    if (pending && !pool_could_take(device, ROOM_BESIDE_DROPPED * (room + pending), 0))
        reclaim_dropped(device, true);
    struct gpu_block *block = pool_take(device, &device->device_pool, room);
    if (!block)
        return gpu_is_lost(device) ? GPU_LOST : GPU_NO_DEVICE_MEMORY;
    struct gpu_persistent memory = {0};
    if (!persistent_adopt(&memory, block)) {
        pool_give(device, block);
        return GPU_NO_HOST_MEMORY;
    }
    char *to = NULL;
    status = exchange_add(exchange, memory, block->address, source.bytes, &to);
    *copy = to;
    return status == GPU_OK
               ? cuda_copy(device->cuda.card, to, source.start, source.bytes, &exchange->copied)
               : status;
}

enum gpu_status cuda_fetch(struct cuda_source source, struct watch *watch, void *to)
{
    struct cuda_card *card = cuda_open(source.ordinal);
    enum gpu_status status =
        card ? cuda_await_stream(card, source.stream, watch) : GPU_CUDA_REFUSED;
    if (status == GPU_OK)
        status = cuda_copy_to_host(card, to, source.start, source.bytes);
    cuda_close(card);
    return status;
}

bool gpu_exchange_holds(const struct gpu_exchange *exchange, const void *pointer)
{
    return exchange_locate(exchange, pointer) != 0;
}

enum gpu_status gpu_exchange_fetch(struct gpu_exchange *exchange, void *to, const void *from,
                                   uint64_t bytes)
{
    return cuda_copy_to_host(exchange->device->cuda.card, to, from, bytes);
}

struct gpu_array *gpu_exchange_take(struct gpu_exchange *exchange, const void *pointer)
{
    struct gpu_array **link = &exchange->arrays;
    while (*link && (!pointer || (*link)->pointer != pointer))
        link = &(*link)->next;
    struct gpu_array *array = *link;
    if (array) {
        *link = array->next;
        array->device->holders++;
    }
    return array;
}

void gpu_exchange_end(struct gpu_exchange *exchange)
{
    struct gpu_device *device = exchange->device;
    // A call that failed early has not waited for its inputs' copies.
    VkSemaphoreWaitInfo copies = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
                                  .semaphoreCount = 1,
                                  .pSemaphores = &device->cuda.timeline,
                                  .pValues = &exchange->copied};
    if (exchange->copied && !gpu_is_lost(device) &&
        vkWaitSemaphores(device->handle, &copies, hang_nanoseconds(device)) != VK_SUCCESS)
        atomic_store(&device->lost, true);
    while (exchange->arrays) {
        struct gpu_array *array = exchange->arrays;
        exchange->arrays = array->next;
        free_array(array);
    }
    exchange->copied = 0;
}

void *gpu_array_pointer(const struct gpu_array *array)
{
    return array->pointer;
}

int gpu_array_ordinal(const struct gpu_array *array)
{
    return array->device->cuda.ordinal;
}

void exchange_drop(struct gpu_array *array)
{
    struct cuda_link *link = &array->device->cuda;
    array->last_use = cuda_mark_all_streams(link->card);
    pthread_mutex_lock(&link->lock);
    array->next = link->dropped;
    link->dropped = array;
    pthread_mutex_unlock(&link->lock);
}

uint64_t reclaim_dropped(struct gpu_device *device, bool wait)
{
    struct cuda_link *link = &device->cuda;
    pthread_mutex_lock(&link->lock);
    struct gpu_array *dropped = link->dropped;
    link->dropped = NULL;
    pthread_mutex_unlock(&link->lock);
    uint64_t pending = 0;
    while (dropped) {
        struct gpu_array *array = dropped;
        dropped = array->next;
        if (cuda_mark_has_passed(link->card, array->last_use, wait)) {
            free_array(array);
            continue;
        }
        pending += array->memory.bytes;
        pthread_mutex_lock(&link->lock);
        array->next = link->dropped;
        link->dropped = array;
        pthread_mutex_unlock(&link->lock);
    }
    return pending;
}
