# With `offload = "auto"`, code that is run again and again keeps its plain form, for when its
# guards do not pay. src/runtime/pace.c chooses between the two each time.

paced <- function(guarded, code, pace, place, plain = code) {
  if (!place$report$is_paced || identical(guarded, code)) {
    return(guarded)
  }
  disguised(call("{", call("if", pace, guarded, plain)), code)
}

call_pace <- function(formals) {
  paces <- .Call(C_new_paces, lapply(setdiff(names(formals), "..."), as.name))
  routine_call(".External2", "C_pace_call", paces)
}

loop_pace <- function(is_awake = NULL, paces = .Call(C_new_paces, NULL)) {
  routine_call(".Call", "C_pace_loop", paces, is_awake)
}

# `guarded` is `loop` with guards in its body. Even asking for the pace is too dear in a tiny body,
# so if no loop can hide there, the answer may be final until R next comes to `loop`.
paced_loop <- function(guarded, loop, place) {
  at <- length(loop)
  if (!place$report$is_paced || identical(guarded[[at]], loop[[at]])) {
    return(guarded)
  }
  if (may_loop(loop[[at]], place)) {
    guarded[[at]] <- paced(guarded[[at]], loop[[at]], loop_pace(), place)
    return(guarded)
  }
  paces <- .Call(C_new_paces, NULL)
  # C changes this constant. R's compiler would fold a logical, and would merge equal ones.
  is_awake <- structure(1L, paces = paces)
  asking <- call("if", loop_pace(is_awake, paces), guarded[[at]], loop[[at]])
  guarded[[at]] <- paced(asking, loop[[at]], is_awake, place)
  call("{", routine_call(".Call", "C_wake_loop", paces, is_awake), disguised(guarded, loop))
}
