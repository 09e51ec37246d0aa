// What the files of this folder offer each other.
#pragma once

#include "pipelines/gpu/structures.h"

#define TRY(call)                                                                                  \
    do {                                                                                           \
        VkResult tried = (call);                                                                   \
        if (tried != VK_SUCCESS)                                                                   \
            return tried;                                                                          \
    } while (0)
// A function of an extension, which the loader does not export.
#define DEVICE_CALL(device, name) ((PFN_##name)vkGetDeviceProcAddr((device)->handle, #name))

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
