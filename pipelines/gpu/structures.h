// What a device and a run consist of. Nothing outside this folder sees a Vulkan type.
#pragma once

#include <pthread.h>
#include <stdatomic.h>
#include <sys/types.h>
#include <time.h>
#include <vulkan/vulkan.h>

#include "pipelines/gpu/cuda.h"
#include "pipelines/gpu/exchange.h"

enum {
    MAX_DEVICES = 32,
    MAX_LANES = 32,
    MAX_LONG_RUNS = 4,  // one computes while the others upload or download
    MAX_QUEUES = 4,     // for passes
    MAX_MARKS = 1024,   // timestamps in one submission
    MAX_DOWNLOADS = 64, // waiting for the end of a run
    MAX_BOOKED = 32,    // kinds of work that one submission's time is put down to
    MAX_SMALL_TRACKED = 128,
    PUSH_BYTES = 128, // the least that Vulkan promises
    DEFAULT_GROUP_SIZE = 256,
    FLUSH_ALIGNMENT = 256,  // the coarsest that Vulkan allows
    READABLE_PAST_END = 16, // of any allocation
};

#define NO_FAMILY UINT32_MAX

// A physical device, and what it offers.
struct candidate {
    VkPhysicalDevice handle;
    struct gpu_info info;
    int preference;                               // higher is better
    uint32_t compute_family, compute_queue_count; // 1 or MAX_QUEUES
    uint32_t transfer_family, transfer_queue_count;
    uint32_t timestamp_bits, max_groups, max_blocks;
    double ms_per_tick;
    bool has_subgroup_arithmetic, has_memory_budget;
    bool exports_to_cuda;
    uint8_t uuid[UUID_BYTES];
};

// One allocation, with a buffer over all of it.
struct gpu_block {
    struct gpu_block *next_in_pool, *next_owned;
    struct pool *pool;
    VkBuffer buffer;
    VkDeviceMemory memory;
    uint64_t size, charged; // the latter to the request whose run holds it
    gpu_address address;
    char *mapped; // staging only
    struct cuda_mapping in_cuda;
    bool needs_flushing; // the host's caches do not keep up with the device
    bool in_use;
    bool is_stale;  // idle since the sweeper last came by
    bool is_shared; // by small allocations
};

struct pool {
    pthread_mutex_t lock;
    struct gpu_block *blocks; // the most recently given back first
    uint64_t used, idle, idle_count, idle_limit;
    _Atomic uint64_t allocated; // by the driver's count, which lags behind the two above
    bool staging;
};

struct pace {
    double slice_ms;   // what a submission should take
    double guessed_ms; // for a wave of work that was never timed
    uint32_t wave_groups;
};

struct wave_cost {
    _Atomic double ms; // 0 until timed
};

// The work that a submission holds, by estimate.
struct booking {
    double ms;
    unsigned count;
    struct wave_cost *costs[MAX_BOOKED];
    double shares[MAX_BOOKED];
};

struct sharing {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    bool busy;                   // with a submission that has the device to itself
    const struct gpu_run *owner; // of the latest such
    double lease_start, kept_until;
    VkQueue queues[MAX_QUEUES];
    unsigned queues_taken;       // a bit for each
    unsigned brief_count;        // submissions that are running side by side
    double brief_expected_until; // one of their runs will be back by then, if at all
};

struct turns {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    unsigned count, free;
    uint64_t tickets;
};

struct pipeline_constants {
    uint32_t own[GPU_CONSTANTS];
    uint32_t group_size_for_layout, group_size, check_loops;
};

struct pipeline {
    struct pipeline *next;
    const struct gpu_shader *shader;
    struct pipeline_constants constants;
    VkPipeline handle;
    bool compiling;
    struct wave_cost direct, indirect; // an indirect dispatch counts as one wave
};

struct pipeline_cache {
    VkPipelineCache handle;
    char *path; // NULL if it is not saved
    atomic_bool may_have_grown;
    pthread_mutex_t saving;
    size_t saved_bytes;
};

// An input or a result, in memory that CUDA can reach.
struct gpu_array {
    struct gpu_array *next;
    struct gpu_device *device;
    struct gpu_persistent memory;
    gpu_address address;
    char *pointer; // CUDA's
    uint64_t bytes;
    void *last_use; // once dropped: a mark in CUDA's streams
};

struct cuda_link {
    VkSemaphore timeline; // counts the inputs that CUDA has copied; null if nothing is shared
    pthread_mutex_t lock;
    struct cuda_card *card; // from the first tensor on
    int ordinal;
    struct gpu_array *dropped; // by their callers, whose kernels may still read them
};

// The thread that frees idle memory.
struct sweeper {
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t told_to_stop;
    bool running, stopping;
};

// A place in a block.
struct buffer_offset {
    const struct gpu_block *block;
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

struct extent {
    gpu_address start;
    uint64_t bytes;
};

struct download {
    void *to; // NULL for a result that stays on the device, at `staged`
    gpu_address address;
    struct buffer_offset from, staged;
    uint64_t bytes;
    bool is_relayed; // through `staged`, where `to` is not staging memory itself
};

// What a run is doing; all zero between runs.
struct run_state {
    struct arena *arena;
    bool profile;
    enum gpu_status status;
    struct gpu_timing timing;

    struct gpu_block *blocks; // of both pools
    struct gpu_block *freed;  // but perhaps used by commands that are yet to run
    struct gpu_block *read_back;
    struct gpu_persistent *persistent;
    gpu_address spare; // the unused end of the block that small allocations share
    uint64_t spare_bytes;
    struct extent small[MAX_SMALL_TRACKED]; // those allocations, if memory is poisoned
    uint32_t small_count;
    uint64_t device_bytes, largest_block, charged_for_persistent;

    bool recording, has_passes, has_computed, ending;
    enum mark_kind unmarked; // what was recorded since the last timestamp; MARK_START for nothing
    VkPipelineStageFlags last_stage;
    struct booking booked;
    uint64_t compute_start;
    uint64_t awaited_copy; // the timeline's value that the next submission waits for, or 0
    bool began_alone, has_turn;
    bool brief; // its latest submission
    double started_at, expected_until;
    double seconds_served, ms_displaced; // by the device; by other runs, since its first pass
    uint32_t mark_count, download_count;
    struct download downloads[MAX_DOWNLOADS];
};

struct lane_objects {
    struct recorder compute, transfer;
    VkFence fence;
    VkQueryPool timestamps;
};

// A lane: what one run at a time records with.
struct gpu_run {
    struct gpu_device *device;
    bool taken;
    uint64_t ticket; // among the runs that wait for a turn; else 0
    double rank;     // among the runs that wait for the device, the least first; else 0
    unsigned queue;  // for passes, while `sharing` allows
    struct lane_objects objects;
    struct buffer_offset cut_short; // the word that shaders/common/kernel.glsl raises
    struct mark marks[MAX_MARKS];
    struct run_state state;
};

struct gpu_device {
    VkInstance instance;
    VkDevice handle;
    struct candidate physical;
    VkPhysicalDeviceMemoryProperties memory;
    struct gpu_settings settings;
    atomic_bool lost, closed;
    pid_t process;
    _Atomic uint64_t holders; // whoever opened it, and each result that was taken
    struct cuda_link cuda;
    struct sweeper sweeper;

    struct sharing sharing;
    struct turns turns;
    struct locked_queue transfers[2];
    struct pace pace;
    struct wave_cost fills, host_copies;

    struct pool device_pool, staging_pool;
    _Atomic uint64_t block_count, blocks_in_use; // of both pools
    _Atomic uint64_t bytes_in_runs;              // of the device pool
    _Atomic uint64_t bytes_in_residents;
    atomic_bool run_awaits_memory;
    pthread_mutex_t slabs_lock;
    struct slab *slabs;

    VkPipelineLayout layout;
    struct pipeline_cache pipeline_cache;
    pthread_mutex_t pipelines_lock;
    pthread_cond_t pipeline_compiled;
    struct pipeline *pipelines;

    pthread_mutex_t lanes_lock;
    pthread_cond_t lane_freed;
    atomic_uint lanes_taken;
    struct gpu_run lanes[MAX_LANES];
};
