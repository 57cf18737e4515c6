#include "host/parts/cvt_archive.hpp"
#include "host/parts/grid_archive.hpp"

namespace ecotope {

const std::vector<ArchivePart>& archive_parts() {
  static const std::vector parts{ArchivePart::of<GridArchive>(), ArchivePart::of<CvtArchive>()};
  return parts;
}

}  // namespace ecotope
