#include <R.h>
#include <Rinternals.h>

enum { LANES = 32 };

typedef struct {
  double s, e, i, r;
} state;

static inline state seir(state y, double beta, double sigma, double gamma) {
  const double infection = beta * y.s * y.i / (1 + 5 * y.i);
  const double recovery = gamma * y.i / (1 + 2 * y.i);
  return (state){-infection, infection - sigma * y.e, sigma * y.e - recovery, recovery};
}

static inline state plus(state y, double h, state k) {
  return (state){y.s + h * k.s, y.e + h * k.e, y.i + h * k.i, y.r + h * k.r};
}

static inline void rk4(double *s, double *e, double *i, double *r, double beta, double sigma,
                       double gamma, double dt) {
  const state y = {*s, *e, *i, *r};
  const state k1 = seir(y, beta, sigma, gamma);
  const state k2 = seir(plus(y, dt / 2, k1), beta, sigma, gamma);
  const state k3 = seir(plus(y, dt / 2, k2), beta, sigma, gamma);
  const state k4 = seir(plus(y, dt, k3), beta, sigma, gamma);
  const state next = plus(y, dt / 6, plus(plus(plus(k1, 2, k2), 2, k3), 1, k4));
  *s = next.s, *e = next.e, *i = next.i, *r = next.r;
}

SEXP baseline(SEXP params_, SEXP y0_, SEXP dt_, SEXP steps_) {
  const int n = nrows(params_), steps = asInteger(steps_);
  const double *params = REAL(params_), *y0 = REAL(y0_), dt = asReal(dt_);
  SEXP out = PROTECT(allocMatrix(REALSXP, n, 2));
  double *outcome = REAL(out);

/* A block of parameter sets is stepped together, one to a SIMD lane. */
#pragma omp parallel for
  for (int first = 0; first < n; first += LANES) {
    const int lanes = n - first < LANES ? n - first : LANES;
    const double *beta = params + first, *sigma = beta + n, *gamma = sigma + n;
    double S[LANES], E[LANES], I[LANES], R[LANES], peak[LANES];
    for (int l = 0; l < lanes; l++)
      S[l] = y0[0], E[l] = y0[1], peak[l] = I[l] = y0[2], R[l] = y0[3];
    for (int step = 0; step < steps; step++) {
#pragma omp simd
      for (int l = 0; l < lanes; l++) {
        rk4(S + l, E + l, I + l, R + l, beta[l], sigma[l], gamma[l], dt);
        peak[l] = I[l] > peak[l] ? I[l] : peak[l];
      }
    }
    for (int l = 0; l < lanes; l++) {
      outcome[first + l] = peak[l];
      outcome[first + l + n] = R[l];
    }
  }
  UNPROTECT(1);
  return out;
}
