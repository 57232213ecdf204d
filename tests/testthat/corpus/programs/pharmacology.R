case("noncompartmental_exposure", tier = 4,
  f = function(pk) {
    by_subject <- split(pk, pk$Subject)
    rows <- lapply(by_subject, function(d) {
      auc <- 0
      for (i in 2:nrow(d)) {
        dt <- d$Time[i] - d$Time[i - 1]
        c1 <- d$conc[i - 1]
        c2 <- d$conc[i]
        auc <- auc + if (c2 < c1 && c2 > 0) dt * (c1 - c2) / log(c1 / c2) else dt * (c1 + c2) / 2
      }
      terminal <- lm(log(conc) ~ Time, data = tail(d, 3))
      data.frame(id = as.character(d$Subject[1]), cmax = max(d$conc), auc = auc,
                 half.life = -log(2) / coef(terminal)[["Time"]])
    })
    Reduce(rbind, rows)
  },
  args = function() list(pk = as.data.frame(datasets::Theoph)))
