# Bytecode for the reader in src/bytecode, which calls these functions as it meets names.
#
# A definition is a list of `code`, as compiler::disassemble() gives it or NULL, and `syntax`, the
# symbols that the code takes to mean what they do in base R.

# R's compiler is kept from inlining anything else, so that every other call looks alike.
syntax_names <- c(
  "{", "(", "if", "for", "while", "repeat", "break", "next", "return", "function", "switch",
  "<-", "=", "<<-", "+", "-", "*", "/", "^", "==", "!=", "<", "<=", ">", ">=", "&", "|", "!",
  "&&", "||", ":", "[", "[[", "$", "[<-", "[[<-", "$<-"
)

define <- function(formals, marked) {
  marked <- with_idioms(marked)
  names <- unique(all.names(marked))
  # A piece that is compiled apart would not see that a variable masks syntax.
  if (!any(c(names(formals), all.vars(marked)) %in% c(syntax_names, guard_words))) {
    marked <- with_deferrals(marked)
  }
  masks <- masks_for(setdiff(c(names, paste0(names, "<-")), syntax_names))
  # An argument might be a function. An assignment of one is refused as it is read.
  words <- setdiff(intersect(guard_words, all.vars(marked)), names(formals))
  if (length(words)) {
    names <- unique(called_names(marked))
    marked <- with_aliases(marked, words, renames_calls = FALSE)
  }
  compile <- function() {
    compiled <- compile_closure(as.function(c(formals, list(marked)), masks))
    if (length(words)) .Call(C_undisguise, .Call(C_body_of, compiled))
    disassemble(compiled)
  }
  list(
    code = or_else(compile(), function(error) NULL),
    formals = formals,
    syntax = lapply(intersect(c(names, paste0(names, "<-")), c(syntax_names, "~")), as.name)
  )
}

compile_closure <- function(fun) {
  compiler::cmpfun(fun, options = list(optimize = 2, suppressAll = TRUE))
}

disassemble <- function(compiled) {
  sink(nullfile())
  on.exit(sink())
  with_closures_disassembled(disassemble_quietly(compiled))
}

# R's own takes far longer to print the result than to make it.
disassemble_quietly <- function(code) {
  original <- compiler::disassemble
  eval(body(original), list(code = code, dput = identity), environment(original))
}

# R leaves the body of a function literal as it is.
with_closures_disassembled <- function(code) {
  code[[3]] <- lapply(code[[3]], function(constant) {
    if (typeof(constant) != "list" || length(constant) < 2) {
      return(constant)
    }
    if (typeof(constant[[2]]) == "bytecode") {
      constant[[2]] <- with_closures_disassembled(disassemble_quietly(constant[[2]]))
    }
    if (identical(constant[[1]], quote(.Code))) with_closures_disassembled(constant) else constant
  })
  code
}

# `first` and `count` are integers that pick out statements of a stretch (see guard.R).
define_statements <- function(stretch, first, count) {
  lapply(seq(first, length.out = count), function(i) {
    marker <- stretch$markers[[i]]
    is_tail <- stretch$gives_value && i == length(stretch$markers)
    if (is_tail && is.null(marker$tail_definition)) {
      marker$tail_definition <- define(NULL, marker$marked)
    }
    c(if (is_tail) marker$tail_definition else define_unused(marker), list(
      marker = marker, marked = marker$marked, tail = is_tail, recalled = stretch$recalled,
      is_for = calls(marker$code, "for")
    ))
  })
}

# Closures from one factory, or from one statement run again, share a definition.
define_helper <- function(report, fun) {
  fun <- original_function(fun)
  if (is_vectorized(fun)) {
    return(define_vectorized(environment(fun)))
  }
  if (length(statements_of(body(fun))) == 1 && !is.null(dispatch_of(fun)$object)) {
    return(list(dispatch = dispatch_of(fun), formals = formals(fun)))
  }
  key <- list(formals(fun), body(fun))
  known <- Find(function(helper) identical(helper$key, key, num.eq = FALSE), report$helpers)
  if (!is.null(known)) {
    return(known)
  }
  definition <- or_else(define(formals(fun), mark_function(fun, report)), function(error) list())
  report$helpers <- c(report$helpers, list(c(definition, list(key = key))))
  definition
}

is_vectorized <- function(fun) {
  identical(body(fun), body(Vectorize(identity))) &&
    all(c("FUN", "vectorize.args", "SIMPLIFY", "USE.NAMES") %in% names(environment(fun)))
}

# What Vectorize() returns looks at its own call, so this stands in for it. The guard takes any such
# closure for any other, which is why the settings are checked.
define_vectorized <- function(settings) {
  names <- as.call(c(quote(c), as.list(settings$vectorize.args)))
  if (length(names) == 2) names <- names[[2]]
  body <- bquote({
    stopifnot(length(vectorize.args) == length(.(names)), vectorize.args == .(names))
    stopifnot(SIMPLIFY == .(settings$SIMPLIFY), USE.NAMES == .(settings$USE.NAMES))
    Vectorize(FUN, .(names), .(settings$SIMPLIFY), .(settings$USE.NAMES))(...)
  })
  define(formals(function(...) NULL), body)
}

dots_tags <- function(environment) {
  tags <- eval(quote(base::...names()), environment)
  count <- eval(quote(base::...length()), environment)
  if (is.null(tags)) character(count) else replace(tags, is.na(tags), "")
}

dots_signature <- function(environment) {
  as.name(paste(c("...", encodeString(dots_tags(environment), quote = "`")), collapse = " "))
}
