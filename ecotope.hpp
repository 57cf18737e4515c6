// Ecotope's C++ interface; docs/library.md introduces it.
#pragma once

#include "host/gp/gaussian_process.hpp"
#include "host/run/correction.hpp"
#include "host/run/matrices.hpp"
#include "host/run/optimizer.hpp"
#include "host/run/run.hpp"
#include "host/run/suggest.hpp"
