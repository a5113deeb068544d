// Mandelbrot: a buffer with a shape shows as a picture.
//
// Choose Run > Run as I type, look at Buffers, and change the numbers.

__kernel void mandelbrot(__global float* shade, int iterations)
{
    float2 centre = (float2)(-0.6f, 0.0f);
    float span = 3.2f;

    int x = get_global_id(0), y = get_global_id(1);
    float2 size = (float2)(get_global_size(0), get_global_size(1));
    float2 c = centre + ((float2)(x, y) - size / 2) * span / size.x;
    float2 z = 0;
    int turn = 0;
    for (; turn < iterations && dot(z, z) < 4; turn++)
        z = (float2)(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;
    // A point near the origin never escapes.
    assert(turn == iterations || length(c) > 0.25f);
    shade[y * get_global_size(0) + x] = sqrt((float)turn / iterations);
}
