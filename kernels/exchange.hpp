// Between batches and the row-major arrays of an outside program.
#pragma once

#include "kernels/core/batch.hpp"

namespace ecotope {

enum class Element : int {
  float32,
  float64,
  float16,
  bfloat16,
  int8,
  int16,
  int32,
  int64,
  uint8,
  uint16,
  uint32,
  uint64
};

/// A table of any number type. Strides count elements, and may be negative.
struct Strided {
  const void* data = nullptr;
  Element element = Element::float32;
  i64 row_stride = 0, column_stride = 0;

  ECOTOPE_FN double operator()(i64 row, int column) const {
    const i64 at = row * row_stride + column * column_stride;
    // clang-format off
    switch (element) {
      case Element::float32: return read<float>(at);
      case Element::float64: return read<double>(at);
      case Element::float16: return from_half(static_cast<const unsigned short*>(data)[at]);
      case Element::bfloat16: return static_cast<double>(from_bits(u32{static_cast<const unsigned short*>(data)[at]} << 16));
      case Element::int8: return read<signed char>(at);
      case Element::int16: return read<short>(at);
      case Element::int32: return read<int>(at);
      case Element::int64: return read<i64>(at);
      case Element::uint8: return read<unsigned char>(at);
      case Element::uint16: return read<unsigned short>(at);
      case Element::uint32: return read<u32>(at);
      default: return read<u64>(at);
    }
    // clang-format on
  }

 private:
  template <class T>
  ECOTOPE_FN double read(i64 at) const {
    return static_cast<double>(static_cast<const T*>(data)[at]);
  }

  /// Its bits, moved into a float's places, give the value over 2^112.
  ECOTOPE_FN static double from_half(u32 half) {
    const u32 bits = (half & 0x8000U) << 16 | (half & 0x7fffU) << 13;
    const bool finite = (half & 0x7c00U) != 0x7c00U;
    return static_cast<double>(finite ? from_bits(bits) * 0x1p112f : from_bits(bits | 0x7f800000U));
  }
};

/// Outside, the runs that go on stand one after another, each with all its rows once for each
/// sample.
struct OutsideRows {
  const i64* first = nullptr;  ///< of each run; null for a single one

  ECOTOPE_FN i64 operator()(const Batch& batch, int run, int sample, int row) const {
    return (first == nullptr ? 0 : first[run]) + i64{sample} * batch.runs[run].live + row;
  }
};

/// A row of `out` holds the genes, and then any opponent's.
struct ExportGenes {
  static constexpr Shape shape = Shape::lanes;
  Batch batch;
  OutsideRows outside;
  float* out;
  int width;

  template <class Real>
  ECOTOPE_FN void operator()(Lanes<Real> lanes, int run, int row) const {
    const int rows = min(lanes.width, batch.runs[run].rows() - row);
    const int whole = rows == lanes.width ? batch.dim / 4 * 4 : 0;
    const Columns<float> genes = batch.genes(run, row);
    for (int sample = 0; sample < batch.runs[run].samples && rows > 0; ++sample) {
      float* to = out + outside(batch, run, sample, row) * width;
      for (int first = 0; first < whole; first += 4) {
        lanes.store_quad(to + first, width,
                         {lanes.load(genes.at(first)), lanes.load(genes.at(first + 1)),
                          lanes.load(genes.at(first + 2)), lanes.load(genes.at(first + 3))});
      }
      for (int column = whole; column < width; ++column) {
        const float* from = genes.at(
            column < batch.dim ? column : first_hidden_gene(batch.dim) + column - batch.dim);
        for (int lane = 0; lane < rows; ++lane) to[i64{lane} * width + column] = from[lane];
      }
    }
  }
};

/// The same, from `exact` genes if there are any.
struct ExportDoubles {
  static constexpr Shape shape = Shape::item;
  Batch batch;
  PerRun<double> exact;
  OutsideRows outside;
  double* out;
  int width;

  ECOTOPE_FN void operator()(int run, int row) const {
    for (int i = 0; i < batch.runs[run].samples * width && row < batch.runs[run].rows(); ++i) {
      const int column = i % width, gene = column < batch.dim
                                               ? column
                                               : first_hidden_gene(batch.dim) + column - batch.dim;
      out[outside(batch, run, i / width, row) * width + column] =
          exact.data != nullptr ? exact[run][i64{row} * width + column]
                                : static_cast<double>(batch.genes(run, row)[gene]);
    }
  }
};

/// Without `objectives`, they are zero.
struct ImportScores {
  static constexpr Shape shape = Shape::item;
  Batch batch;
  Strided objectives, measures;
  double sign = 1;
  OutsideRows outside;
  int sample = 0;

  ECOTOPE_FN void operator()(int run, int row) const {
    if (row >= batch.runs[run].rows()) return;
    const i64 from = outside(batch, run, sample, row);
    for (int i = 0; i < batch.objectives.columns; ++i)
      batch.objectives(run, row)[i] = objectives.data == nullptr ? 0 : sign * objectives(from, i);
    for (int i = 0; i < batch.measures.columns; ++i)
      batch.measures(run, row)[i] = static_cast<float>(measures(from, i));
  }
};

}  // namespace ecotope
