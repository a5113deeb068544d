// device: cpu
// run: -g 2 -l 1 --timeout 0.5 
__kernel void counting(__global volatile float* out)
{
    float x = 0;
    for (;;) { // finds: timeout: repeats
        x += 1;
        out[0] = x;
        if (x > 1e9f)
            break;
    }
}
