// Fluid: two jets of ink collide. Press Play, and drag on the picture to stir.
//
// A cell holds its velocity in x and y, and its density in z. Look at `now` as Arrows.

float4 at(__global const float4* field, int2 cell)
{
    int2 size = (int2)(get_global_size(0), get_global_size(1));
    cell = clamp(cell, (int2)(0), size - 1);
    return field[cell.y * size.x + cell.x];
}

float4 between(__global const float4* field, float2 place)
{
    int2 cell = convert_int2(floor(place));
    float2 part = place - floor(place);
    return mix(mix(at(field, cell), at(field, cell + (int2)(1, 0)), part.x),
               mix(at(field, cell + (int2)(0, 1)), at(field, cell + 1), part.x), part.y);
}

float near(float2 place, float2 centre, float radius)
{
    return max(1 - dot(place - centre, place - centre) / (radius * radius), 0.0f);
}

__kernel void flow(__global const float4* now, __global float4* next, __global const float4* ink,
                   __global float4* next_ink, float viscosity, float force, float sway, float3 hand)
{
    int2 cell = (int2)(get_global_id(0), get_global_id(1));
    float2 place = convert_float2(cell), size = (float2)(get_global_size(0), get_global_size(1));
    float4 own = at(now, cell);
    float4 left = at(now, cell - (int2)(1, 0)), right = at(now, cell + (int2)(1, 0));
    float4 up = at(now, cell - (int2)(0, 1)), down = at(now, cell + (int2)(0, 1));

    // What arrives here comes from upstream. Where it piles up, the pressure pushes back.
    float4 moved = between(now, place - own.xy), colour = between(ink, place - own.xy);
    moved.xy += viscosity * (left + right + up + down - 4 * own).xy;
    moved.xy -= 0.2f * (float2)(right.z - left.z, down.z - up.z);
    moved.z = 0.249f * (left + right + up + down).z - 0.2f * (right.x - left.x + down.y - up.y);

    for (int side = -1; side <= 1; side += 2) {
        float jet = near(place, size * (float2)(0.5f + 0.4f * side, 0.5f), 6);
        moved.xy = mix(moved.xy, force * (float2)(-side, sway), jet);
        colour = mix(colour, side < 0 ? (float4)(1, 0.5f, 0.1f, 1) : (float4)(0.1f, 0.6f, 1, 1), jet);
    }
    float2 apart = place - hand.xy;
    float touch = hand.z * near(place, hand.xy, 14);
    moved.xy = mix(moved.xy, 0.15f * (float2)(-apart.y, apart.x), touch);

    int wall = any(cell == 0) || any(place == size - 1);
    int i = cell.y * get_global_size(0) + cell.x;
    next[i] = wall ? (float4)(0, 0, moved.z, 0) : moved;
    next_ink[i] = mix(0.999f * colour, (float4)(1), 0.1f * touch);
}
