// Copies between the host and a run's device memory.
#include <string.h>

#include "pipelines/gpu/internal.h"

enum {
    // A smaller copy is over before a submission of its own would start.
    WORTH_A_TRANSFER_QUEUE = 1 << 20,
    // Ordinary memory goes through this much staging memory at a time, rather than be held twice.
    MOST_RELAYED = 8 << 20,
    UPLOAD_QUEUE = 0,
    DOWNLOAD_QUEUE = 1,
};

static struct buffer_offset locate_staged(struct gpu_run *run, const void *memory)
{
    return pool_locate(&run->device->staging_pool, (uintptr_t)memory);
}

static bool uses_transfer_queue(const struct gpu_run *run, uint64_t bytes)
{
    return run->device->physical.transfer_queue_count && bytes >= WORTH_A_TRANSFER_QUEUE;
}

static void send_staged(struct gpu_run *run, struct buffer_offset to, struct buffer_offset from,
                        uint64_t bytes)
{
    if (!uses_transfer_queue(run, bytes)) {
        run_record_copy(run, MARK_UPLOADED, to, from, bytes);
        return;
    }
    if (run->device->settings.poison) // which must land first
        run_submit(run);
    run->state.timing.upload_ms += run_copy_on_transfer_queue(run, UPLOAD_QUEUE, to, from, bytes);
}

static void relay(struct gpu_run *run, struct buffer_offset to, const char *data, uint64_t bytes)
{
    uint64_t most = bytes < MOST_RELAYED ? bytes : MOST_RELAYED;
    struct gpu_block *staging = run_take_staging(run, most);
    for (uint64_t done = 0; staging && done < bytes && gpu_ok(run); done += most) {
        if (done && !uses_transfer_queue(run, most))
            run_submit(run);
        uint64_t size = bytes - done < most ? bytes - done : most;
        double start = clock_seconds();
        memcpy(staging->mapped, data + done, size);
        run->state.timing.upload_ms += milliseconds_since(start);
        send_staged(run, (struct buffer_offset){to.buffer, to.offset + done},
                    (struct buffer_offset){staging->buffer, 0}, size);
    }
}

gpu_address gpu_upload(struct gpu_run *run, const void *data, uint64_t bytes)
{
    gpu_address address = run_alloc_unused(run, bytes); // a transfer queue does not wait for passes
    if (!gpu_ok(run) || bytes == 0)
        return address;
    struct buffer_offset to = run_locate(run, address), from = locate_staged(run, data);
    if (from.buffer)
        send_staged(run, to, from, bytes);
    else
        relay(run, to, data, bytes);
    return address;
}

void gpu_read(struct gpu_run *run, void *to, gpu_address from, size_t bytes)
{
    struct run_state *state = &run->state;
    if (!state->read_back || state->read_back->size < bytes)
        state->read_back = run_take_staging(run, bytes);
    if (state->read_back && bytes)
        run_record_copy(run, MARK_COMPUTED, (struct buffer_offset){state->read_back->buffer, 0},
                        run_locate(run, from), bytes);
    run_submit_and_check(run);
    if (state->read_back && gpu_ok(run))
        memcpy(to, state->read_back->mapped, bytes);
    else
        memset(to, 0, bytes);
}

uint32_t gpu_read_word(struct gpu_run *run, gpu_address from)
{
    uint32_t word;
    gpu_read(run, &word, from, sizeof word);
    return word;
}

void gpu_download(struct gpu_run *run, void *to, gpu_address from, uint64_t bytes)
{
    struct run_state *state = &run->state;
    if (state->download_count == MAX_DOWNLOADS)
        gpu_fail(run, GPU_BROKEN);
    if (!gpu_ok(run) || bytes == 0)
        return;
    struct download download = {to,    from, run_locate(run, from), locate_staged(run, to),
                                bytes, NULL};
    if (!download.staged.buffer) {
        struct gpu_block *staging = run_take_staging(run, bytes);
        if (!staging)
            return;
        download.staged = (struct buffer_offset){staging->buffer, 0};
        download.by_way_of = staging->mapped;
    }
    state->downloads[state->download_count++] = download;
}

void run_finish_downloads(struct gpu_run *run)
{
    struct run_state *state = &run->state;
    const struct download *end = state->downloads + state->download_count;
    for (const struct download *each = state->downloads; each < end; each++)
        if (!uses_transfer_queue(run, each->bytes))
            run_record_copy(run, MARK_DOWNLOADED, each->staged, each->from, each->bytes);
    state->ending = true;
    run_submit_and_check(run);

    for (const struct download *each = state->downloads; each < end; each++) {
        if (uses_transfer_queue(run, each->bytes))
            state->timing.download_ms += run_copy_on_transfer_queue(
                run, DOWNLOAD_QUEUE, each->staged, each->from, each->bytes);
        if (each->by_way_of && gpu_ok(run))
            memcpy(each->to, each->by_way_of, each->bytes);
    }
}
