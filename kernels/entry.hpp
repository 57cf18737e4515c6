#pragma once

namespace ecotope {

/// The instruction sets that each kernel is compiled for.
enum class Backend { scalar, avx2, avx512, gpu };

/// The address of a kernel's code for one backend. Only declared here: ECOTOPE_INSTANTIATE, in the
/// source file beside the kernel's header, defines it.
template <Backend backend, class Kernel>
const void* entry();

}  // namespace ecotope
