# Model formulas, resolved when code is read (src/bytecode/formulas.c), and what a compiled model
# asks of R once in a run (inst/vocabulary/designs.R).

# The classes that R's functions meet, where their own code does not show it (methods.R).
model_classes <- local({
  fit <- c("formula", "terms", "data.frame", "factor", "lm", "summary.lm", "logLik")
  test <- c("formula", "htest")
  given <- c("coef", "coefficients", "fitted", "fitted.values", "residuals", "resid")
  c(
    list(lm = fit, glm = c(fit, "glm", "summary.glm", "family")),
    list(aov = c(fit, "aov", "summary.aov", "listof", "anova"), anova = c(fit, "glm", "anova")),
    list(t.test = test, wilcox.test = test, cor.test = test, kruskal.test = c(test, "factor")),
    sapply(given, function(name) c("lm", "glm"), simplify = FALSE)
  )
})

groupings <- c("factor", "as.factor")
formula_helpers <- c(
  ".list", ".object", ".column_or", ".model_variable", ".design", ".model_term", ".coded", ".ones",
  ".has_factor", ".needs_no_margin", ".total", ".predictor", ".grouping", ".are_plain", ".powers",
  ".rows_without_na", ".is_complete", ".without_omitted"
)

# A definition (bytecode.R) of a function of the data that gives a model frame, or a string that
# says why there is none. `purpose` is "test", "fit" or "predict". `formula` is a call of `~`,
# `columns` has the names that a dot stands for or is NULL, and `weights` and `offset` are code.
define_formula <- function(report, purpose, formula, columns, weights, offset) {
  attributes(formula) <- NULL
  key <- list(purpose, formula, if ("." %in% all.vars(formula)) columns, weights, offset)
  known <- Find(function(known) identical(known$key, key, num.eq = FALSE), report$formulas)
  if (!is.null(known)) {
    return(known)
  }
  terms <- plain_terms(formula, columns, purpose)
  code <- call("c", attr(terms, "variables"), weights, offset)
  if (is.null(terms) || !is_plain_code(code)) {
    return("a formula is not of a kind that is compiled")
  }
  formals <- formals_named(c(".data", formula_helpers))
  definition <- define(formals, frame_code(terms, purpose, weights, offset))
  assumed <- c("~", intersect(c("I", "poly", groupings), all.names(code)))
  definition$syntax <- c(definition$syntax, lapply(assumed, as.name))
  definition$key <- key
  report$formulas <- c(report$formulas, list(definition))
  definition
}

formals_named <- function(names) {
  as.pairlist(sapply(names, function(name) substitute(), simplify = FALSE))
}

# Code that means the same inside a function as among the columns of a data frame.
is_plain_code <- function(code) {
  variables <- all.vars(code)
  !any(c(statement_holders, "<-", "=", "<<-", "~", "return", "missing") %in% all.names(code)) &&
    !any(startsWith(all.names(code), ".")) &&
    !any(variables %in% c("I", "poly", groupings, guard_words) | startsWith(variables, "*"))
}

# NULL if R would fail or warn, or if the formula does not suit the purpose.
plain_terms <- function(formula, columns, purpose) {
  data <- if (length(columns)) list2DF(sapply(columns, function(x) 0, simplify = FALSE))
  terms <- or_else(
    withCallingHandlers(base_function("terms.formula")(formula, data = data), warning = stop),
    function(error) NULL
  )
  if (!is.null(terms) && (if (purpose == "test") is_test(terms) else is_model(terms))) terms
}

variables_of <- function(terms) as.list(attr(terms, "variables"))[-1]

# `y ~ g` or `~ x + y`.
is_test <- function(terms) {
  length(variables_of(terms)) == 2 && is.null(attr(terms, "offset")) &&
    identical(attr(terms, "order"), rep(1L, 2 - attr(terms, "response")))
}

is_model <- function(terms) {
  codings <- attr(terms, "factors")
  if (attr(terms, "response") != 1 || !length(codings)) {
    return(attr(terms, "response") == 1 && attr(terms, "intercept") == 1)
  }
  labels <- vapply(variables_of(terms), deparse1, "", backtick = TRUE)
  identical(labels[-1], rownames(codings)[-1]) && all(codings[1, ] == 0)
}

# Evaluates each variable once, in R's order. A column of the data hides a variable of its name.
frame_code <- function(terms, purpose, weights, offset) {
  variables <- variables_of(terms)
  names(variables) <- paste0(".v", seq_along(variables))
  has_response <- attr(terms, "response") == 1
  predictors <- names(variables)[setdiff(seq_along(variables), which(has_response))]
  variables <- c(variables, .weights = weights, .offset = offset)
  if (purpose == "predict") variables <- variables[-1]
  steps <- unlist(lapply(names(variables), function(name) {
    variable_steps(name, variables[[name]], name %in% predictors, purpose)
  }))
  if (purpose != "predict") steps <- c(steps, omitting_steps(variables, predictors, purpose))
  frame <- as.call(c(
    quote(.object), quote(.list()),
    .variables = as.call(lapply(c(".list", names(variables)), as.name)),
    .has_response = has_response,
    .is_plain = plainness_code(variables, setdiff(predictors, paste0(".v", attr(terms, "offset")))),
    .is_complete = if (purpose == "predict") TRUE else quote(.complete),
    if (purpose != "test") model_members(terms, weights, offset)
  ))
  among_columns(as.call(c(quote(`{`), steps, frame)), all.vars(as.expression(variables)))
}

wraps <- function(code, names) calls(code, names) && length(code) == 2 && is.null(names(code))

variable_steps <- function(name, code, is_predictor, purpose) {
  assigning <- function(name, value, may_have_na = FALSE) {
    call("<-", as.name(name), call(".model_variable", value, may_have_na))
  }
  powers <- if (is_predictor && purpose != "test") poly_arguments(code)
  if (is.null(powers)) {
    value <- variable_code(code, is_predictor, purpose == "fit")
    return(assigning(name, value, purpose != "predict"))
  }
  list(assigning(name, powers$x), assigning(paste0(name, ".degree"), powers$degree))
}

# Leave out the rows that have NA. R makes the columns of poly() before it does.
omitting_steps <- function(variables, predictors, purpose) {
  symbols <- lapply(names(variables), as.name)
  may_omit <- !"poly" %in% all.names(as.expression(variables))
  kept <- lapply(symbols, function(symbol) {
    is_coded <- purpose == "fit" && as.character(symbol) %in% predictors
    call("<-", symbol, call(".without_omitted", symbol, quote(.kept), is_coded))
  })
  c(
    call("<-", quote(.kept), as.call(c(quote(.rows_without_na), may_omit, symbols))),
    call("<-", quote(.complete), quote(.is_complete(.kept))), kept
  )
}

# Those of `poly(x, degree, raw)`, or NULL for any other code. The variable is x, and its term makes
# the columns, since a prediction needs those of the fitted data.
poly_arguments <- function(code) {
  usage <- function(x, degree, ..., raw) NULL
  given <- if (calls(code, "poly")) as.list(match.call(usage, code))[-1]
  is_usual <- list(names(given)) %in% list(c("x", "degree"), c("x", "degree", "raw")) &&
    (is.null(given$raw) || isTRUE(given$raw) || isFALSE(given$raw))
  if (is_usual) given
}

variable_code <- function(code, is_predictor, is_fitted) {
  is_grouping <- wraps(code, groupings)
  if (is_grouping || wraps(code, "I")) code <- code[[2]]
  name <- if (is.name(code)) as.character(code) else ""
  helper <- if (is_grouping) ".grouping" else if (is_predictor) ".predictor"
  if (is.null(helper)) code else call(helper, code, quote(.data), name, is_fitted)
}

# All but the predictors may give attributes to a fit's vectors, and I() gives a class.
plainness_code <- function(variables, predictors) {
  others <- variables[setdiff(names(variables), predictors)]
  if ("I" %in% all.names(as.expression(others))) {
    return(FALSE)
  }
  as.call(lapply(c(".are_plain", names(others)), as.name))
}

among_columns <- function(body, names) {
  values <- lapply(names, function(name) call(".column_or", quote(.data), name, as.name(name)))
  as.call(c(call("function", formals_named(names), body), values))
}

variable_symbols <- function(positions) lapply(sprintf(".v%d", positions), as.name)

model_members <- function(terms, weights, offset) {
  offsets <- c(if (!is.null(offset)) quote(.offset), variable_symbols(attr(terms, "offset")))
  has_intercept <- attr(terms, "intercept") == 1
  design <- as.call(c(
    quote(.design), quote(.n), if (has_intercept) quote(.model_term(`(Intercept)` = .ones())),
    lapply(seq_along(attr(terms, "order")), term_code, terms)
  ))
  list(
    .outcome = deparse1(terms[[2]]), .has_intercept = has_intercept,
    .is_given_offset = !is.null(offset),
    .has_offset = length(offsets) > 0, .weights = if (is.null(weights)) 1 else quote(.weights),
    .offset = as.call(c(quote(.total), offsets)),
    .design = call("function", formals_named(c(".n", ".fitted")), design)
  )
}

# terms() says which factors lose their first level. Without an intercept the first keeps it, but
# which variables are factors is known only once they have types.
term_code <- function(j, terms) {
  codings <- attr(terms, "factors")
  is_main <- attr(terms, "order") == 1
  earlier <- row(codings)[codings > 0 & is_main[col(codings)] & col(codings) < j]
  has_margin <- as.call(c(quote(.has_factor), variable_symbols(earlier)))
  coded <- sapply(which(codings[, j] > 0), simplify = FALSE, function(i) {
    variable <- variable_symbols(i)[[1]]
    is_reduced <- if (attr(terms, "intercept") == 1) {
      codings[i, j] == 1
    } else if (is_main[[j]]) {
      has_margin
    } else {
      call(".needs_no_margin", variable, has_margin, codings[i, j] == 1)
    }
    powers <- poly_arguments(variables_of(terms)[[i]])
    if (is.null(powers)) {
      return(call(".coded", variable, is_reduced))
    }
    degree <- as.name(paste0(variable, ".degree"))
    call(".powers", variable, degree, isTRUE(powers$raw), quote(.fitted), i)
  })
  as.call(c(quote(.model_term), coded))
}

# For `.made_labels()`. `terms` has a named list for each, with the `width` of each of its variables
# and the `labels` of their columns: strings, a factor or NULL.

coefficient_labels <- function(terms) {
  titles <- function(name, variable) {
    labels <- if (is.factor(variable$labels)) levels(variable$labels) else variable$labels
    if (is.null(labels)) labels <- if (variable$width > 1) seq_len(variable$width) else ""
    paste0(name, labels[seq_along(labels) > length(labels) - variable$width])
  }
  crossed <- function(a, b) paste(a, rep(b, each = length(a)), sep = ":")
  unlist(lapply(terms, function(term) Reduce(crossed, Map(titles, names(term), term))))
}

# The same for two designs just if their columns mean the same. NA if R would code them otherwise.
design_signature <- function(terms) {
  is_usual <- function(variable) !is.ordered(variable$labels) && !anyNA(levels(variable$labels))
  is_known <- has_usual_na_action() && all(vapply(unlist(terms, FALSE), is_usual, NA)) &&
    identical(unname(getOption("contrasts"))[1], "contr.treatment") &&
    !anyDuplicated(coefficient_labels(terms))
  if (is_known) rawToChar(serialize(terms, NULL, ascii = TRUE)) else NA_character_
}

# These leave data that have no NA as they are.
has_usual_na_action <- function() {
  action <- getOption("na.action")
  is.character(action) && isTRUE(action %in% c("na.omit", "na.fail", "na.pass", "na.exclude"))
}

# Each is "" for yes, and NA for no.
answer <- function(is_so) if (is_so) "" else NA_character_
keeps_complete_rows <- function(unused) answer(has_usual_na_action())
approximates_ties <- function(unused) answer(getRversion() < "4.6.0")
omits_rows <- function(unused) answer(identical(getOption("na.action"), "na.omit"))
allows_abbreviations <- function(unused) answer(!isTRUE(getOption("warnPartialMatchDollar")))
is_plain_lm <- function(fit) answer(identical(class(fit), "lm") && is.null(fit$na.action))
is_plain_fit <- function(fit) {
  answer(is.null(fit$na.action) && list(class(fit)) %in% list("lm", c("glm", "lm")))
}

row_labels <- function(n) as.character(seq_len(n))
proportion_labels <- function(count) paste("prop", seq_len(count))
group_mean_labels <- function(levels) paste("mean in group", levels)

percent_labels <- function(p) {
  paste(format(100 * p, trim = TRUE, scientific = FALSE, digits = 3), "%")
}
