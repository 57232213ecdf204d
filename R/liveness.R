# Which of a region's variables other code may read. The rest need never be computed.
#
# A region is first compiled to keep only those that the rest of its function names. Before each
# launch src/runtime/exposure.c makes sure that nothing could reach the others. If it cannot, the
# stretch `is_exposed`, and its regions keep all.

# The symbols that only the region names, as a list. It is `count` statements of the stretch, from
# `first`.
unread_symbols <- function(stretch, first, count) {
  if (stretch$may_repeat || stretch$is_exposed) {
    return(list())
  }
  region <- lapply(stretch$markers[seq(first, length.out = count)], function(x) x$marked)
  inside <- all.names(as.expression(region))
  names <- unique(inside)
  uses <- function(among) tabulate(match(among, names), length(names))
  lapply(names[uses(all.names(stretch$marked)) <= uses(inside)], as.name)
}

# Removes one occurrence of a name for each one that is to go.
without <- function(names, removed) {
  numbered <- function(x) make.unique(x, sep = "\n")
  names[!numbered(names) %in% numbered(removed)]
}

called_names <- function(code) without(all.names(code), all.names(code, functions = FALSE))

# R's functions that neither look at their caller's frame nor keep it, apart from the methods that
# they call. Each is TRUE if it calls the functions that it is given, and keeps none of them.
discreet_functions <- local({
  applying <- c(
    "lapply", "sapply", "vapply", "apply", "mapply", "Map", "Reduce", "Filter", "Find", "Position",
    "outer", "sweep", "tapply", "do.call", "optim", "optimize", "optimise", "nlm", "uniroot",
    "nlminb", "integrate", "aggregate", "by", "tryCatch", "withCallingHandlers", "ks.test"
  )
  plain <- "
    { ( if for while repeat break next return switch <- = <<- && || : [ [[ $ [<- [[<- $<-
    + - * / ^ %% %/% %*% %o% %in% == != < <= > >= & | ! xor isTRUE isFALSE identical all.equal
    invisible force identity missing nargs match.arg local with replicate try system.time
    suppressWarnings suppressMessages stop warning message stopifnot conditionMessage conditionCall
    invokeRestart tryInvokeRestart Sys.time Sys.Date Sys.sleep proc.time set.seed interactive
    cat print format formatC prettyNum paste paste0 sprintf gettextf toString writeLines noquote
    flush.console nchar nzchar substr substring strsplit strrep toupper tolower trimws sub gsub grep
    grepl startsWith endsWith sQuote dQuote
    c list vector logical integer numeric double complex character matrix array factor data.frame
    table ts structure class class<- oldClass oldClass<- unclass inherits typeof attr attr<-
    as.logical as.integer as.numeric as.double as.complex as.character as.vector as.list as.matrix
    as.factor as.data.frame is.null is.na is.nan is.finite is.infinite anyNA is.logical is.integer
    is.numeric is.double is.complex is.character is.factor is.list is.vector is.atomic is.matrix
    is.array is.data.frame is.function is.unsorted
    length length<- lengths names names<- setNames unname dim dim<- dimnames dimnames<- nrow ncol
    NROW NCOL rownames rownames<- colnames colnames<- levels levels<- nlevels
    seq seq.int seq_len seq_along rep rep.int rep_len rev head tail append replace unlist cbind
    rbind t aperm drop diag diag<- row col lower.tri upper.tri split which which.min which.max
    ifelse match unique duplicated anyDuplicated union intersect setdiff sort order rank tabulate
    cut findInterval diff
    abs sign sqrt exp expm1 log log2 log10 log1p floor ceiling trunc round signif sin cos tan asin
    acos atan atan2 sinh cosh tanh gamma lgamma beta lbeta choose lchoose factorial Re Im Mod Arg
    Conj sum prod min max range all any pmin pmax cumsum cumprod cummin cummax mean weighted.mean
    median quantile var sd mad IQR cor cov scale rowSums colSums rowMeans colMeans crossprod
    tcrossprod solve chol det norm eigen svd fft approx
    asinh acosh atanh sinpi cospi tanpi digamma trigamma lfactorial zapsmall bitwAnd bitwOr bitwXor
    bitwNot bitwShiftL bitwShiftR is.element setequal arrayInd max.col complete.cases na.omit rle
    embed toeplitz rowsum ave fivenum prop.table proportions expand.grid merge data.matrix
    simplify2array droplevels gl storage.mode storage.mode<- as.Date difftime
    backsolve forwardsolve chol2inv qr qr.solve determinant isSymmetric cov2cor mahalanobis dist
    as.dist hclust cutree kmeans prcomp lm.fit coef summary density ecdf approxfun spline lowess
    filter convolve window acf t.test cor.test chisq.test wilcox.test prop.test binom.test var.test
    fisher.test kruskal.test shapiro.test p.adjust ppoints sample sample.int rWishart
    rmultinom dmultinom rwilcox rsignrank logb I offset poly binomial poisson gaussian
    quasibinomial quasipoisson Gamma
    plot lines points abline segments polygon text title legend axis par grid hist barplot boxplot
    matplot image contour persp qqnorm qqline rgb rainbow png pdf dev.off file.path read.csv
    write.csv write.table readLines saveRDS
  "
  distributions <- outer(c("d", "p", "q", "r"), FUN = paste0, c(
    "unif", "norm", "lnorm", "exp", "gamma", "beta", "t", "chisq", "f", "logis", "cauchy",
    "weibull", "binom", "nbinom", "pois", "geom", "hyper"
  ))
  names <- c(applying, scan(text = plain, what = "", quiet = TRUE), distributions)
  list2env(structure(as.list(names %in% applying), names = names), parent = emptyenv())
})

# Where the handlers that are in force may be found.
surroundings <- function() list(sys.frames(), globalCallingHandlers())

# The functions that withCallingHandlers() and globalCallingHandlers() have put in force, and that a
# warning of R's would be given to, or with the flag `of_any_class` any condition.
calling_handlers <- function(of_any_class) {
  handlers <- globalCallingHandlers()
  for (i in seq_len(sys.nframe())) {
    if (identical(sys.function(i), withCallingHandlers)) {
      handlers <- c(handlers, given_values(sys.frame(i)))
    }
  }
  as.list(handlers[of_any_class | names(handlers) %in% c("simpleWarning", "warning", "condition")])
}

# Those in `...`. None while they are being evaluated, when they are not yet in force.
given_values <- function(frame) {
  dots <- paste0("..", seq_along(dots_tags(frame)), recycle0 = TRUE)
  values <- lapply(dots, function(name) .Call(C_peek, as.name(name), frame, FALSE))
  structure(values, names = dots_tags(frame))
}
