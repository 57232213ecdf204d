# Turns the descriptions in vocabulary/ into functions to compile.
#
# Each file there describes its namesake in inst/vocabulary, and syntax.R what the reader handles
# itself, by lines such as
#
#   entry(c("min", "max"), f(Numbers, ?Numbers(m), na.rm = ?Flag), signed_zero = FALSE).
#
# After the names come one or more forms, which are any code in which
#
# - `f` stands for the entry,
# - a domain (helper-vocabulary-domains.R) stands for a value drawn from it,
# - `?` marks an argument that may be left out,
# - `Either(a, b, ...)` stands for one of these pieces of code, chosen once for each shape,
# - and a name that the file has assigned, as in `Sorted <- Given(sort(Doubles))`, for that code.
#
# The first choices of the first form must be compiled. Named arguments of entry() say how near to
# R's the numbers must be (see `default_standard` in helper-vocabulary-check.R).
#
# A shape is one way to write a form: its arguments' types, which are given, whether by name or by
# position, as variables or constants, with or without side effects, and in a loop or not.

# A list by name, of lists with a `name`, a `family`, `forms` and a `standard`. An entry that has
# several lines is there once for each.
read_entries <- function(files = list.files(test_path("vocabulary"), full.names = TRUE)) {
  entries <- unlist(lapply(files, read_entry_file), recursive = FALSE)
  stats::setNames(entries, vapply(entries, `[[`, "", "name"))
}

read_entry_file <- function(file) {
  abbreviations <- list()
  entries <- list()
  spell_out <- function(code) do.call(substitute, list(code, abbreviations))
  for (line in parse(file, keep.source = FALSE)) {
    if (calls(line, "<-")) {
      abbreviations[[as.character(line[[2]])]] <- spell_out(line[[3]])
      next
    }
    parts <- as.list(line)[-(1:2)]
    is_setting <- nzchar(tags_of(parts))
    stopifnot(calls(line, "entry"), names(parts)[is_setting] %in% names(default_standard))
    settings <- lapply(parts[is_setting], eval, environment())
    shared <- list(
      family = sub("[.]R$", "", basename(file)), forms = lapply(parts[!is_setting], spell_out),
      standard = utils::modifyList(default_standard, settings)
    )
    entries <- c(entries, lapply(eval(line[[2]]), function(name) c(list(name = name), shared)))
  }
  entries
}

tags_of <- function(x) if (is.null(names(x))) character(length(x)) else names(x)

# Replaces each argument of a call, and its function if that is a call, but no empty subscript.
map_parts <- function(code, replacement) {
  for (i in seq_along(code)) {
    is_empty <- is.name(code[[i]]) && !nzchar(code[[i]])
    if (!is_empty && (i > 1 || is.call(code[[i]]))) code[i] <- list(replacement(code[[i]]))
  }
  code
}

# Settles each `?` and Either().
with_choices_made <- function(code) {
  if (calls(code, "Either")) {
    return(with_choices_made(choose_one(as.list(code)[-1])))
  }
  if (calls(code, "?")) {
    return(with_choices_made(code[[2]]))
  }
  if (!is.call(code)) {
    return(code)
  }
  is_left_out <- vapply(as.list(code), function(x) calls(x, "?") && !includes(0.5), NA)
  map_parts(code[!is_left_out], with_choices_made)
}

is_domain <- function(code) {
  head <- if (is.call(code)) code[[1]] else code
  is.name(head) && as.character(head) %in% names(domains)
}

# The code that draws a value, with every domain within it expanded.
drawing_code <- function(code) {
  if (is.call(code)) code <- map_parts(code, drawing_code)
  if (!is_domain(code)) {
    return(code)
  }
  parts <- if (is.call(code)) as.list(code) else list(code)
  do.call(domains[[as.character(parts[[1]])]], parts[-1], quote = TRUE)
}

# Calls of the entry

formals_in_r <- function(name) {
  fun <- base_function(paste0(name, ".default")) %or% base_function(name)
  signature <- args(fun)
  if (!is.null(signature)) names(formals(signature))
}

# Drops the names of some leading arguments, where that changes nothing, and may shuffle the rest.
# A full shape has its named arguments first and reversed, since some functions go by that order.
respelled <- function(arguments, formals) {
  tags <- tags_of(arguments)
  if (drawing$is_full) {
    return(c(rev(arguments[nzchar(tags)]), arguments[!nzchar(tags)]))
  }
  is_in_place <- !nzchar(tags) | tags == formals[seq_along(tags)]
  droppable <- sum(cumprod(is_in_place %in% TRUE))
  tags[seq_len(choose_one(c(droppable, 0:droppable)))] <- ""
  names(arguments) <- tags
  places <- seq_along(arguments)
  named <- places[nzchar(tags)]
  if (chooses(0.4)) places[named] <- named[sample.int(length(named))]
  arguments[places]
}

# One argument is of the wrong kind, or is left out, or is one that the form does not have.
made_illegal <- function(arguments, formals) {
  others <- setdiff(formals, c("...", names(arguments)))
  stray <- list(pick_one(stray_arguments))
  if (length(others) > 0 && chooses(0.15)) {
    return(c(arguments, stats::setNames(stray, pick_one(others))))
  }
  if (length(arguments) == 0) {
    return(stray)
  }
  at <- sample.int(length(arguments), 1)
  if (chooses(0.05)) arguments[-at] else replace(arguments, at, stray)
}

with_entry <- function(code, name, is_illegal) {
  if (!is.call(code)) {
    return(if (identical(code, quote(f))) as.name(name) else code)
  }
  code <- map_parts(code, function(part) with_entry(part, name, is_illegal))
  if (!calls(code, "f")) {
    return(code)
  }
  formals <- as.character(formals_in_r(name))
  arguments <- as.list(code)[-1]
  if (is_illegal) arguments <- made_illegal(arguments, formals)
  as.call(c(as.name(name), respelled(arguments, formals)))
}

# Shapes

# Gives `code`, in which a variable or one of `constants` stands for each domain, and `draws`, which
# has the code that draws each variable. `wrap(variable, second)` gives what is written for one,
# where `second(is_alike)` makes another variable, of the same type or of any in the domain.
with_variables <- function(code, wrap, stray_share) {
  draws <- constants <- list()
  new_variable <- function(draw) {
    name <- paste0("x", length(draws) + 1)
    draws[name] <<- list(draw)
    as.name(name)
  }
  visit <- function(code) {
    if (!is_domain(code)) {
      return(if (is.call(code)) map_parts(code, visit) else code)
    }
    draw <- drawing_code(if (chooses(stray_share)) pick_one(stray_arguments) else code)
    constant <- if (chooses(0.2)) draw_constant(draw)
    constants <<- c(constants, constant)
    second <- function(is_alike = TRUE) new_variable(if (is_alike) draw else drawing_code(code))
    if (is.null(constant)) wrap(new_variable(draw), second) else constant
  }
  list(code = visit(code), draws = draws, constants = constants)
}

# A value that can be written as a literal, or NULL.
draw_constant <- function(draw) {
  value <- draw_arguments(list(draw), hostility = 0.4)[[1]]
  if (is.atomic(value) && length(value) == 1 && is.null(attributes(value))) value
}

# NULL if a Given() fails on what was drawn for it.
draw_arguments <- function(draws, hostility) {
  drawing$hostility <- hostility
  sizes <- list2env(draw_sizes(), parent = environment(draw_sizes))
  tryCatch(suppressWarnings(lapply(draws, eval, sizes)), error = function(e) NULL)
}

# How a shape uses its variables, with the weight of each way:
settings <- c(
  tail = 5, # as they are, in a call whose visibility shows
  value = 2, # as they are
  asked = 2, # as they are, and compiled code asks for the result's type, shape and names
  mixed = 3, # some have one of two types, which is known only at run time
  loop = 3, # the first differs between the iterations of a loop
  part = 4, # the call has only the start of some, so their lengths are not those of inputs
  logged = 2, # some log that they are evaluated
  drawn = 1, # some draw a random number
  lazy = 3 # they are promises, which log that they are evaluated
)

wrapper_for <- function(setting) {
  count <- 0
  function(x, second) {
    count <<- count + 1
    is_wrapped <- if (setting == "loop") count == 1 else includes(if (count == 1) 0.8 else 0.6)
    switch(if (is_wrapped) setting else "value",
      loop = bquote(if (step == 1L) .(x) else .(second())),
      mixed = bquote(if (side) .(x) else .(second(is_alike = FALSE))),
      part = bquote(head(.(x), kept)),
      logged = call("noted", count, x),
      drawn = bquote(if (runif(1) < 0.5) .(x) else .(second())),
      x
    )
  }
}

# The variables that a setting's wrappers use.
draws_for <- function(setting) {
  switch(setting,
    part = alist(kept = if (is_hostile(0.5)) pick_one(0:2) else 9999L),
    mixed = alist(side = pick_one(c(TRUE, FALSE)))
  )
}

# A region with no kernel is left to R, so the one statement also sums `work`.
statement_for <- function(code, setting) {
  switch(setting,
    tail = bquote(if (sum(work) > 0) .(code) else stop()),
    asked = bquote(list(sum(work), local({
      r <- .(code)
      list(is.double(r), is.integer(r), is.null(r), length(r), NROW(r), dim(r), names(r))
    }))),
    loop = bquote(list(sum(work), lapply(seq_along(work), function(step) .(code)))),
    bquote(list(sum(work), .(code)))
  )
}

# The shapes that a seed stands for. Seed 0 has one for each form, in which every argument is given
# and logged. After that the forms take turns, and seed 1 is the plainest shape. Sets R's seed.
draw_shapes <- function(entry, seed) {
  spelling <- utf8ToInt(paste(entry$name, entry$family))
  set.seed((seed * 100003 + sum(spelling * seq_along(spelling)^2)) %% .Machine$integer.max)
  drawing$is_plain <- seed <= 1
  drawing$is_full <- seed == 0
  on.exit(drawing$is_plain <- drawing$is_full <- FALSE)
  if (seed == 0) {
    return(lapply(entry$forms, draw_shape, entry, "logged"))
  }
  form <- entry$forms[[(seed - 1) %% length(entry$forms) + 1]]
  list(draw_shape(form, entry, choose_one(names(settings), settings)))
}

# Gives the `code` of a function, a `call` of it, the `draws` of its arguments and its `standard`.
draw_shape <- function(form, entry, setting) {
  is_lazy <- setting == "lazy"
  is_illegal <- chooses(0.3)
  code <- with_choices_made(form)
  calls_entry <- "f" %in% setdiff(all.names(code), all.vars(code))
  code <- with_entry(code, entry$name, is_illegal)
  shape <- with_variables(code, wrapper_for(setting), if (is_illegal && !calls_entry) 0.3 else 0)
  draws <- c(shape$draws, draws_for(setting), list(work = c(1, 2)))
  formals <- sapply(names(draws), function(name) substitute(), simplify = FALSE)
  list(
    code = call("function", as.pairlist(formals), statement_for(shape$code, setting)),
    call = call_for(names(draws), is_lazy), is_lazy = is_lazy,
    draws = draws, constants = shape$constants, standard = entry$standard
  )
}

call_for <- function(variables, is_lazy) {
  arguments <- lapply(seq_along(variables), function(i) {
    if (is_lazy) call("noted", i, as.name(variables[[i]])) else as.name(variables[[i]])
  })
  as.call(c(quote(fun), arguments))
}

# Each has an environment of its own, where the digits of `trail` log the arguments as evaluated.
shape_function <- function(shape) {
  home <- new.env(parent = globalenv())
  eval(envir = home, quote({
    trail <- 0
    noted <- function(place, value) {
      trail <<- (trail * 10 + place) %% 1e14
      value
    }
  }))
  eval(shape$code, home)
}
