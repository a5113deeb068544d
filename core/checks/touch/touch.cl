// Two bits for each byte or pixel of an argument: the lower says that it was read, and the upper
// that it was written.
typedef struct {
    volatile __global uint* bits;
    ulong base;
    ulong size;
} __clyde_touched;

__CLYDE_INLINE int __clyde_touch(__clyde_touched argument, ulong address, ulong size, uint how)
{
    ulong at = address - argument.base;
    const ulong end = at < argument.size && size <= argument.size - at ? at + size : 0;
    for (; at < end; at = (at | 15) + 1) {
        const uint count = min(end - at, 16 - (at & 15));
        const uint mask = 0x55555555u * how >> (32 - 2 * count) << 2 * (uint)(at & 15);
        // Reading first spares the atomic where many work-items touch one element.
        if ((argument.bits[at / 16] & mask) != mask)
            atomic_or(&argument.bits[at / 16], mask);
    }
    return 0;
}
