# What a region asks of R as it runs (src/runtime/stream.c, algebra.c and net.c).

# `code` is a string from the vocabulary, about the matrices `a` and `b`. NULL if it signals.
compute_in_r <- function(code, a, b) {
  nothing <- function(condition) NULL
  or_else(tryCatch(eval(str2lang(code), list(a = a, b = b), baseenv()), warning = nothing), nothing)
}

# Whether restoring `.Random.seed` undoes a draw.
can_rewind_stream <- function() {
  kinds <- RNGkind()
  kinds[[1]] != "user-supplied" && !kinds[[2]] %in% c("user-supplied", "Box-Muller")
}

mark_seed <- function(number) the$marked_seeds[number] <- list(globalenv()$.Random.seed)

recall_seed <- function(number) {
  global <- globalenv()
  global$.Random.seed <- the$marked_seeds[[number]]
  if (is.null(global$.Random.seed)) rm(list = ".Random.seed", envir = global)
}

undrawing_functions <- c(
  "(", "+", "-", "*", "/", "^", "%%", "%/%", "%*%", ":", "[", "[[", "<", ">", "==", "!", "c",
  "list", "abs", "sqrt", "exp", "log", "floor", "ceiling", "round", "min", "max", "sum", "mean",
  "sd", "var", "length", "nrow", "ncol", "rep", "seq", "seq_len", "seq_along", "numeric", "matrix",
  "diag", "as.integer", "as.numeric"
)

# Whether evaluating `code` in the environment `env` is sure to leave the random stream alone.
cannot_draw <- function(code, env) {
  if (is.name(code)) {
    value <- if (nzchar(code)) .Call(C_peek, code, env, FALSE) else NA
    return(!is.null(value) && (!is.object(value) || identical(class(value), "data.frame")))
  }
  if (!is.call(code)) {
    return(TRUE)
  }
  name <- if (is.name(code[[1]])) as.character(code[[1]]) else ""
  arguments <- if (name == "$") list(code[[2]]) else as.list(code)[-1]
  name %in% c("$", undrawing_functions) &&
    identical(peek_function(name, env), base_function(name)) &&
    all(vapply(arguments, cannot_draw, NA, env))
}

# A call that runs a region's `statements` (see define_statements()) as R would, in their `frame`.
plain_evaluation <- function(statements, frame) {
  code <- as.call(c(quote(`{`), code_of(lapply(statements, `[[`, "marker"))))
  call("eval", call("quote", compiler::compile(code, frame, list(suppressAll = TRUE))), frame)
}
