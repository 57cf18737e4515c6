// The soft robot one site at a time, with the same compiler options as its vectors.
#include "problems/soft_robot/soft_robot.hpp"

namespace ecotope::problems {

template <class Team>
struct ScalarTeam : Team {
  template <class Body>
  ECOTOPE_FN void for_lanes(int count, Body body) const {
    Team::for_each(count, [&](int i) { body(Lanes<float>{}, i); });
  }
};

struct ScalarSoftRobot : SoftRobot {
  template <class Team>
  ECOTOPE_FN void evaluate(const Team& team, Trial<float>& trial) const {
    SoftRobot::evaluate(ScalarTeam<Team>{team}, trial);
  }
};

}  // namespace ecotope::problems
