// A fully connected controller whose weights are a trial's genes: ReLU in the hidden layers, tanh
// at the output. Each layer's genes are its biases, then its weights as [input][output].
#pragma once

#include "kernels/core/math.hpp"

namespace ecotope {

using HiddenSizes = IntList<8>;

/// One hidden layer of a size known at compile time, so that all weights stay in registers.
template <int Hidden>
struct StaticShape {
  ECOTOPE_FN static bool matches(const HiddenSizes& sizes) {
    return sizes.size == 1 && sizes.values[0] == Hidden;
  }
};

/// Any hidden layers. Weights are read where they lie, and activations go through scratch.
struct DynamicShape {
  const HiddenSizes& hidden;
};

/// Declares the genes, with LeCun's uniform start for weights and zero for biases, and the scratch.
template <class Setup>
void declare_network(Setup& setup, int inputs, const HiddenSizes& hidden, int outputs) {
  i64 units = inputs;
  for (int layer = 0; layer <= hidden.size; ++layer) {
    const int size = layer < hidden.size ? hidden.values[layer] : outputs;
    const float limit = sqrt(3.0f / static_cast<float>(inputs));
    setup.genes(size, 0.0f, 0.0f);
    setup.genes(i64{inputs} * size, -limit, limit);
    units += size;
    inputs = size;
  }
  if (!StaticShape<8>::matches(hidden)) setup.scratch(units);
}

template <class Trial, int Inputs, int Outputs, class NetworkShape>
class Network;

template <class Trial, int Inputs, int Outputs, int Hidden>
class Network<Trial, Inputs, Outputs, StaticShape<Hidden>> {
 public:
  using Real = typename Trial::Real;

  ECOTOPE_FN Network(const Trial& trial, StaticShape<Hidden> /*shape*/) {
    ECOTOPE_UNROLL
    for (int unit = 0; unit < Hidden; ++unit) hidden_.read(trial, 0, unit);
    ECOTOPE_UNROLL
    for (int unit = 0; unit < Outputs; ++unit) output_.read(trial, (Inputs + 1) * Hidden, unit);
  }

  ECOTOPE_FN void operator()(const Real (&inputs)[Inputs], Real (&outputs)[Outputs]) const {
    Real hidden[Hidden];
    ECOTOPE_UNROLL
    for (int unit = 0; unit < Hidden; ++unit) hidden[unit] = max(hidden_(inputs, unit), 0.0f);
    ECOTOPE_UNROLL
    for (int unit = 0; unit < Outputs; ++unit) outputs[unit] = tanh(output_(hidden, unit));
  }

 private:
  template <int From, int To>
  struct Layer {
    Real weights[To][From + 1];

    ECOTOPE_FN void read(const Trial& trial, int first_gene, int unit) {
      ECOTOPE_UNROLL
      for (int i = 0; i <= From; ++i) weights[unit][i] = trial.gene(first_gene + i * To + unit);
    }

    ECOTOPE_FN Real operator()(const Real (&inputs)[From], int unit) const {
      Real sum = weights[unit][0];
      ECOTOPE_UNROLL
      for (int i = 0; i < From; ++i) sum = fma(inputs[i], weights[unit][i + 1], sum);
      return sum;
    }
  };

  Layer<Inputs, Hidden> hidden_;
  Layer<Hidden, Outputs> output_;
};

template <class Trial, int Inputs, int Outputs>
class Network<Trial, Inputs, Outputs, DynamicShape> {
 public:
  using Real = typename Trial::Real;

  ECOTOPE_FN Network(Trial& trial, DynamicShape shape) : trial_(trial), hidden_(shape.hidden) {}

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

}  // namespace ecotope
