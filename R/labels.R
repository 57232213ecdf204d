# Names that R's functions make up from numbers. The vocabulary asks for them by `.made_labels()`.

# Probabilities that are out of range never come out, since R then runs the statement itself.
quantile_labels <- function(probs) {
  is_valid <- !anyNA(probs) && all(probs >= 0 & probs <= 1)
  if (is_valid) names(base_function("quantile")(0, probs)) else character(length(probs))
}

number_labels <- function(x) as.character(x)

predictor_labels <- function(positions) paste0("x", positions)
