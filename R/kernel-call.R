# A call of a function made by gpuKernel(): its arguments are checked, and the kernel is launched.

# Saved functions call this.
run_kernel <- function(state) {
  frame <- parent.frame()
  call <- sys.call(-1)
  kernel <- built_kernel(state, call)
  parameters <- kernel$parameters
  checked <- function(name, type, space) kernel_argument(name, type, space, frame, call)
  values <- Map(checked, parameters$name, parameters$type, parameters$space)
  results <- values[parameters$space == "writable"]
  size <- work_items(frame$.size, results, call)
  group <- work_group(frame$.group, size, call)
  outcome <- .Call(C_launch_own, kernel$program, kernel$name, values, parameters, size, group)
  unless_fault(outcome, call)
  if (length(results) == 1) results[[1]] else results
}

work_items <- function(size, results, call) {
  if (is.null(size)) {
    if (length(results) == 0) bad_argument(call, "Give `.size`, since the kernel writes no vector.")
    return(length(results[[1]]))
  }
  if (!is_whole_in(size, whole_types$ulong)) {
    bad_argument(call, "`.size` must be one count, not %s.", show_value(size))
  }
  size
}

# 0 leaves the choice to the driver.
work_group <- function(group, size, call) {
  if (is.null(group)) {
    return(0)
  }
  if (!is_whole_in(group, c(1, 2^31)) || size %% group != 0) {
    bad_argument(call, "`.group` must be one count that divides `.size`, which is %.0f.", size)
  }
  group
}

is_whole_in <- function(x, range) {
  is.numeric(x) && length(x) == 1 && isTRUE(x == trunc(x) && x >= range[1] && x <= range[2])
}

kernel_argument <- function(name, type, space, frame, call) {
  if (eval(as.call(list(missing, as.name(name))), frame)) {
    bad_argument(call, "The kernel's argument `%s` (%s) is missing.", name, type)
  }
  value <- frame[[name]]
  fits <- switch(type,
    "double*" = ,
    "float*" = is.numeric(value),
    "int*" = is.integer(value) || is.logical(value),
    double = ,
    float = is.numeric(value) && length(value) == 1,
    is_whole_in(value, whole_types[[type]])
  )
  if (!fits) bad_argument(call, "`%s` is %s in the kernel, not %s.", name, type, show_value(value))
  if (type != "int*" && !is.double(value)) storage.mode(value) <- "double"
  if (space == "private") value else .Call(C_resident, value, space == "writable")
}
