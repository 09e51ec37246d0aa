// A run records passes for the device, in order, each seeing all that came before it.
//
// Errors stick to the run: after the first, every call does nothing, addresses are 0 and reads
// give zeros. So a list of passes needs no checks, and a host loop tests gpu_ok() alone.
// Work goes to the device in slices of a few milliseconds, between which other runs get theirs. A
// dispatch may be cut between any two workgroups, unless it has at most 1024 of them on a GPU.
// A run belongs to one thread, and owns its device memory until gpu_end.
#pragma once

#include "pipelines/gpu/device.h"
#include "pipelines/gpu/shader.h"
#include "pipelines/values/arena.h"

typedef uint64_t gpu_address; // of device memory; add bytes to move within an allocation

struct gpu_run;

enum gpu_status {
    GPU_OK,
    GPU_NO_DEVICE_MEMORY,
    GPU_DEVICE_MEMORY_BUSY, // other runs hold what is lacking
    GPU_NO_HOST_MEMORY,
    GPU_TOO_LARGE, // one array is beyond gpu_info.max_allocation
    GPU_TIMED_OUT,
    GPU_CANCELLED,
    GPU_CUT_SHORT, // the driver ended a loop early in a kernel that cannot resume
    GPU_LOST,
    GPU_BROKEN,       // any other refusal by the driver
    GPU_CUDA_REFUSED, // or by CUDA's
};

enum { GPU_CONSTANTS = 8, GPU_MAX_ARGS = 112, GPU_MAX_PROFILED = 96 };

// A pipeline is made on first use and kept, so a kernel may be a temporary.
struct gpu_kernel {
    const char *name; // as profile=true reports it; a string literal
    const struct gpu_shader *shader;
    uint32_t group_size;               // invocations in a workgroup; 0 means 256
    uint32_t constants[GPU_CONSTANTS]; // specialisation constants 0 and up
    // Running it again is harmless and makes progress. Where a driver cuts its loops short, it
    // is then dispatched until it completes; any other kernel that is cut fails the run.
    bool resumable;
};

struct gpu_kernel_time {
    const char *name;
    uint64_t dispatches;
    double ms;
};

struct gpu_timing {
    double wait_ms, upload_ms, compute_ms, download_ms;
    size_t kernel_count; // 0 unless profiled
    struct gpu_kernel_time kernels[GPU_MAX_PROFILED];
};

// Waits for a free lane. Never NULL. The arena pays for what comes out of the host's memory, and
// its watch ends the run between two submissions.
struct gpu_run *gpu_begin(struct gpu_device *device, struct arena *arena, bool profile);
// Finishes all work and downloads, frees the run's memory and gives the lane back.
enum gpu_status gpu_end(struct gpu_run *run, struct gpu_timing *timing);

bool gpu_ok(const struct gpu_run *run);
void gpu_fail(struct gpu_run *run, enum gpu_status status);
const struct gpu_info *gpu_run_info(const struct gpu_run *run);
// Whether to keep to what every device can do: software drivers, and gpu_settings.portable.
bool gpu_run_is_portable(const struct gpu_run *run);
// Whether to pick the kernels that suit a software driver, which runs a few workgroups at a time
// and about in order. They are right on any device. gpu_settings.portable keeps to a GPU's.
bool gpu_run_suits_few_threads(const struct gpu_run *run);

// Memory is 256-byte aligned, readable for 16 bytes past its end, and holds rubbish.
gpu_address gpu_alloc(struct gpu_run *run, uint64_t bytes);
gpu_address gpu_alloc_words(struct gpu_run *run, uint64_t words);
gpu_address gpu_alloc_filled(struct gpu_run *run, uint64_t words, uint32_t value);
// Says that no later pass uses an allocation, so that its memory can serve again. Accepts 0, and
// leaves alone what is persistent, awaits a download or is too small to matter.
void gpu_free(struct gpu_run *run, gpu_address address);
void gpu_fill(struct gpu_run *run, gpu_address at, uint64_t words, uint32_t value);

// Copies to new device memory. Staging memory goes directly and must stay as it is until
// gpu_end; any other memory is copied before the call returns. An input that is on the device
// already (see exchange.h) is used where it lies, so no pass may write to a caller's array.
gpu_address gpu_upload(struct gpu_run *run, const void *data, uint64_t bytes);
// Fills `to` by the time gpu_end returns, with what `from` holds after the last pass.
void gpu_download(struct gpu_run *run, void *to, gpu_address from, uint64_t bytes);
// Whether the call wants its large results left on the device. If so, gpu_keep takes the place of
// gpu_download. It returns CUDA's pointer to them, which the host must not read.
bool gpu_keeps_results(const struct gpu_run *run);
void *gpu_keep(struct gpu_run *run, gpu_address from, uint64_t bytes);
// Runs everything recorded so far and reads a little back: a round trip of about 50 us.
void gpu_read(struct gpu_run *run, void *to, gpu_address from, size_t bytes);
uint32_t gpu_read_word(struct gpu_run *run, gpu_address from);

// Runs at least `items` invocations. `args` points to the shader's argument struct.
#define gpu_dispatch(run, kernel, args, items)                                                     \
    gpu_dispatch_items(run, kernel, args, sizeof *(args), items)
// Runs exactly `groups` workgroups.
#define gpu_dispatch_groups(run, kernel, args, groups)                                             \
    gpu_dispatch_whole_groups(run, kernel, args, sizeof *(args), groups)
// Takes its size from three words on the device, which a shader wrote with set_dispatch().
#define gpu_dispatch_indirect(run, kernel, args, size_at)                                          \
    gpu_dispatch_sized_at(run, kernel, args, sizeof *(args), size_at)

void gpu_dispatch_items(struct gpu_run *run, const struct gpu_kernel *kernel, const void *args,
                        size_t args_size, uint64_t items);
void gpu_dispatch_whole_groups(struct gpu_run *run, const struct gpu_kernel *kernel,
                               const void *args, size_t args_size, uint64_t groups);
void gpu_dispatch_sized_at(struct gpu_run *run, const struct gpu_kernel *kernel, const void *args,
                           size_t args_size, gpu_address size_at);

// Memory that outlives the run that made it. Starts zeroed; release it once no run uses it.
struct gpu_persistent {
    struct gpu_piece *pieces;
    uint64_t bytes;
};
// Until called again with NULL, the run's allocations go to `persistent`.
void gpu_allocate_into(struct gpu_run *run, struct gpu_persistent *persistent);
void gpu_persistent_release(struct gpu_device *device, struct gpu_persistent *persistent);

static inline uint64_t divide_up(uint64_t value, uint64_t by)
{
    return (value + by - 1) / by;
}
