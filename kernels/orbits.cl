// Orbits: a thousand bodies circle a sun, and gather into arms and clumps.
//
// Press Play. Then look at `energy` Over frames, and switch on `euler`: its sum begins to drift.

__kernel void scatter(__global float4* bodies, __global const float2* luck)
{
    int i = get_global_id(0);
    float radius = 0.4f + 0.6f * luck[i].x;
    float2 out = (float2)(cospi(2 * luck[i].y), sinpi(2 * luck[i].y));
    // A place in x and y, and a velocity in z and w.
    bodies[i] = (float4)(radius * out, 1.02f * rsqrt(radius) * (float2)(-out.y, out.x));
}

__kernel void orbit(__global const float4* bodies, __global float4* next, __global float* energy,
                    float disc_mass, float dt, int euler)
{
    int i = get_global_id(0), n = get_global_size(0);
    float4 own = bodies[i];
    // The small constants keep a near miss from flinging a body away.
    float sun = rsqrt(dot(own.xy, own.xy) + 0.001f), potential = -sun;
    float2 pull = -own.xy * sun * sun * sun;
    for (int j = 0; j < n; j++) {
        float2 apart = bodies[j].xy - own.xy;
        float nearness = rsqrt(dot(apart, apart) + 0.001f);
        pull += disc_mass / n * nearness * nearness * nearness * apart;
        potential -= disc_mass / n * nearness / 2;
    }
    float2 velocity = own.zw + dt * pull;
    next[i] = (float4)(own.xy + dt * (euler ? own.zw : velocity), velocity);
    energy[i] = (dot(own.zw, velocity) / 2 + potential) / n;
}
