// Kernels whose indices come from data, so that no access through them can be proved in bounds.

__kernel void gather(__global const float* table, __global const int* index, __global float* out)
{
    int i = get_global_id(0);
    out[i] = table[index[i]];
}

// Counts in local memory, and then adds the group's counts to the result.
__kernel void histogram(__global const int* values, __global uint* bins, int n)
{
    __local uint own[256];
    own[get_local_id(0)] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = get_global_id(0); i < n; i += get_global_size(0))
        atomic_inc(&own[values[i]]);
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&bins[get_local_id(0)], own[get_local_id(0)]);
}

// Rows of 1 to 31 entries, 16 on average.
__kernel void lay_out_rows(__global int* row_start)
{
    uint row = get_global_id(0);
    row_start[row] = row * 16 + (row * 2654435761u >> 20) % 16;
}

// A sparse matrix in CSR form times a vector, one work-item for each row.
__kernel void spmv(__global const int* row_start, __global const int* column,
                   __global const float* value, __global const float* x, __global float* y)
{
    int row = get_global_id(0);
    float sum = 0;
    for (int k = row_start[row]; k < row_start[row + 1]; k++)
        sum += value[k] * x[column[k]];
    y[row] = sum;
}
