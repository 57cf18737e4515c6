// A mass on a spring, pushed by a series of forces: where does it end, and how fast?
#include "kernels/evaluation.hpp"

namespace ecotope::problems {

struct Spring {
  int pushes = 20;
  float stiffness = 2;

  void parameters(auto& visit) { visit("stiffness", stiffness, "Of the spring", 0, 100); }

  void setup(auto& setup) {
    setup.bounded_genes(pushes, -1, 1);
    setup.measure("final position", -1, 1);
    setup.measure("final speed", -1.5, 1.5);
    setup.qd_score_offset(-pushes);
  }

  ECOTOPE_FN void evaluate(Trial<float>& trial) const {
    float position = 0, speed = 0, effort = 0;
    for (int i = 0; i < pushes; ++i) {
      speed += 0.1f * (trial.gene(i) - stiffness * sin(position));
      position += 0.1f * speed;
      effort += trial.gene(i) * trial.gene(i);
    }
    trial.set_objective(-effort);
    trial.set_measure(0, position);
    trial.set_measure(1, speed);
  }
};

}  // namespace ecotope::problems
