// SPDX-License-Identifier: MIT-0
//
// What every host program does: choose a device, build, fill buffers, launch, and read results.

#pragma once

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#include <CL/opencl.hpp>

#include <cmath>
#include <filesystem>
#include <fstream>
#include <functional>
#include <iostream>
#include <map>

namespace host {

using Bytes = std::vector<cl_uchar>;

constexpr const char* usage = R"(Options:
  --device P:D       Platform and device; by default the GPU with the most memory, else any
  --debug, --ndebug  With assertions, which print when they fail, or with NDEBUG
  --print NAME       Print all of a buffer
  --save NAME=FILE   Write a buffer as raw bytes
)";

template <typename T>
std::vector<T> zeros(std::size_t count)
{
    return std::vector<T>(count);
}

inline std::string errorName(cl_int code)
{
#define NAMED(name) {CL_##name, "CL_" #name}
    static const std::map<cl_int, std::string> names{
        NAMED(DEVICE_NOT_AVAILABLE), NAMED(MEM_OBJECT_ALLOCATION_FAILURE), NAMED(OUT_OF_RESOURCES),
        NAMED(OUT_OF_HOST_MEMORY), NAMED(IMAGE_FORMAT_NOT_SUPPORTED), NAMED(INVALID_VALUE),
        NAMED(INVALID_COMMAND_QUEUE), NAMED(INVALID_MEM_OBJECT), NAMED(INVALID_IMAGE_SIZE),
        NAMED(INVALID_BUILD_OPTIONS), NAMED(INVALID_KERNEL_NAME), NAMED(INVALID_ARG_INDEX),
        NAMED(INVALID_ARG_VALUE), NAMED(INVALID_ARG_SIZE), NAMED(INVALID_KERNEL_ARGS),
        NAMED(INVALID_WORK_GROUP_SIZE), NAMED(INVALID_WORK_ITEM_SIZE), NAMED(INVALID_OPERATION),
        NAMED(INVALID_BUFFER_SIZE), NAMED(INVALID_GLOBAL_WORK_SIZE), NAMED(PLATFORM_NOT_FOUND_KHR)};
#undef NAMED
    return names.contains(code) ? names.at(code) : "OpenCL error " + std::to_string(code);
}

/// Returns the exit status.
inline int complain(const std::exception& error)
{
    std::cerr << "error: " << error.what();
    if (const auto* failure = dynamic_cast<const cl::Error*>(&error))
        std::cerr << " failed with " << errorName(failure->err());
    std::cerr << '\n';
    return 2;
}

inline cl::Device chooseDevice(const std::string& wanted)
{
    const auto rank = [](const cl::Device& device) {
        return std::pair((device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_GPU) != 0,
                         device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>());
    };
    std::vector<cl::Platform> platforms;
    cl::Platform::get(&platforms);
    cl::Device best;
    std::string known;
    for (std::size_t p = 0; p < platforms.size(); ++p) {
        std::vector<cl::Device> devices;
        platforms[p].getDevices(CL_DEVICE_TYPE_ALL, &devices);
        for (std::size_t d = 0; d < devices.size(); ++d) {
            const std::string id = std::to_string(p) + ":" + std::to_string(d);
            known += "\n  " + id + "  " + devices[d].getInfo<CL_DEVICE_NAME>();
            if (wanted.empty() ? best() == nullptr || rank(devices[d]) > rank(best) : wanted == id)
                best = devices[d];
        }
    }
    if (best() == nullptr)
        throw std::runtime_error("there is no device " + wanted + ". The devices are:" + known);
    return best;
}

inline std::string readFile(const std::filesystem::path& path)
{
    std::string bytes(std::filesystem::file_size(path), '\0');
    if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes)))
        throw std::runtime_error("cannot read " + path.string());
    return bytes;
}

struct Step {
    std::string kernel;
    cl::NDRange global;
    cl::NDRange local = cl::NullRange;
    cl::NDRange offset = cl::NullRange;
    std::size_t repeat = 1;
    /// Without NDEBUG, the kernel has two more parameters, in which it reports a failed line.
    bool takesAssertBuffers = false;
};

class Run {
public:
    cl::Context context;
    cl::CommandQueue queue;

    Run(int argc, char** argv, bool debug) : debug_(debug)
    {
        std::string device;
        for (int i = 1; i < argc; ++i) {
            const std::string word = argv[i];
            if (word == "--debug" || word == "--ndebug") {
                debug_ = word == "--debug";
            } else if (word == "--device" && i + 1 < argc) {
                device = argv[++i];
            } else if (word == "--print" && i + 1 < argc) {
                prints_.emplace_back(argv[++i]);
            } else if (word == "--save" && i + 1 < argc) {
                saves_.emplace_back(argv[++i]);
            } else {
                (word == "--help" ? std::cout : std::cerr) << usage;
                std::exit(word == "--help" ? 0 : 2);
            }
        }
        device_ = chooseDevice(device);
        context = cl::Context(device_);
        queue = cl::CommandQueue(context, device_);
    }

    void build(const std::string& file, const std::map<std::string, std::string>& defines,
               const std::string& options)
    {
        std::string source = debug_ ? "" : "#define NDEBUG 1\n";
        for (const auto& [name, value] : defines)
            source += "#define " + name + " " + value + "\n";
        source += "#include \"clyde.h\"\n#include \"" + file + "\"\n";
        program_ = cl::Program(context, source);
        // Some drivers take no -I path with a space in it, so the build runs in that folder.
        const std::filesystem::path before = std::filesystem::current_path();
        std::filesystem::current_path(home_ / "kernel");
        try {
            program_.build(device_, ("-I . " + options).c_str());
        } catch (const cl::Error&) {
            std::cerr << program_.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device_) << '\n';
            throw std::runtime_error(file + " does not build");
        }
        std::filesystem::current_path(before);
    }

    template <typename T>
    std::vector<T> load(const std::string& file) const
    {
        const std::string bytes = readFile(home_ / "data" / file);
        std::vector<T> values(bytes.size() / sizeof(T));
        bytes.copy(reinterpret_cast<char*>(values.data()), values.size() * sizeof(T));
        return values;
    }

    template <typename T>
    void addBuffer(const std::string& name, std::vector<T> values)
    {
        const std::size_t size = values.size() * sizeof(T);
        const cl::Buffer buffer(context, CL_MEM_COPY_HOST_PTR, size, values.data());
        add<T>(name, buffer, size,
               [=, this](void* to) { queue.enqueueReadBuffer(buffer, CL_TRUE, 0, size, to); });
    }

    /// `size` is the width, then the height and the depth or the layers if it has them.
    template <typename T>
    void addImage(const std::string& name, std::vector<T> values, cl::ImageFormat format,
                  std::vector<std::size_t> size, cl_mem_flags access, cl_mem_object_type type)
    {
        size.resize(3, 1);
        const cl_mem_flags flags = access | CL_MEM_COPY_HOST_PTR;
        std::shared_ptr<cl::Image> image;
        if (type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
            image = std::make_shared<cl::Image1DBuffer>(
                context, access, format, size[0],
                cl::Buffer(context, flags, values.size() * sizeof(T), values.data()));
        else if (type == CL_MEM_OBJECT_IMAGE1D_ARRAY)
            image = std::make_shared<cl::Image1DArray>(context, flags, format, size[1], size[0], 0,
                                                       values.data());
        else if (type == CL_MEM_OBJECT_IMAGE2D_ARRAY)
            image = std::make_shared<cl::Image2DArray>(context, flags, format, size[2], size[0],
                                                       size[1], 0, 0, values.data());
        else if (type == CL_MEM_OBJECT_IMAGE1D)
            image = std::make_shared<cl::Image1D>(context, flags, format, size[0], values.data());
        else if (type == CL_MEM_OBJECT_IMAGE2D)
            image = std::make_shared<cl::Image2D>(context, flags, format, size[0], size[1], 0,
                                                  values.data());
        else
            image = std::make_shared<cl::Image3D>(context, flags, format, size[0], size[1], size[2],
                                                  0, 0, values.data());
        add<T>(name, *image, values.size() * sizeof(T), [=, this](void* to) {
            queue.enqueueReadImage(*image, CL_TRUE, {0, 0, 0}, {size[0], size[1], size[2]}, 0, 0, to);
        });
    }

    const cl::Memory& operator[](const std::string& name) const { return find(name).memory; }

    void swap(const std::string& first, const std::string& second)
    {
        std::swap(entries_.at(first), entries_.at(second));
    }

    /// From a file that has a value of `size` bytes for each frame.
    Bytes valueIn(const std::string& file, std::size_t frame, std::size_t size)
    {
        if (!values_.contains(file))
            values_[file] = load<cl_uchar>(file);
        const Bytes& values = values_[file];
        if (values.size() < (frame + 1) * size)
            throw std::runtime_error(file + " has no value for frame " + std::to_string(frame));
        return {values.data() + frame * size, values.data() + (frame + 1) * size};
    }

    template <typename... Arguments>
    void launch(const Step& step, const Arguments&... arguments)
    {
        cl::Kernel& kernel =
            kernels_.try_emplace(step.kernel, program_, step.kernel.c_str()).first->second;
        cl_uint count = 0;
        (setArgument(kernel, count++, arguments), ...);
        std::array<cl_ulong, 2> failure{};
        std::vector<cl::Buffer> reports;
        while (step.takesAssertBuffers && debug_ && reports.size() < 2)
            kernel.setArg(count++, reports.emplace_back(context, CL_MEM_COPY_HOST_PTR,
                                                        sizeof failure, failure.data()));
        for (std::size_t turn = 0; turn < step.repeat; ++turn) {
            queue.enqueueNDRangeKernel(kernel, step.offset, step.global, step.local);
            // Each launch that waits in the queue takes memory.
            if (++launches_ % 1024 == 0)
                queue.finish();
        }
        if (!reports.empty())
            queue.enqueueReadBuffer(reports[0], CL_TRUE, 0, sizeof failure, failure.data());
        if (failure[0] != 0)
            std::cout << step.kernel << ": assertion failed at line " << failure[0] << '\n';
    }

    /// Does as the flags ask, or else shows the start of each output. Returns the exit status.
    int finish(const std::vector<std::string>& outputs) const
    {
        queue.finish();
        for (const std::string& save : saves_) {
            const std::size_t equals = save.find('=');
            if (equals == std::string::npos)
                throw std::runtime_error("--save takes NAME=FILE, not " + save);
            const Entry& entry = find(save.substr(0, equals));
            std::string bytes(entry.size, '\0');
            entry.read(bytes.data());
            if (!(std::ofstream(save.substr(equals + 1), std::ios::binary) << bytes << std::flush))
                throw std::runtime_error("cannot write " + save.substr(equals + 1));
        }
        for (const std::string& name : prints_)
            find(name).print(name, SIZE_MAX);
        if (prints_.empty() && saves_.empty())
            for (const std::string& name : outputs)
                find(name).print(name, 8);
        return 0;
    }

private:
    struct Entry {
        cl::Memory memory;
        std::size_t size = 0;
        std::function<void(void*)> read;
        std::function<void(const std::string& title, std::size_t most)> print;
    };

    template <typename T>
    void add(const std::string& name, const cl::Memory& memory, std::size_t size,
             const std::function<void(void*)>& read)
    {
        const auto print = [=](const std::string& title, std::size_t most) {
            std::vector<T> values(size / sizeof(T));
            read(values.data());
            std::cout.precision(std::numeric_limits<T>::max_digits10);
            std::cout << title << ':';
            for (std::size_t i = 0; i < std::min(values.size(), most); ++i)
                std::cout << ' ' << +values[i];
            std::cout << (values.size() > most ? " ...\n" : "\n");
        };
        entries_[name] = {memory, size, read, print};
    }

    const Entry& find(const std::string& name) const
    {
        if (!entries_.contains(name))
            throw std::runtime_error("there is no buffer " + name);
        return entries_.at(name);
    }

    template <typename T>
    static void setArgument(cl::Kernel& kernel, cl_uint index, const T& value)
    {
        if constexpr (std::is_same_v<T, Bytes>)
            kernel.setArg(index, value.size(), value.data());
        else
            kernel.setArg(index, value);
    }

    std::filesystem::path home_ = std::filesystem::canonical("/proc/self/exe").parent_path();
    bool debug_;
    std::vector<std::string> prints_;
    std::vector<std::string> saves_;
    cl::Device device_;
    cl::Program program_;
    std::map<std::string, cl::Kernel> kernels_;
    std::map<std::string, Entry> entries_;
    std::map<std::string, Bytes> values_;
    std::size_t launches_ = 0;
};

} // namespace host
