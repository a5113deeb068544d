#include "runtime/property_table.h"

#include <CL/cl_ext.h>

// clang-format off
#define CLYDE_NAMED(code, title) Constant{#code, code, title}
// clang-format on

namespace clyde::runtime {
namespace {

using enum Form;

const Constants types{
    CLYDE_NAMED(CL_DEVICE_TYPE_GPU, "gpu"),
    CLYDE_NAMED(CL_DEVICE_TYPE_CPU, "cpu"),
    CLYDE_NAMED(CL_DEVICE_TYPE_ACCELERATOR, "accelerator"),
    CLYDE_NAMED(CL_DEVICE_TYPE_CUSTOM, "custom"),
    CLYDE_NAMED(CL_DEVICE_TYPE_DEFAULT, "default"),
};
const Constants kernels{
    CLYDE_NAMED(CL_EXEC_KERNEL, "OpenCL kernels"),
    CLYDE_NAMED(CL_EXEC_NATIVE_KERNEL, "native kernels"),
};
const Constants localMemories{
    CLYDE_NAMED(CL_NONE, "none"),
    CLYDE_NAMED(CL_LOCAL, "dedicated"),
    CLYDE_NAMED(CL_GLOBAL, "part of global memory"),
};
const Constants caches{
    CLYDE_NAMED(CL_NONE, "none"),
    CLYDE_NAMED(CL_READ_ONLY_CACHE, "read-only"),
    CLYDE_NAMED(CL_READ_WRITE_CACHE, "read and write"),
};
const Constants sharedMemories{
    CLYDE_NAMED(CL_DEVICE_SVM_COARSE_GRAIN_BUFFER, "coarse buffers"),
    CLYDE_NAMED(CL_DEVICE_SVM_FINE_GRAIN_BUFFER, "fine buffers"),
    CLYDE_NAMED(CL_DEVICE_SVM_FINE_GRAIN_SYSTEM, "all host memory"),
    CLYDE_NAMED(CL_DEVICE_SVM_ATOMICS, "atomics"),
};
const Constants precisions{
    CLYDE_NAMED(CL_FP_DENORM, "denormals"),
    CLYDE_NAMED(CL_FP_INF_NAN, "infinity and NaN"),
    CLYDE_NAMED(CL_FP_ROUND_TO_NEAREST, "round to nearest"),
    CLYDE_NAMED(CL_FP_ROUND_TO_ZERO, "round to zero"),
    CLYDE_NAMED(CL_FP_ROUND_TO_INF, "round to infinity"),
    CLYDE_NAMED(CL_FP_FMA, "fused multiply-add"),
    CLYDE_NAMED(CL_FP_SOFT_FLOAT, "in software"),
    CLYDE_NAMED(CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT, "exact divide and sqrt"),
};
const Constants atomics{
    CLYDE_NAMED(CL_DEVICE_ATOMIC_ORDER_RELAXED, "relaxed"),
    CLYDE_NAMED(CL_DEVICE_ATOMIC_ORDER_ACQ_REL, "acquire and release"),
    CLYDE_NAMED(CL_DEVICE_ATOMIC_ORDER_SEQ_CST, "sequentially consistent"),
    CLYDE_NAMED(CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM, "work-item scope"),
    CLYDE_NAMED(CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP, "work-group scope"),
    CLYDE_NAMED(CL_DEVICE_ATOMIC_SCOPE_DEVICE, "device scope"),
    CLYDE_NAMED(CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES, "scope of all devices"),
};
const Constants queues{
    CLYDE_NAMED(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, "out of order"),
    CLYDE_NAMED(CL_QUEUE_PROFILING_ENABLE, "profiling"),
    CLYDE_NAMED(CL_QUEUE_ON_DEVICE, "on the device"),
    CLYDE_NAMED(CL_QUEUE_ON_DEVICE_DEFAULT, "default"),
};
const Constants enqueues{
    CLYDE_NAMED(CL_DEVICE_QUEUE_SUPPORTED, "supported"),
    CLYDE_NAMED(CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT, "replaceable default queue"),
};
const Constants partitions{
    CLYDE_NAMED(CL_DEVICE_PARTITION_EQUALLY, "equally"),
    CLYDE_NAMED(CL_DEVICE_PARTITION_BY_COUNTS, "by counts"),
    CLYDE_NAMED(CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, "by affinity domain"),
};
const Constants domains{
    CLYDE_NAMED(CL_DEVICE_AFFINITY_DOMAIN_NUMA, "NUMA node"),
    CLYDE_NAMED(CL_DEVICE_AFFINITY_DOMAIN_L4_CACHE, "L4 cache"),
    CLYDE_NAMED(CL_DEVICE_AFFINITY_DOMAIN_L3_CACHE, "L3 cache"),
    CLYDE_NAMED(CL_DEVICE_AFFINITY_DOMAIN_L2_CACHE, "L2 cache"),
    CLYDE_NAMED(CL_DEVICE_AFFINITY_DOMAIN_L1_CACHE, "L1 cache"),
    CLYDE_NAMED(CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE, "the next that can be parted"),
};

const std::vector<PropertyGroup> groups{
    {"Device",
     {
         {CLYDE_NAMED(CL_DEVICE_NAME, "Name"), Text, true},
         {CLYDE_NAMED(CL_DEVICE_VENDOR, "Vendor"), Text, true},
         {CLYDE_NAMED(CL_DEVICE_VENDOR_ID, "Vendor id"), Hex},
         {CLYDE_NAMED(CL_DEVICE_TYPE, "Type"), Bits, true, types},
         {CLYDE_NAMED(CL_DEVICE_VERSION, "Version"), Text, true},
         {CLYDE_NAMED(CL_DEVICE_NUMERIC_VERSION, "Version number"), Version},
         {CLYDE_NAMED(CL_DRIVER_VERSION, "Driver"), Text, true},
         {CLYDE_NAMED(CL_DEVICE_PROFILE, "Profile"), Text, true},
         {CLYDE_NAMED(CL_DEVICE_AVAILABLE, "Available"), Flag},
         {CLYDE_NAMED(CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED, "Conformance passed"), Text},
     }},
    {"Compiler",
     {
         {CLYDE_NAMED(CL_DEVICE_COMPILER_AVAILABLE, "Compiler"), Flag, true},
         {CLYDE_NAMED(CL_DEVICE_LINKER_AVAILABLE, "Linker"), Flag},
         {CLYDE_NAMED(CL_DEVICE_OPENCL_C_VERSION, "OpenCL C"), Text, true},
         {CLYDE_NAMED(CL_DEVICE_OPENCL_C_ALL_VERSIONS, "OpenCL C versions"), Versioned},
         {CLYDE_NAMED(CL_DEVICE_OPENCL_C_FEATURES, "OpenCL C features"), Versioned},
         {CLYDE_NAMED(CL_DEVICE_IL_VERSION, "Intermediate languages"), Text},
         {CLYDE_NAMED(CL_DEVICE_ILS_WITH_VERSION, "Their versions"), Versioned},
         {CLYDE_NAMED(CL_DEVICE_BUILT_IN_KERNELS, "Built-in kernels"), Words},
         {CLYDE_NAMED(CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION, "Built-in kernel versions"),
          Versioned},
         {CLYDE_NAMED(CL_DEVICE_PRINTF_BUFFER_SIZE, "printf buffer"), Bytes},
     }},
    {"Work",
     {
         {CLYDE_NAMED(CL_DEVICE_MAX_COMPUTE_UNITS, "Compute units"), Count, true},
         {CLYDE_NAMED(CL_DEVICE_MAX_CLOCK_FREQUENCY, "Clock (MHz)"), Count, true},
         {CLYDE_NAMED(CL_DEVICE_MAX_WORK_GROUP_SIZE, "Work-group size"), Count, true},
         {CLYDE_NAMED(CL_DEVICE_MAX_WORK_ITEM_SIZES, "Work-item sizes"), Sizes, true},
         {CLYDE_NAMED(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, "Dimensions"), Count},
         {CLYDE_NAMED(CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, "Preferred group multiple"),
          Count},
         {CLYDE_NAMED(CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT, "Uneven groups"), Flag},
         {CLYDE_NAMED(CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT, "Group collectives"),
          Flag},
         {CLYDE_NAMED(CL_DEVICE_MAX_NUM_SUB_GROUPS, "Sub-groups in a group"), Count},
         {CLYDE_NAMED(CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS,
                      "Sub-groups progress alone"),
          Flag},
         {CLYDE_NAMED(CL_DEVICE_EXECUTION_CAPABILITIES, "Runs"), Bits, false, kernels},
         {CLYDE_NAMED(CL_DEVICE_MAX_PARAMETER_SIZE, "Size of all arguments"), Bytes},
     }},
    {"Memory",
     {
         {CLYDE_NAMED(CL_DEVICE_GLOBAL_MEM_SIZE, "Global memory"), Memory, true},
         {CLYDE_NAMED(CL_DEVICE_MAX_MEM_ALLOC_SIZE, "Largest buffer"), Memory, true},
         {CLYDE_NAMED(CL_DEVICE_LOCAL_MEM_SIZE, "Local memory"), Memory, true},
         {CLYDE_NAMED(CL_DEVICE_LOCAL_MEM_TYPE, "Local memory is"), Choice, false, localMemories},
         {CLYDE_NAMED(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, "Constant memory"), Memory, true},
         {CLYDE_NAMED(CL_DEVICE_MAX_CONSTANT_ARGS, "Constant arguments"), Count},
         {CLYDE_NAMED(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, "Cache"), Memory},
         {CLYDE_NAMED(CL_DEVICE_GLOBAL_MEM_CACHE_TYPE, "Cache type"), Choice, false, caches},
         {CLYDE_NAMED(CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE, "Cache line"), Bytes},
         {CLYDE_NAMED(CL_DEVICE_ADDRESS_BITS, "Address bits"), Count},
         {CLYDE_NAMED(CL_DEVICE_ENDIAN_LITTLE, "Little-endian"), Flag},
         {CLYDE_NAMED(CL_DEVICE_ERROR_CORRECTION_SUPPORT, "Error correction"), Flag},
         {CLYDE_NAMED(CL_DEVICE_HOST_UNIFIED_MEMORY, "Shared with the host"), Flag},
         {CLYDE_NAMED(CL_DEVICE_MEM_BASE_ADDR_ALIGN, "Buffer alignment (bits)"), Count},
         {CLYDE_NAMED(CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE, "Type alignment"), Bytes},
         {CLYDE_NAMED(CL_DEVICE_SVM_CAPABILITIES, "Shared virtual memory"), Bits, false,
          sharedMemories},
         {CLYDE_NAMED(CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT, "Generic address space"), Flag},
         {CLYDE_NAMED(CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, "Largest global variable"), Bytes},
         {CLYDE_NAMED(CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE, "All global variables"),
          Bytes},
     }},
    {"Numbers",
     {
         {CLYDE_NAMED(CL_DEVICE_SINGLE_FP_CONFIG, "Single precision"), Bits, true, precisions},
         {CLYDE_NAMED(CL_DEVICE_DOUBLE_FP_CONFIG, "Double precision"), Bits, true, precisions},
         {CLYDE_NAMED(CL_DEVICE_HALF_FP_CONFIG, "Half precision"), Bits, false, precisions},
         {CLYDE_NAMED(CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR, "Preferred char lanes"), Count},
         {CLYDE_NAMED(CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT, "Preferred short lanes"), Count},
         {CLYDE_NAMED(CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT, "Preferred int lanes"), Count},
         {CLYDE_NAMED(CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG, "Preferred long lanes"), Count},
         {CLYDE_NAMED(CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF, "Preferred half lanes"), Count},
         {CLYDE_NAMED(CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT, "Preferred float lanes"), Count},
         {CLYDE_NAMED(CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE, "Preferred double lanes"), Count},
         {CLYDE_NAMED(CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR, "Native char lanes"), Count},
         {CLYDE_NAMED(CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT, "Native short lanes"), Count},
         {CLYDE_NAMED(CL_DEVICE_NATIVE_VECTOR_WIDTH_INT, "Native int lanes"), Count},
         {CLYDE_NAMED(CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG, "Native long lanes"), Count},
         {CLYDE_NAMED(CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF, "Native half lanes"), Count},
         {CLYDE_NAMED(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, "Native float lanes"), Count},
         {CLYDE_NAMED(CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE, "Native double lanes"), Count},
     }},
    {"Atomics",
     {
         {CLYDE_NAMED(CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, "Atomic operations"), Bits, false,
          atomics},
         {CLYDE_NAMED(CL_DEVICE_ATOMIC_FENCE_CAPABILITIES, "Fences"), Bits, false, atomics},
         {CLYDE_NAMED(CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT, "Alignment, shared"), Bytes},
         {CLYDE_NAMED(CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT, "Alignment, global"), Bytes},
         {CLYDE_NAMED(CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT, "Alignment, local"), Bytes},
     }},
    {"Images",
     {
         {CLYDE_NAMED(CL_DEVICE_IMAGE_SUPPORT, "Images"), Flag},
         {CLYDE_NAMED(CL_DEVICE_IMAGE2D_MAX_WIDTH, "2D width"), Count},
         {CLYDE_NAMED(CL_DEVICE_IMAGE2D_MAX_HEIGHT, "2D height"), Count},
         {CLYDE_NAMED(CL_DEVICE_IMAGE3D_MAX_WIDTH, "3D width"), Count},
         {CLYDE_NAMED(CL_DEVICE_IMAGE3D_MAX_HEIGHT, "3D height"), Count},
         {CLYDE_NAMED(CL_DEVICE_IMAGE3D_MAX_DEPTH, "3D depth"), Count},
         {CLYDE_NAMED(CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, "Pixels from a buffer"), Count},
         {CLYDE_NAMED(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE, "Images in an array"), Count},
         {CLYDE_NAMED(CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT, "Base alignment (pixels)"), Count},
         {CLYDE_NAMED(CL_DEVICE_IMAGE_PITCH_ALIGNMENT, "Row alignment (pixels)"), Count},
         {CLYDE_NAMED(CL_DEVICE_MAX_SAMPLERS, "Samplers"), Count},
         {CLYDE_NAMED(CL_DEVICE_MAX_READ_IMAGE_ARGS, "Read arguments"), Count},
         {CLYDE_NAMED(CL_DEVICE_MAX_WRITE_IMAGE_ARGS, "Write arguments"), Count},
         {CLYDE_NAMED(CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS, "Read-write arguments"), Count},
     }},
    {"Queues",
     {
         {CLYDE_NAMED(CL_DEVICE_QUEUE_ON_HOST_PROPERTIES, "Host queues"), Bits, false, queues},
         {CLYDE_NAMED(CL_DEVICE_PROFILING_TIMER_RESOLUTION, "Timer resolution (ns)"), Count},
         {CLYDE_NAMED(CL_DEVICE_PREFERRED_INTEROP_USER_SYNC, "Prefers user sync"), Flag},
         {CLYDE_NAMED(CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, "Enqueue on the device"), Bits, false,
          enqueues},
         {CLYDE_NAMED(CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES, "Device queues"), Bits, false, queues},
         {CLYDE_NAMED(CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE, "Preferred device queue"), Bytes},
         {CLYDE_NAMED(CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE, "Largest device queue"), Bytes},
         {CLYDE_NAMED(CL_DEVICE_MAX_ON_DEVICE_QUEUES, "Queues on the device"), Count},
         {CLYDE_NAMED(CL_DEVICE_MAX_ON_DEVICE_EVENTS, "Events on the device"), Count},
     }},
    {"Pipes",
     {
         {CLYDE_NAMED(CL_DEVICE_PIPE_SUPPORT, "Pipes"), Flag},
         {CLYDE_NAMED(CL_DEVICE_MAX_PIPE_ARGS, "Pipe arguments"), Count},
         {CLYDE_NAMED(CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS, "Reservations"), Count},
         {CLYDE_NAMED(CL_DEVICE_PIPE_MAX_PACKET_SIZE, "Largest packet"), Bytes},
     }},
    {"Partitions",
     {
         {CLYDE_NAMED(CL_DEVICE_PARTITION_MAX_SUB_DEVICES, "Sub-devices"), Count},
         {CLYDE_NAMED(CL_DEVICE_PARTITION_PROPERTIES, "Ways to partition"), Choices, false,
          partitions},
         {CLYDE_NAMED(CL_DEVICE_PARTITION_AFFINITY_DOMAIN, "Affinity domains"), Bits, false,
          domains},
     }},
    {"Platform",
     {
         {CLYDE_NAMED(CL_PLATFORM_NAME, "Platform"), Text, true},
         {CLYDE_NAMED(CL_PLATFORM_VENDOR, "Platform vendor"), Text},
         {CLYDE_NAMED(CL_PLATFORM_VERSION, "Platform version"), Text},
         {CLYDE_NAMED(CL_PLATFORM_NUMERIC_VERSION, "Platform version number"), Version},
         {CLYDE_NAMED(CL_PLATFORM_PROFILE, "Platform profile"), Text},
         {CLYDE_NAMED(CL_PLATFORM_HOST_TIMER_RESOLUTION, "Host timer (ns)"), Count},
         {CLYDE_NAMED(CL_PLATFORM_EXTENSIONS, "Platform extensions"), Words},
         {CLYDE_NAMED(CL_PLATFORM_EXTENSIONS_WITH_VERSION, "Platform extension versions"),
          Versioned},
     }},
    {"Lists",
     {
         {CLYDE_NAMED(CL_DEVICE_EXTENSIONS, "Extensions"), Words},
         {CLYDE_NAMED(CL_DEVICE_EXTENSIONS_WITH_VERSION, "Extension versions"), Versioned},
     }},
};

} // namespace

const std::vector<PropertyGroup>& propertyGroups()
{
    return groups;
}

const Constants& imageConstants()
{
    static const Constants constants{
        CLYDE_NAMED(CL_R, "r"),
        CLYDE_NAMED(CL_A, "a"),
        CLYDE_NAMED(CL_RG, "rg"),
        CLYDE_NAMED(CL_RA, "ra"),
        CLYDE_NAMED(CL_RGB, "rgb"),
        CLYDE_NAMED(CL_RGBA, "rgba"),
        CLYDE_NAMED(CL_BGRA, "bgra"),
        CLYDE_NAMED(CL_ARGB, "argb"),
        CLYDE_NAMED(CL_ABGR, "abgr"),
        CLYDE_NAMED(CL_INTENSITY, "intensity"),
        CLYDE_NAMED(CL_LUMINANCE, "luminance"),
        CLYDE_NAMED(CL_Rx, "rx"),
        CLYDE_NAMED(CL_RGx, "rgx"),
        CLYDE_NAMED(CL_RGBx, "rgbx"),
        CLYDE_NAMED(CL_DEPTH, "depth"),
        CLYDE_NAMED(CL_DEPTH_STENCIL, "depth_stencil"),
        CLYDE_NAMED(CL_sRGB, "srgb"),
        CLYDE_NAMED(CL_sRGBx, "srgbx"),
        CLYDE_NAMED(CL_sRGBA, "srgba"),
        CLYDE_NAMED(CL_sBGRA, "sbgra"),
        CLYDE_NAMED(CL_SNORM_INT8, "snorm_int8"),
        CLYDE_NAMED(CL_SNORM_INT16, "snorm_int16"),
        CLYDE_NAMED(CL_UNORM_INT8, "unorm_int8"),
        CLYDE_NAMED(CL_UNORM_INT16, "unorm_int16"),
        CLYDE_NAMED(CL_UNORM_INT24, "unorm_int24"),
        CLYDE_NAMED(CL_UNORM_SHORT_565, "unorm_short_565"),
        CLYDE_NAMED(CL_UNORM_SHORT_555, "unorm_short_555"),
        CLYDE_NAMED(CL_UNORM_INT_101010, "unorm_int_101010"),
        CLYDE_NAMED(CL_UNORM_INT_101010_2, "unorm_int_101010_2"),
        CLYDE_NAMED(CL_SIGNED_INT8, "signed_int8"),
        CLYDE_NAMED(CL_SIGNED_INT16, "signed_int16"),
        CLYDE_NAMED(CL_SIGNED_INT32, "signed_int32"),
        CLYDE_NAMED(CL_UNSIGNED_INT8, "unsigned_int8"),
        CLYDE_NAMED(CL_UNSIGNED_INT16, "unsigned_int16"),
        CLYDE_NAMED(CL_UNSIGNED_INT32, "unsigned_int32"),
        CLYDE_NAMED(CL_HALF_FLOAT, "half_float"),
        CLYDE_NAMED(CL_FLOAT, "float"),
    };
    return constants;
}

} // namespace clyde::runtime
