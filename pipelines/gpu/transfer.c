// Copies between the host and a run's device memory.
#include <string.h>

#include "pipelines/gpu/internal.h"
#include "pipelines/values/parallel.h"

enum {
    // A smaller copy is over before a submission of its own would start.
    WORTH_A_TRANSFER_QUEUE = 1 << 20,
    // The same, for a run that has no other's passes to copy beside. The queue costs it 70 us.
    WORTH_IT_WHEN_ALONE = 32 << 20,
    // Ordinary memory goes through this much staging memory at a time, rather than be held twice.
    MOST_RELAYED = 16 << 20,
    PIECES = 8, // of a large upload, so that little of it is sent with no copy alongside
    LEAST_PIECE = 4 << 20,
    THREAD_SHARE = 128 << 10,
    WIDEST_LOAD = 16, // bytes that a shader reads at once
    UPLOAD_QUEUE = 0,
    DOWNLOAD_QUEUE = 1,
};

static struct buffer_offset locate_staged(struct gpu_run *run, const void *memory)
{
    return pool_locate(&run->device->staging_pool, (uintptr_t)memory);
}

static bool uses_transfer_queue(const struct gpu_run *run, uint64_t bytes)
{
    // Tests poison the pools, and must reach the transfer queues with small inputs.
    bool is_alone = run->state.began_alone && !run->device->settings.poison;
    return run->device->physical.transfer_queue_count &&
           bytes >= (is_alone ? WORTH_IT_WHEN_ALONE : WORTH_A_TRANSFER_QUEUE);
}

static void send_staged(struct gpu_run *run, struct buffer_offset to, struct buffer_offset from,
                        uint64_t bytes)
{
    staging_flush(run, from, bytes);
    if (!uses_transfer_queue(run, bytes)) {
        run_record_copy(run, MARK_UPLOADED, to, from, bytes);
        return;
    }
    if (run->device->settings.poison) // which must land first
        run_submit(run);
    run->state.timing.upload_ms += run_copy_on_transfer_queue(run, UPLOAD_QUEUE, to, from, bytes);
}

static struct buffer_offset past(struct buffer_offset place, uint64_t bytes)
{
    return (struct buffer_offset){place.block, place.offset + bytes};
}

static uint64_t least(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

// How much of an array goes through staging memory at a time.
static uint64_t relayed_piece(uint64_t bytes)
{
    uint64_t share = divide_up(bytes, (uint64_t)PIECES * LEAST_PIECE) * LEAST_PIECE;
    return least(least(share, MOST_RELAYED), bytes);
}

struct host_copy {
    struct parallel_loop loop;
    char *to;
    const char *from;
    uint64_t bytes;
};

static void copy_share(void *context, size_t index)
{
    const struct host_copy *copy = context;
    uint64_t start = (uint64_t)index * THREAD_SHARE, left = copy->bytes - start;
    memcpy(copy->to + start, copy->from + start, left < THREAD_SHARE ? left : THREAD_SHARE);
}

// One core copies several times slower than the bus. End it with parallel_finish.
static void begin_host_copy(struct host_copy *copy, void *to, const void *from, uint64_t bytes)
{
    *copy = (struct host_copy){
        .loop = {copy_share, copy, divide_up(bytes, THREAD_SHARE), parallel_cores()},
        .to = to,
        .from = from,
        .bytes = bytes};
    parallel_begin(&copy->loop);
}

// While one half of the staging memory is sent, the host fills the other.
static void relay(struct gpu_run *run, struct buffer_offset to, const char *data, uint64_t bytes)
{
    uint64_t piece = relayed_piece(bytes);
    struct gpu_block *staging = run_take_staging(run, least(bytes, 2 * piece));
    struct host_copy filling;
    if (staging)
        begin_host_copy(&filling, staging->mapped, data, piece);
    for (uint64_t done = 0, half = 0; staging && done < bytes; done += piece, half = piece - half) {
        double start = clock_seconds();
        parallel_finish(&filling.loop);
        run->state.timing.upload_ms += milliseconds_since(start);
        if (!gpu_ok(run))
            return;
        uint64_t size = filling.bytes, left = bytes - done - size;
        if (left)
            begin_host_copy(&filling, staging->mapped + piece - half, data + done + size,
                            least(left, piece));
        send_staged(run, past(to, done), (struct buffer_offset){staging, half}, size);
        if (left) // if the copy was only recorded
            run_submit(run);
    }
}

static gpu_address use_input(struct gpu_run *run, gpu_address input, uint64_t bytes)
{
    run->state.awaited_copy = run->state.arena->exchange->copied;
    if (bytes > run->state.largest_block)
        run->state.largest_block = bytes;
    if (input % WIDEST_LOAD == 0 && !run->state.persistent)
        return gpu_ok(run) ? input : 0;
    gpu_address copy = gpu_alloc(run, bytes);
    if (copy)
        run_record_copy(run, MARK_UPLOADED, run_locate(run, copy), run_locate(run, input), bytes);
    return copy;
}

gpu_address gpu_upload(struct gpu_run *run, const void *data, uint64_t bytes)
{
    gpu_address input = exchange_locate(run->state.arena->exchange, data);
    if (input)
        return use_input(run, input, bytes);
    gpu_address address = run_alloc_unused(run, bytes); // a transfer queue does not wait for passes
    if (!gpu_ok(run) || bytes == 0)
        return address;
    struct buffer_offset to = run_locate(run, address), from = locate_staged(run, data);
    if (from.block)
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
    struct buffer_offset staged = {state->read_back, 0};
    if (staged.block && bytes) {
        staging_flush(run, staged, bytes);
        run_record_copy(run, MARK_COMPUTED, staged, run_locate(run, from), bytes);
    }
    run_submit_and_check(run);
    if (staged.block && gpu_ok(run)) {
        staging_refresh(run, staged, bytes);
        memcpy(to, staged.block->mapped, bytes);
    } else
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
    struct download download = {.to = to,
                                .address = from,
                                .from = run_locate(run, from),
                                .staged = locate_staged(run, to),
                                .bytes = bytes};
    download.is_relayed = !download.staged.block;
    if (download.is_relayed)
        download.staged.block = run_take_staging(run, relayed_piece(bytes));
    if (gpu_ok(run))
        state->downloads[state->download_count++] = download;
}

bool gpu_keeps_results(const struct gpu_run *run)
{
    const struct gpu_exchange *exchange = run->state.arena->exchange;
    return exchange && exchange->keeps_results;
}

// A result that has a block to itself leaves with it. Any other is copied when the run ends.
void *gpu_keep(struct gpu_run *run, gpu_address from, uint64_t bytes)
{
    struct run_state *state = &run->state;
    if (state->download_count == MAX_DOWNLOADS)
        gpu_fail(run, GPU_BROKEN);
    if (!gpu_ok(run))
        return NULL;
    struct gpu_block **link = run_link_to_block(run, from);
    struct gpu_persistent memory = {0};
    gpu_address kept = from;
    if (!*link || (*link)->is_shared || (*link)->address != from ||
        !persistent_take_from_run(run, &memory, link)) {
        kept = persistent_alloc(run, &memory, bytes + READABLE_PAST_END);
        if (!kept)
            return NULL;
        state->downloads[state->download_count++] =
            (struct download){.address = from,
                              .from = run_locate(run, from),
                              .staged = run_locate(run, kept),
                              .bytes = bytes};
    }
    char *pointer = NULL;
    gpu_fail(run, exchange_add(state->arena->exchange, memory, kept, bytes, &pointer));
    return pointer;
}

static uint64_t piece_of(const struct download *download, uint64_t done)
{
    return download->is_relayed ? least(relayed_piece(download->bytes), download->bytes - done)
                                : download->bytes;
}

static void record_piece(struct gpu_run *run, const struct download *download, uint64_t done)
{
    uint64_t size = piece_of(download, done);
    staging_flush(run, download->staged, size);
    if (!download->to || !uses_transfer_queue(run, size))
        run_record_copy(run, MARK_DOWNLOADED, download->staged, past(download->from, done), size);
}

// What was recorded for it has run.
static void receive_piece(struct gpu_run *run, const struct download *download, uint64_t done)
{
    uint64_t size = piece_of(download, done);
    if (uses_transfer_queue(run, size))
        run->state.timing.download_ms += run_copy_on_transfer_queue(
            run, DOWNLOAD_QUEUE, download->staged, past(download->from, done), size);
    staging_refresh(run, download->staged, size);
    if (download->is_relayed && gpu_ok(run)) {
        struct host_copy copy;
        begin_host_copy(&copy, (char *)download->to + done, download->staged.block->mapped, size);
        parallel_finish(&copy.loop);
    }
}

void run_finish_downloads(struct gpu_run *run)
{
    struct run_state *state = &run->state;
    const struct download *end = state->downloads + state->download_count;
    for (const struct download *each = state->downloads; each < end && gpu_ok(run); each++)
        record_piece(run, each, 0);
    state->ending = true;
    run_submit_and_check(run);

    for (const struct download *each = state->downloads; each < end; each++) {
        for (uint64_t done = 0; each->to && done < each->bytes && gpu_ok(run);
             done += piece_of(each, done)) {
            if (done) {
                record_piece(run, each, done);
                run_submit(run);
            }
            receive_piece(run, each, done);
        }
    }
}
