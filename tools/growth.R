# For tools/stress: functions that grow in one way each, and the time that compiling them takes.

numbered <- function(prefix, size) lapply(paste0(prefix, seq_len(size)), as.name)

function_of <- function(statements, environment = globalenv()) {
  as.function(c(formals(function(x, n) NULL), as.call(c(quote(`{`), statements))), environment)
}

loop_over_x <- function(statements) {
  call("for", quote(i), quote(seq_along(x)), as.call(c(quote(`{`), statements)))
}

# Each takes a size, and gives a function of `x` and `n`.
growing <- list(
  scalar_statements = function(size) {
    steps <- lapply(seq_len(size), function(k) bquote(s <- s * x[i] + .(k)))
    function_of(c(loop_over_x(c(quote(s <- 0), steps, quote(x[i] <- s))), quote(x)))
  },
  vector_statements = function(size) {
    function_of(lapply(seq_len(size), function(k) bquote(x <- x * x + .(k))))
  },
  vector_steps = function(size) {
    steps <- lapply(seq_len(size), function(k) bquote(x <- x / 2 + sum(x) / .(k)))
    function_of(c(loop_over_x(steps), quote(x)))
  },
  loops = function(size) {
    loop <- function(k) loop_over_x(bquote(x[i] <- x[i] * n + .(k)))
    function_of(c(lapply(seq_len(size), loop), quote(x)))
  },
  branches = function(size) {
    steps <- lapply(seq_len(size), function(k) bquote(if (x[i] > .(k)) x[i] <- x[i] / 2))
    function_of(c(loop_over_x(steps), quote(x)))
  },
  live_sums = function(size) {
    sums <- numbered("s", size)
    starts <- lapply(sums, function(s) bquote(.(s) <- 0))
    steps <- Map(function(s, k) bquote(.(s) <- .(s) + x[i] * .(k)), sums, seq_len(size))
    function_of(c(starts, loop_over_x(steps), as.call(c(quote(c), sums))))
  },
  live_vectors = function(size) {
    vectors <- numbered("v", size)
    starts <- lapply(vectors, function(v) bquote(.(v) <- numeric(length(x))))
    steps <- Map(function(v, k) bquote(.(v)[i] <- x[i] * .(k)), vectors, seq_len(size))
    function_of(c(starts, loop_over_x(steps), as.call(c(quote(list), vectors))))
  },
  nested_loops = function(size) {
    around <- function(inner, j) {
      call("for", j, quote(seq_len(n)), call("{", bquote(s <- s + .(j)), inner))
    }
    loops <- Reduce(around, numbered("j", size), quote(s <- s * x[i]))
    function_of(c(loop_over_x(c(quote(s <- 0), loops, quote(x[i] <- s))), quote(x)))
  },
  nested_ifs = function(size) {
    around <- function(inner, k) bquote(if (x[i] > .(k)) x[i] <- .(k) else .(inner))
    function_of(c(loop_over_x(Reduce(around, seq_len(size), quote(x[i] <- 0))), quote(x)))
  },
  helpers = function(size) {
    home <- new.env(parent = globalenv())
    names <- numbered("h", size)
    for (k in seq_len(size)) {
      assign(paste0("h", k), eval(bquote(function(a) a * a + .(k)), home), home)
    }
    steps <- lapply(names, function(h) bquote(x[i] <- .(h)(x[i])))
    function_of(c(loop_over_x(steps), quote(x)), home)
  }
)

cpu_seconds <- function() sum(proc.time()[c("user.self", "sys.self")])

# The CPU seconds from the first call of `f` until its kernels are ready for the driver: those in
# R's bytecode compiler, and `ours`.
compile_seconds <- function(f) {
  in_r <- 0
  namespace <- asNamespace("gpucompile")
  real <- mget(c("compile_closure", "link_library"), namespace)
  replace_with <- function(functions) {
    for (name in names(functions)) utils::assignInNamespace(name, functions[[name]], namespace)
  }
  on.exit(replace_with(real))
  replace_with(list(
    compile_closure = function(fun) {
      start <- cpu_seconds()
      on.exit(in_r <<- in_r + cpu_seconds() - start)
      real$compile_closure(fun)
    },
    link_library = function(...) invokeRestart("emitted")
  ))
  g <- gpucompile::gpuCompile(f, offload = "always", strict = TRUE)
  gc()
  start <- cpu_seconds()
  withRestarts(emitted = function() NULL, {
    g(sin(1:100), 1L)
    stop("No kernel was emitted.")
  })
  c(in_r = in_r, ours = cpu_seconds() - start - in_r)
}

# Time is about a power of size. Nests are smaller, as they are limited to 200 levels.
growth_exponents <- function(name, size) {
  sizes <- c(1, 4) * if (startsWith(name, "nested")) size / 10 else size
  compile_seconds(growing[[name]](2)) # so that the vocabulary has been read
  seconds <- vapply(sizes, function(size) compile_seconds(growing[[name]](size)), numeric(2))
  exponents <- log(seconds[, 2] / seconds[, 1], base = 4)
  cat(sprintf(
    "(%d to %d: %s) ", sizes[1], sizes[2],
    toString(sprintf("%s %.2f s, power %.1f", c("R's compiler", "ours"), seconds[, 2], exponents))
  ))
  exponents
}
