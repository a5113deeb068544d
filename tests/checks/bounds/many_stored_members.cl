// run: -g 1 -a out=zeros[2] -a bodies=zeros[12]
typedef struct { float position[3]; float mass; } Body;

kernel void k(global float* out, global Body* bodies)
{
    global float* positions[12];
    for (int i = 0; i < 12; i++)
        positions[i] = bodies[i].position;
    for (int i = 0; i < 12; i++)
        out[0] += positions[i][2];
    out[1] = positions[9][3]; // finds: out-of-bounds: position has 3 elements
}
