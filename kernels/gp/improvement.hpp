// The logarithm of expected improvement (Ament and others 2023), which does not underflow.
#pragma once

#include "kernels/gp/process.hpp"

namespace ecotope::gp {

/// And, up to one positive factor, its derivatives by the mean and the standard deviation.
template <class Double>
struct Improvement {
  Double logarithm, by_mean, by_deviation;
};

/// EI = sigma h(z), with z = excess / sigma and h = phi + z Phi. For t = |z|, h(-t) = phi(t) g(t)
/// and h(t) = t + h(-t). The polynomial is a Chebyshev fit of g (t + 4)^2 in (t - 4) / (t + 4).
template <class Double>
ECOTOPE_FN Improvement<Double> log_improvement(Double excess, Double deviation) {
  const Double sigma = max(deviation, Double(1e-30));
  const Double z = wide::clamp(excess / sigma, -1e100, 1e100);
  const Double t = max(max(z, -z), Double(0.0));
  const Double inverse = 1.0 / (t + 4.0);
  const Double g =
      inverse * inverse *
      wide::polynomial((t - 4.0) * inverse, 3.416989974128426, -4.988360931375156,
                       4.313851553608171, -2.475730901239927, 0.851461065451431,
                       -0.0610689336533375, -0.08967105007530092, 0.030028890529206025,
                       0.008221571567633725, -0.005744876461298843, -0.001021412890978404,
                       0.0010356668165823954, 0.00021554874417476625, -0.0001859204240909824,
                       -6.0719510609081613e-05, 3.057801378211478e-05, 1.6514761195291113e-05,
                       -3.7754653915032587e-06, -3.4262926966838854e-06, 1.8222547513327138e-07,
                       3.805085887153733e-07, 2.1034166030888256e-08);
  const Double log_phi = fma(t * t, Double(-0.5), Double(-0.9189385332046727));
  const Double phi = wide::exp(max(log_phi, Double(-100.0)));
  // Phi(-t) / phi(t), by its series where the difference would cancel.
  const Double mills = select(t < Double(1e-5), 1.2533141373155003 - t, (1.0 - g) / t);
  const auto below = z < Double(0.0);
  return {wide::log(sigma * select(below, g, fma(phi, g, t))) + select(below, log_phi, Double(0.0)),
          select(below, mills, fma(-phi, mills, Double(1.0))), select(below, Double(1.0), phi)};
}

}  // namespace ecotope::gp
