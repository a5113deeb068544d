// run: -g 1
#include "absent.h" // finds: build: name its folder with -I
__kernel void lost(void) {}
