// PoCL inlines every function that asks for an id, so a helper gets them from its kernel.
typedef struct {
    ulong x, y, z, local_size;
} __clyde_own_ids;

__CLYDE_INLINE void __clyde_keep_ids(__private __clyde_own_ids* ids, ulong x, ulong y, ulong z, ulong local_size)
{
    __clyde_own_ids own = {x, y, z, local_size};
    *ids = own;
}

#undef __CLYDE_IDS
#define __CLYDE_IDS __clyde_ids->x, __clyde_ids->y, __clyde_ids->z, __clyde_ids->local_size

// A function that is only `inline` would have no definition to call.
#undef inline
#define inline
#define __inline
#define __inline__
