#pragma once

#include "host/host_memory.h"

// Why a driver has refused to make or to build something, in words. Nothing, if only its code
// tells.
namespace clyde::layer {

using MaybeFault = std::optional<Fault>;

MaybeFault faultOfBuffer(cl_context context, cl_mem_flags flags, std::size_t size,
                         const void* host);
MaybeFault faultOfSubBuffer(cl_mem buffer, cl_mem_flags flags, const cl_buffer_region* region);
MaybeFault faultOfImage(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                        const cl_image_desc* shape, const void* host);
/// NVIDIA's driver makes what its device cannot have, and refuses the first command on it.
MaybeFault lateFaultOf(const HostMemory& memory);
MaybeFault faultOfBuild(cl_program program, const char* options, int status);
MaybeFault faultOfKernel(cl_program program, const char* name, int status);

} // namespace clyde::layer
