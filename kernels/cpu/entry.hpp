// Runs a share of a kernel's indices on one CPU thread.
#pragma once

#include "kernels/cpu/team.hpp"

namespace ecotope::ECOTOPE_BACKEND {

template <class Kernel>
__attribute__((flatten)) void kernel_main(const void* argument, const CpuWork& work) {
  // A local copy tells the compiler that the kernel's stores cannot change its views.
  const Kernel kernel = *static_cast<const Kernel*>(argument);
  const int run = work.run;
  const int end = work.end;
  if constexpr (Kernel::shape == Shape::item) {
    for (int i = work.begin; i < end; ++i) kernel(run, i);
  } else if constexpr (Kernel::shape == Shape::lanes) {
    for (int i = work.begin; i < end; i += Lanes<Real>::width) kernel(Lanes<Real>{}, run, i);
  } else {
    const Team team(work);
    for (int i = work.begin; i < end; ++i) kernel(team, run, i);
  }
}

}  // namespace ecotope::ECOTOPE_BACKEND
