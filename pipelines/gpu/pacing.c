// Keeps each submission short, so that no driver takes it for a hang, deadlines can act, and other
// runs get the device in between.
//
// Work is counted in waves: about as many workgroups as a large device runs at once. Each kind of
// work has a cost for a wave, which starts as a guess and follows the submissions' timestamps.
#include <math.h>

#include "pipelines/gpu/internal.h"

// A guess suits the fastest devices of its kind. The slowest overshoot once, about thirtyfold.
static const struct pace discrete = {.slice_ms = 4, .guessed_ms = 0.01, .wave_groups = 1024};
static const struct pace integrated = {.slice_ms = 4, .guessed_ms = 0.1, .wave_groups = 1024};
static const struct pace software = {.slice_ms = 50, .guessed_ms = 0.2, .wave_groups = 32};

// A kernel that was quick on one input may be slow on the next, so no cost falls far below a guess.
static const double LEAST_SHARE_OF_GUESS = 0.2;
// A shorter submission is mostly overhead, and teaches nothing.
static const double LEAST_SHARE_OF_SLICE = 0.125;
static const double MOST_SLICES_UNSEEN = 12;
// An indirect dispatch that was too long is not timed again, so its cost fades with each use.
static const double FORGETTING = 0.95;

struct pace pacing_for(const struct gpu_info *info)
{
    return info->software ? software : info->shares_host_memory ? integrated : discrete;
}

static double wave_ms(const struct pace *pace, const struct wave_cost *cost)
{
    double learnt = cost->ms;
    return learnt > 0 ? learnt : pace->guessed_ms;
}

uint64_t pacing_room(const struct gpu_run *run, const struct wave_cost *cost)
{
    const struct pace *pace = &run->device->pace;
    double booked = run->state.booked.ms;
    double waves = (pace->slice_ms - booked) / wave_ms(pace, cost);
    return waves >= 1 ? (uint64_t)waves : booked == 0;
}

void pacing_book(struct gpu_run *run, struct wave_cost *cost, uint64_t waves)
{
    struct booking *booked = &run->state.booked;
    double ms = (double)waves * wave_ms(&run->device->pace, cost);
    booked->ms += ms;
    unsigned i = 0;
    while (i < booked->count && booked->costs[i] != cost)
        i++;
    if (i == MAX_BOOKED)
        return;
    if (i == booked->count) {
        booked->costs[booked->count++] = cost;
        booked->shares[i] = 0;
    }
    booked->shares[i] += ms;
}

// Only the sum was measured, so each cost takes the blame by its share of the estimate. One that
// is blamed wrongly gets a submission to itself, which clears it.
void pacing_learn(struct gpu_run *run, double measured_ms)
{
    const struct pace *pace = &run->device->pace;
    const struct booking *booked = &run->state.booked;
    if (fmax(measured_ms, booked->ms) < LEAST_SHARE_OF_SLICE * pace->slice_ms)
        return;
    double largest = 0;
    for (unsigned i = 0; i < booked->count; i++)
        largest = fmax(largest, booked->shares[i]);
    for (unsigned i = 0; i < booked->count; i++) {
        double factor = pow(measured_ms / booked->ms, booked->shares[i] / largest);
        booked->costs[i]->ms =
            fmax(wave_ms(pace, booked->costs[i]) * factor, LEAST_SHARE_OF_GUESS * pace->guessed_ms);
    }
}

// It is taken to be at worst an invocation for each word of the run's largest array.
bool pacing_trusts_indirect(const struct gpu_run *run, struct wave_cost *cost)
{
    const struct pace *pace = &run->device->pace;
    if (cost->ms > MOST_SLICES_UNSEEN * pace->slice_ms) {
        cost->ms = cost->ms * FORGETTING;
        return false;
    }
    uint64_t groups = run->state.largest_block / sizeof(uint32_t) / DEFAULT_GROUP_SIZE;
    return (double)groups / pace->wave_groups * pace->guessed_ms <
           MOST_SLICES_UNSEEN * pace->slice_ms;
}
