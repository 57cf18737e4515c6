#include "host/cluster/cluster.hpp"

#include <dlfcn.h>

#include <algorithm>

#include "host/system.hpp"

namespace ecotope {

std::unique_ptr<Cluster> join_cluster() {
  const auto is_set = [](const char* name) { return std::getenv(name) != nullptr; };
  if (std::ranges::none_of(std::array{"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "PMIX_RANK"}, is_set))
    return nullptr;
  // Open MPI's plug-ins need its symbols to be global.
  void* module =
      dlopen((library_file().parent_path() / "libecotope_mpi.so").c_str(), RTLD_NOW | RTLD_GLOBAL);
  if (module == nullptr)
    throw InputError(std::string("an MPI launcher started this, but MPI cannot be used: ") +
                     dlerror());
  std::unique_ptr<Cluster> cluster(
      reinterpret_cast<Cluster* (*)()>(dlsym(module, "ecotope_cluster"))());
  if (cluster->size > 1) return cluster;
  cluster->finish();
  return nullptr;
}

}  // namespace ecotope
