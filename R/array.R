#' Keep a vector on the device between calls
#'
#' A graphics card has memory of its own, and copying data there can take longer than computing
#' with them. A `gpuArray` is copied by the first compiled function that uses it, and then stays.
#' The results of such a call stay too, until R reads them, so calls can be chained.
#'
#' To all other code it is an ordinary vector, matrix or array, with the same class and attributes.
#' Changing it changes no other variable, and [saveRDS()] saves a plain vector. A processor works on
#' R's own memory, so there a `gpuArray` gains nothing.
#'
#' A forked process, such as a worker of `parallel::mclapply()`, cannot reach the card. Read a
#' result that is still there, as with `x[1]`, before forking.
#'
#' @param x A logical, integer or double vector, matrix or array.
#'
#' @returns A value identical to `x`.
#' @export
#' @examples
#' smooth <- gpuCompile(function(x) (x + c(x[-1], x[1])) / 2)
#' x <- gpuArray(sin(1:100))
#' for (i in 1:3) x <- smooth(x)
#' head(x)
gpuArray <- function(x) {
  call <- sys.call()
  check_given(x, call)
  if (!typeof(x) %in% c("logical", "integer", "double")) {
    bad_argument(
      call, "`x` must be logical, integer or double, not %s.", show_value(x),
      hint = if (is.list(x)) "Call `gpuArray()` on each of its vectors."
    )
  }
  .Call(C_resident, x, FALSE)
}
