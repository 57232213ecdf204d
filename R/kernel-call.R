# A call of a function made by gpuKernel(): its arguments are checked, and the kernel is launched.

# Saved functions call this.
run_kernel <- function(state) {
  frame <- parent.frame()
  call <- sys.call(-1)
  kernel <- built_kernel(state, call)
  parameters <- kernel$parameters
  checked <- function(name, type) kernel_argument(name, type, frame, call)
  values <- Map(checked, parameters$name, parameters$type)
  is_result <- parameters$space == "writable"
  size <- work_items(frame$.size, values[is_result], call)
  group <- work_group(frame$.group, size, kernel, call)
  if (kernel$compiles_at_launch) prepare_launch(kernel, size, group, call)
  outcome <- .Call(C_launch_own, kernel$program, kernel$name, values, parameters, size, group)
  results <- unless_fault(outcome, call)[is_result]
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

# PoCL counts work-groups in 32 bits, and aborts the process when there are more.
most_groups <- 2^32 - 1

# PoCL compiles a kernel for each size of group, and again from this many work-items on.
large_grid <- 65535

# The builder does that first, where it can be interrupted and can do R no harm.
prepare_launch <- function(kernel, size, group, call) {
  launch <- paste(group, size >= large_grid)
  if (size > 0 && !launch %in% kernel$launches) {
    unless_fault(.Call(C_prepare_own, kernel$source, kernel$device, kernel$name, size, group), call)
    kernel$launches <- c(kernel$launches, launch)
  }
}

# 0 leaves the choice to the driver, as long as none that it could make would give too many groups.
# PoCL's own choice would differ from one size to the next, and cost a build each time.
default_group <- function(size, kernel) {
  largest_divisor <- function(groups) max(groups[size %% groups == 0])
  groups <- seq_len(kernel$limits[["group"]])
  if (kernel$limits[["required_group"]] > 0) {
    kernel$limits[["required_group"]]
  } else if (size > most_groups) {
    largest_divisor(groups)
  } else if (!kernel$compiles_at_launch) {
    0
  } else if (size < large_grid) {
    1
  } else {
    largest_divisor(intersect(c(1, 8, 64), groups))
  }
}

work_group <- function(group, size, kernel, call) {
  largest <- kernel$limits[["group"]]
  if (is.null(group)) {
    group <- default_group(size, kernel)
    if (group == 0) {
      return(0)
    }
  }
  if (!is_whole_in(group, c(1, 2^31)) || size %% group != 0) {
    bad_argument(call, "`.group` must be one count that divides `.size`, which is %.0f.", size)
  }
  if (group > largest) {
    bad_argument(call, "`.group` is %.0f, but the device allows this kernel %.0f.", group, largest)
  }
  if (size / group > most_groups) {
    bad_argument(
      call, "`.size` makes %.0f work-groups of %.0f, but a launch can have only %.0f.",
      size / group, group, most_groups, hint = "Give each work-item a loop."
    )
  }
  group
}

is_whole_in <- function(x, range) {
  is.numeric(x) && length(x) == 1 && isTRUE(x == trunc(x) && x >= range[1] && x <= range[2])
}

kernel_argument <- function(name, type, frame, call) {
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
  value
}
