// The number of a pixel in its image, for each number of dimensions.
#define PIXEL_NUMBER_1(image, at) at
#define PIXEL_NUMBER_2(image, at) at.y * (ulong)get_image_width(image) + at.x
#define PIXEL_NUMBER_3(image, at)                                                                  \
    (at.z * get_image_height(image) + at.y) * (ulong)get_image_width(image) + at.x
