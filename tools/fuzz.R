# The R side of tools/fuzz:
#   Rscript tools/fuzz.R <first> <last> <whether shapes alternate> <whether to interpret> <shapes>
helpers <- source("tools/helpers.R", local = new.env())$value

arguments <- commandArgs(trailingOnly = TRUE)
seeds <- seq(as.integer(arguments[1]), as.integer(arguments[2]))
options(gpucompile.interpret = as.logical(arguments[4]))
# Each process that starts Oclgrind empties its log.
options(gpucompile.builder = !helpers$is_simulated())
runs <- helpers$plan_runs(seeds, shapes = arguments[-(1:4)], alternates = as.logical(arguments[3]))
quit(status = if (helpers$run_campaign(runs)) 0 else 1)
