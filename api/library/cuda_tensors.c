#include "api/library/cuda_tensors.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "api/core/options/option_table.h"
#include "api/library/tensor_in.h"
#include "pipelines/gpu/exchange.h"

struct card_engine {
    struct card_engine *next;
    int ordinal;
    char selector[sizeof "cuda:-2147483648"];
    struct engine *engine; // NULL if Vulkan cannot use that card
};

// Needs the lock.
static struct engine *engine_on_card(skerry_engine *handle, int ordinal)
{
    struct card_engine *card = handle->cards;
    while (card && card->ordinal != ordinal)
        card = card->next;
    if (card || !(card = malloc(sizeof *card)))
        return card ? card->engine : NULL;
    *card = (struct card_engine){.next = handle->cards, .ordinal = ordinal};
    snprintf(card->selector, sizeof card->selector, "cuda:%d", ordinal);
    struct engine_settings settings = handle->settings;
    settings.gpu.selector = card->selector;
    card->engine = engine_open(&settings, &(struct failure){0});
    handle->cards = card;
    return card->engine;
}

struct engine *engine_for(const skerry_call *call)
{
    skerry_engine *handle = call->owner;
    const DLTensor *tensor = call->main.array;
    // Resident graphs all belong to the first engine.
    if (!is_on_cuda(tensor) || !handle->follows_tensors || call->graph ||
        gpu_shares_with_cuda(handle->engine->device, tensor->device.device_id))
        return handle->engine;
    pthread_mutex_lock(&handle->cards_lock);
    struct engine *engine = engine_on_card(handle, tensor->device.device_id);
    pthread_mutex_unlock(&handle->cards_lock);
    return engine ? engine : handle->engine;
}

void card_engines_trim(skerry_engine *handle)
{
    pthread_mutex_lock(&handle->cards_lock);
    for (const struct card_engine *card = handle->cards; card; card = card->next)
        if (card->engine)
            gpu_release_idle_memory(card->engine->device);
    pthread_mutex_unlock(&handle->cards_lock);
}

void card_engines_close(skerry_engine *handle)
{
    while (handle->cards) {
        struct card_engine *card = handle->cards;
        handle->cards = card->next;
        engine_close(card->engine);
        free(card);
    }
}

void warn_of_unshared_card(const skerry_call *call, struct gpu_device *device,
                           struct warnings *warnings)
{
    const DLTensor *tensor = call->main.array;
    if (is_on_cuda(tensor) && call->owner->follows_tensors && !call->graph &&
        !gpu_shares_with_cuda(device, tensor->device.device_id))
        warnings_add(
            warnings, "Vulkan cannot reach cuda:%d, so the tensor went by way of the host. %s",
            tensor->device.device_id, gpu_describe(device)->software ? gpu_diagnose_missing() : "");
}

// The value that the call gives an option, or NULL.
static const char *written(const skerry_call *call, enum option option)
{
    for (size_t i = 0; i < call->parameter_count; i++)
        if (strcmp(call->parameters[i].name, option_name(option)) == 0)
            return call->parameters[i].value;
    return NULL;
}

static bool is_masked_or_colour(const struct given_input *input)
{
    const DLTensor *array = input->array;
    return input->mask || (array && array->dtype.code == kDLUInt && array->dtype.bits == 8 &&
                           array->ndim == 3 && (array->shape[2] == 3 || array->shape[2] == 4));
}

// The host goes through such an array, and through any if there is an option such as ids=string.
static bool needs_a_reader(const skerry_call *call)
{
    const uint64_t harmless =
        OPTION_BIT(OPTION_INPUT) | OPTION_BIT(OPTION_NUM_VERTICES) | OPTION_BIT(OPTION_DIRECTED);
    for (enum option option = 0; option < OPTION_COUNT; option++)
        if (option_table[option].scope & FOR_READERS && !(harmless & OPTION_BIT(option)) &&
            written(call, option))
            return true;
    for (enum part part = 0; part < PART_COUNT; part++)
        if (is_masked_or_colour(&call->parts[part]))
            return true;
    return is_masked_or_colour(&call->main);
}

// Rather than a list of places, which the host looks up.
static bool is_mask_of(const DLTensor *part, const DLTensor *image)
{
    bool could_be_coordinates = part->ndim == 2 && part->shape[1] == 2;
    return image && part->ndim == image->ndim && part->ndim > 1 && !could_be_coordinates &&
           memcmp(part->shape, image->shape, (size_t)part->ndim * sizeof *part->shape) == 0;
}

bool stays_on_device(const skerry_call *call, const struct given_input *input,
                     struct gpu_device *device)
{
    const DLTensor *tensor = input->array;
    if (!is_on_cuda(tensor) || needs_a_reader(call) ||
        !gpu_shares_with_cuda(device, tensor->device.device_id))
        return false;
    const char *kind = written(call, OPTION_INPUT);
    if (call->graph || written(call, OPTION_GRAPH) || (kind && strcmp(kind, "graph") == 0)) {
        bool is_integer = tensor->dtype.code == kDLInt || tensor->dtype.code == kDLUInt;
        return input == &call->main && is_integer && tensor->dtype.bits >= 32;
    }
    return input == &call->main || input == &call->parts[PART_INTENSITY] ||
           input == &call->parts[PART_REFERENCE] || is_mask_of(tensor, call->main.array);
}
