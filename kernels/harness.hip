// The harness's own device code. It includes nothing, so that hipRTC and NVRTC both take it as it is.

// Each thread writes a value that only a working device would: a function of its index and the seed.
extern "C" __global__ void probe(unsigned* out, unsigned seed) {
    out[threadIdx.x] = (seed + threadIdx.x) * 2654435761u;
}

// The device-lost drill: an ordinary store, to an address that the caller knows is unmapped.
extern "C" __global__ void fault(unsigned* unmapped, unsigned value) {
    unmapped[threadIdx.x] = value;
}
