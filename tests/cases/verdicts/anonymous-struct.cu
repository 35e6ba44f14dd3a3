typedef struct { int left, right; } Pair;
__global__ void set(Pair *p) { p[threadIdx.x].Left = 1; }
