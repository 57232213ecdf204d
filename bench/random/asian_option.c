#include <R.h>
#include <Rinternals.h>
#include <math.h>

/* Serial: the draws come from R's generator, in the order R makes them. */
SEXP baseline(SEXP n_paths_, SEXP n_steps_, SEXP spot_, SEXP strike_, SEXP r_, SEXP sigma_,
              SEXP tau_) {
  const int n_paths = asInteger(n_paths_), n_steps = asInteger(n_steps_);
  const double spot = asReal(spot_), strike = asReal(strike_), r = asReal(r_);
  const double sigma = asReal(sigma_), tau = asReal(tau_), dt = tau / n_steps;
  const double drift = (r - sigma * sigma / 2) * dt, vol = sigma * sqrt(dt);
  double total = 0;

  GetRNGstate();
  for (int i = 0; i < n_paths; i++) {
    double log_return = 0, path_sum = 0;
    for (int t = 0; t < n_steps; t++) {
      log_return += drift + vol * norm_rand();
      path_sum += spot * exp(log_return);
    }
    double payoff = path_sum / n_steps - strike;
    total += payoff > 0 ? payoff : 0;
  }
  PutRNGstate();
  return ScalarReal(exp(-r * tau) * (total / n_paths));
}
