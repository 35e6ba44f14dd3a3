// The host's side of the runtime, as far as it decides a launch. Allocations and copies are in
// host/library.rs.
enum cudaError_t { cudaSuccess };
typedef cudaError_t cudaError;
typedef struct CUstream_st* cudaStream_t;
typedef struct CUevent_st* cudaEvent_t;
typedef unsigned long long cudaGraphConditionalHandle;
enum { cudaStreamDefault, cudaStreamNonBlocking };

struct cudaExtent { size_t width, height, depth; };
struct cudaPitchedPtr { void* ptr; size_t pitch, xsize, ysize; };
cudaExtent make_cudaExtent(size_t width, size_t height, size_t depth) { return {width, height, depth}; }
// Rows are padded to the alignment of textures.
template <class T> cudaError_t cudaMallocPitch(T** pointer, size_t* pitch, size_t width, size_t height) {
  *pitch = (width + 511) / 512 * 512;
  return cudaMalloc(pointer, *pitch * height);
}
cudaError_t cudaMalloc3D(cudaPitchedPtr* to, cudaExtent extent) {
  to->xsize = extent.width;
  to->ysize = extent.height;
  return cudaMallocPitch(&to->ptr, &to->pitch, extent.width, extent.height * extent.depth);
}

// What `__builtin_device` can be asked.
enum __device_property { __SMS, __MAJOR, __MINOR, __STATIC_SHARED, __MOST_SHARED, __L2_BYTES, __THREADS_PER_SM };
// A field that is left out is unknown.
struct cudaDeviceProp {
  int multiProcessorCount, major, minor, warpSize, l2CacheSize;
  int maxThreadsPerBlock, maxThreadsPerMultiProcessor, maxThreadsDim[3], maxGridSize[3];
  size_t sharedMemPerBlock, sharedMemPerBlockOptin;
};
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* p, int device) {
  p->multiProcessorCount = __builtin_device(__SMS);
  p->major = __builtin_device(__MAJOR);
  p->minor = __builtin_device(__MINOR);
  p->warpSize = 32;
  p->l2CacheSize = __builtin_device(__L2_BYTES);
  p->maxThreadsPerBlock = p->maxThreadsDim[0] = p->maxThreadsDim[1] = p->major < 2 ? 512 : 1024;
  p->maxThreadsDim[2] = 64;
  p->maxThreadsPerMultiProcessor = __builtin_device(__THREADS_PER_SM);
  p->maxGridSize[0] = p->major < 3 ? 65535 : INT_MAX;
  p->maxGridSize[1] = 65535;
  p->maxGridSize[2] = p->major < 2 ? 1 : 65535;
  p->sharedMemPerBlock = __builtin_device(__STATIC_SHARED);
  p->sharedMemPerBlockOptin = __builtin_device(__MOST_SHARED);
  return cudaSuccess;
}
enum cudaDeviceAttr {
  cudaDevAttrMaxThreadsPerBlock, cudaDevAttrWarpSize, cudaDevAttrMultiProcessorCount,
  cudaDevAttrMaxThreadsPerMultiProcessor, cudaDevAttrMaxSharedMemoryPerBlock,
  cudaDevAttrComputeCapabilityMajor, cudaDevAttrComputeCapabilityMinor
};
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  cudaDeviceProp p;
  cudaGetDeviceProperties(&p, device);
  int values[] = {p.maxThreadsPerBlock, p.warpSize, p.multiProcessorCount, p.maxThreadsPerMultiProcessor,
                  p.sharedMemPerBlock, p.major, p.minor};
  *value = values[attribute];
  return cudaSuccess;
}
cudaError_t cudaGetDeviceCount(int* count) { *count = 1; return cudaSuccess; }
cudaError_t cudaGetDevice(int* device) { *device = 0; return cudaSuccess; }

// From the header of NVIDIA's samples, which a paste lacks. With no arguments there is no flag.
bool checkCmdLineFlag(int argc, const char** argv, const char* name) { return argc > 1 && __builtin_unknown(); }
