# Operators, for when they are called by name or passed as arguments.

`+` <- function(e1, e2) if (missing(e2)) +e1 else e1 + e2
`-` <- function(e1, e2) if (missing(e2)) -e1 else e1 - e2
`*` <- function(e1, e2) e1 * e2
`/` <- function(e1, e2) e1 / e2
`^` <- function(e1, e2) e1^e2
`%%` <- function(e1, e2) .mod(e1, e2)
`%/%` <- function(e1, e2) .quotient(e1, e2)
`==` <- function(e1, e2) e1 == e2
`!=` <- function(e1, e2) e1 != e2
`<` <- function(e1, e2) e1 < e2
`<=` <- function(e1, e2) e1 <= e2
`>` <- function(e1, e2) e1 > e2
`>=` <- function(e1, e2) e1 >= e2
`&` <- function(e1, e2) e1 & e2
`|` <- function(e1, e2) e1 | e2
`!` <- function(x) !x
xor <- function(x, y) (x | y) & !(x & y)

`[` <- function(x, i, ...) if (length(list(...)) == 0L) x[i] else x[i, .sole(...)]
`[[` <- function(x, i, ...) if (length(list(...)) == 0L) x[[i]] else x[[i, .sole(...)]]
.sole <- function(.subscript) .subscript
