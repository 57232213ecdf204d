case("call_centre_staffing", tier = 4,
  f = local({
    erlang_c <- function(agents, load) {
      top <- load^agents / factorial(agents) * agents / (agents - load)
      top / (sum(load^(0:(agents - 1)) / factorial(0:(agents - 1))) + top)
    }
    function(forecast, target = 0.8, answer.within = 20) {
      for (r in seq_len(nrow(forecast))) {
        load <- forecast$calls[r] * forecast$aht[r] / 1800
        agents <- floor(load) + 1
        repeat {
          level <- 1 - erlang_c(agents, load) * exp(-(agents - load) * answer.within / forecast$aht[r])
          if (level >= target) break
          agents <- agents + 1
        }
        forecast$agents[r] <- agents
        forecast$service[r] <- level
      }
      forecast
    }
  }),
  args = function() list(forecast = data.frame(
    slot = sprintf("%02d:%02d", rep(0:23, each = 2), c(0, 30)), calls = rpois(48, 120) + 1,
    aht = runif(48, 150, 260), agents = NA_real_, service = NA_real_)))

case("inventory_value_iteration", tier = 4,
  f = function(capacity, demand.mean, costs, discount = 0.9, tol = 1e-2, trace = TRUE) {
    states <- 0:capacity
    pd <- dpois(states, demand.mean)
    pd[capacity + 1] <- 1 - sum(pd[-(capacity + 1)])
    V <- policy <- numeric(capacity + 1)
    iter <- 0
    repeat {
      old <- V
      for (s in states) {
        Q <- sapply(0:(capacity - s), function(a) {
          left <- pmax(s + a - states, 0)
          short <- pmax(states - s - a, 0)
          costs$order * (a > 0) +
            sum(pd * (costs$hold * left + costs$short * short + discount * old[left + 1]))
        })
        V[s + 1] <- min(Q)
        policy[s + 1] <- which.min(Q) - 1
      }
      iter <- iter + 1
      if (trace && iter %% 20 == 0) cat("iteration", iter, "gap", signif(max(abs(V - old)), 3), "\n")
      if (max(abs(V - old)) < tol) break
    }
    data.frame(stock = states, order = policy, cost = V)
  },
  args = function() list(capacity = 8, demand.mean = 2.5, costs = list(order = 6, hold = 0.7, short = 5)))
