struct __align__(16) Rec { float f[12]; };
__global__ void move(Rec *to, const Rec *from) { to[threadIdx.x] = from[threadIdx.x]; }
void go(Rec *a, Rec *b) { move<<<1, 64>>>(a, b); }
