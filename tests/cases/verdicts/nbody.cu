__global__ void k(float4* o, const float4* p, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x; float4 me = p[i]; float s = 0; for (int j = 0; j < n; j++) { float4 q = p[j]; s += q.x * me.x + q.y + q.z + q.w; } o[i].x = s; }
int main() { int n = 1 << 20; k<<<n / 1024, 1024>>>(o, p, n); }
