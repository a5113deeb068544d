// The tests of an image's coordinates, format and sampler. `flags` are those of the sampler.

#define IS_INSIDE(at, size) at >= 0 && at < size

// A float names the pixel that it rounds down to, so the far edge itself is outside.
#define FLOAT_IS_INSIDE(at, size, flags, normalized) at >= 0 && at < (flags & normalized ? 1 : size)

#define IS_DEFINED(flags, addressMask, isInside) (flags & addressMask) != 0 || (isInside)

// As the host numbers it.
#define CHANNEL_TYPE_OF(image) (get_image_channel_data_type(image) - CLK_SNORM_INT8 + 0x10D0)

// `set` has a bit for each value from `first` on.
#define IS_AMONG(value, first, set) (set >> (value - first) & 1)
