// What the files of this folder share. Nothing outside it sees a Vulkan type.
#pragma once

#include <pthread.h>
#include <stdatomic.h>
#include <vulkan/vulkan.h>

#include "pipelines/gpu/run.h"

enum {
    MAX_DEVICES = 32,
    MAX_LANES = 4,
    MAX_MARKS = 1024,           // timestamps in one submission
    MAX_DOWNLOADS = 64,         // waiting for the end of a run
    PUSH_BYTES = 128,           // the least that Vulkan promises
    MAX_GROUPS_ALONG_X = 65535, // likewise
};

#define NO_FAMILY UINT32_MAX

// A physical device, and what it offers.
struct candidate {
    VkPhysicalDevice handle;
    struct gpu_info info;
    int preference; // higher is better
    uint32_t compute_family, transfer_family, transfer_queue_count;
    uint32_t timestamp_bits;
    double ms_per_tick;
    bool has_subgroup_arithmetic;
};

// One allocation, with a buffer over all of it.
struct gpu_block {
    struct gpu_block *next_in_pool, *next_owned;
    struct pool *pool;
    VkBuffer buffer;
    VkDeviceMemory memory;
    uint64_t size;
    gpu_address address;
    char *mapped; // staging only
    bool in_use;
    bool outlasts_free; // small allocations share it, or a download is to come from it
};

struct pool {
    pthread_mutex_t lock;
    struct gpu_block *blocks; // the most recently given back first
    uint64_t used, idle, idle_limit;
    bool staging;
};

// A place in a block, as Vulkan's commands name it.
struct buffer_offset {
    VkBuffer buffer;
    uint64_t offset;
};

struct locked_queue {
    pthread_mutex_t lock;
    VkQueue handle;
};

struct recorder {
    VkCommandPool pool;
    VkCommandBuffer commands;
};

// The time up to a timestamp is booked to what its mark says.
enum mark_kind { MARK_START, MARK_UPLOADED, MARK_COMPUTED, MARK_DOWNLOADED };

struct mark {
    enum mark_kind kind;
    const char *kernel; // when profiled
};

struct download {
    void *to;
    struct buffer_offset from, staged;
    uint64_t bytes;
    const void *by_way_of; // `staged` on the host, where `to` is not staging memory itself
};

// What a run is doing; all zero between runs.
struct run_state {
    struct gpu_limits limits;
    enum gpu_status status;
    struct gpu_timing timing;

    struct gpu_block *blocks; // of both pools
    struct gpu_block *freed;  // but perhaps used by commands that are yet to run
    struct gpu_block *read_back;
    struct gpu_persistent *persistent;
    gpu_address spare; // the unused end of the block that small allocations share
    uint64_t spare_bytes;

    bool recording, holds_compute, computing, has_unmarked_passes;
    VkPipelineStageFlags last_stage;
    uint64_t compute_start;
    uint32_t mark_count, download_count;
    struct download downloads[MAX_DOWNLOADS];
};

// A lane: the Vulkan objects that one run at a time records with.
struct gpu_run {
    struct gpu_device *device;
    bool taken;
    struct recorder compute, transfer;
    VkFence fence;
    VkQueryPool timestamps;
    struct gpu_block *cut_short; // the word that shaders/common/kernel.glsl raises
    struct mark marks[MAX_MARKS];
    struct run_state state;
};

struct gpu_device {
    VkInstance instance;
    VkDevice handle;
    struct candidate physical;
    VkPhysicalDeviceMemoryProperties memory;
    struct gpu_settings settings;
    atomic_bool lost;

    // A run holds `compute` from its first pass to its last, so its timestamps are its own.
    struct locked_queue compute, transfers[2];
    struct pool device_pool, staging_pool;

    VkPipelineLayout layout;
    pthread_mutex_t pipelines_lock;
    struct pipeline *pipelines;

    pthread_mutex_t lanes_lock;
    pthread_cond_t lane_freed;
    unsigned lane_count;
    struct gpu_run lanes[MAX_LANES];
};

// select.c
VkInstance select_create_instance(void);
bool select_device(VkInstance instance, const char *selector, struct candidate *chosen, char *why,
                   size_t why_size);

// pool.c
struct gpu_block *pool_take(struct gpu_device *device, struct pool *pool, uint64_t bytes);
void pool_give(struct gpu_device *device, struct gpu_block *block);
void pool_give_all(struct gpu_device *device, struct gpu_block **owned);
void pool_destroy(struct gpu_device *device, struct pool *pool);
// Where an address of the pool's kind lies. The buffer is null if it is in no block.
struct buffer_offset pool_locate(struct pool *pool, uint64_t address);

// pipelines.c
VkResult pipeline_find(struct gpu_device *device, const struct gpu_kernel *kernel,
                       VkPipeline *pipeline);
void pipelines_destroy(struct gpu_device *device);

static inline uint32_t group_size_of(const struct gpu_kernel *kernel)
{
    return kernel->group_size ? kernel->group_size : 256;
}

// submit.c
bool run_check(struct gpu_run *run, VkResult result);
// The command buffer, ready for a command of `stage` that sees all before it. Null on failure.
VkCommandBuffer run_record(struct gpu_run *run, VkPipelineStageFlags stage);
VkCommandBuffer run_record_pass(struct gpu_run *run, VkPipelineStageFlags stage);
void run_timestamp(struct gpu_run *run, enum mark_kind kind, const char *kernel);
void run_close_passes(struct gpu_run *run);
void run_submit(struct gpu_run *run);           // and wait
void run_submit_and_check(struct gpu_run *run); // a loop that was cut short fails the run
void run_unlock_compute(struct gpu_run *run);
// Copies on a transfer queue, beside another run's passes, and waits. Returns the milliseconds.
double run_copy_on_transfer_queue(struct gpu_run *run, unsigned queue, struct buffer_offset to,
                                  struct buffer_offset from, uint64_t bytes);
bool run_was_cut_short(struct gpu_run *run); // and lowers the flag

// memory.c
void run_finish_downloads(struct gpu_run *run);
