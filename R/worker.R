# What a worker does with its share of a gpuSapply() (cluster.R).

run_share <- function(blocks, job) {
  conditions <- list()
  keep <- function(condition) conditions[[length(conditions) + 1]] <<- condition
  muffle <- function(restart) {
    function(condition) {
      keep(condition)
      tryInvokeRestart(restart)
    }
  }
  values <- tryCatch(
    withCallingHandlers(
      with_globals(job$globals, run_blocks(blocks, job)),
      warning = muffle("muffleWarning"), message = muffle("muffleMessage")
    ),
    error = function(error) {
      keep(error)
      NULL
    }
  )
  list(values = values, conditions = conditions)
}

run_blocks <- function(blocks, job) {
  neighbours <- job$workers$pid[job$workers$host == Sys.info()[["nodename"]]]
  rank <- match(Sys.getpid(), neighbours, nomatch = 1)
  job$options["device"] <- list(device_for_worker(job$options$device, rank))
  if (is.null(threads_option())) {
    old <- options(gpucompile.threads = max(allowed_threads() %/% max(length(neighbours), 1), 1))
    on.exit(options(old))
  }
  compiled <- compiled_sapply(job$fun, job$options, simplify = FALSE, use_names = FALSE)
  lapply(blocks, function(block) {
    arguments <- c(list(X = block$x, FUN = job$fun), job$arguments)
    with_seed(block$seed, do.call(compiled, arguments, quote = TRUE))
  })
}

# Workers may differ in their kinds of generator, and get their own streams back afterwards.
with_seed <- function(seed, code) {
  if (is.null(seed)) {
    return(code)
  }
  with_globals(list(.Random.seed = random_state()), {
    set.seed(seed, kind = "Mersenne-Twister", normal.kind = "Inversion", sample.kind = "Rejection")
    code
  })
}
