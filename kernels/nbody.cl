// N-body: structs as arguments, and two steps that share them.
//
// Every body pulls on every other. `pull` must read all the old places before
// `move` changes any, and so they are two steps.

typedef struct {
    float3 place;
    float3 velocity;
    float mass;
} Body;

__kernel void pull(__global Body* bodies, int n, float dt)
{
    int i = get_global_id(0);
    float3 force = 0;
    for (int j = 0; j < n; j++) {
        float3 apart = bodies[j].place - bodies[i].place;
        // The small constant keeps a body's pull on itself from being 0 / 0.
        float nearness = rsqrt(dot(apart, apart) + 0.01f);
        force += bodies[j].mass * nearness * nearness * nearness * apart;
    }
    assert(all(isfinite(force)));
    bodies[i].velocity += dt * force;
}

__kernel void move(__global Body* bodies, float dt)
{
    int i = get_global_id(0);
    bodies[i].place += dt * bodies[i].velocity;
}
