#ifdef NDEBUG
#define CHECK_PARAMETERS
#define CHECK(condition, value)
#else
#define CHECK_PARAMETERS , __global ulong* assert, __global float* assert_real
#define CHECK(condition, value) \
    if (!(condition)) { assert[0] = __LINE__; assert[1] = (value); assert_real[0] = (value); }
#endif
