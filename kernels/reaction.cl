// Reaction and diffusion: two chemicals make a pattern, in the model of Gray and Scott.
//
// Press Play. Small changes of `feed` and `kill` turn the stripes into spots, or wipe them out.

__kernel void react(__global const float2* now, __global float2* next, __global float* shade,
                    float feed, float kill)
{
    int x = get_global_id(0), y = get_global_id(1);
    int w = get_global_size(0), h = get_global_size(1);
    float2 own = now[y * w + x];
    float2 around = now[y * w + max(x - 1, 0)] + now[y * w + min(x + 1, w - 1)] +
                    now[max(y - 1, 0) * w + x] + now[min(y + 1, h - 1) * w + x];
    float turned = own.x * own.y * own.y;
    next[y * w + x] = own + (float2)(0.2f, 0.1f) * (around - 4 * own) +
                      (float2)(feed * (1 - own.x) - turned, turned - (feed + kill) * own.y);
    shade[y * w + x] = 2.5f * own.y;
}
