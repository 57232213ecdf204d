# Fatigue damage of a stress history: rainflow counting, Goodman's correction and Miner's rule.
workload(
  kind = "serial",
  f = function(stress, ultimate, strength, exponent) {
    turning <- which(diff(sign(diff(stress))) != 0) + 1
    peaks <- stress[c(1, turning, length(stress))]
    wear <- function(a, b) {
      amplitude <- abs(a - b) / 2 / (1 - (a + b) / 2 / ultimate)
      (amplitude / strength)^exponent
    }
    stack <- numeric(length(peaks))
    top <- 0
    cycles <- 0
    damage <- 0
    for (peak in peaks) {
      top <- top + 1
      stack[top] <- peak
      while (top >= 4) {
        inner <- abs(stack[top - 1] - stack[top - 2])
        if (inner > abs(peak - stack[top - 1]) || inner > abs(stack[top - 2] - stack[top - 3])) {
          break
        }
        damage <- damage + wear(stack[top - 1], stack[top - 2])
        cycles <- cycles + 1
        top <- top - 2
        stack[top] <- peak
      }
    }
    residue <- stack[seq_len(top)]
    damage <- damage + sum(wear(residue[-1], residue[-top])) / 2
    list(cycles = cycles + (top - 1) / 2, damage = damage)
  },
  args = function(scale = 1) {
    set.seed(105)
    sway <- stats::filter(rnorm(round(2e6 * scale)), c(1.2, -0.5), method = "recursive")
    list(stress = 60 + 15 * as.numeric(sway), ultimate = 600, strength = 400, exponent = 4.5)
  }
)
