// Imitates what the Vulkan specification allows, and other cards' drivers do. These must be on from
// the start.
//
//   small-host-heap  the host's memory is a heap of 24 MiB. As under RADV, more than that can be
//                    allocated, and the next submission then loses the device
//   incoherent       the host's memory is cached or coherent, and never both, as on some of
//   Intel's.
//                    The uncached kind is refused. The cached kind is a copy, which only a flush or
//                    an invalidation brings into step
//   few-allocations  maxMemoryAllocationCount is 64, and going past it loses the device
//   shuffled         subgroups are not filled in the order of the invocations' indices
#include <string.h>

#include "tests/faults/faults.h"

enum { HOST_HEAP_BYTES = 24 << 20, FEW_ALLOCATIONS = 64, ATOM = 256 };
enum { TYPE_DEVICE, TYPE_COHERENT, TYPE_CACHED, TYPE_COUNT };

struct allocation {
    struct allocation *next;
    VkDeviceMemory memory;
    uint64_t size;
    uint32_t type;
    char *real, *cached;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct allocation *allocations;
static _Atomic uint64_t host_bytes, allocation_count;

static bool invents_memory(void)
{
    return fault_is_on("small-host-heap") || fault_is_on("incoherent");
}

bool other_card_is_overdrawn(void)
{
    return (host_bytes > HOST_HEAP_BYTES && fault_is_on("small-host-heap")) ||
           (allocation_count > FEW_ALLOCATIONS && fault_is_on("few-allocations"));
}

void vkGetPhysicalDeviceProperties2(VkPhysicalDevice physicalDevice,
                                    VkPhysicalDeviceProperties2 *pProperties)
{
    REAL(vkGetPhysicalDeviceProperties2)(physicalDevice, pProperties);
    if (fault_is_on("few-allocations"))
        pProperties->properties.limits.maxMemoryAllocationCount = FEW_ALLOCATIONS;
}

// The driver's first type of memory, which in a software driver serves for anything, backs them
// all.
void vkGetPhysicalDeviceMemoryProperties(VkPhysicalDevice physicalDevice,
                                         VkPhysicalDeviceMemoryProperties *pMemoryProperties)
{
    VkPhysicalDeviceMemoryProperties *memory = pMemoryProperties;
    REAL(vkGetPhysicalDeviceMemoryProperties)(physicalDevice, memory);
    if (!invents_memory())
        return;
    const VkMemoryPropertyFlags visible = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT,
                                coherent = VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
                                cached = VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
    memory->memoryHeapCount = 2;
    memory->memoryHeaps[1] = (VkMemoryHeap){
        .size = fault_is_on("small-host-heap") ? HOST_HEAP_BYTES : memory->memoryHeaps[0].size};
    memory->memoryTypeCount = TYPE_COUNT;
    memory->memoryTypes[TYPE_DEVICE] = (VkMemoryType){VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0};
    memory->memoryTypes[TYPE_COHERENT] = (VkMemoryType){visible | coherent, 1};
    memory->memoryTypes[TYPE_CACHED] =
        (VkMemoryType){visible | cached | (fault_is_on("incoherent") ? 0 : coherent), 1};
}

void vkGetBufferMemoryRequirements(VkDevice device, VkBuffer buffer,
                                   VkMemoryRequirements *pMemoryRequirements)
{
    REAL(vkGetBufferMemoryRequirements)(device, buffer, pMemoryRequirements);
    if (invents_memory())
        pMemoryRequirements->memoryTypeBits = (1U << TYPE_COUNT) - 1;
}

VkResult other_card_allocate(VkDevice device, VkMemoryAllocateInfo info,
                             const VkAllocationCallbacks *allocator, VkDeviceMemory *memory)
{
    uint32_t type = TYPE_DEVICE;
    if (invents_memory()) {
        type = info.memoryTypeIndex;
        info.memoryTypeIndex = 0;
    }
    if (type == TYPE_COHERENT)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    VkResult result = REAL(vkAllocateMemory)(device, &info, allocator, memory);
    if (result != VK_SUCCESS)
        return result;
    struct allocation *added = malloc(sizeof *added);
    if (!added)
        abort();
    pthread_mutex_lock(&lock);
    *added = (struct allocation){allocations, *memory, info.allocationSize, type, NULL, NULL};
    allocations = added;
    pthread_mutex_unlock(&lock);
    allocation_count++;
    host_bytes += type == TYPE_CACHED ? info.allocationSize : 0;
    return result;
}

static struct allocation *find(VkDeviceMemory memory, bool remove)
{
    pthread_mutex_lock(&lock);
    struct allocation **link = &allocations;
    while ((*link)->memory != memory)
        link = &(*link)->next;
    struct allocation *found = *link;
    if (remove)
        *link = found->next;
    pthread_mutex_unlock(&lock);
    return found;
}

void vkFreeMemory(VkDevice device, VkDeviceMemory memory, const VkAllocationCallbacks *pAllocator)
{
    if (!memory)
        return;
    struct allocation *allocation = find(memory, true);
    allocation_count--;
    host_bytes -= allocation->type == TYPE_CACHED ? allocation->size : 0;
    free(allocation->cached);
    free(allocation);
    REAL(vkFreeMemory)(device, memory, pAllocator);
}

VkResult vkMapMemory(VkDevice device, VkDeviceMemory memory, VkDeviceSize offset, VkDeviceSize size,
                     VkMemoryMapFlags flags, void **ppData)
{
    VkResult result = REAL(vkMapMemory)(device, memory, offset, size, flags, ppData);
    if (result == VK_SUCCESS && fault_is_on("incoherent")) {
        struct allocation *allocation = find(memory, false);
        allocation->real = *ppData;
        *ppData = allocation->cached = aligned_alloc(ATOM, allocation->size);
    }
    return result;
}

static VkResult bring_into_step(uint32_t count, const VkMappedMemoryRange *ranges, bool flush)
{
    for (const VkMappedMemoryRange *range = ranges; range < ranges + count; range++) {
        struct allocation *allocation = find(range->memory, false);
        if (range->offset % ATOM || range->size % ATOM ||
            range->offset + range->size > allocation->size)
            abort();
        char *real = allocation->real + range->offset, *cached = allocation->cached + range->offset;
        memcpy(flush ? real : cached, flush ? cached : real, range->size);
    }
    return VK_SUCCESS;
}

VkResult vkFlushMappedMemoryRanges(VkDevice device, uint32_t memoryRangeCount,
                                   const VkMappedMemoryRange *pMemoryRanges)
{
    return fault_is_on("incoherent")
               ? bring_into_step(memoryRangeCount, pMemoryRanges, true)
               : REAL(vkFlushMappedMemoryRanges)(device, memoryRangeCount, pMemoryRanges);
}

VkResult vkInvalidateMappedMemoryRanges(VkDevice device, uint32_t memoryRangeCount,
                                        const VkMappedMemoryRange *pMemoryRanges)
{
    return fault_is_on("incoherent")
               ? bring_into_step(memoryRangeCount, pMemoryRanges, false)
               : REAL(vkInvalidateMappedMemoryRanges)(device, memoryRangeCount, pMemoryRanges);
}

// Each load of gl_LocalInvocationID.x is followed by an exclusive or. That is to the shader as if
// its invocations had been dealt to the subgroups in another order.
uint32_t *other_card_shuffle(VkShaderModuleCreateInfo *module)
{
    enum { HEADER = 5, BOUND = 3, CONSTANT = 43, FUNCTION = 54, LOAD = 61, ACCESS_CHAIN = 65 };
    enum { TYPE_INT = 21, DECORATE = 71, XOR = 198, ADD_SUBGROUP = 349 };
    enum { BUILT_IN = 11, LOCAL_INVOCATION_ID = 27, SWAPPED_BITS = 9 };
    const uint32_t *from = module->pCode, *end = from + module->codeSize / sizeof *from;
    uint32_t *code = malloc(2 * module->codeSize), *to = code + HEADER;
    if (!code)
        abort();
    memcpy(code, from, HEADER * sizeof *code);
    uint32_t variable = 0, chain = 0, word_type = 0, bits = 0;
    bool sums = false;
    for (from += HEADER; from < end; from += *from >> 16) {
        uint32_t operation = *from & 0xffff, length = *from >> 16;
        if (operation == FUNCTION && !bits) {
            bits = code[BOUND]++;
            to = mempcpy(to, (uint32_t[]){4 << 16 | CONSTANT, word_type, bits, SWAPPED_BITS},
                         4 * sizeof *to);
        }
        to = mempcpy(to, from, length * sizeof *to);
        sums |= operation == ADD_SUBGROUP;
        if (operation == TYPE_INT && from[2] == 32 && !from[3])
            word_type = from[1];
        if (operation == DECORATE && from[2] == BUILT_IN && from[3] == LOCAL_INVOCATION_ID)
            variable = from[1];
        if (operation == ACCESS_CHAIN && from[3] == variable)
            chain = from[2];
        if (operation == LOAD && from[3] == chain) {
            uint32_t plain = (to - length)[2] = code[BOUND]++;
            to = mempcpy(to, (uint32_t[]){5 << 16 | XOR, word_type, from[2], plain, bits},
                         5 * sizeof *to);
        }
    }
    if (sums) { // other shaders may have workgroups too small for the bits
        module->pCode = code;
        module->codeSize = (size_t)(to - code) * sizeof *to;
    }
    return code;
}
