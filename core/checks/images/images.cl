// The tests of an image's coordinates. `flags` are those of the sampler.

#define SIZE_OF(image, axis) get_image_##axis(image)

#define IS_INSIDE(at, size) at >= 0 && at < size

// A float names the pixel that it rounds down to, so the far edge itself is outside.
#define FLOAT_IS_INSIDE(at, size, flags, normalized) at >= 0 && at < (flags & normalized ? 1 : size)

#define IS_DEFINED(flags, addressMask, isInside) (flags & addressMask) != 0 || (isInside)
