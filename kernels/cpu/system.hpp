// What Linux lets this process use, its control group's limits included.
#pragma once

#include <cstddef>

namespace ecotope {

int usable_cores();
size_t usable_memory();

}  // namespace ecotope
