// What the files of this folder share. Nothing outside it sees a Vulkan type.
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

#define TRY(call)                                                                                  \
    do {                                                                                           \
        VkResult tried = (call);                                                                   \
        if (tried != VK_SUCCESS)                                                                   \
            return tried;                                                                          \
    } while (0)
#define NO_FAMILY UINT32_MAX
// A function of an extension, which the loader does not export.
#define DEVICE_CALL(device, name) ((PFN_##name)vkGetDeviceProcAddr((device)->handle, #name))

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

// select.c
VkInstance select_create_instance(void);
bool select_device(VkInstance instance, const char *selector, struct candidate *chosen, char *why,
                   size_t why_size);

// state.c
bool run_is_wanted(struct gpu_run *run);             // and otherwise fails it
void run_count_wait(struct gpu_run *run, double ms); // for other runs
uint64_t hang_nanoseconds(const struct gpu_device *device);
void init_monotonic(pthread_cond_t *condition); // for waits until a time of clock_seconds()
struct timespec timespec_of(double seconds);

// heaps.c
uint32_t heap_memory_type(const struct gpu_device *device, const struct pool *pool,
                          uint32_t allowed);
bool heap_is_coherent(const struct gpu_device *device, uint32_t type);
struct pool *heap_other_pool(struct gpu_device *device, const struct pool *pool);
uint64_t heap_allowance(struct gpu_device *device, const struct pool *pool); // the most it may hold
// Staging memory is flushed before the device reads or writes it, and refreshed after it writes.
void staging_flush(struct gpu_run *run, struct buffer_offset place, uint64_t bytes);
void staging_refresh(struct gpu_run *run, struct buffer_offset place, uint64_t bytes);

// lanes.c
VkResult lanes_open(struct gpu_device *device);
void lanes_close(struct gpu_device *device);
struct gpu_run *lane_take(struct gpu_device *device); // waits for one
VkResult lane_prepare(struct gpu_run *lane);
void lane_give(struct gpu_run *lane);

// turns.c
void turns_init(struct turns *turns);
// Each waits for a turn if the run needs one to go on. False if the run failed meanwhile.
bool turn_for_time(struct gpu_run *run);
bool turn_for_memory(struct gpu_run *run, uint64_t bytes);
void turn_end(struct gpu_run *run);

// pool.c
// Whether the driver allows so many allocations that runs can do without one more.
bool pool_can_spare_block(const struct gpu_device *device);
struct gpu_block *pool_take(struct gpu_device *device, struct pool *pool, uint64_t bytes);
void pool_give(struct gpu_device *device, struct gpu_block *block);
// Whether the device pool would have room for `bytes` once `returning` more had come back.
bool pool_could_take(struct gpu_device *device, uint64_t bytes, uint64_t returning);
// Keeps the most recently used idle blocks that fit in `limit`. Says whether it freed any.
bool pool_trim(struct gpu_device *device, struct pool *pool, uint64_t limit);
// Frees the blocks that have been idle ever since the last such call.
void pool_free_stale(struct gpu_device *device, struct pool *pool);
void pool_destroy(struct gpu_device *device, struct pool *pool);
// Where an address of the pool's kind lies. The block is NULL if it is in none.
struct buffer_offset pool_locate(struct pool *pool, uint64_t address);
// Ends a run's account for a block, or does that and gives a list of them to their pools.
void run_disown(struct gpu_run *run, const struct gpu_block *block);
void run_give_back(struct gpu_run *run, struct gpu_block **owned);

// idle.c
bool sweeper_start(struct gpu_device *device);
void sweeper_stop(struct sweeper *sweeper);

// exchange.c
// Takes over `memory`, whose one piece holds `address`, and gives CUDA's pointer to that.
enum gpu_status exchange_add(struct gpu_exchange *exchange, struct gpu_persistent memory,
                             gpu_address address, uint64_t bytes, char **pointer);
// 0 for the host's memory. Accepts a NULL exchange.
gpu_address exchange_locate(const struct gpu_exchange *exchange, const void *pointer);
void exchange_drop(struct gpu_array *array);
// Gives the pool those dropped results that CUDA has finished with. Returns the others' bytes.
uint64_t reclaim_dropped(struct gpu_device *device, bool wait);

// pipeline_cache.c
VkResult pipeline_cache_open(struct gpu_device *device);
void pipeline_cache_save(struct gpu_device *device); // if it has grown
void pipeline_cache_close(struct gpu_device *device);

// pipelines.c
VkResult pipeline_find(struct gpu_device *device, const struct gpu_kernel *kernel,
                       struct pipeline **found);
void pipelines_destroy(struct gpu_device *device);

static inline uint32_t group_size_of(const struct gpu_kernel *kernel)
{
    return kernel->group_size ? kernel->group_size : DEFAULT_GROUP_SIZE;
}

// pacing.c
struct pace pacing_for(const struct gpu_info *info);
// How many waves still fit in the submission being recorded: at least one, if that is empty.
uint64_t pacing_room(const struct gpu_run *run, const struct wave_cost *cost);
void pacing_book(struct gpu_run *run, struct wave_cost *cost, uint64_t waves);
void pacing_learn(struct gpu_run *run, double measured_ms);
// Whether a dispatch whose size the host does not know is sure enough to be short.
bool pacing_trusts_indirect(const struct gpu_run *run, struct wave_cost *cost);

// sharing.c
void sharing_init(struct sharing *sharing);
bool sharing_acquire(struct gpu_run *run); // false if the run failed meanwhile
void sharing_release(struct gpu_run *run);

// submit.c
bool run_check(struct gpu_run *run, VkResult result);
// Makes room in a submission for up to `units` of work, of which a wave has `per_wave`. Returns
// how many of them to record now.
uint64_t run_next_slice(struct gpu_run *run, struct wave_cost *cost, uint64_t units,
                        uint64_t per_wave);
// The command buffer, ready for a command of `stage` that sees all before it. Null on failure.
VkCommandBuffer run_record(struct gpu_run *run, VkPipelineStageFlags stage, enum mark_kind kind);
// Ends the stretch of commands that is timed as one, and books it to `kernel` if that is not NULL.
void run_timestamp(struct gpu_run *run, const char *kernel);
void run_book_kernel(struct gpu_run *run, const char *name, uint64_t dispatches, double ms);
void run_submit(struct gpu_run *run);           // and wait
void run_submit_and_check(struct gpu_run *run); // a loop that was cut short fails the run
// Copies on a transfer queue, beside another run's passes, and waits. Returns the milliseconds.
double run_copy_on_transfer_queue(struct gpu_run *run, unsigned queue, struct buffer_offset to,
                                  struct buffer_offset from, uint64_t bytes);
bool run_was_cut_short(struct gpu_run *run); // and lowers the flag

// claim.c
struct gpu_block *run_claim(struct gpu_run *run, struct pool *pool, uint64_t bytes);

// persistent.c
gpu_address persistent_alloc(struct gpu_run *run, struct gpu_persistent *persistent,
                             uint64_t bytes);
bool persistent_adopt(struct gpu_persistent *persistent, struct gpu_block *block);
// Makes one of the run's blocks outlive it.
bool persistent_take_from_run(struct gpu_run *run, struct gpu_persistent *persistent,
                              struct gpu_block **link);
struct gpu_block *persistent_block(const struct gpu_persistent *persistent); // of its last piece

// memory.c
// The link to the run's own block that holds `address`; it points to NULL if there is none.
struct gpu_block **run_link_to_block(struct gpu_run *run, gpu_address address);
struct buffer_offset run_locate(struct gpu_run *run, gpu_address address);
struct gpu_block *run_take_staging(struct gpu_run *run, uint64_t bytes);
// As gpu_alloc, but never memory that commands still to run may use.
gpu_address run_alloc_unused(struct gpu_run *run, uint64_t bytes);
void run_record_copy(struct gpu_run *run, enum mark_kind kind, struct buffer_offset to,
                     struct buffer_offset from, uint64_t bytes);

// transfer.c
void run_finish_downloads(struct gpu_run *run);
