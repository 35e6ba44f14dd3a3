// What CUDA's and C's headers declare, as far as it can be said in CUDA. The rest is in lower/intrinsic.rs.
#define __CUDACC__ 1
#define __cplusplus 201703
#define CUDART_VERSION 13000
#define NULL 0
#define CHAR_BIT 8
#define UCHAR_MAX 255
#define INT_MAX 2147483647
#define INT_MIN (-INT_MAX - 1)
#define UINT_MAX 4294967295u
#define RAND_MAX INT_MAX
#define FLT_MAX 3.402823466e38f
#define FLT_MIN 1.175494351e-38f
#define FLT_EPSILON 1.192092896e-7f
#define DBL_MAX 1.7976931348623157e308
#define INFINITY 1e99f
#define CUDART_INF_F INFINITY
#define M_PI 3.14159265358979323846

template <class T> __device__ void swap(T& a, T& b) { T t = a; a = b; b = t; }
template <class T> __device__ void sincosf(T x, T* s, T* c) { *s = sin(x); *c = cos(x); }
#define __sincosf sincosf
#define sincos sincosf

struct thread_block {
  __device__ void sync() { __syncthreads(); }
  __device__ unsigned size() { return blockDim.x * blockDim.y * blockDim.z; }
  __device__ unsigned thread_rank() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }
  __device__ dim3 group_index() { return blockIdx; }
  __device__ dim3 thread_index() { return threadIdx; }
};
template <int N> struct thread_block_tile {
  __device__ void sync() { __syncwarp(); }
  __device__ unsigned size() { return N; }
  __device__ unsigned thread_rank() { return thread_block().thread_rank() % N; }
  __device__ unsigned meta_group_rank() { return thread_block().thread_rank() / N; }
  template <class T> __device__ T shfl(T v, int lane) { return __shfl(v, lane, N); }
  template <class T> __device__ T shfl_up(T v, int by) { return __shfl_up(v, by, N); }
  template <class T> __device__ T shfl_down(T v, int by) { return __shfl_down(v, by, N); }
  template <class T> __device__ T shfl_xor(T v, int by) { return __shfl_xor(v, by, N); }
};
__device__ thread_block this_thread_block() { return thread_block(); }
template <int N> __device__ thread_block_tile<N> tiled_partition(thread_block) { return thread_block_tile<N>(); }
template <class T> __device__ void sync(T group) { group.sync(); }
