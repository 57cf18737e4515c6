// A fully connected controller whose weights are a trial's genes: ReLU in the hidden layers, tanh
// at the output. Each layer's genes are its biases, then its weights as [input][output].
#pragma once

#include "kernels/core/math.hpp"

namespace ecotope {

using HiddenSizes = IntList<8>;

struct StartDeviations {
  float bias, weight;
};

/// One hidden layer, or none, of a size known at compile time, so that all weights stay in
/// registers.
template <class Trial, int Inputs, int Hidden, int Outputs>
class StaticNetwork {
 public:
  using Real = typename Trial::Real;

  ECOTOPE_FN explicit StaticNetwork(const Trial& trial) {
    if constexpr (Hidden > 0) hidden_.read(trial, 0);
    output_.read(trial, (Inputs + 1) * Hidden);
  }

  ECOTOPE_FN void operator()(const Real (&inputs)[Inputs], Real (&outputs)[Outputs]) const {
    Real last[last_size];
    ECOTOPE_UNROLL
    for (int unit = 0; unit < last_size; ++unit) {
      if constexpr (Hidden > 0) {
        last[unit] = max(hidden_(inputs, unit), 0.0f);
      } else {
        last[unit] = inputs[unit];
      }
    }
    ECOTOPE_UNROLL
    for (int unit = 0; unit < Outputs; ++unit) outputs[unit] = tanh(output_(last, unit));
  }

 private:
  static constexpr int last_size = Hidden > 0 ? Hidden : Inputs;

  template <int From, int To>
  struct Layer {
    Real weights[To][From + 1];

    ECOTOPE_FN void read(const Trial& trial, int first_gene) {
      ECOTOPE_UNROLL
      for (int unit = 0; unit < To; ++unit) {
        ECOTOPE_UNROLL
        for (int i = 0; i <= From; ++i) weights[unit][i] = trial.gene(first_gene + i * To + unit);
      }
    }

    ECOTOPE_FN Real operator()(const Real (&inputs)[From], int unit) const {
      Real sum = weights[unit][0];
      ECOTOPE_UNROLL
      for (int i = 0; i < From; ++i) sum = fma(inputs[i], weights[unit][i + 1], sum);
      return sum;
    }
  };

  Layer<Inputs, last_size> hidden_;
  Layer<last_size, Outputs> output_;
};

/// Any hidden layers. Weights are read where they lie, and activations go through scratch.
template <class Trial, int Inputs, int Outputs>
class DynamicNetwork {
 public:
  using Real = typename Trial::Real;

  ECOTOPE_FN DynamicNetwork(Trial& trial, const HiddenSizes& hidden)
      : trial_(trial), hidden_(hidden) {}

  ECOTOPE_FN void operator()(const Real (&inputs)[Inputs], Real (&outputs)[Outputs]) const {
    ECOTOPE_UNROLL
    for (int i = 0; i < Inputs; ++i) trial_.set_scratch(i, inputs[i]);
    Layer layer{0, 0, Inputs, 0};
    for (int depth = 0; depth < hidden_.size; ++depth) {
      layer.to = hidden_.values[depth];
      const int first_output = layer.first_input + layer.from;
      const auto keep = [&](int unit, Real sum) {
        trial_.set_scratch(first_output + unit, max(sum, 0.0f));
      };
      int unit = 0;
      for (; unit + 4 <= layer.to; unit += 4) weigh<4>(layer, unit, keep);
      for (; unit < layer.to; ++unit) weigh<1>(layer, unit, keep);
      layer = {layer.first_gene + (layer.from + 1) * layer.to, first_output, layer.to, 0};
    }
    layer.to = Outputs;
    weigh<Outputs>(layer, 0, [&](int unit, Real sum) { outputs[unit] = tanh(sum); });
  }

 private:
  struct Layer {
    int first_gene, first_input, from, to;
  };

  /// Several units at once share each input and hide the latency of their sums.
  template <int Units, class Keep>
  ECOTOPE_FN void weigh(const Layer& layer, int first_unit, Keep keep) const {
    int gene = layer.first_gene + first_unit;
    Real sums[Units];
    ECOTOPE_UNROLL
    for (int k = 0; k < Units; ++k) sums[k] = trial_.gene(gene + k);
    for (int i = 0; i < layer.from; ++i) {
      const Real input = trial_.scratch(layer.first_input + i);
      gene += layer.to;
      ECOTOPE_UNROLL
      for (int k = 0; k < Units; ++k) sums[k] = fma(input, trial_.gene(gene + k), sums[k]);
    }
    ECOTOPE_UNROLL
    for (int k = 0; k < Units; ++k) keep(first_unit + k, sums[k]);
  }

  Trial& trial_;
  const HiddenSizes& hidden_;
};

/// The controllers of a problem, whose default has `Hidden` units in one layer, or none.
template <int Inputs, int Hidden, int Outputs>
struct Networks {
  /// `start(inputs)` gives the standard deviations of a layer's random biases and weights.
  template <class Setup, class Start>
  static void declare(Setup& setup, const HiddenSizes& hidden, Start start) {
    int inputs = Inputs;
    i64 units = inputs;
    for (int layer = 0; layer <= hidden.size; ++layer) {
      const int size = layer < hidden.size ? hidden.values[layer] : Outputs;
      const auto [bias, weight] = start(inputs);
      setup.genes(size, -1.7320508f * bias, 1.7320508f * bias);
      setup.genes(i64{inputs} * size, -1.7320508f * weight, 1.7320508f * weight);
      units += size;
      inputs = size;
    }
    if (!is_default(hidden)) setup.scratch(units);
  }

  /// Calls `body(network)`.
  template <class Trial, class Body>
  ECOTOPE_FN static void use(Trial& trial, const HiddenSizes& hidden, Body body) {
    if (is_default(hidden)) {
      body(StaticNetwork<Trial, Inputs, Hidden, Outputs>(trial));
    } else {
      body(DynamicNetwork<Trial, Inputs, Outputs>(trial, hidden));
    }
  }

 private:
  ECOTOPE_FN static bool is_default(const HiddenSizes& hidden) {
    return Hidden == 0 ? hidden.size == 0 : hidden.size == 1 && hidden.values[0] == Hidden;
  }
};

}  // namespace ecotope
